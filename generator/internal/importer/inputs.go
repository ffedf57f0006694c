package importer

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/facetgen/facet/generator/internal/importer/draft"
	"github.com/facetgen/facet/generator/internal/importer/jsonschema"
	"github.com/facetgen/facet/internal/diag"
	"github.com/facetgen/facet/internal/source"
	"github.com/facetgen/facet/runtime/resource"
)

// Input is one file to import.
type Input struct {
	Name string
	// Read returns the file's bytes. It may be called from any goroutine.
	Read func() ([]byte, diag.List)
	// Lenient allows a key to be repeated.
	Lenient bool
}

// Inputs lists the files that paths name: files, folders, zip archives, and - for stdin.
func Inputs(paths []string, stdin io.Reader) ([]Input, diag.List) {
	var inputs []Input
	var diags diag.List
	for _, name := range paths {
		at, before := diag.Pos{File: &diag.File{Name: name}}, len(inputs)
		single := fileInput(os.DirFS(filepath.Dir(name)), filepath.Base(name), name)
		info, err := os.Stat(name)
		switch {
		case name == "-":
			inputs = append(inputs, streamInput(stdin))
			continue
		case err != nil:
			_, failed := single.Read()
			diags = append(diags, failed...)
			continue
		case info.IsDir():
			inputs, err = walk(inputs, os.DirFS(name), name)
		case strings.EqualFold(filepath.Ext(name), ".zip"):
			data, failed := single.Read()
			if diags = append(diags, failed...); failed != nil {
				continue
			}
			var archive *zip.Reader
			if archive, err = zip.NewReader(bytes.NewReader(data), int64(len(data))); err == nil {
				inputs, err = walk(inputs, archive, name)
			}
		default:
			inputs = append(inputs, single)
		}
		if err != nil {
			diags.Errorf(at, "unreadable", "cannot list its files: %v", err)
		} else if len(inputs) == before {
			diags.Errorf(at, "no-resources", "it holds no .json, .json.gz or .yaml file")
		}
	}
	return inputs, diags
}

func walk(inputs []Input, fsys fs.FS, root string) ([]Input, error) {
	err := fs.WalkDir(fsys, ".", func(name string, entry fs.DirEntry, err error) error {
		extension := strings.ToLower(path.Ext(strings.TrimSuffix(name, ".gz")))
		switch {
		case err != nil:
			return err
		case name != "." && (entry.Name()[0] == '.' || entry.Name() == "__MACOSX"):
			if entry.IsDir() {
				return fs.SkipDir
			}
		case !entry.IsDir() && slices.Contains([]string{".json", ".yaml", ".yml"}, extension):
			inputs = append(inputs, fileInput(fsys, name, filepath.Join(root, filepath.FromSlash(name))))
		}
		return nil
	})
	return inputs, err
}

func fileInput(fsys fs.FS, file, name string) Input {
	return Input{Name: name, Read: func() ([]byte, diag.List) { return source.ReadFile(fsys, file, name) }}
}

func streamInput(stdin io.Reader) Input {
	const name = "standard input"
	data, diags := readWithinLimit(name, "read it", func() (io.Reader, error) { return stdin, nil })
	return Input{Name: name, Read: func() ([]byte, diag.List) { return data, diags }}
}

// readWithinLimit reads a stream of unknown size. The action, such as "read it", is for messages.
func readWithinLimit(name, action string, open func() (io.Reader, error)) (data []byte, diags diag.List) {
	reader, err := open()
	if err == nil {
		data, err = io.ReadAll(io.LimitReader(reader, source.MaxFileSize+1))
	}
	if at := (diag.Pos{File: &diag.File{Name: name}}); err != nil {
		diags.Errorf(at, "unreadable", "cannot %s: %v", action, err)
	} else if len(data) > source.MaxFileSize {
		diags.Errorf(at, "file-too-large", "cannot %s: it holds more than %d MiB", action, source.MaxFileSize>>20)
	}
	return data, diags
}

// parse reads an input, which may be gzipped.
func (in Input) parse() (*source.Node, diag.List) {
	data, diags := in.Read()
	if diags != nil {
		return nil, diags
	}
	if bytes.HasPrefix(data, []byte{0x1f, 0x8b}) {
		packed := bytes.NewReader(data)
		if data, diags = readWithinLimit(in.Name, "unpack the file", func() (io.Reader, error) { return gzip.NewReader(packed) }); diags != nil {
			return nil, diags
		}
	}
	parse := source.Parse
	if in.Lenient {
		parse = draft.ParseLeniently
	}
	root, diags := parse(in.Name, data)
	retypeQuoted(root)
	return root, diags
}

// The keywords, of any format, that take a flag or a number.
var (
	flagKeywords = strings.Fields(`required optional computed sensitive write_only deprecated secret replaceOnChanges
		willReplaceOnChanges uniqueItems insertionOrder additionalProperties taggable tagOnCreate`)
	numberKeywords = strings.Fields(`min_items max_items minimum maximum minLength maxLength minItems maxItems
		minProperties maxProperties timeoutInMinutes`)
)

// retypeQuoted reads "1" and "true" as a number and a flag wherever a keyword takes one.
func retypeQuoted(node *source.Node) {
	for _, item := range node.List() {
		retypeQuoted(item)
	}
	for entry := range node.All() {
		value := entry.Value
		if retypeQuoted(value); value.Kind != resource.KindString {
			continue
		}
		if slices.Contains(flagKeywords, entry.Key) {
			value.Scalar = jsonschema.ReadAs(resource.TypeBoolean, value.Text)
		} else if slices.Contains(numberKeywords, entry.Key) {
			value.Scalar = jsonschema.ReadAs(resource.TypeNumber, value.Text)
		}
		value.Kind = value.Scalar.Kind()
	}
}
