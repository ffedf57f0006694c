// Command facet-azure-controller runs the bundled Azure kinds in a Kubernetes cluster.
package main

import (
	"os"

	"github.com/facetgen/facet/out/azure/go/registry"
	"github.com/facetgen/facet/runtime/kube"
)

func main() { os.Exit(kube.Main(registry.New())) }
