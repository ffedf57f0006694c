package aws

import (
	"context"
	"slices"

	"github.com/facetgen/facet/runtime/lifecycle"
	"github.com/facetgen/facet/runtime/resource"
)

// Update changes the tags first, so that an adopted resource has its owner even if
// the rest fails.
func (d *driver[Client, Raw]) Update(ctx context.Context, req lifecycle.UpdateRequest) (lifecycle.Result, error) {
	result := lifecycle.Result{ID: req.Live.ID}
	call, args, err := d.on(req.Live)
	if err != nil {
		return result, err
	}
	call.Spec, call.Changes, call.Force, call.Result = req.Spec, req.Changes, req.Force, &result
	if err := d.updateTags(ctx, req, call, args); err != nil {
		return result, d.classify(err, "update")
	}
	for i, update := range d.binding.Updates {
		// The first operation, or its hook, also serves what no operation has a member for.
		if !slices.ContainsFunc(update.Fields, func(field string) bool { return req.Changed(field) }) &&
			(i > 0 || !req.Force && !d.changesUnbound(req)) {
			continue
		}
		if _, err := d.run(ctx, update.Operation, call, d.sent(update, req), args); err != nil {
			return result, d.classify(err, "update")
		}
	}
	return result, nil
}

func (d *driver[Client, Raw]) changesUnbound(req lifecycle.UpdateRequest) bool {
	tags := d.binding.Tags
	return slices.ContainsFunc(d.binding.Descriptor.Spec.Fields, func(field *resource.Field) bool {
		return req.Changed(field.Name) && field.Name != tags.Field && tags.Keys[field.Name] == "" &&
			!slices.ContainsFunc(d.binding.Updates, func(u Update[Client, Raw]) bool { return slices.Contains(u.Fields, field.Name) })
	})
}

// sent returns the part of the target that goes into an update's request.
func (d *driver[Client, Raw]) sent(update Update[Client, Raw], req lifecycle.UpdateRequest) resource.Value {
	fields := map[string]resource.Value{}
	for _, name := range update.Fields {
		field, value, changed := d.binding.Descriptor.Spec.Field(name), req.Spec.Get(name), req.Changed(name)
		if changed && !value.IsSet() {
			value = cleared(field.Type.Kind)
		}
		if changed || field.Control || slices.Contains(update.Always, name) {
			fields[name] = value
		}
	}
	for _, group := range update.Together {
		if !slices.ContainsFunc(group, func(name string) bool { return fields[name].IsSet() }) {
			continue
		}
		for _, name := range group {
			if !fields[name].IsSet() {
				fields[name] = req.Spec.Get(name)
			}
		}
	}
	return resource.Map(fields)
}

// cleared returns what stands for a removed value, since leaving it out would keep it.
func cleared(kind resource.TypeKind) resource.Value {
	switch kind {
	case resource.TypeList, resource.TypeSet:
		return resource.List()
	case resource.TypeMap, resource.TypeObject:
		return resource.Map(nil)
	default:
		return resource.Value{}
	}
}
