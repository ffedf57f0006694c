// Package manual checks the project's own pages.
package manual

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/facetgen/facet/e2e/internal/harness"
	"github.com/facetgen/facet/e2e/internal/linkcheck"
)

func TestNoLinkIsBroken(t *testing.T) {
	// Fixtures link to pages that only a test generates, so the check runs on a copy without them.
	dir := t.TempDir()
	for name := range strings.Lines(harness.Run(t, harness.Root(), nil, "git", "ls-files", "--", ".", ":!*/testdata/*")) {
		name, text := strings.TrimSpace(name), ""
		if filepath.Ext(name) == ".md" {
			text = harness.Read(t, harness.Root(name))
		}
		harness.Write(t, filepath.Join(dir, name), text)
	}
	linkcheck.Markdown(t, dir)
}

func TestTheReadmeListsEveryPage(t *testing.T) {
	readme := harness.Read(t, harness.Root("README.md"))
	pages, err := filepath.Glob(harness.Root("docs", "*.md"))
	harness.Must(t, err)
	for _, page := range pages {
		if link := "(docs/" + filepath.Base(page) + ")"; !strings.Contains(readme, link) {
			t.Errorf("README.md has no link %s", link)
		}
	}
}
