package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/facetgen/facet/runtime/internal/ability"
	"github.com/facetgen/facet/runtime/internal/digest"
	"github.com/facetgen/facet/runtime/lifecycle"
	"github.com/facetgen/facet/runtime/resource"
	"github.com/facetgen/facet/runtime/wait"
)

const defaultCallTimeout = 30 * time.Second

// callTimer ends the context of a call that takes too long.
type callTimer struct {
	*time.Timer // nil if the driver has deadlines of its own
	ctx         context.Context
	cancel      context.CancelCauseFunc
}

func (e *Engine) startCall(ctx context.Context) callTimer {
	var t callTimer
	t.ctx, t.cancel = context.WithCancelCause(ctx)
	if e.traits.CallTimeout > 0 {
		t.Timer = time.AfterFunc(e.traits.CallTimeout, func() { t.cancel(ability.ErrUnanswered) })
	}
	return t
}

// endCall returns the call's error as the driver classifies it. A call that ran out of time is retryable.
func (e *Engine) endCall(t callTimer, err error) error {
	if t.Timer != nil {
		t.Stop()
	}
	late := errors.Is(context.Cause(t.ctx), ability.ErrUnanswered)
	t.cancel(nil)
	if err != nil && late {
		return lifecycle.Retryable(fmt.Errorf("%w within %s", ability.ErrUnanswered, e.traits.CallTimeout), 0)
	}
	if classifier, ok := ability.As[ability.Classifier](e.driver); ok && err != nil {
		return cmp.Or(classifier.Classify(err), err)
	}
	return err
}

// call runs one method of the driver under its own deadline.
func call[Arg, Result any](ctx context.Context, e *Engine, method func(context.Context, Arg) (Result, error), arg Arg) (Result, error) {
	timer := e.startCall(ctx)
	result, err := method(timer.ctx, arg)
	return result, e.endCall(timer, err)
}

// list visits the resources of a scope. The call timeout starts again with each resource.
func (e *Engine) list(ctx context.Context, scope resource.Value, visit func(*lifecycle.Live) bool) error {
	lister, ok := ability.As[lifecycle.Lister](e.driver)
	if !ok {
		return fmt.Errorf("this kind's driver is no Lister: %w", errors.ErrUnsupported)
	}
	timer := e.startCall(ctx)
	for live, err := range lister.List(timer.ctx, e.descriptor.Spec.Normalize(scope)) {
		if timer.Timer != nil {
			timer.Stop()
		}
		if err != nil || !visit(e.view(live)) {
			return e.endCall(timer, err)
		}
		if timer.Timer != nil {
			timer.Reset(e.traits.CallTimeout)
		}
	}
	return e.endCall(timer, nil)
}

// read returns nil, and no error, for a resource that the cloud does not know.
func (e *Engine) read(ctx context.Context, id string) (*lifecycle.Live, error) {
	named := e.placeOfID(id)
	if err := checkPlace(id, named, e.Place(ctx)); err != nil {
		return nil, err
	}
	live, err := call(ctx, e, e.driver.Read, id)
	if errors.Is(err, lifecycle.ErrNotFound) {
		err, live = nil, nil
	}
	if err != nil || live == nil {
		return nil, err
	}
	if live.ID == "" { // the driver gets its report back, and must not update or delete ""
		withID := *live
		withID.ID, live = id, &withID
	}
	live = e.view(live)
	if err := checkPlace(id, named, e.placeOfLive(ctx, live)); err != nil {
		return nil, err
	}
	return live, nil
}

func isRetryable(err error) bool {
	_, retryable := errors.AsType[*lifecycle.RetryableError](err)
	return retryable
}

// retry repeats a call that is no part of an operation, and so has no deadline of its own.
func (e *Engine) retry(ctx context.Context, attempt func(context.Context) error) error {
	const patience = time.Minute
	start := e.clock.Now()
	firstWith := map[time.Duration]time.Time{} // each bound counts from its own first failure
	for failures := 0; ; failures++ {
		err := attempt(wait.WithClock(ctx, e.clock))
		retryable, ok := errors.AsType[*lifecycle.RetryableError](err)
		if !ok {
			return err
		}
		now := e.clock.Now()
		firstWith[retryable.For] = cmp.Or(firstWith[retryable.For], now)
		outOfTime := now.Sub(start) >= patience || retryable.For > 0 && now.Sub(firstWith[retryable.For]) >= retryable.For
		if outOfTime && failures > 0 { // a first attempt that was never answered has used the time up by itself
			return err
		}
		if err := e.clock.Sleep(ctx, max(retryable.After, backoff(failures, DefaultPoll, start.String()))); err != nil {
			return err
		}
	}
}

// backoff doubles up to two polls. The seed spreads out callers that failed together.
func backoff(failures int, poll time.Duration, seed string) time.Duration {
	pause := min(min(poll, time.Second/2)<<min(failures, 16), 2*poll)
	jitter := time.Duration(digest.Of(seed, fmt.Sprint(failures))[0] % 8)
	return pause - pause*jitter/16
}
