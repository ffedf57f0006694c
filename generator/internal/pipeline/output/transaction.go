// Package output writes generated files: all of them or none, only those that
// changed, and never over a file that Facet does not own.
package output

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/facetgen/facet/internal/diag"
)

// Options steer a [Transaction].
type Options struct {
	// Check compares, and writes nothing.
	Check bool
	// Waiting, unless nil, is called once when another run holds a folder.
	Waiting func(dir string)
}

// Action says what happens to a file.
type Action string

// The actions.
const (
	Create Action = "create"
	Update Action = "update"
	Remove Action = "remove"
)

// Change is a file that a run wrote or removed, or in a check would have.
type Change struct {
	Action Action `json:"action"`
	Path   string `json:"path"` // starts with the folder, as the user named it
	// Diff is the start of a unified diff from the file on disk. Only a check sets it.
	Diff string `json:"diff,omitempty"`
}

// Report is the outcome of a [Transaction].
type Report struct {
	Changes   []Change // sorted by path
	Unchanged int
	// Diagnostics with an error mean that nothing was changed.
	Diagnostics diag.List
}

// Transaction is one run's hold on its output folders.
type Transaction struct {
	options Options
	folders []*Folder
	byName  map[string]*Folder
	created []string // folders that did not exist, outermost first
}

// Begin locks the folders and reads their manifests. The error may be a [diag.List].
func Begin(ctx context.Context, dirs []string, options Options) (*Transaction, error) {
	t := &Transaction{options: options, byName: map[string]*Folder{}}
	byPath := map[string]*Folder{}
	for _, dir := range dirs {
		path, err := Resolve(dir)
		if err != nil {
			return nil, err
		}
		if byPath[path] == nil {
			byPath[path] = newFolder(dir, path, options.Check)
		}
		t.byName[dir] = byPath[path]
	}
	// All runs lock in the same order, so two never wait for each other.
	for _, path := range slices.Sorted(maps.Keys(byPath)) {
		folder := byPath[path]
		t.folders = append(t.folders, folder)
		if err := t.open(ctx, folder); err != nil {
			t.Close()
			return nil, err
		}
	}
	for _, folder := range t.folders {
		for _, other := range t.folders {
			if other != folder {
				folder.noteIfNested(other)
			}
		}
	}
	return t, nil
}

// Resolve returns the absolute path of dir, which need not exist, without links.
func Resolve(dir string) (string, error) {
	path, err := filepath.Abs(dir)
	if err != nil {
		return "", err
	}
	resolved, err := filepath.EvalSymlinks(path)
	if errors.Is(err, fs.ErrNotExist) && filepath.Dir(path) != path {
		parent, err := Resolve(filepath.Dir(path))
		return filepath.Join(parent, filepath.Base(path)), err
	}
	if err != nil {
		return "", fmt.Errorf("output folder %s: %w", dir, err)
	}
	return resolved, nil
}

func (t *Transaction) open(ctx context.Context, f *Folder) error {
	waiting := func() {
		if t.options.Waiting != nil {
			t.options.Waiting(f.name)
		}
	}
	for f.unlock == nil {
		if !f.check {
			if err := t.create(f.path); err != nil {
				return fmt.Errorf("cannot create the output folder: %w", err)
			}
		}
		unlock, err := lock(ctx, f.path, f.check, waiting)
		switch {
		case errors.Is(err, fs.ErrNotExist) && f.check:
			return nil
		case errors.Is(err, fs.ErrNotExist):
			// The run before this one created the folder, failed, and took it away again.
		case err != nil:
			return fmt.Errorf("cannot lock %s: %w", f.name, err)
		}
		f.unlock = unlock
	}
	return f.open()
}

func (t *Transaction) create(path string) error {
	if _, err := os.Stat(path); !errors.Is(err, fs.ErrNotExist) || filepath.Dir(path) == path {
		return err
	}
	if err := t.create(filepath.Dir(path)); err != nil {
		return err
	}
	err := os.Mkdir(path, 0o777)
	if errors.Is(err, fs.ErrExist) {
		_, err = os.Stat(path) // another run was faster, or it is a link to nothing
		return err
	}
	if err == nil {
		t.created = append(t.created, path)
	}
	return err
}

// Folder returns one of the folders that were passed to [Begin].
func (t *Transaction) Folder(dir string) *Folder { return t.byName[dir] }

// Diagnostics returns what is wrong with the files seen so far.
func (t *Transaction) Diagnostics() diag.List {
	var diags diag.List
	for _, folder := range t.folders {
		diags = append(diags, folder.diags...)
	}
	return diags
}

// Commit moves the staged files into place and removes the stale ones. When it
// fails, it puts back what it has moved.
func (t *Transaction) Commit() (Report, error) {
	var report Report
	for _, folder := range t.folders {
		if err := folder.plan(); err != nil {
			return report, err
		}
	}
	if report.Diagnostics = t.Diagnostics(); report.Diagnostics.HasErrors() {
		return report, nil
	}
	for _, folder := range t.folders {
		if err := folder.apply(); err != nil {
			for _, touched := range t.folders {
				err = errors.Join(err, touched.rollBack())
			}
			return report, err
		}
	}
	for _, folder := range t.folders {
		folder.prune()
		report.Changes = append(report.Changes, folder.changes...)
		report.Unchanged += len(folder.wanted) - len(folder.written)
	}
	slices.SortFunc(report.Changes, func(a, b Change) int { return strings.Compare(a.Path, b.Path) })
	return report, nil
}

// Close discards what is staged and unlocks the folders.
func (t *Transaction) Close() {
	for _, folder := range t.folders {
		folder.close()
	}
	for _, path := range slices.Backward(t.created) {
		_ = os.Remove(path) // only succeeds while nothing is in it
	}
	for _, folder := range t.folders {
		if folder.unlock != nil {
			folder.unlock()
		}
	}
}
