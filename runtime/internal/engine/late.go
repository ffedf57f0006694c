package engine

import (
	"context"
	"slices"

	"github.com/facetgen/facet/runtime/internal/ability"
	"github.com/facetgen/facet/runtime/lifecycle"
	"github.com/facetgen/facet/runtime/resource"
)

// latePaths lists the fields of a spec that a creation cannot set.
func (e *Engine) latePaths(spec resource.Value) []resource.Path {
	var paths []resource.Path
	if setter, ok := ability.As[ability.LateSetter](e.driver); ok {
		for _, name := range setter.LateFields() {
			if spec.Get(name).IsSet() {
				paths = append(paths, resource.PathOf(name))
			}
		}
	}
	return paths
}

// lacksLateFields reports whether this operation has created the resource, and has more of the spec to send.
func (s *stepper) lacksLateFields() bool {
	return s.work.Created && s.work.Updates == 0 && len(s.latePaths(s.req.Spec)) > 0
}

// specAtCreation is the spec without its late fields, which the record must not take as sent.
func (s *stepper) specAtCreation() resource.Value {
	spec := s.req.Spec
	for _, path := range s.latePaths(spec) {
		spec = spec.With(path[0].Key, unset)
	}
	return spec
}

// setLateFields sends an update after a creation, if the spec has fields that a creation cannot set. It
// returns true if the caller must end the step.
func (s *stepper) setLateFields(ctx context.Context, live *lifecycle.Live) (done bool, err error) {
	if !s.lacksLateFields() {
		return false, nil
	}
	late := s.latePaths(s.req.Spec)
	a, err := s.assess(ctx, live, false)
	if err != nil {
		return true, err
	}
	if a.Action != lifecycle.ActionUpdate || !slices.ContainsFunc(a.Changes, func(change lifecycle.Change) bool { return touches(late, change.Path) }) {
		return false, nil
	}
	return true, s.prepareUpdate(a)
}
