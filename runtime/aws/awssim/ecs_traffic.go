package awssim

import (
	"cmp"
	"slices"
	"strings"
	"time"
)

// keptDeployments is how many of a service's deployments can be described.
const keptDeployments = 20

// shift is where a blue/green, linear or canary deployment stands, once its tasks run.
type shift struct {
	stage   string
	traffic float64 // its share of production, in percent
	// resume ends the pause that the deployment is in, if any.
	resume  func(action string)
	expires time.Time
	done    bool
}

func shiftsTraffic(spec doc) bool {
	return controllerOf(spec) == rolling && spec.child("deploymentConfiguration").text("strategy") != "ROLLING"
}

func minutes(config doc, key string, usual int) time.Duration {
	if config.has(key) {
		usual = config.count(key)
	}
	return time.Duration(usual) * time.Minute
}

// runHooks runs each hook once, before any traffic moves, whichever stages it names.
func (svc *service) runHooks(d *deployment, hooks []doc) {
	if len(hooks) == 0 {
		svc.moveTraffic(d)
		return
	}
	hook := hooks[0]
	d.stage = cmp.Or(append(hook.texts("lifecycleStages"), "POST_SCALE_UP")...)
	proceed := func(action string) {
		svc.cancel()
		if d.resume = nil; action == "CONTINUE" {
			svc.runHooks(d, hooks[1:])
		} else {
			svc.abandon(d, "lifecycle hook", "hook execution failure(s) detected", true)
		}
	}
	action, delay := "CONTINUE", placeDelay
	if hook.text("targetType") == "PAUSE" {
		timeout := hook.child("timeoutConfiguration")
		action, delay = cmp.Or(timeout.text("action"), "ROLLBACK"), minutes(timeout, "timeoutInMinutes", 1440)
		d.resume, d.expires = proceed, svc.now.Add(svc.scaled(delay))
	} else if svc.scenario() == HookFails {
		action = "ROLLBACK"
	}
	svc.after(delay, func() { proceed(action) })
}

// moveTraffic takes one step of the strategy. The last is followed by the bake time.
func (svc *service) moveTraffic(d *deployment) {
	config := svc.spec.child("deploymentConfiguration")
	share, pause := 100.0, time.Duration(0)
	switch linear, canary := config.child("linearConfiguration"), config.child("canaryConfiguration"); {
	case len(svc.deployments) == 1: // there is nothing to move it from
	case config.text("strategy") == "LINEAR":
		share, pause = d.traffic+max(cmp.Or(linear.number("stepPercent"), 10), 3), minutes(linear, "stepBakeTimeInMinutes", 6)
	case config.text("strategy") == "CANARY" && d.traffic == 0:
		share, pause = cmp.Or(canary.number("canaryPercent"), 5), minutes(canary, "canaryBakeTimeInMinutes", 10)
	}
	if d.stage, d.traffic = "PRODUCTION_TRAFFIC_SHIFT", min(share, 100); d.traffic < 100 {
		svc.after(pause, func() { svc.moveTraffic(d) })
		return
	}
	if d.stage, pause = "BAKE_TIME", 0; len(svc.deployments) > 1 {
		pause = minutes(config, "bakeTimeInMinutes", 0)
	}
	svc.after(pause, func() {
		d.stage, d.done = "CLEAN_UP", true
		svc.wrapUp()
	})
}

func (svc *service) deploymentARN(kind string, d *deployment) string {
	return svc.sim.arn("ecs", svc.cluster.region, kind+"/"+svc.cluster.Name+"/"+svc.name+"/"+strings.TrimPrefix(d.id, "ecs-svc/"))
}

// renderServiceDeployment has the members of both a listing and a description.
func (svc *service) renderServiceDeployment(d *deployment) doc {
	revision := svc.deploymentARN("service-revision", d)
	out := doc{
		"serviceDeploymentArn": svc.deploymentARN("service-deployment", d), "serviceArn": svc.arn, "clusterArn": svc.cluster.arn,
		"createdAt": epoch(d.created), "updatedAt": epoch(d.updated), "targetServiceRevisionArn": revision,
		"targetServiceRevision": doc{"arn": revision, "runningTaskCount": d.tasksIn(running), "requestedProductionTrafficWeight": d.traffic},
	}
	switch listed := slices.Contains(svc.deployments, d); {
	case d.outcome == "ROLLBACK_IN_PROGRESS" && !listed:
		out["status"], out["statusReason"] = "ROLLBACK_SUCCESSFUL", d.reason
	case d.outcome == "SUCCESSFUL":
		out["status"] = d.outcome
	case d.outcome != "":
		out["status"], out["statusReason"] = d.outcome, d.reason
	case d != svc.primary():
		out["status"], out["statusReason"] = "STOPPED", "Replaced by a new service deployment."
	default:
		out["status"], out["lifecycleStage"] = inProgress, cmp.Or(d.stage, "SCALE_UP")
	}
	if d.resume != nil && d == svc.primary() {
		out["lifecycleHookDetails"] = []any{doc{"hookId": "pause-" + d.stage, "targetType": "PAUSE", "status": "AWAITING_ACTION", "expiresAt": epoch(d.expires)}}
	}
	return out
}

func (s *Simulator) listServiceDeployments(r *request) (doc, *apiError) {
	svc, err := s.findService(r)
	if err != nil {
		return nil, err
	}
	briefs := listOf(svc.history, func(d *deployment) doc {
		return svc.renderServiceDeployment(d).pick("serviceDeploymentArn", "serviceArn", "clusterArn", "createdAt", "targetServiceRevisionArn", "status", "statusReason")
	})
	slices.Reverse(briefs)
	return doc{"serviceDeployments": briefs}, nil
}

func (s *Simulator) findServiceDeployment(region, arn string) (*service, *deployment) {
	clusterName, rest, _ := strings.Cut(resourceOf(arn, "service-deployment"), "/")
	name, _, _ := strings.Cut(rest, "/")
	if c := s.clusters[regional{region, clusterName}]; c != nil && c.find(name) != nil {
		svc := c.find(name)
		for _, d := range svc.history {
			if svc.deploymentARN("service-deployment", d) == arn {
				return svc, d
			}
		}
	}
	return nil, nil
}

func (s *Simulator) describeServiceDeployments(r *request) (doc, *apiError) {
	arns := r.in.texts("serviceDeploymentArns")
	if len(arns) == 0 || len(arns) > 20 {
		return nil, invalid("serviceDeploymentArns must have between 1 and 20 items.")
	}
	found, failures := []any{}, []any{}
	for _, arn := range arns {
		if svc, d := s.findServiceDeployment(r.region, arn); d == nil {
			failures = append(failures, missing(arn))
		} else {
			out := svc.renderServiceDeployment(d)
			out.drop("targetServiceRevisionArn")
			found = append(found, out)
		}
	}
	return doc{"serviceDeployments": found, "failures": failures}, nil
}

func (s *Simulator) continueServiceDeployment(r *request) (doc, *apiError) {
	svc, d := s.findServiceDeployment(r.region, r.in.text("serviceDeploymentArn"))
	switch {
	case d == nil:
		return nil, refuse("ServiceDeploymentNotFoundException", "The service deployment was not found.")
	case d != svc.primary() || d.resume == nil || r.in.text("hookId") != "pause-"+d.stage:
		return nil, invalid("No hook of that id awaits an action.")
	}
	if err := oneOf("InvalidParameterException", r.in, "action", "CONTINUE", "ROLLBACK"); err != nil {
		return nil, err
	}
	d.resume(cmp.Or(r.in.text("action"), "CONTINUE"))
	return r.in.pick("serviceDeploymentArn"), nil
}
