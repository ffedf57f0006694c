package kube

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/tools/events"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/facetgen/facet/internal/testkit/foldertest"
	"github.com/facetgen/facet/runtime/internal/testkit/depot"
	"github.com/facetgen/facet/runtime/lifecycle"
	"github.com/facetgen/facet/runtime/resource"
)

// site is a controller with a fake API server. It works on one object at a time.
type site struct {
	*testing.T
	*reconciler
	provider string
	key      client.ObjectKey
	cloud    *depot.Cloud
	recorder *events.FakeRecorder
	log      []string // the Events so far
	statuses strings.Builder
}

// newSite returns a controller for the registry's one kind. Its Secret is named after the provider.
func newSite(t *testing.T, provider string, registry *lifecycle.Registry, settings map[string][]byte, options options) *site {
	s := &site{T: t, provider: provider, key: client.ObjectKey{Namespace: "default", Name: "a"}, recorder: events.NewFakeRecorder(100)}
	descriptor := registry.Kinds[0].Descriptor
	s.reconciler = &reconciler{
		kind: schema.GroupVersionKind{Group: provider + ".example.com", Version: "v1", Kind: descriptor.Kind}, descriptor: descriptor,
		options: options, events: s.recorder,
	}
	s.pauses = s.options.newPauses(s.options.poll)
	scheme := runtime.NewScheme() // each client walks all of its scheme
	scheme.AddKnownTypes(corev1.SchemeGroupVersion, &corev1.Secret{})
	builder := fake.NewClientBuilder().WithScheme(scheme).WithStatusSubresource(s.empty()).
		WithObjects(&corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: "default", Name: provider}, Data: settings})
	s.family = &family{registry: registry}
	s.family.join(s.reconciler)
	for name, keys := range s.family.indexes() {
		builder.WithIndex(s.empty(), name, keys)
	}
	s.client = builder.Build()
	s.api, s.cache = s.client, s.client
	s.connections = &connections{cache: s.client, api: s.client, registry: registry}
	return s
}

// onSite runs a test on a controller and a depot, in simulated time.
func onSite(t *testing.T, named bool, test func(*site)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		cloud := &depot.Cloud{Account: "home", Named: named, Delay: 10 * time.Second}
		s := newSite(t, "depot", cloud.Registry(), map[string][]byte{"region": []byte("north")}, options{poll: 6 * time.Second, resync: 5 * time.Minute})
		s.cloud = cloud
		test(s)
	})
}

func (s *site) must(err error) {
	s.Helper()
	foldertest.Must(s.T, err)
}

// object is nil once it has gone.
func (s *site) object() *unstructured.Unstructured {
	raw := s.empty()
	err := s.client.Get(s.Context(), s.key, raw)
	if apierrors.IsNotFound(err) {
		return nil
	}
	s.must(err)
	return raw
}

// write creates the object or replaces its spec.
func (s *site) write(fields string) {
	s.Helper()
	spec := resource.MustJSON(`{"providerRef": {"name": "` + s.provider + `"}, ` + fields + `}`).Any()
	if raw := s.object(); raw != nil {
		raw.Object["spec"] = spec
		raw.SetGeneration(raw.GetGeneration() + 1)
		s.must(s.client.Update(s.Context(), raw))
		return
	}
	raw := s.empty()
	raw.Object["spec"], raw.Object["metadata"] = spec, map[string]any{"namespace": "default", "name": s.key.Name, "uid": "uid-" + s.key.Name, "generation": int64(1)}
	s.must(s.client.Create(s.Context(), raw))
}

// reconcileOnce keeps the Events and the status of one step, and returns the pause that it asks for.
func (s *site) reconcileOnce() time.Duration {
	s.Helper()
	result, err := s.Reconcile(s.Context(), reconcile.Request{NamespacedName: s.key})
	s.must(err)
	for len(s.recorder.Events) > 0 {
		s.log = append(s.log, <-s.recorder.Events)
	}
	if raw := s.object(); raw != nil {
		s.must(json.NewEncoder(&s.statuses).Encode(raw.Object["status"]))
	}
	return result.RequeueAfter
}

// turn reconciles once, and waits as long as the controller would. It reports whether the object has settled.
func (s *site) turn() bool {
	s.Helper()
	time.Sleep(s.reconcileOnce())
	raw := s.object()
	if raw == nil {
		return true
	}
	_, working, _ := unstructured.NestedFieldNoCopy(raw.Object, "status", "checkpoint", "state", "work")
	return !working
}

// settle returns Ready's reason and message once no operation is under way, or "Gone".
func (s *site) settle() string {
	s.Helper()
	for range 1000 {
		if s.turn() {
			return s.ready()
		}
	}
	s.Fatalf("it does not settle: %s", s.ready())
	return ""
}

func (s *site) ready() string {
	raw := s.object()
	if raw == nil {
		return "Gone"
	}
	conditions, _ := resource.FromAny(raw.Object["status"])
	for _, c := range conditions.Get("conditions").Items() {
		if c.Get("type").AsString() == "Ready" {
			return c.Get("reason").AsString() + ": " + c.Get("message").AsString()
		}
	}
	return ""
}

func (s *site) apply(fields string) string {
	s.Helper()
	s.write(fields)
	return s.settle()
}

func (s *site) delete() string {
	s.Helper()
	s.must(s.client.Delete(s.Context(), s.object()))
	return s.settle()
}

// until reconciles until the cloud has had a write.
func (s *site) until(write string) {
	s.Helper()
	for !strings.Contains(fmt.Sprint(s.cloud.Writes), write) {
		if s.turn() {
			s.Fatalf("it has settled without %q: %s", write, s.ready())
		}
	}
}

func (s *site) want(text string, parts ...string) {
	s.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			s.Fatalf("%q is not in:\n%s", part, text)
		}
	}
}

// wantWrites checks the cloud's writes since the last call.
func (s *site) wantWrites(want string) {
	s.Helper()
	if got := strings.Join(s.cloud.Writes, ", "); got != want {
		s.Fatalf("the writes are %q, want %q; %s", got, want, s.ready())
	}
	s.cloud.Writes = nil
}

// wantRest checks that resyncs write nothing to the cloud or to the API server, not even an Event.
func (s *site) wantRest() {
	s.Helper()
	version, logged := s.object().GetResourceVersion(), len(s.log)
	for range 3 {
		s.settle()
	}
	if s.wantWrites(""); s.object().GetResourceVersion() != version || len(s.log) > logged {
		s.Fatalf("not at rest: %q\n%s", s.log[logged:], &s.statuses)
	}
}

func (s *site) eventsText() string { return strings.Join(s.log, "\n") }
