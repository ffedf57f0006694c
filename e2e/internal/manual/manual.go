// Package manual reads the code blocks of the pages in docs/, so that tests can run them.
package manual

import (
	"regexp"
	"strings"
	"testing"

	"github.com/facetgen/facet/e2e/internal/harness"
)

var fence = regexp.MustCompile("(?ms)^```\\w*\n(.*?)^```$")

// Block returns the first code block of a page that holds the text.
func Block(t testing.TB, page, text string) string {
	t.Helper()
	for _, match := range fence.FindAllStringSubmatch(harness.Read(t, harness.Root("docs", page)), -1) {
		if strings.Contains(match[1], text) {
			return match[1]
		}
	}
	t.Fatalf("docs/%s has no code block with %q", page, text)
	return ""
}
