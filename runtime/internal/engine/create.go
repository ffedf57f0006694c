package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/facetgen/facet/runtime/internal/ability"
	"github.com/facetgen/facet/runtime/internal/digest"
	"github.com/facetgen/facet/runtime/internal/plan"
	"github.com/facetgen/facet/runtime/internal/record"
	"github.com/facetgen/facet/runtime/lifecycle"
	"github.com/facetgen/facet/runtime/resource"
	"github.com/facetgen/facet/runtime/wait"
)

// unsent holds the creations that this process has prepared, and that cannot have reached the cloud. The
// stored state is the same before and after the call, so only this process knows the difference.
var unsent sync.Map

func (s *stepper) attemptKey() string {
	return fmt.Sprint(s.state.Creation.Token, s.work.Started.UnixNano())
}

func (e *Engine) replaysTokens() bool {
	replayer, ok := ability.As[ability.Replayer](e.driver)
	return ok && replayer.ReplaysTokens()
}

// prepareCreation pauses, so that the intent is stored before the cloud hears of it.
func (s *stepper) prepareCreation(token string) error {
	if root := s.rootToken(); s.state.Creation == nil || s.state.Creation.Root != root {
		s.state.Creation = &record.Creation{Token: token, Root: root, Name: s.name(s.newSpec()), Spec: s.state.Conceal(s.specAtCreation())}
		unsent.Store(s.attemptKey(), true)
	}
	s.resetMisses()
	return s.pause(lifecycle.PhaseCreating, 0, "creating")
}

// newSpec is the spec with what it takes over from a predecessor.
func (s *stepper) newSpec() resource.Value {
	return plan.Fill(s.descriptor.Spec, s.req.Spec, s.descriptor.Spec.Normalize(s.state.Carried))
}

// withGrace returns a context that ends a little after ctx, so that a creation which has been sent can still
// return its id.
func withGrace(ctx context.Context) (context.Context, context.CancelFunc) {
	const grace = 10 * time.Second
	longer, cancel := context.WithCancel(context.WithoutCancel(ctx))
	stop := context.AfterFunc(ctx, func() {
		select {
		case <-time.After(grace):
			cancel()
		case <-longer.Done():
		}
	})
	return longer, func() {
		stop()
		cancel()
	}
}

// mustLookFirst reports whether sending the creation might make a second resource.
func (s *stepper) mustLookFirst(isFirst bool) bool { return !isFirst && !s.replaysTokens() }

// untilDistinct returns how long a successor that takes its predecessor's id must wait. Only the time of creation
// tells the two apart, and many clouds give it in whole seconds. The predecessor is older than the operation, so
// this holds however far the cloud's clock is from ours.
func (s *stepper) untilDistinct() time.Duration {
	old := s.work.Replaced
	if old.Created.IsZero() || !s.mustDeleteFirst(s.newSpec(), old.ID) {
		return 0
	}
	return s.work.Started.Add(time.Second).Sub(s.now)
}

func (s *stepper) create(ctx context.Context) error {
	if left := s.untilDistinct(); left > 0 {
		return s.pause(lifecycle.PhaseCreating, left, "creating")
	}
	_, isFirst := unsent.LoadAndDelete(s.attemptKey())
	if s.mustLookFirst(isFirst) {
		s.state.Phase = lifecycle.PhasePlanning
		return s.plan(ctx)
	}
	longer, cancel := withGrace(ctx)
	defer cancel()
	if s.work.Failures == 0 {
		s.work.Since = s.now
	}
	s.isFirstAttempt = isFirst && s.work.Failures == 0 && !s.work.Unanswered
	result, err := call(longer, s.Engine, s.driver.Create, lifecycle.CreateRequest{
		Spec: s.planner.CreateSpec(s.newSpec(), plan.Marks{Owner: s.owner, Origin: s.req.Origin}), Owner: s.owner, Token: s.state.Creation.Token,
	})
	if errors.Is(err, ability.ErrUnanswered) {
		s.work.Unanswered = true
	} else if isRetryable(err) && result.ID == "" {
		unsent.Store(s.attemptKey(), true) // the driver says that it is safe to repeat
	}
	return s.handleCreateResult(longer, result, err)
}

// handleCreateResult handles the answer to a creation, or to a poll of one.
func (s *stepper) handleCreateResult(ctx context.Context, result lifecycle.Result, err error) error {
	c := s.state.Creation
	if result.Live != nil {
		result.ID = cmp.Or(result.ID, result.Live.ID)
	}
	isPredecessor := result.ID != "" && c.Name == "" && (result.ID == s.req.Replaces || result.ID == s.work.Replaced.ID) && s.canCoexist()
	switch {
	case errors.Is(err, lifecycle.ErrTokenUsed):
		return s.nextToken("")
	case errors.Is(err, lifecycle.ErrExists):
		return s.handleTakenName(ctx, err)
	case isPredecessor, result.Live != nil && !isAlive(result.Live) && c.Name != "":
		return s.nextToken(result.ID)
	case result.ID != "":
		s.recordNewResource(result.ID)
		s.work.Created = true
	}
	if err != nil {
		if !isRetryable(err) && (s.isFirstAttempt || s.work.OwnsPending) && ctx.Err() == nil && !s.work.Created {
			s.state.Creation = nil // it was refused, so there is nothing to look for
		}
		return err
	}
	s.work.Cursor = cmp.Or(result.Cursor, s.work.Cursor)
	switch {
	case result.Pending != "":
		return s.awaitPending(result)
	case !s.work.Created:
		return errors.New("the driver returned no id for the new resource")
	}
	if s.out.Applied = true; !s.lacksLateFields() {
		s.noteAccepted()
	}
	if s.req.Save != nil {
		return s.pause(lifecycle.PhaseWaiting, 0, "created") // so that the id is stored before the next call
	}
	s.state.Phase = lifecycle.PhaseWaiting
	return s.await(ctx)
}

func (s *stepper) canCoexist() bool { return !s.mustDeleteFirst(s.req.Spec, "") }

// recordNewResource makes what the creation returned the record's resource, in place of the one that it replaces.
func (s *stepper) recordNewResource(id string) {
	c := s.state.Creation
	if s.state.ID != "" && s.state.ID != id && s.state.ID != c.ID {
		s.markForRetirement(s.state.Instance)
	}
	s.state.Retire = slices.DeleteFunc(s.state.Retire, func(other record.Instance) bool { return other.ID == id })
	s.state.Instance = record.Instance{ID: id, New: true, Written: s.now.UTC()}
	if c.Spec.IsSet() {
		s.state.Attempts, s.state.Taken = []resource.Value{c.Spec}, 1
	}
	c.ID, s.state.Seen = id, s.now.UTC()
}

// forgetNewResource forgets the id that a creation returned, which turned out to be an earlier resource's,
// and goes back to the resource that was to be replaced.
func (s *stepper) forgetNewResource() {
	c := s.state.Creation
	if c.ID == "" || c.ID != s.state.ID {
		return
	}
	s.state.Instance, c.ID = record.Instance{}, ""
	s.work.Created, s.work.Cursor, s.out.Applied = false, "", false
	if last := len(s.state.Retire) - 1; last >= 0 {
		s.state.Instance, s.state.Retire = s.state.Retire[last], s.state.Retire[:last]
	}
}

// nextToken gives the creation a new client token, since the last one was used before. The id is that of the
// resource which the last one returned, or empty.
func (s *stepper) nextToken(id string) error {
	s.forgetNewResource()
	c := s.state.Creation
	if c.Spent++; c.Spent > maxTokens {
		s.state.Creation = nil
		return errTooManyTokens
	}
	c.Token = digest.Of(c.Token, id)
	unsent.Store(s.attemptKey(), true)
	s.resetMisses()
	if id == "" && c.Spent > absenceRereads {
		return s.pause(lifecycle.PhaseCreating, s.req.Poll, "creating")
	}
	return s.pause(lifecycle.PhaseCreating, 0, "creating")
}

// handleTakenName handles a creation that was refused because its name is in use. The name may belong to an
// earlier attempt, to another run, to someone else, or to a resource that was only just deleted.
func (s *stepper) handleTakenName(ctx context.Context, refusal error) error {
	s.forgetNewResource()
	unsent.Store(s.attemptKey(), true) // a taken name refuses each further attempt too
	live, err := s.nameHolder(ctx)
	switch {
	case err != nil:
		return err
	case live == nil && s.state.Creation.Name == "":
		s.state.Creation = nil
		return fmt.Errorf("%w; adopt it by its id, or choose another name", refusal)
	case live != nil && live.Status == lifecycle.Deleting:
		return s.awaitDeletion(ctx, lifecycle.PhaseCreating, live)
	case !isAlive(live), s.work.Replaced.isSurelySame(live):
		return lifecycle.Retryable(refusal, s.traits.Consistency)
	case s.owns(live):
		if !s.isOlderThanOperation(live) && (s.isFirstAttempt || !live.Created.IsZero()) {
			s.work.Rival = live.ID
		}
		if s.isFirstAttempt {
			s.state.Creation = nil
			s.markForRetirement(instanceOf(&s.state.Record, live)) // so that the plan does not miss it again
		}
		return s.startOver("it exists already")
	case !s.RecordsOwner() && !s.isFirstAttempt && s.mayHaveMade(live):
		return s.startOver("it exists already")
	default:
		s.state.Creation = nil
		return s.conflictWith(live)
	}
}

func (s *stepper) nameHolder(ctx context.Context) (*lifecycle.Live, error) {
	if name := s.state.Creation.Name; name != "" {
		return s.read(ctx, name)
	}
	var found survey
	_, err := s.find(ctx, s.state.Creation.Token, &found)
	var holder *lifecycle.Live
	for _, live := range found.owned {
		if live.ID != s.work.Replaced.ID && live.ID != s.req.Replaces {
			holder = live
		}
	}
	return holder, err
}

// isOlderThanOperation reports whether a resource is known to be older than the operation.
func (s *stepper) isOlderThanOperation(live *lifecycle.Live) bool {
	return !live.Created.IsZero() && live.Created.Before(s.work.Started.Truncate(time.Second))
}

// awaitLostCreation pauses, and returns true, while the resource of a creation that got no answer may still
// appear. After that time, it takes the creation off the record.
func (s *stepper) awaitLostCreation() (bool, error) {
	c, window := s.state.Creation, min(staleReadWindow, s.traits.Consistency)
	if s.dry {
		window = 0
	}
	switch canLook := c.Name != "" || c.ID != "" || s.canFind(); {
	case canLook && s.waitOutAbsence(window):
		return true, nil
	case !canLook && s.work.Unanswered:
		return false, &lifecycle.FailedError{Message: "the creation got no answer", Diagnoses: []wait.Diagnosis{{
			Code: codeMayExist, Cause: "The resource may exist, and this kind cannot be searched for it.",
			Fix: "Look for it in the cloud. If it is there, adopt it by its id; otherwise apply again.",
		}}}
	case !canLook:
		s.warnf("An earlier creation got no answer, and this kind cannot be searched, so a resource may exist that is not on record.")
	}
	s.state.Creation = nil
	return false, nil
}
