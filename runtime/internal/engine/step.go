package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/facetgen/facet/runtime/internal/ability"
	"github.com/facetgen/facet/runtime/internal/digest"
	"github.com/facetgen/facet/runtime/internal/record"
	"github.com/facetgen/facet/runtime/lifecycle"
	"github.com/facetgen/facet/runtime/resource"
	"github.com/facetgen/facet/runtime/wait"
)

// mostPlans bounds how often an operation starts over, in case others keep changing the resource.
const mostPlans = 6

// Step advances an operation as far as it can without sleeping, and makes at most one
// write of the spec. Store the outcome's State, after an error too, before the next step;
// a step whose State was lost can be repeated safely. It passes over [Request.Record] and [Request.Save].
//
// An error ends the operation, unless it is the context's. A step after the end, or with a
// different request, begins a new operation on the same resource.
func (e *Engine) Step(ctx context.Context, req Request, state State) (Outcome, error) {
	return e.step(ctx, req, state, false)
}

// stepper holds the state of one call of Step. The method for each phase ends by calling pause, finish or
// another phase's method, or with an error.
type stepper struct {
	*Engine
	req   Request
	owner string // as a tag
	dry   bool
	now   time.Time
	// place is where the calls go, as far as this step has learnt.
	place lifecycle.Place
	// isFirstAttempt says that this step sends a creation of which no earlier attempt can have landed.
	isFirstAttempt bool

	state *State
	work  *work
	out   Outcome
}

func (e *Engine) step(ctx context.Context, req Request, state State, dry bool) (Outcome, error) {
	req.Op, req.Poll = cmp.Or(req.Op, OpApply), cmp.Or(max(req.Poll, 0), DefaultPoll)
	if err := cmp.Or(state.Check(e.descriptor.Name), e.check(req, state), ctx.Err()); err != nil {
		return Outcome{State: state}, e.fail(req.Op, state.ID, err)
	}
	s := &stepper{Engine: e, req: e.normalize(req), owner: lifecycle.OwnerTag(req.Owner), dry: dry, now: e.clock.Now()}
	s.out.State = state.clone()
	s.state = &s.out.State
	s.state.Version, s.state.Kind = record.Version, e.descriptor.Name
	s.begin()

	collecting, driversWarnings := ability.CollectWarnings(wait.WithClock(ctx, e.clock))
	bounded, cancel := context.WithTimeout(collecting, s.remaining())
	defer cancel()
	err := bounded.Err()
	if err == nil {
		err = s.checkAndRecordPlace(s.Place(bounded))
	}
	if err == nil {
		err = s.advance(bounded)
	}
	s.out.Warnings = appendNew(s.out.Warnings, append(driversWarnings(), e.ruleWarnings(req, &state.Record)...)...)
	switch {
	case err == nil:
		s.work.Failures, s.work.FailingSince, s.work.FailingFor = 0, time.Time{}, 0
	case ctx.Err() != nil:
		err = interrupted(ctx.Err(), s.work)
	case bounded.Err() != nil:
		if s.state.Phase == lifecycle.PhaseWaiting {
			s.noteFailure("it timed out: "+s.work.Message, s.work.Diagnoses)
		}
		err = s.abort(&lifecycle.TimeoutError{Timeout: s.work.Timeout, Message: s.work.Message, Diagnoses: s.work.Diagnoses})
	default:
		err = s.retryOrAbort(err)
	}
	return s.outcome(err)
}

func (o Op) writesSpec() bool { return o == OpApply || o == OpCreate || o == OpUpdate }

func (e *Engine) check(req Request, state State) error {
	hasID := req.ID != "" || state.ID != ""
	switch req.Op {
	case OpApply, OpCreate, OpClaim, OpRelease:
		if req.Owner == "" {
			return errors.New("an owner key is needed: any text that stays the same for this resource")
		}
	case OpDelete:
		hasID = hasID || req.Owner != "" || state.MayHaveResource()
	case OpWait:
		hasID = hasID || req.Owner != "" && req.Spec.IsSet()
	case OpUpdate:
	default:
		return fmt.Errorf("%q is no operation", req.Op)
	}
	switch {
	case !hasID && req.Op != OpApply && req.Op != OpCreate && req.Op != OpRelease:
		return errNoID
	case e.traits.Tags != "" && e.descriptor.Spec.Field(e.traits.Tags) == nil:
		return fmt.Errorf("the driver's Traits.Tags names %q, which is no field of the spec", e.traits.Tags)
	case !req.Op.writesSpec():
		return nil
	case req.Spec.HasUnknown():
		return errors.New("the spec holds a value that is not known yet")
	default:
		return cmp.Or(e.validate(req, state.Record), e.planner.Tags.Check(req.Spec))
	}
}

// requestDigest takes the spec with digests for its secrets.
func requestDigest(req Request, concealed resource.Value) string {
	return digest.Of(string(req.Op), req.Owner, req.Replaces, concealed.String(), fmt.Sprint(req.Ignore, req.Force, req.NoReplace, req.Timeouts))[:8]
}

func (s *stepper) begin() {
	spec := s.req.Spec
	if !s.dry && s.req.Op.writesSpec() {
		spec = s.state.Conceal(spec)
	}
	request := requestDigest(s.req, spec)
	if s.work = s.state.Work; s.work != nil && s.work.Request == request && !s.namesAnotherResource() && !s.missedDeadline() {
		return
	}
	s.work = &work{Request: request, Started: s.now, ID: s.req.ID, progress: progress{RecentlyChanged: s.recentlyChangedPaths(s.work)}}
	s.state.Phase, s.state.Work = lifecycle.PhasePlanning, s.work
	if s.req.Op == OpDelete {
		s.setTimeout(s.timeouts().Delete)
	} else {
		s.setTimeout(s.timeouts().Update)
	}
}

// namesAnotherResource reports whether the request names a resource that the operation does not know.
func (s *stepper) namesAnotherResource() bool {
	return s.req.ID != "" && s.req.ID != s.work.ID && s.req.ID != s.state.ID
}

// missedDeadline reports whether the deadline passed while the caller took no steps, as when a controller was
// down. The engine never pauses beyond the deadline, so the operation starts again and does not time out.
func (s *stepper) missedDeadline() bool { return s.remaining() < -time.Minute }

func (s *stepper) timeouts() resource.Timeouts {
	own, schemas := s.req.Timeouts, s.descriptor.Timeouts
	return resource.Timeouts{
		Create: cmp.Or(own.Create, schemas.Create), Update: cmp.Or(own.Update, schemas.Update), Delete: cmp.Or(own.Delete, schemas.Delete),
	}
}

// setTimeout sets the deadline to the request's, or else to the sum of the schema's for the phases ahead.
func (s *stepper) setTimeout(phases ...time.Duration) {
	var sum time.Duration
	for _, timeout := range phases {
		sum += cmp.Or(timeout, resource.DefaultTimeout)
	}
	s.work.Timeout = cmp.Or(s.req.Timeout, sum)
}

func (s *stepper) remaining() time.Duration {
	return s.work.Timeout - s.clock.Now().Sub(s.work.Started)
}

func (s *stepper) advance(ctx context.Context) error {
	if s.state.Pending != "" {
		return s.poll(ctx)
	}
	switch phase := s.state.Phase; {
	case phase == lifecycle.PhaseCreating && s.state.Creation != nil:
		return s.create(ctx)
	case phase == lifecycle.PhaseUpdating:
		return s.update(ctx)
	case phase == lifecycle.PhaseWaiting:
		return s.await(ctx)
	case phase == lifecycle.PhaseDeleting:
		return s.retire(ctx)
	case s.req.Op == OpWait && (s.req.Owner == "" || !s.req.Spec.IsSet()):
		if s.req.ID != "" && s.req.ID != s.state.ID {
			s.state.Instance = record.Instance{ID: s.req.ID}
		}
		s.state.Phase, s.work.Since = lifecycle.PhaseWaiting, s.now
		return s.await(ctx)
	case s.removes():
		return s.planRemoval(ctx)
	default:
		return s.plan(ctx)
	}
}

func (s *stepper) pause(phase lifecycle.Phase, d time.Duration, message string) error {
	s.state.Phase, s.out.After, s.work.Message = phase, d, message
	return nil
}

// startOver plans again, within the same deadline.
func (s *stepper) startOver(message string) error {
	if s.work.Replanned++; s.work.Replanned > mostPlans {
		return overtaken("its plan was outdated again and again")
	}
	s.work.progress, s.out.Applied = progress{}, false
	return s.pause(lifecycle.PhasePlanning, 0, message)
}

func (s *stepper) finish(message string) error {
	s.state.Phase, s.state.Work, s.out.Done, s.work.Message = lifecycle.PhaseDone, nil, true, message
	return nil
}

func (s *stepper) abort(err error) error {
	s.state.Phase, s.state.Work = lifecycle.PhaseFailed, nil
	return err
}

// retryOrAbort turns a retryable error into a pause, and ends the operation on any other.
func (s *stepper) retryOrAbort(err error) error {
	retryable, ok := errors.AsType[*lifecycle.RetryableError](err)
	if !ok {
		return s.abort(err)
	}
	if s.work.FailingSince.IsZero() || retryable.For != s.work.FailingFor {
		s.work.FailingSince, s.work.FailingFor = s.now, retryable.For
	}
	if retryable.For > 0 && s.now.Sub(s.work.FailingSince) >= retryable.For {
		return s.abort(err)
	}
	pause := max(retryable.After, backoff(s.work.Failures, s.req.Poll, s.req.Owner+s.state.ID))
	s.work.Failures++
	return s.pause(s.state.Phase, pause, "will retry: "+err.Error())
}

func (s *stepper) outcome(err error) (Outcome, error) {
	if planned := s.out.Plan; planned != nil {
		s.out.Warnings = appendNew(s.out.Warnings, planned.Warnings...)
	}
	words := s.wordingFor(s.req, s.out.Live)
	s.work.Message, s.work.Diagnoses = words.text(s.work.Message), words.diagnoses(s.work.Diagnoses)
	s.out.Warnings, s.out.Observed = words.texts(s.out.Warnings), words.observation(s.out.Observed)
	if planned := s.out.Plan; planned != nil {
		planned.Place, planned.Owner, planned.Warnings = s.place, s.req.Owner, s.out.Warnings
	}
	s.out.After = max(min(s.out.After, s.remaining()), 0)
	s.out.Progress = lifecycle.Progress{
		ID: s.state.ID, Phase: s.state.Phase, Message: s.work.Message, Diagnoses: s.work.Diagnoses, Elapsed: s.clock.Now().Sub(s.work.Started),
	}
	if s.out.Live != nil && s.out.Live.ID != s.state.ID {
		s.out.Live = nil
	}
	if err != nil {
		err = s.fail(s.req.Op, s.state.ID, words.error(err))
	}
	return s.out, err
}
