package engine_test

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/facetgen/facet/runtime/internal/engine"
	"github.com/facetgen/facet/runtime/internal/record"
	"github.com/facetgen/facet/runtime/lifecycle"
	"github.com/facetgen/facet/runtime/resource"
)

// keeper is a caller that stores the record as text, as a state file does.
type keeper struct {
	*cloud
	driver lifecycle.Driver
	text   string
}

func keep(c *cloud) *keeper { return &keeper{cloud: c, driver: c} }

func (k *keeper) run(t *testing.T, req engine.Request) (engine.Outcome, error) {
	t.Helper()
	var err error
	if req.Record, err = record.Parse([]byte(k.text)); err != nil {
		t.Fatal(err)
	}
	req.Save = func(r record.Record) error {
		k.text = r.Text()
		return nil
	}
	return engine.New(widget, k.driver, engine.Options{Clock: k.clock}).Run(t.Context(), req)
}

func (k *keeper) must(t *testing.T, req engine.Request) engine.Outcome {
	t.Helper()
	outcome, err := k.run(t, req)
	if err != nil {
		t.Fatalf("%v; writes: %v", err, k.log)
	}
	return outcome
}

// set changes the newest widget as a person would.
func (c *cloud) set(field, value string) {
	r := c.records[len(c.records)-1]
	r.live.Spec = r.live.Spec.With(field, js(value))
}

// remake puts an untagged widget in the place of the one with a name.
func (c *cloud) remake(name string) {
	c.latest(name).live.Status = lifecycle.Deleted
	c.clock.Advance(time.Second)
	c.records = append(c.records, &entry{live: lifecycle.Live{ID: name, Spec: stored(js(`{"name":"` + name + `"}`)), Created: c.clock.Now()}})
}

func wantWarning(t *testing.T, warnings []string, fragment string) {
	t.Helper()
	if !slices.ContainsFunc(warnings, func(warning string) bool { return strings.Contains(warning, fragment) }) {
		t.Errorf("no %q in %q", fragment, warnings)
	}
}

func TestTheRecordClearsRemovedFieldsAndSendsWriteOnlyOnes(t *testing.T) {
	bothKinds(t, func(t *testing.T, c *cloud) {
		k := keep(c)
		id := k.must(t, apply(`{"name":"w","peers":["a"],"mode":"fast","password":"first"}`)).State.ID
		k.must(t, apply(`{"name":"w","password":"first"}`))
		if got := c.only(t).Spec; got.Get("peers").Len() > 0 || got.Get("mode").AsString() != "slow" {
			t.Errorf("got %v", got)
		}
		k.must(t, apply(`{"name":"w","password":"second"}`))
		rest := k.text
		k.must(t, apply(`{"name":"w","password":"second"}`))
		c.expectWrites(t, "create "+id, "update "+id, "update "+id)
		if k.text != rest || strings.Contains(k.text, "second") {
			t.Errorf("the record went from %s to %s", rest, k.text)
		}
		if k.must(t, engine.Request{Op: engine.OpDelete}); k.text != "" || len(c.alive()) > 0 {
			t.Errorf("after the deletion: %s", k.text)
		}
	})
}

func TestAWriteOnlyValueThatGoesBackIsSentAgain(t *testing.T) {
	c, a := &controller{newCloud(true), []byte("{}")}, apply(`{"name":"w","password":"first"}`)
	c.converge(t, a, never)
	c.failNext("update answer", 1, errThrottled)
	for len(c.updates) == 0 {
		c.mustStep(t, apply(`{"name":"w","password":"second"}`))
	}
	c.converge(t, a, never)
	if sent := c.updates[len(c.updates)-1].Spec.Get("password").AsString(); sent != "first" {
		t.Errorf("the cloud has %q", sent)
	}
}

func TestAWriteOnlyFieldWithNoRecordIsWarnedOf(t *testing.T) {
	c := newCloud(true)
	if made := c.must(t, apply(`{"name":"w","password":"first"}`)); len(made.Warnings) > 0 {
		t.Errorf("the creation warns: %q", made.Warnings)
	}
	wantWarning(t, c.must(t, apply(`{"name":"w","password":"second"}`)).Warnings, "password cannot be compared")
}

func TestAKindWithoutTagsConvergesAndSurvivesAKillAtAnyStep(t *testing.T) {
	for lost := range 4 {
		c := newCloud(true)
		c.forgetsTokens = true
		eng, req := engine.New(widget, taggedBy{c, ""}, engine.Options{Clock: c.clock}), apply(`{"name":"w","size":1}`)
		var state engine.State
		for step, done := 0, false; !done; step++ {
			outcome, err := eng.Step(t.Context(), req, state)
			if err != nil {
				t.Fatalf("with step %d lost: %v", lost, err)
			}
			if c.clock.Advance(outcome.After); step != lost {
				state, done = outcome.State, outcome.Done
			}
		}
		if _, err := eng.Resume(t.Context(), req, state); err != nil {
			t.Fatal(err)
		}
		c.expectWrites(t, "create w")
	}
}

func TestANamesakeIsNeitherChangedNorDeleted(t *testing.T) {
	k := keep(newCloud(true))
	k.must(t, apply(`{"name":"w"}`))
	k.remake("w")
	if _, err := k.run(t, apply(`{"name":"w","size":2}`)); engine.Code(err) != "conflict" {
		t.Errorf("got %v", err)
	}
	wantWarning(t, k.must(t, engine.Request{Op: engine.OpDelete, Owner: "me"}).Warnings, "is left alone")
	k.expectWrites(t, "create w")
}

func TestANamesakeMadeDuringADeletionIsLeftAlone(t *testing.T) {
	c := newCloud(true)
	c.must(t, apply(`{"name":"w"}`))
	deletion := engine.Request{Op: engine.OpDelete, ID: "w"}
	deletion.OnProgress = func(p lifecycle.Progress) {
		if p.Message == "draining" {
			c.remake("w")
		}
	}
	c.must(t, deletion)
	c.expectWrites(t, "create w", "delete w")
	c.only(t)
}

func TestADeletionRefusesAResourceOfAnotherName(t *testing.T) {
	k := keep(newCloud(true))
	k.must(t, apply(`{"name":"billing"}`))
	deletion := engine.Request{Op: engine.OpDelete, Owner: "me", Spec: js(`{"name":"search"}`), Scan: true}
	if _, err := k.engine().Run(t.Context(), deletion); engine.Code(err) != "conflict" || !strings.Contains(err.Error(), "this owner has billing") {
		t.Errorf("got %v", err)
	}
	k.expectWrites(t, "create billing")
	k.must(t, deletion) // the record names it
	k.expectWrites(t, "delete billing")
}

func TestAFailedReleaseIsHeldUntilSomeoneAsks(t *testing.T) {
	k := keep(newCloud(true))
	k.must(t, apply(`{"name":"w","image":"v1"}`))
	bad := apply(`{"name":"w","image":"bad"}`)
	if outcome, err := k.run(t, bad); err == nil || !strings.Contains(outcome.State.Unfinished(), "it cannot start") {
		t.Fatalf("got %v, and %q", err, outcome.State.Unfinished())
	}
	k.set("image", `"v1"`)
	resync := bad
	resync.IsResync = true
	_, err := k.run(t, resync)
	if _ = errorAs[*engine.HeldError](t, err); !errorAs[*lifecycle.FailedError](t, err).Diagnoses[0].Equal(badImage) {
		t.Errorf("got %v", err)
	}
	k.expectWrites(t, "create w", "update w")
	if _, err := k.run(t, bad); err == nil {
		t.Error("the bad image ran")
	}
	resync.Spec = js(`{"name":"w","image":"v2"}`)
	k.must(t, resync)
	k.expectWrites(t, "update w", "update w")
}

func TestARecordThatCannotBeStoredStopsTheWrite(t *testing.T) {
	c, req := newCloud(true), apply(`{"name":"w"}`)
	full := errors.New("the disk is full")
	req.Save = func(record.Record) error { return full }
	if _, err := c.engine().Run(t.Context(), req); !errors.Is(err, full) {
		t.Errorf("got %v", err)
	}
	c.expectWrites(t)
}

func TestARecordOfAnotherKindIsRefused(t *testing.T) {
	c, req := newCloud(true), apply(`{"name":"w"}`)
	req.Record = record.Record{Kind: "shop.Gadget"}
	if _, err := c.engine().Run(t.Context(), req); err == nil || !strings.Contains(err.Error(), "shop.Gadget") {
		t.Errorf("got %v", err)
	}
}

func TestWithoutTheOwnerTagTheRecordServes(t *testing.T) {
	c := newCloud(true)
	eng := engine.New(widget, c, engine.Options{Clock: c.clock, NoOwnerTag: true, IgnoreTagPrefixes: []string{"cost-"}})
	req := apply(`{"name":"w","tags":{"team":"a"}}`)
	made, err := eng.Run(t.Context(), req)
	if err != nil || !c.only(t).Spec.Get("tags").Equal(js(`{"team":"a"}`)) {
		t.Fatalf("got %v, %v", c.only(t).Spec, err)
	}
	c.set("tags", `{"team":"a","cost-centre":"7"}`)
	req.Record, req.Spec = made.State.Record, js(`{"name":"w","tags":{"team":"b"}}`)
	if _, err := eng.Run(t.Context(), req); err != nil || !c.only(t).Spec.Get("tags").Equal(js(`{"team":"b","cost-centre":"7"}`)) {
		t.Errorf("got %v, %v", c.only(t).Spec, err)
	}
}

func TestADeletionRefusesAnIDThatIsNotTheRecords(t *testing.T) {
	k := keep(newCloud(true))
	k.must(t, apply(`{"name":"w"}`))
	k.cloud.must(t, engine.Request{Owner: "you", Spec: js(`{"name":"v"}`)})
	if _, err := k.run(t, engine.Request{Op: engine.OpDelete, ID: "v", Pinned: true}); err == nil {
		t.Error("it was not refused")
	}
	k.expectWrites(t, "create w", "create v")
}

func TestAnAnswerOutlivesAnApplyThatIgnoresItsField(t *testing.T) {
	for image, writes := range map[string][]string{"web": nil, "api": {"update w"}} {
		k := keep(newCloud(true))
		k.fault = func(call string) error {
			if call == "create answer" {
				k.set("image", `"registry/web"`)
			}
			return nil
		}
		k.must(t, apply(`{"name":"w","image":"web","size":1}`))
		req := apply(`{"name":"w","image":"` + image + `","size":2}`)
		req.Ignore = []resource.Path{resource.PathOf("image")}
		k.must(t, req)
		k.expectWrites(t, "create w", "update w")
		req.Ignore = nil
		k.must(t, req)
		k.expectWrites(t, writes...)
	}
}
