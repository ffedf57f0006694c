package plan

import (
	"math"
	"slices"

	"github.com/facetgen/facet/runtime/lifecycle"
	"github.com/facetgen/facet/runtime/resource"
)

// Inputs returns the spec that a user would write for a live resource: one that plans no
// change. It leaves out defaults, default tags, empty collections, and the values that the
// cloud reports but would refuse, such as the count of a daemon. Where nothing else makes it
// valid, a required value that no read shows gets a placeholder; see [Unfilled].
func (p *Planner) Inputs(live *lifecycle.Live) resource.Value {
	root := p.descriptor.Spec
	t := &resource.Type{Kind: resource.TypeObject, Object: root}
	whole := withoutBase64Duplicates(t, p.Tags.withoutDefaults(live.Spec), unset)
	c := p.comparison(nil)
	// A rule may ask for a field that holds its default.
	candidates := []resource.Value{c.prune(t, whole, true), whole}
	if c.approximate != nil {
		candidates = append(candidates, withPlaceholders(t, candidates[0]), withPlaceholders(t, whole))
	}
	// None is valid if the resource breaks a rule that is newer than it.
	best, fewest := unset, math.MaxInt
	for _, candidate := range candidates {
		if spec, violations := removeInvalid(root, candidate); violations < fewest {
			if best, fewest = spec, violations; fewest == 0 {
				break
			}
		}
	}
	return best
}

func (c *comparison) prune(t *resource.Type, v resource.Value, isRoot bool) resource.Value {
	if t.Kind.IsCollection() {
		return v.MapItems(func(item resource.Value) resource.Value { return c.prune(t.Items, item, false) })
	}
	for name, whole := range v.Entries() {
		field := t.Object.Field(name)
		if field == nil {
			continue
		}
		item := c.prune(&field.Type, whole, false)
		isEmpty := item.Len() == 0 && (field.Type.Kind == resource.TypeObject || field.Type.Kind.IsCollection())
		// An object may say something by being there, as the chosen one of several alternatives does.
		if field.Type.Kind == resource.TypeObject && !isRoot && (isChoice(t.Object) || c.approximate != nil && whole.Len() == 0) {
			isEmpty = false
		}
		if !field.Required && !field.Preset.IsSet() && (isEmpty && !field.Default.IsSet() || whole.Equal(field.Type.Normalize(field.Default))) {
			item = unset
		}
		if field.Required {
			item = spelledAsAllowed(&field.Type, item)
		}
		v = v.With(name, item)
	}
	return v
}

// spelledAsAllowed returns the value of an enum that a read spells in its own way, or else v.
func spelledAsAllowed(t *resource.Type, v resource.Value) resource.Value {
	i := slices.IndexFunc(t.Enum, func(allowed string) bool { return sameLetters(allowed, v.AsString()) })
	if i < 0 || slices.Contains(t.Enum, v.AsString()) {
		return v
	}
	return resource.String(t.Enum[i])
}

// removeInvalid takes values out of spec for as long as that leaves fewer violations.
func removeInvalid(root *resource.Object, spec resource.Value) (repaired resource.Value, violationsLeft int) {
	for {
		violations := root.Validate(spec)
		shorter, improved := removeOneInvalid(root, spec, violations)
		if !improved {
			return spec, len(violations)
		}
		spec = shorter
	}
}

func removeOneInvalid(root *resource.Object, spec resource.Value, violations []resource.Violation) (resource.Value, bool) {
	for _, violation := range violations {
		for _, path := range removalCandidates(root, spec, violation.Path) {
			if shorter := withAt(spec, path, resource.Value{}); len(root.Validate(shorter)) < len(violations) {
				return shorter, true
			}
		}
	}
	return spec, false
}

// removalCandidates lists what might be taken out to mend a violation, smallest first: the fields
// inside the value, the value, and the objects around it. It never drops a list's item,
// since a shorter list would be a change.
func removalCandidates(root *resource.Object, spec resource.Value, at resource.Path) []resource.Path {
	var paths []resource.Path
	for key := range spec.At(at).Entries() {
		paths = append(paths, at.Key(key))
	}
	slices.Reverse(paths)
	for ; len(at) > 0; at = at[:len(at)-1] {
		if !at[len(at)-1].IsIndex {
			paths = append(paths, at)
		}
	}
	return slices.DeleteFunc(paths, func(path resource.Path) bool { return isMapEntry(root, path) })
}

func isMapEntry(root *resource.Object, path resource.Path) bool {
	t := &resource.Type{Kind: resource.TypeObject, Object: root}
	for _, step := range path[:len(path)-1] {
		if field := t.Object.Field(step.Key); field != nil {
			t = &field.Type
		} else if t.Items != nil {
			t = t.Items
		}
	}
	return t.Kind == resource.TypeMap
}
