package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/facetgen/facet/runtime/internal/ability"
	"github.com/facetgen/facet/runtime/internal/plan"
	"github.com/facetgen/facet/runtime/internal/record"
	"github.com/facetgen/facet/runtime/lifecycle"
	"github.com/facetgen/facet/runtime/resource"
)

// planCreation plans a new resource, and starts to create it. Old is the plan for the resource to replace, or
// nil.
func (s *stepper) planCreation(ctx context.Context, old *assessment, found *survey) error {
	if s.req.Op == OpCreate {
		old = nil
	}
	if old != nil && found.has(s.work.Rival) {
		return overtaken("another run of this owner has made " + s.work.Rival + " with a different spec")
	}
	if ended := s.hasEnded(); ended != "" && old == nil {
		s.warnf("%s", ended)
		s.state.Instance, s.out.Plan = record.Instance{}, &lifecycle.Plan{Action: lifecycle.ActionNone}
		return s.finish("it has ended")
	} else if ended != "" {
		return fmt.Errorf("nothing can replace %s: %s", old.ID, ended)
	}
	planned, carried := s.planSuccessor(old)
	spec, namesake := plan.Fill(s.descriptor.Spec, s.req.Spec, carried), found.namesake
	if name := s.name(spec); name != s.name(s.req.Spec) { // a carried value, such as a cluster, is part of the name
		var err error
		if namesake, err = s.read(ctx, name); err != nil {
			return err
		}
		planned.DeleteFirst = old != nil && name == old.ID
	}
	if isAlive(namesake) && (!found.has(namesake.ID) || s.req.Op == OpCreate) {
		return s.conflictWith(namesake)
	}
	if old == nil {
		s.warnIfAccountIsUnknown()
		if s.state.Instance = (record.Instance{}); len(s.state.Retire) == 0 {
			s.state.Place = s.place
		}
		s.setTimeout(s.timeouts().Create)
	} else {
		s.keepResource(planned, found)
		s.setTimeout(s.timeouts().Create, s.timeouts().Delete)
	}
	if s.out.Plan = planned; old != nil && s.req.NoReplace {
		return &lifecycle.ReplaceError{Plan: planned}
	}
	if err := s.descriptor.Validate(s.req.Spec); old != nil && err != nil {
		return err // a successor inherits no violation, since the cloud may refuse it
	}
	deletesFirst := old != nil && (planned.DeleteFirst || isAlive(namesake))
	if err := s.checkSuccessor(ctx, s.req.Naming, spec, deletesFirst); err != nil {
		return err
	}
	if s.dry {
		return s.finish("planned")
	}
	if old != nil {
		if err := s.refuseFailedRelease(ctx, planned); err != nil {
			return err
		}
		s.work.Replaced = identity{ID: old.ID, Created: old.Live.Created}
	}
	if namesake != nil && namesake.Status == lifecycle.Deleting {
		return s.awaitDeletion(ctx, lifecycle.PhasePlanning, namesake)
	}
	s.state.Carried, s.work.Diagnoses = carried, nil
	if !deletesFirst {
		return s.prepareCreation(tokenAfter(found.token, namesake))
	}
	// Only the resource that has the name is deleted now. The others may be the only ones that serve traffic.
	holder := s.state.Instance
	if isAlive(namesake) {
		holder = instanceOf(&s.state.Record, namesake)
	}
	s.retireFirst(holder)
	s.state.Creation = nil
	return s.pause(lifecycle.PhaseDeleting, 0, "deleting "+holder.ID+", to replace it")
}

func (s *stepper) hasEnded() string {
	if ender, ok := ability.As[ability.Ender](s.driver); ok {
		return ender.HasEnded(s.req.Spec, s.now)
	}
	return ""
}

// planSuccessor returns the plan for a new resource, and the values that it takes over: from the one
// that it replaces, or from one that an earlier run deleted for it.
func (s *stepper) planSuccessor(old *assessment) (planned *lifecycle.Plan, carried resource.Value) {
	var heritage plan.Inheritance
	switch {
	case old != nil:
		planned, heritage = old.Plan, s.carryOver(s.req.Spec, old.input.Previous, old.Live)
	case s.state.Carried.IsSet():
		planned, heritage = s.planner.Creation(s.req.Spec), s.carryOver(s.req.Spec, unset, &lifecycle.Live{Spec: s.state.Carried})
	default:
		return s.planner.Creation(s.req.Spec), unset
	}
	planned.Carried, planned.Lost = heritage.Carried, heritage.Lost
	if s.state.Creation != nil {
		return planned, s.state.Carried // a replay must send what the first attempt did
	}
	return planned, heritage.Values
}

// CarriedValues returns the values that a successor with the request's spec takes over from a stored resource.
// A front end that orders a replacement itself passes them on as [record.Record.Carried].
func (e *Engine) CarriedValues(req Request, stored *lifecycle.Live) resource.Value {
	req = e.normalize(req)
	return e.carryOver(req.Spec, e.inputFor(req, &req.Record, stored).Previous, stored).Values
}

// Name returns the id that a spec gives its resource, or "" if the cloud chooses it.
func (e *Engine) Name(spec resource.Value) string { return e.name(e.descriptor.Spec.Normalize(spec)) }

func (e *Engine) carryOver(spec, previous resource.Value, live *lifecycle.Live) plan.Inheritance {
	filter, filters := ability.As[ability.CarryFilter](e.driver)
	return e.planner.CarryOver(plan.Succession{
		Spec: spec, Previous: previous, Live: live,
		Derived: func(path resource.Path) bool { return filters && filter.Derives(path, spec, withDriversRaw(live)) },
		Refusals: func(spec resource.Value) int {
			return len(e.descriptor.Spec.Validate(spec)) + len(e.creationViolations(spec)) + len(e.latePaths(spec))
		},
	})
}

func (e *Engine) creationViolations(spec resource.Value) []resource.Violation {
	if checker, ok := ability.As[ability.CreationChecker](e.driver); ok {
		return checker.CheckCreation(spec)
	}
	return nil
}

// checkSuccessor returns an error if the cloud is known to refuse a creation with the spec. If probe is set,
// it also reads the cloud to find out.
func (e *Engine) checkSuccessor(ctx context.Context, naming resource.Naming, spec resource.Value, probe bool) error {
	if violations := slices.Clone(e.creationViolations(spec)); len(violations) > 0 {
		for i, violation := range violations {
			violations[i].Path = e.descriptor.Spec.ExportPath(naming, violation.Path)
			violations[i].Message = e.descriptor.Spec.Spell(naming, violation.Message)
		}
		return &resource.ValidationError{Resource: e.descriptor.Name, Violations: violations}
	}
	prober, ok := ability.As[ability.CreationProber](e.driver)
	if !ok || !probe || spec.HasUnknown() {
		return nil
	}
	timer := e.startCall(ctx)
	if err := e.endCall(timer, prober.ProbeCreation(timer.ctx, spec)); err != nil && !isRetryable(err) && ctx.Err() == nil {
		// The cause is only quoted, since what was not found is not this resource.
		return errors.New("nothing was deleted, since the new resource would be refused: " + err.Error())
	} else if err != nil {
		return err
	}
	return nil
}

// CheckCreation returns an error if the cloud is known to refuse a new resource with the request's spec. It
// serves front ends that order replacements themselves. Set probe before a replacement that deletes first, so
// that it also reads the cloud.
func (e *Engine) CheckCreation(ctx context.Context, req Request, probe bool) error {
	req = e.normalize(req)
	return e.wordingFor(req, nil).error(e.retry(ctx, func(ctx context.Context) error {
		if placer, ok := ability.As[ability.Placer](e.driver); ok {
			if err := checkPlace("what the spec names", placer.PlaceOfSpec(req.Spec), placer.Place(ctx)); err != nil {
				return err
			}
		}
		return e.checkSuccessor(ctx, req.Naming, req.Spec, probe)
	}))
}
