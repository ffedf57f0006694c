package pulumi_test

import (
	"testing"

	"github.com/facetgen/facet/e2e/internal/harness"
	"github.com/facetgen/facet/runtime/aws/awssim"
	"github.com/facetgen/facet/runtime/lifecycle"
)

func TestFleetLifecycle(t *testing.T) {
	stack, sim := start(t, awssim.Instant, fleet)
	wantOps(t, stack.Preview(), "create")
	stack.Up()
	id := only(t, sim.Fleets()).ID
	stack.ExpectNoChanges()

	updated := edit(t, fleet, "totalTargetCapacity: 5", "totalTargetCapacity: 8")
	stack.Deploy(updated)
	if got := only(t, sim.Fleets()); got.ID != id || got.Target != 8 {
		t.Fatalf("after the update: %+v", got)
	}
	stack.Refresh()
	stack.ExpectNoChanges()

	harness.Must(t, sim.ScaleFleet(id, 1))
	stack.Refresh()
	steps := stack.Preview()
	wantOps(t, steps, "update")
	wantDiff(t, steps[0], "targetCapacitySpecification.totalTargetCapacity", "update")
	stack.Up()
	if got := only(t, sim.Fleets()); got.Target != 8 {
		t.Fatalf("the drift was not mended: %+v", got)
	}

	stack.Write(edit(t, updated, "lowest-price", "diversified"))
	steps = stack.Preview()
	wantOps(t, steps, "create-replacement", "replace", "delete-replaced")
	wantDiff(t, steps[1], "spotOptions.allocationStrategy", "update-replace")
	stack.Up()
	if only(t, sim.Fleets()).ID == id {
		t.Fatal("the fleet was not replaced")
	}
	if old, _ := sim.Fleet(id); old.State == "deleted_running" {
		t.Error("terminateInstances did not reach the deletion")
	}

	stack.Destroy()
	wantEmpty(t, sim)
}

func TestDestroyWarnsOfInstancesThatKeepRunning(t *testing.T) {
	stack, _ := start(t, awssim.Instant, edit(t, fleet, "      terminateInstances: true\n", ""))
	stack.Up()
	harness.WantText(t, stack.Destroy(), "instances keep running, and are billed")
}

func TestForcedReplacementOfAnUnchangedFleet(t *testing.T) {
	stack, sim := start(t, awssim.Instant, fleet)
	stack.Up()
	seen := map[string]bool{only(t, sim.Fleets()).ID: true}
	for range 2 {
		stack.Up("--replace", fleetURN)
		id := only(t, sim.Fleets()).ID
		if seen[id] || stack.Resource("workers").ID != id {
			t.Fatalf("%s is live; earlier ones were %v", id, seen)
		}
		seen[id] = true
	}
}

func TestLostClaimPutsAForcedReplacementOff(t *testing.T) {
	stack, sim := start(t, awssim.Instant, fleet)
	sim.Inject(awssim.Fault{Action: "CreateTags", Kind: awssim.Refuse, Code: "UnauthorizedOperation"})
	stack.Up()
	id := only(t, sim.Fleets()).ID
	sim.ClearFaults()

	harness.WantText(t, stack.Up("--replace", fleetURN), id+" was kept")
	if got := only(t, sim.Fleets()); got.ID != id || got.Tags[lifecycle.OwnerTagKey] != lifecycle.OwnerTag(fleetURN) {
		t.Fatalf("after the first attempt: %+v", got)
	}
}

// A resource that has left a stack still carries the URN, which is free to be used again.
func TestRetainedAndRenamedResourcesAreLeftAlone(t *testing.T) {
	stack, sim := start(t, awssim.Instant, fleet+"    options: {retainOnDelete: true}\n")
	stack.Up()
	stack.Deploy(fleet, "--replace", fleetURN)
	second := stack.Resource("workers").ID

	stack.Run("state", "rename", "--yes", fleetURN, "earlier")
	stack.Deploy(both(fleet, edit(t, fleet, "  workers:", "  earlier:", "totalTargetCapacity: 5", "totalTargetCapacity: 6")))
	renamed, _ := sim.Fleet(second)
	if len(sim.Fleets()) != 3 || renamed.Target != 6 || renamed.Tags[lifecycle.OwnerTagKey] == lifecycle.OwnerTag(fleetURN) {
		t.Errorf("%s was renamed, and the fleets are %+v", second, sim.Fleets())
	}
}

func TestRefreshForgetsWhatIsGone(t *testing.T) {
	stack, sim := start(t, awssim.Instant, both(service, fleet))
	stack.Up()
	harness.Must(t, sim.Remove("prod/web"))
	harness.Must(t, sim.Remove(only(t, sim.Fleets()).ID))
	harness.WantText(t, stack.Refresh(), "2 deleted")
	stack.Up()
	only(t, sim.Services())
	only(t, sim.Fleets())
}
