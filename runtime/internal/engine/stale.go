package engine

import (
	"maps"
	"slices"
	"time"

	"github.com/facetgen/facet/runtime/internal/plan"
	"github.com/facetgen/facet/runtime/lifecycle"
	"github.com/facetgen/facet/runtime/resource"
)

const (
	// A resource that should be there is read this many more times before it counts as absent.
	absenceRereads = 3
	rereadPause    = 250 * time.Millisecond
	// staleReadWindow is how long the engine keeps reading before it believes a read that lacks a recent write.
	staleReadWindow = 30 * time.Second
	// staleMatchRereads is how often a match that may be stale is read again: for about 30 s, at the default poll.
	staleMatchRereads = 10
)

// briefWait is [staleReadWindow], or less if the caller polls often or the driver's reads catch up sooner.
func (s *stepper) briefWait() time.Duration {
	return min(6*s.req.Poll, staleReadWindow, s.traits.Consistency)
}

// waitOutAbsence pauses, and reports true, while a read that found nothing may be a stale one.
func (s *stepper) waitOutAbsence(window time.Duration) bool {
	if s.work.Misses == 0 {
		s.work.MissingSince = s.now
	}
	if s.work.Misses >= absenceRereads && s.now.Sub(s.work.MissingSince) >= window && !s.mayBeTooNewToSee() {
		return false
	}
	s.out.After = min(rereadPause<<min(s.work.Misses, 16), s.req.Poll)
	s.work.Misses++
	s.work.Message = "not found; looking again"
	return true
}

// resetMisses forgets the reads that found nothing.
func (s *stepper) resetMisses() { s.work.Misses, s.work.MissingSince = 0, time.Time{} }

// waitBriefly pauses with a message, and returns true, until it has paused with that message for
// [stepper.briefWait].
func (s *stepper) waitBriefly(message string) bool {
	if s.work.WaitingFor != message {
		s.work.WaitingFor, s.work.WaitingSince = message, s.now
	}
	waited := s.now.Sub(s.work.WaitingSince)
	if waited >= s.briefWait() || s.remaining() <= s.req.Poll {
		return false
	}
	s.out.After, s.work.Message = min(max(waited, rereadPause), s.req.Poll), message
	return true
}

// stalePaths lists the updated paths at which live still has the old value.
func (s *stepper) stalePaths(live *lifecycle.Live) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(s.work.OldValues)), func(text string) bool {
		path, err := resource.ParsePath(text)
		return err != nil || fingerprint(live.Spec.At(path)) != s.work.OldValues[text]
	})
}

// recentlyChangedPaths lists the paths to which an earlier spec, or an abandoned operation, has just written
// another value than the spec's. A read that matches the spec there may be stale. Abandoned may be nil.
func (s *stepper) recentlyChangedPaths(abandoned *work) []resource.Path {
	if s.dry || s.req.Op != OpApply && s.req.Op != OpUpdate {
		return nil
	}
	var paths []resource.Path
	add := func(path resource.Path) {
		if !slices.ContainsFunc(paths, func(known resource.Path) bool { return known.Covers(path) }) {
			paths = append(paths, path)
		}
	}
	if s.state.Written.IsZero() || s.now.Sub(s.state.Written) < s.traits.Consistency {
		for _, earlier := range s.specsOf(&s.state.Record, s.state.Instance, s.req)[s.state.Taken:] {
			for _, path := range s.planner.ChangedSincePrevious(plan.Input{Spec: s.req.Spec, Previous: earlier, Ignore: s.req.Ignore}) {
				add(path)
			}
		}
	}
	if abandoned != nil {
		for _, text := range slices.Sorted(maps.Keys(abandoned.OldValues)) {
			if path, err := resource.ParsePath(text); err == nil {
				add(path)
			}
		}
	}
	return paths
}

// waitOutStaleMatch pauses, and returns true, while a read that matches the spec may be from before the
// previous write. The user may also have edited the spec to match the cloud, and only later reads show which
// it is.
func (s *stepper) waitOutStaleMatch(planned *lifecycle.Plan) bool {
	if slices.ContainsFunc(planned.Changes, func(c lifecycle.Change) bool { return !plan.IsWriteOnly(c) }) {
		s.work.StaleMatches = 0
		return false
	}
	pause := min(rereadPause<<s.work.StaleMatches, s.req.Poll)
	if len(s.work.RecentlyChanged) == 0 || s.work.wrote() || s.work.StaleMatches >= staleMatchRereads || s.remaining()-pause < s.work.Timeout/2 {
		return false
	}
	s.work.StaleMatches++
	s.out.After, s.work.Message = pause, "it seems to match already; looking again"
	return true
}

// forgetSentPaths removes the paths that an update has just written from RecentlyChanged.
func (s *stepper) forgetSentPaths(sent *lifecycle.Plan) {
	s.work.RecentlyChanged = slices.DeleteFunc(slices.Clone(s.work.RecentlyChanged), func(path resource.Path) bool {
		return touches(pathsOf(sent.Changes), path)
	})
}

// touches reports whether one of the paths is at, above or below path.
func touches(paths []resource.Path, path resource.Path) bool {
	return slices.ContainsFunc(paths, func(other resource.Path) bool { return other.Covers(path) || path.Covers(other) })
}

func pathsOf(changes []lifecycle.Change) []resource.Path {
	var paths []resource.Path
	for _, change := range changes {
		paths = append(paths, change.Path)
	}
	return paths
}
