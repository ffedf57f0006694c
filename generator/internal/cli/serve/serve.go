// Package serve previews a generated site, and builds it again when its sources change.
package serve

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/facetgen/facet/generator/internal/cli"
)

// Site is one site to preview. Its fields must not change once it is in use.
type Site struct {
	cli.Preview

	mutex sync.Mutex
	state state
}

// state is the outcome of the last build.
type state struct {
	// id changes with each build, and with each run of the program.
	id      string
	failure error
}

func (s *Site) current() state {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.state
}

// Watch builds the site, calls ready, and then looks at the sources once in each
// interval until ctx ends. It polls, since that works on every file system and
// with every way that editors have to save a file.
func (s *Site) Watch(ctx context.Context, interval time.Duration, ready func()) {
	ready = sync.OnceFunc(ready)
	for ctx.Err() == nil {
		sources := s.Sources()
		seen := fingerprint(sources) // before the build, so that no change during it is missed
		failure := s.Build(ctx)
		s.mutex.Lock()
		s.state = state{strconv.FormatInt(time.Now().UnixNano(), 36), failure}
		s.mutex.Unlock()
		ready()
		for changed := false; !changed && ctx.Err() == nil; changed = fingerprint(sources) != seen {
			select {
			case <-ctx.Done():
			case <-time.After(interval):
			}
		}
	}
}

// fingerprint covers the name, the size and the time of each file that is not hidden.
func fingerprint(dirs []string) [sha256.Size]byte {
	hash := sha256.New()
	for _, dir := range dirs {
		// The separator makes the walk follow a folder that is a link.
		top := dir + string(filepath.Separator)
		_ = filepath.WalkDir(top, func(path string, entry fs.DirEntry, err error) error {
			hidden := path != top && strings.HasPrefix(filepath.Base(path), ".")
			switch {
			case err != nil:
				fmt.Fprintln(hash, err)
			case hidden && entry.IsDir():
				return fs.SkipDir
			case !hidden && !entry.IsDir():
				if info, err := os.Stat(path); err == nil {
					fmt.Fprintln(hash, path, info.Size(), info.ModTime().UnixNano())
				}
			}
			return nil
		})
	}
	return [sha256.Size]byte(hash.Sum(nil))
}
