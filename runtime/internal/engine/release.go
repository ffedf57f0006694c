package engine

import (
	"cmp"
	"context"

	"github.com/facetgen/facet/runtime/internal/digest"
	"github.com/facetgen/facet/runtime/internal/record"
	"github.com/facetgen/facet/runtime/lifecycle"
	"github.com/facetgen/facet/runtime/resource"
	"github.com/facetgen/facet/runtime/wait"
)

// specDigest returns a digest of the request's spec, without the control fields.
func (s *stepper) specDigest() string {
	return digest.Of(s.state.Conceal(s.withoutControls(s.req.Spec)).String())
}

// noteFailure records that the rollout of this spec has failed.
func (s *stepper) noteFailure(message string, diagnoses []wait.Diagnosis) {
	if release := s.state.Release; release != nil && s.req.Op.writesSpec() && release.Spec == s.specDigest() {
		s.state.Release = &record.Release{
			Spec: release.Spec, Cursor: release.Cursor,
			Failure: s.finishText(cmp.Or(message, "it did not become steady")), Diagnoses: s.finishDiagnoses(diagnoses),
		}
	}
}

// refuseFailedRelease stops a resync from sending a spec whose rollout has failed. The resource differs from
// that spec only because the cloud or a person rolled it back.
func (s *stepper) refuseFailedRelease(ctx context.Context, planned *lifecycle.Plan) error {
	release := s.state.Release
	if !s.req.IsResync || s.work.wrote() || release == nil || release.Spec != s.specDigest() {
		return nil
	}
	if release.Failure == "" && release.Cursor != "" && (planned.Action != lifecycle.ActionNone || !s.waits()) {
		// Nobody has watched this rollout to its end.
		seen, err := s.Engine.observe(ctx, lifecycle.WaitRequest{
			Live: planned.Live, Spec: s.req.Spec, Cursor: release.Cursor, Since: s.state.Written, Now: s.now, Wrote: true, Patient: true,
		})
		switch {
		case err != nil:
			return err
		case seen.Verdict == wait.Done:
			s.state.Release = nil
		case seen.Verdict == wait.Failed:
			s.noteFailure(seen.Message, seen.Diagnoses)
		}
	}
	if release = s.state.Release; release == nil || release.Failure == "" || planned.Action == lifecycle.ActionNone {
		return nil
	}
	return &HeldError{lifecycle.FailedError{Message: release.Failure, Diagnoses: release.Diagnoses}}
}

// HeldError says that a resync wrote nothing, because the same spec has failed before. It matches
// that failure's [lifecycle.FailedError].
type HeldError struct{ failure lifecycle.FailedError }

func (e *HeldError) Error() string {
	return "this spec is not tried again until it changes or you ask: " + e.failure.Error()
}

func (e *HeldError) Unwrap() error { return &e.failure }

// HasFailedByItself reports whether an operation ended because the rollout of its own spec failed.
// That is not so if someone else changed the resource meanwhile, since it may be healthy with their change.
func (e *Engine) HasFailedByItself(ctx context.Context, spec resource.Value, outcome Outcome, err error) bool {
	live := outcome.Live
	switch spec = e.normalizeSpec(spec); {
	case Code(err) != codeFailed, live == nil:
		return false
	case !isAlive(live):
		return true
	case outcome.Observed.Verdict != wait.Failed:
		return false
	case !e.contradicts(spec, live):
		return true
	}
	resolved, err := e.Resolve(ctx, spec, live)
	return err == nil && !e.contradicts(resolved, live)
}
