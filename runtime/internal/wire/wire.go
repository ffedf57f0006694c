// Package wire converts between a resource's values and the JSON documents of
// APIs that take a whole resource, whose properties match its fields one to one.
package wire

import (
	"slices"
	"strconv"
	"strings"

	"github.com/facetgen/facet/runtime/resource"
)

// Codec knows each field's place in a document.
type Codec struct {
	places map[*resource.Field][]string
	usual  func(field string) string
}

// New returns the codec of a kind. Places maps the dotted path of a field or an
// output to the nested keys of its property; one path to a shared type's field
// serves for all. Every other field's property is named by usual.
func New(d *resource.Descriptor, places map[string][]string, usual func(field string) string) *Codec {
	c := &Codec{places: map[*resource.Field][]string{}, usual: usual}
	for path, keys := range places {
		for _, root := range []*resource.Object{d.Spec, d.Outputs} {
			if field := FieldAt(root, resource.PathOf(strings.Split(path, ".")...)); field != nil {
				c.places[field] = keys
			}
		}
	}
	return c
}

// FieldAt returns the field that a path ends in, or nil. It passes through lists by itself.
func FieldAt(o *resource.Object, path resource.Path) *resource.Field {
	var field *resource.Field
	for _, step := range path {
		next := o.Field(step.Key)
		switch {
		case step.IsIndex, next == nil && field != nil && field.Type.Kind == resource.TypeMap:
		case next == nil:
			return nil
		default:
			field, o = next, next.Type.Element().Object
		}
	}
	return field
}

// Place returns the nested keys of a field's property.
func (c *Codec) Place(field *resource.Field) []string {
	if keys, ok := c.places[field]; ok {
		return keys
	}
	return []string{c.usual(field.Name)}
}

// Encode returns the document for an object's value, without the control fields
// and, at any depth, those that omit selects. Omit may be nil.
func (c *Codec) Encode(o *resource.Object, v resource.Value, omit func(*resource.Field) bool) resource.Value {
	document := resource.Map(nil)
	for _, field := range o.Fields {
		if item := v.Get(field.Name); item.IsSet() && !field.Control && (omit == nil || !omit(field)) {
			document = document.WithPath(c.Place(field), c.encode(&field.Type, item, omit))
		}
	}
	return document
}

func (c *Codec) encode(t *resource.Type, v resource.Value, omit func(*resource.Field) bool) resource.Value {
	switch {
	case t.Kind == resource.TypeObject:
		return c.Encode(t.Object, v, omit)
	case t.Kind.IsCollection():
		return v.MapItems(func(item resource.Value) resource.Value { return c.encode(t.Items, item, omit) })
	default:
		return v
	}
}

// Decode returns an object's value from a document. It passes over properties
// that no field stands for, and values that cannot be of their field's type.
func (c *Codec) Decode(o *resource.Object, document resource.Value) resource.Value {
	fields := map[string]resource.Value{}
	if o != nil {
		for _, field := range o.Fields {
			if item := document.Get(c.Place(field)...); item.IsSet() && !field.WriteOnly && !field.Control {
				fields[field.Name] = c.decode(&field.Type, item)
			}
		}
	}
	return resource.Map(fields)
}

// decode is lenient, as handlers often answer with "5" for 5, or with an object for its text.
func (c *Codec) decode(t *resource.Type, v resource.Value) resource.Value {
	isText := v.Kind() == resource.KindString
	switch t.Kind {
	case resource.TypeJSON:
		return v
	case resource.TypeString, resource.TypeTimestamp:
		if text, err := v.MarshalJSON(); !isText && err == nil {
			return resource.String(string(text))
		}
		return v
	case resource.TypeBoolean:
		if b, err := strconv.ParseBool(v.AsString()); err == nil {
			return resource.Bool(b)
		}
	default:
	}
	if isText {
		v = ParseText(v)
	}
	switch kind := v.Kind(); {
	case t.Kind == resource.TypeObject && kind == resource.KindMap:
		return c.Decode(t.Object, v)
	case t.Kind == resource.TypeMap && kind == resource.KindMap:
		return v.MapItems(func(item resource.Value) resource.Value { return c.decode(t.Items, item) })
	case t.Kind.IsCollection() && t.Kind != resource.TypeMap && kind == resource.KindList:
		var items []resource.Value
		for _, item := range v.Items() {
			if decoded := c.decode(t.Items, item); item.IsSet() && decoded.IsSet() {
				items = append(items, decoded)
			}
		}
		return resource.List(items...)
	case t.Kind == resource.TypeBoolean && kind == resource.KindBool, t.Kind == resource.TypeInteger && kind == resource.KindInt,
		t.Kind == resource.TypeNumber && (kind == resource.KindInt || kind == resource.KindNumber):
		return v
	default:
		return resource.Value{}
	}
}

// ParseText returns the JSON that a string holds, and any other value as it is.
func ParseText(v resource.Value) resource.Value {
	var parsed resource.Value
	if parsed.UnmarshalJSON([]byte(v.AsString())) == nil {
		return parsed
	}
	return v
}

// HoldsWriteOnly reports whether a field's value sets a write-only field, itself or inside.
func HoldsWriteOnly(field *resource.Field, v resource.Value) bool {
	return v.IsSet() && (field.WriteOnly || holdsWriteOnly(&field.Type, v))
}

func holdsWriteOnly(t *resource.Type, v resource.Value) bool {
	for _, item := range v.Items() {
		if t.Items != nil && holdsWriteOnly(t.Items, item) {
			return true
		}
	}
	for key, item := range v.Entries() {
		if field := t.Object.Field(key); field != nil && HoldsWriteOnly(field, item) || t.Items != nil && holdsWriteOnly(t.Items, item) {
			return true
		}
	}
	return false
}

// ResendsWriteOnly reports whether a kind has a write-only field that an update can carry.
func ResendsWriteOnly(d *resource.Descriptor) bool {
	seen := map[*resource.Object]bool{nil: true}
	var search func(o *resource.Object) bool
	search = func(o *resource.Object) bool {
		if seen[o] {
			return false
		}
		seen[o] = true
		return slices.ContainsFunc(o.Fields, func(field *resource.Field) bool {
			return !field.Immutable && !field.Control && (field.WriteOnly || search(field.Type.Element().Object))
		})
	}
	return search(d.Spec)
}
