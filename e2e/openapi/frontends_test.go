//go:build slow

package openapi_test

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/facetgen/facet/e2e/internal/harness"
	"github.com/facetgen/facet/e2e/internal/kubetest"
	"github.com/facetgen/facet/e2e/internal/pulumitest"
	"github.com/facetgen/facet/e2e/internal/tftest"
)

func TestGiteaExampleInTheOtherFrontEnds(t *testing.T) {
	t.Parallel()
	runExample(t, map[string]func(example, *project) frontEnd{"kubectl": fromKubectl, "pulumi": fromPulumi, "tofu": fromTofu})
}

func fromKubectl(e example, p *project) frontEnd {
	t, kubeform := e.t, filepath.Join(p.dir, "gen", "kubeform")
	binary := p.compile(t, "facet-controller")
	cluster := kubetest.New(t)
	cluster.Install(t, kubeform)
	cluster.StartController(t, binary, kubeform, nil, "--allow-endpoint", "--poll=100ms", "--resync=2s")
	cluster.Kubectl(t, "create", "secret", "generic", "gitea", "--from-literal=token="+e.s.token, "--from-literal=endpoint="+e.s.url)
	file := filepath.Join(t.TempDir(), "acme.yaml")
	apply := func(text string, members []string) {
		harness.Write(t, file, text)
		cluster.Kubectl(t, "apply", "-f", file)
		harness.Must(t, harness.Poll(func() error { return e.check(members) }))
		cluster.Kubectl(t, "wait", "--for=condition=Ready", "--timeout=3m", "--all", "orgs,repos,teams,repolabels,repohooks,repobranchprotections")
	}
	remove := func() { cluster.Kubectl(t, "delete", "--timeout=3m", "-f", file) }
	return frontEnd{
		apply: func(version int) {
			apply(e.file(manifests, version), [][]string{firstVersion, secondVersion}[version-1])
		},
		adopt: func(ids []string) {
			apply(strings.ReplaceAll(e.file(manifests, 2), "  providerRef:", "  terminationPolicy: DoNotTerminate\n  providerRef:"), secondVersion)
			remove()
			apply(withIDs(e.file(manifests, 2), "  providerRef:", "  id: %s\n", ids), secondVersion)
		},
		destroy: remove,
	}
}

func fromPulumi(e example, p *project) frontEnd {
	binary := p.compile(e.t, "pulumi-resource-facet-gitea")
	stack := pulumitest.NewStack(e.t, binary, e.s.env...)
	return frontEnd{
		apply: func(version int) {
			stack.Deploy(e.file("Pulumi.yaml", version))
		},
		hasChanges: func(int) bool {
			stack.Refresh()
			return len(stack.Preview()) > 0
		},
		adopt: func(ids []string) {
			stack = pulumitest.NewStack(e.t, binary, e.s.env...)
			stack.Deploy(withIDs(e.file("Pulumi.yaml", 2), "    properties:", "    options: {import: %s}\n", ids))
			stack.Write(e.file("Pulumi.yaml", 2))
		},
		destroy: func() { stack.Destroy() },
	}
}

var resourceBlock = regexp.MustCompile(`resource "(\w+)" "([\w-]+)"`)

func fromTofu(e example, p *project) frontEnd {
	binary := p.compile(e.t, "terraform-provider-facetgitea")
	w := tftest.New(e.t, "tofu", binary, e.s.env...)
	write := func(text string) { harness.Write(e.t, filepath.Join(w.Dir, "main.tf"), text) }
	return frontEnd{
		apply: func(version int) {
			write(e.file("main.tf", version))
			w.Run("apply -auto-approve", 0)
		},
		hasChanges: func(int) bool {
			result := w.Exec("plan -detailed-exitcode")
			if result.Code == 1 {
				e.t.Fatal(result.Stderr)
			}
			return result.Code != 0
		},
		adopt: func(ids []string) {
			w = tftest.New(e.t, "tofu", binary, e.s.env...)
			text := e.file("main.tf", 2)
			for i, block := range resourceBlock.FindAllStringSubmatch(text, -1) {
				text += fmt.Sprintf("import {\n  to = %s.%s\n  id = %q\n}\n", block[1], block[2], ids[i])
			}
			write(text)
			w.Run("apply -auto-approve", 0, "6 imported, 0 added", "0 destroyed")
		},
		destroy: func() { w.Run("destroy -auto-approve", 0) },
	}
}
