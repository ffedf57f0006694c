package operation

import (
	"context"
	"slices"

	"github.com/facetgen/facet/runtime/lifecycle"
	"github.com/facetgen/facet/runtime/resource"
)

// OriginTagKey is the tag that holds [Request.Origin]. Resources in the cloud carry it, so it must never change.
const OriginTagKey = TagPrefix + "origin"

// withOrigin puts an origin, unless it is empty, in a spec's tags. That tag gives way to the user's own.
func (e *Engine) withOrigin(spec resource.Value, origin string) resource.Value {
	if _, searchable := As[TagSearcher](e.driver); !searchable || e.tags.field == nil {
		return spec
	}
	tags := e.tags.read(spec)
	if origin != "" {
		tags[OriginTagKey] = e.tags.item(OriginTagKey, lifecycle.OwnerTag(origin))
	}
	if room := e.tags.field.Type.Limits.MaxSize; room != nil && len(tags) > *room {
		delete(tags, OriginTagKey)
	}
	return e.tags.write(spec, tags)
}

// Twins returns the ids of the live resources that have the request's origin, but not its owner.
func (e *Engine) Twins(ctx context.Context, req Request) ([]string, error) {
	searcher, ok := As[TagSearcher](e.driver)
	if !ok || req.Origin == "" {
		return nil, nil
	}
	var twins []string
	err := e.retry(ctx, func(ctx context.Context) error {
		ids, err := searcher.TaggedWith(ctx, OriginTagKey, lifecycle.OwnerTag(req.Origin))
		if err != nil {
			return e.classify(err)
		}
		for _, id := range ids {
			live, err := e.read(ctx, id)
			if err != nil {
				return err
			}
			if isAlive(live) && live.Owner != lifecycle.OwnerTag(req.Owner) && !slices.Contains(twins, live.ID) {
				twins = append(twins, live.ID)
			}
		}
		return nil
	})
	return twins, err
}
