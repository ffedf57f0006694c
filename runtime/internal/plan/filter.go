package plan

import (
	"fmt"
	"maps"
	"slices"

	"github.com/facetgen/facet/runtime/lifecycle"
	"github.com/facetgen/facet/runtime/resource"
)

// Filter returns the filter for [Planner.MatchesFilter]: a partial spec, without the fields by which the cloud
// has already narrowed the listing. A field that no read can show is an error.
func (p *Planner) Filter(partial resource.Value, listedBy []string) (resource.Value, error) {
	filter := p.descriptor.Spec.Normalize(partial)
	for _, name := range listedBy {
		filter = filter.With(name, unset)
	}
	isUnread := func(field *resource.Field) bool { return field.WriteOnly || field.Control }
	for _, field := range p.descriptor.Spec.Fields {
		if item := filter.Get(field.Name); item.IsSet() && (isUnread(field) || onlyFields(&field.Type, item, isUnread).IsSet()) {
			return unset, fmt.Errorf("the cloud never reports what is given for %s, so it cannot filter a list; leave it out", field.Name)
		}
	}
	for _, key := range slices.Sorted(maps.Keys(p.Tags.read(filter))) {
		if p.Tags.isHidden(key) {
			return unset, fmt.Errorf("the tag %q is hidden, so it cannot filter a list; leave it out", key)
		}
	}
	return filter, nil
}

// MatchesFilter compares as a plan does, except that a resource may have more tags than the filter.
func (p *Planner) MatchesFilter(filter resource.Value, live *lifecycle.Live) bool {
	got := live.Spec
	if asked := p.Tags.read(filter); len(asked) > 0 {
		tags := p.Tags.read(got)
		maps.DeleteFunc(tags, func(key string, _ resource.Value) bool { return !asked[key].IsSet() })
		got = p.Tags.write(got, tags)
	}
	c := p.comparison(nil)
	c.revisions = false // a filter is never a whole revision
	return c.matches(&resource.Type{Kind: resource.TypeObject, Object: p.descriptor.Spec}, filter, got, nil)
}
