package pulumi_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/facetgen/facet/e2e/internal/harness"
)

const sdkModule = "example.com/app/out/pulumi/sdk/go"

// generateSDKs returns a Go module that has the SDKs below out/, and requires the Go one.
func generateSDKs(t *testing.T, schema, targets string) string {
	t.Helper()
	dir := harness.Module(t, "example.com/app")
	harness.Facet(t, dir, "generate", "--schema", schema, "--out", "out", "--target", targets)
	harness.Run(t, dir, nil, "go", "mod", "edit", "-require", sdkModule+"@v0.0.0", "-replace", sdkModule+"=./out/pulumi/sdk/go")
	return dir
}

func TestSDKsCompile(t *testing.T) {
	for name, schema := range map[string]string{
		"aws":       "builtin:aws",
		"awkward":   harness.Root("golden", "testdata", "schemas", "awkward"),
		"recursive": harness.Root("golden", "testdata", "schemas", "recursive"),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := generateSDKs(t, schema, "sdk-go,sdk-nodejs,sdk-python")
			sdk := filepath.Join(dir, "out", "pulumi", "sdk")
			node := filepath.Join(sdk, "nodejs")
			harness.Must(t, os.Symlink(harness.Tools("node", "node_modules"), filepath.Join(node, "node_modules")))
			harness.Run(t, node, nil, harness.Tool(t, "tsc"))
			harness.Write(t, filepath.Join(node, "bin", "package.json"), harness.Read(t, filepath.Join(node, "package.json")))
			harness.WantText(t, harness.Run(t, node, nil, harness.Tool(t, "node"), "-p", "require('./bin').Provider.name"), "Provider")
			harness.Run(t, sdk, nil, harness.Tool(t, "python"), "-W", "error", "-m", "compileall", "-q", "python")
			if name != "aws" { // which the examples of its docs compile against
				harness.Run(t, dir, nil, "go", "build", harness.Unoptimised, sdkModule+"/...")
			}
		})
	}
}
