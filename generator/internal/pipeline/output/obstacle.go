package output

import (
	"fmt"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"slices"
)

// checkObstacles refuses what is in the way of a new file, unless it is a stale file or a folder
// that holds only stale files. So a target may turn its own folder into a file, or the reverse.
func (f *Folder) checkObstacles(unwanted map[string][]Sum) error {
	if len(f.obstacles) == 0 {
		return nil
	}
	ownFolders := map[string]bool{}
	for file := range unwanted {
		for dir := path.Dir(file); dir != "."; dir = path.Dir(dir) {
			ownFolders[dir] = true
		}
	}
	for _, obstacle := range slices.Sorted(maps.Keys(f.obstacles)) {
		err := filepath.WalkDir(f.absolute(obstacle), func(absolute string, entry fs.DirEntry, err error) error {
			if err != nil {
				return err
			}
			file, _ := f.relative(absolute)
			_, isStale := slices.BinarySearch(f.stale, file)
			switch isOwnFolder := entry.IsDir() && ownFolders[file]; {
			case isOwnFolder && file == obstacle:
				f.staleFolders = append(f.staleFolders, file)
			case !isOwnFolder && !isStale:
				f.refuse(f.obstacles[obstacle], file)
				return fs.SkipAll
			}
			return nil
		})
		if err != nil {
			return fmt.Errorf("output folder %s: %w", f.name, err)
		}
	}
	return nil
}

// refuse reports an obstacle. The culprit is the obstacle itself, or what in it is not Facet's to remove.
func (f *Folder) refuse(found finding, culprit string) {
	d := f.diags.Errorf(f.at(found.obstacle), "output-obstacle", "Facet has to write here, but this is %s", found.what)
	d.Hint = "move it out of the way"
	if culprit != found.obstacle {
		d.Hintf("it holds %s, which is not Facet's to remove; move that out of the way", f.display(culprit))
	}
}
