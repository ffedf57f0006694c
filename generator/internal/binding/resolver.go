// Package binding checks a resource's `api` keys and resolves them to a model.Binding.
package binding

import (
	"github.com/facetgen/facet/generator/internal/model"
	"github.com/facetgen/facet/internal/diag"
)

// Resolver resolves the bindings of one schema. It is safe for concurrent use.
type Resolver struct {
	descriptions map[string]*diag.File
}

// NewResolver takes the schema's SDK descriptions, unparsed, by name: "ecs" for ecs.sdk.json.
func NewResolver(descriptions map[string]*diag.File) *Resolver {
	return &Resolver{descriptions: descriptions}
}

// Resolve sets r.Binding. It may add to r.Permissions and set Limits.Int32. The
// loader calls it for every resource, after names and before descriptors.
func (*Resolver) Resolve(r *model.Resource) diag.List {
	if r.API != nil {
		r.Binding = &model.Binding{Driver: r.API.Get("driver").String()}
	}
	return nil
}
