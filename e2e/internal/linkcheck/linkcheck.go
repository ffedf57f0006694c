// Package linkcheck finds broken links and anchors in a folder of Markdown or HTML.
package linkcheck

import (
	"bytes"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/text"
	"golang.org/x/net/html"

	"github.com/facetgen/facet/e2e/internal/harness"
)

// Markdown fails the test for each link in dir's pages that a Git host could not
// follow. It returns the number of distinct links, summed over the pages.
func Markdown(t testing.TB, dir string) int {
	t.Helper()
	return check(t, dir, "/", ".md", readMarkdown)
}

// HTML does the same for a site that is served at base, such as "/". It also
// checks scripts, stylesheets and images, and that no page repeats an id.
func HTML(t testing.TB, dir, base string) int {
	t.Helper()
	return check(t, dir, base, ".html", readHTML)
}

type page struct{ ids, links []string }

const mostReported = 20

func check(t testing.TB, dir, base, extension string, read func([]byte) page) (links int) {
	t.Helper()
	pages := map[string]page{} // every file, by its path on the server
	var faults []string
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || path.Ext(name) != extension {
			pages[base+name] = page{}
			return err
		}
		data, err := os.ReadFile(path.Join(dir, name))
		p := read(data)
		slices.Sort(p.ids)
		for i := 1; i < len(p.ids) && extension == ".html"; i++ {
			if p.ids[i] == p.ids[i-1] {
				faults = append(faults, fmt.Sprintf("%s: two elements have the id %s", name, p.ids[i]))
			}
		}
		p.links = slices.Clone(slices.Compact(slices.Sorted(slices.Values(p.links))))
		pages[base+name] = p
		return err
	})
	harness.Must(t, err)
	for name, p := range pages {
		links += len(p.links)
		for _, link := range p.links {
			if fault := follow(pages, name, link); fault != "" {
				faults = append(faults, fmt.Sprintf("%s: %s %s", name, link, fault))
			}
		}
	}
	if slices.Sort(faults); len(faults) > 0 {
		t.Errorf("%d broken links in %s, first:\n%s", len(faults), dir, strings.Join(faults[:min(len(faults), mostReported)], "\n"))
	}
	if links == 0 {
		t.Errorf("%s has no links", dir)
	}
	return links
}

func follow(pages map[string]page, from, link string) (fault string) {
	parsed, err := url.Parse(link)
	switch {
	case err != nil:
		return "is no URL"
	case parsed.Scheme == "http" || parsed.Scheme == "https" || parsed.Scheme == "mailto":
		return ""
	case parsed.Scheme != "":
		return "has an unexpected scheme"
	}
	to := (&url.URL{Path: from}).ResolveReference(parsed).Path
	if strings.HasSuffix(to, "/") {
		to += "index.html"
	}
	target, ok := pages[to]
	if !ok {
		return "leads to no file"
	}
	if _, ok := slices.BinarySearch(target.ids, parsed.Fragment); !ok && parsed.Fragment != "" {
		return "leads to no anchor"
	}
	return ""
}

var (
	markdown    = goldmark.New(goldmark.WithExtensions(extension.Table)).Parser()
	frontMatter = regexp.MustCompile(`(?s)^---\n.*?\n---\n`)
	notInAnchor = regexp.MustCompile(`[^\pL\pN_ -]`)
)

func readMarkdown(data []byte) (p page) {
	data = data[len(frontMatter.Find(data)):]
	_ = ast.Walk(markdown.Parse(text.NewReader(data)), func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if link, ok := node.(*ast.Link); ok && entering {
			p.links = append(p.links, string(link.Destination))
		}
		if heading, ok := node.(*ast.Heading); ok && entering {
			title := strings.ToLower(html.UnescapeString(string(heading.Lines().Value(data))))
			p.ids = append(p.ids, strings.ReplaceAll(notInAnchor.ReplaceAllString(title, ""), " ", "-"))
		}
		return ast.WalkContinue, nil
	})
	return p
}

func readHTML(data []byte) (p page) {
	tokens := html.NewTokenizer(bytes.NewReader(data))
	for tokens.Next() != html.ErrorToken {
		_, more := tokens.TagName()
		for more {
			var key, value []byte
			switch key, value, more = tokens.TagAttr(); string(key) {
			case "id":
				p.ids = append(p.ids, string(value))
			case "href", "src":
				p.links = append(p.links, string(value))
			}
		}
	}
	return p
}
