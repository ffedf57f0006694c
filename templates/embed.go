// Package templates holds the page templates and the assets of the reference
// docs. A folder given to `facet generate --templates` overrides them one by one.
package templates

import "embed"

// Files holds the folders docs, site and assets.
//
//go:embed docs site assets
var Files embed.FS
