package kube_test

import (
	"os"

	"github.com/facetgen/facet/runtime/kube"
	"github.com/facetgen/facet/runtime/lifecycle"
)

// This is the whole main function of a controller.
func ExampleMain() {
	var registry *lifecycle.Registry // from New, in the generated package go/registry
	os.Exit(kube.Main(registry))
}
