package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/facetgen/facet/runtime/internal/ability"
	"github.com/facetgen/facet/runtime/internal/record"
	"github.com/facetgen/facet/runtime/lifecycle"
	"github.com/facetgen/facet/runtime/resource"
	"github.com/facetgen/facet/runtime/wait"
)

const (
	opDiagnose Op = "diagnose"
	opRescue   Op = "rescue"
	opRestore  Op = "restore"
)

// Diagnose looks at a resource once, whoever made it, and says where it stands and why.
func (e *Engine) Diagnose(ctx context.Context, id string) (ability.Report, error) {
	live, err := e.get(ctx, opDiagnose, id)
	if err != nil {
		return ability.Report{}, err
	}
	report := ability.Report{ID: live.ID}
	err = e.retry(ctx, func(ctx context.Context) (err error) {
		if diagnoser, ok := ability.As[ability.Diagnoser](e.driver); ok {
			report.Observation, err = call(ctx, e, diagnoser.Diagnose, asReported(live))
			return err
		}
		now := e.clock.Now()
		report.Observation, err = e.observe(ctx, lifecycle.WaitRequest{Live: live, Since: now, Now: now, Deleting: live.Status == lifecycle.Deleting})
		return err
	})
	words := e.wordingFor(Request{}, live)
	if report.Observation = words.observation(report.Observation); err != nil {
		return report, e.fail(opDiagnose, live.ID, words.error(err))
	}
	report.Verdict = cmp.Or(report.Verdict, wait.Pending)
	return report, nil
}

// PlanRescue says what [Engine.Rescue] would do, or why it would refuse. It writes nothing.
func (e *Engine) PlanRescue(ctx context.Context, id string) (ability.RescuePlan, error) {
	var plan ability.RescuePlan
	_, err := e.withRescuer(ctx, opRescue, id, func(ctx context.Context, rescuer ability.Rescuer, live *lifecycle.Live) (err error) {
		plan, err = rescuer.PlanRescue(ctx, live)
		return err
	})
	return plan, err
}

// Rescue records the count of the resource with the request's ID, scales it to zero and
// waits. Of the request, only the ID and the settings of the wait count.
func (e *Engine) Rescue(ctx context.Context, req Request) (Outcome, error) {
	req.Patient = true // the causes that made a rescue necessary are still there
	return e.writeAndWait(ctx, opRescue, req, func(ctx context.Context, rescuer ability.Rescuer, live *lifecycle.Live) (lifecycle.Result, error) {
		return rescuer.Rescue(ctx, live)
	})
}

// Restore undoes a rescue, with the recorded count if count is nil, and waits.
func (e *Engine) Restore(ctx context.Context, req Request, count *int) (Outcome, error) {
	return e.writeAndWait(ctx, opRestore, req, func(ctx context.Context, rescuer ability.Rescuer, live *lifecycle.Live) (lifecycle.Result, error) {
		return rescuer.Restore(ctx, live, count)
	})
}

// writeAndWait makes a rescuer's write, and follows it with the usual wait.
func (e *Engine) writeAndWait(ctx context.Context, op Op, req Request, write func(context.Context, ability.Rescuer, *lifecycle.Live) (lifecycle.Result, error)) (Outcome, error) {
	req.Op, req.Owner, req.Spec = OpWait, "", unset
	started := e.clock.Now()
	var result lifecycle.Result
	before, err := e.withRescuer(ctx, op, req.ID, func(ctx context.Context, rescuer ability.Rescuer, live *lifecycle.Live) (err error) {
		result, err = write(ctx, rescuer, live)
		return err
	})
	if err != nil {
		return Outcome{}, err
	}
	if req.Wait == WaitNever {
		return Outcome{State: State{Phase: lifecycle.PhaseDone, Record: record.Of(before.ID)}, Done: true}, nil
	}
	w := &work{
		Request: requestDigest(req, unset), ID: req.ID, Started: started,
		progress: progress{Since: started, Updates: 1, Cursor: result.Cursor, OldValues: map[string]string{}},
		Timeout:  cmp.Or(req.Timeout, e.descriptor.Timeouts.Update, resource.DefaultTimeout),
	}
	if result.Live != nil {
		for name, now := range result.Live.Spec.Entries() {
			if old := before.Spec.Get(name); now.Kind() == resource.KindInt && !now.Equal(old) {
				w.OldValues[resource.PathOf(name).String()] = fingerprint(old)
			}
		}
	}
	return e.Resume(ctx, req, State{Phase: lifecycle.PhaseWaiting, Record: record.Of(before.ID), Work: w})
}

// withRescuer calls use until it succeeds or fails for good, always with the one first read:
// a later read might show half of the work done. It returns that read.
func (e *Engine) withRescuer(ctx context.Context, op Op, id string, use func(context.Context, ability.Rescuer, *lifecycle.Live) error) (*lifecycle.Live, error) {
	rescuer, ok := ability.As[ability.Rescuer](e.driver)
	if !ok {
		return nil, e.fail(op, id, fmt.Errorf("this kind cannot be rescued: %w", errors.ErrUnsupported))
	}
	live, err := e.get(ctx, op, id)
	if err != nil {
		return nil, err
	}
	err = e.retry(ctx, func(ctx context.Context) error {
		timer := e.startCall(ctx)
		return e.endCall(timer, use(timer.ctx, rescuer, asReported(live)))
	})
	if err != nil {
		return nil, e.fail(op, live.ID, err)
	}
	return live, nil
}
