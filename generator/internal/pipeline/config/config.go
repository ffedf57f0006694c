// Package config reads facet.yaml, which says what to generate and where.
package config

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/facetgen/facet/generator/internal/target"
	"github.com/facetgen/facet/internal/diag"
	"github.com/facetgen/facet/internal/source"
	"github.com/facetgen/facet/runtime/resource"
)

// FileName is the name of the configuration file.
const FileName = "facet.yaml"

// Job generates one schema into one output folder. Its paths are relative to
// the working folder, or absolute.
type Job struct {
	Pos    diag.Pos // in facet.yaml; zero for a job from flags
	Schema string   // a folder, or "builtin:aws"
	Out    string
	// ImportPath is the Go import path of Out; "" to take it from the nearest go.mod.
	ImportPath string
	Targets    []string // nil for the default set
	Only       []string // globs over resource names; nil for all
	Version    string   // replaces the version in provider.yaml
	Templates  string   // a folder of overrides, or ""
	Docs       Docs

	// TargetsPos, OnlyPos and ImportPathPos are where facet.yaml sets those three; zero when a flag does.
	TargetsPos, OnlyPos, ImportPathPos diag.Pos

	Plugins []Plugin
	// AllPlugins says that Plugins is the entry's whole list, so that the files of any other plugin are stale.
	AllPlugins bool
	// OnlyPlugins says that no target runs, although Targets is empty.
	OnlyPlugins bool
}

// OverrideOnly puts the globs of a flag in place of those of facet.yaml, unless they are nil.
func (j *Job) OverrideOnly(globs []string) {
	if globs != nil {
		j.Only, j.OnlyPos = globs, diag.Pos{}
	}
}

// Plugin is a program that makes files from the model.
type Plugin struct {
	Pos     diag.Pos
	Name    string // also that of its folder in the output
	Command []string
	Dir     string // where it runs: the folder of facet.yaml
	Options resource.Value
	Timeout time.Duration
}

// Docs fits the docs target into a site that already exists.
type Docs struct {
	// Content and Assets are folders that replace docs/ and docs/assets/, or "".
	Content, Assets string
	target.DocsOptions
}

// Find returns the facet.yaml of the working folder or of the nearest one above
// it, within the same repository. It returns "" when there is none.
func Find() (string, error) {
	cwd, err := os.Getwd()
	if err != nil {
		return "", err
	}
	for dir := cwd; ; dir = filepath.Dir(dir) {
		file := filepath.Join(dir, FileName)
		if _, err := os.Stat(file); !errors.Is(err, fs.ErrNotExist) {
			return filepath.Rel(cwd, file)
		}
		if _, err := os.Stat(filepath.Join(dir, ".git")); err == nil || filepath.Dir(dir) == dir {
			return "", nil
		}
	}
}

// Load reads a configuration file. Targets lists the names that it may use.
func Load(file string, targets []string) ([]Job, diag.List) {
	dir := filepath.Dir(file)
	data, diags := source.ReadFile(os.DirFS(dir), filepath.Base(file), file)
	if diags.HasErrors() {
		return nil, diags
	}
	root, diags := source.Parse(file, data)
	if diags.HasErrors() {
		return nil, diags
	}
	r := reader{dir: dir, targets: targets, diags: diags}
	jobs := r.file(root)
	if r.diags.HasErrors() {
		return nil, r.diags
	}
	return jobs, r.diags
}

// IsBuiltin reports whether a schema's location names a bundled one.
func IsBuiltin(schema string) bool { return strings.HasPrefix(schema, "builtin:") }

// SamePath reports whether two paths, or two schema locations, name the same thing.
func SamePath(a, b string) bool {
	absA, errA := filepath.Abs(a)
	absB, errB := filepath.Abs(b)
	return a == b || errA == nil && errB == nil && absA == absB
}
