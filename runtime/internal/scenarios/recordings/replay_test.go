package recordings_test

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/facetgen/facet/internal/testkit/foldertest"
	"github.com/facetgen/facet/runtime/internal/engine"
	"github.com/facetgen/facet/runtime/lifecycle"
	"github.com/facetgen/facet/runtime/resource"
)

func TestWithoutARecordNothingIsReplaced(t *testing.T) {
	var updated, withheld, all int
	eachPair(t, "", func(t *testing.T, c *cloud) {
		c.set(c.Live)
		plan := c.plan(engine.Request{Owner: "me", ID: c.id, Spec: c.spec})
		if plan.Destroys() {
			t.Errorf("planned to %s: %v", plan.Action, plan.Changes)
		}
		if all++; plan.Action == lifecycle.ActionUpdate {
			updated++
		}
		if withholds(plan) {
			withheld++
		}
	})
	t.Logf("of %d pairs, %d plan an update, and %d withhold a replacement", all, updated, withheld)
}

func withholds(plan *lifecycle.Plan) bool {
	return slices.ContainsFunc(plan.Warnings, func(warning string) bool { return strings.Contains(warning, "--replace") })
}

func TestWhatIsSurelyEqualNeedsNoRecord(t *testing.T) {
	for _, prefix := range []string{"AWS__ElasticLoadBalancingV2__TargetGroup", "AWS__IAM__Role.", "AWS__S3__AccessPoint"} {
		eachPair(t, prefix, func(t *testing.T, c *cloud) {
			c.set(c.Live)
			if plan := c.plan(engine.Request{Owner: "me", ID: c.id, Spec: c.spec}); plan.Action != lifecycle.ActionNone {
				t.Errorf("planned to %s: %v", plan.Action, plan.Changes)
			}
		})
	}
}

func TestAfterACreationNothingChanges(t *testing.T) {
	eachPair(t, "", func(t *testing.T, c *cloud) {
		req := c.create()
		if plan := c.plan(req); plan.Action != lifecycle.ActionNone || withholds(plan) {
			t.Errorf("planned to %s: %v %v", plan.Action, plan.Changes, plan.Warnings)
		}
		if again := c.apply(req); c.patched.IsSet() || !again.Record.Answers.Equal(req.Record.Answers) {
			t.Errorf("a second apply sent %v, and remembers %v in place of %v", c.patched, again.Record.Answers, req.Record.Answers)
		}
	})
}

func TestGetGivesAValidSpecThatPlansNothing(t *testing.T) {
	eachPair(t, "", func(t *testing.T, c *cloud) {
		c.set(c.Live)
		live, err := c.engine.Get(t.Context(), c.id)
		foldertest.Must(t, err)
		spec := c.engine.Inputs(live)
		foldertest.Must(t, c.Descriptor.Validate(spec))
		if plan := c.plan(engine.Request{Owner: "me", ID: c.id, Spec: spec}); plan.Action != lifecycle.ActionNone || withholds(plan) {
			t.Errorf("planned to %s: %v %v", plan.Action, plan.Changes, plan.Warnings)
		}
	})
}

func TestAPlaceholderIsNeverSent(t *testing.T) {
	eachPair(t, "AWS__Lambda__LayerVersion", func(t *testing.T, c *cloud) {
		c.set(c.Live)
		live, err := c.engine.Get(t.Context(), c.id)
		foldertest.Must(t, err)
		adopted := c.apply(engine.Request{Owner: "me", ID: c.id, Spec: c.engine.Inputs(live)})
		unfilled := adopted.Spec
		adopted.Spec = unfilled.With("content", c.spec.Get("content"))
		if plan := c.plan(adopted); plan.Action != lifecycle.ActionNone {
			t.Errorf("filling it in planned to %s: %v", plan.Action, plan.Changes)
		}
		c.set(resource.Value{})
		if _, err := c.engine.Run(t.Context(), engine.Request{Owner: "me", Spec: unfilled}); err == nil || !strings.Contains(err.Error(), "fill it in") {
			t.Errorf("a creation gave %v", err)
		}
	})
}

// Each pair gets one update of each sort of edit that it has a place for.
func TestAnIgnoredUpdateFails(t *testing.T) {
	updates := 0
	eachPair(t, "", func(t *testing.T, c *cloud) {
		req := c.create()
		live, err := c.engine.Get(t.Context(), c.id)
		foldertest.Must(t, err)
		tried := map[string]bool{}
		for _, e := range c.edits(live.Spec) {
			changed := req
			changed.Poll = time.Minute
			if changed.Spec = e.ofSpec; tried[e.sort] || e.transformed || !e.ofSpec.IsSet() || c.Descriptor.Validate(e.ofSpec) != nil {
				continue
			}
			if plan, err := c.engine.Diff(changed, live); err != nil || plan.Action != lifecycle.ActionUpdate {
				continue
			}
			tried[e.sort] = true
			updates++
			out, err := c.engine.Run(t.Context(), changed)
			if _, failed := errors.AsType[*lifecycle.FailedError](err); !failed {
				t.Errorf("%s of %s: got %v and %q, want a failure", e.sort, e.at, err, out.Warnings)
			}
		}
	})
	t.Logf("%d ignored updates", updates)
}

func TestAnEntryThatLeavesTheSpecMayStayWithItsDefault(t *testing.T) {
	eachPair(t, "AWS__ElasticLoadBalancingV2__TargetGroup.Web3C8945DB", func(t *testing.T, c *cloud) {
		req := c.create()
		for _, kept := range []resource.Value{resource.List(c.spec.Get("targetGroupAttributes").Index(0)), {}} {
			req.Spec, c.patched = c.spec.With("targetGroupAttributes", kept), resource.Value{}
			req = c.apply(req)
			if plan := c.plan(req); !c.patched.IsSet() || plan.Action != lifecycle.ActionNone {
				t.Errorf("sent %v, and then planned to %s", c.patched, plan.Action)
			}
		}
	})
}

func TestWithoutARecordAnApplySucceeds(t *testing.T) {
	eachPair(t, "", func(t *testing.T, c *cloud) {
		c.create()
		_, err := c.engine.Run(t.Context(), engine.Request{Owner: "me", ID: c.id, Spec: c.spec, Poll: time.Minute})
		// This one's read lacks a declared number, which is the same as an ignored update.
		if lacksValue := c.Case == "AWS__GuardDuty__Filter.HuntFilter"; (err != nil) != lacksValue {
			t.Errorf("got %v", err)
		}
	})
}

func TestChoosingOneAlternativeRemovesTheOther(t *testing.T) {
	eachPair(t, "AWS__WAFv2__WebACL.MixedCaseHeader", func(t *testing.T, c *cloud) {
		recorded := c.create()
		created := c.model
		c.obeys = true
		for action, want := range map[string]string{
			`{"block": {}}`: `{"Block": {}}`,
			`{"block": {"customResponse": {"responseCode": 403}}}`: `{"Block": {"CustomResponse": {"ResponseCode": 403}}}`,
		} {
			for _, req := range []engine.Request{recorded, {Owner: "me", ID: c.id}} {
				c.set(created)
				req.Spec = c.spec.With("defaultAction", resource.MustJSON(action))
				c.apply(req)
				if got := c.model.Get("DefaultAction"); !got.Equal(resource.MustJSON(want)) {
					t.Errorf("the default action is %v, want %s", got, want)
				}
			}
		}
	})
}

func TestAnUpdateHoldsOnlyTheSpecsTwin(t *testing.T) {
	eachPair(t, "AWS__WAFv2__WebACL.MixedCaseHeader", func(t *testing.T, c *cloud) {
		req := c.create()
		if !strings.Contains(c.model.String(), "SearchStringBase64") {
			t.Fatal("the recording has no twin")
		}
		c.obeys = true
		req.Spec = req.Spec.With("description", resource.String("another"))
		c.apply(req)
		if sent := c.patched.String(); strings.Contains(sent, "SearchStringBase64") || !strings.Contains(sent, "SearchString:") {
			t.Errorf("the update leaves %s", sent)
		}
	})
}
