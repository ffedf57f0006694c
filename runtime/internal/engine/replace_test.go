package engine_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/facetgen/facet/runtime/internal/engine"
	"github.com/facetgen/facet/runtime/lifecycle"
	"github.com/facetgen/facet/runtime/resource"
)

func scanning(spec string) engine.Request {
	req := apply(spec)
	req.Scan = true
	return req
}

func TestMendingAFailedRenameKeepsTheHealthyResource(t *testing.T) {
	c := newCloud(true)
	c.must(t, scanning(`{"name":"web"}`))
	for _, zone := range []string{"b", "c"} {
		if _, err := c.engine().Run(t.Context(), scanning(`{"name":"web2","image":"bad","zone":"`+zone+`"}`)); engine.Code(err) != "failed" {
			t.Fatalf("got %v", err)
		}
	}
	c.expectWrites(t, "create web", "create web2", "delete web2", "create web2")
	c.must(t, scanning(`{"name":"web2","image":"good","zone":"d"}`))
	c.expectWrites(t, "delete web2", "create web2", "delete web")
}

// picky refuses a new widget in zone b that has peers.
type picky struct{ *cloud }

func (picky) CheckCreation(spec resource.Value) []resource.Violation {
	if spec.Get("zone").AsString() == "b" && spec.Get("peers").Len() > 0 {
		return []resource.Violation{{Path: resource.PathOf("peers"), Rule: "no-peers", Message: "zone b has no ${peers}"}}
	}
	return nil
}

func TestAReplacementCarriesOverWhatTheSpecLeavesToTheCloud(t *testing.T) {
	bothKinds(t, func(t *testing.T, c *cloud) {
		k := &keeper{cloud: c, driver: picky{c}}
		k.must(t, apply(`{"name":"w","image":"removed","limits":{"low":1}}`))
		c.set("size", `12`)
		c.set("peers", `["a"]`)
		c.set("pin", `"their-pin"`)
		c.set("limits", `{"low":1,"high":9}`)
		c.set("tags", `{"facet:owner":"me","team":"a"}`)
		planned := k.must(t, apply(`{"name":"w","zone":"b","limits":{"low":2}}`)).Plan
		want := js(`{"name":"w","zone":"b","mode":"slow","size":12,"limits":{"low":2,"high":9},"tags":{"facet:owner":"me","team":"a"}}`)
		if got := c.only(t).Spec; !got.Equal(want) {
			t.Errorf("got %v, want %v", got, want)
		}
		shown, _ := json.Marshal(planned.Lost)
		if len(planned.Carried) != 3 || len(planned.Lost) != 2 || !strings.Contains(string(shown), "peers") || strings.Contains(string(shown), "their-pin") {
			t.Errorf("carried %v, lost %s", planned.Carried, shown)
		}
	})
}

func TestCarriedValuesOutliveAFailedCreation(t *testing.T) {
	k := keep(newCloud(true))
	k.must(t, apply(`{"name":"w"}`))
	k.set("size", `12`)
	k.failNext("create", 1, errors.New("over quota"))
	if _, err := k.run(t, apply(`{"name":"w","zone":"b"}`)); err == nil || len(k.alive()) > 0 {
		t.Fatalf("got %v", err)
	}
	if k.must(t, apply(`{"name":"w","zone":"b"}`)); k.only(t).Spec.Get("size").AsInt() != 12 {
		t.Errorf("got %v", k.only(t).Spec)
	}
}

func TestADoomedSuccessorIsRefusedBeforeTheDeletion(t *testing.T) {
	c := newCloud(true)
	k := &keeper{cloud: c, driver: picky{c}}
	k.must(t, apply(`{"name":"w","peers":["a"]}`))
	if _, err := k.run(t, apply(`{"name":"w","peers":["a"],"zone":"b"}`)); engine.Code(err) != "invalid-spec" || !strings.Contains(err.Error(), "has no peers") {
		t.Errorf("got %v", err)
	}
	c.expectWrites(t, "create w")
}

func TestForbiddingAReplacementHalfwayKeepsTheOldResource(t *testing.T) {
	c, next := &controller{newCloud(false), []byte("{}")}, apply(`{"zone":"b"}`)
	c.converge(t, apply(`{}`), never)
	for len(c.records) == 1 {
		c.mustStep(t, next)
	}
	next.NoReplace = true
	c.converge(t, next, never)
	c.expectWrites(t, "create w-1", "create w-2")
	next.NoReplace = false
	c.converge(t, next, never)
	c.expectWrites(t, "delete w-1")
}

func TestAPendingCreationThatFailsKeepsTheOldID(t *testing.T) {
	for _, failure := range []error{errors.New("over quota"), lifecycle.ErrExists} {
		for _, abandoned := range []bool{false, true} {
			c, next := &controller{newCloud(false), []byte("{}")}, apply(`{"zone":"b"}`)
			c.converge(t, apply(`{}`), never)
			for c.async = true; len(c.records) == 1; {
				c.mustStep(t, next)
			}
			c.records = c.records[:1]
			c.failNext("poll", 1, failure)
			if abandoned {
				next = apply(`{}`)
			}
			if outcome, _ := c.step(t, next, false); outcome.State.ID != "w-1" {
				t.Errorf("after %v, abandoned: %t, the record has %+v", failure, abandoned, outcome.State.Record)
			}
		}
	}
}

// overlap steps runs in turn, each with a state of its own. One that succeeds must find its spec in the cloud.
func overlap(t *testing.T, c *cloud, reqs ...engine.Request) []error {
	states, errs, left := make([]engine.State, len(reqs)), make([]error, len(reqs)), len(reqs)
	for done := map[int]bool{}; left > 0; c.clock.Advance(300 * time.Millisecond) {
		for i, req := range reqs {
			if done[i] {
				continue
			}
			outcome, err := c.engine().Step(t.Context(), req, states[i])
			if states[i], errs[i], done[i] = outcome.State, err, outcome.Done || err != nil; done[i] {
				left--
				if err == nil && !slices.ContainsFunc(c.alive(), func(live *lifecycle.Live) bool {
					planned, _ := c.engine().Diff(req, live)
					return planned.Action == lifecycle.ActionNone
				}) {
					t.Errorf("the run of %v succeeded, but the cloud has %v; writes: %v", req.Spec, c.alive(), c.log)
				}
			}
		}
	}
	return errs
}

func TestRunsThatOverlapLeaveOneResource(t *testing.T) {
	for name, specs := range map[string][]string{
		"sizes": {`{"name":"w","size":3}`, `{"name":"w","size":5}`},
		"zones": {`{"name":"w","zone":"b"}`, `{"name":"w","zone":"c"}`},
		"names": {`{"name":"u"}`, `{"name":"v"}`},
		"four":  {`{"name":"w","size":1}`, `{"name":"w","size":2}`, `{"name":"v","size":3}`, `{"name":"w","zone":"b"}`},
	} {
		for _, earlier := range []bool{false, true} {
			t.Run(fmt.Sprint(name, earlier), func(t *testing.T) {
				bothKinds(t, func(t *testing.T, c *cloud) {
					if earlier {
						c.must(t, apply(`{"name":"w","zone":"z"}`))
					}
					var reqs []engine.Request
					for _, spec := range specs {
						reqs = append(reqs, scanning(spec))
					}
					if errs := overlap(t, c, reqs...); !slices.Contains(errs, nil) {
						t.Errorf("no run succeeded: %v", errs)
					}
					c.only(t)
				})
			})
		}
	}
}

// swift deletes at once and, like EC2, gives times of creation in whole seconds.
type swift struct{ *cloud }

func (c swift) Read(ctx context.Context, id string) (*lifecycle.Live, error) {
	live, err := c.cloud.Read(ctx, id)
	if err == nil {
		live.Created, live.Raw = live.Created.Truncate(time.Second), true
	}
	return live, err
}

func (c swift) Delete(ctx context.Context, req lifecycle.DeleteRequest) (lifecycle.Result, error) {
	result, err := c.cloud.Delete(ctx, req)
	c.latest(req.Live.ID).live.Status = lifecycle.Deleted
	return result, err
}

func TestAResourceCanBeReplacedInTheSecondThatItWasCreated(t *testing.T) {
	c := newCloud(true)
	k := &keeper{cloud: c, driver: swift{c}}
	for _, zone := range []string{"a", "b", "c"} {
		req := apply(`{"name":"w","zone":"` + zone + `"}`)
		req.Poll = 10 * time.Millisecond
		k.must(t, req)
	}
	c.expectWrites(t, "create w", "delete w", "create w", "delete w", "create w")
}
