package manifest

import (
	"testing"

	"github.com/facetgen/facet/runtime/resource"
)

func TestReadsAsKubectlDoes(t *testing.T) {
	descriptor := &resource.Descriptor{Kind: "Box", Spec: &resource.Object{Fields: []*resource.Field{{Name: "name"}}}}
	reader := Reader{APIVersion: "shop/v1", Kinds: []string{"Box"}, IgnoreProviderRef: true, Lookup: func(string) *resource.Descriptor { return descriptor }}
	for _, test := range []struct{ metadata, spec, want string }{
		{"name: a", `name: "no", paused: on`, ""},
		{"name: a", "name: no", "a.yaml:4:8 invalid-spec"},
		{"name: 123", "", "a.yaml:3:18 manifest-metadata"},
		{"name: a, labels: {v: 1}", "", "a.yaml:3:33 manifest-metadata"},
		{"name: a, labels: {a b: c}", "", "a.yaml:3:30 manifest-metadata"},
	} {
		_, _, diags := reader.Read("a.yaml", []byte("apiVersion: shop/v1\nkind: Box\nmetadata: {"+test.metadata+"}\nspec: {"+test.spec+"}\n"))
		got := ""
		for _, d := range diags {
			got += d.Place() + " " + d.ID
		}
		if got != test.want {
			t.Errorf("%+v: got %q", test, got)
		}
	}
}
