package pulumi_test

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"
	"github.com/aws/aws-sdk-go-v2/service/ecs"
	"github.com/aws/aws-sdk-go-v2/service/ecs/types"

	"github.com/facetgen/facet/e2e/internal/harness"
	"github.com/facetgen/facet/internal/testkit/simtest"
	"github.com/facetgen/facet/runtime/aws/awssim"
	"github.com/facetgen/facet/runtime/lifecycle"
)

// createElsewhere makes the programs' resources as another tool would, and returns the
// fleet's id. The service has two settings that its program does not mention.
func createElsewhere(t *testing.T, sim *awssim.Server) string {
	t.Helper()
	_, err := ecs.NewFromConfig(sim.Config()).CreateService(t.Context(), &ecs.CreateServiceInput{
		Cluster: new("prod"), ServiceName: new("web"), TaskDefinition: new("web:1"), DesiredCount: new(int32(2)),
		LaunchType: types.LaunchTypeFargate,
		NetworkConfiguration: &types.NetworkConfiguration{AwsvpcConfiguration: &types.AwsVpcConfiguration{
			Subnets: []string{"subnet-a", "subnet-b"}, SecurityGroups: []string{"sg-a"},
		}},
		DeploymentConfiguration: &types.DeploymentConfiguration{
			DeploymentCircuitBreaker: &types.DeploymentCircuitBreaker{Enable: true, Rollback: true},
		},
		Tags:                 []types.Tag{{Key: new("team"), Value: new("shop")}},
		EnableExecuteCommand: true,
		PropagateTags:        types.PropagateTagsService,
	})
	harness.Must(t, err)
	created, err := ec2.NewFromConfig(sim.Config()).CreateFleet(t.Context(), &ec2.CreateFleetInput{
		LaunchTemplateConfigs: []ec2types.FleetLaunchTemplateConfigRequest{{
			LaunchTemplateSpecification: &ec2types.FleetLaunchTemplateSpecificationRequest{LaunchTemplateName: new("workers"), Version: new("1")},
		}},
		TargetCapacitySpecification: &ec2types.TargetCapacitySpecificationRequest{DefaultTargetCapacityType: "spot", TotalTargetCapacity: new(int32(5))},
		TagSpecifications:           []ec2types.TagSpecification{{ResourceType: "fleet", Tags: []ec2types.Tag{{Key: new("team"), Value: new("batch")}}}},
	})
	harness.Must(t, err)
	sim.ResetCalls()
	return *created.FleetId
}

func TestImportCommand(t *testing.T) {
	stack, sim := start(t, awssim.Instant, "")
	fleetID := createElsewhere(t, sim)
	_, err := ecs.NewFromConfig(sim.Config()).CreateService(t.Context(), &ecs.CreateServiceInput{
		ServiceName: new("agent"), TaskDefinition: new("agent:1"), SchedulingStrategy: types.SchedulingStrategyDaemon,
	})
	harness.Must(t, err)
	sim.ResetCalls()

	type entry struct {
		Type string `json:"type"`
		Name string `json:"name"`
		ID   string `json:"id"`
	}
	web, _ := sim.Service("prod", "web")
	list, err := json.Marshal(map[string][]entry{"resources": {
		{serviceToken, "web", web.ARN}, {serviceToken, "agent", "default/agent"}, {fleetToken, "workers", fleetID},
	}})
	harness.Must(t, err)
	harness.Write(t, filepath.Join(stack.Dir, "import.json"), string(list))
	output := stack.Run("import", "--yes", "--skip-preview", "--protect=false", "--file", "import.json", "--out", "generated.yaml")
	if strings.Contains(output, "failed to validate") {
		t.Errorf("the imported inputs fail Check:\n%s", output)
	}

	stack.Write(harness.Read(t, filepath.Join(stack.Dir, "generated.yaml")))
	stack.ExpectNoChanges()
	stack.Deploy(both(service, fleet)+"  agent:\n    type: "+serviceToken+"\n    properties: {taskDefinition: \"agent:1\", schedulingStrategy: DAEMON}\n", "--expect-no-changes")
	simtest.WantWrites(t, sim)
	stack.Destroy()
	wantEmpty(t, sim)
}

func TestImportOption(t *testing.T) {
	stack, sim := start(t, awssim.Instant, service)
	fleetID := createElsewhere(t, sim)
	harness.WantText(t, stack.Fail("up", "--yes", "--skip-preview"), "already exists", "pulumi import "+serviceToken+" web prod/web")

	harness.WantText(t, stack.Deploy(both(service+"    options: {import: prod/web}\n", fleet+"    options: {import: "+fleetID+"}\n")), "2 imported")
	stack.Write(both(service, fleet))
	stack.ExpectNoChanges()
	simtest.WantWrites(t, sim)

	stack.Deploy(both(edit(t, service, "desiredCount: 2", "desiredCount: 3"), fleet))
	calls := sim.Calls()
	update := calls[slices.IndexFunc(calls, func(c awssim.Call) bool { return c.Action == "UpdateService" })]
	if _, reset := update.Input["enableExecuteCommand"]; reset {
		t.Errorf("the update touched what the program never set: %v", update.Input)
	}
	if owner := only(t, sim.Services()).Tags[lifecycle.OwnerTagKey]; owner != lifecycle.OwnerTag(serviceURN) {
		t.Errorf("after its first update the service's owner is %q", owner)
	}
}

func TestImportOfWhatTheStackHoldsUnderAnotherIDKeepsIt(t *testing.T) {
	stack, sim := start(t, awssim.Instant, service)
	stack.Up()
	stack.Deploy(service + "    options: {import: \"" + only(t, sim.Services()).ARN + "\"}\n")
	only(t, sim.Services())
}

func TestGetReadsWithoutOwning(t *testing.T) {
	const program = `resources:
  web:
    type: facet-aws:ecs/service:Service
    get: {id: prod/web}
outputs:
  runs: ${web.taskDefinition}
`
	stack, sim := start(t, awssim.Instant, program)
	createElsewhere(t, sim)
	harness.WantText(t, stack.Up(), "task-definition/web:1")
	stack.Destroy()
	simtest.WantWrites(t, sim)
	stack.Write(edit(t, program, "prod/web", "prod/absent"))
	harness.WantText(t, stack.Fail("preview"), "does not exist")
}

// The fixture is `pulumi stack export`, less source positions, after 0.1.0 had deployed the program.
// It must never be regenerated: it stands for the stacks that users have.
func TestStateOfTheFirstReleaseStaysUsable(t *testing.T) {
	program := harness.Read(t, "testdata/state-0.1.0.yaml")
	stack, sim := start(t, awssim.Instant, program)
	createElsewhere(t, sim)
	// The time of creation is what tells the state's service from a namesake, so it has to be this one's.
	made, err := ecs.NewFromConfig(sim.Config()).DescribeServices(t.Context(), &ecs.DescribeServicesInput{Cluster: new("prod"), Services: []string{"web"}})
	harness.Must(t, err)
	state := filepath.Join(t.TempDir(), "state.json")
	harness.Write(t, state, edit(t, harness.Read(t, "testdata/state-0.1.0.json"), "2026-12-25T15:00:57.419Z", made.Services[0].CreatedAt.Format(time.RFC3339Nano)))
	stack.Run("stack", "import", "--file", state)
	stack.ExpectNoChanges()
	harness.WantText(t, abroad(stack).Fail("destroy", "--yes", "--skip-preview"), homeAccount, otherAccount)

	stack.Deploy(edit(t, program, "desiredCount: 2", "desiredCount: 3"))
	if got := only(t, sim.Services()); got.Desired != 3 || got.Tags["team"] != "shop" {
		t.Errorf("after an update: %+v", got)
	}
	harness.WantText(t, fmt.Sprint(stack.Resource("web").Outputs["__record"]), `"account":"`+homeAccount, `"desiredCount":3`, "pbkdf2")
	stack.ExpectNoChanges()
}
