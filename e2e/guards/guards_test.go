//go:build slow

// Package guards tests the random lifecycles themselves: with any one guard of the engine's
// invariants taken out, they must fail.
package guards

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/facetgen/facet/e2e/internal/harness"
)

const engine = "runtime/internal/engine/"

// guard is taken out by putting a statement at the start of its function.
type guard struct {
	invariant               int
	file, function, instead string
}

var guards = []guard{
	{1, engine + "identity.go", "checkPlace", "return nil"},
	{1, engine + "identity.go", "isLaterNamesake", "return false"},
	{2, engine + "retire.go", "deletesAll", "return true"},
	{2, engine + "successor.go", "checkSuccessor", "return nil"},
	{3, "runtime/internal/plan/withhold.go", "reasonToWithhold", `return ""`},
	{4, engine + "successor.go", "carryOver", "return plan.Inheritance{}"},
	{5, engine + "verify.go", "verify", "return false, nil"},
	{6, engine + "rivals.go", "findRivals", "return nil, nil"},
	{7, engine + "create.go", "mustLookFirst", "return false"},
	{7, "runtime/aws/internal/guard/guard.go", "Add", "return nil"},
	{8, engine + "release.go", "refuseFailedRelease", "return nil"},
}

func TestTheLifecyclesFailWithoutAnyOneGuard(t *testing.T) {
	for _, g := range guards {
		t.Run(fmt.Sprint(g.invariant, "-", g.function), func(t *testing.T) {
			dir, source := t.TempDir(), harness.Root(g.file)
			harness.Write(t, filepath.Join(dir, "mutant.go"), g.takeOut(t, harness.Read(t, source)))
			overlay, err := json.Marshal(map[string]map[string]string{"Replace": {source: filepath.Join(dir, "mutant.go")}})
			harness.Must(t, err)
			harness.Write(t, filepath.Join(dir, "overlay.json"), string(overlay))

			result := harness.Exec(t, harness.Root(), nil, "go", "test", "-overlay", filepath.Join(dir, "overlay.json"), "-vet=off", "-failfast",
				"-run", "TestRandomLifecycles", "./runtime/internal/scenarios/chaos", "-history", "0")
			if want := fmt.Sprintf("invariant %d:", g.invariant); result.Code == 0 || !strings.Contains(result.Stdout, want) {
				t.Errorf("no %q in:\n%s%s", want, result.Stdout, result.Stderr)
			}
		})
	}
}

func (g guard) takeOut(t *testing.T, source string) string {
	for line := range strings.Lines(source) {
		if strings.HasPrefix(line, "func ") && strings.Contains(line, " "+g.function+"(") {
			signature, body, _ := strings.Cut(line, " {")
			return strings.Replace(source, line, signature+" { if true { "+g.instead+" };"+body, 1)
		}
	}
	t.Fatalf("%s has no function %s", g.file, g.function)
	return ""
}
