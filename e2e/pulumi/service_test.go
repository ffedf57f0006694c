package pulumi_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/facetgen/facet/e2e/internal/harness"
	"github.com/facetgen/facet/internal/testkit/simtest"
	"github.com/facetgen/facet/runtime/aws/awssim"
)

func TestServiceLifecycle(t *testing.T) {
	stack, sim := start(t, awssim.Instant, service+"outputs:\n  arn: ${web.arn}\n")
	wantOps(t, stack.Preview(), "create")
	simtest.WantWrites(t, sim)
	output := stack.Up()
	harness.WantText(t, output, only(t, sim.Services()).ARN)
	stack.ExpectNoChanges()

	updated := edit(t, service, "web:1", "web:2", "{team: shop}", "{tier: front}")
	stack.Deploy(updated)
	if got := only(t, sim.Services()); !strings.HasSuffix(got.TaskDefinition, "/web:2") || got.Tags["team"] != "" || got.Tags["tier"] != "front" {
		t.Fatalf("after the update: %+v", got)
	}
	stack.Refresh()
	stack.ExpectNoChanges()

	harness.Must(t, sim.Scale("prod", "web", 7))
	harness.WantText(t, stack.Refresh(), "desiredCount: 2 => 7")
	steps := stack.Preview()
	wantOps(t, steps, "update")
	wantDiff(t, steps[0], "desiredCount", "update")
	stack.Up()
	if got := only(t, sim.Services()); got.Desired != 2 {
		t.Fatalf("the drift was not mended: %+v", got)
	}

	stack.Write(edit(t, updated, "FARGATE", "EC2"))
	steps = stack.Preview()
	wantOps(t, steps, "delete-replaced", "replace", "create-replacement")
	wantDiff(t, steps[1], "launchType", "update-replace")
	sim.ResetCalls()
	stack.Up()
	if got := simtest.Writes(sim); !slices.Equal(got[:2], []string{"DeleteService", "CreateService"}) || only(t, sim.Services()).Name != "web" {
		t.Fatalf("the replacement wrote %v", got)
	}

	stack.Destroy()
	wantEmpty(t, sim)
}

func TestRemovedPropertyThatKeepsItsValueIsWarnedOfOnce(t *testing.T) {
	const warning = "desiredCount has left the program, but keeps its value"
	stack, sim := start(t, awssim.Instant, service)
	stack.Up()
	harness.WantText(t, stack.Deploy(edit(t, service, "      desiredCount: 2\n", "")), warning)
	if output, got := stack.Up(), only(t, sim.Services()); strings.Contains(output, warning) || got.Desired != 2 {
		t.Errorf("with %d tasks, the next run said:\n%s", got.Desired, output)
	}
}

func TestIgnoredCountIsLeftToTheAutoscaler(t *testing.T) {
	const program = `resources:
  example:
    type: facet-aws:ecs/service:Service
    properties: {taskDefinition: "example:1", desiredCount: 2}
    options: {ignoreChanges: [desiredCount]}
`
	stack, sim := start(t, awssim.Instant, program)
	stack.Up()
	created := only(t, sim.Services())
	if created.Desired != 2 {
		t.Fatalf("created with %d tasks", created.Desired)
	}
	harness.Must(t, sim.Scale(created.Cluster, created.Name, 100))
	stack.Refresh()
	stack.ExpectNoChanges()
	stack.Deploy(edit(t, program, "example:1", "example:2", "desiredCount: 2", "desiredCount: 3"))
	if got := only(t, sim.Services()); got.Desired != 100 || !strings.HasSuffix(got.TaskDefinition, "/example:2") {
		t.Errorf("after the update: %+v", got)
	}
}

func TestBareFamilyFollowsTheNewestRevision(t *testing.T) {
	stack, sim := start(t, awssim.Instant, edit(t, service, "web:1", "web"))
	sim.RegisterTaskDefinition("web")
	stack.Up()
	newest := sim.RegisterTaskDefinition("web")
	stack.Up()
	if got := only(t, sim.Services()).TaskDefinition; got != newest {
		t.Errorf("%s runs, and the newest is %s", got, newest)
	}
}

func TestAutoNamedServiceOverlapsItsReplacement(t *testing.T) {
	program := edit(t, service, "      name: web\n", "")
	stack, sim := start(t, awssim.Instant, program)
	stack.Up()
	first := only(t, sim.Services()).Name
	if !regexp.MustCompile(`^web-[0-9a-f]{7}$`).MatchString(first) {
		t.Fatalf("the name is %q", first)
	}
	stack.ExpectNoChanges()

	sim.ResetCalls()
	stack.Deploy(edit(t, program, "FARGATE", "EC2"))
	second := only(t, sim.Services()).Name
	if got := simtest.Writes(sim); second == first || got[0] != "CreateService" {
		t.Fatalf("%s was replaced by %s, with %v", first, second, got)
	}
	stack.Up("--replace", serviceURN)
	if third := only(t, sim.Services()).Name; third == second {
		t.Errorf("--replace kept %s", second)
	}
}

func TestRenameWithoutAnAliasIsToldOfOne(t *testing.T) {
	stack, sim := start(t, awssim.Instant, service)
	stack.Up()
	sim.ResetCalls()
	renamed := edit(t, service, "  web:\n", "  front:\n")
	stack.Write(renamed)
	harness.WantText(t, stack.Fail("up", "--yes", "--skip-preview"), "owner: "+serviceURN, "option aliases")
	stack.Deploy(renamed + "    options: {aliases: [\"" + serviceURN + "\"]}\n")
	simtest.WantWrites(t, sim)
}

// The engine does not ask the provider about `--replace`, and creates first.
func TestForcedReplacementOfANamedService(t *testing.T) {
	stack, sim := start(t, awssim.Instant, service)
	stack.Up()
	sim.ResetCalls()
	harness.WantText(t, stack.Fail("up", "--yes", "--skip-preview", "--replace", serviceURN), "deleteBeforeReplace")
	simtest.WantWrites(t, sim)
	stack.Deploy(service+"    options: {deleteBeforeReplace: true}\n", "--replace", serviceURN)
	if only(t, sim.Services()); sim.Count("CreateService") != 1 {
		t.Errorf("the replacement wrote %v", simtest.Writes(sim))
	}
}

// Pulumi deletes the old entry after the create, and both have the id prod/web.
func TestForcedReplacementOfAServiceThatHasVanished(t *testing.T) {
	stack, sim := start(t, awssim.Instant, service)
	stack.Up()
	harness.Must(t, sim.Remove("prod/web"))
	stack.Up("--replace", serviceURN)
	only(t, sim.Services())
}

func TestUpKeepsToASavedPlan(t *testing.T) {
	stack, sim := start(t, awssim.Instant, both(service, edit(t, fleet, "team: batch", `cluster: "${web.cluster}"`)))
	stack.Env = append(stack.Env, "PULUMI_EXPERIMENTAL=true")
	stack.Run("preview", "--save-plan", "plan.json")
	stack.Up("--plan", "plan.json")
	if got := only(t, sim.Fleets()).Tags["cluster"]; !strings.HasSuffix(got, ":cluster/prod") {
		t.Errorf("the fleet's tag is %q", got)
	}
}

func TestFailedUpdateIsUndoneByRevertingTheProgram(t *testing.T) {
	program := edit(t, service, "rollback: true", "rollback: false", "      tags: {team: shop}\n", "")
	stack, sim := start(t, awssim.Instant, program)
	stack.Up()
	sim.Script("web:2", awssim.UnhealthyContainer)
	stack.Write(edit(t, program, "web:1", "web:2") + "      tags: {trial: two}\n")
	stack.Fail("up", "--yes", "--skip-preview")
	harness.WantText(t, stack.Fail("up", "--yes", "--skip-preview", "--refresh"), "its last create or update failed")
	preview := stack.Run("preview", "--diff")
	t.Log(preview)
	harness.WantText(t, preview, `taskDefinition: "web:1" => "web:2"`, "finishes an earlier one, since its last rollout failed")

	stack.Deploy(program)
	if got := only(t, sim.Services()); got.Tags["trial"] != "" || !strings.HasSuffix(got.TaskDefinition, "/web:1") {
		t.Errorf("after the revert: %+v", got)
	}
}

func TestRolledBackDeploymentStaysPending(t *testing.T) {
	stack, sim := start(t, awssim.Instant, service)
	stack.Up()
	sim.Script("web:2", awssim.UnhealthyContainer)
	stack.Write(edit(t, service, "web:1", "web:2"))
	harness.WantText(t, stack.Fail("up", "--yes", "--skip-preview"), "rolled back", "health check")
	if running, _ := stack.Resource("web").Outputs["taskDefinition"].(string); !strings.HasSuffix(running, "/web:1") {
		t.Errorf("the state says that %s runs", running)
	}
	steps := stack.Preview()
	wantOps(t, steps, "update")
	wantDiff(t, steps[0], "taskDefinition", "update")

	sim.Script("web:2", awssim.Healthy)
	stack.Up()
	if got := only(t, sim.Services()); !strings.HasSuffix(got.TaskDefinition, "/web:2") {
		t.Errorf("after the retry: %+v", got)
	}
	stack.ExpectNoChanges()
}

func TestTimedOutCreateIsTrackedAndContinued(t *testing.T) {
	program := edit(t, service, "      deploymentCircuitBreaker: {enable: true, rollback: true}\n", "")
	stack, sim := start(t, 1, program+"    options: {customTimeouts: {create: 3s, update: 1s}}\n")
	sim.Script("web", awssim.SlowStart)
	harness.WantText(t, stack.Fail("up", "--yes", "--skip-preview"), "timed out after 3s", "0 of 2")
	if state := stack.Resource("web"); state.ID != "prod/web" || len(state.InitErrors) == 0 {
		t.Fatalf("the state holds %+v", state)
	}
	preview := stack.Run("preview", "--diff")
	t.Log(preview)
	harness.WantText(t, preview, "finishes an earlier one, since ")
	harness.WantText(t, stack.Fail("up", "--yes", "--skip-preview"), "timed out after 1s")
	if sim.Count("CreateService") != 1 || sim.Count("UpdateService") != 0 {
		t.Errorf("the two runs wrote %v", simtest.Writes(sim))
	}
}

func TestCheckNamesThePropertyAndPassesOverUnknowns(t *testing.T) {
	stack, _ := start(t, awssim.Instant, edit(t, service, "launchType: FARGATE", "schedulingStrategy: DAEMON"))
	harness.WantText(t, stack.Fail("preview"), "desiredCount", "daemon-has-no-count")

	// The fleet's state is unknown in the preview, and no scheduling strategy afterwards.
	stack.Write(both(fleet, edit(t, service, "launchType: FARGATE", "schedulingStrategy: ${workers.fleetState}")))
	wantOps(t, stack.Preview(), "create", "create")
}
