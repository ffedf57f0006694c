package ecs

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws/arn"
	"github.com/aws/aws-sdk-go-v2/service/ecs"
	"github.com/aws/aws-sdk-go-v2/service/ecs/types"
	"github.com/aws/smithy-go"

	"github.com/facetgen/facet/runtime/aws"
	"github.com/facetgen/facet/runtime/aws/internal/evidence"
	"github.com/facetgen/facet/runtime/aws/internal/pace"
	"github.com/facetgen/facet/runtime/internal/ability"
	"github.com/facetgen/facet/runtime/lifecycle"
	"github.com/facetgen/facet/runtime/resource"
)

// ClusterHooks returns the hooks of one client, all of whose calls are paced.
func ClusterHooks(client *ecs.Client) aws.Hooks[types.Cluster] {
	c := &clusters{client: guarded(client), reads: pace.Below(50, 20), writes: pace.Below(20, 1), tagWrites: tagWrites(client)}
	return aws.Hooks[types.Cluster]{
		ParseID:    func(id string) (string, error) { return parseName(id, "cluster", client.Options().Region) },
		Pace:       c.pace,
		Classify:   classifyForCluster,
		Extensions: []any{c},
	}
}

// clusters implements the lifecycle's optional interfaces for one client.
type clusters struct {
	client                   *ecs.Client
	reads, writes, tagWrites pace.Bucket
}

var _ ability.Scanner = (*clusters)(nil)

func (c *clusters) pace(ctx context.Context, operation string) error {
	switch operation {
	case "DescribeClusters", "ListClusters":
		return c.reads.Wait(ctx)
	case "TagResource", "UntagResource":
		return c.tagWrites.Wait(ctx)
	default:
		return c.writes.Wait(ctx)
	}
}

var namePattern = regexp.MustCompile(`^[\w-]{1,255}$`)

// parseName turns the ARN of a cluster or a task definition, which is the kind, into its name.
func parseName(id, kind, region string) (string, error) {
	name := id
	if parsed, err := arn.Parse(id); err == nil && parsed.Service == "ecs" {
		if region != "" && parsed.Region != region {
			return "", fmt.Errorf("%s is in %s, but the Region in use is %s", id, parsed.Region, region)
		}
		name = strings.TrimPrefix(parsed.Resource, kind+"/")
	}
	// To take one revision for its family would update or delete the others.
	if family, _, pinned := strings.Cut(name, ":"); pinned && kind == definitionKind && !arn.IsARN(name) && namePattern.MatchString(family) {
		return "", fmt.Errorf("%s is one revision, but a task definition's id is its whole family; write %s", id, family)
	}
	if !namePattern.MatchString(name) {
		return "", fmt.Errorf("%q is no %s's name or ARN", id, strings.ReplaceAll(kind, "-", " "))
	}
	return name, nil
}

// classifyForCluster knows how ECS refuses a creation that differs from the cluster which has its name.
func classifyForCluster(err error) error {
	if api, ok := errors.AsType[smithy.APIError](err); ok && evidence.Mentions(api.ErrorMessage(), "idempotent request are inconsistent") {
		return fmt.Errorf("%w: %w", lifecycle.ErrExists, err)
	}
	return err
}

// PutClusterCapacityProviders sends an empty list for one that neither the spec nor the read has,
// since the call needs both.
func PutClusterCapacityProviders(
	ctx context.Context, _ aws.Call[*ecs.Client, types.Cluster], in *ecs.PutClusterCapacityProvidersInput,
	send aws.Send[ecs.PutClusterCapacityProvidersInput, ecs.PutClusterCapacityProvidersOutput],
) (*ecs.PutClusterCapacityProvidersOutput, error) {
	in.CapacityProviders = append([]string{}, in.CapacityProviders...)
	in.DefaultCapacityProviderStrategy = append([]types.CapacityProviderStrategyItem{}, in.DefaultCapacityProviderStrategy...)
	return send(ctx, in)
}

// Scope implements [ability.Scanner]. One listing has all clusters.
func (*clusters) Scope(resource.Value) string { return "" }

// ListIDs implements [ability.Scanner].
func (c *clusters) ListIDs(ctx context.Context, _ resource.Value) ([]string, error) {
	return listClusters(ctx, c.client, c.reads)
}

// listClusters returns the names of all clusters, and takes a turn of reads for each page.
func listClusters(ctx context.Context, client *ecs.Client, reads pace.Bucket) ([]string, error) {
	var names []string
	pages := ecs.NewListClustersPaginator(client, &ecs.ListClustersInput{MaxResults: new(pageSize)},
		func(o *ecs.ListClustersPaginatorOptions) { o.StopOnDuplicateToken = true })
	for pages.HasMorePages() {
		if err := reads.Wait(ctx); err != nil {
			return nil, err
		}
		page, err := pages.NextPage(ctx)
		if err != nil {
			return nil, err
		}
		for _, cluster := range page.ClusterArns {
			names = append(names, shortName(cluster))
		}
	}
	return names, nil
}
