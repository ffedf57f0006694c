package wire_test

import (
	"strings"
	"testing"

	"github.com/facetgen/facet/runtime/internal/wire"
	"github.com/facetgen/facet/runtime/resource"
)

func field(name string, kind resource.TypeKind) *resource.Field {
	return &resource.Field{Name: name, Type: resource.Type{Kind: kind}}
}

func newCodec() (*wire.Codec, *resource.Object) {
	rule := resource.Type{Kind: resource.TypeObject, Ref: "Rule"}
	d := resource.Link(&resource.Descriptor{
		Spec: &resource.Object{Fields: []*resource.Field{
			field("n", resource.TypeInteger), field("on", resource.TypeBoolean), field("text", resource.TypeString), field("any", resource.TypeJSON),
			{Name: "rules", Type: resource.Type{Kind: resource.TypeMap, Items: new(rule)}},
		}},
		Types: map[string]*resource.Object{"Rule": {Fields: []*resource.Field{
			field("ip", resource.TypeString), {Name: "all", Type: resource.Type{Kind: resource.TypeList, Items: new(rule)}},
		}}},
	})
	return wire.New(d, map[string][]string{"rules.ip": {"Address", "v4"}}, strings.ToUpper), d.Spec
}

func TestRecursiveTypesRoundTrip(t *testing.T) {
	codec, spec := newCodec()
	value := resource.MustJSON(`{"any": {"ip": null}, "rules": {"myKey": {"ip": "a", "all": [{"ip": "b"}]}}}`)
	want := resource.MustJSON(`{"ANY": {"ip": null}, "RULES": {"myKey": {"Address": {"v4": "a"}, "ALL": [{"Address": {"v4": "b"}}]}}}`)
	if got := codec.Encode(spec, value, nil); !got.Equal(want) {
		t.Errorf("encoded %s, want %s", got, want)
	}
	if got := codec.Decode(spec, want); !got.Equal(value) {
		t.Errorf("decoded %s, want %s", got, value)
	}
}

func TestDecodeIsLenient(t *testing.T) {
	codec, spec := newCodec()
	for document, want := range map[string]string{
		`{"N": "5", "ON": "True", "TEXT": 7}`:         `{"n": 5, "on": true, "text": "7"}`,
		`{"TEXT": {"a": 1}, "RULES": "{\"k\": {}}"}`:  `{"text": "{\"a\":1}", "rules": {"k": {}}}`,
		`{"N": "5 apples", "ON": [], "RULES": 3}`:     `{}`,
		`{"N": null, "NEW": 1, "RULES": {"k": null}}`: `{"rules": {}}`,
	} {
		if got := codec.Decode(spec, resource.MustJSON(document)); !got.Equal(resource.MustJSON(want)) {
			t.Errorf("%s decoded as %s, want %s", document, got, want)
		}
	}
}
