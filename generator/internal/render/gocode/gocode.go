// Package gocode holds what the targets that emit Go share, on top of jennifer.
package gocode

import (
	"fmt"
	"go/format"
	"strconv"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/facetgen/facet/generator/internal/target"
	"github.com/facetgen/facet/runtime/resource"
)

// The import paths of the runtime.
const (
	Runtime   = "github.com/facetgen/facet/runtime"
	Resource  = Runtime + "/resource"
	Lifecycle = Runtime + "/lifecycle"
	Client    = Runtime + "/client"
)

// NewFile starts a generated file of the package at importPath.
func NewFile(importPath, name string) *jen.File {
	file := jen.NewFilePathName(importPath, name)
	file.HeaderComment("// " + target.Generated)
	file.ImportName(Resource, "resource")
	file.ImportName(Lifecycle, "lifecycle")
	file.ImportName(Client, "client")
	file.ImportName(Runtime+"/compat", "compat")
	return file
}

// Render returns the file as gofmt would leave it.
func Render(path string, file *jen.File) (target.File, error) {
	file.NoFormat = true
	var raw strings.Builder
	if err := file.Render(&raw); err != nil {
		return target.File{}, fmt.Errorf("rendering %s: %w", path, err)
	}
	flat := flatten(groupImports(raw.String()))
	data, err := format.Source(flat.source)
	if err != nil {
		return target.File{}, fmt.Errorf("formatting %s: %w", path, err)
	}
	return target.File{Path: path, Data: flat.restore(data)}, nil
}

// groupImports puts the standard library's imports first, and a blank line after them.
func groupImports(source string) string {
	before, rest, _ := strings.Cut(source, "\nimport (\n")
	block, after, _ := strings.Cut(rest, "\n)")
	var standard, others string
	for line := range strings.SplitSeq(block, "\n") {
		_, path, _ := strings.Cut(line, `"`)
		if host, _, _ := strings.Cut(path, "/"); strings.Contains(host, ".") {
			others += line + "\n"
		} else {
			standard += line + "\n"
		}
	}
	if standard == "" || others == "" {
		return source
	}
	return before + "\nimport (\n" + standard + "\n" + others + ")" + after
}

// Lines returns the braces of a composite literal, with one item to a line.
// Add it to the literal's type.
func Lines(items ...jen.Code) *jen.Statement {
	if len(items) == 0 {
		return jen.Values()
	}
	return jen.Custom(jen.Options{Open: "{", Close: "}", Separator: ",", Multi: true}, items...)
}

// Key returns `name: value`. Unlike jen.Dict it keeps its place, and costs no second rendering.
func Key(name string, value jen.Code) *jen.Statement { return jen.Id(name + ":").Add(value) }

// String returns a string literal.
func String(text string) *jen.Statement { return jen.Id(Quote(text)) }

// Quote spells a string literal, in backquotes where that spares escapes.
func Quote(text string) string {
	quoted := strconv.Quote(text)
	if len(quoted) > len(text)+2 && strconv.CanBackquote(text) && !strings.ContainsFunc(text, isInvisible) {
		return "`" + text + "`"
	}
	return quoted
}

func isInvisible(r rune) bool { return !strconv.IsPrint(r) }

// Strings returns a []string literal.
func Strings(texts []string) *jen.Statement {
	items := make([]string, len(texts))
	for i, text := range texts {
		items[i] = Quote(text)
	}
	return jen.Id("[]string{" + strings.Join(items, ", ") + "}")
}

// Value returns an expression for a [resource.Value].
func Value(v resource.Value) *jen.Statement {
	switch v.Kind() {
	case resource.KindUnset, resource.KindUnknown:
		return jen.Qual(Resource, "Value").Values()
	case resource.KindString:
		return jen.Qual(Resource, "String").Call(String(v.AsString()))
	case resource.KindInt:
		return jen.Qual(Resource, "Int").Call(jen.Id(strconv.FormatInt(v.AsInt(), 10)))
	case resource.KindBool:
		return jen.Qual(Resource, "Bool").Call(jen.Lit(v.AsBool()))
	default:
		text, _ := v.MarshalJSON() // only an unknown value fails, and a schema holds none
		return jen.Qual(Resource, "MustJSON").Call(String(string(text)))
	}
}

// Float returns a literal that Go and CEL both read as a fraction, even if f is whole.
func Float(f float64) string {
	text := strconv.FormatFloat(f, 'g', -1, 64)
	if !strings.ContainsAny(text, ".e") {
		text += ".0"
	}
	return text
}
