package engine

import (
	"context"
	"iter"

	"github.com/facetgen/facet/runtime/internal/ability"
	"github.com/facetgen/facet/runtime/lifecycle"
	"github.com/facetgen/facet/runtime/resource"
)

// Select is [Engine.List], less the resources that differ from the partial spec in any of its
// fields. One that no read can show is an error.
func (e *Engine) Select(ctx context.Context, partial resource.Value) iter.Seq2[*lifecycle.Live, error] {
	return func(yield func(*lifecycle.Live, error) bool) {
		var listedBy []string
		if scoped, ok := ability.As[ability.ScopedLister](e.driver); ok {
			listedBy = scoped.ListsBy()
		}
		filter, err := e.planner.Filter(partial, listedBy)
		if err != nil {
			yield(nil, e.fail("list", "", err))
			return
		}
		for live, err := range e.List(ctx, partial) {
			if (err != nil || e.planner.MatchesFilter(filter, live)) && !yield(live, err) {
				return
			}
		}
	}
}
