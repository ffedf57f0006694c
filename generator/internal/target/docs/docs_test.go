package docs

import (
	"bytes"
	"errors"
	"html"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/sebdah/goldie/v2"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"

	"github.com/facetgen/facet/generator/internal/loader"
	"github.com/facetgen/facet/generator/internal/render/reference"
	"github.com/facetgen/facet/generator/internal/target"
	"github.com/facetgen/facet/generator/internal/targettest"
	"github.com/facetgen/facet/internal/diag"
	"github.com/facetgen/facet/internal/testkit/foldertest"
)

// generate returns the files of the library fixture, by path.
func generate(t *testing.T, env target.Env) (map[string]string, error) {
	t.Helper()
	loaded, resources := targettest.Load(t, "../../../../golden/testdata/schemas/library")
	env.Provider, env.ImportPath = loaded.Provider, loaded.ImportPath
	files, err := targettest.Run(New, env, resources)
	return targettest.Texts(files, ""), err
}

func TestGolden(t *testing.T) {
	files, err := generate(t, target.Env{})
	foldertest.Must(t, err)
	for _, name := range []string{"README.md", "desk/README.md", "stock/shelf/pulumi.md", "stock/shelf/kubeform.md", "stock/shelf/go.md"} {
		goldie.New(t).Assert(t, strings.ReplaceAll(name, "/", "_"), []byte(files["docs/"+name]))
	}
}

func TestACellKeepsItsParagraphsApart(t *testing.T) {
	schema, _ := loader.OpenSettings("provider.yaml", []byte("{facet: 1, provider: shop, version: 1}"))
	r, diags := schema.LoadText("a.yaml", []byte(`{resource: a.B, fields: {x: {type: string, default: a,
		description: "One of\n\n• first\n\n• second.\n\n• third\n\nThe rest"}}}`))
	docs, err := New(target.Env{Provider: schema.Provider})
	foldertest.Must(t, errors.Join(diags.Err(), err))
	unit, err := docs.Resource(r)
	foldertest.Must(t, err)
	for _, page := range unit.Files[1:] {
		if !bytes.Contains(page.Data, []byte("| One of: • first; • second. • third. The rest. Default: `a`. |")) {
			t.Errorf("%s is\n%s", page.Path, page.Data)
		}
	}
}

func TestOptions(t *testing.T) {
	for _, c := range []struct {
		options target.DocsOptions
		index   string
		want    string
	}{
		{target.DocsOptions{Flavor: mkdocs}, "docs/stock/index.md", "[stock](../index.md) / **Pulumi** · [Kubernetes](kubeform.md)"},
		{target.DocsOptions{Flavor: hugo}, "docs/stock/_index.md", "[stock](../../) / **Pulumi** · [Kubernetes](../kubeform/)"},
		{target.DocsOptions{Flavor: hugo, URLPrefix: "/api/"}, "docs/_index.md", "[Kubernetes](/api/stock/shelf/kubeform/)"},
		{
			target.DocsOptions{AssetURL: "/js", FrontMatter: map[string]string{"weight": "3", "draft": "false", "note": "a: b", "title": "Mine"}},
			"docs/README.md", "draft: false\nfacet_assets: /js/\nnote: 'a: b'\ntitle: Mine\nweight: 3\n---\n",
		},
	} {
		files, err := generate(t, target.Env{Docs: c.options})
		if page := files["docs/stock/shelf/pulumi.md"]; err != nil || files[c.index] == "" || !strings.Contains(page, c.want) {
			t.Errorf("%+v: %v; want %s and %q in\n%.400s", c.options, err, c.index, c.want, page)
		}
	}
	if _, err := generate(t, target.Env{Docs: target.DocsOptions{URLPrefix: "/api"}}); err == nil {
		t.Error("a prefix without a flavor is accepted")
	}
}

func TestOverrideReplacesOneTemplate(t *testing.T) {
	files, err := generate(t, target.Env{Templates: fstest.MapFS{
		"docs/resource.md.tmpl": {Data: []byte(`{{.Resource}} {{range .Sections}}{{if eq .ID "import"}}{{.Body}}{{end}}{{end}}`)},
		"assets/facet.css":      {Data: []byte("p {}")},
		".git/config":           {},
	}})
	if err != nil || !strings.HasPrefix(files["docs/stock/shelf/go.md"], "stock.Shelf ## Import\n") ||
		!strings.HasSuffix(files["docs/assets/facet.css"], "*/\np {}") || !strings.Contains(files["docs/README.md"], "## Modules") {
		t.Errorf("%v\n%s", err, files["docs/stock/shelf/go.md"])
	}
}

func TestBadOverrides(t *testing.T) {
	for _, c := range []struct{ name, text, id, place string }{
		{"docs/page.md.tmpl", "", "unknown-template", "mine/docs/page.md.tmpl"},
		{"docs/index.md.tmpl", "\n{{if}}", "bad-template", "mine/docs/index.md.tmpl:2:1"},
		{"docs/resource.md.tmpl", "\n\n  {{.Missing}}", "bad-template", "mine/docs/resource.md.tmpl:3:5"},
	} {
		_, err := generate(t, target.Env{Templates: fstest.MapFS{c.name: {Data: []byte(c.text)}}, Docs: target.DocsOptions{TemplatesDir: "mine"}})
		if diags, ok := errors.AsType[diag.List](err); !ok || diags[0].ID != c.id || diags[0].Place() != c.place {
			t.Errorf("got %v, want %s at %s", err, c.id, c.place)
		}
	}
}

// Hugo's parser, with the extensions that Hugo turns on, must find only the text.
func TestAnyTextStaysText(t *testing.T) {
	parser := goldmark.New(goldmark.WithExtensions(
		extension.Table, extension.Strikethrough, extension.TaskList, extension.Typographer, extension.DefinitionList, extension.Footnote))
	ownTags := regexp.MustCompile(`</?(p|code|table|thead|tbody|tr|th|td)>|\n`)
	pieces := strings.Split("a,b c,1,12.,`,```,*,**,_,__,[,],(,),!,<,>,<b>,&,amp;,#,|,\\,~~,-,--,+,=,:,.,...,\",{,},{{,%,$,^,é, x ", ",")
	random := rand.New(rand.NewPCG(5, 6))
	for range 10000 {
		var text reference.Text
		want := ""
		for isCode, runs := random.IntN(2) == 0, 1+random.IntN(3); len(text) < runs; isCode = !isCode {
			run := reference.Run{Code: isCode}
			for range 1 + random.IntN(4) {
				run.Text += pieces[random.IntN(len(pieces))]
			}
			run.Text = strings.TrimSpace(run.Text)
			text, want = append(text, run), want+run.Text
		}
		for _, block := range []reference.Block{reference.Paragraph(text), reference.Table{Header: []string{""}, Rows: [][]reference.Text{{text}}}} {
			w := &writer{}
			w.block(block)
			var out bytes.Buffer
			foldertest.Must(t, parser.Convert(w.out, &out))
			got := ownTags.ReplaceAllString(out.String(), "")
			if strings.Contains(got, "<") || html.UnescapeString(got) != want || bytes.Contains(w.out, []byte("{{")) {
				t.Fatalf("%+v is written as\n%s\nand read as\n%s", text, w.out, &out)
			}
		}
	}
}
