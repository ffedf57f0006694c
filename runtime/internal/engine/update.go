package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/facetgen/facet/runtime/internal/ability"
	"github.com/facetgen/facet/runtime/internal/digest"
	"github.com/facetgen/facet/runtime/internal/plan"
	"github.com/facetgen/facet/runtime/lifecycle"
	"github.com/facetgen/facet/runtime/resource"
)

// prepareUpdate pauses, so that the intent is stored before the cloud hears of it.
func (s *stepper) prepareUpdate(a *assessment) error {
	s.expectChanges(a)
	s.noteAttempt()
	return s.pause(lifecycle.PhaseUpdating, 0, "updating")
}

// expectChanges notes the old values, so that a read from before the update is known as one.
func (s *stepper) expectChanges(a *assessment) {
	if s.work.OldValues == nil {
		s.work.OldValues = map[string]string{}
	}
	for _, change := range a.Changes {
		switch old := a.Live.Spec.At(change.Path); {
		case plan.IsWriteOnly(change), old.HasSecret(), change.New.HasSecret():
		case touches(a.doubtful, change.Path) && !s.state.Applied.At(change.Path).IsSet():
			s.work.OldValues[change.Path.String()] = ""
		default:
			s.work.OldValues[change.Path.String()] = fingerprint(old)
		}
	}
}

func fingerprint(v resource.Value) string { return digest.Of(v.String())[:8] }

func (s *stepper) update(ctx context.Context) error {
	live, namesake, err := s.readCurrent(ctx)
	if err != nil || namesake == nil && (live == nil || s.mayPredateCreation(live)) && s.waitOutAbsence(0) {
		return err
	}
	if !isAlive(live) {
		return s.replan(fmt.Errorf("it was deleted before it could be updated: %w", lifecycle.ErrNotFound))
	}
	s.resetMisses()
	s.out.Live = live
	if s.isForeign(live) && !s.req.TakeOver || s.isLaterNamesake(live) {
		return s.conflictWith(live)
	}
	a, err := s.assess(ctx, live, false)
	switch {
	case err != nil:
		return err
	case a.Action == lifecycle.ActionReplace:
		return s.pause(lifecycle.PhasePlanning, s.req.Poll, "it has changed meanwhile")
	case s.waitOutStaleMatch(a.Plan):
		return nil
	case !a.Adopt && (a.Action == lifecycle.ActionNone || len(a.Changes) == 0 && s.hasNewRevision(live)):
		// An attempt whose answer was lost got through.
		s.work.Since = cmp.Or(s.work.Since, s.now)
		return s.handleUpdateResult(ctx, lifecycle.Result{})
	case s.work.RevisionBefore != "" && !s.hasNewRevision(live) && s.waitBriefly("the update got no answer; looking whether it arrived"):
		return nil // the read may be stale, and a second attempt would then store a second revision
	case live.Status == lifecycle.Busy:
		return s.pause(lifecycle.PhaseUpdating, s.req.Poll, "waiting until it can be changed")
	}
	s.expectChanges(a)
	s.work.Since, s.work.UpdateCompleted = s.now, false
	req := s.updateRequest(s.req, a.Plan, a.want, cmp.Or(s.owner, live.Owner))
	req.Force = req.Force && !s.work.wrote()
	result, err := s.send(ctx, req)
	s.work.Cursor = cmp.Or(result.Cursor, s.work.Cursor)
	if err == nil {
		s.forgetSentPaths(a.Plan)
	} else if errors.Is(err, ability.ErrUnanswered) && len(a.Revises) > 0 {
		s.work.RevisionBefore, s.work.WaitingFor = s.revisionOf(live), ""
	}
	if errors.Is(err, lifecycle.ErrNotFound) {
		return s.replan(err)
	} else if err != nil || s.state.Pending != "" {
		return err
	}
	return s.handleUpdateResult(ctx, result)
}

// revisionOf returns a digest of the outputs that change with each revision.
func (e *Engine) revisionOf(live *lifecycle.Live) string {
	var outputs []resource.Value
	for _, name := range e.traits.Revises {
		outputs = append(outputs, live.Outputs.Get(name))
	}
	return fingerprint(resource.List(outputs...))
}

// hasNewRevision reports whether a revision has been stored since an update got no answer.
func (s *stepper) hasNewRevision(live *lifecycle.Live) bool {
	return s.work.RevisionBefore != "" && s.work.RevisionBefore != s.revisionOf(live)
}

// replan starts an apply over if its plan came from a read of a resource that was already being deleted. Any
// other operation fails with err.
func (s *stepper) replan(err error) error {
	if s.req.Op != OpApply || s.work.wrote() && !s.work.DeletedAnother || s.work.Replanned >= mostPlans {
		return err
	}
	err = s.startOver("it is being deleted")
	s.out.After = s.req.Poll
	return err
}

func (s *stepper) send(ctx context.Context, req lifecycle.UpdateRequest) (lifecycle.Result, error) {
	req.Token = s.writeToken(req.Live.ID, req.Spec.String())
	switch result, err := call(ctx, s.Engine, s.driver.Update, req); {
	case errors.Is(err, lifecycle.ErrTokenUsed):
		s.work.Spent++
		return result, lifecycle.Retryable(err, 0)
	case err == nil && result.Pending != "":
		return result, s.awaitPending(result)
	default:
		return result, err
	}
}

// handleUpdateResult records that the cloud has accepted the update, and begins the wait.
func (s *stepper) handleUpdateResult(ctx context.Context, result lifecycle.Result) error {
	s.work.Updates++
	s.work.RevisionBefore = ""
	s.work.Cursor = cmp.Or(result.Cursor, s.work.Cursor)
	if result.Live != nil && len(s.stalePaths(s.view(result.Live))) > 0 {
		s.work.UpdateCompleted = true // the answer itself has the old value
	}
	s.noteAccepted()
	s.state.Phase, s.work.FirstReadChecked = lifecycle.PhaseWaiting, false
	return s.await(ctx)
}
