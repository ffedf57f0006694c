package plan

import "github.com/facetgen/facet/runtime/resource"

// WithPresets returns a canonical object in which each unset field holds its preset, if it has one.
func WithPresets(o *resource.Object, v resource.Value) resource.Value {
	if v.Kind() != resource.KindMap {
		return v
	}
	for _, field := range o.Fields {
		item := v.Get(field.Name)
		if !item.IsSet() && field.Preset.IsSet() {
			item = field.Preset
			v = v.With(field.Name, item)
		}
		if item.IsSet() && field.Type.Element().Object != nil {
			v = v.With(field.Name, presetsIn(&field.Type, item))
		}
	}
	return v
}

func presetsIn(t *resource.Type, v resource.Value) resource.Value {
	if t.Items == nil {
		return WithPresets(t.Object, v)
	}
	return v.MapItems(func(item resource.Value) resource.Value { return presetsIn(t.Items, item) })
}
