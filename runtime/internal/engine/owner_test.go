package engine_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/facetgen/facet/internal/testkit/assert"
	"github.com/facetgen/facet/runtime/internal/engine"
	"github.com/facetgen/facet/runtime/lifecycle"
	"github.com/facetgen/facet/runtime/resource"
)

func TestAWholeUpdateOfTheOwnerKeepsWriteOnlyValues(t *testing.T) {
	const made = `{"name":"w","size":1,"password":"hush","steps":[{"to":"a","key":"k"}]}`
	for name, tc := range map[string]struct {
		spec   resource.Value
		writes bool
	}{
		"the same spec":              {js(made), true},
		"a change that is not sent":  {js(made).With("size", resource.Int(2)), true},
		"no spec":                    {resource.Value{}, false},
		"a change that would be too": {js(strings.Replace(made, `"a"`, `"b"`, 1)), false},
	} {
		t.Run(name, func(t *testing.T) {
			c := newCloud(true)
			c.whole = true
			c.must(t, apply(made))
			c.must(t, engine.Request{Op: engine.OpRelease, Owner: "me", ID: "w", Spec: tc.spec})
			if !tc.writes {
				c.expectWrites(t, "create w")
				return
			}
			c.expectWrites(t, "create w", "update w")
			sent := c.updates[0].Spec
			if sent.Get("password").AsString() != "hush" || sent.Get("steps").Index(0).Get("key").AsString() != "k" ||
				sent.Get("size").AsInt() != 1 || len(c.updates[0].RemoveTags) != 1 {
				t.Errorf("sent %v, and removed %v", sent, c.updates[0].RemoveTags)
			}
		})
	}
}

// taggedBy is a cloud whose driver names another field for its tags, or none.
type taggedBy struct {
	*cloud
	field string
}

func (c taggedBy) Traits() lifecycle.Traits { return lifecycle.Traits{Tags: c.field} }

func TestAMisspeltTagsFieldIsRefused(t *testing.T) {
	c := newCloud(true)
	_, err := engine.New(widget, taggedBy{c, "Tags"}, engine.Options{Clock: c.clock}).Run(t.Context(), apply(`{"name":"w"}`))
	assert.ErrorContains(t, err, `Traits.Tags names "Tags"`)
	c.expectWrites(t)
}

func TestAKindWithoutTagsAsksForItsID(t *testing.T) {
	c := newCloud(true)
	eng := engine.New(widget, taggedBy{c, ""}, engine.Options{Clock: c.clock})
	req := apply(`{"name":"w"}`)
	if _, err := eng.Run(t.Context(), req); err != nil {
		t.Fatal(err)
	}
	_, err := eng.Plan(t.Context(), req)
	if errorAs[*lifecycle.ConflictError](t, err).ID != "w" || !strings.HasPrefix(err.Error(), "plan ShopWidget") ||
		!strings.Contains(err.Error(), "cannot record an owner") {
		t.Errorf("got %v", err)
	}
}

// Clouds hold these, so a later release must arrive at the same ones to know its resources.
func TestOwnerTagsAndClientTokensNeverChange(t *testing.T) {
	c := newCloud(false)
	req := apply(`{"size":1,"mode":"quick","peers":["b","a"],"limits":{"high":2},"tags":{"é":"\"x\""},"purge":true}`)
	req.Owner = "urn:pulumi:dev::shop::a:b$c:d::web"
	made := c.must(t, req).Live
	c.must(t, engine.Request{Op: engine.OpDelete, ID: made.ID})
	successor := c.must(t, req).Live
	got := []string{made.Owner, made.Token, successor.Token}
	want := []string{
		"urn:pulumi:dev::shop::a:b_c:d::web@d35fbf31fa9d4d81ca9b7d1c4893ec4d",
		"ec86a1ce04469c389f19c497d69bf1bc", "930e19b0af1593cea0be9f365d90bb2b",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestThePreviousSpecLeadsToARenamedResource(t *testing.T) {
	for owner, want := range map[string][]string{"me": {"create w", "create v", "delete w"}, "you": {"create w", "create v"}} {
		c := newCloud(true)
		first, renamed := apply(`{"name":"w"}`), apply(`{"name":"v"}`)
		first.Owner, renamed.Previous = owner, first.Spec
		c.must(t, first)
		c.must(t, renamed)
		c.expectWrites(t, want...)
	}
}
