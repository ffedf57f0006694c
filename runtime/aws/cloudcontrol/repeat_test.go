package cloudcontrol_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/facetgen/facet/internal/testkit/assert"
	"github.com/facetgen/facet/runtime/aws/awssim"
	"github.com/facetgen/facet/runtime/internal/engine"
	"github.com/facetgen/facet/runtime/resource"
)

// unsearchable runs a test for each way in which nothing but its client token leads to a queue.
func unsearchable(t *testing.T, test func(*testing.T, *world)) {
	unlisted, untagged := queueBinding, queueBinding
	unlisted.NoList, untagged.Tags = true, ""
	t.Run("no list", func(t *testing.T) { test(t, newWorld(t, queue, unlisted)) })
	t.Run("no tags", func(t *testing.T) { test(t, newWorld(t, queue, untagged)) })
}

// refuseOnce answers the next call of an action with an error.
func (w *world) refuseOnce(action, code string) {
	w.rewrite = func(called, body string) (int, string) {
		if called != action {
			return http.StatusOK, body
		}
		w.rewrite = nil
		return http.StatusNotFound, fmt.Sprintf(`{"__type": %q}`, code)
	}
}

func TestRepeatedCreationMakesNoSecondResource(t *testing.T) {
	unsearchable(t, func(t *testing.T, w *world) {
		w.FailHandler(queueType, "Throttling", "slow down") // so that the first token is not the one that counts
		w.Inject(awssim.Fault{Action: "CreateResource", Kind: awssim.LostResponse, Times: 2})
		id := w.apply(`{}`).State.ID
		w.restart()
		w.clock.Advance(35 * time.Hour)
		assert.Equal(t, "id", w.apply(`{}`).State.ID, id)
		assert.Equal(t, "queues", len(w.Resources(queueType)), 1)
	})
}

func TestLaggingReadDoesNotSpendTheToken(t *testing.T) {
	unsearchable(t, func(t *testing.T, w *world) {
		id := w.apply(`{}`).State.ID
		w.refuseOnce("GetResource", "ResourceNotFoundException")
		assert.Equal(t, "id", w.apply(`{}`).State.ID, id)

		w.run(engine.Request{Op: engine.OpDelete, ID: id})
		assert.Equal(t, "a real deletion does", w.apply(`{}`).State.ID != id, true)
		assert.Equal(t, "queues", len(w.Resources(queueType)), 1)
	})
}

func TestUnknownRequestDoesNotSpendTheToken(t *testing.T) {
	unsearchable(t, func(t *testing.T, w *world) {
		w.refuseOnce("GetResourceRequestStatus", "RequestTokenNotFoundException")
		_, err := w.try("me", `{}`)
		assert.Equal(t, "reported", strings.Contains(fmt.Sprint(err), "RequestTokenNotFoundException"), true)
		w.apply(`{}`)
		assert.Equal(t, "queues", len(w.Resources(queueType)), 1)
	})
}

func TestFailedCreationIsNotRepeatedWhileItsResourceExists(t *testing.T) {
	for _, code := range []string{"Throttling", "NetworkFailure", "AccessDenied"} {
		unsearchable(t, func(t *testing.T, w *world) {
			w.FailHandler(queueType, "NotStabilized", "after the queue was made")
			w.rewrite = func(_, body string) (int, string) {
				return http.StatusOK, strings.ReplaceAll(body, "NotStabilized", code)
			}
			var id string
			for range 2 {
				out, err := w.try("me", `{}`)
				id = w.Resources(queueType)[0].Identifier
				if text := fmt.Sprint(err); !strings.Contains(text, code) || !strings.Contains(text, id) || out.State.ID != "" {
					t.Errorf("got %v and id %q, want an error that names %s and the queue, which it must not claim", err, out.State.ID, code)
				}
				assert.Equal(t, "queues after "+code, len(w.Resources(queueType)), 1)
			}
			w.run(engine.Request{Owner: "me", ID: id, Spec: resource.MustJSON(`{}`)})
			w.run(engine.Request{Op: engine.OpDelete, ID: id})
			w.apply(`{}`)
			assert.Equal(t, "queues after a deletion and a new attempt", len(w.Resources(queueType)), 1)
		})
	}
}

func TestPlanWarnsWhereNoSearchWillFindTheResource(t *testing.T) {
	warns := func(t *testing.T, w *world) bool {
		req := engine.Request{Owner: "me", Spec: resource.MustJSON(`{}`)}
		plan, err := w.engine.Plan(t.Context(), req)
		assert.Equal(t, "error", err, nil)
		return strings.Contains(fmt.Sprint(w.engine.Warnings(t.Context(), req, plan)), "Only its id")
	}
	assert.Equal(t, "warned of a searchable kind", warns(t, newWorld(t, queue, queueBinding)), false)
	unsearchable(t, func(t *testing.T, w *world) { assert.Equal(t, "warned", warns(t, w), true) })
}

// The manual names these limits.
func TestWhereOnlyTheIDPreventsASecondResource(t *testing.T) {
	unsearchable(t, func(t *testing.T, w *world) {
		id := w.apply(`{}`).State.ID
		w.apply(`{"delaySeconds": 1}`)
		assert.Equal(t, "queues after a change", len(w.Resources(queueType)), 2)
		w.clock.Advance(37 * time.Hour)
		w.run(engine.Request{Owner: "me", ID: id, Spec: resource.MustJSON(`{}`)})
		w.run(engine.Request{Op: engine.OpDelete, Owner: "me", Spec: resource.MustJSON(`{}`)})
		assert.Equal(t, "queues after an apply with the id, and a deletion without", len(w.Resources(queueType)), 2)
		w.apply(`{}`)
		assert.Equal(t, "queues once the token has expired", len(w.Resources(queueType)), 3)
	})
}
