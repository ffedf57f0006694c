package azure_test

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore"

	"github.com/facetgen/facet/internal/testkit/armtest"
	"github.com/facetgen/facet/internal/testkit/assert"
	"github.com/facetgen/facet/internal/testkit/foldertest"
	"github.com/facetgen/facet/runtime/azure"
	"github.com/facetgen/facet/runtime/azure/azureconfig"
	"github.com/facetgen/facet/runtime/internal/engine"
	"github.com/facetgen/facet/runtime/lifecycle"
	"github.com/facetgen/facet/runtime/resource"
	"github.com/facetgen/facet/runtime/wait"
)

var widget = &resource.Descriptor{
	Name: "test.Widget", Kind: "TestWidget",
	Spec: &resource.Object{Fields: []*resource.Field{
		{Name: "group", Required: true, Immutable: true},
		{Name: "widgetName", Required: true, Immutable: true},
		{Name: "location", Immutable: true},
		{Name: "subnet", Immutable: true},
		{Name: "tier", Immutable: true, Type: resource.Type{Enum: []string{"Basic", "Premium"}}},
		{Name: "size", Type: resource.Type{Kind: resource.TypeInteger}},
		{Name: "tags", Type: resource.Type{Kind: resource.TypeMap, Items: &resource.Type{}}},
	}},
	Outputs: &resource.Object{Fields: []*resource.Field{{Name: "state"}, {Name: "location"}}},
}

var widgetBinding = azure.Binding{
	Path: "/subscriptions/{subscriptionId}/resourceGroups/{group}/providers/Test.Lab/widgets/{widgetName}", APIVersion: "2030-01-01",
	Tags: "tags", Names: map[string]string{"size": "properties.size", "state": "properties.provisioningState"},
}

const widgets = "/subscriptions/sub/resourceGroups/Lab/providers/Test.Lab/widgets/"

type world struct {
	*armtest.Server
	t      *testing.T
	clock  *wait.FakeClock
	engine *engine.Engine
}

func newWorld(t *testing.T, style armtest.Style, binding azure.Binding) *world {
	w := &world{Server: armtest.Start(t, style), t: t, clock: wait.NewFakeClock(time.Now())}
	settings := fmt.Sprintf(`{"subscriptionId": "sub", "accessToken": %q, "endpoint": %q}`, armtest.Token, w.URL)
	conn, err := azureconfig.Dial(t.Context(), resource.MustJSON(settings), lifecycle.ConnectOptions{NoAmbient: true})
	foldertest.Must(t, err)
	w.engine = engine.New(widget, azure.New(conn.Config.(azure.Config), widget, binding), engine.Options{Clock: w.clock})
	return w
}

func spec(name string, size int) resource.Value {
	return resource.MustJSON(fmt.Sprintf(`{"group": "Lab", "widgetName": %q, "size": %d}`, name, size))
}

func (w *world) try(req engine.Request) (engine.Outcome, error) {
	req.Owner = "me"
	return w.engine.Run(w.t.Context(), req)
}

func (w *world) run(req engine.Request) engine.Outcome {
	w.t.Helper()
	out, err := w.try(req)
	foldertest.Must(w.t, err)
	return out
}

var styles = []armtest.Style{armtest.AsyncOperation, armtest.Location, armtest.Body, armtest.Immediate}

func TestLifecycleInEachStyleOfOperation(t *testing.T) {
	for _, style := range styles {
		t.Run(string(style), func(t *testing.T) {
			w := newWorld(t, style, widgetBinding)
			created := w.run(engine.Request{Spec: spec("One", 1)})
			assert.Equal(t, "id", created.State.ID, widgets+"One")
			assert.Equal(t, "state", created.Live.Outputs.Get("state").AsString(), "Succeeded")
			assert.Equal(t, "size", w.run(engine.Request{Spec: spec("One", 2)}).Live.Spec.Get("size").AsInt(), 2)
			w.run(engine.Request{Spec: spec("ONE", 2), Scan: true})
			assert.Equal(t, "writes after a change of case", w.Writes(), 2)

			w.run(engine.Request{Spec: spec("Two", 2), Scan: true})
			assert.Equal(t, "after a change of name", fmt.Sprintf("%d %s", len(w.Resources()), w.Resources()[0]["name"]), "1 Two")
			w.run(engine.Request{Op: engine.OpDelete, ID: widgets + "Two"})
			assert.Equal(t, "left", len(w.Resources()), 0)
		})
	}
}

func TestFailedOperationKeepsTheID(t *testing.T) {
	for _, style := range styles {
		w := newWorld(t, style, widgetBinding)
		w.FailNext("the cluster is offline")
		out, err := w.try(engine.Request{Spec: spec("One", 1)})
		assert.Equal(t, string(style)+" id", out.State.ID, widgets+"One")
		if style == armtest.AsyncOperation || style == armtest.Location {
			assert.ErrorContains(t, err, "ProvisioningFailed: the cluster is offline")
		} else {
			assert.ErrorContains(t, err, "provisioningState is Failed")
		}
		_, err = w.try(engine.Request{Spec: spec("One", 1)})
		assert.ErrorContains(t, err, "provisioningState is Failed")
		w.run(engine.Request{Spec: spec("One", 1), Force: true})
	}
}

func TestUpdateKeepsWhatTheSchemaLacks(t *testing.T) {
	w := newWorld(t, armtest.Immediate, widgetBinding)
	w.Put(widgets+"One", armtest.Document{"location": "west", "properties": armtest.Document{"size": 1, "colour": "red"}})
	_, err := w.try(engine.Request{Spec: spec("One", 2)})
	assert.ErrorContains(t, err, "has no owner")

	var raced atomic.Bool
	w.Intercept(func(out http.ResponseWriter, r *http.Request, next http.Handler) {
		if r.Method == http.MethodPut && !raced.Swap(true) {
			w.Put(widgets+"One", armtest.Document{"location": "west", "properties": armtest.Document{"size": 1, "colour": "blue"}})
		}
		next.ServeHTTP(out, r)
	})
	w.run(engine.Request{ID: widgets + "One", Spec: spec("One", 2)})
	got := w.Resources()[0]
	assert.Equal(t, "stored", fmt.Sprint(got["location"], got["properties"], got["tags"]),
		"westmap[colour:blue provisioningState:Succeeded size:2] map[facet:owner:me]")
}

func TestThrottlingAndALostAnswerMakeOneResource(t *testing.T) {
	untagged := widgetBinding
	untagged.Tags = ""
	for _, binding := range []azure.Binding{widgetBinding, untagged} {
		w := newWorld(t, armtest.AsyncOperation, binding)
		var puts atomic.Int32
		w.Intercept(func(out http.ResponseWriter, r *http.Request, next http.Handler) {
			switch {
			case r.Method != http.MethodPut || puts.Add(1) > 2:
				next.ServeHTTP(out, r)
			case puts.Load() == 1:
				out.Header().Set("Retry-After", "20")
				armtest.Refuse(out, http.StatusTooManyRequests, "TooManyRequests", "")
			default:
				next.ServeHTTP(httptest.NewRecorder(), r)
				panic(http.ErrAbortHandler)
			}
		})
		start := w.clock.Now()
		w.run(engine.Request{Spec: spec("One", 1)})
		assert.Equal(t, "writes", w.Writes(), 1)
		assert.Equal(t, "honoured Retry-After", w.clock.Now().Sub(start) >= 20*time.Second, true)
	}
}

func TestRefusalIsOneLineAndTyped(t *testing.T) {
	w := newWorld(t, armtest.Immediate, widgetBinding)
	out, err := w.try(engine.Request{Spec: spec("One", 1).With("group", resource.String("missing"))})
	assert.Equal(t, "error", fmt.Sprint(err), "apply TestWidget: ResourceGroupNotFound: Resource group 'missing' could not be found.")
	_, typed := errors.AsType[*azcore.ResponseError](err)
	assert.Equal(t, "typed", typed, true)
	assert.Equal(t, "id", out.State.ID, "")
}

func TestNamesStayOneSegment(t *testing.T) {
	w := newWorld(t, armtest.Immediate, widgetBinding)
	for _, name := range []string{"..", "a/b", ""} {
		_, err := w.try(engine.Request{Spec: spec(name, 1)})
		assert.ErrorContains(t, err, "widgetName is")
	}
	for _, id := range []string{widgets, widgets + "../x", strings.Replace(widgets, "widgets", "gadgets", 1) + "x"} {
		_, err := w.try(engine.Request{Op: engine.OpDelete, ID: id})
		assert.ErrorContains(t, err, "is not an id of the form")
	}
	assert.Equal(t, "writes", w.Writes(), 0)
	w.run(engine.Request{Spec: spec("a b?c#d%2f", 1)})
	assert.Equal(t, "name", w.Resources()[0]["name"], "a b?c#d%2f")
}

func TestScopeSpansSegments(t *testing.T) {
	binding := widgetBinding
	binding.Path = "/{group}/providers/Test.Lab/widgets/{widgetName}"
	w := newWorld(t, armtest.Immediate, binding)
	for _, scope := range []string{"subscriptions/s/resourceGroups/g", "/subscriptions/s/resourceGroups/G/"} {
		w.run(engine.Request{Spec: spec("One", 1).With("group", resource.String(scope))})
	}
	assert.Equal(t, "writes", w.Writes(), 1)
	live, err := w.engine.Get(t.Context(), "/subscriptions/s/resourceGroups/g/PROVIDERS/test.lab/widgets/One")
	assert.Equal(t, "error", err, nil)
	assert.Equal(t, "scope", live.Spec.Get("group").AsString(), "subscriptions/s/resourceGroups/g")
}

func TestListFollowsLinksOnItsOwnEndpointOnly(t *testing.T) {
	w := newWorld(t, armtest.Immediate, widgetBinding)
	for i := range 5 {
		w.Put(fmt.Sprint(widgets, i), armtest.Document{})
	}
	list := func() (names string, last error) {
		for live, err := range w.engine.List(t.Context(), resource.MustJSON(`{"group": "Lab"}`)) {
			if last = err; err == nil {
				names += live.Spec.Get("widgetName").AsString()
			}
		}
		return names, last
	}
	names, err := list()
	assert.Equal(t, "listed", fmt.Sprint(names, err), "01234<nil>")

	other := armtest.Start(t, armtest.Immediate)
	other.Intercept(func(http.ResponseWriter, *http.Request, http.Handler) { t.Error("the token went to another server") })
	w.Intercept(func(out http.ResponseWriter, _ *http.Request, _ http.Handler) {
		fmt.Fprintf(out, `{"nextLink": %q}`, other.URL)
	})
	_, err = list()
	assert.ErrorContains(t, err, "refusing to follow")
}
