package schema_test

import (
	"fmt"
	"io/fs"
	"log"

	"github.com/facetgen/facet/schema"
)

// Each folder is a schema that `builtin:NAME` stands for.
func Example() {
	providers, err := fs.Glob(schema.Files, "*/provider.yaml")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(providers)
	// Output: [aws/provider.yaml azure/provider.yaml]
}
