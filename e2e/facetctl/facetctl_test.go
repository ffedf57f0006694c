// Package facetctl runs the command against the simulator: in simulated time and in
// process here, and as the real program in sandbox_test.go.
package facetctl

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ecs"
	"github.com/aws/aws-sdk-go-v2/service/ecs/types"
	"github.com/aws/smithy-go/middleware"

	"github.com/facetgen/facet/e2e/internal/harness"
	"github.com/facetgen/facet/internal/testkit/simtest"
	"github.com/facetgen/facet/runtime/aws/awssim"
	"github.com/facetgen/facet/runtime/ctl"
	"github.com/facetgen/facet/runtime/ctl/awsstack"
	"github.com/facetgen/facet/runtime/lifecycle"
	"github.com/facetgen/facet/runtime/resource"
)

type account struct {
	*awssim.Simulator
	t   testing.TB
	ctx context.Context
	ecs *ecs.Client
	// answer, unless empty, is typed at a terminal.
	answer string
	// client, unless nil, stands between facetctl and the simulator.
	client aws.HTTPClient
	// steps are added to each of facetctl's calls.
	steps []func(*middleware.Stack) error
}

func simulated(t *testing.T, test func(a *account)) {
	simulatedWith(t, awssim.Options{Region: "us-west-2"}, test)
}

func simulatedWith(t *testing.T, options awssim.Options, test func(a *account)) {
	synctest.Test(t, func(t *testing.T) {
		test(accountOf(t, awssim.New(options)))
	})
}

func accountOf(t testing.TB, sim *awssim.Simulator) *account {
	harness.Must(t, sim.RegisterType([]byte(userSchema)))
	return &account{Simulator: sim, t: t, ctx: t.Context(), ecs: ecs.NewFromConfig(sim.Config())}
}

func (a *account) attempt(line, stdin string) (status int, stdout, stderr string) {
	kinds := withUntaggedKinds()
	kinds.Dial = func(context.Context, resource.Value, lifecycle.ConnectOptions) (*lifecycle.Connection, error) {
		config := a.Config()
		config.HTTPClient, config.APIOptions = cmp.Or(a.client, config.HTTPClient), a.steps
		return &lifecycle.Connection{Config: config}, nil
	}
	var out, errs strings.Builder
	streams := ctl.Streams{In: strings.NewReader(stdin + a.answer), Out: &out, Err: &errs, Interactive: a.answer != ""}
	status = ctl.Program{Registry: kinds, Stacks: awsstack.New()}.Run(a.ctx, strings.Fields(line), streams)
	return status, out.String(), errs.String()
}

// facetctl runs a command line with stdin, and checks its status and that it says each of says.
func (a *account) facetctl(line, stdin string, status int, says ...string) string {
	a.t.Helper()
	got, stdout, stderr := a.attempt(line, stdin)
	for _, text := range says {
		if !strings.Contains(stdout+stderr, text) {
			a.t.Errorf("%s does not say %q", line, text)
		}
	}
	if got != status || a.t.Failed() {
		a.t.Fatalf("%s: status %d, want %d\n%s%s", line, got, status, stderr, stdout)
	}
	return stdout
}

// writes returns the writes since it was last called.
func (a *account) writes() string {
	defer a.ResetCalls()
	return strings.Join(simtest.Writes(a), " ")
}

func (a *account) expectWrites(want string) {
	a.t.Helper()
	simtest.WantWrites(a.t, a, want)
	a.ResetCalls()
}

// createElsewhere makes the service prod/web as another tool would.
func (a *account) createElsewhere(in ecs.CreateServiceInput) {
	in.Cluster, in.ServiceName = new("prod"), new("web")
	_, err := a.ecs.CreateService(a.ctx, &in)
	harness.Must(a.t, err)
}

func (a *account) web() awssim.Service {
	service, _ := a.Service("prod", "web")
	return service
}

func service(fields string) string {
	return "apiVersion: aws.kubeform.com/v1alpha1\nkind: EcsService\nmetadata: {name: web}\nspec: {providerRef: {name: aws}, cluster: prod, " + fields + "}\n"
}

const web = "name: web, desiredCount: 2, taskDefinition: 'web:1'"

func TestEachSampleAppliesAndItsGetAppliesWithNoChange(t *testing.T) {
	samples, _ := filepath.Glob(harness.Root("out/aws/kubeform/samples/*.yaml"))
	if len(samples) < 2 {
		t.Fatalf("samples: %v", samples)
	}
	for _, sample := range samples {
		t.Run(filepath.Base(sample), func(t *testing.T) {
			manifest := harness.Read(t, sample)
			simulatedWith(t, awssim.Options{Region: regexp.MustCompile(`us-[a-z]+-\d`).FindString(manifest)}, func(a *account) {
				var applied struct{ Resources []struct{ Kind, ID string } }
				harness.Must(t, json.Unmarshal([]byte(a.facetctl("apply -f - --format json", manifest, 0)), &applied))
				a.writes()
				a.facetctl("apply -f -", manifest, 0, "unchanged")
				for _, format := range []string{"text", "json"} {
					got := a.facetctl(fmt.Sprintf("get %s %s --format %s", applied.Resources[0].Kind, applied.Resources[0].ID, format), "", 0)
					a.facetctl("plan -f - --check", got, 0, "No changes")
					a.facetctl("apply -f -", got, 0, "unchanged")
				}
				a.expectWrites("")
				a.facetctl("delete -f - --yes", manifest, 0, "deleted")
				a.facetctl("delete -f -", manifest, 0, "not found")
				if left := len(a.Services()) + len(a.Fleets()); left > 0 {
					t.Errorf("%d resources are left", left)
				}
			})
		})
	}
}

func TestAdoptingWhatGetPrints(t *testing.T) {
	for name, in := range map[string]ecs.CreateServiceInput{
		"daemon": {TaskDefinition: new("agent"), SchedulingStrategy: types.SchedulingStrategyDaemon},
		"behind a load balancer": {
			TaskDefinition: new("web"), DesiredCount: new(int32(2)), LaunchType: types.LaunchTypeFargate,
			NetworkConfiguration: &types.NetworkConfiguration{AwsvpcConfiguration: &types.AwsVpcConfiguration{Subnets: []string{"subnet-1"}}},
			LoadBalancers: []types.LoadBalancer{{
				TargetGroupArn: new("arn:aws:elasticloadbalancing:us-west-2:123456789012:targetgroup/web/1"), ContainerName: new("web"), ContainerPort: new(int32(80)),
			}},
			Tags: []types.Tag{{Key: new("on"), Value: new("no")}},
		},
	} {
		t.Run(name, func(t *testing.T) {
			simulated(t, func(a *account) {
				a.createElsewhere(in)
				a.facetctl("wait EcsService "+a.web().ARN, "", 0, "prod/web is steady")
				a.writes()
				a.facetctl("apply -f - --yes", service(web), 1, "has no owner", "`id: prod/web`")
				got := a.facetctl("get EcsService prod/web", "", 0)
				a.facetctl("apply -f -", got, 0, "Plan: 1 to adopt.", "adopted, unchanged")
				a.facetctl("apply -f -", got, 0)
				a.expectWrites("TagResource")
			})
		})
	}
}

func TestChanges(t *testing.T) {
	simulated(t, func(a *account) {
		registered := web + ", serviceRegistries: [{registryArn: 'arn:aws:servicediscovery:us-west-2:123456789012:service/srv-1'}]"
		a.facetctl("apply -f -", service(registered), 0, "created: prod/web")
		a.facetctl("plan -f - --check", service(web), 0)
		a.facetctl("apply -f -", service(web+", serviceRegistries: []"), 0, "- serviceRegistries", "updated")
		a.facetctl("plan -f - --check", service(web+", serviceRegistries: []"), 0)

		harness.Must(t, a.Scale("prod", "web", 9))
		a.facetctl("plan -f -", service(web), 0, "desiredCount: 9 -> 2")
		a.facetctl("apply -f -", service(web+", ignoreChanges: [desiredCount], tags: {a: b}"), 0)
		deployments := a.web().Deployments
		a.facetctl("apply -f - --force", service(web+", ignoreChanges: [desiredCount]"), 0)
		if got := a.web(); got.Desired != 9 || got.Deployments != deployments+1 {
			t.Errorf("got %+v", got)
		}

		a.writes()
		renamed := service(strings.Replace(web, "name: web", "name: www", 1))
		a.facetctl("apply -f -", renamed, 1, "forces replacement", "--yes")
		a.facetctl("apply -f - --yes", renamed, 0, "replaced: prod/www")
		a.expectWrites("CreateService DeleteService")
		a.facetctl("apply -f -", renamed+"---\n"+strings.Replace(service(web), "{name: web}", "{name: a}", 1)+"---\n"+
			strings.Replace(service(web), "{name: web}", "{name: b}", 1), 1, "is about prod/web too")
		a.expectWrites("")
	})
}

func TestFailuresNameTheirCause(t *testing.T) {
	simulated(t, func(a *account) {
		guarded := func(revision string) string {
			return service("name: web, desiredCount: 2, deploymentCircuitBreaker: [{enable: true, rollback: true}], taskDefinition: " + revision)
		}
		a.facetctl("apply -f -", guarded("web"), 0)
		out := a.facetctl("apply -f - --format json", guarded("unhealthy-container"), 1, "rolled back", "cause:", "evidence:", "fix:")
		if !strings.Contains(out, `"code": "container-health"`) || !strings.Contains(out, `"id": "prod/web"`) {
			t.Errorf("got %s", out)
		}

		began := time.Now()
		both := strings.ReplaceAll(service("name: web, desiredCount: 1, taskDefinition: bad-image"), ": web", ": one") + "---\n" +
			strings.ReplaceAll(service("name: web, desiredCount: 1, taskDefinition: bad-image"), ": web", ": two")
		a.facetctl("apply -f - --no-early-failure --timeout 40m", both, 1, "two: timed out after 40m0s", "[image-pull]")
		if took := time.Since(began); took.Round(time.Second) != 40*time.Minute {
			t.Errorf("one deadline of 40m took %s", took)
		}
		a.facetctl("diagnose EcsService prod/one --check", "", 1, "[image-pull]")
	})
}

func TestRescue(t *testing.T) {
	for _, stuck := range []string{"create", "update"} {
		t.Run("of a stuck "+stuck, func(t *testing.T) {
			simulated(t, func(a *account) {
				a.Script("web:2", awssim.BadImage)
				a.createElsewhere(ecs.CreateServiceInput{TaskDefinition: new(map[string]string{"create": "web:2", "update": "web:1"}[stuck]), DesiredCount: new(int32(4))})
				if stuck == "update" {
					time.Sleep(time.Minute)
					harness.Must(t, a.Deploy("prod", "web", "web:2"))
				}
				// The SDK's waiter stands in for CloudFormation.
				stack := make(chan error, 1)
				go func() {
					stack <- ecs.NewServicesStableWaiter(a.ecs).Wait(a.ctx, &ecs.DescribeServicesInput{Cluster: new("prod"), Services: []string{"web"}}, 3*time.Hour)
				}()
				time.Sleep(10 * time.Minute)
				a.writes()
				a.facetctl("rescue EcsService prod/web", "", 1, "[image-pull]", "outage", "autoscaler", "--yes")
				a.expectWrites("")
				if len(stack) > 0 {
					t.Fatal("the stack is not stuck")
				}

				a.facetctl("rescue EcsService prod/web --yes", "", 0, "count of 4", "--restore")
				a.expectWrites("TagResource UpdateService")
				harness.Must(t, <-stack)
				a.facetctl("diagnose EcsService prod/web", "", 0, "its count of 4 is not restored yet")
				a.facetctl("rescue EcsService prod/web --yes", "", 0, "count of 4")

				a.Script("web:2", awssim.Healthy)
				a.facetctl("rescue EcsService prod/web --restore", "", 0, "is restored")
				if got := a.web(); got.Running != 4 || len(got.Tags) > 0 {
					t.Errorf("got %+v", got)
				}
				a.facetctl("rescue EcsService prod/web --restore", "", 1, "no count recorded")
				a.facetctl("rescue EcsService prod/web --restore --count 6", "", 0)
				if got := a.web(); got.Running != 6 {
					t.Errorf("got %+v", got)
				}
			})
		})
	}
}

func TestARescueSurvivesACrashAfterAnyCall(t *testing.T) {
	for calls := 1; calls <= 12; calls++ {
		simulated(t, func(a *account) {
			a.createElsewhere(ecs.CreateServiceInput{TaskDefinition: new("web"), DesiredCount: new(int32(4))})
			time.Sleep(time.Minute)
			made, dead := 0, false
			a.After(func(awssim.Call) { made++ })
			a.Before(func(awssim.Call) awssim.FaultKind {
				return map[bool]awssim.FaultKind{true: awssim.AccessDenied}[dead && made >= calls]
			})
			for _, line := range []string{"rescue EcsService prod/web --yes", "rescue EcsService prod/web --restore"} {
				made, dead = 0, true
				a.attempt(line, "")
				dead = false
				a.attempt(line, "") // a restore that had got through has nothing left to do
			}
			if got := a.web(); got.Desired != 4 || len(got.Tags) > 0 {
				t.Errorf("after %d calls: %+v", calls, got)
			}
		})
	}
}

func TestWhatRescueRefuses(t *testing.T) {
	simulated(t, func(a *account) {
		a.createElsewhere(ecs.CreateServiceInput{TaskDefinition: new("agent"), SchedulingStrategy: types.SchedulingStrategyDaemon})
		a.writes()
		a.facetctl("rescue EcsService prod/web --yes", "", 1, "DAEMON")
		a.expectWrites("")
	})
	simulated(t, func(a *account) {
		a.createElsewhere(ecs.CreateServiceInput{TaskDefinition: new("bad-image"), DesiredCount: new(int32(4))})
		a.Inject(awssim.Fault{Action: "TagResource", Kind: awssim.AccessDenied})
		a.facetctl("rescue EcsService prod/web --yes", "", 1, "cannot be recorded")
		if got := a.web(); got.Desired != 4 {
			t.Errorf("got %+v", got)
		}
	})
}

func TestAChangeOfClusterWarnsOfTheServiceThatStays(t *testing.T) {
	simulated(t, func(a *account) {
		const warning = "prod/web has the same owner"
		a.facetctl("apply -f -", service(web), 0)
		moved := strings.Replace(service(web), "cluster: prod", "cluster: blue", 1)
		a.facetctl("plan -f -", moved, 0, "1 to create", warning)
		if another := a.facetctl("plan -f -", strings.Replace(moved, "{name: web}", "{name: other}", 1), 0); strings.Contains(another, warning) {
			t.Errorf("another owner was warned:\n%s", another)
		}
		a.Inject(awssim.Fault{Action: "ListClusters", Kind: awssim.AccessDenied, Times: 1})
		a.facetctl("plan -f -", moved, 0, "1 to create")

		a.facetctl("apply -f - --yes", strings.Replace(moved, "cluster: blue", "cluster: blue, id: prod/web", 1), 0, "replaced: blue/web")
		if services := a.Services(); len(services) != 1 || services[0].Cluster != "blue" {
			t.Errorf("left %+v", services)
		}
	})
}
