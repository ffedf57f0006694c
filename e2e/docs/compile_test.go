package docs_test

import (
	"encoding/json"
	"fmt"
	"go/format"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"

	// The examples import it, and build with this module's requirements.
	_ "github.com/pulumi/pulumi/sdk/v3/go/pulumi/config"

	"github.com/facetgen/facet/e2e/internal/harness"
	"github.com/facetgen/facet/e2e/internal/kubetest"
	"github.com/facetgen/facet/e2e/internal/pulumitest"
	"github.com/facetgen/facet/runtime/aws/awssim"
)

func TestGoExamplesCompile(t *testing.T) {
	eachSchema(t, "go,sdk-go", func(t *testing.T, _, dir string) {
		const sdk = "example.com/app/out/pulumi/sdk/go"
		harness.Run(t, dir, nil, "go", "mod", "edit", "-require", sdk+"@v0.0.0", "-replace", sdk+"=./out/pulumi/sdk/go")
		for _, kind := range []string{"pulumi", "go"} {
			for name, program := range examples(t, dir, kind, "go") {
				// As files of one package they compile many times faster than as programs, and need no link.
				ident := kind + "_" + strings.ReplaceAll(name, "-", "_")
				file := strings.NewReplacer("package main\n", "package examples\n", "\nfunc main()", "\nfunc "+ident+"()").Replace(program)
				harness.Write(t, filepath.Join(dir, "examples", ident+".go"), file)
				if formatted, err := format.Source([]byte(program)); err != nil || string(formatted) != program && !strings.HasSuffix(name, "_all") {
					t.Errorf("%s %s is not as gofmt has it (%v):\n%s\ngofmt:\n%s", kind, name, err, program, formatted)
				}
			}
		}
		harness.Run(t, dir, nil, "go", "build", harness.Unoptimised, "./examples")

		var source strings.Builder
		for _, file := range glob(t, dir, "out", "pulumi", "sdk", "go", "*", "*", "*.go") {
			source.WriteString(harness.Read(t, file))
		}
		for _, e := range entries(t, dir, "Go") {
			if e.name != "ID()" && !strings.Contains(source.String(), "\t"+e.name+" ") {
				t.Errorf("%s: the SDK declares no %s", e.heading, e.name)
			}
		}
	})
}

func TestTypeScriptExamplesPassTsc(t *testing.T) {
	eachSchema(t, "sdk-nodejs", func(t *testing.T, _, dir string) {
		var sdk struct{ Name string }
		harness.Must(t, json.Unmarshal([]byte(harness.Read(t, filepath.Join(dir, "out/pulumi/sdk/nodejs/package.json"))), &sdk))
		harness.Must(t, os.Symlink(harness.Tools("node", "node_modules"), filepath.Join(dir, "node_modules")))
		harness.Write(t, filepath.Join(dir, "tsconfig.json"), fmt.Sprintf(`{"include": ["examples"], "compilerOptions": {
			"strict": true, "noEmit": true, "skipLibCheck": true, "target": "es2022", "module": "commonjs", "types": ["node"],
			"paths": {%q: ["./out/pulumi/sdk/nodejs"]}}}`, sdk.Name))
		for name, program := range examples(t, dir, "pulumi", "typescript") {
			harness.Write(t, filepath.Join(dir, "examples", name+".ts"), program)
		}
		harness.Run(t, dir, nil, harness.Tool(t, "tsc"))
	})
}

var brokenRule = regexp.MustCompile(`has a problem: .* \[[a-z]+(-[a-z]+)+\]`)

var refusedCreation = regexp.MustCompile(`Preview failed: invalid \w+\.\w+: `)

func TestYAMLExamplesPreview(t *testing.T) {
	t.Parallel()
	for _, cloud := range harness.ByTier([]string{"azure"}, []string{"aws", "azure"}) {
		t.Run(cloud, func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			harness.Facet(t, dir, "generate", "--schema", schemas[cloud], "--out", "out", "--target", "docs")
			sim := awssim.Start(t, awssim.Options{})
			stack := pulumitest.NewStack(t, harness.Command(t, "pulumi-resource-facet-"+cloud), sim.Env()...)
			quoted := 0
			for name, program := range examples(t, dir, "pulumi", "yaml") {
				stack.Write(strings.Replace(program, "name: example\n", "name: "+pulumitest.Project+"\n", 1))
				if strings.HasSuffix(name, "_all") {
					// The names and types are right, so it gets as far as the rules.
					if output := stack.Fail("preview"); !brokenRule.MatchString(output) {
						t.Errorf("%s fails, but not by a rule:\n%s", name, output)
					}
					continue
				}
				if strings.HasSuffix(name, constructorSuffix) {
					// Its placeholders pass the rules, but need not be values with which the cloud creates anything.
					if output, err := stack.Command("preview").CombinedOutput(); err != nil && !refusedCreation.Match(output) {
						t.Errorf("%s fails before the checks of a creation:\n%s", name, output)
					}
					continue
				}
				inputs := previewedInputs(t, stack)
				if inputs["name"] == "quoted" {
					quoted++
					want := map[string]any{"template": "${x} $$ {{< y >}}", "yes": "1.0", "lines": "a: b # c\n\"d\" \\ é"}
					if !reflect.DeepEqual(inputs["tags"], want) {
						t.Errorf("Pulumi reads the tags as %q, want %q", inputs["tags"], want)
					}
				}
			}
			if cloud == "aws" && quoted != 1 {
				t.Errorf("%d examples have the quoted tags", quoted)
			}
		})
	}
}

// previewedInputs returns the inputs of the one resource that a preview would create.
func previewedInputs(t *testing.T, stack *pulumitest.Stack) map[string]any {
	t.Helper()
	output, err := stack.Command("preview", "--json").Output()
	var preview struct {
		Steps []struct {
			NewState struct {
				Type   string
				Inputs map[string]any
			}
		}
	}
	if err == nil && json.Unmarshal(output, &preview) == nil {
		for _, step := range preview.Steps {
			if strings.HasPrefix(step.NewState.Type, "facet-") {
				return step.NewState.Inputs
			}
		}
	}
	t.Errorf("the preview creates nothing (%v):\n%s\n%s", err, harness.Read(t, filepath.Join(stack.Dir, "Pulumi.yaml")), output)
	return nil
}

func TestManifestsPassTheAPIServer(t *testing.T) {
	t.Parallel()
	cluster := kubetest.New(t)
	for _, schema := range schemas {
		dir := harness.Module(t, "example.com/app")
		harness.Facet(t, dir, "generate", "--schema", schema, "--out", "out", "--target", "docs,kubeform")
		cluster.InstallCRDs(t, filepath.Join(dir, "out", "kubeform", "crds"))
		for name, manifest := range examples(t, dir, "kubeform", "yaml") {
			if err := cluster.Admit(t, manifest); err != nil {
				t.Errorf("%s: %v\n%s", name, err, manifest)
			}
		}
	}
}
