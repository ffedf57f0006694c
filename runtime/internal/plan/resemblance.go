package plan

import (
	"slices"

	"github.com/facetgen/facet/runtime/resource"
)

// resemblance tells whether a value that differs may be no more than the cloud's spelling of the spec's.
type resemblance struct {
	*comparison
	// omissions says that a read may also leave a value out.
	omissions bool
}

func (d resemblance) resembles(t *resource.Type, want, got resource.Value, at resource.Path) bool {
	switch {
	case want.HasUnknown():
		return false
	case !want.IsSet(), d.matches(t, want, got, at):
		return true
	case !got.IsSet():
		// A read that lacks a boolean says that it is false.
		return d.omissions && t.Kind != resource.TypeBoolean || isContainer(want) && want.Len() == 0
	}
	switch t.Kind {
	case resource.TypeObject:
		return len(d.excludedAlternatives(t.Object, want, got, at)) == 0 && !slices.ContainsFunc(t.Object.Fields, func(field *resource.Field) bool {
			found := liveOrDefault(field, got)
			if d.omissions {
				found = got.Get(field.Name)
			}
			return !field.WriteOnly && !d.resembles(&field.Type, want.Get(field.Name), found, at.Key(field.Name))
		})
	case resource.TypeMap:
		return coversEntries(want, got, func(key string, item, found resource.Value) bool {
			return d.resembles(t.Items, item, found, at.Key(key))
		})
	case resource.TypeList, resource.TypeSet:
		return d.omissions && got.Len() == 0 || coversItems(want, got, func(i int, item, found resource.Value) bool {
			return d.resembles(t.Items, item, found, at.Index(i))
		})
	default:
		// Two values of one enum are two meanings.
		if slices.Contains(t.Enum, textOf(want)) && slices.Contains(t.Enum, textOf(got)) && !sameLetters(textOf(want), textOf(got)) {
			return false
		}
		return d.resemblesJSON(want, got)
	}
}

func (d resemblance) resemblesJSON(want, got resource.Value) bool {
	want, got = documentIn(want), documentIn(got)
	switch {
	case !got.IsSet():
		return d.omissions || want.Len() == 0 && want.AsString() == "" && !want.AsBool() && want.AsNumber() == 0
	case want.Kind() == resource.KindList || got.Kind() == resource.KindList:
		return coversItems(resource.List(asItems(want)...), resource.List(asItems(got)...), func(_ int, item, found resource.Value) bool {
			return d.resemblesJSON(item, found)
		})
	case want.Kind() == resource.KindMap && got.Kind() == resource.KindMap:
		// A read may leave some members out, but an object that has none of them is another object.
		inside := resemblance{d.comparison, d.omissions && len(keysOf(want, got)) < want.Len()+got.Len()}
		return coversEntries(want, got, func(_ string, item, found resource.Value) bool { return inside.resemblesJSON(item, found) })
	case isContainer(want):
		text, _ := want.MarshalJSON()
		return slices.ContainsFunc([]func(want, got string) bool{sameWords, isEncoded, isMasked}, func(explains func(want, got string) bool) bool {
			return explains(string(text), got.AsString())
		})
	case want.Kind() != resource.KindString && got.Kind() != resource.KindString:
		return want.Equal(got) || sameQuantity(textOf(want), textOf(got))
	case isContainer(got):
		text, _ := got.MarshalJSON()
		return sameWords(textOf(want), string(text))
	default:
		return mayBeRespelt(textOf(want), textOf(got))
	}
}

// coversItems reports whether each wanted item fits a live one of its own, in any order. The cloud
// may have added items, and dropped those that repeat another.
func coversItems(want, got resource.Value, fits func(i int, item, found resource.Value) bool) bool {
	var distinct []resource.Value
	for _, item := range want.Items() {
		if want.Len() <= got.Len() || !slices.ContainsFunc(distinct, item.Equal) {
			distinct = append(distinct, item)
		}
	}
	partners := matchItems(len(distinct), got.Len(), false, func(i, j int) bool { return fits(i, distinct[i], got.Index(j)) })
	return !slices.Contains(partners, unpaired)
}

// coversEntries reports whether each wanted entry fits the live one of its key, in any spelling.
func coversEntries(want, got resource.Value, fits func(key string, item, found resource.Value) bool) bool {
	for key, item := range want.Entries() {
		if !fits(key, item, got.Get(keyLike(key, got))) {
			return false
		}
	}
	return true
}

// keyLike returns the key of v that differs from the given one in no more than case and
// punctuation, or else the given one.
func keyLike(key string, v resource.Value) string {
	if v.Get(key).IsZero() {
		for other := range v.Entries() {
			if sameLetters(key, other) {
				return other
			}
		}
	}
	return key
}
