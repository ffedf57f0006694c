package plan

import (
	"slices"

	"github.com/facetgen/facet/runtime/lifecycle"
	"github.com/facetgen/facet/runtime/resource"
)

// Marks are what Facet's own tags say of a resource.
type Marks struct {
	// Owner is spelled as a tag.
	Owner string
	// Origin is empty to leave that tag as it is.
	Origin string
}

// CreateSpec returns what a creation sends: the spec, with the default tags and Facet's own.
func (p *Planner) CreateSpec(spec resource.Value, marks Marks) resource.Value {
	return p.Tags.withOrigin(p.Tags.withHidden(p.Tags.WithDefaults(spec, unset), unset, marks.Owner), unset, marks)
}

// UpdateRequest lays a plan's changes over its live spec. Reported is the resource as its driver
// reported it, hidden tags included, and want is [Difference.Want].
func (p *Planner) UpdateRequest(plan *lifecycle.Plan, reported *lifecycle.Live, want resource.Value, ignore []resource.Path, marks Marks) lifecycle.UpdateRequest {
	update := lifecycle.UpdateRequest{Live: reported, Changes: plan.Changes, Owner: marks.Owner}
	c, target := p.comparison(ignore), plan.Live.Spec
	for _, field := range p.descriptor.Spec.Fields {
		item := want.Get(field.Name)
		if at := resource.PathOf(field.Name); c.isInRevision(at) {
			target = target.With(field.Name, c.overlay(&field.Type, item, target.Get(field.Name), at, false))
		} else if field.Control || field.WriteOnly || update.Changed(field.Name) || onlyFields(&field.Type, item, isWriteOnly).IsSet() || c.mustResend(field, item, target) {
			item = c.overlay(&field.Type, item, target.Get(field.Name), resource.PathOf(field.Name), true)
			target = target.With(field.Name, item)
		}
	}
	target = c.withLiveImmutables(p.descriptor.Spec, target, plan.Live.Spec, nil, plan.Changes)
	target = withoutBase64Duplicates(&resource.Type{Kind: resource.TypeObject, Object: p.descriptor.Spec}, target, want)
	for _, change := range plan.Changes {
		if !want.At(change.Path).IsSet() && change.Reason != reasonLeftOver { // a reviewer's own change
			target = withAt(target, change.Path, change.New)
		}
	}
	update.Spec = p.Tags.withOrigin(p.Tags.withHidden(target, reported.Spec, marks.Owner), reported.Spec, marks)
	p.Tags.describeUpdate(&update)
	return update
}

// mustResend reports whether a field that is no change reads differently from the spec. An update
// that is built on the read would lose what that leaves out or masks.
func (c *comparison) mustResend(field *resource.Field, want, live resource.Value) bool {
	if c.approximate == nil || field.Immutable || !want.IsSet() {
		return false
	}
	t, got, at := &field.Type, liveOrDefault(field, live), resource.PathOf(field.Name)
	tolerant := *c
	tolerant.addedEntries = true
	fixed := onlyFields(t, want, isImmutable)
	return !tolerant.matches(t, want, got, at) && (t.Kind == resource.TypeObject || !fixed.IsSet() || c.matches(t, fixed, onlyFields(t, got, isImmutable), at))
}

// withLiveImmutables puts the cloud's spelling back in the immutable fields that no change is
// about, since the cloud would take the spec's for an attempt to change them.
func (c *comparison) withLiveImmutables(o *resource.Object, target, live resource.Value, at resource.Path, changes []lifecycle.Change) resource.Value {
	for _, field := range o.Fields {
		item, got, path := target.Get(field.Name), live.Get(field.Name), at.Key(field.Name)
		changed := slices.ContainsFunc(changes, func(change lifecycle.Change) bool { return path.Covers(change.Path) || change.Path.Covers(path) })
		switch {
		case !item.IsSet(), field.WriteOnly, field.Control:
		case field.Immutable && !changed && !onlyFields(&field.Type, item, isWriteOnly).IsSet():
			if !c.matches(&field.Type, item, liveOrDefault(field, live), path) || got.IsSet() && field.Type.Kind.IsScalar() {
				target = target.With(field.Name, got)
			}
		case field.Type.Kind == resource.TypeObject && !item.IsUnknown():
			target = target.With(field.Name, c.withLiveImmutables(field.Type.Object, item, got, path, changes))
		}
	}
	return target
}

// FieldsToResend returns the fields of a spec that a whole update must send again, since they hold
// write-only values, and whether sending them leaves the resource as it is.
func (p *Planner) FieldsToResend(spec, live resource.Value) (resent resource.Value, harmless bool) {
	for _, field := range p.descriptor.Spec.Fields {
		item := spec.Get(field.Name)
		if !field.WriteOnly && !onlyFields(&field.Type, item, isWriteOnly).IsSet() {
			continue
		}
		if !field.WriteOnly && !p.comparison(nil).matches(&field.Type, item, liveOrDefault(field, live), resource.PathOf(field.Name)) {
			return unset, false
		}
		resent = resent.With(field.Name, item)
	}
	return resent, true
}
