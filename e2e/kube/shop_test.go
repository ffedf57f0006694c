package kube

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/facetgen/facet/e2e/internal/harness"
	"github.com/facetgen/facet/e2e/internal/kubetest"
	"github.com/facetgen/facet/internal/testkit/simtest"
	"github.com/facetgen/facet/runtime/aws/awssim"
)

// shop is examples/shop in a cloud that has nothing but what the manifests make. No resync is due, so
// only the watches can pass a change from one object to the next.
type shop struct {
	*world
	controller *kubetest.Controller
	// manifests are in the order in which they are applied.
	manifests []string
}

func newShop(t *testing.T, seed uint64) *shop {
	t.Parallel()
	installed.Do(func() { shared.Install(t, kubeform) })
	s := &shop{world: worldIn(t, shared, awssim.Start(t, awssim.Options{Speed: 200, Strict: true}))}
	paths, _ := filepath.Glob(harness.Root("examples", "shop", "*.yaml"))
	rand.New(rand.NewPCG(seed, 0)).Shuffle(len(paths), func(i, j int) { paths[i], paths[j] = paths[j], paths[i] })
	for _, path := range paths {
		s.manifests = append(s.manifests, harness.Read(t, path))
	}
	s.controller = s.start("--resync", "1h")
	return s
}

func (s *shop) change(old, now string) {
	for i, manifest := range s.manifests {
		s.manifests[i] = strings.Replace(manifest, old, now, 1)
	}
}

func (s *shop) apply() { s.cluster.Apply(s, strings.Join(s.manifests, "---\n"), "-n", s.namespace) }

func (s *shop) object(kind string) handle {
	return s.handle(s.manifests[slices.IndexFunc(s.manifests, func(manifest string) bool { return strings.Contains(manifest, "kind: "+kind+"\n") })])
}

func (s *shop) awaitAll(reason string) {
	s.Helper()
	for _, manifest := range s.manifests {
		s.handle(manifest).await(reason)
	}
}

// expectWrites checks the cloud's writes since the last call, in any order.
func (s *shop) expectWrites(want string) {
	s.Helper()
	actions := slices.Sorted(slices.Values(simtest.Writes(s.sim)))
	if got := strings.Join(actions, " "); got != want {
		s.Fatalf("the writes are %q, want %q, among %+v", got, want, s.sim.Calls())
	}
	s.sim.ResetCalls()
}

func (s *shop) awaitServing(revision string) {
	s.Helper()
	s.eventually(func() error {
		if web, _ := s.sim.Service("shop", "web"); !web.Steady || web.Desired != 2 || !strings.HasSuffix(web.TaskDefinition, revision) {
			return fmt.Errorf("%s does not serve: %+v", revision, web)
		}
		return nil
	})
	s.awaitAll("Ready")
}

const shopCreations = "CreateCluster CreateFleet CreateLaunchTemplate CreateService RegisterTaskDefinition"

func TestTheShop(t *testing.T) {
	for seed := range harness.ByTier[uint64](1, 3) {
		t.Run(fmt.Sprint("order ", seed), func(t *testing.T) {
			s := newShop(t, seed)
			s.apply()
			s.awaitServing("shop-web:1")
			s.expectWrites(shopCreations)

			// A restart checks every object again.
			s.apply()
			s.controller.Stop(t)
			s.start("--resync", "1h")
			s.awaitChecks()
			s.awaitAll("Ready")
			s.expectWrites("")

			s.change("nginx:1.27", "nginx:1.28")
			s.apply()
			s.awaitServing("shop-web:2")
			s.expectWrites("RegisterTaskDefinition UpdateService")

			s.change("nginx:1.28", "nginx:bad-image")
			s.apply()
			s.expect(s.object("EcsService").await("ImagePull"), "CannotPullContainerError", "Fix: ")
			s.expect(s.kubectl("get", "ecsservice"), "web .* ImagePull")
			s.expectWrites("RegisterTaskDefinition UpdateService")

			s.change("nginx:bad-image", "nginx:1.28")
			s.apply()
			s.awaitServing("shop-web:4")
			s.expectWrites("RegisterTaskDefinition UpdateService")

			s.change("m7g.large", "m8g.large")
			s.apply()
			s.eventually(func() error { return sameJSON(s.sim.Count("ModifyFleet"), 1) })
			s.awaitAll("Ready")
			s.expectWrites("CreateLaunchTemplateVersion ModifyFleet")
			s.expect(s.object("EcsService").get("metadata", "generation").String(), "^1$")

			s.kubectl("delete", "--timeout=3m", "secret/aws", "--wait=false")
			s.kubectl("delete", "--timeout=3m", "-f", harness.Root("examples", "shop"))
			s.handle(secret("aws", keys)).awaitGone()
			simtest.WantNothingLeft(t, s.sim.Simulator)
			if log := s.controller.Log(t); strings.Contains(log, `"level":"ERROR"`) || strings.Contains(log, "DeleteFailed") {
				t.Errorf("the controller met an error:\n%s", log)
			}
		})
	}
}

func TestTheShopWaitsForWhatItRefersToAndHoldsIt(t *testing.T) {
	s := newShop(t, 0)
	web, cluster := s.object("EcsService"), s.object("EcsCluster")
	s.kubectl("apply", "-f", harness.Root("examples", "shop", "service.yaml"))
	s.expect(web.await("DependencyNotFound"), "does not exist")
	s.sim.Inject(awssim.Fault{Action: "CreateCluster", Kind: awssim.AccessDenied})
	s.apply()
	s.eventually(func() error { return matches(web.await("DependencyNotReady"), "EcsCluster/shop is stalled") })
	s.sim.ClearFaults()
	s.awaitServing("shop-web:1")
	s.sim.ResetCalls()

	cluster.delete()
	s.expect(cluster.await("InUse"), "EcsService/web")
	web.await("Ready")
	s.expectWrites("")
	web.delete()
	cluster.awaitGone()
	s.expectWrites("DeleteCluster DeleteService")
}

func TestTheShopMovesToARenamedCluster(t *testing.T) {
	s := newShop(t, 0)
	s.change("spec:\n", "spec:\n  updatePolicy: Destroy\n")
	s.apply()
	s.awaitServing("shop-web:1")
	s.sim.ResetCalls()
	s.object("EcsCluster").edit(`{"name": "mall"}`)
	s.eventually(func() error { return sameJSON(s.sim.Count("DeleteCluster"), 1) })
	s.awaitAll("Ready")
	s.expectSizes(service, map[string]int{"mall/web": 2})
	s.expectWrites("CreateCluster CreateService DeleteCluster DeleteService")
}

func TestAnEmptyClusterTakesTheShopOver(t *testing.T) {
	earlier := newShop(t, 1)
	earlier.change("spec:\n", "spec:\n  "+adoptOrCreate+"\n")
	earlier.apply()
	earlier.awaitServing("shop-web:1")
	earlier.expectWrites(shopCreations)
	fleets := fleet.sizes(earlier.sim)

	s := &shop{world: &world{TB: t, cluster: kubetest.New(t), namespace: earlier.namespace, sim: earlier.sim}, manifests: earlier.manifests}
	s.cluster.Install(t, kubeform)
	s.kubectl("create", "namespace", s.namespace)
	s.create(secret("aws", keys))
	s.start("--resync", "1h")
	s.apply()
	s.awaitServing("shop-web:1")
	s.expectSizes(fleet, fleets)
	s.expectWrites("CreateTags CreateTags TagResource TagResource TagResource")

	// The earlier cluster neither takes anything back, nor deletes it.
	earlier.kubectl("annotate", "kubeform", "--all", "aws.kubeform.com/retry=1")
	for _, kind := range []string{"EcsCluster", "EcsTaskDefinition", "Ec2LaunchTemplate"} {
		earlier.object(kind).await("Conflict")
	}
	earlier.kubectl("delete", "--timeout=3m", "kubeform", "--all")
	s.expectWrites("")

	s.change("nginx:1.27", "nginx:1.28")
	s.apply()
	s.awaitServing("shop-web:2")
	s.kubectl("delete", "--timeout=3m", "kubeform", "--all")
	simtest.WantNothingLeft(t, s.sim.Simulator)
}

func TestFacetctlTakesTheShopOver(t *testing.T) {
	s := newShop(t, 2)
	s.apply()
	s.awaitServing("shop-web:1")
	s.controller.Stop(t)
	s.sim.ResetCalls()
	s.change("spec:\n", "spec:\n  "+adoptOrCreate+"\n")
	s.expectExit(s.facetctl(strings.Join(s.manifests, "---\n"), "apply"), 0, "(?s)(adopted, unchanged.*){5}")
	s.expectWrites("CreateTags CreateTags TagResource TagResource TagResource")
}
