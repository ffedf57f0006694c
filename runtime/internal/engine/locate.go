package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/facetgen/facet/runtime/internal/ability"
	"github.com/facetgen/facet/runtime/internal/plan"
	"github.com/facetgen/facet/runtime/internal/record"
	"github.com/facetgen/facet/runtime/lifecycle"
	"github.com/facetgen/facet/runtime/resource"
)

// survey is what reads and searches have found for a request.
type survey struct {
	// owned lists the caller's resources that are not deleted: those on record, and then the oldest first.
	owned []*lifecycle.Live
	// missing says that a resource which should exist was not found.
	missing bool
	// unresolved says that nothing was found of a creation that may have been made.
	unresolved bool
	// untagged is the id of a resource that is known by its token, its tags not being visible yet.
	untagged string
	// namesake is whatever has the spec's name, dead or alive.
	namesake *lifecycle.Live
	// token is the one that a creation would use.
	token string
}

func (v *survey) add(live *lifecycle.Live) {
	if live != nil && live.Status != lifecycle.Deleted && !v.has(live.ID) {
		v.owned = append(v.owned, live)
	}
}

func (v *survey) has(id string) bool {
	return slices.ContainsFunc(v.owned, func(live *lifecycle.Live) bool { return live.ID == id })
}

// mayBeTooNewToSee reports whether a resource that is known to exist is so new that reads may fail to show it.
func (s *stepper) mayBeTooNewToSee() bool {
	return s.now.Before(s.state.Seen.Add(min(staleReadWindow, s.traits.Consistency)))
}

// mayPredateCreation reports whether a read may be from before the latest creation. That is possible if it
// found nothing, or a deleted resource that had the same name.
func (s *stepper) mayPredateCreation(live *lifecycle.Live) bool {
	if live == nil {
		return s.mayBeTooNewToSee()
	}
	// A report from after the creation is the resource itself, however short its life was.
	return s.mayBeTooNewToSee() && s.isNamed() && live.Status == lifecycle.Deleted && live.Created.Before(s.state.Seen.Truncate(time.Second))
}

// isEarlier reports whether a read shows a resource that had the name before the known one.
func isEarlier(live *lifecycle.Live, known record.Instance) bool {
	return live != nil && live.ID == known.ID && !live.Created.IsZero() && live.Created.Before(known.Created)
}

// surveyKnown reads the resources that the record and the request name.
func (s *stepper) surveyKnown(ctx context.Context) (*survey, error) {
	found := &survey{}
	if err := s.surveyCurrent(ctx, found); err != nil {
		return nil, err
	}
	if err := s.surveyCreation(ctx, found); err != nil {
		return nil, err
	}
	for _, other := range s.state.Retire {
		live, err := s.read(ctx, other.ID)
		if err != nil {
			return nil, err
		}
		if s.mayPredateCreation(live) || isEarlier(live, other) {
			found.missing = true
		} else if live != nil && s.isSameResource(other, live) && !s.isForeign(live) {
			found.add(live)
		}
	}
	return found, nil
}

func (s *stepper) surveyCurrent(ctx context.Context, found *survey) error {
	ids := []string{s.state.ID}
	if s.req.ID != s.state.ID && (s.req.ID != s.state.Adopted || s.state.ID == "") {
		ids = append(ids, s.req.ID)
	}
	for _, id := range ids {
		if id == "" {
			continue
		}
		live, err := s.read(ctx, id)
		switch {
		case err != nil:
			return err
		case live == nil || live.Status == lifecycle.Deleted:
			found.missing = found.missing || live == nil && len(found.owned) == 0 || s.mayPredateCreation(live)
		case isEarlier(live, s.state.Instance):
			found.missing = true
		case s.isLaterNamesake(live) && s.removes():
			s.warnf("%s was made by someone else after the resource on record had gone, and is left alone.", live.ID)
		case s.isLaterNamesake(live) && !isAlive(live):
		case s.isLaterNamesake(live):
			return s.conflictWith(live)
		case s.isForeign(live) && s.state.Creation != nil && id == s.state.ID && id == s.state.Creation.ID:
			s.state.Instance = record.Instance{} // a replayed token led to it
		case s.isForeign(live) && !s.req.TakeOver && s.req.ID == "" && s.removesOthers():
			s.state.Instance = record.Instance{} // a conflict would leave the others behind
		case s.isForeign(live) && !s.req.TakeOver:
			return s.conflictWith(live)
		case len(found.owned) > 0 && isAlive(found.owned[0]) && !found.has(live.ID):
			if (s.req.Op.writesSpec() || s.req.Pinned) && !s.isRetiring(live.ID) {
				return fmt.Errorf("the id names %s, but %s is already managed here; take the id out, or release that one first",
					live.ID, found.owned[0].ID)
			}
		default:
			found.add(live)
			if s.req.ID != "" && !s.req.Pinned {
				s.state.Adopted = s.req.ID
			}
		}
	}
	return nil
}

func (s *stepper) removes() bool { return s.req.Op == OpDelete || s.req.Op == OpRelease }

// removesOthers reports whether a deletion or a release also covers the resources that an unfinished
// replacement has left.
func (s *stepper) removesOthers() bool {
	return s.removes() && slices.ContainsFunc(s.state.RetireIDs(), func(id string) bool { return id != s.state.ID })
}

// surveyCreation looks for what a creation left, if its result was never seen.
func (s *stepper) surveyCreation(ctx context.Context, found *survey) error {
	c := s.state.Creation
	if c == nil {
		return nil
	}
	var made *lifecycle.Live
	switch id := cmp.Or(c.Name, c.ID); {
	case c.Name != "", id != "" && !s.canFind():
		live, err := s.read(ctx, id)
		if err != nil {
			return err
		}
		if isAlive(live) && id != c.ID && !s.mayHaveMade(live) {
			s.state.Creation = nil // someone else has the name
			return nil
		}
		if isAlive(live) {
			made = live
		}
	default:
		byToken, err := s.find(ctx, c.Token, found)
		if err != nil {
			return err
		}
		made = byToken[c.Token]
	}
	if found.unresolved = made == nil; made != nil {
		s.resolveCreation(made, found)
	}
	return nil
}

// resolveCreation records the resource that an unanswered creation turns out to have made.
func (s *stepper) resolveCreation(made *lifecycle.Live, found *survey) {
	c := s.state.Creation
	s.state.Creation = nil
	if s.isForeign(made) || made.Status == lifecycle.Deleted {
		return
	}
	found.add(made)
	if s.state.Seen = s.now.UTC(); made.ID != s.state.ID || !s.state.Is(made) {
		known := instanceOf(&s.state.Record, made)
		if c.Spec.IsSet() && len(known.Attempts) == 0 && !known.Applied.IsSet() {
			// Another run of the owner may have made it. Where reads are exact, comparing tells.
			known.Attempts, known.New = []resource.Value{c.Spec}, !s.readsExactly() && !s.contradictsCreation(c, made)
		}
		s.markForRetirement(known) // so that it is not forgotten again
	}
}

// mayHaveMade reports whether the holder of a name can be what the creation on record made.
func (s *stepper) mayHaveMade(live *lifecycle.Live) bool {
	if s.RecordsOwner() {
		return s.owns(live)
	}
	return !s.contradictsCreation(s.state.Creation, live)
}

// contradictsCreation reports whether a resource has a value that is plainly not the one that a creation sent.
func (s *stepper) contradictsCreation(c *record.Creation, live *lifecycle.Live) bool {
	return s.contradicts(s.descriptor.Spec.Normalize(s.state.Restore(c.Spec, s.req.Spec, live.Spec)), live)
}

// contradicts reports whether a resource has a value that differs from the spec's in more than its spelling.
func (e *Engine) contradicts(sent resource.Value, live *lifecycle.Live) bool {
	difference := e.planner.Diff(plan.Input{Spec: sent}, live.Spec)
	return slices.ContainsFunc(difference.Changes, func(change lifecycle.Change) bool {
		return change.Old.IsSet() && !change.New.HasSecret() && !touches(difference.Doubtful, change.Path)
	})
}

// find searches through the driver's Finder, which serves kinds without names. It adds the owner's resources
// to found, and returns all results by their client tokens.
func (s *stepper) find(ctx context.Context, token string, found *survey) (map[string]*lifecycle.Live, error) {
	byToken := map[string]*lifecycle.Live{}
	finder, ok := ability.As[lifecycle.Finder](s.driver)
	if !ok {
		return byToken, nil
	}
	reports, err := call(ctx, s.Engine, finder.Find, lifecycle.FindRequest{Spec: s.req.Spec, Owner: s.owner, Token: token})
	if err != nil && !errors.Is(err, errors.ErrUnsupported) {
		return nil, err
	}
	for _, reported := range slices.SortedStableFunc(slices.Values(reports), compareAge) {
		live := s.view(reported)
		byToken[live.Token] = live
		isUntagged := live.Owner == "" && token != "" && live.Token == token
		if isUntagged && s.now.Sub(live.Created) < s.traits.Consistency {
			found.untagged = live.ID
		}
		if isUntagged || s.owns(live) {
			if err := s.checkAndRecordPlace(s.placeOfLive(ctx, live)); err != nil {
				return nil, err
			}
			found.add(live)
		}
	}
	return byToken, nil
}

// search looks for those of the owner's resources whose ids are not known, and chooses the next creation's
// client token.
func (s *stepper) search(ctx context.Context, found *survey) error {
	found.token = s.rootToken()
	name := s.name(s.req.Spec)
	if !s.req.Spec.IsSet() && s.isNamed() && s.req.Scan {
		if err := s.scan(ctx, found, recentListing); err != nil || len(found.owned) > 0 {
			return err
		}
	}
	if name == "" {
		return s.followTokens(ctx, found)
	}
	var err error
	if found.namesake, err = s.read(ctx, name); err != nil {
		return err
	}
	if c := s.state.Creation; c != nil && c.Name == name && isAlive(found.namesake) && s.mayHaveMade(found.namesake) {
		s.resolveCreation(found.namesake, found) // it has landed since the last read
	}
	if found.namesake != nil && s.owns(found.namesake) {
		found.add(found.namesake)
	}
	if former := s.name(s.req.Previous); former != "" && former != name && s.state.ID == "" {
		live, err := s.read(ctx, former)
		if err != nil {
			return err
		}
		if live != nil && s.owns(live) {
			found.add(live)
		}
	}
	return s.scan(ctx, found, recentListing)
}

// searchOthers adds the resources that the owner has beside a known one.
func (s *stepper) searchOthers(ctx context.Context, found *survey, want freshness) error {
	if s.name(s.req.Spec) != "" {
		return s.scan(ctx, found, want)
	}
	if !s.RecordsOwner() {
		return nil
	}
	_, err := s.find(ctx, "", found)
	return err
}
