package parity

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/facetgen/facet/e2e/internal/harness"
	"github.com/facetgen/facet/e2e/internal/kubetest"
	"github.com/facetgen/facet/internal/testkit/specgen"
	"github.com/facetgen/facet/runtime/resource"
)

var yard = harness.Root("generator", "internal", "target", "kubeform", "testdata", "schema")

// TestFixtures covers the features of the format that the bundled kinds do not use.
func TestFixtures(t *testing.T) {
	const module = "github.com/facetgen/facet/fixture" // so that it may import specgen
	dir := harness.Module(t, module)
	schemas := map[string]string{"yard": yard}
	for _, name := range []string{"library", "awkward", "policy"} {
		schemas[name] = harness.Root("golden", "testdata", "schemas", name)
	}
	var imports, register strings.Builder
	for name, schema := range schemas {
		harness.Facet(t, dir, "generate", "--schema", schema, "--out", name, "--target", "go,kubeform,jsonschema")
		fmt.Fprintf(&imports, "%s %q\n", name, module+"/"+name+"/go/registry")
		fmt.Fprintf(&register, "registries[%q] = %s.New()\n", name, name)
		packages, _ := filepath.Glob(filepath.Join(dir, name, "kubeform", "apis", "*", "*"))
		for i, path := range packages {
			fmt.Fprintf(&imports, "%s%d %q\n", name, i, module+strings.TrimPrefix(path, dir))
			fmt.Fprintf(&register, "must(%s%d.AddToScheme(scheme))\n", name, i)
		}
	}
	harness.Write(t, filepath.Join(dir, "main.go"), strings.NewReplacer("// IMPORTS", imports.String(), "// REGISTER", register.String()).
		Replace(harness.Read(t, "testdata/main.go.txt")))
	var suites map[string][]suite
	harness.Must(t, json.Unmarshal([]byte(harness.Run(t, dir, nil, "go", "run", ".")), &suites))

	checkPolicy(t, filepath.Join(dir, "policy"), suites["policy"])
	for name := range schemas {
		cluster.InstallCRDs(t, filepath.Join(dir, name, "kubeform", "crds"))
		if len(suites[name]) == 0 {
			t.Errorf("%s has no kinds", name)
		}
		for _, s := range suites[name] {
			s.agreeWithServer(t, "one-plan") // it reads JSON
			s.agree(t, "an update", func(i int, c specgen.Case) error {
				if len(c.Violations) == 0 && i%5 == 0 {
					return update(t, s.manifest(t, i), resource.MustJSON(`{"id": "other"}`))
				}
				return errNoVerdict
			})
		}
	}
}

func installCRDsOf(t *testing.T, schema string) {
	out := t.TempDir()
	harness.Facet(t, out, "generate", "--schema", schema, "--out", out, "--target", "crds")
	cluster.InstallCRDs(t, filepath.Join(out, "kubeform", "crds.yaml"))
}

// update creates an object, and returns the server's verdict on replacing some fields of its spec.
func update(t *testing.T, manifest string, fields resource.Value) error {
	object := kubetest.Object(t, manifest)
	if err := cluster.Client.Create(t.Context(), object); err != nil {
		t.Error(err)
		return nil
	}
	spec, _ := object.Object["spec"].(map[string]any)
	for name, value := range fields.Entries() {
		spec[name] = value.Any()
	}
	verdict := cluster.Client.Update(t.Context(), object)
	if err := cluster.Client.Delete(t.Context(), object); err != nil {
		t.Error(err)
	}
	return verdict
}

func TestImmutableFields(t *testing.T) {
	installCRDsOf(t, yard)
	for _, c := range []struct {
		before, after string
		allowed       bool
	}{
		{`{}`, `{"name": "other"}`, false},
		{`{}`, `{"name": "other", "updatePolicy": "Destroy"}`, true},
		{`{"updatePolicy": "Destroy"}`, `{"name": "other", "updatePolicy": "DoNotDestroy"}`, false},
		{`{}`, `{"tilt": -1}`, true},
		{`{}`, `{"namespace": 3, "reach": 2, "in": "on", "cab": [{"seats": 1}], "zones": []}`, true},
		{`{"namespace": 3, "in": "yes"}`, `{"namespace": null, "in": null}`, true},
		{`{}`, `{"namespace": 2}`, false},
		{`{"reach": 2.5}`, `{"reach": null}`, false},
		{`{"in": "yes"}`, `{"in": "1.0"}`, false},
		{`{}`, `{"cab": [{"paint": "red"}]}`, false},
		{`{"cab": [{"seats": 2}]}`, `{"cab": []}`, false},
		{`{"built": "2030-01-31T12:00:00Z"}`, `{"built": "2030-01-31T14:00:00+02:00"}`, true},
		{`{}`, `{"built": "2030-01-31T12:00:00Z"}`, false},
		{`{"zones": ["a", "b"]}`, `{"zones": ["b", "a"]}`, true},
		{`{"zones": ["a", "b"]}`, `{"zones": ["a"]}`, false},
		{`{"notes": {"a": "1"}}`, `{"notes": {"a": "2"}}`, false},
		{`{"hooks": [{"load": 1}, {"load": 2.5}]}`, `{"hooks": [{"load": 2.5}, {"load": 1}]}`, true},
		{`{"hooks": [{"load": 1}, {"load": 2.5}]}`, `{"hooks": [{"load": 1}, {"load": 1}]}`, false},
	} {
		spec := resource.MustJSON(c.before).With("name", resource.String("crane")).With("providerRef", resource.MustJSON(`{"name": "cloud"}`))
		s := suite{"yard.example.com/v1beta1", "DockCrane", []specgen.Case{{Manifest: spec}}}
		err := update(t, s.manifest(t, 0), resource.MustJSON(c.after))
		if (err == nil) != c.allowed || err != nil && !strings.Contains(err.Error(), "set updatePolicy to Destroy") {
			t.Errorf("%s, then %s: %v", c.before, c.after, err)
		}
	}
}

func TestAReferenceInPlaceOfAnImmutableValueIsLeftToTheController(t *testing.T) {
	installCRDsOf(t, yard)
	for after, allowed := range map[string]bool{
		`{"crane": "b"}`: false, `{"crane": null, "craneRef": {"name": "b"}}`: true,
		`{"posts": [{"maker": "hired"}]}`: false, `{"posts": [{"makerRef": {"kind": "DockCrane", "name": "b"}}]}`: true,
	} {
		spec := resource.MustJSON(`{"providerRef": {"name": "cloud"}, "crane": "a", "ropes": [], "posts": [{"maker": "own"}]}`)
		s := suite{"yard.example.com/v1beta1", "DockBerth", []specgen.Case{{Manifest: spec}}}
		if err := update(t, s.manifest(t, 0), resource.MustJSON(after)); (err == nil) != allowed {
			t.Errorf("%s: %v", after, err)
		}
	}
}

func TestRecursionIsCutAndSaid(t *testing.T) {
	out := t.TempDir()
	harness.Facet(t, out, "generate", "--schema", harness.Root("golden", "testdata", "schemas", "recursive"), "--out", out, "--target", "kubeform")
	cluster.InstallCRDs(t, filepath.Join(out, "kubeform", "crds"))
	const deep = `{apiVersion: tree.kubeform.com/v1alpha1, kind: FlowPipeline, metadata: {name: deep},
		spec: {providerRef: {name: cloud}, configuration: [{children: [{children: [{command: innermost}]}]}]}}`
	cluster.Apply(t, strings.ReplaceAll("---\n"+deep, "\t", " "))
	if kept := cluster.Kubectl(t, "get", "flowpipeline", "deep", "-o", "jsonpath={..command}"); kept != "innermost" {
		t.Errorf("the server kept %q", kept)
	}
	harness.Must(t, harness.Poll(func() error {
		if text := cluster.Try(t, "", "explain", "flowpipeline.spec.configuration.children"); !strings.Contains(strings.Join(strings.Fields(text.Stdout), " "), "stops checking here") {
			return fmt.Errorf("kubectl explain does not say where checking stops: %v", text)
		}
		return nil
	}))
}
