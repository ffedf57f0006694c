package engine_test

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/facetgen/facet/internal/testkit/foldertest"
	"github.com/facetgen/facet/runtime/internal/engine"
	"github.com/facetgen/facet/runtime/lifecycle"
	"github.com/facetgen/facet/runtime/resource"
)

var errThrottled = lifecycle.Retryable(errors.New("slow down"), 0)

func TestApplyCreatesUpdatesAndRests(t *testing.T) {
	bothKinds(t, func(t *testing.T, c *cloud) {
		made := c.must(t, apply(`{"name":"w","size":1}`))
		id := made.State.ID
		if made.Plan.Action != lifecycle.ActionCreate || made.Live.Owner != "me" || made.Live.Spec.Get("tags").IsSet() || c.only(t).Raw != true {
			t.Errorf("got %+v, %+v", made.Plan, made.Live)
		}
		c.must(t, apply(`{"name":"w","size":1}`))
		c.must(t, apply(`{"name":"w","size":2}`))
		c.must(t, apply(`{"name":"w","size":2,"purge":true}`))
		c.must(t, engine.Request{Op: engine.OpDelete, Owner: "me", Spec: js(`{"name":"w","purge":true}`)})
		c.must(t, engine.Request{Op: engine.OpDelete, ID: id})
		c.expectWrites(t, "create "+id, "update "+id, "delete "+id)
		if !c.deletes[0].Spec.Get("purge").AsBool() || c.truth(c.latest(id)).Status != lifecycle.Deleted {
			t.Errorf("deleted with %v", c.deletes[0].Spec)
		}
		for range 3 { // the same inputs, and so the same first token
			c.must(t, apply(`{"name":"w","size":1}`))
			c.must(t, engine.Request{Op: engine.OpDelete, ID: c.only(t).ID})
		}
	})
}

func TestBadRequestsMakeNoCall(t *testing.T) {
	for want, req := range map[string]engine.Request{
		"must be one of": apply(`{"mode":"warp"}`),
		"reserved":       apply(`{"tags":{"facet:owner":"you"}}`),
		"owner key":      {Op: engine.OpCreate, Spec: js(`{}`)},
		"an id":          {Op: engine.OpDelete},
		"not known yet":  {Owner: "me", Spec: js(`{}`).With("size", resource.Unknown())},
		"no operation":   {Op: "explode"},
	} {
		c := newCloud(true)
		c.fault = func(call string) error { return errors.New("called " + call) }
		if _, err := c.engine().Run(t.Context(), req); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestOwnership(t *testing.T) {
	c := newCloud(true)
	c.must(t, apply(`{"name":"w"}`))
	rival := apply(`{"name":"w"}`)
	rival.Owner = "you"
	for _, op := range []engine.Op{engine.OpApply, engine.OpCreate, engine.OpDelete} {
		for _, id := range []string{"", "w"} {
			rival.Op, rival.ID = op, id
			outcome, err := c.engine().Run(t.Context(), rival)
			if conflict := errorAs[*lifecycle.ConflictError](t, err); conflict.Owner != "me" || outcome.State.ID != "" {
				t.Errorf("%s: %v, holding %q", op, err, outcome.State.ID)
			}
		}
	}
	c.expectWrites(t, "create w")

	c.must(t, engine.Request{Op: engine.OpRelease, Owner: "me", ID: "w"})
	_, err := c.engine().Run(t.Context(), apply(`{"name":"w"}`))
	if conflict := errorAs[*lifecycle.ConflictError](t, err); conflict.Owner != "" {
		t.Errorf("after the release: %v", err)
	}
	rival.Op = engine.OpApply
	if adopted := c.must(t, rival); !adopted.Plan.Adopt || adopted.Plan.Action != lifecycle.ActionNone || adopted.Live.Owner != "you" {
		t.Errorf("adoption: %+v, owner %q", adopted.Plan, adopted.Live.Owner)
	}
	c.must(t, engine.Request{Op: engine.OpClaim, Owner: "me", ID: "w", TakeOver: true})
	c.must(t, apply(`{"name":"w"}`))
	c.expectWrites(t, "update w", "update w", "update w")
}

func TestAdoptingAMissingIDCreatesNothing(t *testing.T) {
	bothKinds(t, func(t *testing.T, c *cloud) {
		req := apply(`{"name":"w"}`)
		req.ID = "typo"
		if _, err := c.engine().Run(t.Context(), req); !errors.Is(err, lifecycle.ErrNotFound) {
			t.Errorf("got %v", err)
		}
		c.expectWrites(t)
	})
}

func TestReplacementOrder(t *testing.T) {
	c := newCloud(true)
	c.must(t, apply(`{"name":"w"}`))
	refused := apply(`{"name":"w","zone":"b"}`)
	refused.NoReplace = true
	if _, err := c.engine().Run(t.Context(), refused); listed(errorAs[*lifecycle.ReplaceError](t, err).Plan) != `zone="b"!` {
		t.Errorf("got %v", err)
	}
	c.must(t, apply(`{"name":"w","zone":"b"}`))
	renamed := apply(`{"name":"v","zone":"b"}`)
	renamed.Scan = true
	c.must(t, renamed)
	c.expectWrites(t, "create w", "delete w", "create w", "create v", "delete w")

	c = newCloud(false)
	c.must(t, apply(`{}`))
	if _, err := c.engine().Run(t.Context(), apply(`{"zone":"b","image":"bad"}`)); err == nil {
		t.Fatal("the bad replacement succeeded")
	}
	c.expectWrites(t, "create w-1", "create w-2") // the old one still serves
	c.must(t, apply(`{}`))
	c.expectWrites(t, "delete w-2")
}

func TestAReplacementWaitsEvenIfToldNotTo(t *testing.T) {
	c := newCloud(false)
	c.must(t, apply(`{}`))
	bad := apply(`{"zone":"b","image":"bad"}`)
	bad.Wait = engine.WaitNever
	for range 2 { // the second finds both resources
		_, err := c.engine().Run(t.Context(), bad)
		_ = errorAs[*lifecycle.FailedError](t, err)
	}
	c.expectWrites(t, "create w-1", "create w-2")
}

func TestReplacementNeverDeletesForATakenName(t *testing.T) {
	c := newCloud(true)
	state := c.must(t, apply(`{"name":"w"}`)).State
	c.must(t, engine.Request{Owner: "you", Spec: js(`{"name":"v"}`)})
	outcome, err := c.engine().Resume(t.Context(), apply(`{"name":"v"}`), state)
	if errorAs[*lifecycle.ConflictError](t, err).ID != "v" || outcome.State.ID != "w" {
		t.Errorf("holding %q", outcome.State.ID)
	}
	c.expectWrites(t, "create w", "create v")
}

func TestDeliberateReplacement(t *testing.T) {
	bothKinds(t, func(t *testing.T, c *cloud) {
		req := apply(`{"name":"w"}`)
		for serial := range int64(3) {
			req.Replaces = c.must(t, req).State.ID
			if got := c.only(t).Outputs.Get("serial").AsInt(); got != serial+1 {
				t.Fatalf("widget %d is alive, want %d", got, serial+1)
			}
		}
	})
}

func TestCreateFindsItsOwnButNotItsPredecessor(t *testing.T) {
	c := newCloud(false)
	req := engine.Request{Op: engine.OpCreate, Owner: "me", Spec: js(`{}`)}
	c.must(t, req)
	c.must(t, req)
	req.Replaces = "w-1"
	c.must(t, req)
	c.must(t, req)
	c.must(t, engine.Request{Op: engine.OpClaim, Owner: "you", ID: "w-2", TakeOver: true})
	c.must(t, req)
	c.expectWrites(t, "create w-1", "create w-2", "update w-2", "create w-3")
}

func TestALateFailureKeepsTheID(t *testing.T) {
	bothKinds(t, func(t *testing.T, c *cloud) {
		var shownAfter time.Duration
		req := apply(`{"name":"w","image":"bad"}`)
		req.OnProgress = func(p lifecycle.Progress) {
			if len(p.Diagnoses) > 0 {
				shownAfter = p.Elapsed + 1
			}
		}
		outcome, err := c.engine().Run(t.Context(), req)
		failed := errorAs[*lifecycle.FailedError](t, err)
		if id := c.only(t).ID; outcome.State.ID != id || errorAs[*lifecycle.Error](t, err).ID != id || !outcome.Applied || outcome.Live == nil {
			t.Errorf("got %+v", outcome)
		}
		if !failed.Diagnoses[0].Equal(badImage) || shownAfter == 0 || shownAfter >= rollout {
			t.Errorf("got %v, shown after %s", err, shownAfter)
		}
	})
}

func TestAbsenceIsToleratedForABoundedTime(t *testing.T) {
	bothKinds(t, func(t *testing.T, c *cloud) {
		c.staleFor(2)
		c.must(t, apply(`{"name":"w"}`))

		c = newCloud(c.named)
		c.fault = func(call string) error { return map[string]error{"read": lifecycle.ErrNotFound}[call] }
		outcome, err := c.engine().Run(t.Context(), apply(`{"name":"w"}`))
		if took := outcome.Progress.Elapsed; !errors.Is(err, lifecycle.ErrNotFound) || outcome.State.ID != c.only(t).ID || took < 2*time.Minute || took > 3*time.Minute {
			t.Errorf("got %v after %s, holding %q", err, took, outcome.State.ID)
		}
	})
}

func TestAnUpdateThatNeverShowsIsNoSuccess(t *testing.T) {
	c := newCloud(true)
	c.must(t, apply(`{"name":"w","image":"v1"}`))
	_, err := c.engine().Run(t.Context(), apply(`{"name":"w","image":"ignored"}`))
	if failed := errorAs[*lifecycle.FailedError](t, err); !strings.Contains(failed.Message, "old image") {
		t.Errorf("got %v", err)
	}
	c.expectWrites(t, "create w", "update w")
}

func TestRetries(t *testing.T) {
	c := newCloud(true)
	c.failNext("create", 20, errThrottled)
	c.must(t, apply(`{"name":"w"}`))

	denied := errors.New("the role is not there yet")
	c.failNext("update", -1, lifecycle.Retryable(denied, 3*time.Minute))
	outcome, err := c.engine().Run(t.Context(), apply(`{"name":"w","size":1}`))
	if took := outcome.Progress.Elapsed; !errors.Is(err, denied) || took < 3*time.Minute || took > 4*time.Minute {
		t.Errorf("got %v after %s", err, took)
	}
	c.failNext("update", 1, denied)
	if outcome, err := c.engine().Run(t.Context(), apply(`{"name":"w","size":1}`)); !errors.Is(err, denied) || outcome.Progress.Elapsed != 0 {
		t.Errorf("got %v after %s", err, outcome.Progress.Elapsed)
	}
}

func TestOneDeadlineCoversAllPhases(t *testing.T) {
	c := newCloud(true)
	c.must(t, apply(`{"name":"w"}`))
	req := apply(`{"name":"w","zone":"b","image":"bad"}`)
	req.Timeout, req.Patient = 47*time.Second, true
	outcome, err := c.engine().Run(t.Context(), req)
	late := errorAs[*lifecycle.TimeoutError](t, err)
	if !errors.Is(err, context.DeadlineExceeded) || outcome.Progress.Elapsed != req.Timeout || len(late.Diagnoses) != 1 || outcome.State.ID != "w" {
		t.Errorf("got %v after %s", err, outcome.Progress.Elapsed)
	}
}

func TestAnInterruptedDeleteResumes(t *testing.T) {
	c := newCloud(true)
	c.must(t, apply(`{"name":"w"}`))
	req := engine.Request{Op: engine.OpDelete, ID: "w", Timeout: rollout / 2}
	if _, err := c.engine().Run(t.Context(), req); errorAs[*lifecycle.TimeoutError](t, err).Message != "draining" {
		t.Errorf("got %v", err)
	}
	c.failNext("delete", 1, errors.New("asked twice"))
	req.Timeout = rollout
	c.must(t, req)
}

func TestCancellingACreationBringsItsIDBack(t *testing.T) {
	c := newCloud(false)
	ctx, cancel := context.WithCancel(t.Context())
	c.fault = func(call string) error {
		if call == "create" {
			cancel()
		}
		return nil
	}
	outcome, err := c.engine().Run(ctx, apply(`{}`))
	if !errors.Is(err, context.Canceled) || outcome.State.ID != "w-1" || !outcome.State.InProgress() {
		t.Errorf("got %v, %+v", err, outcome.State)
	}
}

func TestWaitModes(t *testing.T) {
	for _, tc := range []struct {
		mode  engine.WaitMode
		field string
		want  bool
	}{
		{engine.WaitByDefault, "null", true}, {engine.WaitByDefault, "false", false},
		{engine.WaitIfAsked, "null", false}, {engine.WaitIfAsked, "true", true},
		{engine.WaitAlways, "false", true}, {engine.WaitNever, "true", false},
	} {
		req := apply(`{"name":"w","waitForSteadyState":` + tc.field + `}`)
		req.Wait = tc.mode
		if took := newCloud(true).must(t, req).Progress.Elapsed; (took >= rollout) != tc.want {
			t.Errorf("%+v took %s", tc, took)
		}
	}
}

func TestForceAndWriteOnlyFieldsWriteOnce(t *testing.T) {
	c := newCloud(true)
	req := apply(`{"name":"w","password":"first"}`)
	req.Force = true
	c.must(t, req)
	c.must(t, req)
	next := apply(`{"name":"w","password":"second"}`)
	next.Previous = req.Spec
	c.must(t, next)
	c.expectWrites(t, "create w", "update w", "update w")
	if !c.updates[0].Force || c.updates[1].Force || c.updates[1].Spec.Get("password").AsString() != "second" {
		t.Errorf("sent %+v", c.updates)
	}
}

func TestErrorsHideSecrets(t *testing.T) {
	c := newCloud(true)
	refusal := errors.New("hunter22 is too short")
	c.failNext("create", 1, refusal)
	_, err := c.engine().Run(t.Context(), apply(`{"name":"w","password":"hunter22"}`))
	if !errors.Is(err, refusal) || !strings.HasSuffix(err.Error(), "(secret) is too short") {
		t.Errorf("got %v", err)
	}
}

func TestDefaultTags(t *testing.T) {
	c := newCloud(true)
	for _, tc := range []struct{ env, spec, want string }{
		{"dev", `{"name":"w","tags":{"team":"a"}}`, `{"env":"dev","team":"a","facet:owner":"me"}`},
		{"prod", `{"name":"w"}`, `{"env":"prod","team":"a","facet:owner":"me"}`},
		{"prod", `{"name":"w","tags":{"env":"own"}}`, `{"env":"own","facet:owner":"me"}`},
		{"prod", `{"name":"w","tags":{}}`, `{"env":"prod","facet:owner":"me"}`},
	} {
		if _, err := c.engine("env", tc.env).Run(t.Context(), apply(tc.spec)); err != nil || !c.only(t).Spec.Get("tags").Equal(js(tc.want)) {
			t.Errorf("%s: got %v, %v", tc.spec, c.only(t).Spec, err)
		}
	}
}

func TestTagsAsPairs(t *testing.T) {
	pair := object(&resource.Field{Name: "key"}, &resource.Field{Name: "value"})
	d := &resource.Descriptor{Spec: object(
		&resource.Field{Name: "name"}, &resource.Field{Name: "tags", Type: resource.Type{Kind: resource.TypeList, Items: &pair}},
	).Object}
	c := newCloud(true)
	eng := engine.New(d, c, engine.Options{Clock: c.clock})
	for _, tags := range []string{`{"key":"z","value":"1"},{"key":"a","value":"1"}`, `{"key":"a","value":"1"},{"key":"z","value":"1"}`, `{"key":"a","value":"2"}`} {
		if _, err := eng.Run(t.Context(), apply(`{"name":"w","tags":[`+tags+`]}`)); err != nil {
			t.Fatal(err)
		}
	}
	c.expectWrites(t, "create w", "update w")
	if got := c.only(t).Spec.Get("tags"); !got.Equal(js(`[{"key":"a","value":"2"},{"key":"facet:owner","value":"me"}]`)) {
		t.Errorf("got %v", got)
	}
}

func TestGetAndListRetryAndDoubt(t *testing.T) {
	c := newCloud(true)
	for _, name := range []string{"a", "b", "c"} {
		c.must(t, engine.Request{Owner: name, Spec: js(`{"name":"` + name + `"}`), Wait: engine.WaitNever})
	}
	c.staleFor(2)
	c.failNext("read", 2, errThrottled)
	if live, err := c.engine().Get(t.Context(), "c"); err != nil || live.Owner != "c" {
		t.Errorf("got %v, %v", live, err)
	}
	c.must(t, engine.Request{Op: engine.OpDelete, ID: "a"})
	if _, err := c.engine().Get(t.Context(), "a"); !errors.Is(err, lifecycle.ErrNotFound) {
		t.Errorf("got %v", err)
	}
	calls, ids := 0, ""
	c.fault = func(string) error {
		calls++
		return map[int]error{3: errThrottled}[calls]
	}
	for live, err := range c.engine().List(t.Context(), js(`{}`)) {
		foldertest.Must(t, err)
		ids += live.ID
	}
	if ids != "bc" {
		t.Errorf("listed %q", ids)
	}
}

func TestADeleteByOwnerSearchesAgain(t *testing.T) {
	c := newCloud(false)
	for _, spec := range []string{`{"zone":"a"}`, `{"zone":"b"}`} {
		c.must(t, engine.Request{Op: engine.OpCreate, Owner: "me", Spec: js(spec), Wait: engine.WaitNever})
	}
	c.staleFor(1)
	c.must(t, engine.Request{Op: engine.OpDelete, Owner: "me"})
	c.expectWrites(t, "create w-1", "create w-2", "delete w-2", "delete w-1")
}
