// Package kube runs the controller against a real API server and the simulator.
package kube

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/facetgen/facet/e2e/internal/harness"
	"github.com/facetgen/facet/e2e/internal/kubetest"
	"github.com/facetgen/facet/runtime/aws/awssim"
	"github.com/facetgen/facet/runtime/resource"
)

var (
	shared    *kubetest.Cluster
	installed sync.Once
	spaces    atomic.Int32
	kubeform  = harness.Root("out", "aws", "kubeform")
)

func TestMain(m *testing.M) { os.Exit(kubetest.Main(m, &shared)) }

const accessKey, secretKey = "AKIDOFTHETENANT", "secret-of-the-tenant"

// world is a namespace with a Secret, and a simulator of its own.
type world struct {
	testing.TB
	cluster   *kubetest.Cluster
	namespace string
	sim       *awssim.Server
}

func newWorld(t *testing.T) *world {
	installed.Do(func() { shared.Install(t, kubeform) })
	return worldIn(t, shared, awssim.Start(t, awssim.Options{Speed: 200}))
}

func worldIn(t testing.TB, cluster *kubetest.Cluster, sim *awssim.Server) *world {
	w := &world{TB: t, cluster: cluster, namespace: fmt.Sprint("team-", spaces.Add(1)), sim: sim}
	harness.Must(t, cluster.Client.Create(t.Context(), kubetest.Object(t, "{apiVersion: v1, kind: Namespace, metadata: {name: "+w.namespace+"}}")))
	w.create(secret("aws", keys))
	return w
}

// keys is the data of a Secret as kubeform's users wrote it, line ends included.
const keys = `region: "us-east-1\n", access_key: "` + accessKey + `\n", secret_key: "` + secretKey + `\n"`

func secret(name, data string) string {
	return "---\n{apiVersion: v1, kind: Secret, type: kubeform.com/aws, metadata: {name: " + name + "}, stringData: {" + data + "}}"
}

// start runs a controller for this namespace alone. Later flags win.
func (w *world) start(flags ...string) *kubetest.Controller { return w.startWith(nil, flags...) }

func (w *world) startWith(env []string, flags ...string) *kubetest.Controller {
	flags = append([]string{"--namespace", w.namespace, "--poll", "100ms", "--resync", "1s"}, flags...)
	return w.cluster.StartController(w, harness.Command(w, "facet-controller"), kubeform, append(w.sim.Env(), env...), flags...)
}

// kind holds what tests that cover both kinds need to know of one.
type kind struct {
	name string
	// spec is a valid spec's fields, in which NAME is the object's name and 2 the size.
	spec string
	// resized is a patch that makes the size 4, and replaced one that needs a replacement.
	resized, replaced string
	// sizes returns the size of each resource in the simulator, by id.
	sizes func(*awssim.Server) map[string]int
	scale func(sim *awssim.Server, id string, size int) error
	// deletion is the call that deletes one.
	deletion string
}

var (
	service = kind{
		name: "EcsService", spec: `name: NAME, cluster: prod, taskDefinition: "web:1", desiredCount: 2`,
		resized: `{"desiredCount": 4}`, replaced: `{"launchType": "EXTERNAL"}`, deletion: "DeleteService",
		sizes: func(sim *awssim.Server) map[string]int {
			sizes := map[string]int{}
			for _, s := range sim.Services() {
				sizes[s.Cluster+"/"+s.Name] = s.Desired
			}
			return sizes
		},
		scale: func(sim *awssim.Server, id string, size int) error {
			cluster, name, _ := strings.Cut(id, "/")
			return sim.Scale(cluster, name, size)
		},
	}
	fleet = kind{
		name: "Ec2Fleet", spec: `terminateInstances: true,
 launchTemplateConfig: [{launchTemplateSpecification: [{launchTemplateName: workers, version: "1"}], override: [{instanceType: m7i.large, priority: 0.5}]}],
 targetCapacitySpecification: [{defaultTargetCapacityType: spot, totalTargetCapacity: 2}]`,
		resized:  `{"targetCapacitySpecification": [{"defaultTargetCapacityType": "spot", "totalTargetCapacity": 4}]}`,
		replaced: `{"replaceUnhealthyInstances": true}`, deletion: "DeleteFleets",
		sizes: func(sim *awssim.Server) map[string]int {
			sizes := map[string]int{}
			for _, f := range sim.Fleets() {
				sizes[f.ID] = f.Target
			}
			return sizes
		},
		scale: func(sim *awssim.Server, id string, size int) error { return sim.ScaleFleet(id, size) },
	}
)

func bothKinds(t *testing.T, test func(*world, kind)) {
	t.Parallel()
	for _, k := range []kind{service, fleet} {
		t.Run(k.name, func(t *testing.T) {
			t.Parallel()
			test(newWorld(t), k)
		})
	}
}

// manifest returns an object of the kind, with more fields in its spec.
func (k kind) manifest(name string, more ...string) string {
	fields := append([]string{"providerRef: {name: aws}", strings.ReplaceAll(k.spec, "NAME", name)}, more...)
	return "---\n{apiVersion: aws.kubeform.com/v1alpha1, kind: " + k.name + ", metadata: {name: " + name + "}, spec: {" + strings.Join(fields, ", ") + "}}"
}

func (w *world) kubectl(args ...string) string {
	w.Helper()
	return w.cluster.Kubectl(w, append([]string{"-n", w.namespace}, args...)...)
}

// handle names an object, for the calls that need no kubectl.
type handle struct {
	*world
	raw *unstructured.Unstructured
}

func (w *world) handle(manifest string) handle {
	raw := kubetest.Object(w, manifest)
	raw.SetNamespace(w.namespace)
	return handle{w, raw}
}

func (w *world) create(manifest string) handle {
	w.Helper()
	h := w.handle(manifest)
	harness.Must(w, w.cluster.Client.Create(w.Context(), h.raw.DeepCopy(), client.FieldValidation("Strict")))
	return h
}

func (w *world) createReady(manifest string) handle {
	w.Helper()
	h := w.create(manifest)
	h.await("Ready")
	return h
}

func (h handle) read() (resource.Value, error) {
	raw := h.raw.DeepCopy()
	if err := h.cluster.Client.Get(h.Context(), client.ObjectKeyFromObject(raw), raw); err != nil {
		return resource.Value{}, err
	}
	return resource.FromAny(raw.Object)
}

func (h handle) get(path ...string) resource.Value {
	h.Helper()
	object, err := h.read()
	harness.Must(h, err)
	return object.Get(path...)
}

func (h handle) id() string { return h.get("status", "output", "id").AsString() }

func (h handle) patch(patch string) {
	h.Helper()
	harness.Must(h, h.cluster.Client.Patch(h.Context(), h.raw.DeepCopy(), client.RawPatch(types.MergePatchType, []byte(patch))))
}

func (h handle) edit(spec string) { h.patch(`{"spec": ` + spec + `}`) }

func (h handle) delete() {
	h.Helper()
	harness.Must(h, h.cluster.Client.Delete(h.Context(), h.raw.DeepCopy()))
}

// remove deletes the object without waiting for its finalizers.
func (h handle) remove() {
	h.Helper()
	h.delete()
	patch := client.RawPatch(types.MergePatchType, []byte(`{"metadata": {"finalizers": null}}`))
	harness.Must(h, client.IgnoreNotFound(h.cluster.Client.Patch(h.Context(), h.raw.DeepCopy(), patch)))
}

func (w *world) eventually(check func() error) {
	w.Helper()
	harness.Must(w, harness.Poll(check))
}

// await waits until Ready, for the present generation, has the reason. It returns the message.
func (h handle) await(reason string) (message string) {
	h.Helper()
	h.eventually(func() error {
		object, err := h.read()
		for _, c := range object.Get("status", "conditions").Items() {
			if c.Get("type").AsString() == "Ready" && c.Get("reason").AsString() == reason && c.Get("observedGeneration").Equal(object.Get("metadata", "generation")) {
				message = c.Get("message").AsString()
				return nil
			}
		}
		return cmp.Or(err, fmt.Errorf("%s is not %s: %s", h.raw.GetName(), reason, object.Get("status").With("output", resource.Value{})))
	})
	return message
}

func (h handle) awaitGone() {
	h.Helper()
	h.eventually(func() error {
		object, err := h.read()
		if apierrors.IsNotFound(err) {
			return nil
		}
		return cmp.Or(err, fmt.Errorf("%s is still there: %s", h.raw.GetName(), object.Get("status").With("output", resource.Value{})))
	})
}

func (h handle) deleteAndAwait() {
	h.Helper()
	h.delete()
	h.awaitGone()
}

func (w *world) awaitEvents(patterns ...string) {
	w.Helper()
	w.eventually(func() error { return matches(w.kubectl("get", "events"), patterns...) })
}

// awaitSizes waits until the simulator holds just these resources of the kind.
func (w *world) awaitSizes(k kind, want map[string]int) {
	w.Helper()
	w.eventually(func() error { return sameJSON(k.sizes(w.sim), want) })
}

func (w *world) expectSizes(k kind, want map[string]int) {
	w.Helper()
	harness.Must(w, sameJSON(k.sizes(w.sim), want))
}

var none = map[string]int{}

func sameJSON[T any](got, want T) error {
	gotText, _ := json.Marshal(got)
	wantText, _ := json.Marshal(want)
	if string(gotText) != string(wantText) {
		return fmt.Errorf("got %s, want %s", gotText, wantText)
	}
	return nil
}

// awaitChecks waits until the controller has looked at the cloud a few more times.
func (w *world) awaitChecks() {
	w.Helper()
	before := w.sim.Counts().Reads
	w.eventually(func() error {
		if reads := w.sim.Counts().Reads - before; reads < 3 {
			return fmt.Errorf("only %d reads", reads)
		}
		return nil
	})
}

func matches(text string, patterns ...string) error {
	for _, pattern := range patterns {
		if !regexp.MustCompile(pattern).MatchString(text) {
			return fmt.Errorf("no match for %s in:\n%s", pattern, text)
		}
	}
	return nil
}

func (w *world) expect(text string, patterns ...string) {
	w.Helper()
	harness.Must(w, matches(text, patterns...))
}
