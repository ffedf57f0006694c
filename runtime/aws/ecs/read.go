package ecs

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"

	sdk "github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ecs"
	"github.com/aws/aws-sdk-go-v2/service/ecs/types"

	"github.com/facetgen/facet/runtime/resource"
)

// The statuses of services and deployments, which the SDK leaves as strings.
const (
	statusActive   = "ACTIVE"
	statusDraining = "DRAINING"
	statusInactive = "INACTIVE"
	statusPrimary  = "PRIMARY"
)

// pageSize is the most that the list calls return, and that DescribeTasks takes.
const pageSize int32 = 100

func (s *services) read(ctx context.Context, id []string) (*types.Service, error) {
	if id[0] == someCluster {
		return s.search(ctx, id[1])
	}
	return s.reader.read(ctx, id[0], id[1])
}

func (s *services) describe(ctx context.Context, cluster string, names []string) (map[string]answer, error) {
	out, err := s.client.DescribeServices(ctx, &ecs.DescribeServicesInput{
		Cluster: &cluster, Services: names, Include: []types.ServiceField{types.ServiceFieldTags},
	})
	if err != nil {
		return nil, err
	}
	answers := make(map[string]answer, len(names))
	for _, failure := range out.Failures {
		if reason := sdk.ToString(failure.Reason); reason != "MISSING" {
			err := fmt.Errorf("ECS could not describe the service: %s", strings.TrimSpace(reason+" "+sdk.ToString(failure.Detail)))
			if failure.Arn == nil {
				return nil, err
			}
			answers[shortName(*failure.Arn)] = answer{err: err}
		}
	}
	for i := range out.Services {
		// The record of a deleted namesake must not hide a live service.
		service := &out.Services[i]
		if name := nameOf(service); answers[name].service == nil || sdk.ToString(service.Status) != statusInactive {
			answers[name] = answer{service: service}
		}
	}
	return answers, nil
}

// search looks in every cluster for the service that an ARN of the old form names.
func (s *services) search(ctx context.Context, name string) (*types.Service, error) {
	clusters, err := listClusters(ctx, s.client, s.serviceReads)
	if err != nil {
		return nil, fmt.Errorf("an ARN of the old form names no cluster, so write CLUSTER/%s; the search for it failed: %w", name, err)
	}
	var found []*types.Service
	var ids []string
	for _, cluster := range clusters {
		service, err := s.reader.read(ctx, cluster, name)
		if err != nil && !isClusterGone(err) {
			return nil, err
		}
		if service != nil && sdk.ToString(service.Status) != statusInactive {
			found, ids = append(found, service), append(ids, idOf(service))
		}
	}
	if old := slices.DeleteFunc(slices.Clone(found), func(service *types.Service) bool { return !hasOldARN(service) }); len(old) > 0 {
		found = old
	}
	switch len(found) {
	case 0:
		return nil, nil
	case 1:
		return found[0], nil
	default:
		return nil, fmt.Errorf("an ARN of the old form names no cluster; write one of %s", strings.Join(ids, ", "))
	}
}

func isClusterGone(err error) bool {
	_, gone := errors.AsType[*types.ClusterNotFoundException](err)
	return gone
}

// list yields the services of the scope's cluster, or of the default one.
func (s *services) list(ctx context.Context, scope resource.Value) iter.Seq2[*types.Service, error] {
	cluster := cmp.Or(scope.Get("cluster").AsString(), "default")
	return func(yield func(*types.Service, error) bool) {
		pages := s.servicePages(cluster)
		for pages.HasMorePages() {
			services, err := s.nextServices(ctx, cluster, pages)
			if err != nil {
				yield(nil, err)
				return
			}
			for _, service := range services {
				if !yield(service, nil) {
					return
				}
			}
		}
	}
}

func (s *services) servicePages(cluster string) *ecs.ListServicesPaginator {
	return ecs.NewListServicesPaginator(s.client, &ecs.ListServicesInput{Cluster: &cluster, MaxResults: new(pageSize)},
		func(o *ecs.ListServicesPaginatorOptions) { o.StopOnDuplicateToken = true })
}

func (s *services) nextServices(ctx context.Context, cluster string, pages *ecs.ListServicesPaginator) ([]*types.Service, error) {
	if err := s.serviceReads.Wait(ctx); err != nil {
		return nil, err
	}
	page, err := pages.NextPage(ctx)
	if err != nil {
		return nil, err
	}
	var services []*types.Service
	for arns := range slices.Chunk(page.ServiceArns, batchSize) {
		if err := s.serviceReads.Wait(ctx); err != nil {
			return nil, err
		}
		answers, err := s.describe(ctx, cluster, arns)
		if err != nil {
			return nil, err
		}
		for _, arn := range arns {
			found := answers[shortName(arn)]
			if found.err != nil {
				return nil, found.err
			}
			if found.service != nil {
				services = append(services, found.service)
			}
		}
	}
	return services, nil
}
