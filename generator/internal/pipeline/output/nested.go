package output

import (
	"path/filepath"
	"slices"
	"strings"
)

// noteIfNested remembers another folder of the same run if one is inside the other, as when the docs
// get a folder of their own where they already are. A file then passes from one manifest to the other.
func (f *Folder) noteIfNested(other *Folder) {
	if !other.holdsPath(f.path) && !f.holdsPath(other.path) {
		return
	}
	f.nested = append(f.nested, other)
	for _, e := range other.entries {
		if file, ok := f.relative(other.absolute(e.path)); ok {
			f.owned[file] = true
		}
	}
}

func (f *Folder) holdsPath(absolute string) bool {
	_, ok := f.relative(absolute)
	return ok
}

func (f *Folder) relative(absolute string) (string, bool) {
	file, ok := strings.CutPrefix(absolute, f.path+string(filepath.Separator))
	return filepath.ToSlash(file), ok
}

// wantedElsewhere reports whether the run writes or keeps a file through another folder.
func (f *Folder) wantedElsewhere(file string) bool {
	return slices.ContainsFunc(f.nested, func(other *Folder) bool {
		theirs, ok := other.relative(f.absolute(file))
		_, wanted := other.wanted[strings.ToLower(theirs)]
		return ok && wanted
	})
}
