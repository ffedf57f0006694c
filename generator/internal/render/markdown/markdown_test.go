package markdown

import (
	"bytes"
	"html"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"

	"github.com/facetgen/facet/generator/internal/model/names"
	"github.com/facetgen/facet/internal/testkit/foldertest"
)

func TestProseStaysText(t *testing.T) {
	pieces := strings.Split("a|B7|1|12| |    |\t|\n|\n\n|.|)|(|#|## Import|*|_|`|```|~~|\\|[|]|:|!|<|>|<b>|<!--|&|amp;|&#35;|-|---|+|=|{|{{% ref x %}}|é", "|")
	renderer := goldmark.New(goldmark.WithExtensions(extension.Table, extension.Strikethrough))
	random := rand.New(rand.NewPCG(1, 2))
	for range 20000 {
		var text string
		for range 1 + random.IntN(8) {
			text += append(pieces, "|")[random.IntN(len(pieces)+1)]
		}
		text = strings.TrimSpace(text)
		var page bytes.Buffer
		foldertest.Must(t, renderer.Convert([]byte(Escape(text)), &page))
		body := strings.NewReplacer("<p>", " ", "</p>", " ", "<br>", " ").Replace(page.String())
		if strings.Contains(body, "<") || names.OneLine(html.UnescapeString(body)) != names.OneLine(text) {
			t.Fatalf("%q, escaped as %q, renders as %q", text, Escape(text), &page)
		}
		if strings.Contains(Escape(text), "{{") || strings.Contains(Escape(text), "## Import") {
			t.Fatalf("%q keeps one of Pulumi's marks: %q", text, Escape(text))
		}
	}
}

func TestOrdinaryProseGetsNoBackslashes(t *testing.T) {
	const text = "Version 1.4 of snake_case (see a-z, #1) costs > 2 & more; {id} is 100%."
	if got := Escape(text); got != text {
		t.Errorf("got %q", got)
	}
}
