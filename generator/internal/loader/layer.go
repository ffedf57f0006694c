package loader

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/facetgen/facet/generator/internal/parallel"
	"github.com/facetgen/facet/internal/diag"
	"github.com/facetgen/facet/internal/source"
	"github.com/facetgen/facet/runtime/resource"
	"github.com/facetgen/facet/schema"
)

const (
	builtinPrefix = "builtin:"
	sdkSuffix     = ".sdk.json"
	// outputMarker is the manifest that makes a folder one of Facet's outputs.
	outputMarker = ".facet-manifest"
)

var settingsNames = []string{"provider.yaml", "provider.yml", "provider.json"}

// layer is one schema folder: the one that was asked for, or one that it extends.
type layer struct {
	location     string
	dir          string // empty for a bundled schema
	fsys         fs.FS
	settingsFile file
	settings     *source.Node
	bases        []*layer
	isExtended   bool // another layer has this one among its bases
}

type file struct {
	name string // as diagnostics show it
	data []byte
	sum  [sha256.Size]byte
}

// Builtins lists the names of the bundled schemas.
func Builtins() []string {
	var found []string
	entries, _ := schema.Files.ReadDir(".")
	for _, entry := range entries {
		if entry.IsDir() {
			found = append(found, entry.Name())
		}
	}
	return found
}

func (l *layer) isSame(other *layer) bool {
	a, errA := os.Stat(l.dir)
	b, errB := os.Stat(other.dir)
	return l.location == other.location || errA == nil && errB == nil && os.SameFile(a, b)
}

func openLayer(location string, from diag.Pos, diags *diag.List) *layer {
	l := &layer{location: location}
	if name, ok := strings.CutPrefix(location, builtinPrefix); ok {
		if !slices.Contains(Builtins(), name) {
			diags.Errorf(from, "no-schema", "there is no bundled schema %q", name).Suggest(name, Builtins())
			return nil
		}
		l.fsys, _ = fs.Sub(schema.Files, name)
	} else if info, err := os.Stat(location); err == nil && info.IsDir() {
		l.dir, l.fsys = location, os.DirFS(location)
	} else {
		diags.Errorf(from, "no-schema", "%s is not a folder", location).
			Hintf("name the folder that holds provider.yaml, or a bundled schema such as builtin:aws")
		return nil
	}
	found := settingsIn(l.fsys, ".")
	if len(found) != 1 {
		diags.Errorf(from, "no-schema", "%s must hold one provider.yaml, and has %d", location, len(found)).
			Hintf("`facet init` writes a starter schema")
		return nil
	}
	var ok bool
	if l.settingsFile, ok = l.read(found[0], diags); ok {
		l.settings = l.settingsFile.parse(diags)
	}
	if l.settings == nil {
		return nil
	}
	return l
}

func settingsIn(fsys fs.FS, dir string) []string {
	return slices.DeleteFunc(slices.Clone(settingsNames), func(name string) bool { return !exists(fsys, path.Join(dir, name)) })
}

func exists(fsys fs.FS, name string) bool {
	_, err := fs.Stat(fsys, name)
	return err == nil
}

func (l *layer) displayName(name string) string {
	if l.dir == "" {
		return l.location + "/" + name
	}
	return filepath.Join(l.dir, filepath.FromSlash(name))
}

func (l *layer) read(name string, diags *diag.List) (file, bool) {
	f := file{name: l.displayName(name)}
	var failed diag.List
	f.data, failed = source.ReadFile(l.fsys, name, f.name)
	f.sum, *diags = sha256.Sum256(f.data), append(*diags, failed...)
	return f, failed == nil
}

// files reads the layer's resource files and SDK descriptions.
func (l *layer) files(diags *diag.List) (resources, sdks []file) {
	names := l.list(diags)
	files, failures := make([]file, len(names)), make([]diag.List, len(names))
	_ = parallel.Each(context.Background(), len(names), func(i int) error {
		files[i], _ = l.read(names[i], &failures[i])
		return nil // failures are diagnostics
	})
	for i, f := range files {
		switch {
		case failures[i] != nil:
			*diags = append(*diags, failures[i]...)
		case strings.HasSuffix(f.name, sdkSuffix):
			sdks = append(sdks, f)
		default:
			resources = append(resources, f)
		}
	}
	return resources, sdks
}

func (l *layer) list(diags *diag.List) (names []string) {
	err := source.Walk(l.fsys, func(name string, mode fs.FileMode) (bool, error) {
		switch base := path.Base(name); {
		case base[0] == '.' || base[0] == '_':
		case mode.IsDir():
			// A folder with settings of its own is another schema, such as a base.
			return len(settingsIn(l.fsys, name)) == 0 && !exists(l.fsys, path.Join(name, outputMarker)), nil
		case isSchemaFile(base):
			names = append(names, name)
		}
		return false, nil
	})
	if err == nil {
		return names
	}
	at := "."
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		at, err = failure.Path, failure.Err
	}
	if d := diags.Errorf(diag.Pos{File: &diag.File{Name: l.displayName(at)}}, "unreadable", "cannot list the folder: %v", err); errors.Is(err, source.ErrLinkLoop) {
		d.Hintf("remove the link, or start its name with _")
	}
	return names
}

func isSchemaFile(base string) bool {
	extension := strings.ToLower(path.Ext(base))
	return (extension == ".yaml" || extension == ".yml" || extension == ".json") &&
		!slices.Contains(settingsNames, base) && base != "facet.yaml" && !strings.HasSuffix(base, ".schema.json")
}

func (f file) sdkName() string {
	return strings.TrimSuffix(path.Base(filepath.ToSlash(f.name)), sdkSuffix)
}

// parse returns the file's one map, or nil after an error.
func (f file) parse(diags *diag.List) *source.Node {
	node, found := source.Parse(f.name, f.data)
	*diags = append(*diags, found...)
	if node != nil && node.Kind != resource.KindMap {
		diags.Errorf(node.Pos, "wrong-type", "the file must hold keys and values").Hintf("docs/reference/schema.md shows the format")
		return nil
	}
	return node
}

var (
	resourceLine = regexp.MustCompile(`^resource: +([A-Za-z0-9.]+)\r?\n`)
	importedLine = regexp.MustCompile(`^importedFrom: +([\w:/.-]+)\r?\n`)
)

// importedFrom parses the file only when it may hold that key in another form than an import writes.
func (f file) importedFrom() string {
	if i := bytes.Index(f.data, []byte("\nimportedFrom:")); i >= 0 {
		if match := importedLine.FindSubmatch(f.data[i+1:]); match != nil {
			return string(match[1])
		}
	} else if utf8.Valid(f.data) && !bytes.Contains(f.data, []byte("importedFrom")) {
		return ""
	}
	return f.parse(new(diag.List)).Get("importedFrom").String()
}

// resourceName returns the name of the file's resource, or "" after an error.
// It parses the file only when the name is not plainly its first key.
func (f file) resourceName(diags *diag.List) string {
	for line := range bytes.Lines(f.data) {
		if match := resourceLine.FindSubmatch(line); match != nil {
			return string(match[1])
		}
		if line[0] != '#' && line[0] != '\n' {
			break
		}
	}
	node := f.parse(diags)
	name := node.Get("resource").String()
	if node != nil && name == "" {
		diags.Errorf(node.Pos, "missing-key", "the file does not name its resource").
			Hintf("add `resource: module.Type`; a file that is no resource must not be in the schema's folder, or start with _")
	}
	return name
}

func (f file) resourcePos() diag.Pos {
	if name := f.parse(new(diag.List)).Get("resource"); name != nil {
		return name.Pos
	}
	return diag.Pos{File: &diag.File{Name: f.name}}
}
