package plan_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/facetgen/facet/runtime/internal/plan"
	"github.com/facetgen/facet/runtime/lifecycle"
	"github.com/facetgen/facet/runtime/resource"
)

func js(text string) resource.Value {
	if text == "" {
		return resource.Value{}
	}
	return resource.MustJSON(text)
}

func object(fields ...*resource.Field) resource.Type {
	return resource.Type{Kind: resource.TypeObject, Object: &resource.Object{Fields: fields}}
}

func of(kind resource.TypeKind, items resource.Type) resource.Type {
	return resource.Type{Kind: kind, Items: &items}
}

func present(name string) resource.Expr {
	return resource.Expr{Op: resource.OpPresent, Path: []string{name}}
}

var (
	text    = resource.Type{}
	entry   = object(&resource.Field{Name: "key"}, &resource.Field{Name: "value"})
	verdict = object(&resource.Field{Name: "note"})
	gate    = &resource.Descriptor{Spec: &resource.Object{
		Fields: []*resource.Field{
			{Name: "title"},
			{Name: "family", Immutable: true},
			{Name: "pin", Sensitive: true},
			{Name: "vault", Sensitive: true, Type: of(resource.TypeMap, text)},
			{Name: "zones", Immutable: true, Type: of(resource.TypeList, text)},
			{Name: "hosts", Type: of(resource.TypeList, text)},
			{Name: "options", Type: of(resource.TypeList, entry)},
			{Name: "claims", Immutable: true, Type: of(resource.TypeList, entry)},
			{Name: "document", Type: resource.Type{Kind: resource.TypeJSON}},
			{Name: "action", Type: object(&resource.Field{Name: "allow", Type: verdict}, &resource.Field{Name: "block", Type: verdict})},
			{Name: "match", Type: object(&resource.Field{Name: "word"}, &resource.Field{Name: "wordBase64"})},
			{Name: "store", Type: object(&resource.Field{Name: "engine", Immutable: true}, &resource.Field{Name: "size"})},
			{Name: "disks", Type: of(resource.TypeList, object(
				&resource.Field{Name: "kind", Immutable: true}, &resource.Field{Name: "size"}, &resource.Field{Name: "seed", WriteOnly: true},
			))},
			{Name: "gateway"}, {Name: "peer"},
			{Name: "tags", Type: of(resource.TypeList, entry)},
		},
		Rules: []resource.Rule{{Holds: resource.Expr{Op: resource.OpCount, Max: new(1.0), Args: []resource.Expr{present("gateway"), present("peer")}}}},
	}}
)

// generic is the comparer of a driver that serves any type.
type generic struct{}

func (generic) Same(resource.Path, resource.Value, resource.Value) bool       { return false }
func (generic) SurelySame(resource.Path, resource.Value, resource.Value) bool { return false }

func planner(tags plan.TagOptions) *plan.Planner {
	return plan.New(gate, lifecycle.Traits{Tags: "tags"}, generic{}, tags)
}

// summary shows each change by its path, with ! for a replacement and ? for a doubt, and a withheld one in brackets.
func summary(d plan.Difference) string {
	var words []string
	for _, change := range d.Changes {
		word := change.Path.String()
		if change.Replace {
			word += "!"
		}
		if slices.ContainsFunc(d.Doubtful, change.Path.Covers) {
			word += "?"
		}
		words = append(words, word)
	}
	for _, change := range d.Withheld {
		words = append(words, "("+change.Path.String()+")")
	}
	return strings.Join(words, " ")
}

const (
	one   = `{"key": "a", "value": "1"}`
	two   = `{"key": "b", "value": "2"}`
	three = `{"key": "c", "value": "3"}`
)

func list(name string, entries ...string) string {
	return fmt.Sprintf(`{%q: [%s]}`, name, strings.Join(entries, ", "))
}

func policy(statement string) string { return `{"document": {"Statement": ` + statement + `}}` }

func TestDiff(t *testing.T) {
	// With applied there is a record, of a write that the cloud answered with answered.
	for name, tc := range map[string]struct{ applied, answered, spec, live, want string }{
		"another alternative":      {spec: `{"action": {"block": {}}}`, live: `{"action": {"allow": {}}}`, want: "action.block? action.allow"},
		"one with content":         {spec: `{"action": {"block": {"note": "b"}}}`, live: `{"action": {"allow": {"note": "a"}}}`, want: "action.block action.allow"},
		"no alternative is chosen": {spec: `{"action": {"block": {}}}`, live: `{"action": {"allow": {}, "block": {}}}`},
		"an alternative by a rule": {spec: `{"peer": "p"}`, live: `{"gateway": "g", "title": "t"}`, want: "peer gateway"},

		"added entries":           {spec: list("options", one), live: list("options", two, one)},
		"a changed entry":         {spec: list("options", one), live: list("options", two, `{"key": "a", "value": "9"}`), want: "options"},
		"an empty list clears":    {spec: list("options"), live: list("options", one), want: "options?"},
		"added immutable entries": {spec: list("claims", one), live: list("claims", one, two), want: "(claims)"},
		"another's tag":           {spec: list("tags", one), live: list("tags", one, two), want: "tags?"},

		"a number in quotes": {spec: `{"document": {"n": 4, "b": true}}`, live: `{"document": "{\"n\": \"4\", \"b\": \"true\"}"}`},
		"a list is no value": {spec: `{"document": {"n": ["x"]}}`, live: `{"document": {"n": "x"}}`, want: "document?"},
		"an equivalent policy": {
			spec: policy(`{"Effect": "Allow", "Action": ["b", "a"], "Principal": {"AWS": "111111111111"}, "Condition": {"Bool": {"k": false}}}`),
			live: policy(`[{"Sid": "", "Effect": "Allow", "Action": ["a", "b"], "Principal": {"AWS": ["arn:aws:iam::111111111111:root"]}, "Condition": {"Bool": {"k": "false"}}}]`),
		},
		"a wider policy": {spec: policy(`{"Effect": "Allow", "Action": "a"}`), live: policy(`{"Effect": "Allow", "Action": ["a", "b"]}`), want: "document?"},

		"a doubtful value":           {spec: `{"title": "Web"}`, live: `{"title": "web"}`, want: "title?"},
		"a doubtful immutable one":   {spec: `{"family": "Web", "zones": ["a", "b"]}`, live: `{"family": "web", "zones": ["b", "a"]}`, want: "(family) (zones)"},
		"an unreported one":          {spec: `{"family": "web"}`, live: `{}`, want: "(family)"},
		"a plainly different one":    {spec: `{"family": "web"}`, live: `{"family": "db"}`, want: "family!"},
		"a change beside a doubtful": {spec: `{"disks": [{"kind": "SSD", "size": "2"}]}`, live: `{"disks": [{"kind": "ssd", "size": "1"}]}`, want: "disks"},

		"a removed empty object":  {applied: `{"action": {"block": {}}}`, answered: `{"action": {"block": {}}}`, spec: `{"action": {}}`, want: "action.block"},
		"the answer":              {applied: `{"family": "Web", "title": "a"}`, answered: `{"family": "web", "title": "other"}`},
		"a missing answer":        {applied: `{"store": {"engine": "e"}}`, answered: `{}`},
		"the cloud's own fields":  {applied: `{"disks": [{"kind": "A"}]}`, answered: `{"disks": [{"kind": "a", "size": "1"}]}`, live: `{"disks": [{"kind": "a", "size": "2"}]}`},
		"the cloud's own entries": {applied: list("options", one), answered: list("options", two, one), live: list("options", one, `{"key": "b", "value": "9"}`)},
		"someone's entry":         {applied: list("options", one), answered: list("options", one), live: list("options", one, two), want: "options?"},
		"a removed entry":         {applied: list("options", one, two), answered: list("options", one, two, three), spec: list("options", one), want: "options?"},
		"a declared entry":        {applied: list("options", one), answered: list("options", one, two, three), spec: list("options", one, two)},
		"drift from the answer":   {applied: `{"title": "Web"}`, answered: `{"title": "web"}`, live: `{"title": "WEB"}`, want: "title?"},
		"immutable drift":         {applied: `{"family": "web"}`, answered: `{"family": "web"}`, live: `{"family": "db"}`, want: "(family)"},
		"the user's case":         {applied: `{"family": "Web"}`, answered: `{"family": "web"}`, spec: `{"family": "WEB"}`, want: "family!?"},
		"the user's quotes":       {applied: `{"document": {"n": 4}}`, answered: `{"document": {"n": 4}}`, spec: `{"document": {"n": "4"}}`, want: "document?"},
		"declaring the cloud's":   {applied: `{}`, answered: `{"family": "web"}`, spec: `{"family": "Web"}`, want: "(family)"},
		"a change beside an answer": {
			applied: `{"disks": [{"kind": "fast", "size": "1"}]}`, answered: `{"disks": [{"kind": "ssd", "size": "1"}]}`,
			spec: `{"disks": [{"kind": "fast", "size": "2"}]}`, want: "disks",
		},
		"a write-only value beside an answer": {
			applied: `{"disks": [{"kind": "SSD", "seed": "1"}]}`, answered: `{"disks": [{"kind": "ssd"}]}`,
			spec: `{"disks": [{"kind": "SSD", "seed": "2"}]}`, want: "disks?",
		},
	} {
		t.Run(name, func(t *testing.T) {
			p := planner(plan.TagOptions{})
			in, live := plan.Input{Spec: js(tc.spec), Previous: js(tc.applied), Applied: js(tc.applied)}, js(tc.live)
			if tc.applied != "" {
				in.Answers = p.Answers(plan.Input{Spec: in.Applied}, js(tc.answered))
			}
			if tc.spec == "" {
				in.Spec = in.Applied
			}
			if tc.live == "" {
				live = js(tc.answered)
			}
			got := p.Diff(in, live)
			if summary(got) != tc.want {
				t.Errorf("got %q, want %q", summary(got), tc.want)
			}
			for i, change := range got.Withheld {
				for _, part := range []string{"${" + change.Path.String() + "}", change.New.String(), "--replace"} {
					if !strings.Contains(got.Warnings[i], part) {
						t.Errorf("the warning %q lacks %s", got.Warnings[i], part)
					}
				}
			}
		})
	}
}

func TestWhichTextsAreDoubtful(t *testing.T) {
	key := "ssh-ed25519 " + strings.Repeat("A", 68)
	doubtful := [][2]string{
		{"MySQL8.4", "mysql8.4"}, {"West US", "westus"}, {"#FF0000", "ff0000"}, {"example.com", "example.com."}, {"0.50", "0.5"},
		{"8.0", "8.0.35"}, {"role", "arn:aws:iam::1:role/path/role"}, {"arn:aws:lambda:r:1:function:fn", "fn"}, {"latest", "1.4.0"},
		{"app:latest", "app:7"}, {"alias/data", "arn:aws:kms:r:1:key/f989c1f9-fd8b-4a78-a71d-a69a1e096af1"}, {"default", "sg-0ba527d158588a09f"},
		{"2001:0db8::/64", "2001:db8::/64"}, {"2030-01-02", "2030-01-02T00:00:00Z"}, {key + " me@home", key + " pair\n"}, {"a b", "YSBi"}, {"word", "****"},
		{"b, a", "a,b"}, {"2 GB", "2048"}, {"PT1H", "PT60M"}, {"6", "tcp"}, {"*.example.com", `\052.example.com.`}, {"b: 1\na:\n- x", `{"a":["x"],"b":1}`},
	}
	plain := [][2]string{
		{"web2", "web"}, {"web", "web2"}, {"web-2", "web"}, {"8.0", "8.4.0"}, {"10.1.11.0/24", "10.11.1.0/24"}, {"app:latest", "other:7"},
		{"a", "arn:aws:iam::1:role/b"}, {"arn:aws:iam::1:role/a", "arn:aws:iam::2:role/a"}, {"sg-0ba527d158588a09e", "sg-0ba527d158588a09f"},
		{key + "B me", key + " me"}, {"2030-01-02", "2030-01-03T00:00:00Z"}, {"", "a"}, {"2 GB", "4096"}, {"1", "60"}, {"10.0.1.0", "10.1.0.0"},
	}
	for want, cases := range map[string][][2]string{"(family)": doubtful, "family!": plain} {
		for _, texts := range cases {
			family := func(text string) resource.Value { return resource.Value{}.With("family", resource.String(text)) }
			if got := summary(planner(plan.TagOptions{}).Diff(plan.Input{Spec: family(texts[0])}, family(texts[1]))); got != want {
				t.Errorf("%q against %q: got %q, want %q", texts[0], texts[1], got, want)
			}
		}
	}
}

func TestAnExactDriverLeavesNoDoubt(t *testing.T) {
	p := plan.New(gate, lifecycle.Traits{}, nil, plan.TagOptions{})
	p.Exact = true
	if got := summary(p.Diff(plan.Input{Spec: js(`{"family": "Web", "action": {}}`)}, js(`{"family": "web"}`))); got != "family!" {
		t.Errorf("got %q", got)
	}
}

// Records hold this form.
type shuffling struct{ generic }

func (shuffling) MayShuffleLists() bool { return true }

func TestAListThatTheCloudRebuildsMayBeShuffled(t *testing.T) {
	p, spec := plan.New(gate, lifecycle.Traits{}, shuffling{}, plan.TagOptions{}), js(`{"zones": ["a", "b"]}`)
	for _, c := range []struct{ answered, live, want string }{
		{`["a", "c", "b"]`, `["c", "b", "a"]`, ""}, {`["a", "c", "b"]`, `["d", "b", "a"]`, "(zones)"}, {`["a", "b"]`, `["b", "a"]`, "(zones)"},
	} {
		in := plan.Input{Spec: spec, Previous: spec, Applied: spec, Answers: p.Answers(plan.Input{Spec: spec}, js(`{"zones": `+c.answered+`}`))}
		if got := summary(p.Diff(in, js(`{"zones": `+c.live+`}`))); got != c.want {
			t.Errorf("%s after the answer %s: got %q, want %q", c.live, c.answered, got, c.want)
		}
	}
}

func TestAnswersKeepTheirFormAndHideSecrets(t *testing.T) {
	spec := gate.Spec.Normalize(js(`{"title": "Web", "family": "f", "pin": "A", "vault": {"Door": "x"}, "store": {"engine": "E", "size": "1"}}`))
	live := gate.Spec.Normalize(js(`{"title": "web", "pin": "a", "vault": {"door": "x"}, "store": {"engine": "e", "size": "1"}, "peer": "p"}`))
	const want = `{family: {}, pin: {read: (secret)}, store.engine: {read: "e"}, title: {read: "web"}, vault: {read: (secret)}}`
	if got := planner(plan.TagOptions{}).Answers(plan.Input{Spec: spec}, live).String(); got != want {
		t.Errorf("got %s", got)
	}
}

func TestAnAnswerDoesNotHideNewDefaultTags(t *testing.T) {
	spec, live := js(`{}`), js(list("tags", `{"key": "env", "value": "dev"}`))
	before, after := plan.TagOptions{DefaultTags: map[string]string{"env": "Dev"}}, plan.TagOptions{DefaultTags: map[string]string{"env": "prod"}}
	in := plan.Input{Spec: spec, Applied: spec, Answers: planner(before).Answers(plan.Input{Spec: spec}, live)}
	if same, other := summary(planner(before).Diff(in, live)), summary(planner(after).Diff(in, live)); same != "" || other != "tags" {
		t.Errorf("got %q and %q", same, other)
	}
}

// update returns what an update would send, with a record of applied and its answer.
func update(p *plan.Planner, applied, spec, reported resource.Value) lifecycle.UpdateRequest {
	live := p.Tags.Hide(reported)
	d := p.Diff(plan.Input{Spec: spec, Previous: applied, Applied: applied, Answers: p.Answers(plan.Input{Spec: applied}, live)}, live)
	return p.UpdateRequest(&lifecycle.Plan{Changes: d.Changes, Live: &lifecycle.Live{Spec: live}}, &lifecycle.Live{Spec: reported}, d.Want, nil, plan.Marks{Owner: "me"})
}

func TestWhatAnUpdateSends(t *testing.T) {
	for name, tc := range map[string]struct{ applied, spec, live, want string }{
		"the cloud's spelling of an immutable value": {
			`{"store": {"engine": "E", "size": "1"}}`, `{"store": {"engine": "E", "size": "2"}}`,
			`{"store": {"engine": "e", "size": "1"}}`, `{"store": {"engine": "e", "size": "2"}}`,
		},
		"what a read masks or leaves out": {
			`{"peer": "p", "hosts": ["h"]}`, `{"peer": "p", "hosts": ["h"], "title": "t"}`, `{"peer": "***"}`, `{"peer": "p", "hosts": ["h"], "title": "t"}`,
		},
		"the changed twin": {
			`{"match": {"word": "a"}}`, `{"match": {"word": "b"}}`, `{"match": {"word": "a", "wordBase64": "YQ=="}}`, `{"match": {"word": "b"}}`,
		},
		"the declared twin": {
			`{"match": {"wordBase64": "YQ=="}}`, `{"match": {"wordBase64": "YQ=="}, "title": "t"}`,
			`{"match": {"word": "a", "wordBase64": "YQ=="}}`, `{"match": {"wordBase64": "YQ=="}, "title": "t"}`,
		},
	} {
		if got := update(planner(plan.TagOptions{NoOwnerTag: true}), js(tc.applied), js(tc.spec), js(tc.live)).Spec; !got.Equal(js(tc.want)) {
			t.Errorf("%s: sent %v, want %s", name, got, tc.want)
		}
	}
}

func TestIgnoredTags(t *testing.T) {
	const theirs, billed = `{"key": "scan", "value": "x"}`, `{"key": "cost/centre", "value": "x"}`
	p := planner(plan.TagOptions{IgnoreTags: []string{"scan"}, IgnoreTagPrefixes: []string{"cost/", ""}})
	reported := js(list("tags", one, theirs, billed))
	if got := p.Tags.Hide(reported); !got.Equal(js(list("tags", one))) {
		t.Errorf("reported %v", got)
	}
	sent := update(p, js(list("tags", one)), js(list("tags", two)), reported)
	if want := js(list("tags", two, billed, `{"key": "facet:owner", "value": "me"}`, theirs)); !sent.Spec.Equal(want) || !slices.Equal(sent.RemoveTags, []string{"a"}) {
		t.Errorf("sent %v, and removed %v", sent.Spec, sent.RemoveTags)
	}
	if err := p.Tags.Check(js(list("tags", theirs))); err == nil {
		t.Error("a spec may set a tag that no plan would ever see")
	}
}

func TestWithoutTheOwnerTag(t *testing.T) {
	p := planner(plan.TagOptions{NoOwnerTag: true})
	if got := p.CreateSpec(js(`{}`), plan.Marks{Owner: "me", Origin: "here"}); got.Len() > 0 {
		t.Errorf("created %v", got)
	}
	for owner, removed := range map[string]int{"me": 0, "other": 1} {
		sent := update(p, js(`{}`), js(`{"title": "t"}`), js(list("tags", `{"key": "facet:owner", "value": "`+owner+`"}`)))
		if len(sent.SetTags) > 0 || len(sent.RemoveTags) != removed {
			t.Errorf("with the owner %s, set %v and removed %v", owner, sent.SetTags, sent.RemoveTags)
		}
	}
}

func TestInputsMendWhatAReadCannotGive(t *testing.T) {
	d := &resource.Descriptor{Spec: object(
		&resource.Field{Name: "engine", Required: true, Type: resource.Type{Enum: []string{"SPARK"}}},
		&resource.Field{Name: "role", Required: true, WriteOnly: true, Type: resource.Type{Limits: resource.Limits{Pattern: "^arn:"}}},
		&resource.Field{Name: "sources", Required: true, Type: of(resource.TypeList, object(&resource.Field{Name: "path", Required: true}))},
	).Object}
	p := plan.New(d, lifecycle.Traits{}, generic{}, plan.TagOptions{})
	spec := p.Inputs(&lifecycle.Live{Spec: js(`{"engine": "Spark"}`)})
	if err := d.Validate(spec); err != nil || len(plan.Unfilled(spec)) != 2 {
		t.Errorf("got %v: %v", spec, err)
	}
	if want := p.Diff(plan.Input{Spec: spec}, js(`{}`)).Want; !want.Equal(js(`{"engine": "SPARK"}`)) {
		t.Errorf("an update would aim at %v", want)
	}
}

func TestInputsOfARecursiveType(t *testing.T) {
	rule := resource.Type{Kind: resource.TypeObject, Ref: "Rule"}
	d := resource.Link(&resource.Descriptor{
		Spec:  object(&resource.Field{Name: "rule", Type: rule}).Object,
		Types: map[string]*resource.Object{"Rule": object(&resource.Field{Name: "not", Type: rule}, &resource.Field{Name: "all", Type: verdict}).Object},
	})
	live := js(`{"rule": {"not": {"all": {}}}}`)
	if got := plan.New(d, lifecycle.Traits{}, nil, plan.TagOptions{}).Inputs(&lifecycle.Live{Spec: live}); !got.Equal(live) {
		t.Errorf("got %v", got)
	}
}
