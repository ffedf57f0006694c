package loader

import (
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/facetgen/facet/generator/internal/model"
	"github.com/facetgen/facet/internal/source"
	"github.com/facetgen/facet/internal/testkit/fences"
	"github.com/facetgen/facet/internal/testkit/foldertest"
	"github.com/facetgen/facet/schema"
)

const fixtures = "../../../golden/testdata/schemas/"

func bareSchema(t *testing.T) *Schema {
	t.Helper()
	s, diags := OpenSettings("provider.yaml", []byte("{facet: 1, provider: test, version: 1.10}"))
	if diags != nil || s.Provider.Version != "1.10.0" {
		t.Fatal(s, diags)
	}
	return s
}

func TestALayerChangesItsBase(t *testing.T) {
	provider, resources, diags := LoadAll(fixtures + "layered")
	if diags.HasErrors() || len(resources) != 2 {
		t.Fatal(diags)
	}
	if provider.Name != "library" || provider.Version != "2.0.0-rc.1" || provider.Banner != nil {
		t.Errorf("provider: %+v", provider)
	}
	shelf := resources[1]
	limits := shelf.Spec.Field("capacity").Type.Limits
	if !shelf.Spec.Field("costCenter").Required || shelf.Spec.Field("colour") != nil || *limits.Minimum != 0 || *limits.Maximum != 100 {
		t.Errorf("fields: %v, capacity: %+v", shelf.Spec.FieldNames(), limits)
	}
	var rules []string
	for _, rule := range shelf.Spec.Rules {
		rules = append(rules, rule.ID)
	}
	if got := strings.Join(rules, " "); got != "fixed-size code-needs-lock one-reserve elastic-boards always-locked" {
		t.Errorf("rules: %s", got)
	}
	const completed = `{capacity: 0, costCenter: "maps", genres: ["maps", "1984"], labels: {floor: "2"}, locked: true, name: "atlases"}`
	if len(shelf.Examples) != 1 || shelf.Examples[0].Spec.String() != completed {
		t.Errorf("examples: %+v", shelf.Examples)
	}
}

func TestALayerTellsFieldsFromKeywords(t *testing.T) {
	const base = `{resource: a.B, fields: {
		permissions: {type: string},
		spec: {type: object, fields: {x: {type: string}, y: {type: string}}, rules: [{id: first, require: [x]}]}},
		rules: [{id: guarded, when: {permissions: [read]}, require: [spec]}]}`
	const over = `{resource: a.B, fields: {spec: {rules: [{id: second, require: [y]}]}}, rules: [{id: guarded, when: {permissions: [write]}}]}`
	r, diags := bareSchema(t).Load(&Entry{definition: definition{files: []file{{name: "base.yaml", data: []byte(base)}, {name: "over.yaml", data: []byte(over)}}}})
	if diags != nil {
		t.Fatal(diags)
	}
	if rules := r.Spec.Field("spec").Type.Object.Rules; len(rules) != 2 {
		t.Errorf("the field spec has %d rules, want the base's and the layer's", len(rules))
	}
	var sentence string
	for _, span := range r.Spec.Rules[0].Sentence {
		sentence += span.Spell(model.KubeName)
	}
	if want := "When permissions is write, spec must be set."; sentence != want {
		t.Errorf("got %q, want %q", sentence, want)
	}
}

func TestProse(t *testing.T) {
	for written, want := range map[string]string{
		`${sensor.deviceId} and ${url}`: "<sensor.deviceID> and <url>",
		"`${url}`, `a` and ``b`` or `":  "<url>, [a] and [b] or `",
		"$${x} $5 `$${y}`":              "${x} $5 [${y}]",
		`a\r\nb\u2028c\td\u0007\u202e`:  "a\nb\nc d",
	} {
		r, diags := bareSchema(t).LoadText("a.yaml", []byte(`{resource: a.B, description: "`+written+`",
			fields: {sensor: {type: object, fields: {deviceId: {type: string}}}}, outputs: {url: {type: string}}}`))
		if diags != nil {
			t.Fatal(diags)
		}
		var got string
		for _, span := range r.Description {
			switch text := span.Spell(model.KubeName); {
			case span.Field != nil:
				got += "<" + text + ">"
			case span.Code:
				got += "[" + text + "]"
			default:
				got += text
			}
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", written, got, want)
		}
	}
}

func TestOnlySchemaFilesAreRead(t *testing.T) {
	dir := foldertest.Write(t, filepath.Join(t.TempDir(), "schéma with spaces"), foldertest.Files{
		"provider.yml": "{facet: 1, provider: test, version: 1}", "deep/er/a.YAML": "{resource: a.B}", "quoted.yaml": `resource: "a.C"`,
		"notes.txt": "!", "_draft.yaml": "!", ".hidden/x.yaml": "!", "facet.yaml": "!", "facet.schema.json": "!",
		"out/" + outputMarker: "", "out/crd.yaml": "!", "base/provider.yaml": "!", "base/x.yaml": "!",
	})
	if _, resources, diags := LoadAll(dir); diags != nil || len(resources) != 2 {
		t.Errorf("%d resources, %v", len(resources), diags)
	}
}

func TestTheManualsSchemaLoads(t *testing.T) {
	snippets, files := fences.In(foldertest.Read(t, "../../../docs")["reference/schema.md"], "yaml"), foldertest.Files{}
	for i, snippet := range snippets[1:] {
		files[strconv.Itoa(i)+".yaml"] = snippet
	}
	files["provider.yaml"] = snippets[0]
	if _, resources, diags := LoadAll(foldertest.Write(t, t.TempDir(), files)); diags != nil || len(resources) != len(snippets)-1 {
		t.Errorf("%d resources, %v", len(resources), diags)
	}
}

func TestASampleIDLooksLikeABlank(t *testing.T) {
	for written, want := range map[string]string{
		"{}": "<ID>", "{id: QueueUrl}": "<QueueUrl>", "{id: Cluster|Name}": "<Cluster>|<Name>",
		`{id: "/groups/{name}"}`: "/groups/{name}", "{id: NAME, example: web}": "web",
	} {
		if r, diags := bareSchema(t).LoadText("a.yaml", []byte("{resource: a.B, import: "+written+"}")); diags != nil {
			t.Error(diags)
		} else if r.Import.Example != want {
			t.Errorf("%s: got %q, want %q", written, r.Import.Example, want)
		}
	}
}

func TestEveryKeyIsDocumented(t *testing.T) {
	for file, pages := range map[string][]string{
		"facet.schema.json":   {"reference/schema.md"},
		"binding.schema.json": {"reference/bindings.md", "reference/cloud-control.md", "reference/azure.md", "reference/http-binding.md"},
	} {
		var manual string
		for _, page := range pages {
			manual += foldertest.Read(t, "../../../docs")[page]
		}
		data, _ := schema.Files.ReadFile(file)
		root, diags := source.Parse(file, data)
		if diags != nil {
			t.Fatal(diags)
		}
		for _, key := range slices.Compact(slices.Sorted(slices.Values(declaredKeys(root)))) {
			if !regexp.MustCompile("`" + regexp.QuoteMeta(key) + "`|[`{ ]" + regexp.QuoteMeta(key) + ": ").MatchString(manual) {
				t.Errorf("%s has the key %s, which %v do not mention", file, key, pages)
			}
		}
	}
}

func declaredKeys(node *source.Node) []string {
	keys := node.Get("properties").Keys()
	for entry := range node.All() {
		keys = append(keys, declaredKeys(entry.Value)...)
	}
	for _, item := range node.List() {
		keys = append(keys, declaredKeys(item)...)
	}
	return keys
}
