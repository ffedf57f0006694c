package golden

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/facetgen/facet/internal/testkit/foldertest"
)

// cause is an item of a schema's `causes`.
type cause struct{ Code, Cause, Fix string }

func (c cause) String() string {
	return fmt.Sprintf("  - code: %s\n    cause: %s\n    fix: %s", c.Code, c.Cause, c.Fix)
}

// plain takes out what only one of the schema and the code has: backticks, and the last full stop.
func (c cause) plain() cause {
	trim := func(text string) string { return strings.TrimSuffix(strings.ReplaceAll(text, "`", ""), ".") }
	return cause{c.Code, trim(c.Cause), trim(c.Fix)}
}

// The reference docs are made from the schemas, so those must list what the waiters report.
func TestSchemasListEveryCause(t *testing.T) {
	for folder, schemas := range map[string]string{"aws/ec2": "aws/ec2_*", "aws/ecs": "aws/ecs_*", "azure": "azure/*"} {
		reported, listed := causesInCode(t, folder), causesInSchemas(t, schemas)
		for _, c := range reported {
			if !slices.Contains(listed, c) {
				t.Errorf("schema/%s lacks this among its causes:\n%s", schemas, c)
			}
		}
		for _, c := range listed {
			if !slices.Contains(reported, c) {
				t.Errorf("runtime/%s never reports this:\n%s", folder, c)
			}
		}
	}
}

func TestFrontPageListsTheEnginesCauses(t *testing.T) {
	page := foldertest.ReadFile(t, "../out/aws/docs/README.md")
	_, table, _ := strings.Cut(page, "| Code | Cause | Fix |\n|---|---|---|\n")
	table, _, _ = strings.Cut(table, "\n\n")
	var want []string
	for _, c := range causesInCode(t, "internal/engine") {
		want = append(want, fmt.Sprintf("| `%s` | %s. | %s. |", c.Code, c.Cause, c.Fix))
	}
	if slices.Sort(want); table != strings.Join(slices.Compact(want), "\n") || table == "" {
		t.Errorf("commonCauses in render/reference gives\n%s\nand the engine has %q", table, want)
	}
}

func sourceFiles(t *testing.T, pattern string) []string {
	t.Helper()
	paths, err := filepath.Glob(pattern)
	if err != nil || len(paths) == 0 {
		t.Fatalf("nothing matches %s: %v", pattern, err)
	}
	return slices.DeleteFunc(paths, func(path string) bool { return strings.HasSuffix(path, "_test.go") })
}

func causesInSchemas(t *testing.T, pattern string) (all []cause) {
	t.Helper()
	for _, path := range sourceFiles(t, "../schema/"+pattern+".yaml") {
		var schema struct{ Causes []cause }
		foldertest.Must(t, yaml.Unmarshal([]byte(foldertest.ReadFile(t, path)), &schema))
		for _, c := range schema.Causes {
			all = append(all, c.plain())
		}
	}
	return all
}

// causesInCode finds each literal with a code and a text in a package of the runtime, wherever it stands.
func causesInCode(t *testing.T, folder string) (all []cause) {
	t.Helper()
	var literals []ast.Expr
	names := declarations{}
	for _, path := range sourceFiles(t, "../runtime/"+folder+"/*.go") {
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
		foldertest.Must(t, err)
		for node := range ast.Preorder(file) {
			if spec, ok := node.(*ast.ValueSpec); ok && len(spec.Values) == 1 {
				names[spec.Names[0].Name] = spec.Values[0]
			} else if literal, ok := node.(*ast.CompositeLit); ok {
				literals = append(literals, literal)
			}
		}
	}
	for _, l := range literals {
		// One that takes its code from an argument is a copy of another.
		if c := (cause{names.member(l, "Code"), names.member(l, "Text") + names.member(l, "Cause"), names.member(l, "Fix")}); c.Code != "" && c.Cause != "" {
			all = append(all, c.plain())
		}
	}
	return all
}

// declarations holds the values of a package's constants and variables.
type declarations map[string]ast.Expr

// member returns one string of a struct, or "" if that is not known before the program runs.
func (d declarations) member(value ast.Expr, key string) string {
	switch v := value.(type) {
	case *ast.Ident:
		return d.member(d[v.Name], key)
	case *ast.UnaryExpr:
		return d.member(v.X, key)
	case *ast.CompositeLit:
		for _, element := range v.Elts {
			if pair, ok := element.(*ast.KeyValueExpr); ok && fmt.Sprint(pair.Key) == key {
				return d.text(pair.Value)
			}
		}
	}
	return ""
}

// text evaluates a string. A parameter reads as its name in capitals.
func (d declarations) text(value ast.Expr) string {
	switch v := value.(type) {
	case *ast.BasicLit:
		text, _ := strconv.Unquote(v.Value) // the compiler has checked it
		return text
	case *ast.BinaryExpr:
		return d.text(v.X) + d.text(v.Y)
	case *ast.SelectorExpr:
		return d.member(v.X, v.Sel.Name)
	case *ast.Ident:
		if declared := d[v.Name]; declared != nil {
			return d.text(declared)
		}
		return strings.ToUpper(v.Name)
	default:
		return ""
	}
}
