package tutorial

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/ecs"

	"github.com/facetgen/facet/e2e/internal/harness"
	"github.com/facetgen/facet/internal/testkit/simtest"
	"github.com/facetgen/facet/runtime/aws/awssim"
)

// application is the tutorial's manifests and program, on a simulator that refuses what is made too early.
type application struct {
	*testing.T
	*awssim.Server
	program, folder string
	manifests       []string
	random          *rand.Rand
}

func testAnyOrder(t *testing.T, module string) {
	paths, err := filepath.Glob(filepath.Join(module, "app", "*.yaml"))
	harness.Must(t, err)
	var manifests []string
	for _, path := range paths {
		manifests = append(manifests, strings.Split(harness.Read(t, path), "---\n")...)
	}
	if len(manifests) != 13 || strings.Contains(strings.Join(manifests, ""), "arn:") {
		t.Fatalf("want 13 manifests with no ARN, got %q", manifests)
	}
	for seed, parallel := range []string{"1", "1", "8"} {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			a := &application{
				T: t, Server: awssim.Start(t, awssim.Options{Speed: 200, Strict: true}), program: filepath.Join(module, "facetctl"),
				folder: t.TempDir(), manifests: slices.Clone(manifests), random: rand.New(rand.NewPCG(uint64(seed), 0)),
			}
			for _, typeName := range importedTypes {
				harness.Must(t, a.RegisterType([]byte(schemaOf(t, typeName))))
			}
			a.live("--parallel=" + parallel)
		})
	}
}

func (a *application) live(parallel string) {
	a.run(0, "apply", parallel)
	a.expectServing("nginx:1.28", 2)
	a.expectWhole("web")

	harness.Must(a.T, a.Scale("shop", "web", 5))
	a.run(0, "plan", "--check")
	a.run(0, "apply", parallel)
	a.expectWrites()

	a.edit("nginx:1.28", "nginx:1.29")
	a.run(0, "apply", parallel)
	a.expectWrites("RegisterTaskDefinition", "UpdateService")
	a.expectServing("nginx:1.29", 5)

	a.edit("nginx:1.29", "nginx:bad-image")
	harness.WantText(a.T, a.run(1, "apply", parallel), "[image-pull]")
	if web, _ := a.Service("shop", "web"); web.Running != 5 {
		a.Errorf("the old tasks have stopped: %+v", web)
	}
	a.edit("nginx:bad-image", "nginx:1.29")
	a.run(0, "apply", parallel)
	a.expectServing("nginx:1.29", 5)

	if harness.Slow { // facetctl waits half a minute to be sure that a resource is gone
		// Under the same name the service would go first, and AWS would drop its scalable target and policy with it.
		a.edit("launchType: FARGATE", "launchType: EC2")
		a.edit("assignPublicIP: true", "assignPublicIP: false")
		harness.WantText(a.T, a.run(1, "apply", parallel, "--yes"), "give the new one another name")
		a.expectWrites()
		a.edit("name: web\n  clusterRef", "name: web2\n  clusterRef")
		a.run(0, "apply", parallel, "--yes")
		a.expectWhole("web2")
		a.run(0, "plan", "--check")
	}

	a.run(0, "delete", parallel, "--yes")
	a.expectDeletedInOrder([]string{"ScalingPolicy", "ScalableTarget", "DeleteService", "Listener", "LoadBalancer", "SecurityGroup"},
		[]string{"Listener", "TargetGroup"}, []string{"DeleteService", "Role"}, []string{"DeleteService", "LogGroup"})
	simtest.WantNothingLeft(a.T, a.Simulator)
	for _, typeName := range importedTypes {
		if left := a.Resources(typeName); len(left) > 0 {
			a.Errorf("left: %v", left)
		}
	}
}

// run gives the program the manifests in a new order.
func (a *application) run(status int, args ...string) string {
	a.Helper()
	a.random.Shuffle(len(a.manifests), func(i, j int) { a.manifests[i], a.manifests[j] = a.manifests[j], a.manifests[i] })
	harness.Write(a.T, filepath.Join(a.folder, "all.yaml"), strings.Join(a.manifests, "---\n"))
	a.ResetCalls()
	result := harness.Exec(a.T, a.folder, a.Env(), a.program, append(args, "-f", "all.yaml", "--state", "state.json", "--poll", "20ms", "--timeout", "2m")...)
	if result.Code != status {
		a.Fatalf("%v: status %d, want %d\n%s%s", args, result.Code, status, result.Stdout, result.Stderr)
	}
	return result.Stdout + result.Stderr
}

func (a *application) edit(from, to string) {
	for i, manifest := range a.manifests {
		a.manifests[i] = strings.Replace(manifest, from, to, 1)
	}
}

// writes names each write of the last run by its action, or in Cloud Control by the end of its type.
func (a *application) writes() (names []string) {
	for _, call := range a.Calls() {
		if typeName, ok := call.Input["TypeName"].(string); call.Write && ok {
			names = append(names, typeName[strings.LastIndexByte(typeName, ':')+1:])
		} else if call.Write {
			names = append(names, call.Action)
		}
	}
	return names
}

func (a *application) expectWrites(want ...string) {
	a.Helper()
	if got := a.writes(); !slices.Equal(got, want) {
		a.Errorf("wrote %v, want %v", got, want)
	}
}

func (a *application) expectDeletedInOrder(chains ...[]string) {
	a.Helper()
	for _, chain := range chains {
		if got := slices.DeleteFunc(a.writes(), func(name string) bool { return !slices.Contains(chain, name) }); !slices.Equal(got, chain) {
			a.Errorf("deleted %v, want %v", got, chain)
		}
	}
}

func (a *application) expectServing(image string, tasks int) {
	a.Helper()
	web, _ := a.Service("shop", "web")
	out, err := ecs.NewFromConfig(a.Config()).DescribeTaskDefinition(a.Context(), &ecs.DescribeTaskDefinitionInput{TaskDefinition: &web.TaskDefinition})
	harness.Must(a.T, err)
	if runs := *out.TaskDefinition.ContainerDefinitions[0].Image; runs != image || web.Running != tasks || !web.Steady {
		a.Errorf("%+v runs %s, want %d tasks of %s", web, runs, tasks, image)
	}
	if role := a.Resources("AWS::IAM::Role")[0].Properties["Arn"]; *out.TaskDefinition.ExecutionRoleArn != role {
		a.Errorf("the tasks have the role %s, want %s", *out.TaskDefinition.ExecutionRoleArn, role)
	}
}

// expectWhole checks that there is one of each, and that the service is tied to the others.
func (a *application) expectWhole(service string) {
	a.Helper()
	for _, typeName := range importedTypes {
		if n := len(a.Resources(typeName)); n != 1 {
			a.Fatalf("there are %d of %s", n, typeName)
		}
	}
	out, err := ecs.NewFromConfig(a.Config()).DescribeServices(a.Context(), &ecs.DescribeServicesInput{Cluster: new("shop"), Services: []string{service}})
	harness.Must(a.T, err)
	web := out.Services[0]
	if *web.LoadBalancers[0].TargetGroupArn != a.Resources("AWS::ElasticLoadBalancingV2::TargetGroup")[0].Identifier ||
		web.NetworkConfiguration.AwsvpcConfiguration.SecurityGroups[0] != a.Resources("AWS::EC2::SecurityGroup")[0].Properties["GroupId"] ||
		len(a.Services()) != 1 || len(a.Fleets()) != 1 {
		a.Errorf("the service is %+v, among %v and %v", web, a.Services(), a.Fleets())
	}
}
