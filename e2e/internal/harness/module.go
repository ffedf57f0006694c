package harness

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// Write writes a file, and the folders on its way.
func Write(t testing.TB, path, content string) {
	t.Helper()
	Must(t, os.MkdirAll(filepath.Dir(path), 0o755))
	Must(t, os.WriteFile(path, []byte(content), 0o644))
}

// Unoptimised is a flag for `go build` in a [Module] called example.com/app. Optimising finds
// no fault, and takes most of the time for a large package that each run compiles afresh.
const Unoptimised = "-gcflags=example.com/app/...=-N -l -dwarf=false"

// Module returns the folder of a new Go module that uses this checkout of Facet.
// It has the end-to-end module's requirements, so it builds from the same cache.
func Module(t testing.TB, path string) string {
	t.Helper()
	dir := t.TempDir()
	Write(t, filepath.Join(dir, "go.mod"), strings.NewReplacer(
		"module github.com/facetgen/facet/e2e", "module "+path,
		"=> ../", "=> "+Root(),
	).Replace(Read(t, Root("e2e", "go.mod"))))
	Write(t, filepath.Join(dir, "go.sum"), Read(t, Root("e2e", "go.sum"))+Read(t, Root("go.sum")))
	return dir
}
