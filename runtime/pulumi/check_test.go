package pulumi

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"github.com/facetgen/facet/runtime/resource"
)

func failedPaths(checked *rpc.CheckResponse) []string {
	var paths []string
	for _, failure := range checked.GetFailures() {
		path, _, _ := strings.Cut(failure.GetReason(), ": ")
		paths = append(paths, path)
	}
	slices.Sort(paths)
	return paths
}

func TestCheckFailsByPulumiPathAndPassesOverUnknowns(t *testing.T) {
	s, _ := configured(t)
	checked := ok(s.Check(t.Context(), &rpc.CheckRequest{
		Urn: boxURN, News: propsWith(`{"slotCount": 0, "slots": 1, "locks": [{}, {"make": 7}], "__defaults": []}`, "keep", resource.Unknown()),
	}))(t)
	if got, want := failedPaths(checked), []string{"locks[1].make", "slotCount", "slots"}; !slices.Equal(got, want) {
		t.Errorf("failures at %v, want %v", got, want)
	}
	for _, failure := range checked.GetFailures() {
		if nested := strings.HasPrefix(failure.GetReason(), "locks"); nested != (failure.GetProperty() == "") {
			t.Errorf("only a top-level failure names an input: %v", failure)
		}
	}
}

func TestCheckRefusesAnUnknownType(t *testing.T) {
	s, _ := configured(t)
	if _, err := s.Check(t.Context(), &rpc.CheckRequest{Urn: "urn:pulumi:a::b::post:mail/van:Van::c"}); err == nil || !strings.Contains(err.Error(), "Van") {
		t.Errorf("got %v", err)
	}
}

func TestCheckMarksSensitiveInputs(t *testing.T) {
	s, _ := configured(t)
	checked := ok(s.Check(t.Context(), &rpc.CheckRequest{Urn: boxURN, News: props(`{"name": "a", "pin": "1", "locks": [{"code": "2", "make": "b"}]}`)}))(t)
	if got, want := fromWire(checked.GetInputs()).String(), `{locks: [{code: (secret), make: "b"}], name: "a", pin: (secret)}`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestAutoNaming(t *testing.T) {
	s, _ := configured(t)
	name := func(req *rpc.CheckRequest) string {
		req.Urn = boxURN
		return fromWire(ok(s.Check(t.Context(), req))(t).GetInputs()).Get("name").AsString()
	}
	made := name(&rpc.CheckRequest{RandomSeed: []byte{1}})
	if !regexp.MustCompile(`^Front-Door-[0-9a-f]{7}$`).MatchString(made) || made != name(&rpc.CheckRequest{RandomSeed: []byte{2}}) {
		t.Errorf("the name %q has the wrong form, or follows the seed", made)
	}
	if got := name(&rpc.CheckRequest{Olds: props(`{"name": "old"}`)}); got != "old" {
		t.Errorf("an existing resource was renamed to %q", got)
	}
	wish := &rpc.CheckRequest_AutonamingOptions{ProposedName: "dev-door", Mode: rpc.CheckRequest_AutonamingOptions_ENFORCE}
	if got := name(&rpc.CheckRequest{Autonaming: wish}); got != "dev-door" {
		t.Errorf("the stack's pattern gave %q", got)
	}
	off := &rpc.CheckRequest_AutonamingOptions{Mode: rpc.CheckRequest_AutonamingOptions_DISABLE}
	if got := failedPaths(ok(s.Check(t.Context(), &rpc.CheckRequest{Urn: boxURN, Autonaming: off}))(t)); !slices.Equal(got, []string{"name"}) {
		t.Errorf("with auto-naming off, the failures are at %v", got)
	}
}

func TestMadeUpNamesFitTheirField(t *testing.T) {
	for _, limits := range []resource.Limits{
		{MaxSize: new(4)}, {MaxSize: new(8)}, {MaxSize: new(14)}, {MinSize: new(40)},
		{Pattern: `^[a-z0-9-]+$`}, {Pattern: `^\w+$`}, {Pattern: `^[a-z][a-z0-9]*$`, MaxSize: new(12)},
	} {
		field := &resource.Field{Type: resource.Type{Limits: limits}}
		for _, urn := range []string{boxURN, boxURN + " 日本", boxURN + strings.Repeat("x", 300)} {
			first, second := nameFor(urn, field, 0), nameFor(urn, field, 1)
			if violations := field.Type.Validate(first); len(violations) > 0 || first.Equal(second) {
				t.Errorf("%s, then %s: %v", first, second, violations)
			}
		}
	}
}

func TestConfiguration(t *testing.T) {
	s, _ := configured(t)
	checked := ok(s.CheckConfig(t.Context(), &rpc.CheckRequest{News: props(`{"version": "1.0.0", "key": "k", "retries": "3", "town": "7"}`)}))(t)
	if got, want := fromWire(checked.GetInputs()).String(), `{key: (secret), retries: "3", town: "7", version: "1.0.0"}`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	checked = ok(s.CheckConfig(t.Context(), &rpc.CheckRequest{News: props(`{"retries": "many", "village": "a"}`)}))(t)
	if got := failedPaths(checked); !slices.Equal(got, []string{"retries", "village"}) {
		t.Errorf("failures at %v", got)
	}

	checked = ok(s.CheckConfig(t.Context(), &rpc.CheckRequest{Olds: props(`{"town": "a"}`), News: propsWith(`{}`, "key", resource.Unknown())}))(t)
	if got := fromWire(checked.GetInputs()).Get("town").AsString(); got != "a" {
		t.Errorf("a preview with an unknown key has the town %q", got)
	}

	for _, test := range []struct {
		olds, news      string
		diffs, replaces []string
	}{
		{`{"town": "a", "retries": "3", "version": "1"}`, `{"town": "a", "retries": 3, "version": "1"}`, nil, nil},
		{`{"town": "a", "version": "1"}`, `{"town": "a", "version": "2"}`, []string{"version"}, nil},
		{`{"town": "a", "key": "1"}`, `{"town": "a", "key": "2"}`, []string{"key"}, nil},
		{`{"town": "a"}`, `{"town": "b"}`, []string{"town"}, []string{"town"}},
		{`{}`, `{"town": "b"}`, []string{"town"}, nil},
	} {
		diff := ok(s.DiffConfig(t.Context(), &rpc.DiffRequest{OldInputs: props(test.olds), News: props(test.news)}))(t)
		if !slices.Equal(diff.GetDiffs(), test.diffs) || !slices.Equal(diff.GetReplaces(), test.replaces) {
			t.Errorf("%s to %s: %v", test.olds, test.news, diff)
		}
	}
}
