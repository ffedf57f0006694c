package engine

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/facetgen/facet/runtime/internal/ability"
	"github.com/facetgen/facet/runtime/internal/plan"
	"github.com/facetgen/facet/runtime/lifecycle"
	"github.com/facetgen/facet/runtime/resource"
	"github.com/facetgen/facet/runtime/wait"
)

// maxUpdates bounds the writes of one operation, in case something else keeps changing the resource.
const maxUpdates = 3

func (e *Engine) readsExactly() bool {
	exact, ok := ability.As[ability.Exact](e.driver)
	return ok && exact.ReadsExactly()
}

// overtaken returns the error of a run whose work someone else has changed or undone.
func overtaken(what string) error {
	return &lifecycle.FailedError{Message: what, Diagnoses: []wait.Diagnosis{{
		Code: codeOvertaken, Cause: "Another run, a person or an autoscaler changed the resource during this run.",
		Fix: "Apply again once the other has finished, or ignore changes to the fields that it manages.",
	}}}
}

// compareWritten compares a read with the spec that has been written. A value differs only if it does
// both as written and as resolved, since what a name stands for may have changed since the write.
func (s *stepper) compareWritten(ctx context.Context, live *lifecycle.Live) (*assessment, error) {
	req := s.requestFor(live.Owner == "")
	a, _ := s.diff(req, &s.state.Record, live, true) // a reviewer may refuse only a write
	if len(a.Changes) == 0 {
		return a, nil
	}
	var err error
	if req.Spec, err = s.resolve(ctx, req.Spec, live); err != nil {
		return nil, err
	}
	resolved, _ := s.diff(req, &s.state.Record, live, true)
	a.Changes = slices.DeleteFunc(a.Changes, func(change lifecycle.Change) bool { return !touches(pathsOf(resolved.Changes), change.Path) })
	return a, nil
}

// checkFirstRead compares the first fresh read after a write with the spec, and sends another update if the
// write missed something. The write may have been planned from a stale read, or its token may have returned a
// resource that has changed since. It returns true if the caller must end the step.
func (s *stepper) checkFirstRead(ctx context.Context, live *lifecycle.Live) (done bool, err error) {
	if s.work.Created && s.work.Updates == 0 {
		if done, err := s.giveWayToOlder(ctx, live); done || err != nil {
			return true, err
		}
		if done, err := s.setLateFields(ctx, live); done || err != nil {
			return true, err
		}
	}
	a, err := s.compareWritten(ctx, live)
	if err != nil {
		return true, err
	}
	s.work.FirstReadChecked, s.work.Unmatched = true, pathsOf(a.Changes)
	if s.work.Updates >= maxUpdates || s.work.Updates == 0 && !s.isOlderThanOperation(live) || s.work.Updates > 0 && len(s.work.OldValues) == 0 {
		return false, nil
	}
	missed := func(change lifecycle.Change) bool {
		_, written := s.work.OldValues[change.Path.String()]
		return !written && (change.Old.IsSet() || touches(s.work.RecentlyChanged, change.Path)) && !change.Old.HasSecret()
	}
	if a.Action != lifecycle.ActionUpdate || !slices.ContainsFunc(a.Changes, missed) {
		return false, nil
	}
	return true, s.prepareUpdate(a)
}

// verify checks that the last read of an operation shows its spec. It returns true if the caller must end the
// step.
func (s *stepper) verify(ctx context.Context, live *lifecycle.Live) (done bool, err error) {
	const differs = "it differs from the spec; looking again"
	switch {
	case !s.req.Spec.IsSet():
		return false, nil
	case s.isForeign(live) && !s.req.TakeOver:
		return true, s.conflictWith(live)
	case s.req.Op != OpWait && !s.work.wrote() && !s.work.Steady:
		return s.verifyUnwritten(ctx, live)
	}
	var a *assessment
	if s.req.Op == OpWait {
		a, err = s.assess(ctx, live, false)
	} else {
		a, err = s.compareWritten(ctx, live)
	}
	if a == nil {
		return true, err
	}
	var wrong, accepted []string
	for _, change := range a.Changes {
		switch text := fmt.Sprintf("%s is %s, not %s", field(change.Path), change.Old, change.New); {
		case plan.IsWriteOnly(change) && s.req.Op == OpWait:
			wrong = append(wrong, field(change.Path)+" has not been sent")
		case !s.isCloudsAnswer(a, change):
			wrong = append(wrong, text)
		case !touches(a.doubtful, change.Path) || !s.work.Created && !s.repeatsCreation():
			accepted = append(accepted, text)
		}
	}
	switch {
	case len(wrong) > 0 && s.waitBriefly(differs):
		return true, nil
	case len(wrong) > 0 && s.req.Op == OpWait:
		return true, &lifecycle.FailedError{Message: "it is steady, but does not have this spec: " + strings.Join(wrong, "; ")}
	case len(wrong) > 0:
		return true, overtaken("it does not have this spec: " + strings.Join(wrong, "; "))
	case s.work.WaitingFor == differs:
		s.work.WaitingFor = ""
	}
	if s.work.Created {
		for _, change := range a.withheld {
			if !touches(a.doubtful, change.Path) && s.isRealDifference(change, live) {
				accepted = append(accepted, fmt.Sprintf("%s is %s, not %s", field(change.Path), change.Old, change.New))
			}
		}
	}
	for _, text := range accepted {
		s.warnf("In the cloud, %s. Facet takes that as the cloud's answer to the spec.", text)
	}
	if s.req.Op == OpWait {
		s.out.Warnings = appendNew(s.out.Warnings, a.Warnings...)
	}
	return false, nil
}

// isRealDifference reports whether a change is more than a difference in spelling, judged without the record.
func (s *stepper) isRealDifference(change lifecycle.Change, live *lifecycle.Live) bool {
	bare := s.planner.Diff(plan.Input{Spec: s.req.Spec, Ignore: s.req.Ignore}, live.Spec)
	return touches(pathsOf(bare.Changes), change.Path) && !touches(bare.Doubtful, change.Path)
}

// verifyUnwritten is verify for an operation that wrote nothing. If the resource now differs from the spec,
// the operation plans again.
func (s *stepper) verifyUnwritten(ctx context.Context, live *lifecycle.Live) (done bool, err error) {
	if s.out.Plan != nil {
		return false, nil // this is the read that was planned from
	}
	a, err := s.assess(ctx, live, live.Owner == "")
	if err != nil || a.Action == lifecycle.ActionNone {
		return err != nil, err
	}
	s.work.Cursor = ""
	return true, s.pause(lifecycle.PhasePlanning, s.req.Poll, "it has changed meanwhile")
}

// isCloudsAnswer reports whether a value that differs at the end is the cloud's own answer to the write,
// and not someone else's doing.
func (s *stepper) isCloudsAnswer(a *assessment, change lifecycle.Change) bool {
	isExact := s.readsExactly()
	switch kind := change.New.Kind(); {
	case !isExact && (touches(a.doubtful, change.Path) || s.work.wrote() && !s.isRealDifference(change, a.Live)):
		return true
	case !touches(s.work.Unmatched, change.Path):
		return false // a read has already shown the spec's value
	case s.work.Created && s.work.Updates == 0, !isExact && s.repeatsCreation():
		return true
	default:
		// After an update, only text and what is made of it can have been respelt.
		return !isExact && kind != resource.KindInt && kind != resource.KindNumber && kind != resource.KindBool
	}
}

// answersOf returns the values of the last read that the record should keep as the cloud's spelling of the
// spec. It leaves out each difference that no write of Facet's explains, so that plans go on showing it.
func (s *stepper) answersOf(live *lifecycle.Live) resource.Value {
	a, _ := s.diff(s.requestFor(live.Owner == ""), &s.state.Record, live, true) // a reviewer may refuse only a write
	if !s.work.wrote() && a.input.Applied.Equal(s.req.Spec) && !s.state.New {
		return a.input.Answers
	}
	in := a.input
	in.Ignore = slices.Clip(in.Ignore)
	if !s.state.New {
		in.Ignore = append(in.Ignore, pathsOf(a.withheld)...)
	}
	for _, change := range a.Changes {
		if s.readsExactly() && change.Old.IsSet() && !change.Replace {
			in.Ignore = append(in.Ignore, change.Path)
		}
	}
	return s.planner.Answers(in, live.Spec)
}
