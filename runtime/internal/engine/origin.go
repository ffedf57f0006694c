package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/facetgen/facet/runtime/internal/ability"
	"github.com/facetgen/facet/runtime/internal/record"
	"github.com/facetgen/facet/runtime/lifecycle"
)

func (e *Engine) tag(live *lifecycle.Live, key string) string {
	return e.planner.Tags.Get(asReported(live).Spec, key)
}

// hasOrigin reports whether a resource has the given origin tag. An owner tag with that value counts too,
// since release 0.1.0 gave facetctl's resources no origin tag.
func (e *Engine) hasOrigin(live *lifecycle.Live, origin string) bool {
	tag := lifecycle.OwnerTag(origin)
	return origin != "" && (e.tag(live, ability.OriginTagKey) == tag || live.Owner == tag)
}

// lacksOrigin reports whether the resource lacks the origin tag that a later adoption needs, and has room for
// it.
func (e *Engine) lacksOrigin(req Request, live *lifecycle.Live) bool {
	return req.Adopts && req.Origin != "" && !e.hasOrigin(live, req.Origin) && e.planner.Tags.HasRoomForOrigin(asReported(live).Spec)
}

// Twins returns the ids of the live resources that have the request's origin, but not its owner. It
// looks only where that takes a few calls.
func (e *Engine) Twins(ctx context.Context, req Request) ([]string, error) {
	if _, ok := ability.As[ability.TagSearcher](e.driver); !ok || req.Origin == "" {
		return nil, nil
	}
	found, err := e.findByOrigin(ctx, req)
	return idsOf(slices.DeleteFunc(found, func(live *lifecycle.Live) bool { return live.Owner == lifecycle.OwnerTag(req.Owner) })), err
}

func idsOf(lives []*lifecycle.Live) []string {
	var ids []string
	for _, live := range lives {
		ids = append(ids, live.ID)
	}
	return ids
}

// findByOrigin searches for the live resources that have the request's origin. The error is
// [errors.ErrUnsupported] if the kind cannot be searched.
func (e *Engine) findByOrigin(ctx context.Context, req Request) (found []*lifecycle.Live, err error) {
	take := func(live *lifecycle.Live) bool {
		if isAlive(live) && e.hasOrigin(live, req.Origin) && !slices.Contains(idsOf(found), live.ID) {
			found = append(found, live)
		}
		return true
	}
	searcher, searchable := ability.As[ability.TagSearcher](e.driver)
	switch {
	case !e.planner.Tags.MarksOwner():
		return nil, errors.ErrUnsupported
	case !searchable:
		err = e.retry(ctx, func(ctx context.Context) error { return e.list(ctx, req.Spec, take) })
		return found, err
	}
	keys := []string{ability.OriginTagKey}
	if req.Adopts {
		keys = append(keys, lifecycle.OwnerTagKey)
	}
	err = e.retry(ctx, func(ctx context.Context) error {
		for _, key := range keys {
			timer := e.startCall(ctx)
			ids, err := searcher.TaggedWith(timer.ctx, key, lifecycle.OwnerTag(req.Origin))
			if err = e.endCall(timer, err); err != nil {
				return err
			}
			for _, id := range ids {
				live, err := e.read(ctx, id)
				if err != nil {
					return err
				}
				take(live)
			}
		}
		return nil
	})
	return found, err
}

// findByNameOrOrigin returns the live resources that a spec's name or, without one, the request's origin leads to.
func (e *Engine) findByNameOrOrigin(ctx context.Context, req Request) (found []*lifecycle.Live, err error) {
	name := e.name(req.Spec)
	if name == "" && e.isNamed() && req.Spec.HasUnknown() {
		return nil, nil // what its name is made of does not exist yet
	}
	if name == "" {
		req.Spec = WithoutUnknown(req.Spec)
		if found, err = e.findByOrigin(ctx, req); errors.Is(err, lifecycle.ErrNotFound) {
			return nil, nil // the parent that it lists by does not exist yet
		}
		return found, err
	}
	err = e.retry(ctx, func(ctx context.Context) error {
		live, err := e.read(ctx, name)
		if isAlive(live) {
			found = []*lifecycle.Live{live}
		}
		return err
	})
	return found, err
}

// Adoptable returns the resource that a request with [Request.Adopts] should take over, by its id
// and [Request.TakeOver]: one without an owner, or one of the request's origin. It returns nil if the
// request has a resource already, or should create one. Any other match is a [lifecycle.ConflictError].
func (e *Engine) Adoptable(ctx context.Context, req Request) (live *lifecycle.Live, warnings []string, err error) {
	if !req.Adopts || req.ID != "" || req.Record.MayHaveResource() && !isAdopting(req.Record) {
		return nil, nil, nil
	}
	req = e.normalize(req)
	owner := lifecycle.OwnerTag(req.Owner)
	found, err := e.findByNameOrOrigin(ctx, req)
	switch {
	case errors.Is(err, errors.ErrUnsupported):
		return nil, []string{"Nothing is adopted, since this resource has neither a name nor a tag to search for. To adopt one, set spec.id."}, nil
	case err != nil:
		return nil, nil, e.fail("adopt", "", e.wordingFor(req, nil).error(err))
	case len(found) == 0, slices.ContainsFunc(found, func(live *lifecycle.Live) bool { return live.Owner == owner }):
		return nil, nil, nil
	}
	live = found[0]
	conflict := &lifecycle.ConflictError{ID: live.ID, Owner: live.Owner}
	switch {
	case len(found) > 1:
		return nil, nil, e.fail("adopt", "", severalError(found))
	case live.Owner == "":
	case !e.hasOrigin(live, req.Origin):
		return nil, nil, e.fail("adopt", live.ID, conflict)
	case e.tag(live, ability.FormerOwnerTagKey) == owner:
		return nil, nil, e.fail("adopt", live.ID, fmt.Errorf("%w (that owner has adopted it from this one)", conflict))
	}
	return live, nil, nil
}

// isAdopting reports whether a record is of an adoption that was cut short before the resource became its owner's.
func isAdopting(r record.Record) bool {
	return r.ID != "" && r.Adopted == r.ID && !r.Tagged && !r.Applied.IsSet()
}

func severalError(found []*lifecycle.Live) error {
	return &rewordedError{
		message: "several resources have this origin: " + strings.Join(idsOf(found), ", ") + "; name one by its id",
		cause:   &lifecycle.ConflictError{ID: found[0].ID, Owner: found[0].Owner},
	}
}

// Compare returns how a resource differs from the request's spec, whoever owns it, and writes nothing.
// It goes by the record, the id, the name or the origin. Without a resource, the error is [lifecycle.ErrNotFound].
func (e *Engine) Compare(ctx context.Context, req Request) (*lifecycle.Plan, error) {
	req = e.normalize(req)
	req.Record.Creation, req.Record.Pending, req.Record.Retire = nil, "", nil
	if req.Record.ID != "" {
		req.ID, req.Pinned = req.Record.ID, true
	}
	if req.ID == "" {
		req.Adopts = true // so that the search is as wide as an adoption's
		switch found, err := e.findByNameOrOrigin(ctx, req); {
		case errors.Is(err, errors.ErrUnsupported), err == nil && len(found) == 0:
			return nil, e.fail("get", e.name(req.Spec), lifecycle.ErrNotFound)
		case err != nil:
			return nil, e.fail("get", "", e.wordingFor(req, nil).error(err))
		case len(found) > 1:
			return nil, e.fail("get", "", severalError(found))
		default:
			req.ID = found[0].ID
		}
	}
	req.Op, req.Owner, req.Adopts, req.Force, req.Replaces = OpUpdate, "", false, false, ""
	planned, err := e.Plan(ctx, req)
	if replace, ok := errors.AsType[*lifecycle.ReplaceError](err); ok {
		return replace.Plan, nil
	}
	return planned, err
}
