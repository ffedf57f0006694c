// Command facet-controller runs the bundled AWS kinds in a Kubernetes cluster.
package main

import (
	"os"

	"github.com/facetgen/facet/out/aws/go/registry"
	"github.com/facetgen/facet/runtime/kube"
)

func main() { os.Exit(kube.Main(registry.New())) }
