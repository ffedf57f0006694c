package engine

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/facetgen/facet/runtime/internal/record"
	"github.com/facetgen/facet/runtime/lifecycle"
	"github.com/facetgen/facet/runtime/resource"
)

var unset resource.Value

// plan finds the resource, and decides what to do about it.
func (s *stepper) plan(ctx context.Context) error {
	found, err := s.surveyKnown(ctx)
	if err != nil {
		return err
	}
	if again, err := s.waitForMissing(found); again || err != nil {
		return err
	}
	if s.req.Op == OpUpdate || s.req.Op == OpClaim {
		return s.planInPlace(ctx, found)
	}
	chosen, err := s.choose(ctx, found)
	switch {
	case err != nil:
	case chosen != nil && chosen.Action != lifecycle.ActionReplace:
		if s.req.Scan && s.req.ID == "" && s.req.Op == OpApply { // a run without the record may have left one
			err = s.searchOthers(ctx, found, recentListing)
		}
	default:
		s.work.MayHaveOthers = s.work.MayHaveOthers || s.state.ID == ""
		if err = s.search(ctx, found); err == nil {
			chosen, err = s.choose(ctx, found)
		}
	}
	switch {
	case err != nil:
		return err
	case s.req.Op == OpWait && chosen == nil:
		return fmt.Errorf("nothing has been applied for %s: %w", s.req.Owner, lifecycle.ErrNotFound)
	case s.req.Op == OpWait:
		s.keepResource(chosen.Plan, found)
		return s.beginWait(ctx, chosen.Live)
	case chosen != nil && chosen.Action != lifecycle.ActionReplace:
		s.keepResource(chosen.Plan, found)
		return s.carryOut(ctx, chosen)
	case chosen == nil && s.req.ID != "" && !s.req.Pinned && s.req.ID != s.state.Adopted && s.state.ID == "":
		return fmt.Errorf("%s: %w; take the id out to create a new resource", s.req.ID, lifecycle.ErrNotFound)
	default:
		return s.planCreation(ctx, chosen, found)
	}
}

// waitForMissing pauses, and reports true, while something that was not found may still turn up.
func (s *stepper) waitForMissing(found *survey) (bool, error) {
	// To replay the same creation is safe, and the quickest way to its result.
	replays := found.unresolved && s.req.Op.writesSpec() && s.replaysTokens() && s.state.Creation.Root == s.rootToken()
	switch {
	case found.unresolved && !replays:
		return s.awaitLostCreation()
	case found.missing:
		return s.waitOutAbsence(0), nil
	default:
		return false, nil
	}
}

// choose returns the plan for the first owned resource that needs no replacement. If all need one, it prefers
// the resource whose name the successor needs, and then the first. It returns nil if none is alive.
func (s *stepper) choose(ctx context.Context, found *survey) (*assessment, error) {
	var first *assessment
	for _, live := range found.owned {
		if !isAlive(live) {
			continue
		}
		one, err := s.assess(ctx, live, found.untagged == live.ID)
		if err != nil || one.Action != lifecycle.ActionReplace {
			return one, err
		}
		if first == nil || one.DeleteFirst && !first.DeleteFirst {
			first = one
		}
	}
	return first, nil
}

// assess plans for one resource, with the spec resolved and with what the operation has already written.
func (s *stepper) assess(ctx context.Context, live *lifecycle.Live, untagged bool) (*assessment, error) {
	req := s.requestFor(untagged)
	var err error
	if req.Spec, err = s.resolve(ctx, req.Spec, live); err != nil {
		return nil, err
	}
	a, err := s.diff(req, &s.state.Record, live, s.work.wrote() && !s.lacksLateFields())
	if err == nil && a.Action == lifecycle.ActionReplace && req.Replaces != live.ID && s.lacksSpec(live) {
		return nil, fmt.Errorf("the driver reports none of the fields of %s, so each apply would replace it; "+
			"its Read must put them in Live.Spec, under the schema's names", live.ID)
	}
	return a, err
}

// requestFor returns the request without the parts that the operation has already carried out. For a resource
// whose tags are not visible yet, it also leaves out the owner and the tags.
func (s *stepper) requestFor(untagged bool) Request {
	req := s.req
	if s.work.Created {
		req.Previous = unset // it was the spec of the replaced resource
	}
	if s.work.Created || s.work.Rival != "" && s.work.Rival == req.Replaces {
		req.Replaces = ""
	}
	req.Force = req.Force && !s.work.wrote()
	if tags := s.planner.Tags.Field(); untagged && tags != nil && s.RecordsOwner() {
		req.Owner, req.Ignore = "", append(slices.Clip(req.Ignore), resource.PathOf(tags.Name))
	}
	return req
}

// lacksSpec reports whether a read has none of the schema's fields, although it must have some.
func (e *Engine) lacksSpec(live *lifecycle.Live) bool {
	fields := e.descriptor.Spec.Fields
	return slices.ContainsFunc(fields, func(f *resource.Field) bool { return f.Required && !f.WriteOnly && !f.Control }) &&
		!slices.ContainsFunc(fields, func(f *resource.Field) bool { return live.Spec.Get(f.Name).IsSet() })
}

func (s *stepper) planInPlace(ctx context.Context, found *survey) error {
	if len(found.owned) == 0 {
		return fmt.Errorf("%s: %w", cmp.Or(s.req.ID, s.state.ID), lifecycle.ErrNotFound)
	}
	live := found.owned[0]
	if s.makeCurrent(live); !isAlive(live) {
		return fmt.Errorf("it is being deleted: %w", lifecycle.ErrNotFound)
	}
	if s.req.Op == OpClaim {
		if err := s.writeOwner(ctx, live, s.owner); err != nil || s.state.Pending != "" {
			return err
		}
		return s.finish("owner recorded")
	}
	a, err := s.assess(ctx, live, false)
	if err != nil {
		return err
	}
	if s.out.Plan = a.Plan; a.Action == lifecycle.ActionReplace {
		return &lifecycle.ReplaceError{Plan: a.Plan}
	}
	return s.carryOut(ctx, a)
}

// keepResource makes the plan's resource the current one on record, and marks the owner's other resources for
// deletion.
func (s *stepper) keepResource(planned *lifecycle.Plan, found *survey) {
	s.resetMisses()
	// What the survey did not find has gone, or is someone else's by now.
	s.state.Retire = slices.DeleteFunc(s.state.Retire, func(other record.Instance) bool { return !found.has(other.ID) })
	var others []string
	for _, other := range found.owned {
		if other.ID == planned.ID || !isAlive(other) {
			continue
		}
		others = append(others, other.ID)
		if s.mayDestroy() || other.ID == s.state.ID && s.req.Op != OpCreate {
			s.markForRetirement(instanceOf(&s.state.Record, other))
		}
	}
	s.makeCurrent(planned.Live)
	if s.mayDestroy() {
		planned.Retire = s.state.RetireIDs()
	} else if len(others) > 0 && s.req.Op == OpApply {
		s.warnf("This owner also has %s, which keeps running since nothing may be deleted here.", strings.Join(others, ", "))
	}
}

func (s *stepper) mayDestroy() bool { return s.req.Op == OpApply && !s.req.NoReplace }

// carryOut starts the update or the wait of a plan that needs no new resource.
func (s *stepper) carryOut(ctx context.Context, a *assessment) error {
	s.out.Plan, s.state.Creation = a.Plan, nil
	if s.dry {
		return s.finish("planned")
	}
	if err := s.refuseFailedRelease(ctx, a.Plan); err != nil {
		return err
	}
	switch {
	case s.waitOutStaleMatch(a.Plan):
		s.out.Plan = nil
		return nil
	case a.Action == lifecycle.ActionUpdate, a.Adopt:
		return s.prepareUpdate(a)
	default:
		return s.beginWait(ctx, a.Live)
	}
}

func (s *stepper) beginWait(ctx context.Context, live *lifecycle.Live) error {
	s.state.Phase, s.work.Since, s.work.FirstReadChecked = lifecycle.PhaseWaiting, s.now, true
	return s.judgeRead(ctx, live)
}

// sinceWrite is the time since the last write, or since the wait began.
func (s *stepper) sinceWrite() time.Duration { return s.now.Sub(s.work.Since) }
