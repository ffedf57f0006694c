package kube

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/facetgen/facet/e2e/internal/harness"
	"github.com/facetgen/facet/runtime/resource"
)

const annotation = "aws.kubeform.com/resource"

// backUp returns the object once it is ready, less what a restore leaves to the server.
func (h handle) backUp() resource.Value {
	h.Helper()
	h.await("Ready")
	h.eventually(func() error { return matches(h.get("metadata", "annotations", annotation).AsString(), h.id()) })
	object := h.get()
	for _, key := range []string{"uid", "resourceVersion", "managedFields"} {
		object = object.WithPath([]string{"metadata", key}, resource.Value{})
	}
	return object
}

// lose removes the object as the loss of its cluster would. No controller may be running.
func (h handle) lose() {
	h.patch(`{"metadata": {"finalizers": null}}`)
	h.delete()
}

func (w *world) jsonOf(v resource.Value) string {
	text, err := v.MarshalJSON()
	harness.Must(w, err)
	return string(text)
}

func TestRestoringABackup(t *testing.T) {
	bothKinds(t, func(w *world, k kind) {
		controller := w.start()
		web := w.create(k.manifest("web"))
		for _, withStatus := range []bool{false, true} {
			backup := web.backUp()
			controller.Kill()
			web.lose()
			w.sim.ResetCalls()
			w.create(w.jsonOf(backup))
			if withStatus {
				patch := w.jsonOf(resource.Value{}.With("status", backup.Get("status")))
				harness.Must(w, w.cluster.Client.Status().Patch(w.Context(), web.raw.DeepCopy(), client.RawPatch(types.MergePatchType, []byte(patch))))
			}
			controller = w.start()
			w.eventually(func() error {
				return matches(web.get("metadata", "annotations", annotation).AsString(), web.get("metadata", "uid").AsString())
			})
			web.await("Ready")
			w.expectSizes(k, map[string]int{backup.Get("status", "output", "id").AsString(): 2})
			if writes := w.sim.Counts().Writes; writes != 1 {
				w.Errorf("%d writes, where the new owner's tag is all that is needed", writes)
			}
		}

		// One that is deleted before the controller has seen it still takes its resource along.
		backup := web.backUp()
		controller.Kill()
		web.lose()
		w.create(w.jsonOf(backup)).delete()
		w.start()
		web.awaitGone()
		w.expectSizes(k, none)
	})
}

func TestABackupTakesOnlyWhatWasItsOwn(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.start()
	web := w.create(fleet.manifest("web", "terminationPolicy: DoNotTerminate"))
	backup, id := web.backUp(), web.id()

	copied := w.createReady(w.jsonOf(backup.WithPath([]string{"metadata", "name"}, resource.String("copy"))))
	both := map[string]int{id: 2, copied.id(): 2}

	web.deleteAndAwait()
	w.create(w.jsonOf(backup))
	w.expect(web.await("Conflict"), id, "spec.id", annotation)
	web.edit(`{"id": "` + id + `"}`)
	web.await("Ready")
	if w.expectSizes(fleet, both); len(both) != 2 || web.id() != id {
		t.Errorf("the object has %s of %v", web.id(), both)
	}
}

// kubectl replace drops the finalizer and the annotation, and leaves the generation alone.
func TestKubectlReplace(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.start("--resync", "1h")
	web := w.create(service.manifest("web"))
	web.backUp()
	replaced := w.cluster.Try(t, service.manifest("web"), "-n", w.namespace, "replace", "-f", "-", "-o", "yaml")
	if replaced.Code != 0 || strings.Contains(replaced.Stdout, "finalizers") {
		t.Fatalf("%+v", replaced)
	}
	w.eventually(func() error { return matches(web.get("metadata").String(), `finalizers: \[`, annotation) })
	web.deleteAndAwait()
	w.expectSizes(service, none)
}

// A manifest from Git has neither the status nor the annotation.
func TestASecondFleetOfOneManifestIsWarnedOf(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	controller := w.start()
	web := w.createReady(fleet.manifest("web"))
	first := web.id()
	controller.Kill()
	web.lose()

	controller = w.start()
	other := w.createReady(fleet.manifest("other"))
	w.create(fleet.manifest("web")).await("Ready")
	w.expectSizes(fleet, map[string]int{first: 2, web.id(): 2, other.id(): 2})
	w.expect(web.get("status", "conditions").String(), `type: "Duplicate"`, first)
	w.awaitEvents(`Warning +Duplicate +ec2fleet/web +` + first + ".*spec.id")

	// What the warning advises leaves the first fleet, and warns no more.
	web.deleteAndAwait()
	w.create(fleet.manifest("web", adoptOrCreate)).await("Ready")
	w.expectSizes(fleet, map[string]int{first: 2, other.id(): 2})
	web.deleteAndAwait()
	w.create(fleet.manifest("web")).await("Ready")
	if log := controller.Log(t); strings.Count(log, `"Duplicate"`) != 1 {
		t.Errorf("want one warning in:\n%s", log)
	}
}

func TestAnAdoptedFleetIsKnownByItsNewObject(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.start()
	id := ""
	for _, name := range []string{"maker", "heir"} {
		object := w.createReady(fleet.manifest(name, "terminationPolicy: DoNotTerminate", `id: "`+id+`"`))
		id = object.id()
		object.deleteAndAwait()
	}
	w.create(fleet.manifest("heir"))
	w.awaitEvents(`Duplicate +ec2fleet/heir +` + id)
}

// AWS allows 50 tags, of which the owner's is one.
func TestTheOriginGivesWayToAUsersTags(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.start()
	tags := func(count int) string {
		var pairs []string
		for i := range count {
			pairs = append(pairs, fmt.Sprintf(`"t%d": "v"`, i))
		}
		return `"tags": {` + strings.Join(pairs, ", ") + "}"
	}
	expectOrigins := func(want ...string) {
		var origins []string
		for _, made := range w.sim.Fleets() {
			origins = append(origins, made.Tags["facet:origin"])
		}
		slices.Sort(origins)
		harness.Must(t, sameJSON(origins, want))
	}
	roomy := w.create(fleet.manifest("roomy", tags(48)))
	w.create(fleet.manifest("full", tags(49))).await("Ready")
	roomy.await("Ready")
	expectOrigins("", w.namespace+"/Ec2Fleet/roomy")
	roomy.edit("{" + tags(49) + "}")
	roomy.await("Ready")
	expectOrigins("", "")
}
