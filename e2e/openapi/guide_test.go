//go:build slow

package openapi_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/facetgen/facet/e2e/internal/harness"
	"github.com/facetgen/facet/e2e/internal/kubetest"
	"github.com/facetgen/facet/e2e/internal/manual"
	"github.com/facetgen/facet/e2e/internal/pulumitest"
)

func TestTheStartPageAndItsGuide(t *testing.T) {
	t.Parallel()
	dir, err := os.MkdirTemp("", "start") // another user cannot enter the test's own folder
	harness.Must(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	harness.Must(t, os.Chmod(dir, 0o755))

	reader := manual.NewReader(t, manual.Clone(t, dir), "tofu", "kubectl")
	gitea := fmt.Sprintf(`exec %q "$@"`, harness.Tools("gitea", "bin", "gitea"))
	if os.Geteuid() == 0 { // Gitea refuses to run as root
		harness.Run(t, dir, nil, "cp", harness.Tools("gitea", "bin", "gitea"), dir)
		gitea = fmt.Sprintf(`chown -R 65534 server; exec env HOME="$PWD/server" USER=nobody setpriv --reuid=65534 --regid=65534 --clear-groups %q "$@"`, filepath.Join(dir, "gitea"))
	}
	reader.Provide("gitea", gitea)
	_, port := harness.FreeAddress(t)
	reader.Instead = []string{"3000", port, `FACET="$PWD"`, fmt.Sprintf("FACET=%q", harness.Root())}
	reader.Env = pulumitest.Env(t, pulumitest.CLI(t), "CHECKPOINT_DISABLE=1", "TF_CLI_ARGS=-no-color")
	reader.Follow("start/own-api.md")

	reader.Env = append(reader.Env, "KUBECONFIG="+kubetest.New(t).Kubeconfig, "KUBECACHEDIR="+t.TempDir())
	reader.Follow("guides/own-api.md")
}
