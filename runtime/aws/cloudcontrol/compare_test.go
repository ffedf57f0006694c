package cloudcontrol_test

import (
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"

	"github.com/facetgen/facet/internal/testkit/assert"
	"github.com/facetgen/facet/runtime/aws/cloudcontrol"
	"github.com/facetgen/facet/runtime/internal/engine"
	"github.com/facetgen/facet/runtime/lifecycle"
	"github.com/facetgen/facet/runtime/resource"
)

func TestRespeltImmutableValueReplacesNothing(t *testing.T) {
	w := newWorld(t, route, routeBinding)
	id := w.apply(`{"api": "a", "host": "Shop.Example"}`).State.ID
	assert.Equal(t, "stored", w.property(routeType, "Host"), `"shop.example"`)
	w.ResetCalls()
	w.apply(`{"api": "a", "host": "Shop.Example"}`)
	assert.Equal(t, "writes", w.Counts().Writes, 0)
	assert.Equal(t, "a real change replaces", w.apply(`{"api": "a", "host": "Blog.Example"}`).State.ID != id, true)
}

func TestOrderOfAnUnorderedListIsNoChange(t *testing.T) {
	w := newWorld(t, route, routeBinding)
	const spec = `{"api": "a", "zones": ["b", "a", "b"]}`
	id := w.apply(spec).State.ID
	assert.Equal(t, "stored", w.property(routeType, "Zones"), `["a","b","b"]`)
	assert.Equal(t, "id", w.apply(spec).State.ID, id)
	assert.Equal(t, "other counts replace", w.apply(`{"api": "a", "zones": ["b", "a", "a"]}`).State.ID != id, true)
}

// planOf plans a spec against a stored one, for a kind whose field at path has a transform.
func planOf(path, transform, want, got string) (*lifecycle.Plan, error) {
	return diffWith(path, transform, engine.Request{Spec: resource.MustJSON(want)}, got)
}

func diffWith(path, transform string, req engine.Request, got string) (*lifecycle.Plan, error) {
	port := resource.Type{Kind: resource.TypeInteger}
	rule := nested(&resource.Field{Name: "v"}, &resource.Field{Name: "port", Type: port})
	kind := &resource.Descriptor{Spec: object(
		&resource.Field{Name: "v"}, &resource.Field{Name: "port", Type: port}, &resource.Field{Name: "rule", Type: rule},
		&resource.Field{Name: "rules", Type: resource.Type{Kind: resource.TypeSet, Items: &rule}},
		&resource.Field{Name: "zone", Required: true, Immutable: true},
	)}
	driver := cloudcontrol.New(aws.Config{}, kind, cloudcontrol.Binding{Identifier: []string{"id"}, Transforms: map[string]string{path: transform}})
	return engine.New(kind, driver, engine.Options{}).Diff(req, &lifecycle.Live{ID: "x", Spec: resource.MustJSON(got)})
}

func TestTransforms(t *testing.T) {
	const (
		keyByID  = `V $OR $join(["arn:.+?:key\/", V])`
		anyKey   = `"arn:aws:kms:key/[a-z0-9]+"`
		portless = `V = "tcp" ? Port : -1`
	)
	for _, c := range []struct {
		path, transform, want, got string
		same                       bool
	}{
		{"v", keyByID, `{"v": "k1"}`, `{"v": "arn:aws:kms:key/k1"}`, true},
		{"v", keyByID, `{"v": "k1"}`, `{"v": "arn:aws:kms:key/k12"}`, false},
		{"v", anyKey, `{"v": "alias/a"}`, `{"v": "arn:aws:kms:key/k1"}`, true},
		{"v", anyKey, `{"v": "arn:aws:kms:key/k2"}`, `{"v": "arn:aws:kms:key/k1"}`, false},
		{"v", `$join([V, ".*"])`, `{"v": "8.0"}`, `{"v": "8.0.35"}`, true},
		{"v", `$join([V, ".*"])`, `{"v": "8.4"}`, `{"v": "8.0.35"}`, false},
		{"v", `$lowercase(V)`, `{"v": "a.b"}`, `{"v": "axb"}`, false}, // the user's text is no pattern
		{"v", `$lowercase(V)`, `{"v": "a*"}`, `{"v": "aaa"}`, false},
		{"port", `Port * 1000`, `{"port": 2}`, `{"port": 2000}`, true},
		{"port", portless, `{"v": "all", "port": 80}`, `{"v": "all", "port": -1}`, true},
		{"port", portless, `{"v": "tcp", "port": 80}`, `{"v": "tcp", "port": -1}`, false},
		{"rule.v", `$uppercase(Rule.V)`, `{"rule": {"v": "mon"}}`, `{"rule": {"v": "MON"}}`, true},
		{"rule.v", `$uppercase(V)`, `{"rule": {"v": "mon", "port": 1}}`, `{"rule": {"v": "MON", "port": 2}}`, false},
		{"rules.v", `$uppercase(V)`, `{"rules": [{"v": "a"}, {"v": "b"}]}`, `{"rules": [{"v": "B"}, {"v": "A"}]}`, true},
		{"rules.port", portless, `{"rules": [{"v": "all", "port": 80}]}`, `{"rules": [{"v": "all", "port": -1}]}`, true},
		{"rules.port", portless, `{"rules": [{"v": "tcp", "port": 80}]}`, `{"rules": [{"v": "tcp", "port": -1}]}`, false},
		{"v", `$match(V, /(?!x)/)`, `{"v": "fn"}`, `{"v": "arn:aws:lambda:function:fn"}`, true},
		{"v", `(`, `{"v": "2001:0db8:0000::/64"}`, `{"v": "2001:db8::/64"}`, true},
		{"v", `(`, `{"v": "fn"}`, `{"v": "arn:aws:lambda:function:other-fn"}`, false},
		{"port", ``, `{"v": "{\"b\": 1, \"a\": [2]}"}`, `{"v": "{\"a\":[2],\"b\":1}"}`, true},
		{"port", ``, `{"v": "1.0"}`, `{"v": "1"}`, false},
	} {
		plan, err := planOf(c.path, c.transform, c.want, c.got)
		if err != nil || (plan.Action == lifecycle.ActionNone) != c.same {
			t.Errorf("%s: %s against %s: got %v and %v, want same to be %t", c.transform, c.want, c.got, plan, err, c.same)
		}
	}
}

func TestAnEditThatATransformUndoesIsSentOnce(t *testing.T) {
	binding := userBinding
	binding.Transforms = map[string]string{"login.kmsKey": "$lowercase(KMSKey)"}
	w := newWorld(t, user, binding)
	w.rewrite = func(_, body string) (int, string) {
		return http.StatusOK, strings.NewReplacer("Mine", "mine", "MINE", "mine").Replace(body)
	}
	var out engine.Outcome
	for _, key := range []string{"Mine", "MINE", "MINE"} {
		spec := resource.MustJSON(`{"database": "d", "slot": 1, "login": {"kmsKey": "` + key + `"}}`)
		out = w.run(engine.Request{Owner: "me", Spec: spec, Record: out.State.Record})
	}
	assert.Equal(t, "updates", w.Count("UpdateResource"), 1)
}

func TestARecordShowsWhatATransformWouldHide(t *testing.T) {
	for _, c := range []struct{ path, transform, applied, spec, live string }{
		{"v", `"arn:aws:kms:key/[a-z0-9]+"`, `{"v": "alias/a"}`, `{"v": "alias/b"}`, `{"v": "arn:aws:kms:key/k1"}`},
		{"port", `V = "tcp" ? Port : -1`, `{"v": "icmp", "port": -1}`, `{"v": "icmp", "port": 8}`, `{"v": "icmp", "port": -1}`},
		{"rule.port", `V = "tcp" ? Port : -1`, `{"rule": {"v": "icmp", "port": 8}}`, `{"rule": {"v": "icmp", "port": 8}}`, `{"rule": {"v": "icmp", "port": -1}}`},
	} {
		req := engine.Request{Spec: resource.MustJSON(c.spec)}
		req.Record.ID, req.Record.Applied = "x", resource.MustJSON(c.applied)
		plan, err := diffWith(c.path, c.transform, req, c.live)
		if err != nil || plan.Action != lifecycle.ActionUpdate {
			t.Errorf("%s: got %v and %v", c.transform, plan, err)
		}
	}
}

func TestTransformGivesTheSameAnswerEachTime(t *testing.T) {
	for _, transform := range []string{`$lowercase(Host)`, `Host ~> $lowercase()`, `Host.$lowercase()`} {
		binding := routeBinding
		binding.Transforms = map[string]string{"host": transform}
		comparer := cloudcontrol.New(aws.Config{}, route, binding).(lifecycle.Comparer)
		var group sync.WaitGroup
		for i := range 20 {
			group.Go(func() {
				want, got := resource.String(fmt.Sprint("Shop", i)), resource.String(fmt.Sprint("shop", i/2*2))
				assert.Equal(t, fmt.Sprint(transform, " of ", want), comparer.Same(resource.PathOf("host"), want, got), i%2 == 0)
			})
		}
		group.Wait()
	}
}

func TestUnreportedValueIsNoReasonToReplace(t *testing.T) {
	plan, err := planOf("v", "V", `{"zone": "a"}`, `{}`)
	assert.Equal(t, "an unreported one", fmt.Sprint(plan.Action, err), fmt.Sprint(lifecycle.ActionNone, nil))
	plan, err = planOf("v", "V", `{"zone": "a"}`, `{"zone": "b"}`)
	assert.Equal(t, "a reported one", fmt.Sprint(plan.Action, err), fmt.Sprint(lifecycle.ActionReplace, nil))
}
