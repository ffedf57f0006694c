package site

import (
	"io/fs"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/sebdah/goldie/v2"

	"github.com/facetgen/facet/generator/internal/render/reference"
	"github.com/facetgen/facet/generator/internal/target"
	"github.com/facetgen/facet/generator/internal/targettest"
	"github.com/facetgen/facet/internal/testkit/foldertest"
	"github.com/facetgen/facet/templates"
)

// generate returns the files of a fixture, by path.
func generate(t *testing.T, fixture string, overrides fs.FS) map[string]string {
	t.Helper()
	env, resources := targettest.Load(t, "../../../../golden/testdata/schemas/"+fixture)
	env.Templates = overrides
	made, err := targettest.Run(New, env, resources)
	foldertest.Must(t, err)
	files := targettest.Texts(made, "site/")
	for _, r := range resources {
		views := reference.Resource(r, env.ImportPath)
		found := collect(views)
		for _, view := range views {
			page := fileOf(view.Address)
			for _, e := range slices.Concat(found.own, found.common) {
				name, id := e.names[slotsOf[view.Kind][0]], e.anchor
				if e.sort == sortType { // as ranking.js derives it
					id = strings.ReplaceAll(strings.ToLower(name), " ", "-")
				}
				if name != "" && strings.Count(files[page], ` id="`+id+`"`) != 1 {
					t.Errorf("a search leads to %s#%s, which is not there once", page, id)
				}
			}
		}
	}
	return files
}

func TestGolden(t *testing.T) {
	files := generate(t, "recursive", nil)
	for _, name := range []string{"flow/pipeline/pulumi.html", "assets/resources.js", "assets/search-index.js"} {
		goldie.New(t).Assert(t, strings.ReplaceAll(name, "/", "_"), []byte(files[name]))
	}
}

func TestEveryAssetIsWrittenAndMarked(t *testing.T) {
	files := generate(t, "library", nil)
	builtIn, _ := fs.Glob(templates.Files, "assets/*")
	for _, name := range append(builtIn, "index.html") {
		if !strings.Contains(files[name], target.Generated) {
			t.Errorf("%s is missing, or not marked as generated", name)
		}
	}
}

func TestMarkupStaysText(t *testing.T) {
	for name, text := range generate(t, "awkward", nil) {
		if strings.Contains(text, "<script>alert") || strings.Contains(text, "<marks>") {
			t.Errorf("%s has markup from the schema", name)
		}
	}
}

func TestOverrideReplacesOneTemplate(t *testing.T) {
	page := generate(t, "library", fstest.MapFS{"site/footer.html.tmpl": {Data: []byte("<footer>{{.Resource}} &copy; us</footer>")}})["stock/shelf/go.html"]
	if !strings.Contains(page, "<footer>stock.Shelf &copy; us</footer>") || !strings.Contains(page, `<header class="top">`) {
		t.Errorf("the page is\n%s", page)
	}
}
