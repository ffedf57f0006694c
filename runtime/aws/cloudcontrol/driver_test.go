package cloudcontrol_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"sync"
	"testing"

	"github.com/facetgen/facet/internal/testkit/assert"
	"github.com/facetgen/facet/runtime/aws/awssim"
	"github.com/facetgen/facet/runtime/aws/cloudcontrol"
	"github.com/facetgen/facet/runtime/internal/engine"
	"github.com/facetgen/facet/runtime/lifecycle"
	"github.com/facetgen/facet/runtime/resource"
)

func TestQueueIsFoundByItsOwnerTag(t *testing.T) {
	w := newWorld(t, queue, queueBinding)
	w.run(engine.Request{Owner: "other", Spec: resource.MustJSON(`{}`)})
	created := w.apply(`{"queueName": "jobs", "delaySeconds": 1}`)
	assert.Equal(t, "id", created.State.ID, "https://sqs.us-east-1.amazonaws.com/123456789012/jobs")
	assert.Equal(t, "arn", created.Live.Outputs.Get("arn").AsString(), "arn:aws:sqs:us-east-1:123456789012:jobs")

	for _, delay := range []int{2, 1, 2} { // a repeated patch must not be taken for a replay
		updated := w.apply(fmt.Sprintf(`{"queueName": "jobs", "delaySeconds": %d}`, delay))
		assert.Equal(t, "patch", w.lastPatch(), fmt.Sprintf(`[{"op":"add","path":"/DelaySeconds","value":%d}]`, delay))
		assert.Equal(t, "delay", updated.Live.Spec.Get("delaySeconds").AsInt(), int64(delay))
	}
	w.run(engine.Request{Op: engine.OpDelete, Owner: "me"})
	assert.Equal(t, "queues left", len(w.Resources(queueType)), 1)

	w.apply(`{"queueName": "jobs", "delaySeconds": 1}`) // its first token leads to the deleted queue
	assert.Equal(t, "queues after the same creation again", len(w.Resources(queueType)), 2)
}

func TestSecondApplyWritesNothing(t *testing.T) {
	w := newWorld(t, queue, queueBinding)
	const spec = `{"redrivePolicy": "{ \"maxReceiveCount\": 5 }", "tags": [{"key": "z", "value": "1"}, {"key": "a", "value": "2"}]}`
	w.apply(spec)
	w.ResetCalls()
	w.apply(spec)
	assert.Equal(t, "writes", w.Counts().Writes, 0)

	w.apply(`{"redrivePolicy": {"maxReceiveCount": 6}, "tags": []}`)
	assert.Equal(t, "policy", w.property(queueType, "RedrivePolicy"), `{"maxReceiveCount":6}`)
	assert.Equal(t, "tags", w.property(queueType, "Tags"), `[{"Key":"facet:owner","Value":"me"}]`)
}

func TestNamesakeIsAConflictUntilAdopted(t *testing.T) {
	w := newWorld(t, queue, queueBinding)
	id := w.apply(`{"queueName": "jobs"}`).State.ID
	out, err := w.try("other", `{"queueName": "jobs"}`)
	assert.Equal(t, "exists", errors.Is(err, lifecycle.ErrExists), true)
	assert.Equal(t, "id", out.State.ID, "")
	w.run(engine.Request{Owner: "other", ID: id, TakeOver: true, Spec: resource.MustJSON(`{"queueName": "jobs"}`)})
	assert.Equal(t, "tags", w.property(queueType, "Tags"), `[{"Key":"facet:owner","Value":"other"}]`)
}

func TestReplacementCreatesFirstUnlessTheNameStays(t *testing.T) {
	w := newWorld(t, queue, queueBinding)
	w.apply(`{"queueName": "jobs"}`)
	plan, err := w.engine.Plan(t.Context(), engine.Request{Owner: "me", Spec: resource.MustJSON(`{"queueName": "jobs", "fifoQueue": true}`)})
	assert.Equal(t, "error", err, nil)
	assert.Equal(t, "same name deletes first", plan.DeleteFirst, true)
	assert.Equal(t, "new name deletes first", w.apply(`{"queueName": "work"}`).Plan.DeleteFirst, false)
	assert.Equal(t, "survivor", w.property(queueType, "QueueName"), `"work"`)
}

func TestPatchesKeepWriteOnlyAndSpareImmutableProperties(t *testing.T) {
	w := newWorld(t, user, userBinding)
	spec := resource.MustJSON(`{"database": "shop", "slot": 7, "password": "p", "seed": "s",
		"labels": {"a/b~": "1"}, "login": {"kmsKey": "k1", "realm": "r", "pin": "0"}}`)
	id := w.run(engine.Request{Owner: "me", Spec: spec}).State.ID
	assert.Equal(t, "id", id, "shop|7")

	next := spec.WithPath([]string{"login", "kmsKey"}, resource.String("k2")).With("labels", resource.MustJSON(`{"c": "2"}`))
	w.run(engine.Request{Owner: "me", ID: `{"Database": "shop", "Slot": 7}`, Spec: next, Previous: spec})
	assert.Equal(t, "patch", w.lastPatch(), `[{"op":"add","path":"/Password","value":"p"},`+
		`{"op":"remove","path":"/Labels/a~1b~0"},{"op":"add","path":"/Labels/c","value":"2"},`+
		`{"op":"add","path":"/Login/KMSKey","value":"k2"},{"op":"add","path":"/Login/Pin","value":"0"}]`)
	assert.Equal(t, "login", w.property(userType, "Login"), `{"KMSKey":"k2","Pin":"0","Realm":"r"}`)

	w.ResetCalls()
	w.run(engine.Request{Owner: "me", ID: id, Spec: next, Previous: next})
	assert.Equal(t, "writes with nothing changed", w.Counts().Writes, 0)
	w.run(engine.Request{Owner: "me", ID: id, Spec: next.With("password", resource.String("q")), Previous: next})
	assert.Equal(t, "password", w.property(userType, "Password"), `"q"`)

	w.run(engine.Request{Owner: "me", ID: id, Spec: next.With("seed", resource.String("t")), Previous: next})
	assert.Equal(t, "seed after a replacement under the same name", w.property(userType, "Seed"), `"t"`)
}

func TestPatchSparesWhatIsImmutableAndWriteOnlyByNesting(t *testing.T) {
	w := newWorld(t, route, routeBinding)
	for _, weight := range []string{"1", "2"} {
		w.apply(`{"api": "a", "weight": ` + weight + `, "source": {"topic": "t", "key": "k"}, "target": {"vpc": {"id": "v", "role": "r"}}}`)
	}
	assert.Equal(t, "patch", w.lastPatch(), `[{"op":"add","path":"/Weight","value":2},{"op":"add","path":"/Source","value":{"Key":"k"}}]`)
}

func TestAChangeOfOwnerKeepsWriteOnlyValues(t *testing.T) {
	w := newWorld(t, route, routeBinding)
	spec := resource.MustJSON(`{"api": "a", "source": {"key": "k"}}`)
	id := w.run(engine.Request{Owner: "me", Spec: spec}).State.ID
	for _, step := range []struct {
		req  engine.Request
		tags string
	}{
		{engine.Request{Op: engine.OpClaim, Owner: "heir", TakeOver: true}, `{"facet:owner":"me"}`}, // with no spec, it must not write
		{engine.Request{Op: engine.OpClaim, Owner: "heir", TakeOver: true, Spec: spec}, `{"facet:owner":"heir"}`},
		{engine.Request{Op: engine.OpRelease, Owner: "heir", Spec: spec}, `null`},
	} {
		step.req.ID = id
		w.run(step.req)
		assert.Equal(t, "tags", w.property(routeType, "Tags"), step.tags)
		assert.Equal(t, "source", w.property(routeType, "Source"), `{"Key":"k"}`)
	}
}

func TestBindingMayAskToDeleteFirst(t *testing.T) {
	for _, first := range []bool{false, true} {
		binding := routeBinding
		binding.DeleteFirst = first
		w := newWorld(t, route, binding)
		w.apply(`{"api": "a", "host": "one"}`)
		most := 0
		w.After(func(call awssim.Call) {
			if call.Write {
				most = max(most, len(w.Resources(routeType)))
			}
		})
		w.apply(`{"api": "a", "host": "two"}`)
		assert.Equal(t, "never two at once", most == 1, first)
		assert.Equal(t, "survivor", w.property(routeType, "Host"), `"two"`)
	}
}

func TestHandlerErrors(t *testing.T) {
	w := newWorld(t, queue, queueBinding)
	out, err := w.try("me", `{"delaySeconds": 901}`)
	failure, _ := errors.AsType[*cloudcontrol.HandlerError](err)
	if failure == nil || failure.Code != "InvalidRequest" || !strings.Contains(err.Error(), "DelaySeconds") || out.State.ID != "" {
		t.Fatalf("got %v and id %q, want the handler's refusal and no id", err, out.State.ID)
	}

	w.FailHandler(queueType, "AccessDenied", "no sqs:CreateQueue")
	_, err = w.try("me", `{}`)
	assert.Equal(t, "denied", strings.Contains(fmt.Sprint(err), "no sqs:CreateQueue"), true)
	w.FailHandler(queueType, "Throttling", "slow down")
	w.FailHandler(queueType, "GeneralServiceException", "Rate exceeded (Service: Sqs, Status Code: 400)")
	w.apply(`{}`) // neither the failed token nor a throttled handler is the end

	w.FailHandler(queueType, "ResourceConflict", "busy")
	w.apply(`{"delaySeconds": 5}`)
	assert.Equal(t, "delay", w.property(queueType, "DelaySeconds"), "5")

	w.FailHandler(queueType, "GeneralServiceException", "in use")
	_, err = w.engine.Run(t.Context(), engine.Request{Op: engine.OpDelete, Owner: "me"})
	assert.Equal(t, "failed deletion", strings.Contains(fmt.Sprint(err), "in use"), true)
}

func TestLateFailureKeepsTheID(t *testing.T) {
	w := newWorld(t, queue, queueBinding)
	w.FailHandler(queueType, "NotStabilized", "still warming up")
	out, err := w.try("me", `{}`)
	if err == nil || out.State.ID != w.Resources(queueType)[0].Identifier {
		t.Errorf("got %v and id %q, want an error and the queue's id", err, out.State.ID)
	}
}

func TestListPages(t *testing.T) {
	w := newWorld(t, user, userBinding)
	for slot := range 45 {
		w.apply(fmt.Sprintf(`{"database": "shop", "slot": %d}`, slot))
	}
	listed := 0
	for live, err := range w.engine.List(t.Context(), resource.Value{}) {
		if err != nil || !live.Outputs.Get("arn").IsSet() {
			t.Fatalf("got %v and %v, want a whole resource", live, err)
		}
		listed++
	}
	assert.Equal(t, "resources and pages", fmt.Sprint(listed, w.Count("ListResources")), "45 3")
}

func TestMissingHandlers(t *testing.T) {
	binding := queueBinding
	binding.NoList, binding.NoUpdate = true, true
	w := newWorld(t, queue, binding)
	id := w.apply(`{}`).State.ID
	assert.Equal(t, "a replayed creation", w.apply(`{}`).State.ID, id)
	_, err := w.engine.Run(t.Context(), engine.Request{Op: engine.OpUpdate, ID: id, Spec: resource.MustJSON(`{"delaySeconds": 1}`)})
	assert.Equal(t, "update", errors.Is(err, errors.ErrUnsupported), true)
	assert.Equal(t, "lists", w.Count("ListResources"), 0)
}

func TestFaultsLeaveNoDuplicateAndNoOrphan(t *testing.T) {
	for seed := range uint64(60) {
		w, random := newWorld(t, queue, queueBinding), rand.New(rand.NewPCG(seed, 0))
		kinds := []awssim.FaultKind{awssim.Throttle, awssim.ServerError, awssim.LostResponse}
		var mu sync.Mutex // a search reads several at once
		w.Before(func(awssim.Call) awssim.FaultKind {
			mu.Lock()
			defer mu.Unlock()
			if i := random.IntN(12); i < len(kinds) {
				return kinds[i]
			}
			return awssim.NoFault
		})
		for delay := range 3 {
			w.apply(fmt.Sprintf(`{"delaySeconds": %d, "fifoQueue": %t}`, delay, delay == 2))
			assert.Equal(t, fmt.Sprint("delay with seed ", seed), w.property(queueType, "DelaySeconds"), fmt.Sprint(delay))
		}
		w.run(engine.Request{Op: engine.OpDelete, Owner: "me"})
		assert.Equal(t, fmt.Sprint("queues left with seed ", seed), len(w.Resources(queueType)), 0)
	}
}
