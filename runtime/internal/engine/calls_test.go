package engine_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/facetgen/facet/runtime/internal/ability"
	"github.com/facetgen/facet/runtime/internal/engine"
	"github.com/facetgen/facet/runtime/lifecycle"
	"github.com/facetgen/facet/runtime/resource"
	"github.com/facetgen/facet/runtime/wait"
)

// silent never answers its first read.
type silent struct {
	*cloud
	asked bool
}

func (s *silent) Read(ctx context.Context, id string) (*lifecycle.Live, error) {
	if !s.asked {
		s.asked = true
		<-ctx.Done()
		return nil, ctx.Err()
	}
	return s.cloud.Read(ctx, id)
}

func TestACallThatIsNeverAnsweredIsRepeated(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := newCloud(true)
		began := time.Now()
		if _, err := engine.New(widget, &silent{cloud: c}, engine.Options{Clock: c.clock}).Run(t.Context(), apply(`{"name":"w"}`)); err != nil {
			t.Fatal(err)
		}
		if _, err := engine.New(widget, &silent{cloud: c}, engine.Options{Clock: c.clock}).Get(t.Context(), "w"); err != nil {
			t.Fatal(err)
		}
		if took := time.Since(began); took != time.Minute {
			t.Errorf("two silent calls took %s", took)
		}
	})
}

// blind is a cloud of nameless widgets that cannot be searched.
type blind struct{ *cloud }

func (blind) Extensions() []any { return nil }

func TestACreationWithNoAnswerIsLookedForAndNotRepeated(t *testing.T) {
	lost := lifecycle.Retryable(ability.ErrUnanswered, 0)
	bothKinds(t, func(t *testing.T, c *cloud) {
		c.forgetsTokens = true
		c.failNext("create answer", 1, lost)
		c.staleFor(5)
		id := c.must(t, apply(`{"name":"w"}`)).State.ID
		c.expectWrites(t, "create "+id)
	})

	c := newCloud(false)
	k := &keeper{cloud: c, driver: blind{c}}
	c.forgetsTokens = true
	c.failNext("create answer", 1, lost)
	if _, err := k.run(t, apply(`{}`)); engine.Code(err) != "may-exist" {
		t.Errorf("got %v", err)
	}
	c.expectWrites(t, "create w-1")
	wantWarning(t, k.must(t, apply(`{}`)).Warnings, "a resource may exist")
}

func TestASearchThatFailsIsSaid(t *testing.T) {
	c := newCloud(true)
	c.must(t, apply(`{"name":"w"}`))
	c.failNext("list", 1, errThrottled)
	c.must(t, scanning(`{"name":"v"}`))
	c.expectWrites(t, "create w", "create v", "delete w")
	c.failNext("list", -1, errors.New("not allowed"))
	wantWarning(t, c.must(t, scanning(`{"name":"u"}`)).Warnings, "one may be left running: not allowed")
}

func TestAChangeByAnotherDuringTheWaitIsNoSuccess(t *testing.T) {
	bothKinds(t, func(t *testing.T, c *cloud) {
		req := apply(`{"name":"w","size":3}`)
		req.OnProgress = func(p lifecycle.Progress) {
			if p.Message == "starting" {
				c.set("size", `5`)
			}
		}
		if _, err := c.engine().Run(t.Context(), req); engine.Code(err) != "overtaken" || !strings.Contains(err.Error(), "size is 5, not 3") {
			t.Errorf("got %v", err)
		}
	})
}

// rounding makes each new widget one of size 8, and puts its zone in upper case.
type rounding struct{ *cloud }

func (r rounding) Create(ctx context.Context, req lifecycle.CreateRequest) (lifecycle.Result, error) {
	req.Spec = req.Spec.With("size", resource.Int(8)).With("zone", resource.String(strings.ToUpper(req.Spec.Get("zone").AsString())))
	return r.cloud.Create(ctx, req)
}

func TestTheCloudsAnswerToACreationIsNoDrift(t *testing.T) {
	c := newCloud(true)
	k, req := &keeper{cloud: c, driver: rounding{c}}, apply(`{"name":"w","size":7,"zone":"north"}`)
	if warnings := k.must(t, req).Warnings; len(warnings) != 1 || !strings.Contains(warnings[0], "size is 8, not 7") {
		t.Errorf("got %q", warnings)
	}
	if again := k.must(t, req); again.Plan.Action != lifecycle.ActionNone || len(again.Warnings) > 0 {
		t.Errorf("got %+v", again.Plan)
	}
	c.set("size", `9`)
	k.must(t, req)
	c.expectWrites(t, "create w", "update w")
}

func TestAWaitForASpecFailsUnlessThatSpecRuns(t *testing.T) {
	bothKinds(t, func(t *testing.T, c *cloud) {
		req := apply(`{"name":"w","image":"v2"}`)
		req.Op = engine.OpWait
		if _, err := c.engine().Run(t.Context(), req); !errors.Is(err, lifecycle.ErrNotFound) {
			t.Errorf("got %v", err)
		}
		c.must(t, apply(`{"name":"w","image":"v2"}`))
		c.must(t, req)
		c.set("image", `"v1"`)
		if _, err := c.engine().Run(t.Context(), req); engine.Code(err) != "failed" || !strings.Contains(err.Error(), `image is "v1", not "v2"`) {
			t.Errorf("got %v", err)
		}
	})
}

// indiscreet quotes the spec in its diagnosis.
type indiscreet struct{ *cloud }

func (indiscreet) Observe(_ context.Context, req lifecycle.WaitRequest) (wait.Observation, error) {
	quote := "${limits.low} and ${aws:name} refuse " + req.Spec.Get("password").AsString()
	return wait.Observation{Verdict: wait.Failed, Message: quote, Diagnoses: []wait.Diagnosis{{Cause: quote, Evidence: []string{quote}}}}, nil
}

func TestDiagnosesHideSecretsAndUseTheFrontEndsSpelling(t *testing.T) {
	c, req := newCloud(true), apply(`{"name":"w","password":"hunter22"}`)
	req.Naming = resource.Kubeform
	k := &keeper{cloud: c, driver: indiscreet{c}}
	outcome, err := k.run(t, req)
	failed := errorAs[*lifecycle.FailedError](t, err)
	if shown := fmt.Sprint(err, *failed, outcome.Progress, outcome.Observed, k.text); strings.Contains(shown, "hunter22") {
		t.Errorf("got %s", shown)
	}
	if want := "limits[0].low and ${aws:name} refuse (secret)"; failed.Diagnoses[0].Evidence[0] != want {
		t.Errorf("got %q, want %q", failed.Diagnoses[0].Evidence[0], want)
	}
}

func TestACallerThatWasAwayDoesNotTimeOut(t *testing.T) {
	c, req := &controller{newCloud(true), []byte("{}")}, apply(`{"name":"w"}`)
	for range 2 {
		c.mustStep(t, req)
	}
	c.clock.Advance(3 * time.Hour)
	c.converge(t, req, never)
	c.expectWrites(t, "create w")
}
