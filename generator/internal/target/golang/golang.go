// Package golang is the target that emits Go clients: a package for each module,
// and a registry of all resources.
package golang

import (
	"fmt"
	"path"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/facetgen/facet/generator/internal/gocode"
	"github.com/facetgen/facet/generator/internal/model"
	"github.com/facetgen/facet/generator/internal/target"
)

const folder = "go"

type golang struct{ env target.Env }

// New returns the target.
func New(env target.Env) (target.Target, error) { return &golang{env}, nil }

func (g *golang) importPath(pkg string) string { return path.Join(g.env.ImportPath, folder, pkg) }

// Resource renders the types and the client, and in a second file the mapping to
// the SDK. Its part is the name of its driver.
func (g *golang) Resource(r *model.Resource) (target.Unit, error) {
	var unit target.Unit
	file := gocode.NewFile(g.importPath(r.Go.Package), r.Go.Package)
	declareClient(file, r)
	declareTypes(file, r)
	declareDescriptor(file, r)
	files := map[string]*jen.File{"_gen.go": file}
	if r.Binding != nil {
		unit.Part = []byte(r.Binding.Driver)
		if r.Binding.SDK != nil {
			files["_sdk.gen.go"] = gocode.NewFile(g.importPath(r.Go.Package), r.Go.Package)
			declareSDKDriver(files["_sdk.gen.go"], r)
		}
	}
	for _, suffix := range []string{"_gen.go", "_sdk.gen.go"} {
		if files[suffix] == nil {
			continue
		}
		rendered, err := gocode.Render(path.Join(folder, r.Go.Package, r.Go.File+suffix), files[suffix])
		if err != nil {
			return unit, err
		}
		unit.Files = append(unit.Files, rendered)
	}
	return unit, nil
}

// Provider renders the registry, and each package's comment and version guard.
func (g *golang) Provider(parts []target.Part) (target.Unit, error) {
	registry, err := gocode.Render(path.Join(folder, registryPackage, "registry_gen.go"), g.registry(parts))
	if err != nil {
		return target.Unit{}, err
	}
	unit := target.Unit{Files: []target.File{registry}}
	seen := map[string]bool{}
	for _, part := range parts {
		pkg := part.Go.Package
		if seen[pkg] {
			continue
		}
		seen[pkg] = true
		file := g.newPackage(pkg, fmt.Sprintf("holds the clients of the %s resources of the provider %s.", part.Module, g.env.Provider.Name))
		rendered, err := gocode.Render(path.Join(folder, pkg, "doc.go"), file)
		if err != nil {
			return unit, err
		}
		unit.Files = append(unit.Files, rendered)
	}
	return unit, nil
}

func (g *golang) newPackage(name, purpose string) *jen.File {
	file := gocode.NewFile(g.importPath(name), name)
	for line := range strings.SplitSeq(gocode.CommentText("Package "+name+" "+purpose), "\n") {
		file.PackageComment(line)
	}
	file.Add(gocode.VersionGuard()).Line()
	return file
}
