package ecs

import (
	"context"
	"errors"
	"fmt"
	"slices"

	sdk "github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/arn"
	"github.com/aws/aws-sdk-go-v2/service/ecs"
	"github.com/aws/aws-sdk-go-v2/service/ecs/types"

	"github.com/facetgen/facet/runtime/aws/internal/evidence"
	"github.com/facetgen/facet/runtime/lifecycle"
	"github.com/facetgen/facet/runtime/resource"
)

// Resolve implements [lifecycle.Resolver].
func (s *services) Resolve(ctx context.Context, spec resource.Value, live *lifecycle.Live) (resource.Value, error) {
	spec, err := s.resolveDefinition(ctx, spec, live)
	if err != nil {
		return spec, err
	}
	return s.resolveNamespace(ctx, spec, live)
}

// resolveNamespace swaps a namespace's name for the ARN that ECS reports, if the service is in
// that namespace. The ARN holds only an id, so ECS must be asked.
func (s *services) resolveNamespace(ctx context.Context, spec resource.Value, live *lifecycle.Live) (resource.Value, error) {
	path := []string{"serviceConnectConfiguration", "namespace"}
	wanted, found := spec.Get(path...).AsString(), live.Spec.Get(path...)
	if wanted == "" || arn.IsARN(wanted) || !arn.IsARN(found.AsString()) {
		return spec, nil
	}
	isIn, err := s.inNamespace(ctx, wanted, live.Outputs.Get("arn").AsString())
	_, unknown := errors.AsType[*types.NamespaceNotFoundException](err)
	switch {
	case isIn, evidence.Denied(err): // to doubt it would start a deployment at every apply
		return spec.WithPath(path, found), nil
	case err == nil, unknown:
		return spec, nil
	default:
		return spec, fmt.Errorf("finding the services of the namespace %s: %w", wanted, err)
	}
}

func (s *services) inNamespace(ctx context.Context, namespace, serviceARN string) (bool, error) {
	pages := ecs.NewListServicesByNamespacePaginator(s.client, &ecs.ListServicesByNamespaceInput{Namespace: &namespace, MaxResults: new(pageSize)},
		func(o *ecs.ListServicesByNamespacePaginatorOptions) { o.StopOnDuplicateToken = true })
	for pages.HasMorePages() {
		if err := s.serviceReads.Wait(ctx); err != nil {
			return false, err
		}
		page, err := pages.NextPage(ctx)
		if err != nil || slices.Contains(page.ServiceArns, serviceARN) {
			return err == nil, err
		}
	}
	return false, nil
}

// resolveDefinition takes a family without a revision to stand for its newest.
func (s *services) resolveDefinition(ctx context.Context, spec resource.Value, live *lifecycle.Live) (resource.Value, error) {
	service, wanted := serviceOf(live), spec.Get("taskDefinition").AsString()
	// In every other case the name goes to ECS as it is, or cannot be changed at all.
	if wanted == "" || shortName(wanted) != familyOf(sdk.ToString(service.TaskDefinition)) ||
		controllerOf(service) != types.DeploymentControllerTypeEcs {
		return spec, nil
	}
	if err := s.definitionReads.Wait(ctx); err != nil {
		return spec, err
	}
	out, err := s.client.DescribeTaskDefinition(ctx, &ecs.DescribeTaskDefinitionInput{TaskDefinition: new(shortName(wanted))})
	refusal, refused := errors.AsType[*types.ClientException](err)
	switch {
	// A service goes on running a revision that was deregistered.
	case refused && evidence.Mentions(refusal.ErrorMessage(), "Unable to describe task definition"):
		return spec.With("taskDefinition", resource.String(shortName(wanted))), nil
	case err != nil:
		return spec, fmt.Errorf("finding the newest revision of %s: %w", wanted, err)
	case out.TaskDefinition == nil || out.TaskDefinition.TaskDefinitionArn == nil:
		return spec, fmt.Errorf("ECS did not name the newest revision of %s", wanted)
	default:
		return spec.With("taskDefinition", resource.String(*out.TaskDefinition.TaskDefinitionArn)), nil
	}
}
