package engine_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/facetgen/facet/internal/testkit/foldertest"
	"github.com/facetgen/facet/runtime/internal/engine"
	"github.com/facetgen/facet/runtime/lifecycle"
)

// controller calls Step as a reconciler does, and keeps nothing but JSON between the calls.
type controller struct {
	*cloud
	stored []byte
}

func (c *controller) step(t *testing.T, req engine.Request, crash bool) (engine.Outcome, error) {
	t.Helper()
	var state engine.State
	foldertest.Must(t, json.Unmarshal(c.stored, &state))
	before := c.clock.Now()
	outcome, err := c.engine().Step(t.Context(), req, state)
	if !c.clock.Now().Equal(before) {
		t.Fatal("Step slept")
	}
	if crash {
		return engine.Outcome{}, nil
	}
	c.stored, _ = json.Marshal(outcome.State)
	c.clock.Advance(outcome.After)
	return outcome, err
}

func (c *controller) converge(t *testing.T, req engine.Request, crash func() bool) {
	t.Helper()
	for range 1000 {
		if outcome, err := c.step(t, req, crash()); err != nil {
			t.Fatalf("%v; writes: %v", err, c.log)
		} else if outcome.Done {
			return
		}
	}
	t.Fatalf("no end in sight: %s; writes: %v", c.stored, c.log)
}

func (c *controller) mustStep(t *testing.T, req engine.Request) {
	t.Helper()
	_, err := c.step(t, req, false)
	foldertest.Must(t, err)
}

func never() bool { return false }

func TestAStepAtRestChangesNothing(t *testing.T) {
	bothKinds(t, func(t *testing.T, cloud *cloud) {
		c, req := &controller{cloud, []byte("{}")}, apply(`{"name":"w","password":"hunter22"}`)
		c.converge(t, req, func() bool {
			if strings.Contains(string(c.stored), "hunter22") {
				t.Errorf("the state holds the secret: %s", c.stored)
			}
			return false
		})
		c.log = nil
		want := string(c.stored)
		if outcome, err := c.step(t, req, false); err != nil || !outcome.Done || string(c.stored) != want {
			t.Errorf("got %s, %v", c.stored, err)
		}
		c.expectWrites(t)
	})
}

func TestAnAdoptedResourceIsFollowedThroughItsReplacement(t *testing.T) {
	c := &controller{newCloud(false), []byte("{}")}
	c.must(t, apply(`{}`))
	c.must(t, engine.Request{Op: engine.OpRelease, Owner: "me"})
	req := apply(`{"zone":"b"}`)
	req.ID = "w-1"
	c.converge(t, req, never)
	c.converge(t, req, never)
	c.expectWrites(t, "create w-1", "update w-1", "create w-2", "delete w-1")

	c.must(t, engine.Request{Owner: "you", Spec: js(`{}`)})
	req.ID, req.TakeOver = "w-3", true
	if _, err := c.step(t, req, false); err == nil || !strings.Contains(err.Error(), "w-2 is already managed") {
		t.Errorf("got %v", err)
	}
}

// TestRandomStepping changes its mind in mid-operation, and loses states, answers and fresh reads.
func TestRandomStepping(t *testing.T) {
	for seed := range uint64(400) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			random := rand.New(rand.NewPCG(seed, 1))
			oneIn := func(n int) func() bool { return func() bool { return random.IntN(n) == 0 } }
			c := &controller{newCloud(seed%2 == 0), []byte("{}")}
			c.async = seed%3 == 0
			streak := 0
			c.stale = func() bool { // at most three in a row, which is what the engine allows for
				if streak++; streak > 3 || !oneIn(3)() {
					streak = 0
				}
				return streak > 0
			}
			c.fault = func(string) error { return map[bool]error{true: errThrottled}[oneIn(6)()] }
			pick := func() engine.Request {
				return apply(fmt.Sprintf(`{"name":"n%d","zone":"z%d","size":%d}`, random.IntN(2), random.IntN(2), random.IntN(3)))
			}
			abandonSome := func() {
				for range random.IntN(3) {
					req := pick()
					for range random.IntN(8) {
						if _, err := c.step(t, req, oneIn(4)()); err != nil {
							t.Fatalf("%v; writes: %v", err, c.log)
						}
					}
				}
			}

			abandonSome()
			req := pick()
			c.converge(t, req, oneIn(4))
			c.clock.Advance(rollout)
			c.converge(t, req, never) // the drift check mends what a stale read has hidden
			if live := c.only(t); !live.Spec.With("tags", js("{}")).Equal(stored(req.Spec).With("tags", js("{}"))) || live.Raw != true {
				t.Fatalf("got %v, want %v; writes: %v", live, req.Spec, c.log)
			}
			c.log = nil
			c.converge(t, req, oneIn(4))
			c.expectWrites(t)

			abandonSome()
			req.Op = engine.OpDelete
			c.converge(t, req, oneIn(4))
			if alive := c.alive(); len(alive) > 0 {
				t.Fatalf("%s is an orphan; writes: %v", alive[0].ID, c.log)
			}
		})
	}
}

func TestADeletionGoesOnPastASuccessorThatWasTakenOver(t *testing.T) {
	c := newCloud(false)
	state := c.must(t, apply(`{}`)).State
	failed, err := c.engine().Resume(t.Context(), apply(`{"zone":"b","image":"bad"}`), state)
	_ = errorAs[*lifecycle.FailedError](t, err)
	c.must(t, engine.Request{Op: engine.OpClaim, Owner: "you", ID: "w-2", TakeOver: true})
	if _, err := c.engine().Resume(t.Context(), engine.Request{Op: engine.OpDelete, Owner: "me"}, failed.State); err != nil {
		t.Error(err)
	}
	c.expectWrites(t, "create w-1", "create w-2", "update w-2", "delete w-1")
}
