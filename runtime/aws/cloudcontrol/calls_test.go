package cloudcontrol_test

import (
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"github.com/facetgen/facet/internal/testkit/assert"
	"github.com/facetgen/facet/runtime/aws/awssim"
	"github.com/facetgen/facet/runtime/aws/cloudcontrol"
	"github.com/facetgen/facet/runtime/internal/engine"
	"github.com/facetgen/facet/runtime/lifecycle"
	"github.com/facetgen/facet/runtime/resource"
)

func queueEngine(sim *awssim.Simulator) *engine.Engine {
	return engine.New(queue, cloudcontrol.New(sim.Config(), queue, queueBinding), engine.Options{})
}

func TestACallThatIsNeverAnsweredIsRepeated(t *testing.T) {
	for _, action := range []string{"ListResources", "CreateResource", "GetResourceRequestStatus", "GetResource"} {
		for _, kind := range []awssim.FaultKind{awssim.Hang, awssim.HangAfter} {
			synctest.Test(t, func(t *testing.T) {
				sim, began := awssim.New(awssim.Options{}), time.Now()
				sim.Inject(awssim.Fault{Action: action, Kind: kind, Times: 1})
				_, err := queueEngine(sim).Run(t.Context(), engine.Request{Owner: "me", Spec: resource.MustJSON(`{}`)})
				if took := time.Since(began); err != nil || took < 30*time.Second || took > time.Minute || len(sim.Resources(queueType)) != 1 {
					t.Errorf("%s: %v after %s, with %d queues", action, err, took, len(sim.Resources(queueType)))
				}
			})
		}
	}
}

func TestARecordOfAnotherAccountIsRefused(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		sim, spec := awssim.New(awssim.Options{KnownAccount: true}), resource.MustJSON(`{"queueName": "jobs"}`)
		other := sim.InAccount("210987654321")
		made, err := queueEngine(sim).Run(t.Context(), engine.Request{Owner: "me", Spec: spec})
		_, namesake := queueEngine(other).Run(t.Context(), engine.Request{Owner: "me", Spec: spec})
		assert.Equal(t, "error", errors.Join(err, namesake), nil)

		_, err = queueEngine(other).Run(t.Context(), engine.Request{Op: engine.OpDelete, Owner: "me", Spec: spec, Record: made.State.Record})
		_, refused := errors.AsType[*lifecycle.PlaceError](err)
		assert.Equal(t, "refused", refused, true)
		assert.Equal(t, "queues", len(sim.Resources(queueType))+len(other.Resources(queueType)), 2)
	})
}
