package config

import (
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/facetgen/facet/generator/internal/target"
	"github.com/facetgen/facet/internal/diag"
	"github.com/facetgen/facet/internal/testkit/fences"
	"github.com/facetgen/facet/internal/testkit/foldertest"
)

var targets = []string{"go", "docs"}

func load(t *testing.T, text string) ([]Job, diag.List) {
	t.Chdir(foldertest.Write(t, t.TempDir(), foldertest.Files{FileName: text}))
	jobs, diags := Load(FileName, targets)
	for i := range jobs {
		jobs[i].Pos, jobs[i].TargetsPos = diag.Pos{}, diag.Pos{}
	}
	return jobs, diags.Sorted()
}

func TestFormat1StaysReadable(t *testing.T) {
	jobs, diags := Load(filepath.Join("testdata", "format1.yaml"), targets)
	foldertest.Must(t, diags.Err())
	in := func(path string) string { return filepath.Join("testdata", path) }
	want := []Job{{Pos: jobs[0].Pos, Schema: "builtin:aws", Out: in("gen/aws"), AllPlugins: true}, {
		Pos: jobs[1].Pos, TargetsPos: jobs[1].TargetsPos, OnlyPos: jobs[1].OnlyPos, ImportPathPos: jobs[1].ImportPathPos,
		Schema: in("schema/shop"), Out: in("gen/shop"), ImportPath: "example.com/shop/gen",
		Targets: targets, Only: []string{"store.*"}, Version: "1.10", Templates: in("templates"), AllPlugins: true,
		Docs: Docs{in("site/content/reference"), in("site/static/facet"), target.DocsOptions{
			Flavor: "hugo", URLPrefix: "/reference/", AssetURL: "/facet/", FrontMatter: map[string]string{"layout": "reference"},
		}},
	}}
	if !reflect.DeepEqual(jobs, want) {
		t.Errorf("got %+v\nwant %+v", jobs, want)
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const clean = "facet: 1\ngenerate:\n  - schema: my schéma\n    out: gen/a\n    targets: [go]\n"
	var wide strings.Builder
	for _, unit := range utf16.Encode([]rune("\ufeff" + clean)) {
		wide.Write([]byte{byte(unit), byte(unit >> 8)})
	}
	want, _ := load(t, clean)
	for name, text := range map[string]string{
		"bom":          "\ufeff" + clean,
		"crlf":         strings.ReplaceAll(clean, "\n", "\r\n"),
		"utf-16":       wide.String(),
		"documents":    "---\n# nothing\n---\n" + clean + "---\n",
		"quoted":       strings.Replace(clean, "1", `"1"`, 1),
		"backslashes":  strings.Replace(clean, "gen/a", `gen\a`, 1),
		"single value": strings.Replace(clean, "[go]", "go", 1),
		"merge key":    strings.Replace(clean, "targets: [go]", "<<: &shared {targets: [go]}", 1),
		"json":         "{\n\t\"facet\": 1,\n\t\"generate\": [{\"schema\": \"my schéma\", \"out\": \"gen/a\", \"targets\": [\"go\"]}]\n}",
	} {
		if got, diags := load(t, text); !reflect.DeepEqual(got, want) || want == nil {
			t.Errorf("%s: got %+v\n%s", name, got, diags.Text())
		}
	}
}

func TestErrors(t *testing.T) {
	const head = "facet: 1\ngenerate:\n"
	for _, test := range []struct{ text, id, place string }{
		{"facet: 2\nfuture: true\n", "config-format", "1:8"},
		{"generate: []\n", "config-key", "1:1"},
		{"- a\n", "config-value", "1:1"},
		{"facet: 1\ngenerate: {schema: s, out: o}\n", "config-value", "2:11"},
		{head + "- {schema: s}\n", "config-key", "3:3"},
		{head + "- {schema: s, out: o, target: go}\n", "config-key", "3:23"},
		{head + "- {schema: s, out: o, targets: [og]}\n", "config-value", "3:33"},
		{head + "- {schema: s, out: o, targets: []}\n", "config-value", "3:32"},
		{head + "- {schema: [s], out: o}\n", "config-value", "3:12"},
		{head + "- {schema: s, out: o, docs: {flavor: jekyll}}\n", "config-value", "3:38"},
		{head + "- {schema: s, out: o, out: p}\n", "duplicate-key", "3:23"},
		{head + "- {schema: a, out: o}\n- {schema: b, out: ./o/}\n", "config-shared-output", "4:3"},
	} {
		jobs, diags := load(t, test.text)
		if jobs != nil || len(diags) != 1 || diags[0].ID != test.id || diags[0].Place() != FileName+":"+test.place {
			t.Errorf("%q: want %s at %s, got\n%s", test.text, test.id, test.place, diags.Text())
		}
	}
}

func TestFindStaysInTheRepository(t *testing.T) {
	dir := foldertest.Write(t, t.TempDir(), foldertest.Files{FileName: "", "a/b/x": "", "repo/.git/HEAD": "", "repo/c/x": ""})
	for from, want := range map[string]string{"a/b": filepath.Join("..", "..", FileName), "repo/c": ""} {
		t.Chdir(filepath.Join(dir, from))
		if got, err := Find(); got != want || err != nil {
			t.Errorf("from %s: got %q, %v; want %q", from, got, err, want)
		}
	}
}

func TestImportPathOf(t *testing.T) {
	dir := foldertest.Write(t, t.TempDir(), foldertest.Files{
		"a/go.mod": "// comment\r\nmodule \"example.com/a\" // why\r\n", "a/inner/go.mod": "\ufeffmodule example.com/inner/v2\n",
	})
	for folder, want := range map[string]string{"a": "example.com/a", "a/x/y": "example.com/a/x/y", "a/inner/out": "example.com/inner/v2/out"} {
		if got, err := ImportPathOf(filepath.Join(dir, folder)); got != want || err != nil {
			t.Errorf("%s: got %q, %v; want %q", folder, got, err, want)
		}
	}
}

func TestTheManualsExampleLoads(t *testing.T) {
	example := fences.In(foldertest.Read(t, "../../../../docs")["reference/commands.md"], "yaml")[0]
	if jobs, diags := load(t, example); len(jobs) != 2 {
		t.Errorf("got %+v\n%s", jobs, diags.Text())
	}
}
