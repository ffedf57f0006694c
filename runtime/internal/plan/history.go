package plan

import "github.com/facetgen/facet/runtime/resource"

// Previous returns the [Input.Previous] for a resource that may have received any of several specs, which are
// listed oldest first. Those before the index sure are known to have been overwritten. The result has each
// field that any of them had, so that a removed one is cleared. A write-only field differs from spec if any
// value that the cloud may hold does.
func (p *Planner) Previous(spec resource.Value, earlier []resource.Value, sure int) resource.Value {
	var previous resource.Value
	for _, one := range earlier {
		previous = Fill(p.descriptor.Spec, previous, one)
	}
	for _, field := range p.descriptor.Spec.Fields {
		unread := func(v resource.Value) resource.Value {
			if field.WriteOnly {
				return v.Get(field.Name)
			}
			return onlyFields(&field.Type, v.Get(field.Name), isWriteOnly)
		}
		var held resource.Value
		for _, one := range earlier[min(sure, len(earlier)):] {
			if one.IsSet() && (!held.IsSet() || unread(held).Equal(unread(spec))) {
				held = one
			}
		}
		if held.IsSet() && !unread(held).Equal(unread(previous)) {
			previous = previous.With(field.Name, held.Get(field.Name))
		}
	}
	return previous
}

// Fill returns v with the fields of base that it lacks, at any depth of objects.
func Fill(o *resource.Object, v, base resource.Value) resource.Value {
	if !v.IsSet() {
		return base
	}
	if v.Kind() != resource.KindMap {
		return v
	}
	for name, item := range base.Entries() {
		switch field := o.Field(name); {
		case field == nil:
		case field.Type.Kind == resource.TypeObject:
			v = v.With(name, Fill(field.Type.Object, v.Get(name), item))
		case !v.Get(name).IsSet():
			v = v.With(name, item)
		}
	}
	return v
}

// WriteOnlyFields lists the top-level fields of a spec that hold a value which no read shows.
func (p *Planner) WriteOnlyFields(spec resource.Value) []resource.Path {
	var paths []resource.Path
	for _, field := range p.descriptor.Spec.Fields {
		item := spec.Get(field.Name)
		if !field.Control && item.IsSet() && (field.WriteOnly || onlyFields(&field.Type, item, isWriteOnly).IsSet()) {
			paths = append(paths, resource.PathOf(field.Name))
		}
	}
	return paths
}
