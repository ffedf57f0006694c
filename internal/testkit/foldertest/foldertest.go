// Package foldertest writes and reads whole folders for tests.
package foldertest

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// Files maps paths, with slashes, to contents.
type Files map[string]string

// Write writes files into dir, and returns dir.
func Write(t testing.TB, dir string, files Files) string {
	t.Helper()
	for name, content := range files {
		path := filepath.Join(dir, filepath.FromSlash(name))
		Must(t, os.MkdirAll(filepath.Dir(path), 0o755))
		Must(t, os.WriteFile(path, []byte(content), 0o644))
	}
	return dir
}

// Read returns all that is in dir. A link reads as "-> target", and an empty
// folder as a path that ends in a slash.
func Read(t testing.TB, dir string) Files {
	t.Helper()
	files, fsys := Files{}, os.DirFS(dir)
	Must(t, fs.WalkDir(fsys, ".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case path == ".":
			return nil
		case err != nil:
			return err
		case entry.IsDir():
			children, err := fs.ReadDir(fsys, path)
			if len(children) == 0 {
				files[path+"/"] = ""
			}
			return err
		case entry.Type() == fs.ModeSymlink:
			target, err := fs.ReadLink(fsys, path)
			files[path] = "-> " + target
			return err
		}
		data, err := fs.ReadFile(fsys, path)
		files[path] = string(data)
		return err
	}))
	return files
}

// ReadFile returns one file's content.
func ReadFile(t testing.TB, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	Must(t, err)
	return string(data)
}

// Replace returns a text with pairs of an old and a new part applied, each once. Every old part must be there.
func Replace(t testing.TB, text string, pairs ...string) string {
	t.Helper()
	for pair := range slices.Chunk(pairs, 2) {
		if !strings.Contains(text, pair[0]) {
			t.Fatalf("no %q in:\n%.600s", pair[0], text)
		}
		text = strings.Replace(text, pair[0], pair[1], 1)
	}
	return text
}

// Equal fails the test at the first path where two folders differ.
func Equal(t testing.TB, got, want Files) {
	t.Helper()
	for _, path := range slices.Concat(slices.Sorted(maps.Keys(want)), slices.Sorted(maps.Keys(got))) {
		actual, present := got[path]
		expected, wanted := want[path]
		switch {
		case !present:
			t.Fatalf("%s is missing", path)
		case !wanted:
			t.Fatalf("%s should not be there", path)
		case actual != expected:
			t.Fatalf("%s holds\n%.600s\nwant\n%.600s", path, actual, expected)
		}
	}
}

// Must fails the test on an error.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
