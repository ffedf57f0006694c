package resource

import "time"

// Normalize returns a canonical tree with one spelling for each meaning: aliases
// are resolved, timestamps are in UTC and nulls are gone. Sensitive fields are
// marked secret. It adds no default and keeps the order of sets.
func (o *Object) Normalize(v Value) Value {
	if v.kind != KindMap {
		return v
	}
	fields := make(map[string]Value, len(v.fields))
	for name, item := range v.fields {
		field := o.Field(name)
		if field == nil || !item.IsSet() {
			continue
		}
		if item = field.Type.Normalize(item); field.Sensitive {
			item = item.Secret()
		}
		fields[name] = item
	}
	return Map(fields).markedLike(v)
}

// Normalize is [Object.Normalize] for one value of the type.
func (t *Type) Normalize(v Value) Value {
	switch t.Kind {
	case TypeString:
		if value, ok := t.Aliases[v.text]; ok && v.kind == KindString {
			return String(value).markedLike(v)
		}
	case TypeTimestamp:
		if instant, err := time.Parse(time.RFC3339, v.text); err == nil {
			return Time(instant).markedLike(v)
		}
	case TypeObject:
		return t.Object.Normalize(v)
	case TypeList, TypeSet, TypeMap:
		return v.MapItems(func(item Value) Value {
			if t.Kind == TypeMap && !item.IsSet() {
				return Value{}
			}
			return t.Items.Normalize(item)
		})
	case TypeInteger, TypeNumber, TypeBoolean, TypeJSON:
	}
	return v
}
