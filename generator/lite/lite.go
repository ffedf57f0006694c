// Package lite is the facet command without the targets that need Pulumi's packages, and without a web server.
package lite

import "github.com/facetgen/facet/generator/internal/cli"

// Main runs facet-lite with the process's arguments and streams, and returns its exit status.
func Main() int { return cli.Main(cli.Extras{}) }
