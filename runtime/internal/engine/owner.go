package engine

import (
	"context"

	"github.com/facetgen/facet/runtime/internal/record"
	"github.com/facetgen/facet/runtime/lifecycle"
	"github.com/facetgen/facet/runtime/resource"
)

func (s *stepper) removeOwner(ctx context.Context, found *survey) error {
	s.out.Plan = nil
	for _, live := range found.owned {
		if isAlive(live) && s.owns(live) {
			if err := s.writeOwner(ctx, live, ""); err != nil || s.state.Pending != "" {
				return err
			}
		}
	}
	s.state.Record = record.Record{}
	return s.finish("released")
}

// writeOwner changes only the resource's owner, to the given tag value. An empty one removes the owner.
func (s *stepper) writeOwner(ctx context.Context, live *lifecycle.Live, owner string) error {
	if !s.RecordsOwner() || live.Owner == owner {
		return nil
	}
	resent, complete := s.writeOnlyValues(live)
	if !complete {
		return nil // the update would drop a write-only value, which is worse than an outdated tag
	}
	s.work.Since = s.now
	_, err := s.send(ctx, s.updateRequest(Request{}, &lifecycle.Plan{Live: live}, resent, owner))
	if err == nil {
		live.Owner, s.state.Written = owner, s.now.UTC()
	}
	return err
}

// writeOnlyValues returns the fields that a whole update must send again, and whether sending
// them leaves the resource as it is.
func (s *stepper) writeOnlyValues(live *lifecycle.Live) (resent resource.Value, complete bool) {
	if !s.traits.WholeUpdates {
		return unset, true
	}
	if !s.req.Spec.IsSet() || s.req.Spec.HasUnknown() {
		return unset, false
	}
	return s.planner.FieldsToResend(s.req.Spec, live.Spec)
}
