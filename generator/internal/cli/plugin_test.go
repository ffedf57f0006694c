package cli

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v5"
	"github.com/sebdah/goldie/v2"

	"github.com/facetgen/facet/internal/source/emit"
	"github.com/facetgen/facet/internal/testkit/foldertest"
	"github.com/facetgen/facet/runtime/resource"
)

const pluginConfig = "facet: 1\ngenerate:\n  - {schema: schema, out: gen, targets: [jsonschema], plugins: [%s]}\n"

func usePlugin(t *testing.T, script string, timeout string) {
	foldertest.Write(t, ".", foldertest.Files{
		"plugin.sh":  script,
		"facet.yaml": fmt.Sprintf(pluginConfig, "{name: own, command: [sh, plugin.sh], options: {loud: true}, timeout: "+timeout+"}"),
	})
}

func printing(answer string) string { return "printf %s '" + answer + "'" }

func TestAPluginsFilesAreKeptLikeATargets(t *testing.T) {
	starterProject(t)
	usePlugin(t, "cat > request.json; "+printing(`{"files": [{"path": "a", "content": "1"}, {"path": "b/c", "content": ""}],
		"diagnostics": [{"severity": "warning", "message": "mind", "file": "x.yaml", "line": 3}]}`), "1m")
	model, _ := expect(t, 0, "model")
	expect(t, 0, "validate")
	expect(t, 0, "generate --target jsonschema")
	if _, err := os.Stat("request.json"); err == nil {
		t.Fatal("the plugin has run")
	}
	expect(t, 1, "generate --check", "own/a: missing")
	for range 2 { // the second from the cache
		expect(t, 0, "generate", "x.yaml:3:1: warning: own: mind [plugin]")
		request := resource.MustJSON(foldertest.Read(t, ".")["request.json"])
		if !request.Equal(resource.MustJSON(model).With("options", resource.MustJSON(`{"loud": true}`))) {
			t.Errorf("the plugin got %s", request)
		}
	}
	foldertest.Equal(t, foldertest.Read(t, "gen/own"), foldertest.Files{"a": "1", "b/c": ""})
	expect(t, 0, "generate --check")
	expect(t, 0, "generate --target jsonschema", "up to date")

	usePlugin(t, printing(`{"files": [{"path": "a", "content": "2"}]}`), "1m")
	expect(t, 1, "generate --check", "own/a: differs", "own/b/c: stale")
	expect(t, 0, "generate --target own", "1 file written, 1 removed, 0 unchanged")
	foldertest.Equal(t, foldertest.Read(t, "gen/own"), foldertest.Files{"a": "2"})

	for _, path := range []string{"a/b", "a"} { // the file becomes a folder, and then a file again
		usePlugin(t, printing(`{"files": [{"path": "`+path+`", "content": "3"}]}`), "1m")
		expect(t, 0, "generate", "1 file written, 1 removed")
		foldertest.Equal(t, foldertest.Read(t, "gen/own"), foldertest.Files{path: "3"})
	}

	foldertest.Write(t, ".", foldertest.Files{"facet.yaml": fmt.Sprintf(pluginConfig, "")})
	expect(t, 0, "generate", "1 removed")
}

func TestAFaultyPluginChangesNothing(t *testing.T) {
	starterProject(t)
	usePlugin(t, printing(`{"files": [{"path": "a", "content": "1"}]}`), "1m")
	expect(t, 0, "generate")
	editFile(t, "schema/bucket.yaml", "\nfields:\n", "\nfields:\n  added: {type: string}\n")
	before := foldertest.Read(t, "gen")
	file := func(paths ...string) string {
		return printing(`{"files": [{"content": "", "path": "` + strings.Join(paths, `"}, {"content": "", "path": "`) + `"}]}`)
	}
	for script, want := range map[string]string{
		`printf 'out\n  of luck' >&2; exit 3`: "\n    out\n      of luck\n",
		"echo out of luck >&2":                "out of luck",
		printing(`{"files": [{"path": "a", "content": ""}, {"path": "b", "content": 5}]}`): "files[1].content a JSON number, where a string belongs",
		printing(`{"files": {}}`):                                        "gives files a JSON object, where a list belongs",
		printing(`{"diagnostics": [{"line": "1"}]}`):                     "diagnostics[0].line a JSON string",
		printing(`{"files": [], "diagnostics": [{"severity": "info"}]}`): `write "error" or "warning"`,
		printing(`{"files": []}`) + "; exit 1":                           "exit status 1",
		"echo hello":                                                     `printed "hello\n"`,
		"true":                                                           "not an answer",
		printing(`{"files": []} more`):                                   "not an answer",
		printing(`{"file": []}`):                                         "no list of files",
		printing(`null`):                                                 "no list of files",
		printing(`{"files": [{"path": "a"}]}`):                           "no content",
		printing(`{"diagnostics": [{"message": "no", "hint": "so"}]}`): "own: no [plugin]",
		file("b", "../jsonschema/a"):                                   "not a file inside its folder",
		file("/a"):                                                     "not a file inside its folder",
		file(""):                                                       "not a file inside its folder",
		file(".git/config"):                                            "not a file inside its folder",
		file("a", "A"):                                                 "twice",
		file("a/b", "a"):                                               "both a file and a folder",
		file("a", "a/b"):                                               "both a file and a folder",
	} {
		usePlugin(t, script, "1m")
		expect(t, 1, "generate", "facet.yaml:3:", want)
		foldertest.Equal(t, foldertest.Read(t, "gen"), before)
	}
	usePlugin(t, "echo stuck >&2; sleep 60 & wait", "2s")
	expect(t, 1, "generate", "did not finish within 2s", "    stuck\n", "set its `timeout`")
	for plugin, want := range map[string]string{
		"{name: own, command: [./absent]}":                    "cannot be started",
		"{name: own, command: sh plugin.sh}":                  "no shell splits it",
		"{name: ../own, command: [sh]}":                       "lower-case words",
		"{name: docs, command: [sh]}":                         "the name of a target",
		"{name: a, command: [sh]}, {name: a, command: [cat]}": "an earlier plugin",
	} {
		foldertest.Write(t, ".", foldertest.Files{"facet.yaml": fmt.Sprintf(pluginConfig, plugin)})
		expect(t, 1, "generate", want)
	}
	foldertest.Equal(t, foldertest.Read(t, "gen"), before)
}

const fixtureSchemas = "../../../golden/testdata/schemas/"

// A released key of the golden file never changes or goes.
func TestTheModelIsStable(t *testing.T) {
	model, _ := expect(t, 0, "model --only compute.Pool --schema "+fixtureSchemas+"policy")
	text, err := emit.JSON(json.RawMessage(model))
	foldertest.Must(t, err)
	goldie.New(t).Assert(t, "model", text)
}

func TestTheJSONSchemaDescribesEveryKeyOfTheModel(t *testing.T) {
	published, _ := expect(t, 0, "model --json-schema")
	closed := strings.ReplaceAll(published, `"properties":`, `"additionalProperties": false, "properties":`)
	schema, err := jsonschema.CompileString("model.schema.json", closed)
	foldertest.Must(t, err)
	for _, location := range []string{"builtin:aws", "builtin:azure", fixtureSchemas + "policy", fixtureSchemas + "library", fixtureSchemas + "awkward", fixtureSchemas + "recursive"} {
		model, _ := expect(t, 0, "model --schema "+location)
		if err := schema.Validate(resource.MustJSON(model).Any()); err != nil {
			t.Errorf("%s: %#v", location, err)
		}
	}
}

func TestLite(t *testing.T) {
	t.Setenv("FACET_CACHE", "off")
	t.Chdir(foldertest.Write(t, t.TempDir(), foldertest.Files{"go.mod": "module example.com/shop\n", ".git/HEAD": ""}))
	lite := func(status int, line, want string) string {
		t.Helper()
		var out strings.Builder
		if got := Run(t.Context(), Extras{}, strings.Fields(line), &out, &out); got != status || !strings.Contains(out.String(), want) {
			t.Errorf("facet-lite %s: status %d, want %d and %q in\n%s", line, got, status, want, &out)
		}
		return out.String()
	}
	lite(0, "init", "cmd/facet-lite")
	lite(0, "generate", "written")
	expect(t, 0, "generate --check")
	if out := lite(1, "generate --target go,sdk-nodejs", "run facet"); strings.Contains(out, "facet.yaml") {
		t.Errorf("a flag's fault is blamed on the file:\n%s", out)
	}
	for _, line := range []string{"--help", "generate --help", "init --help"} {
		if out := lite(0, line, "  facet-lite "); regexp.MustCompile(`  facet |, pulumi|, sdk-|,sdk-|[, ]provider(,|\n)|Pulumi package`).MatchString(out) {
			t.Errorf("the help describes facet:\n%s", out)
		}
	}
	lite(0, "serve --help", "Not in facet-lite")
	lite(1, "serve", "run facet serve")
	lite(0, "generate --schema schema --out other", "leaves out the default target pulumi")
	lite(1, "generate --schema schema --out other --check", "cannot check the default target pulumi")
	lite(0, "generate --check", "up to date")
	files := foldertest.Read(t, ".")
	if !strings.Contains(files["facet_generate.go"], "go tool facet-lite generate") {
		t.Errorf("among %v, the directive is\n%s", slices.Sorted(maps.Keys(files)), files["facet_generate.go"])
	}
}
