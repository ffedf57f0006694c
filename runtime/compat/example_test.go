package compat_test

import (
	"fmt"

	"github.com/facetgen/facet/runtime/compat"
)

// Generated code makes this comparison at compile time, with its own revision.
func Example() {
	const revision = 1
	fmt.Println(compat.Oldest <= revision && revision <= compat.Newest)
	// Output: true
}
