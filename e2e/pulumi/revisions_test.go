package pulumi_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/facetgen/facet/internal/testkit/simtest"
	"github.com/facetgen/facet/runtime/aws/awssim"
)

const application = `resources:
  cluster:
    type: facet-aws:ecs/cluster:Cluster
  definition:
    type: facet-aws:ecs/taskDefinition:TaskDefinition
    properties:
      family: web
      memory: "512"
      containerDefinitions: [{name: web, image: "web:1", command: [serve], portMappings: [{containerPort: 80}]}]
  service:
    type: facet-aws:ecs/service:Service
    properties: {cluster: "${cluster.name}", taskDefinition: "${definition.arn}", desiredCount: 1, launchType: EC2}
  template:
    type: facet-aws:ec2/launchTemplate:LaunchTemplate
    properties: {imageId: ami-1}
  fleet:
    type: facet-aws:ec2/fleet:Fleet
    properties:
      launchTemplateConfig:
        launchTemplateSpecification: {launchTemplateId: "${template.launchTemplateId}", version: "${template.latestVersion}"}
      targetCapacitySpecification: {defaultTargetCapacityType: spot, totalTargetCapacity: 1}
      terminateInstances: true
`

func TestANewRevisionUpdatesWhatUsesIt(t *testing.T) {
	stack, sim := start(t, awssim.Instant, application)
	stack.Up()
	stack.Refresh()
	stack.ExpectNoChanges()

	sim.ResetCalls()
	stack.Write(edit(t, edit(t, application, " command: [serve],", ""), "ami-1", "ami-2"))
	wantOps(t, stack.Preview(), "update", "update", "update", "update")
	stack.Up()
	want := []string{"CreateLaunchTemplateVersion", "ModifyFleet", "RegisterTaskDefinition", "UpdateService"}
	if got := slices.Sorted(slices.Values(simtest.Writes(sim))); !slices.Equal(got, want) || !strings.HasSuffix(only(t, sim.Services()).TaskDefinition, "/web:2") {
		t.Errorf("the writes are %v, and the services %+v", got, sim.Services())
	}
	stack.ExpectNoChanges()

	stack.Destroy()
	if wantEmpty(t, sim); sim.Count("DeregisterTaskDefinition") != 2 {
		t.Errorf("the writes are %v", simtest.Writes(sim))
	}
}
