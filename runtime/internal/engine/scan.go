package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/facetgen/facet/runtime/internal/ability"
	"github.com/facetgen/facet/runtime/lifecycle"
)

// freshness says which listing may serve a scan.
type freshness bool

const (
	// recentListing is one of the last [staleReadWindow], which the plans of many resources can share.
	recentListing freshness = false
	// newListing is one that begins after the scan does.
	newListing freshness = true
)

// scopeIndex holds the owner of each resource in one scope, such as a cluster.
type scopeIndex struct {
	// turn is held by the one caller that lists. It is a channel so that waiting can be cancelled.
	turn chan struct{}
	// listings counts those that have begun, and current is the number of the one in owners.
	listings atomic.Int64
	current  int64
	listed   time.Time
	owners   map[string]string
	// settled holds the ids whose owner need not be read again.
	settled map[string]bool
	// unread says which resources the listing had to pass over.
	unread []string
}

// scan adds the owner's resources under other names to found, if the request asks for that.
func (s *stepper) scan(ctx context.Context, found *survey, want freshness) error {
	if !s.req.Scan || !s.RecordsOwner() {
		return nil
	}
	owned, err := s.listOwned(ctx, found, want)
	switch {
	case isRetryable(err), ctx.Err() != nil, is[*lifecycle.PlaceError](err):
		return err
	case err != nil && !errors.Is(err, lifecycle.ErrNotFound) && !errors.Is(err, errors.ErrUnsupported):
		// A caller that may not list can still manage what it names.
		s.warnf("The search for a resource of this owner under another name failed, so one may be left running: %v.", err)
	}
	slices.SortStableFunc(owned, compareAge)
	for _, live := range owned {
		found.add(live)
	}
	return nil
}

func (s *stepper) listOwned(ctx context.Context, found *survey, want freshness) (owned []*lifecycle.Live, err error) {
	scanner, ok := ability.As[ability.Scanner](s.driver)
	if !ok {
		err := s.list(ctx, s.req.Spec, func(live *lifecycle.Live) bool {
			if s.owns(live) {
				owned = append(owned, live)
			}
			return true
		})
		return owned, err
	}
	ids, err := s.ownedIDs(ctx, scanner, want)
	for _, id := range ids {
		if found.has(id) {
			continue
		}
		live, err := s.read(ctx, id)
		if err != nil {
			return nil, err
		}
		if live != nil && s.owns(live) {
			owned = append(owned, live)
		}
	}
	return owned, err
}

func (s *stepper) ownedIDs(ctx context.Context, scanner ability.Scanner, want freshness) ([]string, error) {
	shared, _ := s.scopes.LoadOrStore(scanner.Scope(s.req.Spec), &scopeIndex{turn: make(chan struct{}, 1)})
	index, _ := shared.(*scopeIndex)
	begun := index.listings.Load()
	select {
	case index.turn <- struct{}{}:
		defer func() { <-index.turn }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	if index.current <= begun && (want == newListing || s.clock.Now().Sub(index.listed) >= staleReadWindow) {
		if err := s.refresh(ctx, scanner, index); err != nil {
			return nil, err
		}
	}
	for _, warning := range index.unread {
		s.warnf("%s", warning)
	}
	var ids []string
	for id, owner := range index.owners {
		if owner == s.owner {
			ids = append(ids, id)
		}
	}
	slices.Sort(ids)
	return ids, nil
}

// refresh lists the scope, and reads the resources that are new to the index, many at once so that
// a driver can batch them.
func (s *stepper) refresh(ctx context.Context, scanner ability.Scanner, index *scopeIndex) error {
	const atOnce, forgetAfter = 50, 5 * time.Minute
	number, now := index.listings.Add(1), s.clock.Now()
	ids, err := call(ctx, s.Engine, scanner.ListIDs, s.req.Spec)
	if err != nil {
		return err
	}
	owners, settled := map[string]string{}, map[string]bool{}
	var fresh, unread []string
	for _, id := range ids {
		if index.settled[id] && now.Sub(index.listed) < forgetAfter {
			owners[id], settled[id] = index.owners[id], true
		} else {
			fresh = append(fresh, id)
		}
	}
	for batch := range slices.Chunk(fresh, atOnce) {
		lives, errs := make([]*lifecycle.Live, len(batch)), make([]error, len(batch))
		var reads sync.WaitGroup
		for i, id := range batch {
			reads.Go(func() { lives[i], errs[i] = s.Engine.read(ctx, id) })
		}
		reads.Wait()
		for i, id := range batch {
			switch live, err := lives[i], errs[i]; {
			case isRetryable(err), err != nil && ctx.Err() != nil:
				return err
			case err != nil:
				unread = append(unread, fmt.Sprintf("The search for a resource of this owner passed over %s, which cannot be read: %v.", id, err))
			case isAlive(live):
				// The tags of a new resource may be yet to show.
				owners[id], settled[id] = live.Owner, live.Owner != "" || now.Sub(live.Created) >= s.traits.Consistency
			}
		}
	}
	index.current, index.listed, index.owners, index.settled, index.unread = number, now, owners, settled, unread
	return nil
}
