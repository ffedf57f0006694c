package pulumisdk_test

import (
	"strings"
	"testing"

	"github.com/facetgen/facet/generator/internal/loader"
	"github.com/facetgen/facet/generator/internal/target"
	"github.com/facetgen/facet/generator/internal/target/pulumisdk"
)

func TestSDKs(t *testing.T) {
	provider, resources, diags := loader.LoadAll("../../../../golden/testdata/schemas/library")
	if diags.HasErrors() {
		t.Fatal(diags)
	}
	// Each SDK is a package of its own, and spells ${deviceId} in its own way.
	for language, test := range map[string]struct {
		create func(target.Env) (target.Target, error)
		want   map[string]string
	}{
		"go": {pulumisdk.NewGo, map[string]string{
			"go.mod":                       "module example.com/out/pulumi/sdk/go\n",
			"library/stock/pulumiTypes.go": "in place of DeviceId.",
		}},
		"nodejs": {pulumisdk.NewNodeJS, map[string]string{
			"package.json":   `"version": "1.2.0"`,
			"types/input.ts": "deviceId.",
		}},
		"python": {pulumisdk.NewPython, map[string]string{
			"pyproject.toml":                  `version = "1.2.0"`,
			"pulumi_library/stock/_inputs.py": "device_id.",
		}},
	} {
		t.Run(language, func(t *testing.T) {
			sdk, _ := test.create(target.Env{Provider: provider, ImportPath: "example.com/out"})
			var parts []target.Part
			for _, r := range resources {
				unit, err := sdk.Resource(r)
				if err != nil {
					t.Fatal(err)
				}
				parts = append(parts, target.Part{Names: r.Names, Data: unit.Part})
			}
			unit, err := sdk.Provider(parts)
			if err != nil {
				t.Fatal(err)
			}
			files := map[string]string{}
			for _, file := range unit.Files {
				files[file.Path] = string(file.Data)
				if strings.Contains(string(file.Data), "{{% ref") {
					t.Errorf("%s holds a reference that was not spelled out", file.Path)
				}
			}
			for name, want := range test.want {
				if !strings.Contains(files["pulumi/sdk/"+language+"/"+name], want) {
					t.Errorf("%s lacks %q", name, want)
				}
			}
		})
	}
}
