package cloudcontrol_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/facetgen/facet/internal/testkit/assert"
	"github.com/facetgen/facet/runtime/internal/engine"
	"github.com/facetgen/facet/runtime/lifecycle"
	"github.com/facetgen/facet/runtime/resource"
)

func TestUpdateThatCannotSucceedIsRefusedInThePlan(t *testing.T) {
	w := newWorld(t, project, projectBinding)
	spec := resource.MustJSON(`{"domain": "d", "zone": "a", "title": "one"}`)
	first := w.run(engine.Request{Owner: "me", Spec: spec})
	id := first.State.ID
	assert.Equal(t, "an owner tag that could never change", w.property(projectType, "Tags"), "null")
	assert.Equal(t, "adopted", w.run(engine.Request{Owner: "heir", ID: id, Spec: spec}).Plan.Action, lifecycle.ActionNone)

	renamed := spec.With("title", resource.String("two"))
	_, err := w.engine.Plan(t.Context(), engine.Request{Owner: "me", ID: id, Spec: renamed})
	if text := fmt.Sprint(err); !errors.Is(err, errors.ErrUnsupported) || !strings.Contains(text, "title") || !strings.Contains(text, "domain") {
		t.Errorf("got %v, want a refusal that names the change and the cause", err)
	}
	_, err = w.engine.Diff(engine.Request{Spec: spec.With("title", resource.Unknown())}, first.Live)
	assert.Equal(t, "a value that may yet be the same", err, nil)
	w.run(engine.Request{Owner: "me", ID: id, Spec: renamed, Ignore: []resource.Path{resource.PathOf("title")}})

	replaced := w.run(engine.Request{Owner: "me", ID: id, Spec: renamed.With("zone", resource.String("b"))})
	assert.Equal(t, "title after a replacement", w.property(projectType, "Title"), `"two"`)
	w.run(engine.Request{Op: engine.OpRelease, Owner: "me", ID: replaced.State.ID})
	assert.Equal(t, "updates sent", w.Count("UpdateResource"), 0)
}

func TestRemovedScalarKeepsItsValue(t *testing.T) {
	w := newWorld(t, queue, queueBinding)
	previous := resource.MustJSON(`{"delaySeconds": 5, "tags": [{"key": "a", "value": "1"}]}`)
	w.run(engine.Request{Owner: "me", Spec: previous})
	out := w.run(engine.Request{Owner: "me", Spec: resource.MustJSON(`{}`), Previous: previous})
	assert.Equal(t, "delay", w.property(queueType, "DelaySeconds"), "5")
	assert.Equal(t, "warned of", fmt.Sprint(w.engine.Lingering(out.Plan)), "[delaySeconds]")
	assert.Equal(t, "a collection is cleared", w.property(queueType, "Tags"), `[{"Key":"facet:owner","Value":"me"}]`)
}
