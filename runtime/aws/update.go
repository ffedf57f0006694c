package aws

import (
	"context"
	"slices"
	"strings"

	"github.com/facetgen/facet/runtime/aws/internal/failure"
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
		if len(update.Revises) > 0 {
			return result, d.classify(d.revise(ctx, update, req, call, args), "update")
		}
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

// revise stores the whole target as a new revision, unless only tags change.
func (d *driver[Client, Raw]) revise(ctx context.Context, update Update[Client, Raw], req lifecycle.UpdateRequest, call Call[Client, Raw], args Args) error {
	tags := d.binding.Tags
	if !req.Force && !slices.ContainsFunc(req.Changes, func(change lifecycle.Change) bool { return change.Path[0].Key != tags.Field }) {
		return nil
	}
	spec, err := tags.store(req.Spec)
	if err != nil {
		return err
	}
	for key := range spec.Get(tags.Field).Entries() {
		if strings.HasPrefix(strings.ToLower(key), reservedTagPrefix) { // only AWS may write those
			spec = spec.WithPath([]string{tags.Field, key}, resource.Value{})
		}
	}
	if spec.Get(tags.Field).Len() == 0 { // some APIs refuse an empty list
		spec = spec.With(tags.Field, resource.Value{})
	}
	// Without a token, only the engine may repeat the call, since it first reads whether that is needed.
	args.Token, args.once = req.Token, !update.takesToken
	_, err = d.run(ctx, update.Operation, call, spec, args)
	if args.once && failure.IsServerFault(err) {
		return failure.Unanswered(err)
	}
	return err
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
