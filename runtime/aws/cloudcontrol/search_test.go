package cloudcontrol_test

import (
	"fmt"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/facetgen/facet/internal/testkit/assert"
	"github.com/facetgen/facet/runtime/aws/awssim"
	"github.com/facetgen/facet/runtime/internal/engine"
	"github.com/facetgen/facet/runtime/resource"
)

func TestChildIsFoundUnderItsParent(t *testing.T) {
	w := newWorld(t, route, routeBinding)
	w.run(engine.Request{Owner: "other", Spec: resource.MustJSON(`{"api": "b"}`)})
	id := w.apply(`{"api": "a", "weight": 1}`).State.ID
	assert.Equal(t, "id after a change", w.apply(`{"api": "a", "weight": 2}`).State.ID, id)
	var listed []string
	for live, err := range w.engine.List(t.Context(), resource.MustJSON(`{"api": "a", "weight": 9}`)) {
		assert.Equal(t, "error", err, nil)
		listed = append(listed, live.ID)
	}
	assert.Equal(t, "listed", strings.Join(listed, " "), id)

	_, err := w.engine.Run(t.Context(), engine.Request{Op: engine.OpDelete, Owner: "me"})
	assert.Equal(t, "a deletion without the parent names it", strings.Contains(fmt.Sprint(err), "searched for by api"), true)
	w.run(engine.Request{Op: engine.OpDelete, Owner: "me", Spec: resource.MustJSON(`{"api": "a"}`)})
	assert.Equal(t, "survivor", w.property(routeType, "Api"), `"b"`)
}

func TestRefusedListingDoesNotBlockACreation(t *testing.T) {
	binding := routeBinding
	binding.ListBy = nil
	w := newWorld(t, route, binding)
	id := w.apply(`{"api": "a"}`).State.ID
	assert.Equal(t, "id by the client token", w.apply(`{"api": "a"}`).State.ID, id)
}

func TestSearchSparesTheResourcesOfOtherOwners(t *testing.T) {
	w := newWorld(t, queue, queueBinding)
	for i := range 8 {
		w.run(engine.Request{Owner: fmt.Sprint("other", i), Spec: resource.MustJSON(`{}`)})
	}
	id := w.apply(`{}`).State.ID
	w.ResetCalls()
	assert.Equal(t, "id", w.apply(`{}`).State.ID, id)
	for _, call := range w.Calls() {
		if call.Action == "GetResource" {
			assert.Equal(t, "read", fmt.Sprint(call.Input["Identifier"]), id)
		}
	}

	w.run(engine.Request{Owner: "heir", ID: id, TakeOver: true, Spec: resource.MustJSON(`{}`)})
	assert.Equal(t, "id after a change of owner", w.run(engine.Request{Owner: "heir", Spec: resource.MustJSON(`{}`)}).State.ID, id)
}

func TestSearchSparesWhatHasLongHadNoOwner(t *testing.T) {
	w := newWorld(t, queue, queueBinding)
	id := w.apply(`{}`).State.ID
	w.run(engine.Request{Op: engine.OpRelease, Owner: "me", ID: id})
	w.restart()
	for i, step := range []struct {
		after time.Duration
		reads int
	}{
		{0, 1}, {time.Second, 1}, // its tags may be on their way
		{3 * time.Minute, 1}, {time.Second, 0}, {time.Minute, 0},
		{time.Minute, 1}, {time.Second, 0}, // another process may have adopted it
	} {
		w.clock.Advance(step.after)
		w.ResetCalls()
		_, err := w.engine.Plan(t.Context(), engine.Request{Owner: "heir", Spec: resource.MustJSON(`{}`)})
		assert.Equal(t, "error", err, nil)
		assert.Equal(t, fmt.Sprint("reads of search ", i), w.Count("GetResource"), step.reads)
	}
	w.run(engine.Request{Owner: "heir", ID: id, Spec: resource.MustJSON(`{}`)})
	assert.Equal(t, "id after an adoption", w.run(engine.Request{Owner: "heir", Spec: resource.MustJSON(`{}`)}).State.ID, id)
}

func TestThrottledSearchGoesOnWhereItStopped(t *testing.T) {
	w := newWorld(t, queue, queueBinding)
	for i := range 15 {
		owner := fmt.Sprint("other", i)
		id := w.run(engine.Request{Owner: owner, Spec: resource.MustJSON(`{}`)}).State.ID
		w.run(engine.Request{Op: engine.OpRelease, Owner: owner, ID: id})
	}
	w.restart()
	var reads atomic.Int32
	w.Before(func(call awssim.Call) awssim.FaultKind {
		if call.Action == "GetResource" && reads.Add(1)%10 == 0 { // no search gets through all at one go
			return awssim.Throttle
		}
		return awssim.NoFault
	})
	w.apply(`{}`)
	assert.Equal(t, "queues", len(w.Resources(queueType)), 16)
}
