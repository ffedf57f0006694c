package engine

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/facetgen/facet/runtime/internal/ability"
	"github.com/facetgen/facet/runtime/lifecycle"
)

// Place says where the engine's calls go, as far as the driver knows.
func (e *Engine) Place(ctx context.Context) lifecycle.Place {
	if placer, ok := ability.As[ability.Placer](e.driver); ok {
		return placer.Place(ctx)
	}
	return lifecycle.Place{}
}

func (e *Engine) placeOfID(id string) lifecycle.Place {
	if placer, ok := ability.As[ability.Placer](e.driver); ok && id != "" {
		return placer.PlaceOfID(id)
	}
	return lifecycle.Place{}
}

// placeOfLive is [Engine.Place], with the parts that only a read can tell.
func (e *Engine) placeOfLive(ctx context.Context, live *lifecycle.Live) lifecycle.Place {
	if placer, ok := ability.As[ability.Placer](e.driver); ok && live != nil {
		return fillPlace(placer.Place(ctx), placer.PlaceOfLive(asReported(live)))
	}
	return e.Place(ctx)
}

func fillPlace(p, base lifecycle.Place) lifecycle.Place {
	return lifecycle.Place{
		Account: cmp.Or(p.Account, base.Account), Region: cmp.Or(p.Region, base.Region), Endpoint: cmp.Or(p.Endpoint, base.Endpoint),
	}
}

// checkPlace compares the parts that both places know.
func checkPlace(what string, named, reached lifecycle.Place) error {
	differ := func(a, b string) bool { return a != "" && b != "" && !strings.EqualFold(a, b) }
	if differ(named.Account, reached.Account) || differ(named.Region, reached.Region) || differ(named.Endpoint, reached.Endpoint) {
		return &lifecycle.PlaceError{What: what, Named: named, Reached: reached}
	}
	return nil
}

// checkAndRecordPlace refuses an operation whose id, spec or record names another account, region or endpoint
// than the one that calls reach. Otherwise it records that place.
func (s *stepper) checkAndRecordPlace(reached lifecycle.Place) error {
	if !s.state.MayHaveResource() {
		s.state.Place = lifecycle.Place{}
	}
	err := cmp.Or(
		checkPlace(cmp.Or(s.state.ID, "the resource on record"), s.state.Place, reached),
		checkPlace(s.req.ID, s.placeOfID(s.req.ID), reached),
	)
	if placer, ok := ability.As[ability.Placer](s.driver); ok && s.req.Spec.IsSet() {
		err = cmp.Or(err, checkPlace("what the spec names", placer.PlaceOfSpec(s.req.Spec), reached))
	}
	if err == nil {
		s.place = fillPlace(s.place, reached)
		s.state.Place = fillPlace(s.state.Place, reached)
	}
	return err
}

// warnIfAccountIsUnknown is for a plan that has not found the resource on record.
func (s *stepper) warnIfAccountIsUnknown() {
	if s.place.Account == "" && s.state.Place.Account != "" {
		s.warnf("The resource on record is in account %s, and was not found. The account in use is unknown, so it may be another.", s.state.Place.Account)
	}
}

// read is [Engine.read] within an operation. Where the credentials do not tell their account, the read does.
func (s *stepper) read(ctx context.Context, id string) (*lifecycle.Live, error) {
	live, err := s.Engine.read(ctx, id)
	if err != nil || live == nil {
		return nil, err
	}
	if err := s.checkAndRecordPlace(s.placeOfLive(ctx, live)); err != nil {
		return nil, err
	}
	return live, nil
}

// readCurrent reads the current resource on record. If the read shows an earlier resource with the same name,
// it is stale, and both results are nil. A later resource with that name is returned as the namesake.
func (s *stepper) readCurrent(ctx context.Context) (held, namesake *lifecycle.Live, err error) {
	live, err := s.read(ctx, s.state.ID)
	switch {
	case live == nil, s.work.Created && s.work.Replaced.isSurelySame(live), isEarlier(live, s.state.Instance):
		return nil, nil, err
	case live.ID == s.state.ID && !s.state.Is(live):
		return nil, live, nil
	default:
		return live, nil, nil
	}
}

func (s *stepper) owns(live *lifecycle.Live) bool { return s.owner != "" && live.Owner == s.owner }

// isForeign reports whether the resource has an owner other than the request's.
func (s *stepper) isForeign(live *lifecycle.Live) bool {
	return s.owner != "" && live.Owner != "" && live.Owner != s.owner
}

// isLaterNamesake reports whether a resource has the id on record, but was made by someone else since.
// Without a time of creation, the sign of that is a named resource that has lost its owner's tag.
func (s *stepper) isLaterNamesake(live *lifecycle.Live) bool {
	switch {
	case live.ID != s.state.ID, s.owns(live), s.req.ID != "" && !s.req.Pinned:
		return false
	case !s.state.Created.IsZero() && !live.Created.IsZero():
		return !s.state.Is(live)
	default:
		return s.state.Tagged && live.Owner == "" && s.RecordsOwner() && s.isNamed() && s.now.Sub(s.state.Written) >= s.briefWait()
	}
}

func (e *Engine) isNamed() bool {
	_, named := ability.As[lifecycle.Namer](e.driver)
	return named
}

func (s *stepper) conflictWith(live *lifecycle.Live) error {
	conflict := &lifecycle.ConflictError{ID: live.ID, Owner: live.Owner}
	switch {
	case live.ID == s.state.ID && !s.isForeign(live):
		return fmt.Errorf("%w (it has the name of the resource on record, but is not that one)", conflict)
	case !s.RecordsOwner():
		return fmt.Errorf("%w (this kind cannot record an owner, so keep its record, as facetctl does with --state, or name its id every time)", conflict)
	default:
		return conflict
	}
}
