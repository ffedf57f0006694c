package pulumi

import (
	"slices"
	"strconv"
	"strings"

	"github.com/facetgen/facet/runtime/resource"
)

// ignoredPaths reads ignoreChanges. As Pulumi does, it passes over a path that names nothing.
func ignoredPaths(d *resource.Descriptor, patterns []string) []resource.Path {
	every := resource.Step{Index: resource.AnyIndex, IsIndex: true}
	var paths []resource.Path
	for _, pattern := range patterns {
		written, err := resource.ParsePath(pattern)
		if err != nil || len(written) == 0 {
			continue
		}
		for i, step := range written {
			if step.Key == "*" {
				written[i] = every
			}
		}
		if written[len(written)-1] == every {
			written = written[:len(written)-1]
		}
		if len(written) == 0 {
			for _, field := range d.Spec.Fields {
				paths = append(paths, resource.PathOf(field.Name))
			}
		} else if path, err := d.Spec.ImportPath(resource.Pulumi, written.String()); err == nil {
			paths = append(paths, path)
		}
	}
	return paths
}

// readablePart cuts a path before the first key that Pulumi would misread, or fail
// the deployment on: the only escape that it knows is that of a quotation mark.
func readablePart(path resource.Path) resource.Path {
	end := slices.IndexFunc(path, func(step resource.Step) bool {
		return strings.ContainsFunc(step.Key, func(r rune) bool { return r == '\\' || !strconv.IsPrint(r) })
	})
	if end < 0 {
		return path
	}
	return path[:end]
}
