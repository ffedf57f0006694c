package engine_test

import (
	"fmt"
	"testing"

	"github.com/facetgen/facet/internal/testkit/foldertest"
	"github.com/facetgen/facet/runtime/internal/engine"
	"github.com/facetgen/facet/runtime/lifecycle"
)

func TestLingering(t *testing.T) {
	for name, tc := range map[string]struct{ previous, spec, live, want string }{
		"a scalar":             {`{"size":2}`, `{}`, `{"size":100}`, "[size]"},
		"beside a change":      {`{"size":2}`, `{"image":"b"}`, `{"size":2}`, "[size]"},
		"never in the spec":    {`{}`, `{}`, `{"size":2}`, "[]"},
		"not in the cloud":     {`{"size":2}`, `{}`, `{}`, "[]"},
		"reset or cleared":     {`{"mode":"fast","peers":["a"]}`, `{}`, `{"mode":"fast","peers":["a"]}`, "[]"},
		"part of a group":      {`{"limits":{"low":1,"high":2}}`, `{}`, `{"limits":{"low":1,"high":2}}`, "[limits.high]"},
		"a whole group, once":  {`{"limits":{"high":2}}`, `{}`, `{"limits":{"high":2}}`, "[limits]"},
		"stored, but not read": {`{"password":"x"}`, `{}`, `{"password":"x"}`, "[]"},
		"a replacement":        {`{"size":2}`, `{"zone":"b"}`, `{"size":2}`, "[]"},
		"a list that is sent":  {`{"steps":[{"to":"a","port":1}]}`, `{"steps":[{"to":"b"}]}`, `{"steps":[{"to":"a","port":1}]}`, "[]"},
		"a set in another order": {
			`{"routes":[{"to":"a","port":1},{"to":"b"}]}`, `{"routes":[{"to":"a"},{"to":"b"}]}`,
			`{"routes":[{"to":"b"},{"to":"a","port":1}]}`, "[routes[0].port]",
		},
	} {
		t.Run(name, func(t *testing.T) {
			eng := newCloud(true).engine()
			plan, err := eng.Diff(engine.Request{Spec: js(tc.spec), Previous: js(tc.previous)}, &lifecycle.Live{ID: "w", Spec: js(tc.live)})
			foldertest.Must(t, err)
			if got := fmt.Sprint(eng.Lingering(plan)); got != tc.want {
				t.Errorf("got %s, want %s", got, tc.want)
			}
		})
	}
}
