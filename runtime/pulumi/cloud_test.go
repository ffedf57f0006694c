package pulumi

import (
	"context"
	"maps"
	"slices"
	"sync"
	"testing"

	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/facetgen/facet/internal/testkit/foldertest"
	"github.com/facetgen/facet/runtime/lifecycle"
	"github.com/facetgen/facet/runtime/resource"
)

const boxURN = "urn:pulumi:dev::demo::post:index:Street$post:mail/box:Box::Front::Door"

var box = resource.Link(&resource.Descriptor{
	Name: "mail.Box", Kind: "MailBox", Token: "post:mail/box:Box",
	Spec: &resource.Object{Fields: []*resource.Field{
		{Name: "name", Required: true, Immutable: true, AutoName: true},
		{Name: "slots", Pulumi: "slotCount", Type: resource.Type{Kind: resource.TypeInteger, Limits: resource.Limits{Minimum: new(1.0)}}},
		{Name: "pin", Sensitive: true, WriteOnly: true},
		{Name: "keep", Control: true, Type: resource.Type{Kind: resource.TypeBoolean}},
		{Name: "tags", Type: resource.Type{Kind: resource.TypeMap, Items: &resource.Type{}}},
		{Name: "locks", Type: resource.Type{Kind: resource.TypeList, Items: &resource.Type{
			Kind: resource.TypeObject, Object: &resource.Object{Fields: []*resource.Field{{Name: "code", Sensitive: true}, {Name: "make"}}},
		}}},
	}},
	Outputs: &resource.Object{Fields: []*resource.Field{{Name: "url"}}},
})

// cloud keeps boxes under their client tokens, and has no place for an owner.
type cloud struct {
	mu    sync.Mutex
	boxes map[string]resource.Value
}

func newCloud() *cloud { return &cloud{boxes: map[string]resource.Value{}} }

func (c *cloud) ids() []string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Sorted(maps.Keys(c.boxes))
}

func (c *cloud) put(id string, spec resource.Value) (lifecycle.Result, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.boxes[id] = spec
	return lifecycle.Result{ID: id}, nil
}

func (c *cloud) Create(_ context.Context, req lifecycle.CreateRequest) (lifecycle.Result, error) {
	return c.put(req.Token, req.Spec)
}

func (c *cloud) Update(_ context.Context, req lifecycle.UpdateRequest) (lifecycle.Result, error) {
	return c.put(req.Live.ID, req.Spec)
}

func (c *cloud) Delete(_ context.Context, req lifecycle.DeleteRequest) (lifecycle.Result, error) {
	return c.put(req.Live.ID, resource.Value{})
}

func (c *cloud) Read(_ context.Context, id string) (*lifecycle.Live, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.boxes[id].IsSet() {
		return &lifecycle.Live{ID: id, Status: lifecycle.Deleted}, nil
	}
	plain, err := c.boxes[id].MarshalJSON() // a cloud has no secret marks
	spec := resource.MustJSON(string(plain)).With("pin", resource.Value{}).With("keep", resource.Value{})
	return &lifecycle.Live{ID: id, Spec: spec, Outputs: resource.MustJSON(`{"url": "post://box"}`)}, err
}

func configured(t *testing.T) (*server, *cloud) {
	t.Helper()
	c := newCloud()
	return serverOf(t.Context(), t, c), c
}

// serverOf starts a plugin, which dies with serving.
func serverOf(serving context.Context, t *testing.T, driver lifecycle.Driver) *server {
	t.Helper()
	s := &server{serving: serving, registry: &lifecycle.Registry{
		Name: "post",
		Config: &resource.Object{Fields: []*resource.Field{
			{Name: "town", Immutable: true},
			{Name: "key", Sensitive: true},
			{Name: "retries", Type: resource.Type{Kind: resource.TypeInteger}},
		}},
		Kinds: []lifecycle.Kind{{Descriptor: box, NewDriver: func(*lifecycle.Connection) (lifecycle.Driver, error) { return driver, nil }}},
	}}
	ok(s.Configure(t.Context(), &rpc.ConfigureRequest{}))(t)
	return s
}

func ok[T any](response T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		foldertest.Must(t, err)
		return response
	}
}

func props(json string) *structpb.Struct { return toWire(resource.MustJSON(json)) }

func propsWith(json, key string, value resource.Value) *structpb.Struct {
	return toWire(resource.MustJSON(json).With(key, value))
}
