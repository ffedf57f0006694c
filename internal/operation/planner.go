package operation

import (
	"context"
	"errors"
	"slices"

	"github.com/facetgen/facet/runtime/lifecycle"
	"github.com/facetgen/facet/runtime/resource"
)

// Diff plans against a stored resource, of which ID and Spec suffice, without calling the
// cloud. Nil means that there is none. The request's spec is not validated, and may hold
// unknown values, each of which is a change.
func (e *Engine) Diff(req Request, live *lifecycle.Live) (*lifecycle.Plan, error) {
	req = e.normalize(req)
	if live == nil {
		return e.creationPlan(req), nil
	}
	stored := *live
	stored.Spec = e.tags.hide(e.descriptor.Spec.Normalize(live.Spec))
	plan, _, err := e.diff(req, &stored, true)
	return plan, err
}

// Resolve returns what spec means for live at this moment; see [lifecycle.Resolver].
func (e *Engine) Resolve(ctx context.Context, spec resource.Value, live *lifecycle.Live) (resource.Value, error) {
	resolved := spec
	err := e.retry(ctx, func(ctx context.Context) (err error) {
		resolved, err = e.resolve(ctx, spec, live)
		return err
	})
	return resolved, err
}

func (e *Engine) resolve(ctx context.Context, spec resource.Value, live *lifecycle.Live) (resource.Value, error) {
	resolver, ok := As[lifecycle.Resolver](e.driver)
	if !ok || live == nil {
		return spec, nil
	}
	resolved, err := resolver.Resolve(ctx, spec, asReported(live))
	if errors.Is(err, errors.ErrUnsupported) {
		return spec, nil
	}
	return e.descriptor.Spec.Normalize(resolved), e.classify(err)
}

func (e *Engine) normalize(req Request) Request {
	req.Spec, req.Previous = e.descriptor.Spec.Normalize(req.Spec), e.descriptor.Spec.Normalize(req.Previous)
	return req
}

func (e *Engine) creationPlan(req Request) *lifecycle.Plan {
	plan := &lifecycle.Plan{Action: lifecycle.ActionCreate}
	spec := e.tags.withDefaults(req.Spec, resource.Value{})
	for _, field := range e.descriptor.Spec.Fields {
		if item := spec.Get(field.Name); item.IsSet() && !field.Control {
			plan.Changes = append(plan.Changes, lifecycle.Change{Path: resource.PathOf(field.Name), New: item})
		}
	}
	return plan
}

func (e *Engine) comparison(req Request) *comparison {
	c := &comparison{ignore: req.Ignore}
	c.comparer, _ = As[lifecycle.Comparer](e.driver)
	if e.tags.field != nil {
		c.unordered = &e.tags.field.Type
	}
	return c
}

// diff returns the plan for an existing resource, and the spec that it aims at, with
// removals and default tags spelled out.
func (e *Engine) diff(req Request, live *lifecycle.Live, withWriteOnly bool) (*lifecycle.Plan, resource.Value, error) {
	gone := removal{comparison: e.comparison(req)}
	want := e.tags.withDefaults(gone.object(e.descriptor.Spec, req.Spec, req.Previous, nil), live.Spec)
	d := differ{comparison: gone.comparison}
	if withWriteOnly {
		d.previous = req.Previous
	}
	d.object(e.descriptor.Spec, want, live.Spec, nil, false)
	for i, change := range d.changes {
		if !change.Replace && slices.ContainsFunc(gone.reset, func(p resource.Path) bool { return p.Covers(change.Path) }) {
			d.changes[i].Reason = reasonRemoved
		}
	}
	plan := &lifecycle.Plan{
		ID: live.ID, Live: live, Changes: d.changes, Removed: gone.kept,
		DeleteFirst: e.mustDeleteFirst(req.Spec, live.ID),
		Adopt:       req.Owner != "" && e.RecordsOwner() && live.Owner != lifecycle.OwnerTag(req.Owner),
	}
	if reviewer, ok := As[lifecycle.Reviewer](e.driver); ok && len(plan.Changes)+len(plan.Removed) > 0 {
		plan.Live = withDriversRaw(live)
		if err := reviewer.Review(plan, req.Spec); err != nil {
			return nil, want, err
		}
		plan.Live = live
	}
	plan.Action = actionOf(plan, req)
	return plan, want, nil
}

func actionOf(plan *lifecycle.Plan, req Request) lifecycle.Action {
	switch {
	case req.Replaces != "" && req.Replaces == plan.ID, slices.ContainsFunc(plan.Changes, func(c lifecycle.Change) bool { return c.Replace }):
		return lifecycle.ActionReplace
	case len(plan.Changes) > 0, req.Force:
		return lifecycle.ActionUpdate
	default:
		return lifecycle.ActionNone
	}
}

// mustDeleteFirst is false only where the old and the new resource are known to be able to coexist.
func (e *Engine) mustDeleteFirst(spec resource.Value, id string) bool {
	if name := e.name(spec); name != "" {
		return name == id
	}
	_, searchable := As[lifecycle.Finder](e.driver)
	_, named := As[lifecycle.Namer](e.driver)
	return !searchable || named && spec.HasUnknown()
}

func (e *Engine) name(spec resource.Value) string {
	if namer, ok := As[lifecycle.Namer](e.driver); ok && spec.IsSet() {
		return namer.Name(spec)
	}
	return ""
}

// updateRequest lays a plan's changes over the live spec. Owner is already spelled as a tag.
func (e *Engine) updateRequest(req Request, plan *lifecycle.Plan, want resource.Value, owner string) lifecycle.UpdateRequest {
	update := lifecycle.UpdateRequest{Live: asReported(plan.Live), Changes: plan.Changes, Force: req.Force, Owner: owner}
	c, target := e.comparison(req), plan.Live.Spec
	for _, field := range e.descriptor.Spec.Fields {
		item := want.Get(field.Name)
		if field.Control || field.WriteOnly || update.Changed(field.Name) || project(&field.Type, item, isWriteOnly).IsSet() {
			item = c.overlay(&field.Type, item, target.Get(field.Name), resource.PathOf(field.Name), true)
			target = target.With(field.Name, item)
		}
	}
	for _, change := range plan.Changes {
		if !want.At(change.Path).IsSet() { // a reviewer's own change
			target = withAt(target, change.Path, change.New)
		}
	}
	if !plan.Adopt {
		req.Origin = "" // it stays as it is
	}
	update.Spec = e.withOrigin(e.tags.withHidden(target, update.Live.Spec, owner), req.Origin)
	e.tags.describeUpdate(&update)
	return update
}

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
