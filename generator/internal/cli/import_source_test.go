package cli

import (
	"testing"

	"github.com/facetgen/facet/internal/testkit/foldertest"
)

func TestASecondImportSaysWhatBecameOfTheFirst(t *testing.T) {
	t.Chdir(foldertest.Write(t, t.TempDir(), foldertest.Files{
		"first.json":  `{"name": "p", "resources": {"p:net:Lan": {}, "p:net:Wan": {}}}`,
		"second.json": `{"name": "p", "resources": {"p:disk:Image": {}}}`,
	}))
	expect(t, 0, "import pulumi first.json --out schema")
	editFile(t, "schema/net/net_wan.yaml", "resource:", "# mine\nresource:")
	expect(t, 0, "import pulumi second.json --out schema", "Removed 1 file", "net_lan.yaml", "net_wan.yaml: warning")
	expect(t, 1, "import pulumi second.json --out schema --provider My_P", "--provider My_P: provider must be lower-case")
}

func TestAnImportSaysWhenItTakesABundledProvidersName(t *testing.T) {
	t.Chdir(foldertest.Write(t, t.TempDir(), foldertest.Files{"aws.json": `{"name": "aws", "resources": {"aws:net:Lan": {}}}`}))
	expect(t, 0, "import pulumi aws.json --out schema", "named aws, as a bundled one is", "--provider")
	for _, chosen := range []string{"aws", "awsx"} {
		if _, stderr := expect(t, 0, "import pulumi aws.json --out schema --provider "+chosen); stderr != "" {
			t.Errorf("--provider %s: %s", chosen, stderr)
		}
	}
}
