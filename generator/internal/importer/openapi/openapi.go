// Package openapi finds the resources in a Swagger 2.0 or an OpenAPI 3 description, and binds
// them to the driver http.
package openapi

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/facetgen/facet/generator/internal/importer/draft"
	"github.com/facetgen/facet/internal/diag"
	"github.com/facetgen/facet/internal/source"
)

// description is an import in progress.
type description struct {
	*files
	root       *source.Node
	routes     map[string]*route
	operations []*operation
	// prefix counts the segments, such as /api/v2, that most paths start with.
	prefix   int
	provider *draft.Provider
}

// Read imports a description. It reads the local files that the description refers to.
func Read(root *source.Node, _ string, diags *diag.List) *draft.Provider {
	version := cmp.Or(root.Get("openapi"), root.Get("swagger"))
	if !strings.HasPrefix(version.String(), "2") && !strings.HasPrefix(version.String(), "3") {
		diags.Errorf(cmp.Or(version, root).Pos, "wrong-format", "this is no description in Swagger 2.0 or OpenAPI 3").
			Hintf("name the file that has the key `openapi` or `swagger`")
		return nil
	}
	title := root.Get("info", "title").String()
	p := &draft.Provider{Name: providerName(title), DisplayName: title, SkipInvalid: true}
	d := &description{files: newFiles(root), root: root, routes: map[string]*route{}, provider: p}
	p.API = d.server()
	d.leaveOut(p.Name, "")
	d.readRoutes()
	d.prefix = commonPrefix(slices.Collect(maps.Keys(d.routes)))
	d.findResources()
	for _, op := range d.operations {
		if !op.taken && op.method != "GET" {
			d.note(op.String(), place(op.pos), "belongs to no resource")
		}
	}
	if len(p.Drafts) == 0 && len(p.Faults) == 0 {
		problem := diags.Errorf(root.Pos, "no-resources", "the description has no resource")
		problem.Hintf("a resource is made by a POST or a PUT, is read or listed by a GET, and has a DELETE")
		if len(p.Notes) > 0 {
			problem.Message += fmt.Sprintf("; for example, %s (%s) %s", p.Notes[0].Resource, p.Notes[0].Path, p.Notes[0].Text)
		}
		return nil
	}
	d.noteAddresses()
	d.note(p.Name, "/", "an object that does not forbid undeclared members takes only the declared ones; formats, and the limits of outputs, are not checked")
	return p
}

func (d *description) note(subject, at, format string, args ...any) {
	d.provider.Notes = append(d.provider.Notes, draft.Note{Resource: subject, Path: at, Text: fmt.Sprintf(format, args...)})
}

// leaveOut reports what went wrong in reading a path, and whether anything did. Name is that of
// the path's resource, if it is known.
func (d *description) leaveOut(path, name string) bool {
	flaws, faults := d.takeProblems()
	if len(flaws) > 0 {
		d.note(path, flaws[0].Path, "is left out: it %s", flaws[0].Text)
	}
	if len(faults) > 0 {
		d.note(path, place(diag.Pos{File: &diag.File{Name: faults[0].File}, Line: faults[0].Line}), "is left out: it has a reference that cannot be followed")
		d.provider.Faults = append(d.provider.Faults, draft.Fault{Names: []string{path, name}, Diagnostics: faults})
	}
	return len(flaws)+len(faults) > 0
}
