package golden

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/facetgen/facet/generator"
	"github.com/facetgen/facet/internal/testkit/foldertest"
)

// TestFormat1Opens generates from schemas as the first release read them. They are never edited.
func TestFormat1Opens(t *testing.T) {
	const shelf = "genres keepBooks labels layout loadLimit lockCode locked mode name opensAt room sections sensor"
	for name, c := range map[string]struct{ token, inputs string }{
		"library":   {"library:stock/shelf:Shelf", "boards capacity colour " + shelf},
		"depot":     {"facet-shop:depot/crate:Crate", "build burn contents delay destination name origin owner tags width"},
		"layered":   {"library:stock/shelf:Shelf", "boards capacity costCenter " + shelf},
		"namesakes": {"facet-aws:ecs/taskDefinition:TaskDefinition", "image"},
		"recursive": {"facet-tree:flow/pipeline:Pipeline", "configuration fallback level matrix read routes write"},
	} {
		out := t.TempDir()
		_, err := generator.Generate(t.Context(), generator.Options{Schema: "testdata/format1/" + name, Out: out, ImportPath: "example.com/out"})
		foldertest.Must(t, err)
		data, err := os.ReadFile(filepath.Join(out, "pulumi", "schema.json"))
		foldertest.Must(t, err)
		var pkg struct {
			Resources map[string]struct{ InputProperties map[string]json.RawMessage }
		}
		foldertest.Must(t, json.Unmarshal(data, &pkg))
		if got := strings.Join(slices.Sorted(maps.Keys(pkg.Resources[c.token].InputProperties)), " "); got != c.inputs {
			t.Errorf("%s: %s has the inputs %s", name, c.token, got)
		}
	}
}

// The layer's resources have names of three kinds that were bundled later, and were generated under them.
func TestALayerKeepsTheNamesThatItHadFirst(t *testing.T) {
	out := t.TempDir()
	_, err := generator.Generate(t.Context(), generator.Options{Schema: "testdata/format1/namesakes", Out: out, ImportPath: "example.com/out", Targets: []string{"go"}})
	foldertest.Must(t, err)
	code := strings.Join(slices.Collect(maps.Values(foldertest.Read(t, out))), "")
	for _, gone := range []string{"ecs.Cluster", "ecs.TaskDefinition", "ec2.LaunchTemplate"} {
		if strings.Contains(code, strconv.Quote(gone)) {
			t.Errorf("the code still has, or refers to, %s", gone)
		}
	}
	for _, kept := range []string{"platform.Cluster", "platform.Job", "ec2.Launch", "ecs.Service", "ec2.Fleet"} {
		if !strings.Contains(code, strconv.Quote(kept)) {
			t.Errorf("the code lacks %s", kept)
		}
	}
}
