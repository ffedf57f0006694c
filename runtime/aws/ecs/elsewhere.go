package ecs

import (
	"cmp"
	"context"
	"slices"
	"sync"

	sdk "github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ecs/types"

	"github.com/facetgen/facet/runtime/internal/ability"
	"github.com/facetgen/facet/runtime/lifecycle"
)

var _ ability.WideSearcher = (*services)(nil)

// OwnedElsewhere implements [ability.WideSearcher].
func (s *services) OwnedElsewhere(ctx context.Context, creations []lifecycle.CreateRequest) [][]string {
	ids := make([][]string, len(creations))
	clusters, _ := listClusters(ctx, s.client, s.serviceReads) // none after an error
	for _, cluster := range clusters {
		nameHere := func(creation lifecycle.CreateRequest) string {
			if shortName(cmp.Or(creation.Spec.Get("cluster").AsString(), "default")) == cluster {
				return ""
			}
			return creation.Spec.Get("name").AsString()
		}
		var names []string
		for _, creation := range creations {
			if name := nameHere(creation); name != "" {
				names = append(names, name)
			}
		}
		owners := s.ownersIn(ctx, cluster, s.mayExist(ctx, cluster, names))
		for i, creation := range creations {
			if name := nameHere(creation); owners[name] == creation.Owner {
				ids[i] = append(ids[i], cluster+"/"+name)
			}
		}
	}
	return ids
}

// mayExist narrows names down by listing the cluster, unless that takes more calls than it can spare.
func (s *services) mayExist(ctx context.Context, cluster string, names []string) []string {
	listed := map[string]bool{}
	pages := s.servicePages(cluster)
	for range (len(names) - 1) / batchSize {
		if s.serviceReads.Wait(ctx) != nil {
			return nil
		}
		page, err := pages.NextPage(ctx)
		if err != nil {
			break
		}
		for _, arn := range page.ServiceArns {
			listed[shortName(arn)] = true
		}
		if !pages.HasMorePages() {
			return slices.DeleteFunc(names, func(name string) bool { return !listed[name] })
		}
	}
	return names
}

// ownersIn returns the owners of those of the named services that are active.
func (s *services) ownersIn(ctx context.Context, cluster string, names []string) map[string]string {
	owners := map[string]string{}
	for some := range slices.Chunk(names, batchSize) {
		found := make([]*types.Service, len(some))
		var reads sync.WaitGroup // the reader joins them into one call
		for i, name := range some {
			reads.Go(func() { found[i], _ = s.reader.read(ctx, cluster, name) })
		}
		reads.Wait()
		for i, service := range found {
			if service == nil || sdk.ToString(service.Status) != statusActive {
				continue
			}
			for _, tag := range service.Tags {
				if sdk.ToString(tag.Key) == lifecycle.OwnerTagKey {
					owners[some[i]] = sdk.ToString(tag.Value)
				}
			}
		}
	}
	return owners
}
