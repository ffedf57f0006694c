package kube

import (
	"strings"
	"testing"

	"github.com/facetgen/facet/e2e/internal/harness"
	"github.com/facetgen/facet/runtime/aws/awssim"
)

const homeAccount, otherAccount = "123456789012", "210987654321"

func TestAnotherAccountIsRefused(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.start()
	web := w.createReady(service.manifest("web"))
	w.sim.ResetCalls()

	stranger := w.create(service.manifest("stranger", "id: arn:aws:ecs:us-east-1:"+otherAccount+":service/prod/web"))
	w.expect(stranger.await("WrongPlace"), homeAccount, otherAccount)
	w.handle(secret("aws", keys)).patch(`{"stringData": {"access_key": "` + otherAccount + `"}}`)
	w.expect(web.await("WrongPlace"), homeAccount, `calls go to account \(secret\)`) // the simulator's key is its account
	if writes := w.sim.Counts().Writes; writes > 0 {
		t.Errorf("%d writes", writes)
	}
}

func TestAReplacementKeepsAnAutoscaledCountAndIsVetted(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.start()
	web := w.createReady(strings.Replace(service.manifest("web", "updatePolicy: Destroy"), "desiredCount: 2", "launchType: EC2", 1))
	harness.Must(t, w.sim.Scale("prod", "web", 12))

	// The API server lets a launch type come and go, since that is at times an update.
	other := w.createReady(service.manifest("other"))
	other.edit(service.replaced)
	other.await("ReplacementRefused")

	web.edit(`{"launchType": "FARGATE"}`)
	w.expect(web.await("InvalidSpec"), "networkConfiguration")
	if deleted := w.sim.Count(service.deletion); deleted > 0 {
		t.Fatalf("%d deletions", deleted)
	}
	web.edit(service.replaced)
	web.await("Ready")
	w.expectSizes(service, map[string]int{"prod/web": 12, "prod/other": 2})
	w.awaitEvents("Normal +CarriedOver .*desiredCount")
}

func TestFargateSpotAndBackIsInPlace(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.start()
	web := w.createReady(service.manifest("web", "launchType: FARGATE", "networkConfiguration: [{subnets: [subnet-a]}]"))
	web.edit(`{"launchType": null, "capacityProviderStrategy": [{"capacityProvider": "FARGATE_SPOT", "weight": 1}]}`)
	web.await("Ready")
	web.edit(`{"launchType": "FARGATE", "capacityProviderStrategy": null}`)
	web.await("Ready")
	if updates, deleted := w.sim.Count("UpdateService"), w.sim.Count(service.deletion); updates != 2 || deleted > 0 {
		t.Errorf("%d updates and %d deletions", updates, deleted)
	}
}

func TestBrokenAnswersAreTriedAgain(t *testing.T) {
	bothKinds(t, func(w *world, k kind) {
		w.start()
		for _, action := range []string{"CreateService", "DescribeServices", "CreateFleet", "DescribeFleets"} {
			w.sim.Inject(awssim.Fault{Action: action, Kind: awssim.CutShort, Times: 1})
		}
		web := w.createReady(k.manifest("web"))
		w.expectSizes(k, map[string]int{web.id(): 2})
	})
}
