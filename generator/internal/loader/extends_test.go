package loader

import (
	"strings"
	"testing"

	"github.com/facetgen/facet/internal/testkit/foldertest"
)

func TestSeveralBases(t *testing.T) {
	const settings = "{facet: 1, provider: test, version: 1}"
	for extends, want := range map[string]struct{ fields, warning string }{
		"[left, right]":              {"right top", "right is used"},
		"[right, left]":              {"left top", "left is used"},
		"[left, left]":               {"left top", ""},
		"[wider, taller]":            {"left wide tall top", ""},
		"[wider, right, taller]":     {"left wide tall top", "left is used"},
		"[wider, taller, right]":     {"right top", "right is used"},
		"[wider, builtin:aws, left]": {"left wide top", ""},
	} {
		with := func(field string) string { return "{resource: a.B, fields: {" + field + ": {type: string}}}" }
		_, resources, diags := LoadAll(foldertest.Write(t, t.TempDir(), foldertest.Files{
			"provider.yaml": "extends: " + extends, "b.yaml": with("top"),
			"left/provider.yaml": settings, "left/b.yaml": with("left"),
			"right/provider.yaml": settings, "right/b.yaml": with("right"),
			"wider/provider.yaml": "extends: ../left", "wider/b.yaml": with("wide"),
			"taller/provider.yaml": "extends: ../left", "taller/b.yaml": with("tall"),
		}))
		if diags.HasErrors() {
			t.Fatal(extends, diags)
		}
		if got := strings.Join(resources[0].Spec.FieldNames(), " "); got != want.fields {
			t.Errorf("%s: the fields are %s, want %s", extends, got, want.fields)
		}
		if (want.warning == "") != (len(diags) == 0) || len(diags) > 0 && !strings.Contains(diags[0].Message, want.warning) {
			t.Errorf("%s: got %v, want the warning %q", extends, diags, want.warning)
		}
	}
}

func TestAnImportTakesThePlaceOfABundledKind(t *testing.T) {
	_, resources, diags := LoadAll(foldertest.Write(t, t.TempDir(), foldertest.Files{
		"provider.yaml": "extends: builtin:aws",
		"ecs/service.yaml": "resource: ecs.Service\nimportedFrom: AWS::ECS::Service\n" +
			"api: {driver: cloudcontrol, type: AWS::ECS::Service, identifier: [serviceName]}\nfields: {serviceName: {type: string, immutable: true}}\n",
	}))
	if len(diags) != 1 || diags[0].ID != "replaced-resource" {
		t.Fatal(diags)
	}
	for _, r := range resources {
		if r.Name == "ecs.Service" && len(r.Spec.Fields) != 1 {
			t.Errorf("the fields are %v", r.Spec.FieldNames())
		}
	}
}

func TestALayersFileReplacesAReplaceableKind(t *testing.T) {
	const own = "resource: ecs.Cluster\nfields: {size: {type: string, api: false, immutable: true}}\n"
	for file, want := range map[string]struct {
		hasName bool
		hint    string
	}{
		own + "overlay: true\n": {true, ""},
		own:                     {false, "overlay: true"},
		own + "api: {driver: cloudcontrol, type: AWS::ECS::Cluster, identifier: [size]}\n": {false, ""},
	} {
		if !want.hasName {
			file = strings.Replace(file, "api: false, ", "", 1)
		}
		_, resources, diags := LoadAll(foldertest.Write(t, t.TempDir(), foldertest.Files{"provider.yaml": "extends: builtin:aws", "cluster.yaml": file}))
		if (want.hint == "") != (len(diags) == 0) || len(diags) > 0 && !strings.Contains(diags[0].Hint, want.hint) {
			t.Errorf("%sgives %v", file, diags)
		}
		for _, r := range resources {
			if r.Name == "ecs.Cluster" && (r.Spec.Field("size") == nil || (r.Spec.Field("name") != nil) != want.hasName) {
				t.Errorf("%sgives the fields %v", file, r.Spec.FieldNames())
			}
			if r.Name == "ecs.Service" && (r.Spec.Field("cluster").Refers.To != "") != want.hasName {
				t.Errorf("%sleaves the service's reference as %+v", file, r.Spec.Field("cluster").Refers)
			}
		}
	}
}

func TestALayersDescriptionDoesNotBreakABundledKind(t *testing.T) {
	_, _, diags := LoadAll(foldertest.Write(t, t.TempDir(), foldertest.Files{
		"provider.yaml": "extends: builtin:aws",
		"ecs.sdk.json":  `{"package": "example.com/ecs", "operations": ["CreateCluster"], "structs": {"CreateClusterInput": {}}}`,
	}))
	if len(diags) > 0 {
		t.Error(diags)
	}
}

func TestAReplaceableKindGivesUpItsNames(t *testing.T) {
	const fields = ", fields: {size: {type: string}}}"
	const thing = "{resource: own.Thing, "
	for file, leftOut := range map[string]string{
		thing + "kubeform: {kind: EcsCluster}" + fields:                            "ecs.Cluster",
		thing + "kubeform: {kind: ECSCluster}" + fields:                            "ecs.Cluster",
		thing + "kubeform: {shortNames: [ec2launchtemplates]}" + fields:            "ec2.LaunchTemplate",
		thing + "go: {package: ecs, name: ClusterSpec}" + fields:                   "ecs.Cluster",
		thing + "pulumi: {module: ecs, name: TaskDefinitionArgs}" + fields:         "ecs.TaskDefinition",
		"{resource: ecs.NewCluster" + fields:                                       "ecs.Cluster",
		"{resource: e.CsCluster" + fields:                                          "ecs.Cluster",
		"{resource: ecs.Task, fields: {definition: {type: string, enum: [a, b]}}}": "ecs.TaskDefinition",
		"{resource: ecs.Service, kubeform: {shortNames: [ecscluster]}}":            "ecs.Cluster",
		"{resource: ecs.TaskSet" + fields:                                          "",
	} {
		s, diags := Open(foldertest.Write(t, t.TempDir(), foldertest.Files{"provider.yaml": "extends: builtin:aws", "own.yaml": file}))
		for _, name := range []string{"ecs.Cluster", "ecs.TaskDefinition", "ec2.LaunchTemplate"} {
			if s.hasResource(name) == (name == leftOut) || strings.Contains(diags.Text(), name+" of builtin:aws is left out") != (name == leftOut) {
				t.Errorf("%s: has %s: %t\n%s", file, name, s.hasResource(name), diags.Text())
			}
		}
	}
}

func TestOnlyAnUnchangedReplaceableKindIsLeftOut(t *testing.T) {
	for _, c := range []struct{ kind, overlay, want string }{
		{"EcsService", "", "name-clash"},
		{"EcsCluster", "", "replaced-resource"},
		{"EcsCluster", "description: Wanted.", "name-clash"},
		{"EcsCluster", "kubeform: {kind: BundledCluster}", ""},
	} {
		files := foldertest.Files{"provider.yaml": "extends: builtin:aws", "own.yaml": "{resource: own.Thing, fields: {size: {type: string}}, kubeform: {kind: " + c.kind + "}}"}
		if c.overlay != "" {
			files["cluster.yaml"] = "{resource: ecs.Cluster, overlay: true, " + c.overlay + "}"
		}
		if _, _, diags := LoadAll(foldertest.Write(t, t.TempDir(), files)); (c.want == "") != (len(diags) == 0) || len(diags) > 0 && diags[0].ID != c.want {
			t.Errorf("%+v: %s", c, diags.Text())
		}
	}
}

func TestAClashOfShortNamesNamesThatKey(t *testing.T) {
	const rest = ", fields: {size: {type: string}}, kubeform: {shortNames: [x]}}"
	_, _, diags := LoadAll(foldertest.Write(t, t.TempDir(), foldertest.Files{
		"provider.yaml": "{facet: 1, provider: own, version: 0.1.0}", "a.yaml": "{resource: own.A" + rest, "b.yaml": "{resource: own.B" + rest,
	}))
	if len(diags) != 1 || !strings.Contains(diags[0].Hint, "shortNames") {
		t.Errorf("got %q", diags.Text())
	}
}
