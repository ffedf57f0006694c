package example

import (
	"fmt"
	"go/format"
	"math/rand/v2"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/pulumi/pulumi/pkg/v3/codegen/python"
	"go.yaml.in/yaml/v3"

	"github.com/facetgen/facet/generator/internal/loader"
	"github.com/facetgen/facet/generator/internal/model"
	"github.com/facetgen/facet/generator/internal/targettest"
	"github.com/facetgen/facet/internal/testkit/foldertest"
	"github.com/facetgen/facet/internal/testkit/specgen"
	"github.com/facetgen/facet/runtime/resource"
)

func allResources(t *testing.T) (all []*model.Resource) {
	t.Helper()
	const fixtures = "../../../../golden/testdata/schemas/"
	for _, location := range []string{fixtures + "library", fixtures + "recursive", fixtures + "awkward", "builtin:aws", "builtin:azure"} {
		_, resources := targettest.Load(t, location)
		all = append(all, resources...)
	}
	return all
}

func load(t *testing.T, text string) *model.Resource {
	t.Helper()
	schema, _ := loader.OpenSettings("provider.yaml", []byte("{facet: 1, provider: shop, version: 1.0.0}"))
	r, diags := schema.LoadText("resource.yaml", []byte(text))
	foldertest.Must(t, diags.Err())
	return r
}

func TestPlaceholdersAreValid(t *testing.T) {
	groups := load(t, `{resource: a.B, fields: {x: {type: string}, y: {type: string}, z: {type: string}}, rules: [{id: r, exactlyOneOf: [[x, z], [y, z]]}]}`)
	for _, r := range append(allResources(t), groups) {
		for _, p := range []*Program{Constructor(r), Minimal(r)} {
			if violations := r.Descriptor.Spec.Validate(p.spec.value()); len(violations) > 0 {
				t.Errorf("%s: %v\n%s", r.Name, violations, p.Manifest())
			}
		}
	}
}

func TestConstructorHasEveryInput(t *testing.T) {
	for _, r := range allResources(t) {
		shown := map[*model.Field]bool{}
		Constructor(r).spec.walk(func(n *node) { shown[n.field] = true })
		for _, o := range append([]*model.Object{r.Spec}, r.Objects...) {
			for _, f := range o.Fields {
				if (o == r.Spec || o.InSpec) && !shown[f] {
					t.Errorf("%s lacks %s of %s", r.Name, f.Name, o.Pulumi)
				}
			}
		}
	}
}

func TestConstructorIsBounded(t *testing.T) {
	for _, required := range []bool{false, true} {
		// In full, this has 2^300 values.
		text := "resource: deep.Tree\nfields: {root: {$ref: T0}}\n$defs:\n  T300: {type: object, fields: {top: {$ref: T0}}}\n"
		for i := range 300 {
			text += fmt.Sprintf("  T%d: {type: object, fields: {a: {$ref: T%d, required: %v}, b: {$ref: T%[2]d, required: %[3]v}}}\n", i, i+1, required)
		}
		p, values := Constructor(load(t, text)), 0
		if p.spec.walk(func(*node) { values++ }); !p.Cut || values > 2*maxValues {
			t.Errorf("required %v: %d values, and Cut is %v", required, values, p.Cut)
		}
	}
}

func TestPlaceholderStringsKeepTheirLimits(t *testing.T) {
	for _, c := range []struct {
		pattern           string
		shortest, longest int
	}{
		{"", 0, 3}, {"", 20, 64}, {`^[A-Za-z0-9_-]+$`, 1, 255}, {`^[a-z]+$`, 12, 12}, {`^[a-z]*$`, 1, 2}, {`^\d{12}$`, 12, 12},
		{`^arn:aws(-[a-z]+)*:iam::\d{12}:role/.+$`, 20, 2048}, {`^$|^[A-Z]{2}$`, 1, 9}, {`^(ab)+$`, 5, 9}, {`^[^\s\w]+$`, 1, 9},
		{`^[a-z0-9](-*[a-z0-9]){2,62}$`, 3, 63}, {`(?i)^sg-[0-9a-f]{8,17}$`, 1, 20}, {`^\p{Han}+$`, 2, 4},
		{`^[a-z0-9]([a-z0-9-]*[a-z0-9])?$`, 3, 50}, {`(^[a-z]$)|(^[a-z][a-z.]*[a-z]$)`, 3, 128}, {`^(long-name|ab)$`, 1, 2},
		{`^[a-z]{1,6}\b[a-z/]*$`, 1, 99}, {"", 1000, 10000}, {`^-----BEGIN\n([A-Z]{64}\n)*-----END$`, 1600, 8000},
	} {
		for nth := range 3 {
			text := placeholderString(resource.Limits{Pattern: c.pattern, MinSize: &c.shortest, MaxSize: &c.longest}, nth)
			if length := utf8.RuneCountInString(text); !regexp.MustCompile(c.pattern).MatchString(text) || length < c.shortest || length > c.longest {
				t.Errorf("%+v gives %q", c, text)
			}
		}
	}
}

func TestPythonNamesArePulumis(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	names := []string{"lambda", "print", "subnetIDs", "openXJsonSerDe"}
	for range 20000 {
		name := []byte{"aB"[random.IntN(2)]}
		for range random.IntN(9) {
			name = append(name, "abssABCS12_"[random.IntN(11)])
		}
		names = append(names, string(name))
	}
	for _, name := range names {
		if got, want := pythonName(name), python.PyName(name); got != want {
			t.Fatalf("%s is %s, want %s", name, got, want)
		}
	}
}

func TestAnyValidSpecRenders(t *testing.T) {
	for _, r := range allResources(t) {
		for _, c := range specgen.Cases(r.Descriptor.Spec, 1, 20) {
			if len(c.Violations) > 0 || !c.Canonical.IsSet() {
				continue
			}
			spec := r.Descriptor.Spec.Normalize(c.Canonical)
			p := New(r, &model.Example{Spec: spec})
			var manifest struct{ Spec map[string]any }
			if err := yaml.Unmarshal([]byte(p.Manifest()), &manifest); err != nil {
				t.Fatalf("%v\n%s", err, p.Manifest())
			}
			read, _ := resource.FromAny(manifest.Spec)
			if !read.With("providerRef", resource.Value{}).Equal(r.Descriptor.Spec.Export(resource.Kubeform, spec)) {
				t.Errorf("%s is read back as something else:\n%s", spec, p.Manifest())
			}
			for _, program := range []string{p.Pulumi(Go, "example.com/out"), p.GoClient("example.com/out")} {
				if _, err := format.Source([]byte(program)); err != nil {
					t.Errorf("%v\n%s", err, program)
				}
			}
		}
	}
}

func TestStringsSurviveQuoting(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	pieces := []string{"a", "No", "1", ".", ":", " ", "#", "-", `"`, `\`, "\n", "\t", "\x7f", "\u0085", "\u2028", "\uFEFF", "{", "{{", "<", "%", "é", "😀", "null"}
	for range 5000 {
		text := ""
		for range random.IntN(5) {
			text += pieces[random.IntN(len(pieces))]
		}
		quoted := quote(text)
		if read, err := strconv.Unquote(quoted); err != nil || read != text || strings.Contains(quoted, "{{<") || strings.Contains(quoted, "{{%") {
			t.Fatalf("%q is quoted as %s", text, quoted)
		}
		var read any
		if err := yaml.Unmarshal([]byte(YAMLString(text)), &read); err != nil || read != text {
			t.Fatalf("%q in YAML is %s", text, YAMLString(text))
		}
	}
}
