package golden

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/sebdah/goldie/v2"

	"github.com/facetgen/facet/internal/foldertest"
)

// TestPublicAPI compares the module's exported Go, generated code included, with
// testdata/api.golden. A released line of that file never changes or goes.
func TestPublicAPI(t *testing.T) {
	var lines []string
	foldertest.Must(t, filepath.WalkDir("..", func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if entry.IsDir() && slices.Contains([]string{"internal", "testdata", "e2e", "cmd", "sdk", ".git"}, entry.Name()) {
			return fs.SkipDir
		}
		if !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
			return nil
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
		if err != nil {
			return err
		}
		for _, line := range exported(file) {
			lines = append(lines, filepath.ToSlash(filepath.Dir(path))[len("../"):]+": "+line+"\n")
		}
		return nil
	}))
	slices.Sort(lines)
	goldie.New(t).Assert(t, "api", []byte(strings.Join(slices.Compact(lines), "")))
}

func exported(file *ast.File) []string {
	var lines []string
	for _, declaration := range file.Decls {
		switch d := declaration.(type) {
		case *ast.FuncDecl:
			receiver := fieldTypes(d.Recv)
			if d.Name.IsExported() && (receiver == "" || ast.IsExported(strings.TrimPrefix(receiver, "*"))) {
				lines = append(lines, "func "+strings.TrimPrefix(receiver+"."+d.Name.Name, ".")+signature(d.Type))
			}
		case *ast.GenDecl:
			for _, spec := range d.Specs {
				lines = append(lines, exportedSpec(d.Tok, spec)...)
			}
		}
	}
	return lines
}

func exportedSpec(keyword token.Token, spec ast.Spec) []string {
	var lines []string
	switch s := spec.(type) {
	case *ast.ValueSpec:
		for _, name := range s.Names {
			if name.IsExported() {
				lines = append(lines, strings.TrimSpace(keyword.String()+" "+name.Name+" "+typeText(s.Type)))
			}
		}
	case *ast.TypeSpec:
		if !s.Name.IsExported() {
			return nil
		}
		head, members := "type "+s.Name.Name+typeParameters(s.TypeParams), &ast.FieldList{}
		switch t := s.Type.(type) {
		case *ast.StructType:
			head, members = head+" struct", t.Fields
		case *ast.InterfaceType:
			head, members = head+" interface", t.Methods
		default:
			head += " " + typeText(t)
		}
		lines = append(lines, head)
		for _, member := range members.List {
			if member.Names == nil {
				lines = append(lines, head+", embeds "+typeText(member.Type))
			}
			for _, name := range member.Names {
				if name.IsExported() {
					lines = append(lines, head+", "+name.Name+" "+typeText(member.Type))
				}
			}
		}
	}
	return lines
}

// typeText leaves out a function's parameter names, which callers cannot depend on.
func typeText(expr ast.Expr) string {
	if function, ok := expr.(*ast.FuncType); ok {
		return "func" + signature(function)
	}
	if expr == nil {
		return ""
	}
	return types.ExprString(expr)
}

func signature(function *ast.FuncType) string {
	return strings.TrimSpace(typeParameters(function.TypeParams) + "(" + fieldTypes(function.Params) + ") " + fieldTypes(function.Results))
}

func typeParameters(list *ast.FieldList) string {
	if list == nil {
		return ""
	}
	return "[" + fieldTypes(list) + "]"
}

func fieldTypes(list *ast.FieldList) string {
	var texts []string
	for i := 0; list != nil && i < len(list.List); i++ {
		texts = append(texts, slices.Repeat([]string{typeText(list.List[i].Type)}, max(len(list.List[i].Names), 1))...)
	}
	return strings.Join(texts, ", ")
}
