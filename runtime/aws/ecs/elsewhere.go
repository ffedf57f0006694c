package ecs

import (
	"cmp"
	"context"

	"github.com/facetgen/facet/internal/operation"
	"github.com/facetgen/facet/runtime/resource"
)

var _ operation.WideSearcher = (*services)(nil)

// NamesakesElsewhere implements [operation.WideSearcher].
func (s *services) NamesakesElsewhere(ctx context.Context, spec resource.Value) ([]string, error) {
	clusters, err := s.clusters(ctx)
	own := shortName(cmp.Or(spec.Get("cluster").AsString(), "default"))
	var ids []string
	for _, cluster := range clusters {
		if cluster != own {
			ids = append(ids, cluster+"/"+spec.Get("name").AsString())
		}
	}
	return ids, err
}
