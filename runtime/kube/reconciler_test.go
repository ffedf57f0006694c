package kube

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/interceptor"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/yaml"

	"github.com/facetgen/facet/internal/testkit/assert"
	"github.com/facetgen/facet/runtime/lifecycle"
	"github.com/facetgen/facet/runtime/resource"
	"github.com/facetgen/facet/runtime/wait"
)

// A safe has what the bundled kinds lack: sensitive fields, and no tags to record an owner in.
var safe = &resource.Descriptor{
	Name: "bank.Safe", Kind: "BankSafe",
	Spec: &resource.Object{Fields: []*resource.Field{
		{Name: "shelves", Type: resource.Type{Kind: resource.TypeInteger}, Default: resource.Int(1)},
		{Name: "code", Sensitive: true, WriteOnly: true},
		{Name: "hint", Sensitive: true},
	}},
	Outputs: &resource.Object{Fields: []*resource.Field{{Name: "spareKey", Sensitive: true}}},
}

// vault is a cloud with room for one safe.
type vault struct {
	spec    resource.Value
	writes  int
	refusal error
	// stale holds what the next reads show in place of spec.
	stale []resource.Value
}

func (v *vault) Create(_ context.Context, req lifecycle.CreateRequest) (lifecycle.Result, error) {
	v.spec, v.writes = req.Spec, v.writes+1
	return lifecycle.Result{ID: "safe-1"}, nil
}

func (v *vault) Read(context.Context, string) (*lifecycle.Live, error) {
	if !v.spec.IsSet() {
		return nil, lifecycle.ErrNotFound
	}
	spec := v.spec
	if len(v.stale) > 0 {
		spec, v.stale = v.stale[0], v.stale[1:]
	}
	spec = spec.With("code", resource.Value{}).MapItems(resource.Value.Reveal)
	return &lifecycle.Live{ID: "safe-1", Spec: spec, Outputs: resource.MustJSON(`{"spareKey": "hidden-spare"}`)}, nil
}

func (v *vault) Update(_ context.Context, req lifecycle.UpdateRequest) (lifecycle.Result, error) {
	if v.refusal == nil {
		v.spec, v.writes = req.Spec, v.writes+1
	}
	return lifecycle.Result{}, v.refusal
}

func (v *vault) Delete(context.Context, lifecycle.DeleteRequest) (lifecycle.Result, error) {
	v.spec, v.writes = resource.Value{}, v.writes+1
	return lifecycle.Result{}, nil
}

// bench is a site whose cloud is a vault.
type bench struct {
	*site
	vault *vault
}

func newBench(t *testing.T) *bench {
	cloud := &vault{}
	registry := &lifecycle.Registry{Kinds: []lifecycle.Kind{
		{Descriptor: safe, NewDriver: func(*lifecycle.Connection) (lifecycle.Driver, error) { return cloud, nil }},
	}}
	return &bench{newSite(t, "bank", registry, nil, options{poll: time.Millisecond, resync: time.Hour}), cloud}
}

// put creates an object or replaces its spec, and returns its status once it has settled.
func (b *bench) put(name, fields string) string {
	b.Helper()
	b.at(name).write(fields)
	return b.settle(name)
}

// settle reconciles an object without any pause until it runs or has failed, and returns its status.
func (b *bench) settle(name string) string {
	b.Helper()
	for range 20 {
		b.at(name).reconcileOnce()
		raw := b.object()
		if phase := textAt(raw, []string{"status", "phase"}); phase == "Running" || phase == "Failed" {
			text, _ := json.Marshal(raw.Object["status"])
			return string(text)
		}
	}
	b.Fatalf("%s does not settle: %s", name, &b.statuses)
	return ""
}

func TestSensitiveFieldsAreAppliedButNeverShown(t *testing.T) {
	b := newBench(t)
	b.put("a", `"code": "hidden-one", "hint": "hidden-hint"`)
	b.settle("a")
	if b.vault.writes != 1 {
		t.Errorf("%d writes for an unchanged code", b.vault.writes)
	}

	b.vault.refusal = errors.New("hidden-two is too weak")
	assert.Contains(t, b.put("a", `"code": "hidden-two", "hint": "hidden-hint"`), "(secret) is too weak")
	b.vault.refusal = nil
	b.put("a", `"code": "hidden-two", "hint": "hidden-hint"`)
	if code := b.vault.spec.Get("code").AsString(); code != "hidden-two" || b.vault.writes != 2 {
		t.Errorf("the code is %s after %d writes", code, b.vault.writes)
	}
	assert.Contains(t, b.put("a", `"code": ["hidden-three"], "hint": 73737373`), "InvalidSpec")
	if seen := b.statuses.String() + b.eventsText(); strings.Contains(seen, "hidden-") || strings.Contains(seen, "73737373") {
		t.Error(seen)
	}
}

func TestGoingBackToASpecOutlastsStaleReads(t *testing.T) {
	for _, between := range []string{`"shelves": 3`, `"shelves": null`} {
		b := newBench(t)
		b.put("a", `"shelves": 2`)
		first := b.vault.spec
		b.put("a", between)
		b.vault.stale = []resource.Value{first, first, first}
		if b.put("a", `"shelves": 2`); b.vault.spec.Get("shelves").AsInt() != 2 {
			t.Errorf("after %s, the safe is %s", between, b.vault.spec)
		}
	}
}

func TestAResourceWithoutTagsHasOneOwnerToo(t *testing.T) {
	b := newBench(t)
	b.put("a", `"shelves": 2`)
	if status := b.put("b", `"shelves": 3, "id": "safe-1"`); !strings.Contains(status, "safe-1 belongs to the BankSafe a") || b.vault.writes != 1 {
		t.Errorf("%d writes: %s", b.vault.writes, status)
	}
}

// load stores the fixture, an object as release 0.1 leaves it. Never change that: add another.
func (b *bench) load(change func(*unstructured.Unstructured)) {
	b.vault.spec = resource.MustJSON(`{"shelves": 2, "code": "hidden-one"}`)
	text, err := os.ReadFile("testdata/stored-0.1.yaml")
	b.must(err)
	stored := &unstructured.Unstructured{}
	b.must(yaml.Unmarshal(text, stored))
	change(stored)
	status := stored.Object["status"]
	b.must(b.client.Create(b.Context(), stored))
	stored.Object["status"] = status
	b.must(b.client.Status().Update(b.Context(), stored))
}

func TestAStoredObjectOpens(t *testing.T) {
	b := newBench(t)
	b.load(func(*unstructured.Unstructured) {})
	assert.Contains(t, b.put("b", `"id": "safe-1"`), "belongs to the BankSafe a")
	if status := b.settle("a"); !strings.Contains(status, `"phase":"Running"`) || b.vault.writes != 0 {
		t.Errorf("%d writes: %s", b.vault.writes, status)
	}
	b.put("a", `"code": "hidden-one"`)
	if shelves := b.vault.spec.Get("shelves").AsInt(); shelves != 1 {
		t.Errorf("a removed field is %d, not its default: the applied spec was lost", shelves)
	}
}

// The safe has neither a name nor tags, so the annotation is all that leads to it.
func TestARestoredObjectFindsAResourceWithoutTags(t *testing.T) {
	b := newBench(t)
	b.load(func(stored *unstructured.Unstructured) { stored.SetUID("uid-restored") })
	if status := b.settle("a"); !strings.Contains(status, `"phase":"Running"`) || strings.Contains(status, "uid-a") || b.vault.writes != 0 {
		t.Errorf("%d writes: %s", b.vault.writes, status)
	}
}

// An admission policy may forbid annotations that it does not know.
func TestARefusedAnnotationHoldsNothingUp(t *testing.T) {
	b := newBench(t)
	refusals := 0
	b.client = interceptor.NewClient(b.client.(client.WithWatch), interceptor.Funcs{
		Patch: func(ctx context.Context, c client.WithWatch, o client.Object, patch client.Patch, opts ...client.PatchOption) error {
			if text, _ := patch.Data(o); strings.Contains(string(text), "annotations") {
				refusals++
				return errors.New("denied")
			}
			return c.Patch(ctx, o, patch, opts...)
		},
	})
	if status := b.put("a", `"shelves": 2`); !strings.Contains(status, `"phase":"Running"`) || refusals == 0 {
		t.Errorf("after %d refusals: %s", refusals, status)
	}
}

func TestALaterReleasesCheckpointIsLeftAlone(t *testing.T) {
	b := newBench(t)
	b.load(func(stored *unstructured.Unstructured) {
		b.must(unstructured.SetNestedField(stored.Object, int64(checkpointVersion+1), "status", "checkpoint", "version"))
		b.must(unstructured.SetNestedField(stored.Object, int64(5), "spec", "shelves"))
	})
	_, err := b.Reconcile(t.Context(), reconcile.Request{NamespacedName: client.ObjectKey{Namespace: "default", Name: "a"}})
	if err == nil || b.vault.writes > 0 || len(b.recorder.Events) != 1 || !strings.Contains(<-b.recorder.Events, "upgrade the controller") {
		t.Errorf("%d writes: %v", b.vault.writes, err)
	}
}

func TestPausesDoubleUpToTheResyncPeriod(t *testing.T) {
	b := newBench(t)
	b.options = options{poll: time.Second, resync: 5 * time.Second}
	b.pauses = b.options.newPauses(b.options.poll)
	b.put("a", `"shelves": 2`)
	b.vault.refusal = errors.New("no")
	b.put("a", `"shelves": 3`)
	var pauses []time.Duration
	for range 8 {
		if pause := b.reconcileOnce(); pause != atOnce {
			pauses = append(pauses, pause)
		}
	}
	if fmt.Sprint(pauses) != "[2s 4s 5s 5s]" {
		t.Error(pauses)
	}
}

func TestADefaultIsNoPartOfALocation(t *testing.T) {
	config := &resource.Object{Fields: []*resource.Field{
		{Name: "region", Immutable: true}, {Name: "cloud", Immutable: true, Default: resource.String("public")}, {Name: "key"},
	}}
	for settings, want := range map[string]string{
		`{"region": "r", "key": "k"}`:        `{region: "r"}`,
		`{"region": "r", "cloud": "public"}`: `{region: "r"}`,
		`{"cloud": "china"}`:                 `{cloud: "china"}`,
		`{"cloud": "public"}`:                "the default settings",
	} {
		if got := describeLocation(locationOf(config, resource.MustJSON(settings).MapItems(resource.Value.Secret))); got != want {
			t.Errorf("%s: %s", settings, got)
		}
	}
}

func TestACodeBecomesAValidReason(t *testing.T) {
	for code, want := range map[string]string{"image-pull": "ImagePull", "ipv6-only": "Ipv6Only", "503-é": "Failed", "5xx-rate": "XxRate"} {
		if got := reasonOf([]wait.Diagnosis{{Code: code}}, "Failed"); got != want {
			t.Errorf("%s: %s", code, got)
		}
	}
}

func TestReadSettings(t *testing.T) {
	config := &resource.Object{Fields: []*resource.Field{
		{Name: "region"},
		{Name: "accessKey", Kube: "access_key"},
		{Name: "assumeRole", Type: resource.Type{Kind: resource.TypeObject, Object: &resource.Object{Fields: []*resource.Field{{Name: "roleArn"}}}}},
	}}
	for _, c := range []struct {
		data map[string]string
		want string
	}{
		{map[string]string{"region": "r\n", "access_key": "k\r\n", "other": "x"}, `{"accessKey":"k","region":"r"}`},
		{map[string]string{"accessKey": "k", "region": "\n", "assumeRole": `{"roleArn": "a"}`}, `{"accessKey":"k","assumeRole":{"roleArn":"a"}}`},
		{map[string]string{"provider": `{"region": "r", "assume_role": [{"role_arn": "a"}], "max_retries": 3}`}, `{"assumeRole":{"roleArn":"a"},"region":"r"}`},
		{map[string]string{"provider": `{"region": "old"}`, "region": "new"}, `{"region":"new"}`},
		{map[string]string{"provider": `hidden`}, "the key provider must hold a JSON object"},
		{map[string]string{"assume_role": `hidden`}, "the key assume_role must hold JSON"},
	} {
		data := map[string][]byte{}
		for key, text := range c.data {
			data[key] = []byte(text)
		}
		settings, err := readSettings(config, data)
		got, _ := settings.MarshalJSON()
		if string(got) != c.want && fmt.Sprint(err) != c.want {
			t.Errorf("%v: %s, %v", c.data, got, err)
		}
	}
}

func TestWrongUsage(t *testing.T) {
	for _, args := range [][]string{{"--poll", "0"}, {"--workers=-1"}, {"run"}, {"--log-level", "loud"}, {"--log-level", "debug-4"}} {
		if _, err := parseFlags("controller", args, io.Discard); err == nil {
			t.Errorf("%v passes", args)
		}
	}
}
