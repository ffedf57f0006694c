// Package terraform is the target that writes the Go package which makes a Terraform and OpenTofu
// provider, and that provider's docs in the registry's layout.
package terraform

import (
	"errors"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/facetgen/facet/generator/internal/model"
	"github.com/facetgen/facet/generator/internal/render/example"
	"github.com/facetgen/facet/generator/internal/render/gocode"
	"github.com/facetgen/facet/generator/internal/target"
	"github.com/facetgen/facet/internal/diag"
	"github.com/facetgen/facet/internal/source/emit"
	"github.com/facetgen/facet/internal/tfshape"
)

const runtimePath = gocode.Runtime + "/terraform"

// New returns the target.
func New(env target.Env) (target.Target, error) { return generator{env}, nil }

type generator struct{ env target.Env }

func (g generator) Resource(r *model.Resource) (target.Unit, error) {
	var unit target.Unit
	p := newPage(r.Provider, example.TerraformType(r))
	shape := tfshape.Of(r.Descriptor)
	p.members.Add(shape.Spec, r.Spec)
	p.members.Add(shape.Outputs, r.Outputs)
	if checkNames(&unit.Diagnostics, slices.Concat(shape.Spec, shape.Outputs), slices.Concat(r.Spec.Fields, r.Outputs.Fields)); unit.Diagnostics.HasErrors() {
		return unit, nil
	}
	file := r.Terraform + ".md"
	unit.Files = []target.File{
		{Path: "terraform/docs/resources/" + file, Data: p.resource(r, shape)},
		{Path: "terraform/docs/data-sources/" + file, Data: p.dataSource(r, file)},
	}
	return unit, nil
}

// checkNames refuses two fields of one block that have the same name in snake case.
func checkNames(diags *diag.List, members []*tfshape.Member, fields []*model.Field) {
	taken := map[string]*model.Field{}
	for i, m := range members {
		field := fields[i]
		if first := taken[m.Name]; first != nil {
			diags.Errorf(field.Pos, "name-clash", "the Terraform name %q of %s is taken by %s (%s)", m.Name, field.Name, first.Name, first.Pos).
				Hintf("set terraform: {name: ...} on one of them")
		}
		taken[m.Name] = field
		if m.IsBlock() {
			checkNames(diags, m.Members, field.Type.Element().Object.Fields)
		}
	}
}

func (g generator) Provider(parts []target.Part) (target.Unit, error) {
	var unit target.Unit
	provider, taken := g.env.Provider, map[string]string{}
	for _, part := range parts {
		name := provider.Terraform.Name + "_" + part.Terraform
		if first := taken[name]; first != "" {
			unit.Diagnostics.Errorf(provider.Pos, "name-clash", "%s and %s are both %s in Terraform", first, part.Name, name).
				Hintf("set terraform: {name: ...} on one of them")
		}
		taken[name] = part.Name
	}
	p, settings := newPage(provider, provider.Terraform.Name), tfshape.OfSettings(provider.Config.Descriptor)
	p.members.Add(settings, provider.Config)
	checkNames(&unit.Diagnostics, settings, provider.Config.Fields)
	glue, err := gocode.Render("terraform/provider_gen.go", g.glue())
	// facet dist reads this.
	about, jsonErr := emit.JSON(map[string]string{"name": provider.Terraform.Name, "source": provider.Terraform.Source, "version": provider.Version})
	unit.Files = []target.File{glue, {Path: "terraform/provider.json", Data: about}, {Path: "terraform/docs/index.md", Data: p.overview(settings)}}
	return unit, errors.Join(err, jsonErr)
}

// glue takes the registry as an argument, so that a main can first give it drivers of its own.
func (g generator) glue() *jen.File {
	names := g.env.Provider.Terraform
	file := gocode.NewFile(g.env.ImportPath+"/terraform", "terraform")
	file.PackageComment("// Package terraform makes the plugin terraform-provider-" + names.Name + ".")
	file.ImportAlias(runtimePath, "plugin")
	file.Add(gocode.VersionGuard())
	file.Line()
	file.Add(gocode.Comment("Main runs the plugin for the generated registry, and returns the process's exit status.")).
		Func().Id("Main").Params(jen.Id("registry").Op("*").Qual(gocode.Lifecycle, "Registry")).Int().
		Block(jen.Return(jen.Qual(runtimePath, "Main").Call(gocode.String(names.Name), gocode.String(names.Source), jen.Id("registry"))))
	return file
}
