package output

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/facetgen/facet/internal/diag"
)

// stageName is where changed files wait, on the file system that they will stay on.
const stageName = ".facet-stage"

// Folder is one output folder of a [Transaction]. Paths are relative to it, with
// slashes. Holds, Keep and Put are safe for concurrent use.
type Folder struct {
	name   string // as the user typed it
	path   string // absolute
	check  bool
	unlock func()
	root   *os.Root // every change goes through it; nil when a check finds no folder

	manifest []byte // nil when there is none
	entries  []entry
	owned    map[string]bool
	running  map[string]bool // targets
	nested   []*Folder       // the run's other folders that are inside or around this one

	dirs       sync.Map // path to finding
	stagedDirs sync.Map

	mu      sync.Mutex
	wanted  map[string]entry // by lower-case path, since some file systems ignore case
	written []Change         // with relative paths
	diags   diag.List
	// obstacles holds, by path, what is of the wrong kind for a wanted file. A commit may find it stale.
	obstacles map[string]finding

	changes      []Change
	stale        []string // sorted
	staleFolders []string // those whose place a file takes
	vanished     []string // stale, and gone already
	moves        []move
	done         []move // how to take back what has been moved
}

func newFolder(name, path string, check bool) *Folder {
	return &Folder{name: name, path: path, check: check,
		owned: map[string]bool{}, running: map[string]bool{}, wanted: map[string]entry{}, obstacles: map[string]finding{}}
}

func (f *Folder) open() (err error) {
	if f.root, err = os.OpenRoot(f.path); err != nil {
		return fmt.Errorf("output folder %s: %w", f.name, err)
	}
	found, err := f.inspect(ManifestName)
	if err != nil {
		return err
	}
	if found.obstacle != "" {
		f.refuse(found, found.obstacle)
		return f.diags
	}
	if found.exists {
		if f.manifest, err = f.root.ReadFile(ManifestName); err != nil {
			return fmt.Errorf("output folder %s: %w", f.name, err)
		}
	}
	if f.entries, f.diags = parseManifest(f.display(ManifestName), f.manifest); f.diags.HasErrors() {
		return f.diags
	}
	for _, e := range f.entries {
		f.owned[e.path] = true
	}
	if f.check {
		return nil
	}
	return f.root.RemoveAll(stageName) // left by a killed run
}

func (f *Folder) close() {
	if f.root == nil {
		return
	}
	if !f.check {
		_ = f.root.RemoveAll(stageName) // the next run tries again
	}
	_ = f.root.Close()
}

func (f *Folder) display(file string) string { return filepath.Join(f.name, filepath.FromSlash(file)) }

func (f *Folder) absolute(file string) string {
	return f.path + string(filepath.Separator) + filepath.FromSlash(file)
}

func (f *Folder) at(file string) diag.Pos { return diag.Pos{File: &diag.File{Name: f.display(file)}} }

// Run declares that a target runs, which makes those of its files stale that
// are neither put nor kept.
func (f *Folder) Run(target string) { f.running[target] = true }

// RunAll is [Folder.Run] for each target of the manifest whose name has the prefix.
func (f *Folder) RunAll(prefix string) {
	for _, e := range f.entries {
		if strings.HasPrefix(e.target, prefix) {
			f.Run(e.target)
		}
	}
}

// Holds reports whether the file is there, with that checksum.
func (f *Folder) Holds(file string, sum Sum) bool {
	if found, err := f.inspect(file); err != nil || !found.exists {
		return false
	}
	actual, err := sumFile(f.absolute(file))
	return err == nil && actual == sum
}

// Keep wants a file as it is. [Folder.Holds] must have said that it is there.
func (f *Folder) Keep(target, file string, sum Sum) { f.want(entry{target, sum, file}) }

// want reports whether the path is new to this run. Two schemas may share a file, such as a stylesheet.
func (f *Folder) want(e entry) bool {
	key := strings.ToLower(e.path)
	f.mu.Lock()
	defer f.mu.Unlock()
	earlier, taken := f.wanted[key]
	if !taken {
		f.wanted[key] = e
	} else if earlier != e {
		f.diags.Errorf(f.at(max(e.path, earlier.path)), "output-clash", "two different files would be written here").
			Hintf("give each schema folders of its own")
	}
	return !taken
}

// Put stages a file unless the folder has it already. With force, it takes over
// a file that Facet did not write.
func (f *Folder) Put(target, file string, data []byte, force bool) (Sum, error) {
	sum := SumOf(data)
	if err := CheckPath(file); err != nil {
		return sum, err
	}
	if !f.want(entry{target, sum, file}) {
		return sum, nil
	}
	found, err := f.inspect(file)
	if err != nil {
		return sum, err
	}
	change := Change{Action: Create, Path: file}
	if found.exists {
		if found.size == int64(len(data)) && f.Holds(file, sum) {
			return sum, nil
		}
		change.Action = Update
	}
	switch {
	case f.check && found.exists:
		change.Diff, err = f.diff(file, data)
	case f.check:
	case found.exists && !f.owned[file] && !force:
		f.refuseForeign(target, file)
	default:
		err = f.stage(staged(file), data)
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	f.written = append(f.written, change)
	if found.obstacle != "" {
		f.obstacles[found.obstacle] = found
	}
	return sum, err
}

func (f *Folder) refuseForeign(target, file string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	d := f.diags.Errorf(f.at(file), "output-not-owned", "Facet did not write this file, and will not overwrite it")
	d.Hint = "move or remove it, or choose another output folder"
	if target == "docs" {
		d.Hint = "move it, or pass --force to take the page over"
	}
}

func staged(file string) string { return stageName + "/new/" + file }

// stage writes by plain paths, which is faster than through the root: the run made this folder itself.
func (f *Folder) stage(file string, data []byte) error {
	dir := path.Dir(file)
	if _, made := f.stagedDirs.Load(dir); !made {
		if err := os.MkdirAll(f.absolute(dir), 0o777); err != nil {
			return f.writeError(err)
		}
		f.stagedDirs.Store(dir, true)
	}
	out, err := os.OpenFile(f.absolute(file), os.O_WRONLY|os.O_CREATE|os.O_EXCL|noPolling, 0o666)
	if err == nil {
		_, err = out.Write(data)
		err = errors.Join(err, out.Close())
	}
	return f.writeError(err)
}

func (f *Folder) writeError(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return fmt.Errorf("cannot write to %s, so nothing was changed: %w", f.name, pathErr.Err)
	}
	return err
}

// unedited reports whether a file has one of the checksums, perhaps after Git gave it other line ends.
func (f *Folder) unedited(file string, sums []Sum) (bool, error) {
	data, err := f.root.ReadFile(file)
	if err != nil {
		return false, err
	}
	return slices.Contains(sums, SumOf(data)) || slices.Contains(sums, SumOf(bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n")))), nil
}
