package client_test

import (
	"strings"
	"testing"
	"time"

	"github.com/facetgen/facet/runtime/client"
	"github.com/facetgen/facet/runtime/lifecycle"
	"github.com/facetgen/facet/runtime/resource"
	"github.com/facetgen/facet/runtime/wait"
)

func TestOptionsReachThePlan(t *testing.T) {
	lamp := &oneLamp{spec: resource.MustJSON(`{"socket": "E27", "color": "white"}`)}
	lamps := client.New[lampSpec, struct{}](lampDescriptor, lamp, lifecycle.WithID("hall"), lifecycle.WithClock(wait.NewFakeClock(time.Now())))
	red, small := lampSpec{Color: new("red")}, lampSpec{Socket: new("E14")}
	for _, tc := range []struct {
		spec   lampSpec
		option lifecycle.Option
		want   string // an action, or the start of an error
	}{
		{red, lifecycle.WithPoll(time.Second), "update"},
		{red, lifecycle.WithIgnoreChanges("color"), "none"},
		{red, lifecycle.WithIgnoreChanges("colour"), "plan HomeLamp: ignored path: there is no field colour"},
		{lampSpec{}, lifecycle.WithForce(), "update"},
		{lampSpec{}, lifecycle.WithReplace("hall"), "replace"},
		{lampSpec{}, lifecycle.WithReplace("HALL"), "replace"},
		{lampSpec{}, lifecycle.WithReplace("attic"), "none"},
		{red, lifecycle.WithPrevious(small), "update"},
		{red, lifecycle.WithPrevious(&small), "update"},
		{red, lifecycle.WithPrevious[*lampSpec](nil), "update"},
		{red, lifecycle.WithPrevious(client.Resource[lampSpec, struct{}]{}), "plan HomeLamp: WithPrevious takes a client_test.lampSpec, not a client.Resource["},
		{red, lifecycle.WithSpec("red"), "plan HomeLamp: WithSpec takes a client_test.lampSpec, not a string"},
		{small, lifecycle.WithoutWait(), "replace"},
		{small, lifecycle.WithoutReplace(), "plan HomeLamp hall: a change to socket needs a replacement"},
	} {
		var got string
		if plan, err := lamps.Plan(t.Context(), "me", tc.spec, tc.option); err != nil {
			got = err.Error()
		} else if got = string(plan.Action); plan.Live.Raw != nil {
			t.Errorf("the plan shows %T in place of the driver's own", plan.Live.Raw)
		} else if plan.DeleteFirst != (plan.Action == lifecycle.ActionReplace) {
			t.Errorf("a plan to %s has DeleteFirst %v", plan.Action, plan.DeleteFirst)
		}
		if !strings.HasPrefix(got, tc.want) {
			t.Errorf("got %q, want %q", got, tc.want)
		}
	}
}
