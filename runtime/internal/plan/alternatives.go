package plan

import (
	"encoding/base64"
	"slices"

	"github.com/facetgen/facet/runtime/resource"
)

func holdsObject(field *resource.Field) bool {
	return field.Type.Kind == resource.TypeObject || field.Type.Kind == resource.TypeJSON
}

// isChoice reports whether an object has the form of a choice, such as that between allow and
// block: two or more optional fields, which are all objects. Few schemas state that as a rule.
func isChoice(o *resource.Object) bool {
	options := 0
	for _, field := range o.Fields {
		if !field.Required {
			if options++; !holdsObject(field) {
				return false
			}
		}
	}
	return options >= 2
}

// excludedAlternatives returns the live fields of an object that must be removed, since the spec chooses
// another alternative.
func (c *comparison) excludedAlternatives(o *resource.Object, want, got resource.Value, at resource.Path) []*resource.Field {
	isNew := func(field *resource.Field) bool {
		return want.Get(field.Name).IsSet() && !got.Get(field.Name).IsSet() && !field.WriteOnly && !field.Control &&
			!c.matches(&field.Type, want.Get(field.Name), liveOrDefault(field, got), at.Key(field.Name))
	}
	if got.Len() == 0 || !slices.ContainsFunc(o.Fields, isNew) {
		return nil
	}
	switched := len(at) > 0 && isChoice(o) && switchesChoice(o, want, got)
	var excluded []*resource.Field
	for _, field := range o.Fields {
		if !field.Required && got.Get(field.Name).IsSet() && !want.Get(field.Name).IsSet() && !c.ignores(at.Key(field.Name)) &&
			(switched || c.approximate != nil && excludedByRule(o, field, want, got)) {
			excluded = append(excluded, field)
		}
	}
	return excluded
}

// switchesChoice reports whether the spec and the cloud each hold one option, and those differ. If the object
// has required fields, one of them must differ too, as a field such as "type" would.
func switchesChoice(o *resource.Object, want, got resource.Value) bool {
	var wanted, found []*resource.Field
	hasRequired, requiredChanges := false, false
	for _, field := range o.Fields {
		item, old := want.Get(field.Name), got.Get(field.Name)
		if field.Required {
			hasRequired, requiredChanges = true, requiredChanges || field.Type.Kind.IsScalar() && !item.Equal(old)
			continue
		}
		if item.IsSet() {
			wanted = append(wanted, field)
		}
		if old.IsSet() {
			found = append(found, field)
		}
	}
	return len(wanted) == 1 && len(found) == 1 && wanted[0] != found[0] && hasRequired == requiredChanges
}

// excludedByRule reports whether keeping a live field would break a rule that both sides obey.
func excludedByRule(o *resource.Object, field *resource.Field, want, got resource.Value) bool {
	merged := got
	for name, item := range want.Entries() {
		merged = merged.With(name, item)
	}
	return slices.ContainsFunc(o.Rules, func(rule resource.Rule) bool {
		breaks := func(v resource.Value) bool {
			holds, known := rule.Holds.Eval(v)
			return known && !holds
		}
		return !rule.Warning && !breaks(want) && !breaks(got) && breaks(merged) && breaks(want.With(field.Name, got.Get(field.Name)))
	})
}

// encodedSuffix ends the name of a field that holds another field's value in Base64. A read may show both, and
// a write takes only one.
const encodedSuffix = "Base64"

// withoutBase64Duplicates keeps one field of each pair such as "data" and "dataBase64". It keeps the one whose
// value want has. Otherwise it keeps the plain one, unless only the encoded one can hold the bytes.
func withoutBase64Duplicates(t *resource.Type, v, want resource.Value) resource.Value {
	declared := map[fieldText]bool{}
	visit(t, want, func(t *resource.Type, v resource.Value) {
		for name, item := range v.Entries() {
			if field := t.Object.Field(name); field != nil && item.Kind() == resource.KindString {
				declared[fieldText{field, item.AsString()}] = true
			}
		}
	})
	return dropBase64Duplicates(t, v, declared)
}

func dropBase64Duplicates(t *resource.Type, v resource.Value, declared map[fieldText]bool) resource.Value {
	switch {
	case t.Element().Kind != resource.TypeObject:
		return v
	case t.Kind.IsCollection():
		return v.MapItems(func(item resource.Value) resource.Value { return dropBase64Duplicates(t.Items, item, declared) })
	}
	for name, item := range v.Entries() {
		field, encoded := t.Object.Field(name), v.Get(name+encodedSuffix)
		twin := t.Object.Field(name + encodedSuffix)
		switch {
		case field == nil:
		case field.Type.Element().Kind == resource.TypeObject:
			v = v.With(name, dropBase64Duplicates(&field.Type, item, declared))
		case twin == nil, item.Kind() != resource.KindString, encoded.Kind() != resource.KindString:
		case declared[fieldText{field, item.AsString()}],
			!declared[fieldText{twin, encoded.AsString()}] && base64.StdEncoding.EncodeToString([]byte(item.AsString())) == encoded.AsString():
			v = v.With(twin.Name, unset)
		default:
			v = v.With(name, unset)
		}
	}
	return v
}
