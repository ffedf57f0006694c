package facetctl

import (
	"math/rand/v2"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/ecs"

	"github.com/facetgen/facet/e2e/internal/harness"
	"github.com/facetgen/facet/internal/testkit/simtest"
	"github.com/facetgen/facet/runtime/aws/awssim"
)

// shop returns the example's manifests, in an order that the seed picks.
func shop(t *testing.T, seed uint64) string {
	t.Helper()
	paths, _ := filepath.Glob(harness.Root("examples", "shop", "*.yaml"))
	rand.New(rand.NewPCG(seed, 0)).Shuffle(len(paths), func(i, j int) { paths[i], paths[j] = paths[j], paths[i] })
	var documents []string
	for _, path := range paths {
		documents = append(documents, harness.Read(t, path))
	}
	all := strings.Join(documents, "---\n")
	if len(documents) != 5 || strings.Contains(all, "arn:") {
		t.Fatalf("want five manifests and no ARN in\n%s", all)
	}
	return all
}

func (a *account) expectWritesInAnyOrder(want string) {
	a.t.Helper()
	if got := strings.Join(slices.Sorted(slices.Values(strings.Fields(a.writes()))), " "); got != want {
		a.t.Fatalf("writes: %q, want %q", got, want)
	}
}

// expectServing checks that the shop's two tasks run one revision.
func (a *account) expectServing(revision, image string) {
	a.t.Helper()
	out, err := a.ecs.DescribeServices(a.ctx, &ecs.DescribeServicesInput{Cluster: new("shop"), Services: []string{"web"}})
	harness.Must(a.t, err)
	for _, deployment := range out.Services[0].Deployments {
		if deployment.RunningCount != 2 {
			continue
		}
		definition, err := a.ecs.DescribeTaskDefinition(a.ctx, &ecs.DescribeTaskDefinitionInput{TaskDefinition: deployment.TaskDefinition})
		harness.Must(a.t, err)
		if got := definition.TaskDefinition; strings.HasSuffix(*got.TaskDefinitionArn, "/"+revision) && *got.ContainerDefinitions[0].Image == image && got.Status == "ACTIVE" {
			return
		}
	}
	a.t.Fatalf("two tasks do not run %s with %s", revision, image)
}

func TestTheShop(t *testing.T) {
	for seed := range uint64(8) {
		state, manifests := "", shop(t, seed)
		if seed%2 == 1 {
			state = " --state " + filepath.Join(t.TempDir(), "state.json")
		}
		withImage := func(image string) string { return strings.Replace(manifests, "nginx:1.27", image, 1) }
		simulatedWith(t, awssim.Options{Strict: seed%4 < 2, RateLimits: true}, func(a *account) {
			apply := "apply -f -" + state
			a.facetctl("plan -f -"+state, manifests, 0, "(unknown)")
			a.expectWrites("")
			a.facetctl(apply, manifests, 0)
			a.expectWritesInAnyOrder("CreateCluster CreateFleet CreateLaunchTemplate CreateService RegisterTaskDefinition")
			a.expectServing("shop-web:1", "nginx:1.27")

			a.facetctl("list EcsTaskDefinition", "", 0, "shop-web")
			a.facetctl("list Ec2LaunchTemplate", "", 0, "shop-workers")
			a.facetctl("plan --check -f -"+state, manifests, 0, "No changes")
			a.facetctl(apply, manifests, 0)
			a.expectWrites("")

			a.facetctl("plan -f -"+state, withImage("nginx:1.28"), 0, `containerDefinitions[0].image: "nginx:1.27" -> "nginx:1.28"`, "taskDefinition is known once")
			a.facetctl(apply, withImage("nginx:1.28"), 0)
			a.expectWrites("RegisterTaskDefinition UpdateService")
			a.expectServing("shop-web:2", "nginx:1.28")

			a.facetctl(apply, withImage("nginx:bad-image"), 1, "[image-pull]")
			a.expectWrites("RegisterTaskDefinition UpdateService")
			a.expectServing("shop-web:2", "nginx:1.28")

			manifests = withImage("nginx:1.28")
			a.facetctl(apply, manifests, 0)
			a.expectWrites("RegisterTaskDefinition UpdateService")
			a.expectServing("shop-web:4", "nginx:1.28")

			manifests = strings.Replace(manifests, "m7g.large", "m8g.large", 1)
			a.facetctl(apply, manifests, 0)
			a.expectWrites("CreateLaunchTemplateVersion ModifyFleet")

			manifests = strings.Replace(manifests, "  family:", "  tags: {team: shop}\n  family:", 1)
			if plan := a.facetctl("plan -f -"+state, manifests, 0); strings.Contains(plan, "known once") {
				t.Errorf("a tag is planned as a rollout:\n%s", plan)
			}
			a.facetctl(apply, manifests, 0)
			a.expectWrites("TagResource")

			a.facetctl("delete --yes -f -"+state, manifests, 0)
			simtest.WantNothingLeft(a.t, a.Simulator)
			a.writes()
			a.facetctl("delete --yes -f -"+state, manifests, 0)
			a.expectWrites("")
		})
	}
}

func TestARenamedClusterTakesItsServiceAlongWithoutAStateFile(t *testing.T) {
	simulatedWith(t, awssim.Options{Strict: true}, func(a *account) {
		manifests := shop(t, 0)
		a.facetctl("apply -f -", manifests, 0)
		a.writes()
		renamed := strings.Replace(manifests, "    name: aws\n  name: shop\n", "    name: aws\n  name: store\n", 1)
		a.facetctl("apply --yes -f -", renamed, 0, "EcsService/web replaced: store/web")
		a.expectWrites("CreateCluster CreateService DeleteService DeleteCluster")
	})
}

func TestAnOldRevisionGoesOnlyOnceItsServiceHasLeftIt(t *testing.T) {
	simulatedWith(t, awssim.Options{Strict: true}, func(a *account) {
		manifests := shop(t, 0)
		a.facetctl("apply -f -", manifests, 0)
		a.writes()
		renamed := strings.Replace(manifests, "family: shop-web", "family: store-web", 1)
		a.facetctl("apply --yes --no-wait -f -", strings.Replace(renamed, "nginx:1.27", "nginx:bad-image", 1), 1, "[image-pull]")
		a.expectWrites("RegisterTaskDefinition UpdateService")
		a.expectServing("shop-web:1", "nginx:1.27")

		a.facetctl("apply --yes --no-wait -f -", renamed, 0)
		a.expectWrites("RegisterTaskDefinition UpdateService DeregisterTaskDefinition")
		a.expectServing("store-web:2", "nginx:1.27")
	})
}

func TestTheShopsReadme(t *testing.T) {
	dir := harness.Root("examples", "shop")
	exports, _ := sandbox(t, t.TempDir(), "--speed", "200")
	var said string
	for _, line := range regexp.MustCompile(`(?m)^facetctl .*`).FindAllString(harness.Read(t, filepath.Join(dir, "README.md")), -1) {
		said += shell(t, dir, exports, line)
	}
	for _, outcome := range []string{"created: ", "unchanged: ", "deleted: "} {
		if strings.Count(said, outcome) != 5 {
			t.Errorf("want %q five times in:\n%s", outcome, said)
		}
	}
}

// Moto is someone else's reading of AWS, with its own defaults. It starts no tasks, so nothing waits for any.
func TestTheShopOnMoto(t *testing.T) {
	dir, env := t.TempDir(), []string{"AWS_ENDPOINT_URL=" + harness.Moto(t)}
	cli := func(line string) string {
		return strings.TrimSpace(harness.Run(t, dir, env, harness.Tool(t, "aws"), strings.Fields(line+" --output text")...))
	}
	manifests := strings.NewReplacer(
		"subnet-0a1b2c3d", cli("ec2 describe-subnets --query Subnets[0].SubnetId"),
		"sg-0a1b2c3d", cli("ec2 describe-security-groups --query SecurityGroups[0].GroupId"),
		"terminateInstances: true", "", // moto's fleets never finish terminating
	).Replace(shop(t, 0))
	run := func(line, outcome string, count int) {
		t.Helper()
		harness.Write(t, filepath.Join(dir, "shop.yaml"), manifests)
		said := harness.Run(t, dir, env, harness.Command(t, "facetctl"), strings.Fields(line+" --timeout 1m -f shop.yaml")...)
		if strings.Count(said, outcome) != count {
			t.Fatalf("%s: want %q %d times in:\n%s", line, outcome, count, said)
		}
	}
	for _, state := range []string{"", " --state state.json"} {
		run("apply --no-wait"+state, "created: ", 5)
		run("plan --check"+state, "No changes", 1)
		original := manifests
		manifests = strings.NewReplacer("nginx:1.27", "nginx:1.28", "name: shop\nspec:\n", "name: shop\nspec:\n  containerInsights: enabled\n").Replace(manifests)
		run("apply --no-wait"+state, "updated: ", 3)
		run("plan --check"+state, "No changes", 1)
		run("delete --yes"+state, "deleted: ", 5)
		if left := cli("ecs list-task-definitions") + cli("ec2 describe-launch-templates"); left != "" {
			t.Errorf("left: %s", left)
		}
		manifests = original
	}
}
