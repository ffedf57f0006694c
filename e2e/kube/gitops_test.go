package kube

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/facetgen/facet/e2e/internal/harness"
	"github.com/facetgen/facet/runtime/aws/awssim"
)

const adoptOrCreate = "adoptionPolicy: AdoptOrCreate"

// facetctl runs a command on a manifest, in the world's namespace.
func (w *world) facetctl(manifest string, args ...string) harness.Result {
	file := filepath.Join(w.TempDir(), "manifest.yaml")
	harness.Write(w, file, manifest)
	return harness.Exec(w, "", w.sim.Env(), harness.Command(w, "facetctl"), append(args, "-f", file, "-n", w.namespace, "--poll", "20ms")...)
}

func (w *world) expectExit(result harness.Result, code int, patterns ...string) {
	w.Helper()
	if result.Code != code {
		w.Fatalf("want exit %d: %+v", code, result)
	}
	w.expect(result.Stdout+result.Stderr, patterns...)
}

// expectOnlyTags checks that the cloud has had no write since the last reset, but for tags.
func (w *world) expectOnlyTags() {
	w.Helper()
	if tagged, writes := w.sim.Count("TagResource")+w.sim.Count("CreateTags"), w.sim.Counts().Writes; tagged != writes {
		w.Fatalf("%d of %d writes were of tags: %v", tagged, writes, w.sim.Calls())
	}
}

func TestAResourcePassesBetweenFacetctlAndTheController(t *testing.T) {
	bothKinds(t, func(w *world, k kind) {
		manifest := k.manifest("web", adoptOrCreate)
		w.expectExit(w.facetctl(manifest, "apply"), 0, "created")
		w.expectExit(w.facetctl(manifest, "apply"), 0, "web unchanged")
		w.sim.ResetCalls()

		w.start()
		web := w.createReady(manifest)
		w.expectExit(w.facetctl(manifest, "apply"), 1, "has adopted it from this one")
		w.facetctl(manifest, "delete", "--yes")
		w.expectSizes(k, map[string]int{web.id(): 2})

		// The other way round, it is the object that stays out.
		manifest = k.manifest("other", adoptOrCreate)
		w.expectOnlyTags()
		other := w.createReady(manifest)
		both := k.sizes(w.sim)
		w.sim.ResetCalls()
		w.expectExit(w.facetctl(manifest, "apply", "--state", filepath.Join(w.TempDir(), "state.json")), 0, "adopted, unchanged")
		other.await("Conflict")
		other.deleteAndAwait()
		w.expectOnlyTags()
		w.expectSizes(k, both)
	})
}

func TestObserveOnly(t *testing.T) {
	bothKinds(t, func(w *world, k kind) {
		manifest := k.manifest("web", "observeOnly: true")
		w.expectExit(w.facetctl(manifest, "apply"), 1, "creates nothing")
		w.expectExit(w.facetctl(k.manifest("web"), "apply"), 0)
		w.sim.ResetCalls()
		w.start()
		web := w.create(manifest)
		web.await("Observed")
		w.expectExit(w.facetctl(manifest, "plan", "--check"), 0)
		w.expectExit(w.facetctl(manifest, "wait"), 0, "is steady")

		id := web.id()
		harness.Must(w, k.scale(w.sim, id, 7))
		w.expect(web.await("Drifted"), "desiredCount|totalTargetCapacity")
		w.expectExit(w.facetctl(manifest, "plan", "--check"), 1, "is 7, not 2")
		w.expectExit(w.facetctl(manifest, "apply", "--force"), 0, "only observed")
		w.expectExit(w.facetctl(manifest, "delete", "--yes"), 0, "only observed")
		web.deleteAndAwait()
		if w.expectSizes(k, map[string]int{id: 7}); w.sim.Counts().Writes > 0 {
			w.Errorf("it wrote: %v", w.sim.Calls())
		}
	})
}

func TestScaleRedeployAndTimeouts(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.start("--resync", "1h")
	web := w.createReady(strings.Replace(service.manifest("web"), ", desiredCount: 2", "", 1))
	w.kubectl("scale", "ecsservice", "web", "--replicas=3")
	web.await("Ready")
	w.expectSizes(service, map[string]int{"prod/web": 3})
	w.expect(w.kubectl("get", "ecsservice", "web", "--subresource=scale", "-o", "jsonpath={.spec.replicas} {.status.replicas}"), "^3 3$")

	deployment := func() string {
		result := w.facetctl(strings.Replace(service.manifest("web", "observeOnly: true"), "desiredCount: 2", "desiredCount: 3", 1), "wait")
		w.expectExit(result, 0, "deployment ")
		return result.Stderr[strings.LastIndex(result.Stderr, "deployment "):]
	}
	before := deployment()
	w.kubectl("annotate", "ecsservice", "web", "aws.kubeform.com/redeploy=1")
	w.eventually(func() error { return sameJSON(w.sim.Count("UpdateService"), 2) })
	if after := deployment(); after == before {
		t.Errorf("it is still the %s", after)
	}

	w.sim.Script("web:2", awssim.BadImage)
	web.edit(`{"taskDefinition": "web:2", "timeouts": {"update": "2s"}}`)
	w.eventually(func() error { return matches(web.get("status").String(), `type: "Stalled"`, "after 2s") })
	w.expect(w.kubectl("get", "ecsservice"), `REASON`, `web +Failed +False .* ImagePull`)
	w.expect(w.cluster.Try(t, "", "-n", w.namespace, "patch", "ecsservice", "web", "--type=merge", "-p", `{"spec": {"timeouts": {"update": "soon"}}}`).Stderr, "timeouts.update")
}

// The cluster has no controller manager to aggregate the roles, so users are bound to them directly.
func TestTheRolesForUsers(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	for role, answers := range map[string]string{"edit": "yes yes yes yes no", "view": "yes no no no no"} {
		var builtin, ours rbacv1.ClusterRole
		harness.Must(t, shared.Client.Get(t.Context(), client.ObjectKey{Name: role}, &builtin))
		harness.Must(t, shared.Client.Get(t.Context(), client.ObjectKey{Name: controllerKey.Name + "-" + role}, &ours))
		harness.Must(t, sameJSON(builtin.AggregationRule.ClusterRoleSelectors, []metav1.LabelSelector{{MatchLabels: ours.Labels}}))
		w.kubectl("create", "rolebinding", role, "--clusterrole", ours.Name, "--user", role)
		w.eventually(func() error {
			var got []string
			for _, question := range []string{"list ec2fleet", "create ecsservices", "delete ec2fleet", "patch ecsservices --subresource=scale", "patch ecsservices --subresource=status"} {
				got = append(got, strings.TrimSpace(shared.Try(t, "", strings.Fields(fmt.Sprint("auth can-i -n ", w.namespace, " --as ", role, " ", question))...).Stdout))
			}
			return sameJSON(strings.Join(got, " "), answers)
		})
	}
}
