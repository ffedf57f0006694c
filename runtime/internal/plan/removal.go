package plan

import (
	"slices"

	"github.com/facetgen/facet/runtime/resource"
)

// removal spells out what leaving a field of the previous spec out means: a collection is
// cleared, a field with a default returns to it, and any other keeps its live value.
type removal struct {
	*comparison
	// reset and kept list the removed fields that were given a value, and those that were not.
	reset, kept []resource.Path
	// emptyObjects lists those of kept that were empty objects.
	emptyObjects []resource.Path
}

func (r *removal) object(o *resource.Object, want, previous resource.Value, at resource.Path) resource.Value {
	for _, field := range o.Fields {
		item, before, path := want.Get(field.Name), previous.Get(field.Name), at.Key(field.Name)
		switch {
		case field.Control, !before.IsSet(), r.ignores(path), r.isInRevision(path):
			continue
		case item.IsSet():
			item = r.value(&field.Type, item, before, path)
		case len(at) > 0 && isChoice(o) && switchesChoice(o, want, previous):
			continue // it gives way to the other alternative
		default:
			if item = r.removed(field, before, path); !item.IsSet() {
				if r.kept = append(r.kept, path); isEmptyObject(before) {
					r.emptyObjects = append(r.emptyObjects, path)
				}
				continue
			}
			r.reset = append(r.reset, path)
		}
		want = want.With(field.Name, item)
	}
	return want
}

func (r *removal) removed(field *resource.Field, before resource.Value, at resource.Path) resource.Value {
	t := &field.Type
	switch {
	case field.Default.IsSet():
		return t.Normalize(field.Default)
	case t.Kind == resource.TypeMap:
		return resource.Map(nil)
	case t.Kind.IsCollection():
		return resource.List()
	case t.Kind == resource.TypeObject && !slices.ContainsFunc(t.Object.Fields, func(f *resource.Field) bool { return f.Required }):
		// Such an object only groups its fields, and each of them was removed.
		return r.object(t.Object, resource.Value{}, before, at)
	default:
		return resource.Value{}
	}
}

func (r *removal) value(t *resource.Type, want, before resource.Value, at resource.Path) resource.Value {
	if want.IsUnknown() || t.Element().Kind != resource.TypeObject || want.Equal(before) {
		return want
	}
	switch t.Kind {
	case resource.TypeObject:
		return r.object(t.Object, want, before, at)
	case resource.TypeMap:
		for key, item := range want.Entries() {
			want = want.With(key, r.value(t.Items, item, before.Get(key), at.Key(key)))
		}
		return want
	default:
		// An item that matches an earlier one is that item, less some fields.
		items := make([]resource.Value, want.Len())
		for i, partner := range r.pair(t, want, before, at) {
			if items[i] = want.Index(i); !contains(before, items[i]) {
				items[i] = r.value(t.Items, items[i], before.Index(partner), at.Index(i))
			}
		}
		return resource.List(items...)
	}
}

func contains(list, item resource.Value) bool {
	for _, other := range list.Items() {
		if other.Equal(item) {
			return true
		}
	}
	return false
}
