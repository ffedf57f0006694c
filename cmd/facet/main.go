// Command facet generates Go clients, Kubernetes CRDs, a Pulumi package and docs
// from one schema. Run `facet help` for its commands.
package main

import (
	"os"

	"github.com/facetgen/facet/generator"
)

func main() { os.Exit(generator.Main()) }
