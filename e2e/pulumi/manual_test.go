package pulumi_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/facetgen/facet/e2e/internal/harness"
	"github.com/facetgen/facet/e2e/internal/pulumitest"
	"github.com/facetgen/facet/runtime/aws/awssim"
)

// snippet returns the manual's code block that holds the text.
func snippet(t *testing.T, text string) string {
	t.Helper()
	for i, block := range strings.Split(harness.Read(t, harness.Root("docs", "pulumi.md")), "```") {
		if _, code, _ := strings.Cut(block, "\n"); i%2 == 1 && strings.Contains(code, text) {
			return code
		}
	}
	t.Fatalf("no code block holds %q", text)
	return ""
}

func TestManualsStack(t *testing.T) {
	stack, sim := start(t, awssim.Instant, snippet(t, "# Pulumi.yaml"))
	wantText(t, harness.Run(t, stack.Dir, stack.Env, "sh", "-ec", snippet(t, "pulumi up --yes")), ":service/prod/web-", "2 deleted")
	wantEmpty(t, sim)

	createElsewhere(t, sim)
	harness.Run(t, stack.Dir, stack.Env, "sh", "-ec", snippet(t, "pulumi import"))
	stack.Write(service)
	stack.ExpectNoChanges()
}

func TestManualsOwnProvider(t *testing.T) {
	t.Parallel()
	dir := harness.Module(t, "example.com/app")
	harness.Facet(t, dir, "generate", "--schema", harness.Root("golden", "testdata", "schemas", "library"), "--out", "out", "--target", "go,pulumi")
	harness.Write(t, filepath.Join(dir, "main.go"), snippet(t, "func main()"))
	plugin := filepath.Join(dir, "pulumi-resource-library")
	harness.Run(t, dir, nil, "go", "build", "-ldflags=-w", "-o", plugin, ".")

	stack := pulumitest.NewStack(t, plugin)
	stack.Write("resources:\n  atlases:\n    type: library:stock:Shelf\n    properties: {capacity: 501}\n")
	wantText(t, stack.Fail("preview"), "capacity: must be at most 500")
}
