// Package pulumi_test runs the provider and the SDKs under the real Pulumi CLI.
package pulumi_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/facetgen/facet/e2e/internal/pulumitest"
	"github.com/facetgen/facet/internal/testkit/foldertest"
	"github.com/facetgen/facet/runtime/aws/awssim"
)

const (
	serviceToken = "facet-aws:ecs/service:Service"
	fleetToken   = "facet-aws:ec2/fleet:Fleet"

	serviceURN = "urn:pulumi:dev::demo::" + serviceToken + "::web"
	fleetURN   = "urn:pulumi:dev::demo::" + fleetToken + "::workers"
)

const service = `resources:
  web:
    type: facet-aws:ecs/service:Service
    properties:
      name: web
      cluster: prod
      taskDefinition: web:1
      desiredCount: 2
      launchType: FARGATE
      networkConfiguration: {subnets: [subnet-b, subnet-a], securityGroups: [sg-a]}
      deploymentCircuitBreaker: {enable: true, rollback: true}
      waitForSteadyState: true
      tags: {team: shop}
`

const fleet = `resources:
  workers:
    type: facet-aws:ec2/fleet:Fleet
    properties:
      launchTemplateConfig:
        launchTemplateSpecification: {launchTemplateName: workers, version: "1"}
      targetCapacitySpecification: {defaultTargetCapacityType: spot, totalTargetCapacity: 5}
      spotOptions: {allocationStrategy: lowest-price}
      terminateInstances: true
      tags: {team: batch}
`

var edit = foldertest.Replace

func both(first, second string) string { return first + strings.TrimPrefix(second, "resources:\n") }

// start returns a stack with the program, on a simulator of its own.
func start(t *testing.T, speed float64, program string) (*pulumitest.Stack, *awssim.Server) {
	t.Helper()
	t.Parallel()
	sim := awssim.Start(t, awssim.Options{Speed: speed})
	stack := pulumitest.NewStack(t, pulumitest.AWS(t), sim.Env()...)
	stack.Write(program)
	return stack, sim
}

func wantOps(t *testing.T, steps []pulumitest.Step, want ...string) {
	t.Helper()
	var ops []string
	for _, step := range steps {
		ops = append(ops, step.Op)
	}
	if !slices.Equal(ops, want) {
		t.Fatalf("the preview has the steps %v, want %v: %+v", ops, want, steps)
	}
}

func wantDiff(t *testing.T, step pulumitest.Step, path, kind string) {
	t.Helper()
	if len(step.DetailedDiff) != 1 || step.DetailedDiff[path].Kind != kind {
		t.Errorf("the diff is %v, want only %s: %s", step.DetailedDiff, path, kind)
	}
}

func only[T any](t *testing.T, live []T) T {
	t.Helper()
	if len(live) != 1 {
		t.Fatalf("%d resources are live, want 1: %+v", len(live), live)
	}
	return live[0]
}

func wantEmpty(t *testing.T, sim *awssim.Server) {
	t.Helper()
	if services, fleets := sim.Services(), sim.Fleets(); len(services)+len(fleets) > 0 {
		t.Errorf("still live: %+v %+v", services, fleets)
	}
}
