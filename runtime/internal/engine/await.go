package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/facetgen/facet/runtime/internal/ability"
	"github.com/facetgen/facet/runtime/lifecycle"
	"github.com/facetgen/facet/runtime/wait"
)

// await reads the resource once, and decides whether the operation is done, has failed or must wait.
func (s *stepper) await(ctx context.Context) error {
	live, namesake, err := s.readCurrent(ctx)
	if err != nil {
		return err
	}
	if namesake != nil {
		return s.replan(overtaken(s.state.ID + " was deleted, and another resource has its name"))
	}
	if s.state.Creation != nil && s.work.Created && live != nil {
		if settled, err := s.confirmCreation(ctx, live); settled || err != nil {
			return err
		}
	}
	if !isAlive(live) {
		return s.handleMissing(ctx, live)
	}
	s.state.ID = live.ID
	return s.judgeRead(ctx, live)
}

// confirmCreation checks that a creation made a new resource. A cloud may instead answer with the resource
// from an earlier use of the same client token. It returns true if the caller must end the step.
func (s *stepper) confirmCreation(ctx context.Context, live *lifecycle.Live) (settled bool, err error) {
	named := s.state.Creation.Name != ""
	switch {
	case named && isAlive(live) && s.isForeign(live):
		s.forgetNewResource()
		s.state.Creation = nil
		return true, s.conflictWith(live)
	case named && !isAlive(live) && s.sinceWrite() < s.traits.Consistency:
		return false, nil // it may be the last holder of the name, in a stale read
	case named && !isAlive(live), s.isForeign(live):
		return true, s.nextToken(live.ID)
	case !isAlive(live):
		if isNew, err := s.isNewButEnded(ctx, live); err != nil {
			return true, err
		} else if !isNew {
			return true, s.nextToken(live.ID)
		}
	}
	s.state.Creation, s.state.Carried = nil, unset
	return false, nil
}

// isNewButEnded reports whether a deleted resource was made by this creation, and not by an earlier use of its
// token. Planning has already skipped the token of each earlier resource that a search can find.
func (s *stepper) isNewButEnded(ctx context.Context, live *lifecycle.Live) (bool, error) {
	if live.Created.IsZero() {
		return false, nil
	}
	if live.Created.After(s.work.Since) {
		return true, nil
	}
	if s.isOlderThanOperation(live) {
		// With this machine's clock ahead of the cloud's, each new one would look old.
		const skew, enough = 5 * time.Minute, 20
		return s.now.Sub(live.Created) < skew && s.state.Creation.Spent >= enough, nil
	}
	byToken, err := s.find(ctx, s.state.Creation.Token, &survey{})
	return byToken[s.state.Creation.Token] != nil, err
}

// handleMissing deals with a resource that is absent or deleted when it should be coming up.
func (s *stepper) handleMissing(ctx context.Context, live *lifecycle.Live) error {
	// Once a read has shown the new resource, its time of creation tells it from the name's last holder.
	isEarly := live == nil || s.work.Created && s.name(s.req.Spec) != "" && s.state.Created.IsZero()
	if isEarly && s.work.wrote() && s.sinceWrite() < s.traits.Consistency {
		s.waitOutAbsence(s.traits.Consistency)
		return s.pause(lifecycle.PhaseWaiting, cmp.Or(s.out.After, s.req.Poll), "not visible yet")
	}
	if (live == nil || s.mayPredateCreation(live)) && s.waitOutAbsence(0) {
		return nil
	}
	if live == nil {
		return s.replan(lifecycle.ErrNotFound)
	}
	s.out.Live = live
	seen, err := s.observe(ctx, live, false)
	if err != nil {
		return err
	}
	if seen.Verdict == wait.Done && s.work.Created { // it has ended as intended, as a one-time fleet does
		if len(s.state.Retire) > 0 {
			s.warnf("%s has already ended, so %s keeps running.", live.ID, strings.Join(s.state.RetireIDs(), ", "))
		}
		s.noteApplied(unset)
		return s.finish(seen.Message)
	}
	if seen.Verdict != wait.Failed || seen.Message == "" {
		seen.Message = "it is " + string(live.Status)
	}
	return s.replan(&lifecycle.FailedError{Message: seen.Message, Diagnoses: seen.Diagnoses})
}

// judgeRead asks the driver's waiter about a resource that is alive, and checks that the read shows the last
// write.
func (s *stepper) judgeRead(ctx context.Context, live *lifecycle.Live) error {
	s.makeCurrent(live)
	s.out.Applied = s.req.Op.writesSpec()
	stale := s.stalePaths(live)
	if len(stale) == 0 {
		s.resetMisses()
	}
	if len(stale) == 0 && !s.work.FirstReadChecked && s.req.Op.writesSpec() {
		if done, err := s.checkFirstRead(ctx, live); done || err != nil {
			return err
		}
	}
	seen := wait.Observation{Verdict: wait.Done, Message: "written"}
	// Without a cursor, a waiter would take an old read for the deployment to follow.
	if s.waits() && (len(stale) == 0 || s.work.Cursor != "") {
		var err error
		if seen, err = s.observe(ctx, live, false); err != nil {
			return err
		}
		s.out.Observed = seen
	}
	switch {
	case seen.Verdict == wait.Failed:
		s.noteFailure(seen.Message, seen.Diagnoses)
		return &lifecycle.FailedError{Message: cmp.Or(seen.Message, "it will not become steady"), Diagnoses: seen.Diagnoses}
	case seen.Verdict != wait.Done:
		return s.pause(lifecycle.PhaseWaiting, s.req.Poll, seen.Message)
	case len(stale) == 0:
		return s.finishWhenSteady(ctx, live, seen.Message)
	default:
		return s.awaitUpdate(ctx, live, stale)
	}
}

// awaitUpdate deals with a read that still has the old values at the stale paths.
func (s *stepper) awaitUpdate(ctx context.Context, live *lifecycle.Live, stale []string) error {
	window := s.traits.Consistency
	if s.work.UpdateCompleted {
		window = s.briefWait()
	}
	switch {
	case s.sinceWrite() < window:
		return s.pause(lifecycle.PhaseWaiting, min(max(s.sinceWrite(), rereadPause), s.req.Poll), "waiting for the change to show")
	case !s.work.UpdateCompleted && s.waitOutAbsence(0):
		return nil
	case s.repeatsCreation():
		for _, path := range stale {
			s.work.OldValues[path] = "" // it is what the cloud made of the creation
		}
		return s.judgeRead(ctx, live)
	}
	for i, path := range stale {
		stale[i] = "${" + path + "}"
	}
	message := fmt.Sprintf("the cloud took the update, but still has the old %s; it was undone or ignored", strings.Join(stale, ", "))
	return &lifecycle.FailedError{Message: message, Diagnoses: s.work.Diagnoses}
}

// repeatsCreation reports whether this spec created the resource, and no operation has succeeded since.
func (s *stepper) repeatsCreation() bool { return s.state.New && len(s.state.Attempts) == 1 }

func (s *stepper) waits() bool {
	declared := s.descriptor.Spec.Field(WaitField) != nil
	asked := s.req.Spec.Get(WaitField)
	switch {
	case s.req.Op == OpWait, s.req.Wait == WaitAlways, s.replacesOthers():
		return true
	case s.req.Wait == WaitNever:
		return false
	case declared && (asked.IsSet() || s.req.Wait == WaitIfAsked):
		return asked.AsBool()
	default:
		return true
	}
}

// replacesOthers reports whether other resources are deleted once this one is steady. They may be the only
// ones that serve traffic, so the engine then waits even if the caller asked it not to.
func (s *stepper) replacesOthers() bool { return s.mayDestroy() && len(s.state.Retire) > 0 }

// observe takes one step of the driver's waiter.
func (s *stepper) observe(ctx context.Context, live *lifecycle.Live, deleting bool) (wait.Observation, error) {
	seen, err := s.Engine.observe(ctx, lifecycle.WaitRequest{
		Live: live, Spec: s.req.Spec, Cursor: s.work.Cursor, Since: cmp.Or(s.work.Since, s.work.Started), Now: s.clock.Now(),
		Wrote: s.work.wrote() || s.work.DeleteSent, Deleting: deleting, Patient: s.req.Patient,
	})
	if err == nil {
		s.work.Cursor, s.work.Diagnoses = cmp.Or(seen.Cursor, s.work.Cursor), seen.Diagnoses
		s.out.Warnings = appendNew(s.out.Warnings, seen.Warnings...)
	}
	return seen, err
}

func (e *Engine) observe(ctx context.Context, req lifecycle.WaitRequest) (wait.Observation, error) {
	if waiter, ok := ability.As[lifecycle.Waiter](e.driver); ok {
		req.Live = asReported(req.Live)
		if seen, err := call(ctx, e, waiter.Observe, req); !errors.Is(err, errors.ErrUnsupported) {
			return seen, err
		}
	}
	if req.Live.Status == lifecycle.Active && !req.Deleting {
		return wait.Observation{Verdict: wait.Done, Message: "ready"}, nil
	}
	return wait.Observation{Verdict: wait.Pending, Message: string(req.Live.Status)}, nil
}

// finishWhenSteady ends the operation, once a read shows the spec and the owner's other resources are gone.
func (s *stepper) finishWhenSteady(ctx context.Context, live *lifecycle.Live, message string) error {
	if done, err := s.verify(ctx, live); done || err != nil {
		return err
	}
	waited := s.waits()
	if done, err := s.settleRivals(ctx, live); done || err != nil {
		return err
	}
	if !waited && s.waits() {
		return s.pause(lifecycle.PhaseWaiting, 0, message)
	}
	s.work.Diagnoses = nil
	if s.req.Op.writesSpec() {
		s.noteApplied(s.answersOf(live))
	}
	if release := s.state.Release; waited && s.req.Spec.IsSet() || release != nil && release.Cursor == "" {
		s.state.Release = nil
	}
	if !s.replacesOthers() || s.req.KeepReplaced {
		return s.finish(cmp.Or(message, "steady"))
	}
	s.work.Steady, s.work.Cursor, s.work.Since = true, "", time.Time{}
	return s.pause(lifecycle.PhaseDeleting, 0, "deleting "+strings.Join(s.state.RetireIDs(), ", ")+", which it replaces")
}
