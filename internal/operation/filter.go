package operation

import (
	"context"
	"fmt"
	"iter"
	"maps"
	"slices"

	"github.com/facetgen/facet/runtime/lifecycle"
	"github.com/facetgen/facet/runtime/resource"
)

// Select is [Engine.List], less the resources that differ from the partial spec in any of its
// fields. One that no read can show is an error.
func (e *Engine) Select(ctx context.Context, partial resource.Value) iter.Seq2[*lifecycle.Live, error] {
	return func(yield func(*lifecycle.Live, error) bool) {
		filter, err := e.filterOf(partial)
		if err != nil {
			yield(nil, e.fail("list", "", err))
			return
		}
		for live, err := range e.List(ctx, partial) {
			if (err != nil || e.passes(filter, live)) && !yield(live, err) {
				return
			}
		}
	}
}

func (e *Engine) filterOf(partial resource.Value) (resource.Value, error) {
	filter := e.descriptor.Spec.Normalize(partial)
	if scoped, ok := As[ScopedLister](e.driver); ok {
		for _, name := range scoped.ListsBy() {
			filter = filter.With(name, unset)
		}
	}
	isUnread := func(field *resource.Field) bool { return field.WriteOnly || field.Control }
	for _, field := range e.descriptor.Spec.Fields {
		if item := filter.Get(field.Name); item.IsSet() && (isUnread(field) || project(&field.Type, item, isUnread).IsSet()) {
			return unset, fmt.Errorf("the cloud never reports what is given for %s, so it cannot filter a list; leave it out", field.Name)
		}
	}
	for _, key := range slices.Sorted(maps.Keys(e.tags.read(filter))) {
		if e.tags.isHidden(key) {
			return unset, fmt.Errorf("the tag %q is hidden, so it cannot filter a list; leave it out", key)
		}
	}
	return filter, nil
}

// passes compares as a plan does, except that a resource may have more tags than the filter.
func (e *Engine) passes(filter resource.Value, live *lifecycle.Live) bool {
	got := live.Spec
	if asked := e.tags.read(filter); len(asked) > 0 {
		tags := e.tags.read(got)
		maps.DeleteFunc(tags, func(key string, _ resource.Value) bool { return !asked[key].IsSet() })
		got = e.tags.write(got, tags)
	}
	return e.comparison(Request{}).matches(&resource.Type{Kind: resource.TypeObject, Object: e.descriptor.Spec}, filter, got, nil)
}
