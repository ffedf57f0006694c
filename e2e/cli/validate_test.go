package cli

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/facetgen/facet/e2e/internal/harness"
	"github.com/facetgen/facet/e2e/internal/kubetest"
)

// Random specs are compared elsewhere. These are the ways of writing a manifest by hand.
func TestValidateAgreesWithKubectl(t *testing.T) {
	dir, cluster := t.TempDir(), kubetest.New(t)
	harness.Facet(t, dir, "init", "--provider", "shop")
	harness.Facet(t, dir, "generate", "--target", "crds")
	cluster.InstallCRDs(t, filepath.Join(dir, "gen", "kubeform", "crds.yaml"))
	const layout = "apiVersion: shop.kubeform.com/v1alpha1\nkind: StoreBucket\nmetadata: {%s}\nspec: {providerRef: {name: shop}, %s}\n"
	var manifests []string
	for _, spec := range []string{
		"name: a", "name: yes", `name: "yes"`, "name: !!str no", "name: &a off", "name: a, paused: on", "name: a, paused: 'on'", "name: 1.10", "name: 2030-01-31",
		"name: a, retentionDays: 010", "name: a, retentionDays: 1_000", "name: a, retentionDays: 2.0", "name: a, retentionDays: '2'", "name: a, tier: null",
		"<<: {name: a}", "name: a, colour: red",
	} {
		manifests = append(manifests, fmt.Sprintf(layout, "name: a", spec))
	}
	for _, metadata := range []string{
		"name: 123", "name: '123'", "name: A", "name: a, labels: {version: 1}", "name: a, labels: {example.com/tier: '', b: A_b}", "name: a, labels: {a b: c}",
		"name: a, labels: {a: b c}", "name: a, labels: [a]", "name: a, annotations: {Example.com/a: b c}", "name: a, annotations: {a: true}",
	} {
		manifests = append(manifests, fmt.Sprintf(layout, metadata, "name: a"))
	}
	for _, manifest := range append(manifests, "# nothing\n", strings.ReplaceAll("\ufeff---\n"+manifests[0]+"---\n", "\n", "\r\n")) {
		harness.Write(t, filepath.Join(dir, "a.yaml"), manifest)
		ours := harness.Exec(t, dir, nil, harness.Command(t, "facet"), "validate", "a.yaml")
		if theirs := cluster.Try(t, manifest, "create", "--dry-run=server", "-f", "-"); ours.Code != theirs.Code {
			t.Errorf("%sfacet: %skubectl: %s%s", manifest, ours.Stderr, theirs.Stdout, theirs.Stderr)
		}
	}
}
