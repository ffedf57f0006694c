package pulumi_test

import (
	"os"

	"github.com/facetgen/facet/runtime/lifecycle"
	"github.com/facetgen/facet/runtime/pulumi"
)

// A plugin's main calls the generated Main, which adds the schema, and passes the
// result to os.Exit.
func ExampleMain() {
	os.Args = []string{"pulumi-resource-post", "--version"}
	pulumi.Main(`{"name": "post", "version": "1.2.0"}`, &lifecycle.Registry{Name: "post", Version: "1.2.0"})
	// Output: 1.2.0
}
