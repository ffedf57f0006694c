package plan

import (
	"slices"

	"github.com/facetgen/facet/runtime/internal/ability"
	"github.com/facetgen/facet/runtime/lifecycle"
	"github.com/facetgen/facet/runtime/resource"
)

// comparison tells whether the cloud has what a spec asks for. It is not symmetric:
// what the spec leaves unset matches anything.
type comparison struct {
	comparer lifecycle.Comparer // may be nil
	// approximate is the comparer again, if it is of that kind.
	approximate ability.Approximate
	ignore      []resource.Path
	// unordered is a list that is compared as a set: the tags.
	unordered *resource.Type
	// exact is [Planner.Exact].
	exact bool
	// strict makes values that are only probably equal, such as 4 and "4", count as different. It is set where a
	// record shows the cloud's spellings, since a guess could then only hide a change.
	strict bool
	// sureSpellings makes a strict comparison allow for the spellings that an approximate comparer is sure of.
	sureSpellings bool
	// addedEntries lets the cloud add entries to a list of keys and values.
	addedEntries bool
	// revisions says that all fields but tagsField are part of a revision. There, an unset field matches only its
	// default or an empty value.
	revisions bool
	tagsField string
}

func (c *comparison) ignores(at resource.Path) bool {
	return slices.ContainsFunc(c.ignore, func(ignored resource.Path) bool { return ignored.Covers(at) })
}

// excuses reports whether a difference does not count, because its path is ignored or the driver says that
// both values mean the same.
func (c *comparison) excuses(at resource.Path, want, got resource.Value) bool {
	switch {
	case c.ignores(at):
		return true
	case c.comparer == nil, want.HasUnknown():
		return false
	case c.strict && c.approximate != nil:
		// Only the comparer knows which lists have no order.
		return (c.sureSpellings || want.Kind() == resource.KindList) && c.approximate.SurelySame(at, want, got)
	default:
		return c.comparer.Same(at, want, got)
	}
}

// liveOrDefault returns a field's live value, which is its default if the cloud leaves it out.
func liveOrDefault(field *resource.Field, object resource.Value) resource.Value {
	if got := object.Get(field.Name); got.IsSet() {
		return got
	}
	return field.Type.Normalize(field.Default)
}

func (c *comparison) matches(t *resource.Type, want, got resource.Value, at resource.Path) bool {
	switch {
	case c.excuses(at, want, got):
		return true
	case want.IsUnknown():
		return false
	}
	switch t.Kind {
	case resource.TypeObject:
		return !c.lacksEmptyObject(want, got) && !slices.ContainsFunc(t.Object.Fields, func(field *resource.Field) bool {
			item := want.Get(field.Name)
			if !item.IsSet() {
				return c.revisions && c.isLeftOver(field, got.Get(field.Name), at.Key(field.Name))
			}
			return !field.WriteOnly && !c.matches(&field.Type, item, liveOrDefault(field, got), at.Key(field.Name))
		})
	case resource.TypeMap:
		return !slices.ContainsFunc(keysOf(want, got), func(key string) bool {
			return !c.entryMatches(t.Items, want.Get(key), got.Get(key), at.Key(key))
		})
	case resource.TypeList, resource.TypeSet:
		got = c.withoutAddedEntries(t, want, got)
		return want.Len() == got.Len() && !slices.Contains(c.pair(t, want, got, at), unpaired)
	case resource.TypeString, resource.TypeBoolean:
		if t.Kind == resource.TypeBoolean && c.isInRevision(at) {
			return want.Equal(got) // a revision reads as it was sent, and false may turn off what unset leaves on
		}
		// APIs leave out what is empty or false. A zero differs: priority 0 is not "no priority".
		return want.Equal(got) || !got.IsSet() && want.AsString() == "" && !want.AsBool() || c.sameText(want, got)
	case resource.TypeJSON:
		return c.sameJSON(want, got)
	default:
		return want.Equal(got)
	}
}

// lacksEmptyObject reports whether the cloud lacks an empty object that the spec has. Such an object, as in
// "block: {}", turns something on by being present. The kinds of an exact driver have none.
func (c *comparison) lacksEmptyObject(want, got resource.Value) bool {
	return !c.exact && isEmptyObject(want) && !got.IsSet()
}

func isEmptyObject(v resource.Value) bool { return v.Kind() == resource.KindMap && v.Len() == 0 }

func (c *comparison) entryMatches(t *resource.Type, want, got resource.Value, at resource.Path) bool {
	return c.ignores(at) || want.IsSet() && got.IsSet() && c.matches(t, want, got, at)
}

func keysOf(a, b resource.Value) []string {
	var keys []string
	for _, v := range []resource.Value{a, b} {
		for key := range v.Entries() {
			keys = append(keys, key)
		}
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}

const unpaired = -1

func (c *comparison) isOrdered(t *resource.Type) bool {
	return t.Kind == resource.TypeList && t != c.unordered
}

// pair returns, for each wanted item, the index of a live item of its own that matches it.
func (c *comparison) pair(t *resource.Type, want, got resource.Value, at resource.Path) []int {
	return matchItems(want.Len(), got.Len(), c.isOrdered(t), func(i, j int) bool {
		return c.matches(t.Items, want.Index(i), got.Index(j), at.Index(i))
	})
}

// matchItems pairs as many wanted items as possible with a live item that fits, and uses each live item once.
// Without an order, one item may fit several, so this is a maximum bipartite matching.
func matchItems(wanted, live int, ordered bool, fits func(i, j int) bool) []int {
	partner, takenBy := slices.Repeat([]int{unpaired}, wanted), slices.Repeat([]int{unpaired}, live)
	var place func(i int, tried []bool) bool
	place = func(i int, tried []bool) bool {
		for j := range takenBy {
			if tried[j] || !fits(i, j) {
				continue
			}
			if tried[j] = true; takenBy[j] == unpaired || place(takenBy[j], tried) {
				partner[i], takenBy[j] = j, i
				return true
			}
		}
		return false
	}
	for i := range min(len(partner), len(takenBy)) {
		if fits(i, i) {
			partner[i], takenBy[i] = i, i
		}
	}
	for i := range partner {
		if partner[i] == unpaired && !ordered {
			place(i, make([]bool, len(takenBy)))
		}
	}
	return partner
}

// onlyFields keeps only the fields of v that keep selects, and what leads to them.
func onlyFields(t *resource.Type, v resource.Value, keep func(*resource.Field) bool) resource.Value {
	var kept resource.Value
	switch {
	case t.Kind == resource.TypeObject:
		for name, item := range v.Entries() {
			field := t.Object.Field(name)
			if field != nil && !keep(field) {
				item = onlyFields(&field.Type, item, keep)
			}
			if field != nil && item.IsSet() {
				kept = kept.With(name, item)
			}
		}
	case t.Kind.IsCollection() && t.Element().Kind == resource.TypeObject:
		kept = withoutUnsetItems(v.MapItems(func(item resource.Value) resource.Value { return onlyFields(t.Items, item, keep) }))
	}
	if kept.Len() == 0 {
		return resource.Value{}
	}
	return kept
}

func withoutUnsetItems(v resource.Value) resource.Value {
	if v.Kind() != resource.KindList {
		return v
	}
	var items []resource.Value
	for _, item := range v.Items() {
		if item.IsSet() {
			items = append(items, item)
		}
	}
	return resource.List(items...)
}

func isImmutable(field *resource.Field) bool { return field.Immutable }

func isWriteOnly(field *resource.Field) bool { return field.WriteOnly }

// withAt returns a copy of v that holds item at path. An unset item removes what is there.
func withAt(v resource.Value, path resource.Path, item resource.Value) resource.Value {
	switch {
	case len(path) == 0:
		return item
	case !v.IsSet() && !item.IsSet():
		return v
	case !path[0].IsIndex:
		return v.With(path[0].Key, withAt(v.Get(path[0].Key), path[1:], item))
	}
	items := make([]resource.Value, v.Len())
	for i, old := range v.Items() {
		if items[i] = old; i == path[0].Index {
			items[i] = withAt(old, path[1:], item)
		}
	}
	return withoutUnsetItems(resource.List(items...))
}
