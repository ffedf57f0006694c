package engine_test

import (
	"testing"
	"time"

	"github.com/facetgen/facet/runtime/internal/engine"
	"github.com/facetgen/facet/runtime/lifecycle"
	"github.com/facetgen/facet/runtime/resource"
)

// staleAt makes the reads that the pattern marks with s stale, and all later ones fresh.
func (c *cloud) staleAt(pattern string) {
	c.stale = func() bool {
		if pattern == "" {
			return false
		}
		next := pattern[0]
		pattern = pattern[1:]
		return next == 's'
	}
}

func TestGoingBackToASpecOutlastsStaleReads(t *testing.T) {
	for _, tc := range []struct{ a, b, back, reads string }{
		{`{"size":1}`, `{"size":2}`, `{"size":1}`, "s"},
		{`{"size":1}`, `{"size":2}`, `{"size":1}`, "ssssssssssss"},
		{`{"size":1}`, `{"size":2}`, `{"size":1}`, ".sss"},
		{`{"size":1}`, `{"size":2}`, `{"size":1}`, "s.s"},
		{`{}`, `{"mode":"fast"}`, `{}`, "sss"},
		{`{"mode":"fast"}`, `{}`, `{"mode":"fast"}`, "sss"},
		{`{"size":1}`, `{"size":2}`, `{"size":1,"password":"new"}`, "sss"},
		{`{"tags":{"a":"1"}}`, `{"tags":{}}`, `{"tags":{"a":"1"},"size":3}`, "ss"},
	} {
		for _, op := range []engine.Op{engine.OpApply, engine.OpUpdate} {
			c := newCloud(true)
			run := func(op engine.Op, spec, previous string) {
				req := engine.Request{Op: op, Owner: "me", Spec: js(spec).With("name", resource.String("w")), Wait: engine.WaitNever}
				if req.Previous = js(previous).With("name", resource.String("w")); op == engine.OpUpdate {
					req.ID = "w"
				}
				c.must(t, req)
			}
			run(engine.OpApply, tc.a, `{}`)
			run(op, tc.b, tc.a)
			c.staleAt(tc.reads)
			run(op, tc.back, tc.b)
			plan, err := c.engine().Diff(engine.Request{Spec: stored(js(tc.back))}, c.only(t))
			if err != nil || plan.Action != lifecycle.ActionNone {
				t.Errorf("%s %+v: the cloud has %v; %v", op, tc, c.only(t).Spec, err)
			}
		}
	}
}

func TestASpecThatFollowsTheCloudIsDoubtedBrieflyAndWritesNothing(t *testing.T) {
	for _, tc := range []struct {
		previous         string
		timeout, longest time.Duration
	}{
		{`{"name":"w","size":2}`, 0, 35 * time.Second},
		{`{"name":"w","size":2}`, time.Second, time.Second},
		{`{"name":"w","size":1,"purge":true}`, 0, 0},
		{`{"name":"w"}`, 0, 0}, // it left the size alone
	} {
		c, req := newCloud(true), apply(`{"name":"w","size":1}`)
		c.must(t, req)
		req.Previous, req.Timeout = js(tc.previous), tc.timeout
		if outcome := c.must(t, req); outcome.Plan.Action != lifecycle.ActionNone || outcome.Progress.Elapsed > tc.longest {
			t.Errorf("%+v: %s after %s", tc, outcome.Plan.Action, outcome.Progress.Elapsed)
		}
		c.expectWrites(t, "create w")
	}
}

func TestAnAbandonedUpdateIsUndoneDespiteAStaleRead(t *testing.T) {
	c, a := &controller{newCloud(true), []byte("{}")}, apply(`{"name":"w","size":1}`)
	c.converge(t, a, never)
	c.failNext("update answer", 1, errThrottled)
	for len(c.updates) == 0 {
		c.mustStep(t, apply(`{"name":"w","size":2}`))
	}
	c.staleFor(1000)
	a.Previous, a.Wait = a.Spec, engine.WaitNever // no answer said that the other spec was taken
	c.converge(t, a, never)
	if size := c.only(t).Spec.Get("size").AsInt(); size != 1 {
		t.Errorf("the size is %d", size)
	}
}
