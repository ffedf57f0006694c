package engine

import (
	"context"
	"errors"
	"slices"

	"github.com/facetgen/facet/runtime/internal/ability"
	"github.com/facetgen/facet/runtime/internal/plan"
	"github.com/facetgen/facet/runtime/internal/record"
	"github.com/facetgen/facet/runtime/lifecycle"
	"github.com/facetgen/facet/runtime/resource"
)

// assessment is the plan for an existing resource, with what the engine needs to carry it out.
type assessment struct {
	*lifecycle.Plan
	input plan.Input
	// want, doubtful and withheld are those of [plan.Difference].
	want     resource.Value
	doubtful []resource.Path
	withheld []lifecycle.Change
}

// ReasonUnstated is the reason of a lost value, in a plan of [Engine.Diff], that [Engine.CarriedValues] would
// keep.
const ReasonUnstated = "the spec does not state it"

// Diff plans against a stored resource, of which ID and Spec suffice, without calling the
// cloud. Nil means that there is none. The request's spec is not validated, and may hold
// unknown values, each of which is a change.
//
// It serves front ends that order a replacement themselves, so a replacement carries nothing over,
// and lists all that it loses. [Engine.CheckCreation] says whether the successor can be made.
func (e *Engine) Diff(req Request, live *lifecycle.Live) (*lifecycle.Plan, error) {
	req = e.normalize(req)
	if live == nil {
		return e.planner.Creation(req.Spec), nil
	}
	stored := *live
	stored.Spec = e.planner.Tags.Hide(e.descriptor.Spec.Normalize(live.Spec))
	words := e.wordingFor(req, &stored)
	a, err := e.diff(req, &req.Record, &stored, false)
	if err != nil {
		return nil, words.error(err)
	}
	if a.Action == lifecycle.ActionReplace {
		heritage := e.carryOver(req.Spec, a.input.Previous, &stored)
		for _, change := range heritage.Carried {
			a.Lost = append(a.Lost, lifecycle.Change{Path: change.Path, Old: change.New, Reason: ReasonUnstated})
		}
		a.Lost = append(a.Lost, heritage.Lost...)
	}
	a.Warnings = words.texts(a.Warnings)
	return a.Plan, nil
}

// Resolve returns what spec means for live at this moment; see [lifecycle.Resolver].
func (e *Engine) Resolve(ctx context.Context, spec resource.Value, live *lifecycle.Live) (resource.Value, error) {
	resolved := spec
	err := e.retry(ctx, func(ctx context.Context) (err error) {
		resolved, err = e.resolve(ctx, plan.WithPresets(e.descriptor.Spec, spec), live)
		return err
	})
	return resolved, err
}

func (e *Engine) resolve(ctx context.Context, spec resource.Value, live *lifecycle.Live) (resource.Value, error) {
	resolver, ok := ability.As[lifecycle.Resolver](e.driver)
	if !ok || live == nil {
		return spec, nil
	}
	timer := e.startCall(ctx)
	resolved, err := resolver.Resolve(timer.ctx, spec, asReported(live))
	if err = e.endCall(timer, err); errors.Is(err, errors.ErrUnsupported) {
		return spec, nil
	}
	return e.descriptor.Spec.Normalize(resolved), err
}

func (e *Engine) normalize(req Request) Request {
	req.Spec, req.Previous = e.normalizeSpec(req.Spec), e.normalizeSpec(req.Previous)
	return req
}

// diff plans for an existing resource. Written says that the spec has just been sent. If the driver's
// reviewer refuses the plan, it is returned with that error.
func (e *Engine) diff(req Request, r *record.Record, live *lifecycle.Live, written bool) (*assessment, error) {
	in := e.inputFor(req, r, live)
	in.Written = written
	difference := e.planner.Diff(in, live.Spec)
	a := &assessment{input: in, want: difference.Want, doubtful: difference.Doubtful, withheld: difference.Withheld, Plan: &lifecycle.Plan{
		ID: live.ID, Live: withDriversRaw(live), Changes: difference.Changes, Removed: difference.Removed, Warnings: difference.Warnings,
		DeleteFirst: e.mustDeleteFirst(req.Spec, live.ID),
		Adopt:       req.Owner != "" && e.RecordsOwner() && (live.Owner != lifecycle.OwnerTag(req.Owner) || e.lacksOrigin(req, live)),
	}}
	if a.Adopt || !e.RecordsOwner() && r.ID == "" && !written {
		a.Warnings = append(a.Warnings, e.WarnOfAdoption(live)...)
	}
	var err error
	if reviewer, ok := ability.As[lifecycle.Reviewer](e.driver); ok && len(a.Changes)+len(a.Removed) > 0 {
		err = reviewer.Review(a.Plan, req.Spec)
	}
	a.Action = actionOf(a.Plan, req)
	if a.Action == lifecycle.ActionUpdate && (req.Force || e.planner.MakesRevision(a.Changes)) {
		a.Revises = e.traits.Revises
	}
	if warner, ok := ability.As[ability.UpdateWarner](e.driver); ok && a.Action == lifecycle.ActionUpdate {
		ends := warner.WarnOfUpdate(a.Plan, req.Spec)
		a.Warnings, a.Disruptive = append(a.Warnings, ends...), len(ends) > 0
	}
	if a.Action != lifecycle.ActionReplace && !in.Previous.IsSet() && !req.Force {
		for _, path := range e.planner.WriteOnlyFields(req.Spec) {
			a.Warnings = append(a.Warnings, field(path)+" cannot be compared: the cloud never returns it, and there is no record of "+
				"what was sent. To send it, force an update.")
		}
	}
	a.Live = live
	return a, err
}

func actionOf(planned *lifecycle.Plan, req Request) lifecycle.Action {
	switch {
	case req.Replaces != "" && req.Replaces == planned.ID, slices.ContainsFunc(planned.Changes, func(c lifecycle.Change) bool { return c.Replace }):
		return lifecycle.ActionReplace
	case len(planned.Changes) > 0, req.Force:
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
	_, searchable := ability.As[lifecycle.Finder](e.driver)
	return !searchable || e.isNamed() && spec.HasUnknown()
}

func (e *Engine) name(spec resource.Value) string {
	if namer, ok := ability.As[lifecycle.Namer](e.driver); ok && spec.IsSet() {
		return namer.Name(spec)
	}
	return ""
}

// updateRequest lays a plan's changes over the live spec. Owner is already spelled as a tag.
func (e *Engine) updateRequest(req Request, planned *lifecycle.Plan, want resource.Value, owner string) lifecycle.UpdateRequest {
	update := e.planner.UpdateRequest(planned, asReported(planned.Live), want, req.Ignore, plan.Marks{Owner: owner, Origin: req.Origin})
	update.Force = req.Force
	return update
}

// Inputs returns the spec that a user would write for a live resource; see [plan.Planner.Inputs].
func (e *Engine) Inputs(live *lifecycle.Live) resource.Value { return e.planner.Inputs(live) }

// Lingering returns the removed fields that keep their values; see [plan.Planner.Lingering].
func (e *Engine) Lingering(planned *lifecycle.Plan) []resource.Path {
	return e.planner.Lingering(planned)
}
