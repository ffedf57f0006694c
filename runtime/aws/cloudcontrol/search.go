package cloudcontrol

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	sdk "github.com/aws/aws-sdk-go-v2/service/cloudcontrol"
	"github.com/aws/aws-sdk-go-v2/service/cloudcontrol/types"
	"golang.org/x/sync/errgroup"

	"github.com/facetgen/facet/runtime/aws/internal/failure"
	"github.com/facetgen/facet/runtime/lifecycle"
	"github.com/facetgen/facet/runtime/resource"
	"github.com/facetgen/facet/runtime/wait"
)

const (
	// searchWidth is how many reads a search makes at once.
	searchWidth = 4
	// memoryTime is how long a search relies on whose a resource was. Any read may lag as much.
	memoryTime = 2 * time.Minute
)

// List reads each resource, as a list handler need return no more than identifiers.
func (l lister) List(ctx context.Context, scope resource.Value) iter.Seq2[*lifecycle.Live, error] {
	return func(yield func(*lifecycle.Live, error) bool) {
		for listed, err := range l.listing(ctx, scope) {
			var live *lifecycle.Live
			if err == nil {
				if live, err = l.Read(ctx, aws.ToString(listed.Identifier)); errors.Is(err, lifecycle.ErrNotFound) {
					continue
				}
			}
			if !yield(live, err) || err != nil {
				return
			}
		}
	}
}

// listing tells the handler the fields of scope that it lists by: the parent, usually.
func (d *driver) listing(ctx context.Context, scope resource.Value) iter.Seq2[types.ResourceDescription, error] {
	return func(yield func(types.ResourceDescription, error) bool) {
		in := &sdk.ListResourcesInput{TypeName: &d.binding.Type}
		var parent resource.Value
		for _, name := range d.binding.ListBy {
			parent = parent.With(name, scope.Get(name))
		}
		if parent.Len() > 0 {
			model, err := d.codec.Encode(d.descriptor.Spec, parent, nil).MarshalJSON()
			if err != nil {
				yield(types.ResourceDescription{}, err)
				return
			}
			in.ResourceModel = new(string(model))
		}
		pages := sdk.NewListResourcesPaginator(d.client, in, func(o *sdk.ListResourcesPaginatorOptions) { o.StopOnDuplicateToken = true })
		for pages.HasMorePages() {
			page, err := pages.NextPage(ctx)
			if err != nil {
				yield(types.ResourceDescription{}, err)
				return
			}
			for _, listed := range page.ResourceDescriptions {
				if !yield(listed, nil) {
					return
				}
			}
		}
	}
}

// Find looks for the owner tag, which no call can filter by.
func (d *driver) Find(ctx context.Context, req lifecycle.FindRequest) ([]*lifecycle.Live, error) {
	if d.binding.NoList || d.Traits().Tags == "" {
		return nil, nil
	}
	if len(d.binding.ListBy) > 0 && !req.Spec.IsSet() {
		return nil, fmt.Errorf("%s can only be searched for by %s; give the resource's id", d.binding.Type, strings.Join(d.binding.ListBy, " and "))
	}
	ids, err := d.candidates(ctx, req)
	switch failure.Code(err) {
	// The parent is gone, or the handler wants an input that its schema does not declare.
	case "ResourceNotFoundException", "InvalidRequestException", "UnsupportedActionException":
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	found := make([]*lifecycle.Live, len(ids))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(searchWidth)
	for i, id := range ids {
		group.Go(func() (err error) {
			found[i], err = d.Read(ctx, id)
			// What cannot be read, such as a resource that AWS manages, is not the caller's.
			if code := failure.Code(err); err == nil || errors.Is(err, lifecycle.ErrNotFound) ||
				code == "AccessDeniedException" || code == "InvalidRequestException" {
				return nil
			}
			return fmt.Errorf("reading %s in search of the owner's resource: %w", id, err)
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	d.owners.forgetUnowned()
	return slices.DeleteFunc(found, func(live *lifecycle.Live) bool { return live == nil }), nil
}

// candidates lists the ids of the resources that are not known to be another's.
func (d *driver) candidates(ctx context.Context, req lifecycle.FindRequest) ([]string, error) {
	var ids []string
	for listed, err := range d.listing(ctx, req.Spec) {
		if err != nil {
			return nil, err
		}
		id := aws.ToString(listed.Identifier)
		owner, known := d.owners.recall(ctx, id)
		// A handler that does not fetch the tags may still list an empty field for them.
		if properties, err := parseProperties(listed); err == nil {
			if tags := d.codec.Decode(d.descriptor.Spec, properties).Get(d.binding.Tags); tags.Len() > 0 {
				owner, known = ownerIn(tags), true
			}
		}
		if !known || owner == req.Owner {
			ids = append(ids, id)
		}
	}
	slices.Sort(ids)
	return slices.Compact(ids), nil // pages may overlap
}

// ownerIn reads the owner from a map of tags, or from a list of keys with their values.
func ownerIn(tags resource.Value) string {
	owner := tags.Get(lifecycle.OwnerTagKey).AsString()
	for _, pair := range tags.Items() {
		parts := map[string]string{}
		for name, part := range pair.Entries() {
			parts[strings.TrimPrefix(strings.ToLower(name), "tag")] = part.AsString()
		}
		if parts["key"] == lifecycle.OwnerTagKey {
			owner = parts["value"]
		}
	}
	return owner
}

// ownerMemory holds whose each resource was when it was last read. It spares a search the
// resources of other owners, and lets one that was throttled go on where it stopped.
type ownerMemory struct {
	mu   sync.Mutex
	seen map[string]sighting // by id
	// swept is when old sightings were last dropped.
	swept time.Time
}

type sighting struct {
	owner string
	at    time.Time
}

func (m *ownerMemory) note(ctx context.Context, id, owner string) {
	now := wait.ClockOf(ctx).Now()
	m.mu.Lock()
	defer m.mu.Unlock()
	if now.Sub(m.swept) > memoryTime {
		maps.DeleteFunc(m.seen, func(_ string, s sighting) bool { return now.Sub(s.at) > memoryTime })
		m.swept = now
	}
	m.seen[id] = sighting{owner, now}
}

func (m *ownerMemory) recall(ctx context.Context, id string) (owner string, known bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	s, known := m.seen[id]
	return s.owner, known && wait.ClockOf(ctx).Now().Sub(s.at) <= memoryTime
}

func (m *ownerMemory) forget(id string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	delete(m.seen, id)
}

// forgetUnowned ends a search. A resource without an owner may be one whose creation
// has not come to its tags yet, so the next search reads it again.
func (m *ownerMemory) forgetUnowned() {
	m.mu.Lock()
	defer m.mu.Unlock()
	maps.DeleteFunc(m.seen, func(_ string, s sighting) bool { return s.owner == "" })
}
