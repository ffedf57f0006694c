package plan

import (
	"slices"

	"github.com/facetgen/facet/runtime/lifecycle"
	"github.com/facetgen/facet/runtime/resource"
)

const (
	reasonDiffers   = "differs from the cloud"
	reasonImmutable = "cannot change in place"
	reasonUnknown   = "not known yet"
	reasonWriteOnly = "differs from the previous spec"
	reasonRemoved   = "removed from the spec"
	reasonLeftOver  = "is not in the spec"
	// reasonEquivalent is that of a change which a read need not show.
	reasonEquivalent  = "is sent once, although the cloud may have it already"
	reasonAlternative = "the spec chooses another alternative"
)

// differ lists the changes that bring a live resource to a spec.
type differ struct {
	*comparison
	// previous is the earlier spec, against which write-only fields are compared, if it is set.
	previous resource.Value
	changes  []lifecycle.Change
}

func (d *differ) object(o *resource.Object, want, got resource.Value, at resource.Path, immutable bool) {
	for _, field := range o.Fields {
		item, path := want.Get(field.Name), at.Key(field.Name)
		switch {
		case !item.IsSet() && d.isLeftOver(field, got.Get(field.Name), path):
			d.changes = append(d.changes, lifecycle.Change{Path: path, Old: got.Get(field.Name), Replace: immutable, Reason: reasonLeftOver})
		case field.Control, !item.IsSet(), d.ignores(path):
		case field.WriteOnly:
			d.writeOnly(item, path, immutable || field.Immutable)
		default:
			first := len(d.changes)
			d.value(&field.Type, item, liveOrDefault(field, got), path, immutable || field.Immutable)
			if !got.Get(field.Name).IsSet() {
				d.collapse(first, path, item)
			}
		}
	}
	for _, excluded := range d.excludedAlternatives(o, want, got, at) {
		if d.isInRevision(at.Key(excluded.Name)) {
			continue // it is listed as left over
		}
		d.changes = append(d.changes, lifecycle.Change{
			Path: at.Key(excluded.Name), Old: got.Get(excluded.Name), Replace: immutable || excluded.Immutable, Reason: reasonAlternative,
		})
	}
}

// collapse turns the changes inside a field that the cloud lacks into one addition.
func (d *differ) collapse(first int, at resource.Path, want resource.Value) {
	inside := d.changes[first:]
	if len(inside) == 0 || inside[0].Reason == reasonWriteOnly && len(inside) == 1 {
		return
	}
	replace := slices.ContainsFunc(inside, func(c lifecycle.Change) bool { return c.Replace })
	d.changes = d.changes[:first]
	d.add(at, resource.Value{}, want, replace)
}

func (d *differ) value(t *resource.Type, want, got resource.Value, at resource.Path, immutable bool) {
	switch {
	case t.Kind == resource.TypeObject && !want.IsUnknown():
		switch {
		case d.excuses(at, want, got):
		case d.lacksEmptyObject(want, got):
			d.add(at, got, want, immutable)
		default:
			d.object(t.Object, want, got, at, immutable)
		}
	case d.matches(t, want, got, at):
		now, before := onlyFields(t, want, isWriteOnly), onlyFields(t, d.previous.At(at), isWriteOnly)
		if now.IsSet() && !now.Equal(before) && (before.IsSet() || !immutable) {
			d.writeOnly(want, at, immutable)
		}
	case d.comparesItems(t, want, got, at):
		for i, item := range want.Items() {
			d.value(t.Items, item, got.Index(i), at.Index(i), immutable)
		}
	case t.Kind == resource.TypeMap && !want.IsUnknown():
		for _, key := range keysOf(want, got) {
			if item, old := want.Get(key), got.Get(key); !d.entryMatches(t.Items, item, old, at.Key(key)) {
				d.add(at.Key(key), old, item, immutable || d.touchesImmutable(t.Items, item, old, at.Key(key)))
			}
		}
	default:
		d.add(at, got, want, immutable || d.touchesImmutable(t, want, got, at))
	}
}

// touchesImmutable reports whether a value that changes as a whole changes an immutable field inside.
func (d *differ) touchesImmutable(t *resource.Type, want, got resource.Value, at resource.Path) bool {
	fixedWant, fixedGot := onlyFields(t, want, isImmutable), onlyFields(t, got, isImmutable)
	if !fixedWant.IsSet() {
		return fixedGot.IsSet() && (want.HasUnknown() || want.Len() < got.Len() && t.Kind != resource.TypeObject)
	}
	return !d.matches(t, fixedWant, fixedGot, at)
}

func (d *differ) writeOnly(want resource.Value, at resource.Path, immutable bool) {
	before := d.previous.At(at)
	// An imported resource has no earlier value, and that is no reason to replace it.
	if d.previous.IsSet() && !want.Equal(before) && (before.IsSet() || !immutable) {
		d.changes = append(d.changes, lifecycle.Change{Path: at, Old: before, New: want, Replace: immutable, Reason: reasonWriteOnly})
	}
}

func (d *differ) add(at resource.Path, got, want resource.Value, replace bool) {
	change := lifecycle.Change{Path: at, Old: got, New: want, Replace: replace, Reason: reasonDiffers}
	switch {
	case replace:
		change.Reason = reasonImmutable
	case want.HasUnknown():
		change.Reason = reasonUnknown
	}
	if want.HasSecret() {
		change.Old = got.Secret() // the value is as secret as what takes its place
	}
	d.changes = append(d.changes, change)
}

// overlay returns what to send for a value that changes: the wanted one, with live values
// at the ignored paths and, if fill is set, in the unset fields of objects.
func (c *comparison) overlay(t *resource.Type, want, got resource.Value, at resource.Path, fill bool) resource.Value {
	switch {
	case c.ignores(at) && got.IsSet(), !want.IsSet() && fill:
		return got
	case c.ignores(at) && fill:
		return resource.Value{}
	case !want.IsSet():
		return want
	}
	switch t.Kind {
	case resource.TypeObject:
		for _, field := range t.Object.Fields {
			item := c.overlay(&field.Type, want.Get(field.Name), got.Get(field.Name), at.Key(field.Name), fill)
			want = want.With(field.Name, item)
		}
	case resource.TypeMap:
		for _, key := range keysOf(want, got) {
			item := c.overlay(t.Items, want.Get(key), got.Get(key), at.Key(key), c.ignores(at.Key(key)))
			want = want.With(key, item)
		}
	case resource.TypeList, resource.TypeSet:
		if len(c.ignore) > 0 {
			return c.overlayItems(t, want, got, at)
		}
	default:
	}
	return want
}

func (c *comparison) overlayItems(t *resource.Type, want, got resource.Value, at resource.Path) resource.Value {
	items := make([]resource.Value, want.Len())
	for i, partner := range c.pair(t, want, got, at) {
		if c.isOrdered(t) {
			partner = i
		}
		items[i] = c.overlay(t.Items, want.Index(i), got.Index(partner), at.Index(i), false)
	}
	return resource.List(items...)
}
