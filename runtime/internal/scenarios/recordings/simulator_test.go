package recordings_test

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	"github.com/facetgen/facet/internal/testkit/foldertest"
	"github.com/facetgen/facet/runtime/aws/awssim"
	"github.com/facetgen/facet/runtime/aws/cloudcontrol"
	"github.com/facetgen/facet/runtime/internal/engine"
	"github.com/facetgen/facet/runtime/resource"
	"github.com/facetgen/facet/runtime/wait"
)

// A queue is the one type whose handler the simulator imitates.
func TestTheSimulatorsQueuesReadAsRecorded(t *testing.T) {
	eachPair(t, "AWS__SQS__Queue.", func(t *testing.T, c *cloud) {
		clock := wait.NewFakeClock(time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC))
		sim := awssim.New(awssim.Options{Now: clock.Now, Account: strings.Split(c.Live.Get("Arn").AsString(), ":")[4]})
		simulated := engine.New(c.Descriptor, cloudcontrol.New(sim.Config(), c.Descriptor, c.Binding), engine.Options{Clock: clock})
		_, err := simulated.Run(t.Context(), engine.Request{Owner: "me", Spec: c.spec.With("queueName", c.Live.Get("QueueName"))})
		foldertest.Must(t, err)
		text, err := json.Marshal(sim.Resources(c.Type)[0].Properties)
		foldertest.Must(t, err)
		// The tags hold the owner, and have no order.
		got, want := resource.MustJSON(string(text)).With("Tags", resource.Value{}), c.Live.With("Tags", resource.Value{})
		if !got.Equal(want) {
			t.Errorf("got  %v\nwant %v", got, want)
		}
	})
}
