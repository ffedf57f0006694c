package templates_test

import (
	"fmt"
	"io/fs"
	"log"

	"github.com/facetgen/facet/templates"
)

// A file of the same path in the folder of --templates replaces each of these.
func Example() {
	pages, err := fs.Glob(templates.Files, "*/*.tmpl")
	if err != nil {
		log.Fatal(err)
	}
	for _, page := range pages {
		fmt.Println(page)
	}
	// Output:
	// docs/index.md.tmpl
	// docs/resource.md.tmpl
	// site/footer.html.tmpl
	// site/header.html.tmpl
	// site/page.html.tmpl
}
