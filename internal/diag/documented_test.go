package diag

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/facetgen/facet/internal/testkit/foldertest"
)

var (
	reporter = regexp.MustCompile(`^(Errorf|Warnf)$`)
	quotedID = regexp.MustCompile(`^"[a-z][a-z0-9]*(-[a-z0-9]+)*"$`)
)

// reportedIDs finds the ids in calls of the form Errorf(pos, "id", format, ...).
func reportedIDs(t *testing.T, dirs ...string) map[string]bool {
	ids := map[string]bool{}
	visit := func(node ast.Node) bool {
		if call, ok := node.(*ast.CallExpr); ok && len(call.Args) >= 3 {
			method, _ := call.Fun.(*ast.SelectorExpr)
			_, opensWithFormat := call.Args[0].(*ast.BasicLit) // as fmt.Errorf does
			if id, ok := call.Args[1].(*ast.BasicLit); ok && !opensWithFormat && method != nil && reporter.MatchString(method.Sel.Name) && quotedID.MatchString(id.Value) {
				ids[strings.Trim(id.Value, `"`)] = true
			}
		}
		return true
	}
	for _, dir := range dirs {
		err := filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
			if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") || strings.Contains(path, "testdata") {
				return err
			}
			file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
			if err == nil {
				ast.Inspect(file, visit)
			}
			return err
		})
		foldertest.Must(t, err)
	}
	return ids
}

func TestTheManualListsExactlyTheIDs(t *testing.T) {
	ids, manual := reportedIDs(t, "../../generator", "../../internal", "../../runtime"), foldertest.ReadFile(t, "../../docs/reference/diagnostics.md")
	if !ids["unknown-key"] {
		t.Fatal("the search finds nothing")
	}
	for id := range ids {
		if !strings.Contains(manual, "| `"+id+"` |") {
			t.Errorf("docs/reference/diagnostics.md lacks %s", id)
		}
	}
	for _, row := range regexp.MustCompile("(?m)^\\| `([^`]+)` \\|").FindAllStringSubmatch(manual, -1) {
		if !ids[row[1]] {
			t.Errorf("nothing reports %s, which docs/reference/diagnostics.md lists", row[1])
		}
	}
}
