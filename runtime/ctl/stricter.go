package ctl

import (
	"slices"
	"sync"

	"github.com/facetgen/facet/internal/manifest"
	"github.com/facetgen/facet/runtime/ctl/internal/statefile"
	"github.com/facetgen/facet/runtime/internal/engine"
	"github.com/facetgen/facet/runtime/internal/plan"
	"github.com/facetgen/facet/runtime/resource"
)

// excuseFor says which violations must not stop a command, so that a schema which has grown stricter
// strands nothing: those that the spec on record has too, and nearly all if no spec is written.
func (b *batch) excuseFor(op engine.Op) func(*manifest.Manifest) []resource.Violation {
	// The file is not locked yet, but the engine judges again by the record that it is given.
	readState := sync.OnceValues(func() (*statefile.File, error) { return statefile.Read(b.statePath, b.Registry.Name) })
	return func(m *manifest.Manifest) (excused []resource.Violation) {
		if op != engine.OpApply {
			all := plan.Inherited(m.Descriptor.Spec, resource.Kubeform, m.Spec, m.Spec)
			// Without a required field, such as its name, the resource might be missed.
			excused = slices.DeleteFunc(all, func(v resource.Violation) bool { return v.Rule == "required" })
		}
		if b.statePath == "" {
			return excused
		}
		state, err := readState()
		if err != nil {
			return excused // it is reported once the manifests pass
		}
		onRecord := state.Record(keyOf(m))
		return append(excused, engine.Inherited(m.Descriptor, resource.Kubeform, m.Spec, &onRecord)...)
	}
}
