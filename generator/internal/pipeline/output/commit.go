package output

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
)

// move is one step of a commit.
type move struct {
	from, to string
	replaces bool // a file is at `to`
}

// plan finds the stale files and lists the moves. All writing happens here or
// earlier, so a full disk shows before the first file is moved.
func (f *Folder) plan() error {
	final := slices.Collect(maps.Values(f.wanted))
	for _, e := range final {
		if f.wantedElsewhere(e.path) {
			f.diags.Errorf(f.at(e.path), "output-clash", "two files would be written here").Hintf("give each a folder of its own")
		}
	}
	unwanted := map[string][]Sum{}
	for _, e := range f.entries {
		switch twin, wanted := f.wanted[strings.ToLower(e.path)]; {
		case wanted && (twin.path == e.path || f.sameFile(twin.path, e.path)):
		case f.wantedElsewhere(e.path):
		case f.running[e.target]:
			unwanted[e.path] = append(unwanted[e.path], e.sum)
		default:
			final = append(final, e)
		}
	}
	if err := f.findStale(unwanted); err != nil {
		return err
	}
	if err := f.checkObstacles(unwanted); err != nil {
		return err
	}
	for _, change := range f.written {
		f.changes = append(f.changes, Change{change.Action, f.display(change.Path), change.Diff})
	}
	manifest := formatManifest(final)
	current := bytes.Equal(manifest, f.manifest) || f.manifest == nil && len(final) == 0
	switch {
	case current && len(f.changes) == 0:
		return nil
	case !f.check:
		return f.planMoves(final, manifest)
	case len(f.changes) > 0: // they say it all
	case f.manifest == nil:
		f.changes = append(f.changes, Change{Action: Create, Path: f.display(ManifestName)})
	default:
		diff, err := f.diff(ManifestName, manifest)
		f.changes = append(f.changes, Change{Update, f.display(ManifestName), diff})
		return err
	}
	return nil
}

func (f *Folder) sameFile(a, b string) bool {
	infoA, errA := os.Lstat(f.absolute(a))
	infoB, errB := os.Lstat(f.absolute(b))
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

// findStale trusts the manifest only as far as the checksums agree, so neither
// an edit to a file nor one to the manifest costs the user a file.
func (f *Folder) findStale(unwanted map[string][]Sum) error {
	for _, file := range slices.Sorted(maps.Keys(unwanted)) {
		found, err := f.inspect(file)
		if err != nil {
			return err
		}
		if found.missing != "" {
			f.vanished = append(f.vanished, found.missing)
		}
		if !found.exists {
			continue
		}
		unedited, err := f.unedited(file, unwanted[file])
		if err != nil {
			return fmt.Errorf("output folder %s: %w", f.name, err)
		}
		if !unedited {
			f.diags.Warnf(f.at(file), "output-edited", "this file is no longer generated, but it is not as Facet wrote it, so it stays").
				Hintf("remove it if you do not need it")
			continue
		}
		f.stale = append(f.stale, file)
		f.changes = append(f.changes, Change{Action: Remove, Path: f.display(file)})
	}
	return nil
}

func (f *Folder) planMoves(final []entry, manifest []byte) error {
	// While files move, the manifest owns both the old and the new ones: whenever
	// the run is killed, the next finds nothing that it may not replace or remove.
	const during, after = stageName + "/during", stageName + "/after"
	err := errors.Join(f.stage(during, formatManifest(slices.Concat(f.entries, final))), f.stage(after, manifest))
	if err != nil {
		return err
	}
	f.moves = []move{{during, ManifestName, f.manifest != nil}}
	for i, file := range slices.Concat(f.stale, f.staleFolders) {
		f.moves = append(f.moves, move{from: file, to: stageName + "/stale" + strconv.Itoa(i)})
	}
	moved := map[string]bool{}
	for _, change := range f.written {
		file := change.Path
		// A folder that is new moves as a whole.
		if dir, err := f.inspectDir(path.Dir(file)); err == nil && !dir.exists {
			file = cmp.Or(dir.missing, dir.obstacle)
		}
		if !moved[file] {
			moved[file] = true
			f.moves = append(f.moves, move{staged(file), file, change.Action == Update})
		}
	}
	f.moves = append(f.moves, move{after, ManifestName, true})
	return nil
}

func (f *Folder) apply() error {
	for i, m := range f.moves {
		if m.replaces {
			// A link keeps the old file in place until the new one takes its name.
			backup := stageName + "/old" + strconv.Itoa(i)
			if f.root.Link(m.to, backup) != nil {
				if err := f.root.Rename(m.to, backup); err != nil {
					return f.moveError(m, err)
				}
			}
			f.done = append(f.done, move{from: backup, to: m.to})
		}
		if err := f.root.Rename(m.from, m.to); err != nil {
			return f.moveError(m, err)
		}
		if !m.replaces {
			f.done = append(f.done, move{from: m.to, to: m.from})
		}
	}
	return nil
}

func (f *Folder) moveError(m move, err error) error {
	file := m.to
	if strings.HasPrefix(file, stageName) {
		file = m.from
	}
	if linkErr, ok := errors.AsType[*os.LinkError](err); ok {
		err = linkErr.Err
	}
	return fmt.Errorf("cannot change %s, so nothing was changed: %w", f.display(file), err)
}

func (f *Folder) rollBack() error {
	for _, m := range slices.Backward(f.done) {
		// Stopping here keeps the manifest that owns both old and new files.
		if err := f.root.Rename(m.from, m.to); err != nil {
			return fmt.Errorf("putting %s back failed too, so generate again: %w", f.name, err)
		}
	}
	return nil
}

// prune removes the folders that the stale files have left empty.
func (f *Folder) prune() {
	if f.check {
		return
	}
	for _, file := range slices.Concat(f.stale, f.vanished) {
		dir := path.Dir(file)
		for dir != "." && f.isFolder(dir) && f.root.Remove(dir) == nil {
			dir = path.Dir(dir)
		}
	}
}

// isFolder looks anew, since a generated file may just have taken the folder's place.
func (f *Folder) isFolder(dir string) bool {
	info, err := f.root.Lstat(dir)
	return err == nil && info.IsDir()
}
