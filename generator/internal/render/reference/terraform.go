package reference

import (
	"github.com/facetgen/facet/generator/internal/model"
	"github.com/facetgen/facet/generator/internal/model/names"
	"github.com/facetgen/facet/generator/internal/render/example"
	"github.com/facetgen/facet/internal/tfshape"
)

func terraformPage(s *source) *Page {
	r, shape := s.resource, tfshape.Of(s.resource.Descriptor)
	members := example.HCLMembers{}
	members.Add(shape.Spec, r.Spec)
	members.Add(shape.Outputs, r.Outputs)
	b := newBuilder(s, Terraform, example.TerraformType(r))
	b.spell = members.Spell
	b.typeName = func(f *model.Field) Run {
		if members[f] == nil {
			return code(f.Type.Kind.String())
		}
		return code(example.HCLType(members[f]))
	}
	b.claim(b.page.Title)
	b.sections[r.Spec], b.sections[r.Outputs] = Heading{ID: "inputs"}, Heading{ID: "outputs"}
	for _, o := range r.Objects {
		b.sections[o] = b.claim(names.Snake(o.Pulumi))
	}

	b.addOverview()
	b.addExamples(func(program *example.Program) Block { return Code{"terraform", program.HCL(shape)} })
	own := func(name, typ, description string) Field {
		return Field{ID: "terraform." + name, Name: code(name), Type: code(typ), Description: []Text{prose(description)}}
	}
	b.section("Inputs")
	b.add(say("An argument that is left out is the cloud's to choose. An object is written as a block."))
	b.addFields([]Field{own(shape.Owner, "string", example.AboutOwner)}, r.Spec)
	b.section("Outputs")
	outputs := []Field{own(tfshape.ID, "string", "The resource's id."), own(shape.Pending, "string", example.AboutPending)}
	if all := shape.TagsAll; all != nil {
		outputs = append(outputs, own(all.Name, example.HCLType(all), example.AboutTagsAll))
	}
	b.addFields(outputs, r.Outputs)
	b.section("Look up an existing resource")
	b.add(say("The data source has each input and output that the cloud reports."), Code{"terraform", example.HCLData(r)})
	if len(r.Objects) > 0 {
		b.section("Supporting types")
		b.addTypes(r.Objects)
	}
	b.addImport(say("`terraform plan -generate-config-out=FILE` writes the configuration for this block:"), Code{"terraform", example.HCLImport(r)})
	b.addOperations(" A `" + shape.Timeouts + "` block sets others.")
	return b.page
}
