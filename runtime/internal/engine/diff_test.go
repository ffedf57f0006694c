package engine_test

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/facetgen/facet/internal/testkit/foldertest"
	"github.com/facetgen/facet/runtime/internal/engine"
	"github.com/facetgen/facet/runtime/lifecycle"
	"github.com/facetgen/facet/runtime/resource"
)

func paths(t *testing.T, texts ...string) (parsed []resource.Path) {
	for _, text := range texts {
		path, err := resource.ParsePath(text)
		foldertest.Must(t, err)
		parsed = append(parsed, path)
	}
	return parsed
}

// listed shows each change as path=new, with ! for a replacement.
func listed(plan *lifecycle.Plan) string {
	var lines []string
	for _, change := range plan.Changes {
		lines = append(lines, fmt.Sprintf("%s=%s%s", change.Path, change.New, map[bool]string{true: "!"}[change.Replace]))
	}
	return strings.Join(lines, " ")
}

func TestDiff(t *testing.T) {
	for name, tc := range map[string]struct{ previous, spec, live, ignore, want string }{
		"unset is the cloud's":           {spec: `{}`, live: `{"size":3,"peers":["a"],"limits":{"high":2}}`},
		"zero is a value":                {spec: `{"size":0}`, live: `{"size":3}`, want: `size=0`},
		"zero is not unset":              {spec: `{"size":0}`, live: `{}`, want: `size=0`},
		"empty clears":                   {spec: `{"peers":[]}`, live: `{"peers":["a"]}`, want: `peers=[]`},
		"empty is absent":                {spec: `{"peers":[],"tags":{},"image":""}`, live: `{}`},
		"an empty object is a value":     {spec: `{"limits":{}}`, live: `{}`, want: `limits={}`},
		"which any object matches":       {spec: `{"limits":{}}`, live: `{"limits":{"high":2}}`},
		"an omitted default":             {spec: `{"mode":"slow","limits":{"low":0}}`, live: `{}`},
		"an alias":                       {spec: `{"mode":"quick"}`, live: `{"mode":"fast"}`},
		"a set has no order":             {spec: `{"peers":["a","b"]}`, live: `{"peers":["b","a"]}`},
		"a list has one":                 {spec: `{"steps":[{"to":"a"},{"to":"b"}]}`, live: `{"steps":[{"to":"b"},{"to":"a"}]}`, want: `steps=[{to: "a"}, {to: "b"}]`},
		"items are filled in":            {spec: `{"steps":[{"to":"a"}]}`, live: `{"steps":[{"to":"a","weight":1,"port":80}]}`},
		"a loose item gives way":         {spec: `{"routes":[{"to":"a"},{"to":"a","port":1}]}`, live: `{"routes":[{"to":"a","port":1},{"to":"a","port":2}]}`},
		"an item matches once":           {spec: `{"routes":[{"to":"a"},{"to":"a"}]}`, live: `{"routes":[{"to":"a"},{"to":"b"}]}`, want: `routes=[{to: "a"}, {to: "a"}]`},
		"maps change by key":             {spec: `{"tags":{"a":"1","c":""}}`, live: `{"tags":{"a":"1","b":"2"}}`, want: `tags.b=(unset) tags.c=""`},
		"hidden tags":                    {spec: `{"tags":{}}`, live: `{"tags":{"facet:owner":"me","CLOUD:stack":"s"}}`},
		"immutable":                      {spec: `{"zone":"b"}`, live: `{}`, want: `zone="b"!`},
		"immutable inside an item":       {spec: `{"steps":[{"disk":"b"}]}`, live: `{"steps":[{"disk":"a"}]}`, want: `steps=[{disk: "b"}]!`},
		"beside an immutable":            {spec: `{"steps":[{"disk":"a","port":2}]}`, live: `{"steps":[{"disk":"a","port":1}]}`, want: `steps=[{disk: "a", port: 2}]`},
		"control fields":                 {previous: `{}`, spec: `{"purge":true}`, live: `{}`},
		"write-only never drifts":        {spec: `{"password":"x","steps":[{"key":"k"}]}`, live: `{"steps":[{}]}`},
		"write-only changes":             {previous: `{"password":"x"}`, spec: `{"password":"y"}`, live: `{}`, want: `password=(secret)`},
		"write-only changes in an item":  {previous: `{"steps":[{"key":"j"}]}`, spec: `{"steps":[{"key":"k"}]}`, live: `{"steps":[{}]}`, want: `steps=[{key: "k"}]`},
		"write-only replaces":            {previous: `{"seed":"x"}`, spec: `{"seed":"y"}`, live: `{}`, want: `seed="y"!`},
		"but not after an import":        {previous: `{}`, spec: `{"seed":"y"}`, live: `{}`},
		"a removed collection":           {previous: `{"peers":["a"]}`, spec: `{}`, live: `{"peers":["a"]}`, want: `peers=[]`},
		"a removed field with a default": {previous: `{"mode":"fast"}`, spec: `{}`, live: `{"mode":"fast"}`, want: `mode="slow"`},
		"any other removed field":        {previous: `{"size":2}`, spec: `{}`, live: `{"size":100}`},
		"a removed group":                {previous: `{"limits":{"low":1,"high":2}}`, spec: `{}`, live: `{"limits":{"low":1,"high":2}}`, want: `limits.low=0`},
		"removed inside an item": {
			previous: `{"routes":[{"to":"a","weight":2}]}`, spec: `{"routes":[{"to":"a"}]}`, live: `{"routes":[{"to":"a","weight":2}]}`,
			want: `routes=[{to: "a", weight: 1}]`,
		},
		"ignored":              {spec: `{"size":2,"zone":"b"}`, live: `{"size":100}`, ignore: "size zone"},
		"ignored and removed":  {previous: `{"peers":["a"]}`, spec: `{}`, live: `{"peers":["a"]}`, ignore: "peers"},
		"an ignored key":       {spec: `{"tags":{"a":"2"}}`, live: `{"tags":{"a":"1","b":"1"}}`, ignore: "tags.b", want: `tags.a="2"`},
		"ignored in each item": {spec: `{"routes":[{"to":"a","port":1}]}`, live: `{"routes":[{"to":"a","port":2}]}`, ignore: "routes[*].port"},
	} {
		t.Run(name, func(t *testing.T) {
			req := engine.Request{Spec: js(tc.spec), Ignore: paths(t, strings.Fields(tc.ignore)...)}
			if tc.previous != "" {
				req.Previous = js(tc.previous)
			}
			plan, err := newCloud(true).engine().Diff(req, &lifecycle.Live{ID: "w", Spec: js(tc.live)})
			if err != nil || listed(plan) != tc.want {
				t.Fatalf("got %s (%v), want %s", listed(plan), err, tc.want)
			}
		})
	}
}

func TestDiffWithUnknowns(t *testing.T) {
	live := &lifecycle.Live{ID: "w", Spec: js(`{"name":"w","size":1,"tags":{"a":"1"}}`)}
	for field, want := range map[string]lifecycle.Action{
		"size": lifecycle.ActionUpdate, "tags": lifecycle.ActionUpdate, "limits": lifecycle.ActionUpdate,
		"zone": lifecycle.ActionReplace, "name": lifecycle.ActionReplace, "purge": lifecycle.ActionNone,
	} {
		plan, err := newCloud(true).engine("a", "1").Diff(engine.Request{Spec: js(`{"name":"w"}`).With(field, resource.Unknown())}, live)
		if err != nil || plan.Action != want || !plan.DeleteFirst {
			t.Errorf("unknown %s: %+v, %v; want %s, deleting first", field, plan, err, want)
		}
	}
}

func TestPlansHideSecrets(t *testing.T) {
	req := engine.Request{Spec: js(`{"pin":"new-pin","password":"new-word"}`), Previous: js(`{"password":"old-word"}`)}
	for _, live := range []*lifecycle.Live{nil, {ID: "w", Spec: js(`{"pin":"old-pin"}`)}} {
		plan, _ := newCloud(true).engine().Diff(req, live)
		text, err := json.Marshal(plan)
		if shown := fmt.Sprintf("%s %v %#v", text, plan, plan.Changes); err != nil || len(plan.Changes) != 2 || regexp.MustCompile(`new-|old-`).MatchString(shown) {
			t.Errorf("got %s, %v", shown, err)
		}
	}
}

func TestUpdateSendsOnlyWhatChanged(t *testing.T) {
	c := newCloud(true)
	c.must(t, apply(`{"name":"w","size":100,"limits":{"low":1,"high":9},"tags":{"old":"1","theirs":"1"},"routes":[{"to":"a","port":7}]}`))
	req := apply(`{"name":"w","size":2,"limits":{"low":2},"tags":{"new":"1"},"routes":[{"to":"b","port":1},{"to":"a","port":1}],"purge":true}`)
	req.Ignore = paths(t, "size", "tags.theirs", "routes[*].port")
	c.must(t, req)
	got := c.updates[0]
	want := js(`{"name":"w","zone":"a","mode":"slow","size":100,"limits":{"low":2,"high":9},"purge":true,
		"routes":[{"to":"b","port":1},{"to":"a","port":7}],"tags":{"facet:owner":"me","new":"1","theirs":"1"}}`)
	if !got.Spec.Equal(want) || got.Changed("size") || got.Changed("limits", "high") || !got.Changed("limits") {
		t.Errorf("sent %v with changes %v", got.Spec, got.Changes)
	}
	if fmt.Sprint(got.SetTags, got.RemoveTags) != "map[new:1] [old]" {
		t.Errorf("set %v and removed %v", got.SetTags, got.RemoveTags)
	}
}

func TestInputsAreValidAndShort(t *testing.T) {
	d := *widget
	d.Spec = &resource.Object{Fields: widget.Spec.Fields, Rules: []resource.Rule{{
		ID: "fast-has-no-size", Field: "size",
		Holds: resource.Expr{Op: resource.OpCount, Max: new(1.0), Args: []resource.Expr{
			{Op: resource.OpPresent, Path: []string{"size"}}, {Op: resource.OpIn, Path: []string{"mode"}, Values: []resource.Value{js(`"fast"`)}},
		}},
	}}}
	eng := engine.New(&d, newCloud(true), engine.Options{DefaultTags: map[string]string{"env": "dev"}})
	got := eng.Inputs(&lifecycle.Live{Spec: js(`{"name":"w","zone":"a","mode":"fast","size":3,"peers":[],"limits":{"low":0},
		"steps":[{"to":"a","weight":1}],"tags":{"env":"dev","team":"x"}}`)})
	if want := js(`{"name":"w","mode":"fast","steps":[{"to":"a"}],"tags":{"team":"x"}}`); !got.Equal(want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestOwnerTagsFitAndStayDistinct(t *testing.T) {
	fits := regexp.MustCompile(`^[\w.:/=@-]{1,256}$`)
	rapid.Check(t, func(t *rapid.T) {
		key := strings.Repeat(rapid.StringN(1, 20, -1).Draw(t, "key"), rapid.IntRange(1, 40).Draw(t, "times"))
		tag := lifecycle.OwnerTag(key)
		others := []string{key + "#", key + "_", strings.ReplaceAll(key, "$", "_"), tag}
		if !fits.MatchString(tag) || slices.ContainsFunc(others, func(other string) bool { return other != key && lifecycle.OwnerTag(other) == tag }) {
			t.Fatalf("%q becomes %q", key, tag)
		}
	})
}
