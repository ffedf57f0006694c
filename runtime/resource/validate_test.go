package resource_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/facetgen/facet/runtime/resource"
)

var shelf = resource.Link(&resource.Descriptor{
	Name: "stock.Shelf",
	Spec: &resource.Object{
		Fields: []*resource.Field{
			{Name: "name", Required: true, Type: resource.Type{Limits: resource.Limits{MaxSize: new(3), Pattern: `^\pL*$`}}},
			{Name: "mode", Type: resource.Type{Enum: []string{"fixed", "elastic"}, Aliases: map[string]string{"stretchy": "elastic"}}},
			{Name: "size", Type: resource.Type{Kind: resource.TypeInteger, Limits: resource.Limits{Minimum: new(0.0), Int32: true}}},
			{Name: "code", Sensitive: true, Type: resource.Type{Enum: []string{"open"}}},
			{Name: "opens", Type: resource.Type{Kind: resource.TypeTimestamp}},
			{Name: "genres", Type: resource.Type{Kind: resource.TypeSet, Items: &resource.Type{}}},
			{Name: "labels", Type: resource.Type{Kind: resource.TypeMap, Items: &resource.Type{}, Limits: resource.Limits{MaxSize: new(1)}}},
			{Name: "sensor", Type: resource.Type{Kind: resource.TypeObject, Ref: "Sensor"}},
		},
		Rules: []resource.Rule{{
			ID: "no-id", Text: "${sensor.deviceId} must not be set.", Field: "sensor",
			Holds: resource.Expr{Op: resource.OpNot, Args: []resource.Expr{{Op: resource.OpPresent, Path: []string{"sensor", "deviceId"}}}},
		}},
	},
	Types: map[string]*resource.Object{"Sensor": {Fields: []*resource.Field{
		{Name: "deviceId", Kube: "deviceID"},
		{Name: "backups", Kube: "backup", Type: resource.Type{Kind: resource.TypeList, Items: &resource.Type{Kind: resource.TypeObject, Ref: "Sensor"}}},
	}}},
})

func summary(violations []resource.Violation) string {
	var parts []string
	for _, v := range violations {
		parts = append(parts, v.Path.String()+":"+v.Rule)
	}
	return strings.Join(parts, " ")
}

func TestValidate(t *testing.T) {
	for spec, want := range map[string]string{
		`{"name": "ééé", "mode": "stretchy", "size": 0, "genres": [], "labels": {"a": "", "b": null}, "opens": null}`: "",
		`{"name": null}`:                                         "name:required",
		`{"name": "abc1"}`:                                       "name:maxLength name:pattern",
		`{"name": "", "mode": "", "nope": 1}`:                    "mode:enum nope:unknown-field",
		`{"name": "", "size": 1.5}`:                              "size:type",
		`{"name": "", "size": 2147483648}`:                       "size:maximum",
		`{"name": "", "size": -1}`:                               "size:minimum",
		`{"name": "", "opens": "2030-02-30T00:00:00Z"}`:          "opens:type",
		`{"name": "", "opens": "2030-01-30T1:00:00Z"}`:           "opens:type",
		`{"name": "", "genres": ["a", "a", null]}`:               "genres[1]:uniqueItems genres[2]:type",
		`{"name": "", "labels": {"a.b": 1, "c": ""}}`:            `labels["a.b"]:type labels:maxProperties`,
		`{"name": "", "sensor": {"deviceId": ""}}`:               "sensor:no-id",
		`{"name": "", "sensor": {"backups": [{"deviceId": 1}]}}`: "sensor.backups[0].deviceId:type",
		`[]`: ":type",
	} {
		if got := summary(shelf.Spec.Validate(resource.MustJSON(spec))); got != want {
			t.Errorf("%s: got %q, want %q", spec, got, want)
		}
	}
}

func TestUnknownValuesPass(t *testing.T) {
	spec := resource.Map(map[string]resource.Value{"name": resource.Unknown(), "sensor": resource.Unknown()})
	if err := shelf.Validate(spec); err != nil {
		t.Error(err)
	}
}

func TestMessagesHideSensitiveValues(t *testing.T) {
	err := shelf.Validate(resource.MustJSON(`{"name": "", "code": "hunter2"}`))
	if err == nil || strings.Contains(err.Error(), "hunter2") {
		t.Errorf("got %v", err)
	}
}

func TestKubeformBlocks(t *testing.T) {
	canonical := resource.MustJSON(`{"name": "a", "sensor": {"backups": [{"deviceId": "x"}]}}`)
	exported := shelf.Spec.Export(resource.Kubeform, canonical)
	if exported.String() != `{name: "a", sensor: [{backup: [{deviceID: "x"}]}]}` {
		t.Errorf("exported as %s", exported)
	}
	if back, violations := shelf.Spec.Check(resource.Kubeform, exported); !back.Equal(canonical) || violations != nil {
		t.Errorf("imported as %s, %v", back, violations)
	}
	for spec, want := range map[string]string{
		`{"name": "", "sensor": []}`:                  "",
		`{"name": "", "sensor": {}}`:                  "sensor:type",
		`{"name": "", "sensor": [{}, {}]}`:            "sensor:type",
		`{"name": "", "sensor": [null]}`:              "sensor[0]:type",
		`{"name": "", "sensor": [{"deviceId": "x"}]}`: "sensor[0].deviceId:unknown-field",
	} {
		if _, violations := shelf.Spec.Check(resource.Kubeform, resource.MustJSON(spec)); summary(violations) != want {
			t.Errorf("%s: got %q, want %q", spec, summary(violations), want)
		}
	}
}

func TestImportPath(t *testing.T) {
	for text, want := range map[string]string{
		"sensor[0].deviceID":        "sensor.deviceId",
		"sensor.backup[*].deviceID": "sensor.backups[*].deviceId",
		`labels["a.b"]`:             `labels["a.b"]`,
		"sensor.deviceId":           "",
		"genres.x":                  "",
		"":                          "",
	} {
		if path, err := shelf.Spec.ImportPath(resource.Kubeform, text); path.String() != want || (err != nil) != (want == "") {
			t.Errorf("%s: got %q, %v", text, path, err)
		}
	}
}

func TestNormalize(t *testing.T) {
	spec := resource.MustJSON(`{"mode": "stretchy", "opens": "2030-01-01T01:00:00+01:00", "size": null, "labels": {"a": null}, "code": "open"}`)
	const want = `{code: (secret), labels: {}, mode: "elastic", opens: "2030-01-01T00:00:00Z"}`
	if got := shelf.Spec.Normalize(spec); got.String() != want {
		t.Errorf("got %s", got)
	}
}

func ExampleObject_Check() {
	manifest := resource.MustJSON(`{"name": "maps", "sensor": [{"deviceID": "sn-17"}]}`)
	_, violations := shelf.Spec.Check(resource.Kubeform, manifest)
	for _, violation := range violations {
		fmt.Println(violation)
	}
	// Output:
	// name: must have at most 3 characters, not 4 [maxLength]
	// sensor: sensor[0].deviceID must not be set. [no-id]
}
