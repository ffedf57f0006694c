package importer

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sebdah/goldie/v2"

	"github.com/facetgen/facet/generator/internal/importer/openapi"
	"github.com/facetgen/facet/internal/diag"
	"github.com/facetgen/facet/internal/source"
	"github.com/facetgen/facet/internal/testkit/assert"
	"github.com/facetgen/facet/internal/testkit/corpus"
	"github.com/facetgen/facet/internal/testkit/foldertest"
)

func importDescription(t testing.TB, path string, only ...string) (*Result, error) {
	t.Helper()
	inputs, diags := Inputs([]string{path}, nil)
	foldertest.Must(t, diags.Err())
	inputs[0].Lenient = true
	return Import(t.Context(), openapi.Read, inputs, Options{Only: only})
}

func TestOpenAPI(t *testing.T) {
	result, err := importDescription(t, "testdata/openapi.yaml")
	foldertest.Must(t, err)
	if got := len(load(t, result)); got != 3 {
		t.Errorf("%d resources load, want 3", got)
	}
	goldie.New(t).Assert(t, "openapi", listing(result))
}

// twoResources is a Swagger description in which the schema of a cat is REF, on line 6.
const twoResources = `swagger: "2.0"
info: {title: Pets}
paths:
  /cats/{name}:
    delete: {}
    put: {parameters: [{in: body, name: body, schema: {$ref: "REF"}}]}
    get: {responses: {"200": {}}}
  /dogs/{name}:
    delete: {}
    put: {parameters: [{in: formData, name: age, type: integer}]}
    get: {responses: {"200": {}}}
definitions:
  Age: {type: integer}
  A: {$ref: "#/definitions/B"}
  B: {allOf: [{$ref: "#/definitions/A"}]}
`

func writePets(t *testing.T, ref string) string {
	return filepath.Join(foldertest.Write(t, t.TempDir(), foldertest.Files{
		"api/pets.yaml":          strings.Replace(twoResources, "REF", ref, 1),
		"api/my parts/cat.yaml":  "Cat: {properties: {age: {$ref: '../pets.yaml#/definitions/Age'}, fur: {$ref: fur.json}}}",
		"api/my parts/fur.json":  `{"type": "string"}`,
		"api/my parts/bad.yaml":  "a: [",
		"api/my parts/deep.json": strings.Repeat("[", source.MaxDepth+2),
		"outside.yaml":           "properties: {age: {type: integer}}",
	}), "api", "pets.yaml")
}

func TestADescriptionMayBeSplitOverFiles(t *testing.T) {
	result, err := importDescription(t, writePets(t, "my%20parts/cat.yaml#/Cat"))
	foldertest.Must(t, err)
	assert.Contains(t, string(listing(result)), "age: {type: integer}\n  fur: {type: string}")
}

func TestAReferenceThatCannotBeFollowed(t *testing.T) {
	for ref, id := range map[string]string{
		"#/definitions/A":               "reference-cycle",
		"https://127.0.0.1:1/cat.yaml#": "remote-reference",
		"missing.yaml":                  "unreadable-reference",
		"my parts":                      "unreadable-reference",
		"my parts/bad.yaml":             "unreadable-reference",
		"my parts/deep.json":            "unreadable-reference",
		"large.json":                    "unreadable-reference",
		"../outside.yaml":               "unreadable-reference",
	} {
		t.Run(ref, func(t *testing.T) {
			path := writePets(t, ref)
			large := filepath.Join(filepath.Dir(path), "large.json")
			foldertest.Must(t, errors.Join(os.WriteFile(large, nil, 0o600), os.Truncate(large, source.MaxFileSize+1)))
			_, err := importDescription(t, path)
			if diags, _ := errors.AsType[diag.List](err); len(diags) != 1 || diags[0].ID != id || diags[0].File != path || diags[0].Line != 6 {
				t.Errorf("got %v, want %s on line 6", err, id)
			}
			if result, err := importDescription(t, path, "dog.*"); err != nil || result.Resources != 1 {
				t.Errorf("it stops an import that does not need it: %v", err)
			}
		})
	}
}

func TestEveryResourceOfARealDescriptionIsValid(t *testing.T) {
	for name, least := range map[string]int{"gitea-1.25.5.json": 43, "prefect-3.6.23.json": 17, "meilisearch-1.5.0.yaml": 2} {
		result, err := importDescription(t, corpus.Path(t, "openapi", name))
		foldertest.Must(t, err)
		if result.Resources < least || strings.Contains(string(listing(result)), "makes no valid schema") {
			t.Errorf("%s has %d resources, want at least %d and none that is invalid", name, result.Resources, least)
		}
	}
}

// FuzzOpenAPI holds that any input gives diagnostics, or a schema that loads.
func FuzzOpenAPI(f *testing.F) {
	library, err := os.ReadFile("testdata/openapi.yaml")
	foldertest.Must(f, err)
	f.Add(library)
	f.Add([]byte(strings.Replace(twoResources, "REF", "#/definitions/A", 1)))
	f.Fuzz(func(t *testing.T, text []byte) {
		input := Input{Name: filepath.Join(t.TempDir(), "in.yaml"), Lenient: true, Read: func() ([]byte, diag.List) { return text, nil }}
		result, err := Import(t.Context(), openapi.Read, []Input{input}, Options{})
		if err == nil {
			load(t, result)
		} else if !errors.As(err, new(diag.List)) {
			t.Errorf("the error is no diagnostic: %v", err)
		}
	})
}

func TestAParentThatIsLeftOutIsNoTarget(t *testing.T) {
	result, err := importDescription(t, "testdata/openapi.yaml", "*Book")
	foldertest.Must(t, err)
	if text := string(listing(result)); strings.Contains(text, "ref: {to:") || !strings.Contains(text, "ref: true") {
		t.Error(text)
	}
}

func TestAHostIsCarriedOverOrReported(t *testing.T) {
	for key, want := range map[string]string{
		`servers: [{url: "https://api.pets.test/v1"}]`:                     "endpoint: https://api.pets.test",
		`servers: [{url: "http://me:secret@localhost:8080/v1"}]`:           "/servers/0\tthe host localhost:8080 is not carried over; name your server in the setting `endpoint`",
		`servers: [{url: "https://a.pets.test"}, {url: "b.pets.test/v1"}]`: "/servers/1\tthe host b.pets.test is not",
		`host: pets.example.com`:                                           "/host\tthe host pets.example.com is not",
		`servers: [{url: /v1}]`:                                            "basePath: /v1",
	} {
		dir := foldertest.Write(t, t.TempDir(), foldertest.Files{"pets.yaml": strings.Replace(twoResources, "REF", "#/definitions/Age", 1) + key})
		result, err := importDescription(t, filepath.Join(dir, "pets.yaml"), "dog.*")
		foldertest.Must(t, err)
		if text := string(listing(result)); !strings.Contains(text, want) || strings.Contains(text, "the host") != strings.Contains(want, "the host") {
			t.Errorf("%s: want %q in\n%s", key, want, text)
		}
	}
}
