package plan

import (
	"slices"

	"github.com/facetgen/facet/runtime/lifecycle"
	"github.com/facetgen/facet/runtime/resource"
)

// Lingering returns the fields that have left the spec, and whose values the cloud will
// still hold after the plan. No change shows them, so a user has to be told.
func (p *Planner) Lingering(plan *lifecycle.Plan) []resource.Path {
	if len(plan.Removed) == 0 || plan.Live == nil || plan.Action == lifecycle.ActionReplace {
		return nil
	}
	// A stored resource has its write-only values from the spec, and not from the cloud.
	unread := onlyFields(&resource.Type{Kind: resource.TypeObject, Object: p.descriptor.Spec}, plan.Live.Spec, isWriteOnly)
	var paths []resource.Path
	for _, path := range plan.Removed {
		changes := slices.ContainsFunc(plan.Changes, func(c lifecycle.Change) bool { return c.Path.Covers(path) })
		inside := slices.ContainsFunc(plan.Removed, func(outer resource.Path) bool { return len(outer) < len(path) && outer.Covers(path) })
		if !changes && !inside && hasValueAt(plan.Live.Spec, path, resource.Value.IsSet) && !hasValueAt(unread, path, resource.Value.IsSet) {
			paths = append(paths, path)
		}
	}
	return paths
}

// hasValueAt reports whether v has a value that fits at path, in any item of a list: the cloud has its own order.
func hasValueAt(v resource.Value, path resource.Path, fits func(resource.Value) bool) bool {
	switch {
	case len(path) == 0:
		return fits(v)
	case !path[0].IsIndex:
		return hasValueAt(v.Get(path[0].Key), path[1:], fits)
	}
	for _, item := range v.Items() {
		if hasValueAt(item, path[1:], fits) {
			return true
		}
	}
	return false
}
