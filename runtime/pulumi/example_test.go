package pulumi_test

import (
	"context"
	"fmt"
	"os"

	"github.com/facetgen/facet/runtime/lifecycle"
	"github.com/facetgen/facet/runtime/pulumi"
)

// A plugin's main takes the schema and the registry from generated code, and
// calls os.Exit(provider.Main()).
func ExampleProvider_Serve() {
	provider := pulumi.Provider{
		Schema:   `{"name": "post", "version": "1.2.0"}`,
		Registry: &lifecycle.Registry{Name: "post", Version: "1.2.0"},
	}
	if err := provider.Serve(context.Background(), []string{"--version"}, os.Stdout); err != nil {
		fmt.Println(err)
	}
	// Output: 1.2.0
}
