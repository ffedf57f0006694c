package engine

import "github.com/facetgen/facet/runtime/lifecycle"

// report takes the place of Raw in a view, and keeps what the driver reported.
type report struct{ live *lifecycle.Live }

// view returns what callers see of a driver's report: normalised, and without hidden tags.
func (e *Engine) view(reported *lifecycle.Live) *lifecycle.Live {
	view := *reported
	view.Raw = report{reported}
	if owner := e.planner.Tags.Get(reported.Spec, lifecycle.OwnerTagKey); owner != "" {
		view.Owner = owner
	}
	view.Spec = e.planner.Tags.Hide(e.descriptor.Spec.Normalize(reported.Spec))
	view.Outputs = e.descriptor.Outputs.Normalize(reported.Outputs)
	return &view
}

// asReported returns the resource as the driver reported it. One that did not come from [Engine.view] is
// returned as it is.
func asReported(view *lifecycle.Live) *lifecycle.Live {
	if raw, ok := view.Raw.(report); ok {
		return raw.live
	}
	return view
}

// RawOf returns the driver's own part of a resource that the engine has read.
func RawOf(view *lifecycle.Live) any { return asReported(view).Raw }

// withDriversRaw returns a copy of a view, which may be nil, for code that knows the driver.
func withDriversRaw(view *lifecycle.Live) *lifecycle.Live {
	if view == nil {
		return nil
	}
	shown := *view
	shown.Raw = asReported(view).Raw
	return &shown
}

// isAlive reports whether there is a resource, and it is not on its way out.
func isAlive(l *lifecycle.Live) bool {
	return l != nil && l.Status != lifecycle.Deleting && l.Status != lifecycle.Deleted
}
