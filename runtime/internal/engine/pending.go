package engine

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/facetgen/facet/runtime/internal/ability"
	"github.com/facetgen/facet/runtime/lifecycle"
)

// awaitPending records the progress token of a write that the cloud is still making, and pauses until the next
// poll.
func (s *stepper) awaitPending(result lifecycle.Result) error {
	s.state.Pending, s.work.OwnsPending = result.Pending, true
	pause := cmp.Or(result.After, s.req.Poll)
	if s.sinceWrite() < s.req.Poll { // most operations are over within a moment
		pause = cmp.Or(result.After, min(time.Second, s.req.Poll))
	}
	return s.pause(s.state.Phase, pause, cmp.Or(result.Message, "the cloud is working on it"))
}

func (s *stepper) poll(ctx context.Context) error {
	poller, ok := ability.As[lifecycle.Poller](s.driver)
	if !ok {
		return errors.New("the driver returned a progress token, but is no Poller")
	}
	result, err := call(ctx, s.Engine, poller.Poll, s.state.Pending)
	if isRetryable(err) && !errors.Is(err, lifecycle.ErrTokenUsed) || err != nil && ctx.Err() != nil {
		return err
	}
	s.state.Pending = ""
	switch {
	case !s.work.OwnsPending:
		return s.handleEarlierPoll(ctx, result, err)
	case s.state.Phase == lifecycle.PhaseCreating:
		return s.handleCreateResult(ctx, result, err)
	case errors.Is(err, lifecycle.ErrTokenUsed):
		s.work.Spent++
		s.work.DeleteSent = false
		return s.pause(s.state.Phase, s.req.Poll, "will retry: "+err.Error())
	case s.state.Phase == lifecycle.PhaseDeleting:
		return s.handleDeleteResult(ctx, result, err)
	case err != nil:
		return err
	case result.Pending != "":
		return s.awaitPending(result)
	case s.state.Phase == lifecycle.PhaseUpdating:
		s.work.UpdateCompleted, s.work.Since = true, s.now
		return s.handleUpdateResult(ctx, result)
	default:
		return s.advance(ctx)
	}
}

// handleEarlierPoll handles the poll of a write that an earlier operation left unfinished.
func (s *stepper) handleEarlierPoll(ctx context.Context, result lifecycle.Result, err error) error {
	if s.state.Creation != nil {
		switch {
		case errors.Is(err, lifecycle.ErrExists):
			s.forgetNewResource()
			s.state.Creation = nil
		case result.ID != "":
			s.recordNewResource(result.ID)
		}
	}
	if err == nil && result.Pending != "" {
		s.state.Pending = result.Pending
		return s.pause(s.state.Phase, cmp.Or(result.After, s.req.Poll), "waiting for an earlier request to finish")
	}
	if err == nil || s.state.Creation != nil && s.state.Creation.ID != "" || !s.canFind() && !s.isNamed() {
		s.state.Creation = nil // otherwise the cloud may only have forgotten the request, so its resource is looked for
	}
	return s.advance(ctx)
}
