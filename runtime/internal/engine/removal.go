package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/facetgen/facet/runtime/internal/record"
	"github.com/facetgen/facet/runtime/lifecycle"
	"github.com/facetgen/facet/runtime/resource"
)

// planRemoval finds all resources that a deletion or a release covers, and starts on them.
func (s *stepper) planRemoval(ctx context.Context) error {
	found, err := s.surveyKnown(ctx)
	if err != nil {
		return err
	}
	byID := s.req.ID != "" || s.state.MayHaveResource() && s.state.Creation == nil
	if s.owner != "" && (!byID || len(found.owned) == 0 && s.req.Scan) {
		if err := s.searchForRemoval(ctx, found, byID); err != nil {
			return err
		}
	}
	if again, err := s.waitForMissing(found); again || err != nil {
		return err
	}
	s.resetMisses()
	s.out.Plan = &lifecycle.Plan{Action: lifecycle.ActionNone}
	doomed := make([]record.Instance, len(found.owned))
	for i, live := range found.owned {
		if doomed[i] = instanceOf(&s.state.Record, live); i == 0 {
			s.out.Plan = &lifecycle.Plan{Action: lifecycle.ActionDelete, ID: live.ID, Live: live}
		} else {
			s.out.Plan.Retire = append(s.out.Plan.Retire, live.ID)
		}
	}
	if len(doomed) > 0 {
		s.state.Instance = doomed[0]
	} else {
		s.warnIfAccountIsUnknown()
	}
	switch {
	case s.dry:
		return s.finish("planned")
	case s.req.Op == OpRelease:
		return s.removeOwner(ctx, found)
	}
	s.state.Retire = nil
	if named := slices.IndexFunc(doomed, func(one record.Instance) bool { return one.ID == s.name(s.req.Spec) }); named >= 0 {
		// The resource that the spec names is deleted last. Without it, a repeated deletion refuses to delete the others.
		doomed = slices.Concat(doomed[:named], doomed[named+1:], doomed[named:named+1])
	}
	for _, instance := range doomed {
		s.markForRetirement(instance)
	}
	s.state.Phase = lifecycle.PhaseDeleting
	return s.retire(ctx)
}

func (s *stepper) searchForRemoval(ctx context.Context, found *survey, byID bool) error {
	known := len(found.owned)
	if err := s.search(ctx, found); err != nil {
		return err
	}
	name := s.name(s.req.Spec)
	switch {
	case len(found.owned) == 0 && isAlive(found.namesake) && found.namesake.ID != s.state.ID:
		return s.conflictWith(found.namesake)
	case known == 0 && len(found.owned) > 0 && name != "" && !found.has(name) && !found.has(s.name(s.req.Previous)):
		// Two manifests may share an owner by mistake, so the owner alone is no reason to delete.
		return &misnamedError{found: found.owned[0], named: name}
	case !byID && len(found.owned) == 0 && !s.CanLocate(s.req.Spec):
		s.warnf("Only its id or its record finds a resource of this kind, so one that exists keeps running.")
	}
	found.missing, s.work.MayHaveOthers = found.missing || len(found.owned) == 0, len(found.owned) > 0
	return nil
}

// misnamedError says that the owner's resource is not the one that a deletion's spec names.
type misnamedError struct {
	found *lifecycle.Live
	named string
}

func (e *misnamedError) Error() string {
	return fmt.Sprintf("the spec names %s, which does not exist, but this owner has %s; nothing was deleted. To delete that one, name it by its id",
		e.named, e.found.ID)
}

func (e *misnamedError) Unwrap() error {
	return &lifecycle.ConflictError{ID: e.found.ID, Owner: e.found.Owner}
}

// Locate returns the resource that a request's id, record or owner leads to, as a deletion would
// find it. Without one, the error is [lifecycle.ErrNotFound].
func (e *Engine) Locate(ctx context.Context, req Request) (*lifecycle.Live, error) {
	req.Op = OpDelete
	outcome, err := e.loop(ctx, req, State{Record: req.Record}, true)
	if failed, ok := errors.AsType[*lifecycle.Error](err); ok {
		failed.Op = "get"
	}
	if err != nil {
		return nil, err
	}
	if outcome.Plan.Live == nil {
		return nil, e.fail("get", cmp.Or(req.ID, req.Record.ID), lifecycle.ErrNotFound)
	}
	return outcome.Plan.Live, nil
}

// CanLocate reports whether an owner key and a spec can lead to a resource without its id or record.
func (e *Engine) CanLocate(spec resource.Value) bool {
	return e.canFind() && !e.noOwnerTag || e.RecordsOwner() && e.name(e.normalizeSpec(spec)) != ""
}
