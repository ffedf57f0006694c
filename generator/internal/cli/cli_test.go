package cli

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/facetgen/facet/generator/internal/pipeline/withpulumi"
	"github.com/facetgen/facet/internal/diag"
	"github.com/facetgen/facet/internal/testkit/foldertest"
)

var extras = Extras{Pulumi: withpulumi.Targets}

// expect runs the command, and returns both streams, stdout first.
func expect(t *testing.T, status int, line string, fragments ...string) (string, string) {
	t.Helper()
	var stdout, stderr strings.Builder
	if got := Run(t.Context(), extras, strings.Fields(line), &stdout, &stderr); got != status {
		t.Fatalf("facet %s: status %d, want %d\n%s%s", line, got, status, &stdout, &stderr)
	}
	for _, fragment := range fragments {
		if !strings.Contains(stdout.String()+stderr.String(), fragment) {
			t.Errorf("facet %s: no %q in\n%s%s", line, fragment, &stdout, &stderr)
		}
	}
	return stdout.String(), stderr.String()
}

// starterProject enters a module in which `facet init` has run.
func starterProject(t *testing.T) {
	t.Setenv("FACET_CACHE", t.TempDir())
	t.Chdir(foldertest.Write(t, filepath.Join(t.TempDir(), "my café"), foldertest.Files{"go.mod": "module example.com/shop\n", ".git/HEAD": ""}))
	expect(t, 0, "init --provider shop")
}

func editFile(t *testing.T, path, old, replacement string) {
	t.Helper()
	foldertest.Write(t, ".", foldertest.Files{path: foldertest.Replace(t, foldertest.ReadFile(t, path), old, replacement)})
}

func TestWrongUsageIsStatus2(t *testing.T) {
	t.Chdir(foldertest.Write(t, t.TempDir(), foldertest.Files{".git/HEAD": ""}))
	for _, line := range []string{
		"generat", "generate --nope", "generate extra", "generate", "generate --schema s --target og", "generate --format xml",
		"validate", "diff one", "import", "import nothing", "init --main all", "init --provider Shop", "dist", "dist --platform linux ./x", "dist ./x",
	} {
		if stdout, _ := expect(t, 2, line, "--help"); stdout != "" {
			t.Errorf("facet %s wrote to stdout: %s", line, stdout)
		}
	}
	foldertest.Equal(t, foldertest.Read(t, "."), foldertest.Files{".git/HEAD": ""})
}

func TestHelpVersionAndCompletion(t *testing.T) {
	for _, cmd := range withSubcommands(rootCommand(&console{extras: extras})) {
		expect(t, 0, strings.TrimPrefix(cmd.CommandPath(), "facet")+" --help", "Examples:")
	}
	expect(t, 0, "version", "facet ")
	expect(t, 0, "version --format json", `"platform"`)
	expect(t, 0, "completion bash", "__start_facet")
	expect(t, 0, "__complete generate --target=", "kubeform\n")
}

func TestCheckFindsEditedMissingAndStaleFiles(t *testing.T) {
	starterProject(t)
	foldertest.Write(t, ".", foldertest.Files{"schema/topic.yaml": "resource: queue.Topic\nfields: {name: {type: string}}\n"})
	expect(t, 1, "generate --check", "missing")
	expect(t, 0, "generate")
	expect(t, 0, "generate --check", "up to date")

	editFile(t, "gen/go/store/bucket_gen.go", "package store", "package store // mine")
	foldertest.Must(t, os.Remove("gen/kubeform/crds/shop.kubeform.com_storebuckets.yaml"))
	foldertest.Must(t, os.Remove("schema/topic.yaml"))
	before := foldertest.Read(t, ".")
	expect(t, 1, "generate --check", "bucket_gen.go: differs", "-package store // mine\n+package store\n", "storebuckets.yaml: missing", "topic_gen.go: stale")
	expect(t, 1, "generate --check --format github", "::error file=gen/go/store/bucket_gen.go,title=out-of-date::differs")
	expect(t, 1, "generate --check --format json", `"action": "remove"`)
	foldertest.Equal(t, foldertest.Read(t, "."), before)

	expect(t, 0, "generate")
	expect(t, 0, "generate --check")
	foldertest.Equal(t, foldertest.Read(t, "gen/go/queue"), nil)
}

func TestFlagsAndSubfolders(t *testing.T) {
	starterProject(t)
	foldertest.Write(t, ".", foldertest.Files{
		"facet.yaml":           "facet: 1\ngenerate:\n- {schema: schema, out: gen, targets: [pulumi]}\n- {schema: second, out: gen2, targets: [go]}\n",
		"second/provider.yaml": "facet: 1\nprovider: second\nversion: 1\n",
		"second/a.yaml":        "resource: a.One\nfields: {x: {type: string}}\n",
		"second/b.yaml":        "resource: b.Two\nfields: {x: {type: string}}\n",
		"deep/er/x":            "",
	})
	t.Chdir("deep/er")
	expect(t, 0, "generate --set-version 2.3.4", "3 resources")
	t.Chdir("../..")
	if files := foldertest.Read(t, "."); !strings.Contains(files["gen/pulumi/schema.json"], `"2.3.4"`) ||
		!strings.Contains(files["gen2/go/registry/registry_gen.go"], `"example.com/shop/gen2/go/b"`) {
		t.Error("the version or the import path is wrong")
	}
	expect(t, 0, "generate --schema second --only A.*", "1 resource")
	foldertest.Equal(t, foldertest.Read(t, "gen2/go/b"), nil)
	expect(t, 1, "generate --schema second --only a.Oen", `did you mean "a.One"`)
	expect(t, 2, "generate --only a.*", "--schema")
	expect(t, 2, "generate --out elsewhere", "--schema")
	expect(t, 2, "generate --schema builtin:aws", "--out")
	expect(t, 1, "generate --set-version soon", "soon")
}

func TestAWarningShowsWhenItsResourceChanges(t *testing.T) {
	starterProject(t)
	const costly = "\nfields: {data: {type: json, immutable: true}}\n"
	foldertest.Write(t, ".", foldertest.Files{"schema/a.yaml": "resource: a.One" + costly, "schema/b.yaml": "resource: a.Two" + costly})
	wantWarnings := func(want int, line string, fragments ...string) {
		t.Helper()
		if stdout, stderr := expect(t, 0, line, fragments...); strings.Count(stdout+stderr, "check-left-to-controller") != want {
			t.Errorf("facet %s: want %d warnings in\n%s%s", line, want, stdout, stderr)
		}
	}
	wantWarnings(2, "generate")
	wantWarnings(0, "generate", "2 warnings from an earlier run not shown")
	editFile(t, "schema/b.yaml", "data", "blob")
	wantWarnings(1, "generate", "b.yaml:2", "1 warning from")
	for _, flag := range []string{"--no-cache", "--format json", "--check --format github"} {
		wantWarnings(2, "generate "+flag)
	}
}

func TestOnlyTakesTheSourcesNames(t *testing.T) {
	starterProject(t)
	foldertest.Write(t, ".", foldertest.Files{
		"in/queue.json":       `{"typeName": "AWS::SQS::Queue", "properties": {"Name": {"type": "string"}}}`,
		"in/topic.json":       `{"typeName": "AWS::SNS::Topic", "properties": {"Name": {"type": "string"}}}`,
		"layer/provider.yaml": "extends: ../imported\n",
		"layer/queue.yaml":    "resource: sqs.Queue\ndescription: Corrected.\n",
		"layer/lan.json":      `{"resource": "net.Lan", "importedFrom": "p:net/lan:Lan"}`,
	})
	expect(t, 0, "import cloudformation in --out imported")
	for glob, module := range map[string]string{"AWS::SQS::*": "sqs", "aws::sns::topic": "sns", "sqs.*": "sqs", "p:net*": "net"} {
		expect(t, 0, "generate --schema layer --out out --target go --only "+glob, "1 resource")
		if len(foldertest.Read(t, "out/go/"+module)) == 0 {
			t.Errorf("%s did not choose %s", glob, module)
		}
	}
	expect(t, 1, "generate --schema layer --out out --only AWS::SQS::Qeueu", `did you mean "AWS::SQS::Queue"`)
}

func TestErrorsInFilesComeAsJSON(t *testing.T) {
	starterProject(t)
	foldertest.Write(t, ".", foldertest.Files{"schema/bad.yaml": "resource: a.B\nfeilds: {}\n"})
	for _, line := range []string{"generate", "validate", "diff schema schema", "import pulumi facet.yaml --out x", "import pulumi absent --out x"} {
		stdout, _ := expect(t, 1, line+" --format json")
		var result struct{ Diagnostics diag.List }
		if err := json.Unmarshal([]byte(stdout), &result); err != nil || !result.Diagnostics.HasErrors() {
			t.Errorf("facet %s: %v\n%s", line, err, stdout)
		}
	}
}

func TestInitKeepsWhatIsThere(t *testing.T) {
	starterProject(t)
	if _, stderr := expect(t, 0, "generate"); strings.Contains(stderr, "warning") {
		t.Errorf("the starter schema warns: %s", stderr)
	}
	foldertest.Must(t, os.Remove("schema/bucket.yaml"))
	foldertest.Write(t, ".", foldertest.Files{"schema/mine.yaml": "resource: a.B\nfields: {x: {type: string}}\n", "cmd/facetctl/main.go": "mine"})
	want := foldertest.Read(t, ".")
	expect(t, 0, "init --main facetctl,provider", "kept  facet.yaml", "Next:\n  facet generate\n  go mod tidy\n  go build -o bin/ ./cmd/...\n")
	got := foldertest.Read(t, ".")
	if !strings.Contains(got["cmd/pulumi-resource-facet-shop/main.go"], `"example.com/shop/gen/pulumi"`) {
		t.Errorf("the provider's main: %s", got["cmd/pulumi-resource-facet-shop/main.go"])
	}
	delete(got, "cmd/pulumi-resource-facet-shop/main.go")
	foldertest.Equal(t, got, want)
}

// The bundled programs are compiled with every build, so a change to the runtime shows here.
func TestInitWritesTheCallsOfTheBundledPrograms(t *testing.T) {
	bundled := foldertest.Read(t, "../../../cmd")
	starterProject(t)
	expect(t, 0, "init --main controller,provider")
	written := foldertest.Read(t, "cmd")
	for ours, theirs := range map[string]string{"facet-controller": "facet-controller", "pulumi-resource-facet-shop": "pulumi-resource-facet-aws"} {
		call := regexp.MustCompile(`os\.Exit\(.*\)`).FindString(written[ours+"/main.go"])
		if call == "" || !strings.Contains(bundled[theirs+"/main.go"], call) {
			t.Errorf("%s calls %s, unlike cmd/%s", ours, call, theirs)
		}
	}
}

func TestInitJoinsTheFoldersPackage(t *testing.T) {
	t.Chdir(foldertest.Write(t, t.TempDir(), foldertest.Files{"a.go": "//go:build ignore\n\npackage main\n", "b.go": "package infra\n"}))
	expect(t, 0, "init", "go mod init", "go get -tool", "go generate .")
	if got := foldertest.Read(t, ".")["facet_generate.go"]; got != "package infra\n\n//go:generate go tool facet generate\n" {
		t.Errorf("got %q", got)
	}
}

func TestInitDoesNotAskForAToolThatIsThere(t *testing.T) {
	t.Chdir(foldertest.Write(t, t.TempDir(), foldertest.Files{"go.mod": "module example.com/shop\n\ntool " + modulePath + "/cmd/facet\n"}))
	if _, stderr := expect(t, 0, "init", "go generate ."); strings.Contains(stderr, "go get") {
		t.Error(stderr)
	}
}

const validateManifests = `apiVersion: v1
kind: Secret
metadata: {name: shop}
---
apiVersion: shop.kubeform.com/v1alpha1
kind: StoreBucket
metadata: {name: a}
spec: {providerRef: {name: shop}, name: a, tier: archive, retentionDays: 1}
`

const validateProgram = `name: site
runtime: yaml
resources:
  other: {type: "random:RandomPet"}
  found: {type: "facet-shop:store:Bucket", get: {id: b}}
  explicit: {type: "pulumi:providers:facet-shop"}
  bucket:
    type: facet-shop:store/bucket:Bucket
    properties:
      name: {"fn::join": ["-", [a, b]]}
      tier: archive
      retentionDays: ${other.length}
`

func TestValidate(t *testing.T) {
	starterProject(t)
	expect(t, 0, "validate", "1 resource")
	clean := foldertest.Files{"deploy/a.yaml": validateManifests, "deploy/Pulumi.yaml": validateProgram, "deploy/values.yaml": "replicas: 2\n"}
	foldertest.Write(t, ".", clean)
	expect(t, 0, "validate deploy", "4 valid, 3 passed over")
	expect(t, 1, "validate deploy/values.yaml", "not-a-manifest")
	foldertest.Write(t, ".", foldertest.Files{"empty.yaml": "---\n"})
	expect(t, 1, "validate empty.yaml", "empty.yaml:1:1", "empty-file")
	expect(t, 1, "validate absent.yaml", "unreadable")

	for _, test := range []struct{ file, old, replacement, id, place, fragment string }{
		{"a.yaml", ", retentionDays: 1", "", "invalid-spec", "8:1", "archive-has-retention"},
		{"a.yaml", "tier:", "teir:", "unknown-field", "8:44", `"tier"`},
		{"a.yaml", "shop.kubeform", "store.shop.kubeform", "kubeform-2021", "5:13", "2021"},
		{"Pulumi.yaml", "      retentionDays: ${other.length}\n", "", "invalid-spec", "9:5", "archive-has-retention"},
		{"Pulumi.yaml", "${other.length}", "$${other.length}", "invalid-spec", "12:7", "integer"},
		{"Pulumi.yaml", "${other.length}", "{fn::secret: 0}", "invalid-spec", "12:7", "at least 1"},
		{"Pulumi.yaml", "tier: archive", "tier: archiv", "invalid-spec", "11:7", `did you mean "archive"`},
		{"Pulumi.yaml", "tier:", "teir:", "unknown-field", "11:7", `"tier"`},
		{"Pulumi.yaml", "bucket:Bucket", "bucket:Buckit", "unknown-type", "8:11", "bucket:Bucket"},
	} {
		foldertest.Write(t, ".", clean)
		editFile(t, "deploy/"+test.file, test.old, test.replacement)
		stdout, _ := expect(t, 1, "validate --format json deploy")
		var result struct{ Diagnostics diag.List }
		foldertest.Must(t, json.Unmarshal([]byte(stdout), &result))
		if !slices.ContainsFunc(result.Diagnostics, func(d diag.Diagnostic) bool {
			return d.ID == test.id && d.Place() == filepath.Join("deploy", test.file)+":"+test.place && strings.Contains(d.Message+d.Hint, test.fragment)
		}) {
			t.Errorf("%+v: got\n%s", test, result.Diagnostics.Text())
		}
	}
	expect(t, 1, "validate --format github deploy", "::error file=deploy/Pulumi.yaml,line=8,col=11,title=unknown-type::package facet-shop has no type", "%0Adid you mean")
}

func TestDiffRefusesABadBaseline(t *testing.T) {
	starterProject(t)
	foldertest.Write(t, ".", foldertest.Files{"empty/provider.yaml": "facet: 1\nprovider: shop\nversion: 1\n", "none/x": ""})
	expect(t, 0, "diff schema schema", "No changes.")
	for _, baseline := range []string{"empty", "none", "shcema", "builtin:awz"} {
		if stdout, _ := expect(t, 1, "diff "+baseline+" schema"); stdout != "" {
			t.Errorf("%s: %s", baseline, stdout)
		}
	}
}

func TestProgressShowsOnlyOnATerminal(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		for terminal, want := range map[bool]string{false: "", true: "\rwork [===============               ] 2/4"} {
			var stderr strings.Builder
			draw := (&console{stderr: &stderr, terminal: terminal}).progress("work")
			draw(1, 4) // too soon to be worth a bar
			time.Sleep(time.Second)
			draw(2, 4)
			if stderr.String() != want {
				t.Errorf("got %q, want %q", stderr.String(), want)
			}
		}
	})
}
