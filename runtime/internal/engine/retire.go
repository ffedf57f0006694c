package engine

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"

	"github.com/facetgen/facet/runtime/internal/ability"
	"github.com/facetgen/facet/runtime/internal/record"
	"github.com/facetgen/facet/runtime/lifecycle"
	"github.com/facetgen/facet/runtime/resource"
	"github.com/facetgen/facet/runtime/wait"
)

// isSameResource reports whether a read is of the resource that was marked, and not of a later namesake.
func (s *stepper) isSameResource(marked record.Instance, live *lifecycle.Live) bool {
	lostTag := marked.Tagged && live.Owner == "" && isAlive(live) && s.RecordsOwner()
	mayBeNamesake := lostTag && live.Created.IsZero() && s.isNamed()
	return marked.Is(live) && !mayBeNamesake
}

// retire deletes the first resource in the record's Retire list, or waits until it is gone.
func (s *stepper) retire(ctx context.Context) error {
	if len(s.state.Retire) == 0 {
		return s.continueAfterDeletions(ctx, nil)
	}
	doomed := s.state.Retire[0]
	live, err := s.read(ctx, doomed.ID)
	if err != nil || (live == nil || s.mayPredateCreation(live) || isEarlier(live, doomed)) && !s.work.DeleteSent && s.waitOutAbsence(0) {
		return err
	}
	switch {
	case live == nil, live.Status == lifecycle.Deleted && doomed.Is(live):
		return s.handleGone(ctx, live)
	case s.belongsToAnother(doomed, live):
		return s.handleGone(ctx, nil)
	case live.Status == lifecycle.Deleting && s.skipsDeletionWait():
		return s.handleGone(ctx, live)
	case live.Status == lifecycle.Deleting, s.work.DeleteSent && s.sinceWrite() < s.traits.Consistency:
		s.resetMisses()
		s.out.Live, s.work.DeleteSent = live, true
		s.work.DeleteShown = s.work.DeleteShown || live.Status == lifecycle.Deleting
		return s.awaitDeletion(ctx, lifecycle.PhaseDeleting, live)
	}
	if waits, err := s.waitForNewerRun(ctx, live); waits || err != nil {
		return err
	}
	if done, err := s.checkSuccessorExists(ctx); done || err != nil {
		return err
	}
	s.resetMisses()
	s.out.Live, s.work.Since, s.work.Cursor = live, s.now, ""
	s.work.DeletedAnother = s.work.DeletedAnother || s.work.Steady || s.work.Withdrawing
	result, err := call(ctx, s.Engine, s.driver.Delete, lifecycle.DeleteRequest{
		Live: asReported(live), Spec: s.deletionSpec(doomed, live), Token: s.writeToken(live.ID),
	})
	return s.handleDeleteResult(ctx, result, err)
}

// belongsToAnother reports whether a resource has the id of one that is marked for deletion, but must be
// spared: it is a later one with the same name, or has another owner by now.
func (s *stepper) belongsToAnother(doomed record.Instance, live *lifecycle.Live) bool {
	// Without a time of creation, a resource that is alive again after its deletion showed is a new one.
	revived := s.work.DeleteShown && isAlive(live) && live.Created.IsZero() && s.sinceWrite() >= s.traits.Consistency
	return !s.isSameResource(doomed, live) || revived || s.isForeign(live) && !s.req.TakeOver
}

// checkSuccessorExists reads the resource that is to stay, before another is deleted in its favour. It returns
// true if the caller must end the step.
func (s *stepper) checkSuccessorExists(ctx context.Context) (done bool, err error) {
	if !s.work.Steady && !s.work.Withdrawing {
		return false, nil
	}
	live, namesake, err := s.readCurrent(ctx)
	switch {
	case err != nil:
		return true, err
	case namesake == nil && (live == nil || s.mayPredateCreation(live)) && s.waitOutAbsence(0):
		return true, nil
	case isAlive(live) && (!s.isForeign(live) || s.req.TakeOver):
		s.out.Live = live
		return false, nil
	case s.work.Withdrawing, s.work.DeletedAnother, !s.work.wrote():
		return true, s.startOver(s.state.ID + " has gone meanwhile")
	default:
		return true, overtaken(s.state.ID + " was deleted or taken over before it could replace " + strings.Join(s.state.RetireIDs(), ", "))
	}
}

func (s *stepper) skipsDeletionWait() bool { return s.req.Op == OpDelete && s.req.Wait == WaitNever }

// deletionSpec adds the fields that the cloud never returns to the live spec.
func (s *stepper) deletionSpec(doomed record.Instance, live *lifecycle.Live) resource.Value {
	spec := live.Spec
	sources := []resource.Value{s.req.Previous, s.req.Spec}
	if !s.req.Spec.IsSet() {
		sources = s.specsOf(&s.state.Record, doomed, s.req)
	}
	for _, f := range s.descriptor.Spec.Fields {
		for _, source := range sources {
			// A secret on record is only a digest.
			if item := source.Get(f.Name); item.IsSet() && (f.Control || f.WriteOnly) && (s.req.Spec.IsSet() || !item.HasSecret()) {
				spec = spec.With(f.Name, item)
			}
		}
	}
	if s.work.Withdrawing {
		return s.DiscardSpec(spec)
	}
	return spec
}

// DiscardSpec returns the spec with which to delete a resource that never served, so that nothing of it is left.
func (e *Engine) DiscardSpec(spec resource.Value) resource.Value {
	if discarder, ok := ability.As[ability.Discarder](e.driver); ok {
		return discarder.DiscardSpec(spec)
	}
	return spec
}

// handleDeleteResult handles the answer to a deletion, or to a poll of one.
func (s *stepper) handleDeleteResult(ctx context.Context, result lifecycle.Result, err error) error {
	switch {
	case errors.Is(err, lifecycle.ErrNotFound):
		return s.handleGone(ctx, s.out.Live)
	case errors.Is(err, lifecycle.ErrTokenUsed):
		s.work.Spent++
		return lifecycle.Retryable(err, 0)
	case err != nil:
		return err
	case s.skipsDeletionWait(), result.Live != nil && result.Live.Status == lifecycle.Deleted:
		return s.handleGone(ctx, s.out.Live)
	}
	s.work.DeleteSent, s.work.Cursor = true, result.Cursor
	if result.Pending != "" {
		return s.awaitPending(result)
	}
	return s.retire(ctx)
}

// awaitDeletion observes a resource that is being deleted, and pauses in the given phase until it is gone.
func (s *stepper) awaitDeletion(ctx context.Context, phase lifecycle.Phase, live *lifecycle.Live) error {
	seen, err := s.observe(ctx, live, true)
	if phase != lifecycle.PhaseDeleting {
		s.work.Cursor = "" // it is about another resource than the next wait
	}
	switch {
	case err != nil:
		return err
	case seen.Verdict == wait.Failed:
		return &lifecycle.FailedError{Message: cmp.Or(seen.Message, "it cannot be deleted"), Diagnoses: seen.Diagnoses}
	case seen.Verdict == wait.Done && live.Status == lifecycle.Deleting && phase == lifecycle.PhaseDeleting:
		return s.handleGone(ctx, live)
	case phase != lifecycle.PhaseDeleting:
		return s.pause(phase, s.req.Poll, "waiting until the earlier "+live.ID+" is gone")
	case live.Status != lifecycle.Deleting:
		return s.pause(phase, s.req.Poll, "waiting for the deletion to show")
	default:
		return s.pause(phase, s.req.Poll, cmp.Or(seen.Message, "deleting"))
	}
}

// handleGone removes the first resource from the record's Retire list. Last is its last read, or nil.
func (s *stepper) handleGone(ctx context.Context, last *lifecycle.Live) error {
	if s.state.ID == s.state.Retire[0].ID && !s.work.Steady {
		s.state.Instance = record.Instance{}
	}
	s.resetMisses()
	s.state.Retire = s.state.Retire[1:]
	s.work.DeleteSent, s.work.DeleteShown, s.work.OwnsPending, s.work.Cursor, s.work.Diagnoses, s.work.Since = false, false, false, "", nil, time.Time{}
	if len(s.state.Retire) > 0 && s.deletesAll() {
		return s.pause(lifecycle.PhaseDeleting, 0, "deleting "+s.state.Retire[0].ID)
	}
	return s.continueAfterDeletions(ctx, last)
}

// deletesAll reports whether the whole Retire list is to be deleted now. It is false while a deletion only
// frees a name or removes a duplicate, since the other resources may be the only ones that serve traffic.
func (s *stepper) deletesAll() bool { return s.req.Op == OpDelete || s.work.Steady }

// continueAfterDeletions takes the operation's next action, once nothing more is to be deleted now.
func (s *stepper) continueAfterDeletions(ctx context.Context, last *lifecycle.Live) error {
	switch {
	case s.req.Op == OpDelete:
		return s.finishDeletion(ctx)
	case s.work.Withdrawing:
		return s.startOver("going on with " + s.state.ID)
	case !s.work.Steady:
		return s.prepareCreation(tokenAfter(s.rootToken(), cmp.Or(last, &lifecycle.Live{ID: s.work.Replaced.ID, Created: s.work.Started})))
	}
	// The deletions took time, in which another run may have changed or deleted what stays.
	s.work.DeletedAnother = true
	if done, err := s.checkSuccessorExists(ctx); done || err != nil {
		return err
	}
	if done, err := s.verify(ctx, s.out.Live); done || err != nil {
		return err
	}
	if done, err := s.settleRivals(ctx, s.out.Live); done || err != nil {
		return err
	}
	if s.replacesOthers() {
		return s.pause(lifecycle.PhaseDeleting, 0, "deleting "+s.state.Retire[0].ID)
	}
	s.out.Applied = true
	return s.finish("replaced")
}

// finishDeletion searches once more, now that reads have had time to catch up.
func (s *stepper) finishDeletion(ctx context.Context) error {
	if s.work.MayHaveOthers && !s.skipsDeletionWait() {
		var found survey
		if _, err := s.find(ctx, "", &found); err != nil {
			return err
		}
		s.work.MayHaveOthers = false
		for _, other := range found.owned {
			if isAlive(other) {
				s.markForRetirement(instanceOf(&s.state.Record, other))
			}
		}
	}
	if len(s.state.Retire) > 0 {
		return s.pause(lifecycle.PhaseDeleting, 0, "deleting "+s.state.Retire[0].ID)
	}
	s.state.Record = record.Record{}
	return s.finish("deleted")
}
