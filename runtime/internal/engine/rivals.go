package engine

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/facetgen/facet/runtime/lifecycle"
	"github.com/facetgen/facet/runtime/wait"
)

// Two runs of one owner may each make a resource, since no cloud lets them take a lock. Both follow
// the same rule: the older resource stays, and each run deletes only the duplicate that it has made
// itself. Then it goes on with the one that stays, or fails if that cannot have its spec.

// compareAge orders resources in the same way for every run: the oldest first.
func compareAge(a, b *lifecycle.Live) int {
	return cmp.Or(a.Created.Compare(b.Created), strings.Compare(a.ID, b.ID))
}

// findRivals searches anew, and returns the owner's resources that the operation does not know, the
// oldest first. One from before the operation, which a stale search hid, is marked for deletion instead.
func (s *stepper) findRivals(ctx context.Context) ([]*lifecycle.Live, error) {
	var found survey
	var err error
	if s.req.Op == OpApply && (s.work.Created || s.name(s.req.Spec) == "") {
		err = s.searchOthers(ctx, &found, newListing)
	}
	var rivals []*lifecycle.Live
	for _, other := range found.owned {
		switch {
		case !isAlive(other), other.ID == s.state.ID, s.isRetiring(other.ID):
		case s.isOlderThanOperation(other) && s.mayDestroy():
			s.markForRetirement(instanceOf(&s.state.Record, other))
		default:
			rivals = append(rivals, other)
		}
	}
	slices.SortFunc(rivals, compareAge)
	return rivals, err
}

// isOwnCreation reports whether this operation created the resource, so that nothing can depend on it yet.
func (s *stepper) isOwnCreation(own *lifecycle.Live) bool {
	return s.work.Created && !s.isOlderThanOperation(own)
}

// giveWayToOlder starts to delete the operation's new resource if another run created one first. It returns
// true if the caller must end the step.
func (s *stepper) giveWayToOlder(ctx context.Context, own *lifecycle.Live) (bool, error) {
	if s.req.Alone || !s.isOwnCreation(own) {
		return false, nil
	}
	rivals, err := s.findRivals(ctx)
	if err != nil || len(rivals) == 0 || compareAge(rivals[0], own) > 0 {
		return false, err
	}
	return true, s.withdrawFor(rivals[0])
}

// settleRivals searches a last time for resources that another run has created, and decides which one stays.
// It returns true if the caller must end the step.
func (s *stepper) settleRivals(ctx context.Context, own *lifecycle.Live) (bool, error) {
	if s.out.Plan != nil || !s.work.MayHaveOthers && (!s.work.Created || s.req.Alone) {
		return false, nil
	}
	rivals, err := s.findRivals(ctx)
	if err != nil {
		return true, err
	}
	for _, rival := range rivals {
		if !s.isOwnCreation(own) {
			s.warnf("This owner also has %s, which another run may be working on. If it stays, the next apply deletes one of the two.", rival.ID)
			continue
		}
		isSteady, err := s.isSteady(ctx, rival)
		isOlder := compareAge(rival, own) < 0
		switch {
		case err != nil:
			return true, err
		case (!isSteady || !isOlder) && s.waitBriefly("another run has made a resource too; waiting for it to give way"):
			return true, nil
		case isSteady:
			return true, s.withdrawFor(rival)
		case !s.mayDestroy():
			s.warnf("Another run of this owner has made %s, which is not steady, and stays since nothing may be deleted here.", rival.ID)
		}
		s.markForRetirement(instanceOf(&s.state.Record, rival))
	}
	return false, nil
}

func (s *stepper) isSteady(ctx context.Context, live *lifecycle.Live) (bool, error) {
	seen, err := s.Engine.observe(ctx, lifecycle.WaitRequest{Live: live, Since: s.now, Now: s.now})
	return seen.Verdict == wait.Done, err
}

// withdrawFor deletes the operation's own resource in favour of another run's.
func (s *stepper) withdrawFor(rival *lifecycle.Live) error {
	own := s.state.Instance
	s.retireFirst(own)
	s.makeCurrent(rival)
	s.work.progress, s.work.Rival, s.out.Applied = progress{Withdrawing: true}, rival.ID, false
	return s.pause(lifecycle.PhaseDeleting, 0, "another run has made "+rival.ID+"; deleting the duplicate "+own.ID)
}

// waitForNewerRun pauses, and returns true, before a steady resource is deleted in favour of an older one. The
// run that created the newer one may be about to delete the older one, and is given time to act first.
func (s *stepper) waitForNewerRun(ctx context.Context, doomed *lifecycle.Live) (bool, error) {
	if s.req.Alone || !s.work.Steady || s.work.Created || !doomed.Created.After(s.state.Created) || s.state.Created.IsZero() {
		return false, nil
	}
	isSteady, err := s.isSteady(ctx, doomed)
	return err == nil && isSteady && s.waitBriefly("waiting in case another run is at work on "+doomed.ID), err
}
