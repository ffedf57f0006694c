package plugin

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"reflect"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/facetgen/facet/generator/internal/pipeline/config"
	"github.com/facetgen/facet/generator/internal/pipeline/output"
	"github.com/facetgen/facet/generator/internal/target"
	"github.com/facetgen/facet/internal/diag"
)

// answer is what a plugin prints. A missing list of files is refused, since an empty one removes them all.
type answer struct {
	Files       *[]answerFile     `json:"files"`
	Diagnostics []diag.Diagnostic `json:"diagnostics"`
}

type answerFile struct {
	Path    string  `json:"path"`
	Content *string `json:"content"`
}

func read(p config.Plugin, text []byte) ([]target.File, diag.List) {
	var diags diag.List
	refuse := func(format string, args ...any) *diag.Diagnostic {
		return diags.Errorf(p.Pos, "plugin-answer", "the plugin %s %s", p.Name, fmt.Sprintf(format, args...))
	}
	const form = `print only {"files": [{"path": ..., "content": ...}]} to standard output, in UTF-8, and all else to standard error`
	var a answer
	text = bytes.TrimPrefix(text, []byte("\ufeff"))
	err := json.Unmarshal(text, &a)
	if mistyped, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && mistyped.Field != "" {
		refuse("gives %s a JSON %s, where %s belongs", keyOf(mistyped, text), mistyped.Value, jsonTypes[mistyped.Type.Kind()])
	} else if malformed, ok := errors.AsType[*json.SyntaxError](err); ok {
		refuse("printed %.60q, which is not an answer: %v, at byte %d", text, err, malformed.Offset).Hint = form
	} else if err != nil {
		refuse("printed %.60q, which is not an answer, since it is no JSON object", text).Hint = form
	} else if !utf8.Valid(text) {
		refuse("printed an answer that is not UTF-8").Hint = form
	}
	if diags.HasErrors() {
		return nil, diags
	}
	for i, d := range a.Diagnostics {
		if d.Severity != "" && d.Severity != diag.Error && d.Severity != diag.Warning {
			refuse("gives diagnostics[%d] (%.60q) the severity %q", i, d.Message, d.Severity).Hintf(`write "error" or "warning"`)
			continue
		}
		own := diags.Errorf(p.Pos, "plugin", "%s: %s", p.Name, cmp.Or(d.Message, "it gave no message"))
		if own.Hint = d.Hint; d.Severity == diag.Warning {
			own.Severity = diag.Warning
		}
		if d.File != "" {
			own.File, own.Line, own.Col, own.Source = d.File, max(d.Line, 0), max(d.Col, 0), ""
		}
	}
	if a.Files == nil && !diags.HasErrors() {
		refuse("printed no list of files").Hint = form
	}
	if diags.HasErrors() {
		return nil, diags
	}
	var files []target.File
	isFile := map[string]bool{} // by lower-case path, and false for a folder
	for _, file := range *a.Files {
		switch {
		case output.CheckPath(file.Path) != nil:
			refuse("names the path %q, which is not a file inside its folder", file.Path).Hintf("write a path with / between its parts, and without . or ..")
		case file.Content == nil:
			refuse("gives %q no content", file.Path)
		case !claim(isFile, strings.ToLower(file.Path)):
			refuse("names %q twice, or as both a file and a folder", file.Path)
		default:
			files = append(files, target.File{Path: p.Name + "/" + file.Path, Data: []byte(*file.Content)})
			continue
		}
		return nil, diags
	}
	return files, diags
}

var jsonTypes = map[reflect.Kind]string{reflect.String: "a string", reflect.Int: "an integer", reflect.Slice: "a list", reflect.Struct: "an object"}

// keyOf adds the item's index to the path of a mistyped value, as in files[1].content.
func keyOf(mistyped *json.UnmarshalTypeError, text []byte) string {
	var lists struct{ Files, Diagnostics []json.RawMessage }
	_ = json.Unmarshal(text, &lists) // what is no list stays empty
	list, _, _ := strings.Cut(mistyped.Field, ".")
	i := slices.IndexFunc(lists.Files, failsAs[answerFile])
	if list == "diagnostics" {
		i = slices.IndexFunc(lists.Diagnostics, failsAs[diag.Diagnostic])
	}
	if i < 0 {
		return mistyped.Field
	}
	return fmt.Sprintf("%s[%d]%s", list, i, mistyped.Field[len(list):])
}

func failsAs[T any](item json.RawMessage) bool { return json.Unmarshal(item, new(T)) != nil }

// claim takes a file's path and its folders, and reports whether they were free.
func claim(isFile map[string]bool, file string) bool {
	if _, taken := isFile[file]; taken {
		return false
	}
	isFile[file] = true
	for dir := path.Dir(file); dir != "."; dir = path.Dir(dir) {
		if isFile[dir] {
			return false
		}
		isFile[dir] = false
	}
	return true
}
