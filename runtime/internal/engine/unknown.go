package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/facetgen/facet/runtime/lifecycle"
	"github.com/facetgen/facet/runtime/resource"
)

// PlanWithUnknowns is [Engine.Plan] for a spec with values that other operations have yet to produce. The
// request's own spec holds the present values, where they exist, and is used to find the resource.
func (e *Engine) PlanWithUnknowns(ctx context.Context, req Request, spec resource.Value, replace bool) (*lifecycle.Plan, error) {
	found, err := e.planPresent(ctx, req)
	if err != nil {
		return nil, err
	}
	if req.Spec = spec; replace {
		req.Replaces = found.ID
	}
	planned, err := e.Diff(req, found.Live)
	if err != nil {
		return nil, e.fail("plan", found.ID, err)
	}
	planned.Place, planned.Owner, planned.Retire = found.Place, found.Owner, found.Retire
	if planned.DeleteFirst = planned.DeleteFirst && planned.Action == lifecycle.ActionReplace; planned.Action == lifecycle.ActionReplace {
		heritage := e.carryOver(e.normalizeSpec(spec), e.inputFor(req, &req.Record, planned.Live).Previous, planned.Live)
		planned.Carried, planned.Lost = heritage.Carried, heritage.Lost
	} else if planned.Action == lifecycle.ActionCreate {
		return planned, e.CheckCreation(ctx, req, false)
	}
	return planned, nil
}

// planPresent finds the resource. Only the plan's ID, Live, Place, Owner and Retire are meaningful.
func (e *Engine) planPresent(ctx context.Context, req Request) (*lifecycle.Plan, error) {
	if !req.Spec.HasUnknown() {
		return e.Plan(ctx, req)
	}
	req.Op, req.Spec = OpDelete, WithoutUnknown(req.Spec)
	found, err := e.Plan(ctx, req)
	if misnamed, ok := errors.AsType[*misnamedError](err); ok {
		return &lifecycle.Plan{ID: misnamed.found.ID, Live: misnamed.found, Owner: req.Owner}, nil
	} else if is[*lifecycle.ConflictError](err) && req.ID == "" && req.Record.ID == "" {
		return &lifecycle.Plan{Owner: req.Owner}, nil // the name was only a guess
	}
	return found, err
}

// MayChange reports whether an update may change an output, given its present value. Where the driver
// does not say, only one that is made of the resource's id, as an ARN often is, is known to stay.
func (e *Engine) MayChange(planned *lifecycle.Plan, output string, value resource.Value) bool {
	if len(e.traits.Revises) > 0 {
		return slices.Contains(planned.Revises, output)
	}
	const separators = "/|:"
	text := cmp.Or(value.AsString(), value.String())
	before, found := strings.CutSuffix(text, planned.ID[strings.LastIndexAny(planned.ID, separators)+1:])
	return !found || before != "" && !strings.ContainsAny(before[len(before)-1:], separators)
}

// WithDefaultTags returns a spec with the tags that its resource is to have. Live may be unset.
func (e *Engine) WithDefaultTags(spec, live resource.Value) resource.Value {
	return e.planner.Tags.WithDefaults(spec, live)
}

// LocatesBy reports whether the value at a path of spec is needed to find the resource without a record.
func (e *Engine) LocatesBy(spec resource.Value, path resource.Path) bool {
	field := e.descriptor.Spec.Field(path[0].Key)
	if len(path) > 1 {
		return false
	}
	filled := spec.MapItems(func(v resource.Value) resource.Value {
		if v.IsUnknown() {
			return resource.String("1")
		}
		return v
	})
	if name := e.name(filled); name != "" {
		return name != e.name(filled.With(field.Name, resource.String("2")))
	}
	return field.Required && field.Immutable && !e.RecordsOwner()
}

// LocateOnly is [Engine.Locate] for a caller that needs the owner's one resource, alive.
func (e *Engine) LocateOnly(ctx context.Context, req Request) (*lifecycle.Live, error) {
	req.Op = OpDelete
	found, err := e.Plan(ctx, req)
	switch {
	case err != nil:
		return nil, err
	case !isAlive(found.Live):
		return nil, e.fail("get", found.ID, lifecycle.ErrNotFound)
	case len(found.Retire) > 0 && found.ID != req.Record.ID:
		return nil, fmt.Errorf("its owner has %s and %s; apply its manifest to keep one", found.ID, strings.Join(found.Retire, ", "))
	}
	return found.Live, nil
}

// WithoutUnknown leaves out each top-level field that is not resolved, for a request that only finds or deletes a resource.
func WithoutUnknown(spec resource.Value) resource.Value {
	return spec.MapItems(func(field resource.Value) resource.Value {
		if field.HasUnknown() {
			return resource.Value{}
		}
		return field
	})
}
