package pulumi_test

import (
	"slices"
	"testing"

	"github.com/facetgen/facet/e2e/internal/harness"
	"github.com/facetgen/facet/e2e/internal/pulumitest"
	"github.com/facetgen/facet/internal/testkit/simtest"
	"github.com/facetgen/facet/runtime/aws/awssim"
)

const homeAccount, otherAccount = "123456789012", "210987654321"

// abroad returns the stack as a user with another account's credentials reaches it.
func abroad(stack *pulumitest.Stack) *pulumitest.Stack {
	other := *stack
	other.Env = append(slices.Clone(stack.Env), "AWS_ACCESS_KEY_ID="+otherAccount)
	return &other
}

func TestAnotherAccountIsRefused(t *testing.T) {
	stack, sim := start(t, awssim.Instant, service)
	stack.Up()
	namesakes := pulumitest.NewStack(t, pulumitest.AWS(t), append(sim.Env(), "AWS_ACCESS_KEY_ID="+otherAccount)...)
	namesakes.Deploy(service)
	sim.ResetCalls()

	for _, command := range []string{"destroy", "refresh"} {
		harness.WantText(t, abroad(stack).Fail(command, "--yes", "--skip-preview"), homeAccount, otherAccount)
	}
	foreign := only(t, sim.InAccount(otherAccount).Services()).ARN
	harness.WantText(t, stack.Fail("import", "--yes", "--skip-preview", serviceToken, "other", foreign), "the calls go to account "+homeAccount)
	if got := simtest.Writes(sim); len(got) > 0 || stack.Resource("web").ID != "prod/web" {
		t.Errorf("the refused commands wrote %v", got)
	}
}

func TestAReplacementIsVettedBeforeItDeletes(t *testing.T) {
	const program = `resources:
  web:
    type: facet-aws:ecs/service:Service
    properties:
      name: web
      cluster: prod
      taskDefinition: web:1
      launchType: EC2
`
	stack, sim := start(t, awssim.Instant, program)
	stack.Up()
	harness.Must(t, sim.Scale("prod", "web", 12))
	sim.ResetCalls()

	stack.Write(edit(t, program, "EC2", "FARGATE"))
	harness.WantText(t, stack.Fail("up", "--yes", "--skip-preview"), "networkConfiguration")

	stack.Write(edit(t, program, "EC2", "EXTERNAL", "web:1", "missing:1"))
	harness.WantText(t, stack.Run("preview"), "desiredCount (12)", "the task definition missing:1 does not exist")
	output := stack.Fail("up", "--yes", "--skip-preview")
	harness.WantText(t, output, "nothing was deleted")
	simtest.WantWrites(t, sim)
}

func TestFargateSpotAndBackIsInPlace(t *testing.T) {
	stack, sim := start(t, awssim.Instant, service)
	stack.Up()
	for _, program := range []string{edit(t, service, "launchType: FARGATE", "capacityProviderStrategies: [{capacityProvider: FARGATE_SPOT, weight: 1}]"), service} {
		sim.ResetCalls()
		stack.Deploy(program)
		simtest.WantWrites(t, sim, "UpdateService")
	}
	stack.ExpectNoChanges()
}

func TestAHealthyServiceOutlivesAFailedRename(t *testing.T) {
	program := edit(t, service, "      waitForSteadyState: true\n", "")
	stack, sim := start(t, 200, program)
	stack.Up()
	sim.Script("web:2", awssim.BadImage)
	stack.Write(edit(t, program, "name: web", "name: web2", "web:1", "web:2"))
	for range 2 {
		harness.WantText(t, stack.Fail("up", "--yes", "--skip-preview"), "CannotPullContainerError")
		if deleted := sim.Count("DeleteService"); deleted > 0 {
			t.Fatalf("%d deletions", deleted)
		}
	}
	stack.Deploy(edit(t, program, "name: web", "name: web2"))
	if got := only(t, sim.Services()); got.Name != "web2" || !got.Steady {
		t.Errorf("%+v", got)
	}
}

func TestBrokenAnswersAreTriedAgain(t *testing.T) {
	stack, sim := start(t, awssim.Instant, both(service, fleet))
	for _, action := range []string{"CreateService", "DescribeServices", "CreateFleet", "DescribeFleets"} {
		sim.Inject(awssim.Fault{Action: action, Kind: awssim.CutShort, Times: 1})
	}
	stack.Up()
	if only(t, sim.Services()); stack.Resource("workers").ID != only(t, sim.Fleets()).ID {
		t.Errorf("the stack has %+v", stack.Resource("workers"))
	}
}
