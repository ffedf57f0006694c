package engine

import (
	"slices"

	"github.com/facetgen/facet/runtime/internal/plan"
	"github.com/facetgen/facet/runtime/internal/record"
	"github.com/facetgen/facet/runtime/lifecycle"
	"github.com/facetgen/facet/runtime/resource"
)

// instanceOf returns what a record knows of a live resource, which may be nothing but its identity.
func instanceOf(r *record.Record, live *lifecycle.Live) record.Instance {
	known := record.Instance{ID: live.ID}
	if r.Is(live) {
		known = r.Instance
	} else if i := slices.IndexFunc(r.Retire, func(other record.Instance) bool { return other.Is(live) }); i >= 0 {
		known = r.Retire[i]
	}
	if !live.Created.IsZero() {
		known.Created = live.Created.UTC()
	}
	known.Tagged = known.Tagged || live.Owner != ""
	return known
}

// specsOf returns the specs that a resource may have got, oldest first: the applied one, which may
// be unset, and then the attempts.
func (e *Engine) specsOf(r *record.Record, known record.Instance, req Request) []resource.Value {
	specs := append([]resource.Value{known.Applied}, known.Attempts...)
	for i, spec := range specs {
		specs[i] = e.descriptor.Spec.Normalize(r.Restore(spec, req.Spec))
	}
	specs[0] = plan.Fill(e.descriptor.Spec, specs[0], req.Previous)
	return specs
}

// inputFor joins a request with what the record knows of one resource.
func (e *Engine) inputFor(req Request, r *record.Record, live *lifecycle.Live) plan.Input {
	known := instanceOf(r, live)
	specs := e.specsOf(r, known, req)
	in := plan.Input{Spec: req.Spec, Previous: e.planner.Previous(req.Spec, specs, known.Taken), Ignore: req.Ignore}
	switch {
	case known.Applied.IsSet():
		in.Applied = e.descriptor.Spec.Normalize(r.Restore(known.Applied, req.Spec))
		in.Answers = r.Restore(known.Answers, live.Spec, req.Spec)
	case known.New && len(specs) > 1:
		in.Applied = specs[1]
	}
	return in
}

// makeCurrent makes a resource the current one on record. The previous one is forgotten, unless it is in the
// Retire list.
func (s *stepper) makeCurrent(live *lifecycle.Live) {
	s.state.Instance = instanceOf(&s.state.Record, live)
	s.state.Retire = slices.DeleteFunc(s.state.Retire, func(other record.Instance) bool { return other.ID == live.ID })
	s.out.Live = live
}

// markForRetirement adds a resource to those that are deleted once the current one is steady.
func (s *stepper) markForRetirement(doomed record.Instance) {
	if !s.req.KeepReplaced || !s.isRetiring(doomed.ID) { // a record stays the same while its resource is kept
		s.state.Seen = s.now.UTC()
	}
	if i := slices.Index(s.state.RetireIDs(), doomed.ID); i >= 0 {
		s.state.Retire[i] = doomed
	} else {
		s.state.Retire = append(s.state.Retire, doomed)
	}
}

// retireFirst puts a resource at the head of those to delete.
func (s *stepper) retireFirst(doomed record.Instance) {
	others := slices.DeleteFunc(s.state.Retire, func(other record.Instance) bool { return other.ID == doomed.ID })
	s.state.Retire, s.state.Seen = slices.Insert(others, 0, doomed), s.now.UTC()
}

func (s *stepper) isRetiring(id string) bool { return slices.Contains(s.state.RetireIDs(), id) }

// noteAttempt records that the spec is about to be sent.
func (s *stepper) noteAttempt() {
	const most = 8 // each is a whole spec, and a custom resource has limited room
	spec, attempts := s.state.Conceal(s.req.Spec), slices.Clone(s.state.Attempts)
	if len(attempts) == 0 || !attempts[len(attempts)-1].Equal(spec) {
		attempts = append(attempts, spec)
	}
	if len(attempts) > most {
		// The first two become one, so that a field that either had is still cleared.
		attempts = slices.Replace(attempts, 0, 2, plan.Fill(s.descriptor.Spec, attempts[0], attempts[1]))
		s.state.Taken -= min(s.state.Taken/2, 1)
	}
	s.state.Attempts, s.state.Written = attempts, s.now.UTC()
}

// noteAccepted records that the cloud has accepted the spec, and is rolling it out.
func (s *stepper) noteAccepted() {
	s.noteAttempt()
	s.state.Taken, s.out.Applied = len(s.state.Attempts), true
	s.state.Release = &record.Release{Spec: s.specDigest(), Cursor: s.work.Cursor}
}

// noteApplied records that a read shows the spec. The answers are the values that the cloud spells
// differently.
func (s *stepper) noteApplied(answers resource.Value) {
	applied := s.state.Conceal(s.req.Spec)
	s.state.Applied, s.state.Answers = applied, s.withIgnoredAnswers(s.state.Conceal(answers), applied)
	s.state.Attempts, s.state.Taken, s.state.New, s.out.Applied = nil, 0, false, true
	s.state.Carried = unset
}

// withIgnoredAnswers adds the answers on record for the paths that this operation ignored, since a later
// one may compare those paths again. An answer is dropped if the spec now has another value there.
func (s *stepper) withIgnoredAnswers(answers, applied resource.Value) resource.Value {
	if len(s.req.Ignore) == 0 {
		return answers
	}
	before, now := s.descriptor.Spec.Normalize(s.state.Applied), s.descriptor.Spec.Normalize(applied)
	for key, answer := range s.state.Answers.Entries() {
		at, err := resource.ParsePath(key)
		isIgnored := err == nil && slices.ContainsFunc(s.req.Ignore, func(ignored resource.Path) bool { return ignored.Covers(at) })
		if isIgnored && before.At(at).Equal(now.At(at)) {
			answers = answers.With(key, answer)
		}
	}
	return answers
}
