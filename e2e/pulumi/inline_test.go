//go:build slow

package pulumi_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/facetgen/facet/e2e/internal/harness"
	"github.com/facetgen/facet/e2e/internal/pulumitest"
	"github.com/facetgen/facet/runtime/aws/awssim"
)

func TestInlineGoProgram(t *testing.T) {
	t.Parallel()
	dir := generateSDKs(t, "builtin:aws", "sdk-go")
	harness.Write(t, filepath.Join(dir, "main.go"), harness.Read(t, "testdata/inline/main.go"))
	harness.Run(t, dir, nil, "go", "build", harness.Unoptimised, "-ldflags=-w", "-o", "inline", ".")

	sim := awssim.Start(t, awssim.Options{Speed: awssim.Instant})
	output := harness.Run(t, dir, pulumitest.Env(t, pulumitest.AWS(t), sim.Env()...), filepath.Join(dir, "inline"))
	web, workers := only(t, sim.Services()), only(t, sim.Fleets())
	if got, want := strings.Fields(output), web.ARN+" "+workers.ID; strings.Join(got, " ") != want || web.Tags["fleet"] != workers.ID || web.Tags["cost"] != "a1" {
		t.Errorf("the program printed %q, want %q; the service is %+v", got, want, web)
	}
}
