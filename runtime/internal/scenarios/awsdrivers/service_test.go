package awsdrivers

import (
	"encoding/json"
	"fmt"
	"strings"
	"sync"
	"testing"

	sdk "github.com/aws/aws-sdk-go-v2/service/ecs"
	"github.com/aws/aws-sdk-go-v2/service/ecs/types"

	"github.com/facetgen/facet/internal/testkit/assert"
	"github.com/facetgen/facet/out/aws/go/ecs"
	"github.com/facetgen/facet/runtime/aws/awssim"
	"github.com/facetgen/facet/runtime/internal/ability"
	"github.com/facetgen/facet/runtime/internal/engine"
	"github.com/facetgen/facet/runtime/lifecycle"
	"github.com/facetgen/facet/runtime/resource"
)

const (
	network = `"networkConfiguration": {"subnets": ["subnet-a"]}`
	fargate = `"launchType": "FARGATE", ` + network
	spot    = `"capacityProviderStrategies": [{"capacityProvider": "FARGATE_SPOT", "weight": 1}], ` + network
)

func TestFargateToSpotAndBackInPlace(t *testing.T) {
	for _, remembered := range []bool{false, true} {
		inWorld(t, awssim.Options{}, func(w *world) {
			previous := web(fargate)
			_, err := w.applyService(previous)
			w.must(err)
			for _, spec := range []resource.Value{web(spot), web(fargate)} {
				// Pulumi plans from its state, which has none of the SDK's structs.
				live, err := w.services.Read(w.Context(), webID)
				w.must(err)
				plan, err := w.serviceEngine().Diff(engine.Request{Spec: spec, Previous: previous}, &lifecycle.Live{ID: webID, Spec: live.Spec})
				if w.must(err); plan.Action != lifecycle.ActionUpdate || len(plan.Removed) > 0 {
					w.Errorf("from state: %+v", plan)
				}

				var opts []lifecycle.Option
				if remembered {
					opts = append(opts, lifecycle.WithPrevious(decoded[ecs.ServiceSpec](w, previous)))
				}
				w.ResetCalls()
				got, err := w.applyService(spec, opts...)
				if w.must(err); w.writes() != "UpdateService" || string(got.Spec.LaunchType) != spec.Get("launchType").AsString() {
					w.Errorf("wrote %s, and got %+v", w.writes(), got.Spec)
				}
				previous = spec
			}
		})
	}
}

func TestAServiceWithoutALaunchTypeToReturnToIsKept(t *testing.T) {
	inWorld(t, awssim.Options{}, func(w *world) {
		_, err := w.applyService(web(spot))
		w.must(err)
		if _, err = w.applyService(web(fargate)); err == nil || !strings.Contains(err.Error(), "only a replacement") || w.Count("DeleteService") > 0 {
			w.Errorf("got %v after %s", err, w.writes())
		}
	})
}

func TestLeavingRollingCopiesNothingOfIt(t *testing.T) {
	const early = `"earlySuccessCriteria": {"enable": true, "healthyPercent": 100, "sourceServiceRevisionCleanup": "BLOCKING"}`
	for stated, want := range map[string]string{"": "null", `, "bakeTimeInMinutes": 0`: "0", `, "bakeTimeInMinutes": 3`: "3"} {
		inWorld(t, awssim.Options{}, func(w *world) {
			_, err := w.applyService(web(`"deploymentConfiguration": {` + early + `}`))
			w.must(err)
			w.Before(func(call awssim.Call) awssim.FaultKind {
				if config, _ := call.Input["deploymentConfiguration"].(map[string]any); config != nil {
					if bake, _ := json.Marshal(config["bakeTimeInMinutes"]); string(bake) != want || config["earlySuccessCriteria"] != nil {
						w.Errorf("sent %v", config)
					}
				}
				return awssim.NoFault
			})
			got, err := w.applyService(web(`"deploymentConfiguration": {"strategy": "BLUE_GREEN"` + stated + `}`))
			if w.must(err); got.Spec.DeploymentConfiguration.Strategy != "BLUE_GREEN" {
				w.Errorf("got %+v", got.Spec.DeploymentConfiguration)
			}
		})
	}
}

func TestLeavingCanaryLeavesItsTrialBehind(t *testing.T) {
	inWorld(t, awssim.Options{}, func(w *world) {
		_, err := w.applyService(web(`"deploymentConfiguration": {"strategy": "CANARY", "canaryConfiguration": {"canaryPercent": 10}}`))
		w.must(err)
		got, err := w.applyService(web(`"deploymentConfiguration": {"strategy": "LINEAR"}`))
		if w.must(err); got.Spec.DeploymentConfiguration.CanaryConfiguration != nil {
			w.Errorf("got %+v", got.Spec.DeploymentConfiguration)
		}
	})
}

func TestARefusalUnderCodeDeployIsSpeltForTheFrontEnd(t *testing.T) {
	inWorld(t, awssim.Options{}, func(w *world) {
		const controller = `"deploymentController": {"type": "CODE_DEPLOY"}`
		live, swapped := w.create(w.services, web(controller, balancers(80))), web(controller, strings.Replace(balancers(80), "group-0", "group-1", 1))
		for naming, want := range map[resource.Naming]string{resource.Kubeform: "loadBalancer", resource.Pulumi: "loadBalancers"} {
			req := engine.Request{ID: webID, Owner: owner, Spec: swapped, Naming: naming}
			_, stored := w.serviceEngine().Diff(req, live)
			_, planned := w.serviceEngine().Plan(w.Context(), req)
			_, applied := w.serviceEngine().Run(w.Context(), req)
			for _, err := range []error{stored, planned, applied} {
				assert.ErrorContains(w, err, "ignore changes to "+want+" here")
			}
		}
	})
}

func (w *world) register(family string, mode types.NetworkMode) {
	w.Helper()
	_, err := sdk.NewFromConfig(w.Config()).RegisterTaskDefinition(w.Context(), &sdk.RegisterTaskDefinitionInput{
		Family: &family, NetworkMode: mode, Volumes: []types.Volume{{Name: new("data"), ConfiguredAtLaunch: new(true)}}, ContainerDefinitions: []types.ContainerDefinition{{
			Name: new("app"), PortMappings: []types.PortMapping{{Name: new("http"), ContainerPort: new(int32(80))}},
		}},
	})
	w.must(err)
}

func balancers(ports ...int) string {
	var items []string
	for i, port := range ports {
		items = append(items, fmt.Sprintf(`{"containerName": "app", "containerPort": %d, "targetGroupArn": "group-%d"}`, port, i))
	}
	return `"loadBalancers": [` + strings.Join(items, ",") + `]`
}

func TestWhatIsForeseenIsWhatECSRefuses(t *testing.T) {
	const own, bridge = `"taskDefinition": "own:1", `, `"taskDefinition": "bridge:1", `
	connect := func(port string) string {
		return `"serviceConnectConfiguration": {"enabled": true, "services": [{"portName": "` + port + `", "clientAliases": [{"port": 80}]}]}`
	}
	pause := func(stage string) string {
		return `"deploymentConfiguration": {"strategy": "BLUE_GREEN", "lifecycleHooks": [{"targetType": "PAUSE", "lifecycleStages": ["` + stage + `"]}]}`
	}
	const early = `"deploymentConfiguration": {"earlySuccessCriteria": {"enable": true, "healthyPercent": 60, "sourceServiceRevisionCleanup": "BLOCKING"}}`
	const registry = `"serviceRegistries": {"registryArn": "r"`
	for members, want := range map[string]string{
		pause("POST_TEST_TRAFFIC_SHIFT"):                                        "",
		pause("TEST_TRAFFIC_SHIFT"):                                             "no-pause-in-traffic-shift",
		early + `, "deploymentMinimumHealthyPercent": 60`:                       "",
		early + `, "deploymentMinimumHealthyPercent": 61`:                       "early-success-above-minimum",
		own + network + "," + registry + "}":                                    "",
		bridge + registry + `, "containerName": "app", "containerPort": 80}`:    "",
		bridge + registry + "}":                                                 "needs a container's name and port",
		bridge + `"volumeConfigurations": [{"name": "data"}]`:                   "",
		bridge + `"volumeConfigurations": [{"name": "logs"}]`:                   "no volume named logs",
		own + fargate + "," + balancers(80) + "," + connect("http"):             "",
		bridge + `"iamRole": "r", ` + balancers(80):                             "",
		`"launchType": "FARGATE", "deploymentController": {"type": "EXTERNAL"}`: "",
		`"launchType": "FARGATE"`:                                               "fargate-needs-network",
		`"capacityProviderStrategies": [{"capacityProvider": "FARGATE"}]`:       "fargate-needs-network",
		`"iamRole": "r", ` + balancers(80, 80):                                  "role-excludes-target-groups",
		`"cluster": "missing"`:                                                  "cluster missing does not exist",
		`"cluster": "deleted"`:                                                  "cluster deleted does not exist",
		`"taskDefinition": "missing:1"`:                                         "missing:1 does not exist",
		`"taskDefinition": "retired:1"`:                                         "is INACTIVE",
		bridge + fargate:                                                        "cannot run on Fargate",
		bridge + network:                                                        "is not in awsvpc mode",
		own + `"launchType": "EC2"`:                                             "is in awsvpc mode",
		bridge + balancers(8080):                                                "with the port 8080",
		bridge + connect("grpc"):                                                "no port named grpc",
	} {
		inWorld(t, awssim.Options{}, func(w *world) {
			w.register("own", types.NetworkModeAwsvpc)
			w.register("bridge", types.NetworkModeBridge)
			raw := sdk.NewFromConfig(w.Config())
			_, err := raw.DeregisterTaskDefinition(w.Context(), &sdk.DeregisterTaskDefinitionInput{TaskDefinition: new("retired:1")})
			w.must(err)
			_, err = raw.DeleteCluster(w.Context(), &sdk.DeleteClusterInput{Cluster: new("deleted")})
			w.must(err)

			spec := web(members)
			violations, refusal := as[ability.CreationChecker](w.services).CheckCreation(spec), as[ability.CreationProber](w.services).ProbeCreation(w.Context(), spec)
			_, err = w.services.Create(w.Context(), lifecycle.CreateRequest{Spec: spec})
			foreseen := len(violations) > 0 || refusal != nil
			if foreseen != (want != "") || foreseen != (err != nil) || !strings.Contains(fmt.Sprint(violations, refusal), want) {
				w.Errorf("{%s}: foresaw %v and %v, want %q; ECS said %v", members, violations, refusal, want, err)
			}
			w.Inject(awssim.Fault{Kind: awssim.AccessDenied})
			w.must(as[ability.CreationProber](w.services).ProbeCreation(w.Context(), spec))
		})
	}
}

func TestANewCodeDeployServiceNeedsATargetGroup(t *testing.T) {
	inWorld(t, awssim.Options{}, func(w *world) {
		checker, spec := as[ability.CreationChecker](w.services), web(`"deploymentController": {"type": "CODE_DEPLOY"}`)
		if len(checker.CheckCreation(spec)) != 1 || len(checker.CheckCreation(spec.With("loadBalancers", resource.Unknown()))) != 0 {
			w.Error("only a spec that is known to have none must be refused")
		}
	})
}

func TestANetworkIsNotCarriedToATaskDefinitionThatRefusesIt(t *testing.T) {
	inWorld(t, awssim.Options{}, func(w *world) {
		w.register("bridge", types.NetworkModeBridge)
		const moved = `"launchType": "EC2", "taskDefinition": "bridge:1"`
		_, err := as[lifecycle.Resolver](w.services).Resolve(w.Context(), web(moved), w.create(w.services, web(fargate)))
		w.must(err)
		checker := as[ability.CreationChecker](w.services)
		if with, without := checker.CheckCreation(web(moved, network)), checker.CheckCreation(web(moved)); len(with) != 1 || len(without) != 0 {
			w.Errorf("with a network: %v; without: %v", with, without)
		}
	})
}

func TestWhatAServiceDerives(t *testing.T) {
	const blueGreen = `"deploymentConfiguration": {"strategy": "BLUE_GREEN"}`
	for _, c := range []struct {
		live, spec, path string
		derived          bool
	}{
		{`"desiredCount": 12`, "", "desiredCount", false},
		{"", "", "availabilityZoneRebalancing", true},
		{`"availabilityZoneRebalancing": "DISABLED"`, "", "availabilityZoneRebalancing", false},
		{`"schedulingStrategy": "DAEMON"`, "", "availabilityZoneRebalancing", true},
		{`"schedulingStrategy": "DAEMON"`, "", "deploymentMinimumHealthyPercent", true},
		{`"deploymentMinimumHealthyPercent": 0`, "", "deploymentMinimumHealthyPercent", false},
		{"", "", "deploymentConfiguration", true},
		{blueGreen, "", "deploymentConfiguration", false},
		{"", blueGreen, "deploymentConfiguration.bakeTimeInMinutes", true},
		{fargate, spot, "launchType", true},
		{fargate, "", "launchType", false},
	} {
		inWorld(t, awssim.Options{}, func(w *world) {
			path, live := resource.PathOf(strings.Split(c.path, ".")...), w.create(w.services, web(c.live))
			if got := as[ability.CarryFilter](w.services).Derives(path, web(c.spec), live); got != c.derived {
				w.Errorf("%+v: got %t", c, got)
			}
		})
	}
}

func TestAReplacementWarnsOfTheScalableTarget(t *testing.T) {
	inWorld(t, awssim.Options{}, func(w *world) {
		const twelve = `"desiredCount": 12, "launchType": "EC2"`
		live, warner := w.create(w.services, web(twelve)), as[ability.DeletionWarner](w.services)
		for spec, warns := range map[string]bool{twelve: false, `"launchType": "EC2"`: true, `"desiredCount": 12, ` + fargate: true} {
			if got := fmt.Sprint(warner.WarnOfDeletion(live, web(spec))); strings.Contains(got, "scalable target") != warns {
				w.Errorf("{%s}: %s", spec, got)
			}
		}
	})
}

func TestResolvingSharesItsReadsAndMissesNoRevision(t *testing.T) {
	inWorld(t, awssim.Options{}, func(w *world) {
		const count = 300
		resolver, lives := as[lifecycle.Resolver](w.services), make([]*lifecycle.Live, count)
		spec := func(i int) resource.Value {
			return web(fmt.Sprintf(`"name": "web-%d", "taskDefinition": "web", "serviceConnectConfiguration": {"enabled": true, "namespace": "shop"}`, i))
		}
		for i := range lives {
			lives[i] = w.create(w.services, spec(i))
		}
		for range 2 {
			newest := w.RegisterTaskDefinition("web")
			w.ResetCalls()
			for first := 0; first < count; first += 10 { // as many at once as share a read
				var batch sync.WaitGroup
				for i := first; i < first+10; i++ {
					batch.Go(func() {
						got, err := resolver.Resolve(w.Context(), spec(i), lives[i])
						if err != nil || got.Get("taskDefinition").AsString() != newest || got.Get("serviceConnectConfiguration", "namespace").AsString() == "shop" {
							w.Errorf("got %v, %v", got, err)
						}
					})
				}
				batch.Wait()
			}
			if reads := w.Counts().Reads; reads > count/10+count/100 {
				w.Errorf("%d services took %d reads", count, reads)
			}
		}
	})
}
