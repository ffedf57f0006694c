// Package tagsall decides which kinds get the output that shows all tags, the default ones included:
// tagsAll in Pulumi, and tags_all in Terraform. Providers and generated files must agree on that.
package tagsall

import (
	"slices"
	"strings"

	"github.com/facetgen/facet/runtime/resource"
)

// source returns the spec's map that a target calls tags, or nil.
func source(d *resource.Descriptor, naming resource.Naming) *resource.Field {
	if tags := d.Spec.FieldIn(naming, "tags"); tags != nil && tags.Type.Kind == resource.TypeMap {
		return tags
	}
	return nil
}

// InPulumi reports whether a kind gets tagsAll. It does not if one of its own fields has that name.
func InPulumi(d *resource.Descriptor) bool {
	isTaken := func(f *resource.Field) bool {
		return strings.EqualFold(strings.ReplaceAll(f.NameIn(resource.Pulumi), "_", ""), "tagsAll")
	}
	return source(d, resource.Pulumi) != nil && !slices.ContainsFunc(d.Spec.Fields, isTaken) && !slices.ContainsFunc(d.Outputs.Fields, isTaken)
}

// InTerraform reports whether a kind gets tags_all. Only a read fills it there, so the tags must be readable.
func InTerraform(d *resource.Descriptor) bool {
	tags := source(d, resource.Terraform)
	return tags != nil && !tags.WriteOnly
}
