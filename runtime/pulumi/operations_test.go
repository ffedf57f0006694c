package pulumi

import (
	"maps"
	"testing"

	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/facetgen/facet/internal/testkit/assert"
	"github.com/facetgen/facet/runtime/resource"
)

func TestDiff(t *testing.T) {
	const stored = `{"name": "a", "slotCount": 2, "tags": {"a.b": "1"}}`
	type kinds = map[string]string
	s, _ := configured(t)
	for name, test := range map[string]struct {
		oldInputs string
		news      *structpb.Struct
		ignore    []string
		want      kinds
	}{
		"same":            {stored, props(stored), nil, kinds{}},
		"renamed field":   {stored, propsWith(stored, "slotCount", resource.Int(3)), nil, kinds{"slotCount": "UPDATE"}},
		"unknown":         {stored, propsWith(stored, "name", resource.Unknown()), nil, kinds{"name": "UPDATE_REPLACE"}},
		"removed":         {stored, props(`{"name": "a"}`), nil, kinds{`tags["a.b"]`: "DELETE"}},
		"never asked for": {`{"name": "a", "tags": {"a.b": "1"}, "__imported": true}`, props(`{"name": "a", "keep": true}`), nil, kinds{}},
		"backslash":       {stored, props(`{"name": "a", "tags": {"a.b": "1", "c.\\": "2"}}`), nil, kinds{"tags": "UPDATE"}},
		"control":         {stored, propsWith(stored, "keep", resource.Bool(true)), nil, kinds{"keep": "ADD"}},
		"now secret":      {stored, propsWith(stored, "slotCount", resource.Int(2).Secret()), nil, kinds{"slotCount": "UPDATE"}},
		"ignored":         {stored, props(`{"name": "a", "slotCount": 3, "tags": {"c": "2"}}`), []string{"slotCount", "tags.*", "nothing"}, kinds{}},
		"all ignored":     {stored, props(`{"name": "b"}`), []string{"*"}, kinds{}},
		"other release":   {`{"name": "a", "gone": 1, "__later": 2}`, props(stored), nil, kinds{}},
	} {
		t.Run(name, func(t *testing.T) {
			diff := ok(s.Diff(t.Context(), &rpc.DiffRequest{
				Urn: boxURN, Id: "1", Olds: propsWith(stored, "gone", resource.Int(1)),
				OldInputs: props(test.oldInputs), News: test.news, IgnoreChanges: test.ignore,
			}))(t)
			got := kinds{}
			for path, change := range diff.GetDetailedDiff() {
				got[path] = change.GetKind().String()
			}
			if !maps.Equal(got, test.want) || (diff.GetChanges() == rpc.DiffResponse_DIFF_NONE) != (len(got) == 0) {
				t.Errorf("got %v, %v; want %v", diff.GetChanges(), got, test.want)
			}
		})
	}
}

func TestOutputs(t *testing.T) {
	s, c := configured(t)
	inputs := propsWith(`{"name": "a", "pin": "1", "keep": true}`, "tags", resource.Map(map[string]resource.Value{"k": resource.String("v").Secret()}))
	want := func(properties *structpb.Struct, want string) {
		t.Helper()
		if got := fromWire(properties).With(noteCreated, resource.Value{}).With(noteRecord, resource.Value{}).String(); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
	want(ok(s.Create(t.Context(), &rpc.CreateRequest{Urn: boxURN, Properties: inputs, Preview: true}))(t).GetProperties(),
		`{keep: true, locks: (unknown), name: "a", pin: (secret), slotCount: (unknown), tags: (secret), tagsAll: (secret), url: (unknown)}`)
	if len(c.ids()) > 0 {
		t.Fatal("a preview created a box")
	}

	const made = `{keep: true, name: "a", pin: (secret), tags: (secret), tagsAll: (secret), url: "post://box"}`
	created := ok(s.Create(t.Context(), &rpc.CreateRequest{Urn: boxURN, Properties: inputs}))(t)
	want(created.GetProperties(), made)
	want(ok(s.Read(t.Context(), &rpc.ReadRequest{Urn: boxURN, Id: created.GetId(), Inputs: inputs, Properties: created.GetProperties()}))(t).GetProperties(), made)
	want(ok(s.Read(t.Context(), &rpc.ReadRequest{Urn: boxURN, Id: created.GetId()}))(t).GetInputs(), `{__imported: true, name: "a", tags: {k: "v"}}`)

	want(ok(s.Update(t.Context(), &rpc.UpdateRequest{
		Urn: boxURN, Id: created.GetId(), Olds: created.GetProperties(), OldInputs: inputs, Preview: true,
		News: toWire(fromWire(inputs).With("slotCount", resource.Int(4))),
	}))(t).GetProperties(), `{keep: true, name: "a", pin: (secret), slotCount: (unknown), tags: (secret), tagsAll: (secret), url: "post://box"}`)
}

func TestPluginThatWasStartedByHandServesTheNextDeployment(t *testing.T) {
	s, c := configured(t)
	ok(s.Cancel(t.Context(), nil))(t) // the end of the preview
	ok(s.Configure(t.Context(), &rpc.ConfigureRequest{}))(t)
	ok(s.Create(t.Context(), &rpc.CreateRequest{Urn: boxURN, Properties: props(`{"name": "a"}`)}))(t)
	if len(c.ids()) != 1 {
		t.Errorf("the cloud has %v", c.ids())
	}
}

func TestUpdateOfWhatIsGoneAsksForARefresh(t *testing.T) {
	s, _ := configured(t)
	_, err := s.Update(t.Context(), &rpc.UpdateRequest{Urn: boxURN, Id: "gone", News: props(`{"name": "a"}`)})
	assert.ErrorContains(t, err, "pulumi refresh")
}

func TestEngineAddressIsTheLastArgument(t *testing.T) {
	for want, args := range map[string][]string{
		"127.0.0.1:2": {"--logtostderr", "-v=9", "--tracing", "127.0.0.1:1", "127.0.0.1:2"},
		"":            {"--tracing", "127.0.0.1:1"},
	} {
		if got := engineAddress(args); got != want {
			t.Errorf("%v: got %q", args, got)
		}
	}
}
