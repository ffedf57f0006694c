// Package waiters runs the generated clients against the simulator, in simulated time.
package waiters

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/facetgen/facet/internal/testkit/foldertest"
	"github.com/facetgen/facet/internal/testkit/simtest"
	"github.com/facetgen/facet/out/aws/go/ec2"
	"github.com/facetgen/facet/out/aws/go/ecs"
	"github.com/facetgen/facet/runtime/aws/awssim"
	"github.com/facetgen/facet/runtime/internal/engine"
	"github.com/facetgen/facet/runtime/lifecycle"
	"github.com/facetgen/facet/runtime/wait"
)

const (
	owner = "test"
	webID = "prod/web"
	// promptly is the bound on showing a cause, and on failing after a rollback.
	promptly = 15 * time.Second

	fargate     = `"launchType": "FARGATE", "networkConfiguration": {"subnets": ["subnet-a", "subnet-b"]}`
	rollback    = `"deploymentCircuitBreaker": {"enable": true, "rollback": true}`
	targetGroup = `"loadBalancers": [{"containerName": "web", "containerPort": 80,
		"targetGroupArn": "arn:aws:elasticloadbalancing:us-east-1:123456789012:targetgroup/web/1"}]`
	classic    = `"loadBalancers": [{"containerName": "web", "containerPort": 80, "elbName": "web"}]`
	codeDeploy = `"deploymentController": {"type": "CODE_DEPLOY"}, ` + targetGroup
	daemon     = `"schedulingStrategy": "DAEMON", "launchType": "EC2", "desiredCount": null`
	second     = `"taskDefinition": "web:2"`
)

// world is a simulator, the clients on it, and what they have reported.
type world struct {
	*testing.T
	*awssim.Simulator
	services *ecs.ServiceClient
	fleets   *ec2.FleetClient
	// The engines do what facetctl and the controller can, and a client cannot.
	serviceEngine, fleetEngine *engine.Engine
	// shown holds when each cause was first reported as progress.
	shown map[string]time.Time
}

func inWorld(t *testing.T, test func(w *world)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		w := &world{T: t, Simulator: awssim.New(awssim.Options{}), shown: map[string]time.Time{}}
		progress := lifecycle.WithProgress(func(p lifecycle.Progress) { w.note(p.Diagnoses) })
		w.services, w.fleets = ecs.NewServiceClient(w.Config(), progress), ec2.NewFleetClient(w.Config(), progress)
		w.serviceEngine = engine.New(ecs.ServiceDescriptor, ecs.NewServiceDriver(w.Config()), engine.Options{})
		w.fleetEngine = engine.New(ec2.FleetDescriptor, ec2.NewFleetDriver(w.Config()), engine.Options{})
		test(w)
	})
}

func subWorld(t *testing.T, name string, test func(w *world)) {
	t.Helper()
	t.Run(name, func(t *testing.T) { inWorld(t, test) })
}

func (w *world) note(diagnoses []wait.Diagnosis) {
	for _, d := range diagnoses {
		if _, seen := w.shown[d.Code]; !seen {
			w.shown[d.Code] = time.Now()
		}
	}
}

// overlaid decodes JSON members, of which later ones replace earlier ones.
func overlaid[Spec any](members ...string) Spec {
	fields := map[string]json.RawMessage{}
	var spec Spec
	err := json.Unmarshal([]byte("{"+strings.Join(slices.DeleteFunc(members, func(m string) bool { return m == "" }), ",")+"}"), &fields)
	text, _ := json.Marshal(fields)
	decoder := json.NewDecoder(strings.NewReader(string(text)))
	decoder.DisallowUnknownFields()
	if err = errors.Join(err, decoder.Decode(&spec)); err != nil {
		panic(err)
	}
	return spec
}

func web(members ...string) ecs.ServiceSpec {
	return overlaid[ecs.ServiceSpec](append([]string{`"name": "web", "cluster": "prod", "taskDefinition": "web:1", "desiredCount": 2`}, members...)...)
}

func workers(members ...string) ec2.FleetSpec {
	return overlaid[ec2.FleetSpec](append([]string{template(""), capacity(`"totalTargetCapacity": 4`)}, members...)...)
}

func template(overrides string) string {
	return `"launchTemplateConfig": {"launchTemplateSpecification": {"launchTemplateName": "workers", "version": "1"}, "overrides": [` + overrides + `]}`
}

func capacity(members string) string {
	return `"targetCapacitySpecification": {"defaultTargetCapacityType": "spot", ` + members + `}`
}

func (w *world) must(err error) {
	w.Helper()
	foldertest.Must(w.T, err)
}

func (w *world) apply(spec ecs.ServiceSpec, opts ...lifecycle.Option) *ecs.Service {
	w.Helper()
	service, err := w.services.Apply(w.Context(), owner, spec, opts...)
	w.must(err)
	return service
}

func (w *world) applyFleet(spec ec2.FleetSpec, opts ...lifecycle.Option) *ec2.Fleet {
	w.Helper()
	fleet, err := w.fleets.Apply(w.Context(), owner, spec, opts...)
	w.must(err)
	return fleet
}

// running creates a steady service, lets some time pass, and forgets the calls.
func (w *world) running(spec ecs.ServiceSpec) {
	w.Helper()
	w.apply(spec)
	time.Sleep(time.Minute)
	w.ResetCalls()
}

func (w *world) web() awssim.Service {
	w.Helper()
	service, ok := w.Service("prod", "web")
	if !ok {
		w.Fatal("the service does not exist")
	}
	return service
}

func (w *world) wantWrites(want ...string) {
	w.Helper()
	simtest.WantWrites(w.T, w, want...)
}

// wantSent checks one member of the last call of an action against JSON, in which null means absent.
func (w *world) wantSent(action, member, want string) {
	w.Helper()
	for _, call := range slices.Backward(w.Calls()) {
		if call.Action == action {
			if got, _ := json.Marshal(call.Input[member]); string(got) != want {
				w.Errorf("%s was sent %s = %s, want %s", action, member, got, want)
			}
			return
		}
	}
	w.Errorf("%s was not called", action)
}

// failure returns why a wait failed, which it must have done before its deadline.
func (w *world) failure(err error) []wait.Diagnosis {
	w.Helper()
	failed, ok := errors.AsType[*lifecycle.FailedError](err)
	if !ok {
		w.Fatalf("got %v, want a failed wait", err)
	}
	w.note(failed.Diagnoses)
	return failed.Diagnoses
}

func (w *world) wantError(err error, fragments ...string) {
	w.Helper()
	for _, fragment := range fragments {
		if err == nil || !strings.Contains(err.Error(), fragment) {
			w.Fatalf("got the error %v, want one with %q", err, fragment)
		}
	}
}

func (w *world) wantPromptly(what string, at, exposed time.Time) {
	w.Helper()
	if at.IsZero() || exposed.IsZero() || at.Sub(exposed) > promptly {
		w.Errorf("%s at %s, but AWS exposed it at %s", what, at.Format(time.TimeOnly), exposed.Format(time.TimeOnly))
	}
}

func codes(diagnoses []wait.Diagnosis) []string {
	var all []string
	for _, d := range diagnoses {
		all = append(all, d.Code)
	}
	return all
}
