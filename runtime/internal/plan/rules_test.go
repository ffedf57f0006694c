package plan

import (
	"fmt"
	"testing"

	"github.com/facetgen/facet/runtime/resource"
)

func TestOnlyWhatWasBrokenBeforeIsInherited(t *testing.T) {
	o := &resource.Object{
		Fields: []*resource.Field{
			{Name: "team"},
			{Name: "size", Type: resource.Type{Kind: resource.TypeInteger, Limits: resource.Limits{Maximum: new(5.0)}}},
		},
		Rules: []resource.Rule{{ID: "has-team", Holds: resource.Expr{Op: resource.OpPresent, Path: []string{"team"}}}},
	}
	for _, c := range []struct{ earlier, spec, refused string }{
		{`{"size": 1}`, `{"size": 2}`, "[]"},
		{`{"size": 9}`, `{"size": 9}`, "[]"},
		{`{"size": 9}`, `{"size": 10}`, "[maximum]"},
		{`{"size": 1}`, `{"size": 9}`, "[maximum]"},
		{`{"team": "a"}`, `{}`, "[has-team]"},
		{`{"team": 1}`, `{"team": 1}`, "[type]"},
		{`null`, `{}`, "[has-team]"},
	} {
		spec := resource.MustJSON(c.spec)
		var refused []string
		for _, violation := range WithoutInherited(o.Validate(spec), Inherited(o, resource.Canonical, spec, resource.MustJSON(c.earlier))) {
			refused = append(refused, violation.Rule)
		}
		if got := fmt.Sprint(refused); got != c.refused {
			t.Errorf("%s after %s: refused for %s, want %s", c.spec, c.earlier, got, c.refused)
		}
	}
}

func TestPresetsFillOnlyTheObjectsThatAreSet(t *testing.T) {
	inner := resource.Type{Kind: resource.TypeObject, Object: &resource.Object{Fields: []*resource.Field{{Name: "mode", Preset: resource.String("safe")}}}}
	o := &resource.Object{Fields: []*resource.Field{
		{Name: "tier", Preset: resource.String("hot")},
		{Name: "one", Type: inner},
		{Name: "many", Type: resource.Type{Kind: resource.TypeList, Items: &inner}},
	}}
	for spec, want := range map[string]string{
		`{"tier": null}`:                   `{"tier": "hot"}`,
		`{"tier": "", "one": {}}`:          `{"tier": "", "one": {"mode": "safe"}}`,
		`{"many": [{}, {"mode": "fast"}]}`: `{"tier": "hot", "many": [{"mode": "safe"}, {"mode": "fast"}]}`,
	} {
		if got := WithPresets(o, resource.MustJSON(spec)); !got.Equal(resource.MustJSON(want)) {
			t.Errorf("%s became %s, want %s", spec, got, want)
		}
	}
}
