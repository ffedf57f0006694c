package example

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/facetgen/facet/generator/internal/model"
	"github.com/facetgen/facet/internal/tfshape"
	"github.com/facetgen/facet/runtime/resource"
)

// TerraformType returns a resource's type in Terraform: "facetaws_ecs_service".
func TerraformType(r *model.Resource) string { return r.Provider.Terraform.Name + "_" + r.Terraform }

// HCL returns the example as a resource block. Shape is that of its resource.
func (p *Program) HCL(shape *tfshape.Resource) string {
	var ignored, extra []string
	for _, path := range p.example.IgnoreChanges {
		if name := p.resource.Spec.Field(path[0].Key).Terraform; !slices.Contains(ignored, name) {
			ignored = append(ignored, name)
		}
	}
	if len(ignored) > 0 {
		extra = append(extra, "lifecycle {\n  ignore_changes = ["+strings.Join(ignored, ", ")+"]\n}\n")
	}
	spec := p.spec.value()
	for _, field := range p.resource.Spec.Fields {
		if field.AutoName && field.Required && !spec.Get(field.Name).IsSet() {
			spec = spec.With(field.Name, resource.String(p.name))
		}
	}
	return hclBlock("resource "+HCLString(TerraformType(p.resource))+` "example"`, shape.Spec, spec, extra...)
}

// HCLImport returns the block that imports a resource.
func HCLImport(r *model.Resource) string {
	return "import {\n  to = " + TerraformType(r) + ".example\n  id = " + HCLString(r.Import.Example) + "\n}\n"
}

// HCLData returns the block that reads an existing resource.
func HCLData(r *model.Resource) string {
	return "data " + HCLString(TerraformType(r)) + " \"example\" {\n  id = " + HCLString(r.Import.Example) + "\n}\n"
}

// HCLProvider returns the block that asks for the provider.
func HCLProvider(p *model.Provider) string {
	return fmt.Sprintf("terraform {\n  required_providers {\n    %s = {\n      source  = %s\n      version = %s\n    }\n  }\n}\n",
		p.Terraform.Name, HCLString(p.Terraform.Source), HCLString(p.Version))
}

// HCLMembers holds the member that stands for each field. A field that has none lies inside JSON text.
type HCLMembers map[*model.Field]*tfshape.Member

// Add notes the members of an object's block, and of the blocks inside it.
func (all HCLMembers) Add(members []*tfshape.Member, o *model.Object) {
	for i, m := range members {
		if field := o.Fields[i]; all[field] == nil {
			all[field] = m
			all.Add(m.Members, field.Type.Element().Object)
		}
	}
}

// Spell gives a field inside JSON text the schema's name, as that text has it.
func (all HCLMembers) Spell(field *model.Field) string {
	if m := all[field]; m != nil {
		return m.Name
	}
	return field.Name
}

// What both sets of docs say of the attributes that every resource has.
const (
	AboutOwner   = "A key that no other resource has. With it, the resource is found again if Terraform is killed while creating it."
	AboutPending = "What the next apply has to finish, if anything."
	AboutTagsAll = "All of its tags, with the provider's default ones."
)

// HCLType says in words how a member is written.
func HCLType(m *tfshape.Member) string {
	if m.Form == tfshape.Attribute {
		return hclAttributeType(&m.Field.Type)
	}
	return map[tfshape.Form]string{
		tfshape.JSONText: "string of JSON", tfshape.OneBlock: "block",
		tfshape.ListBlock: "list of blocks", tfshape.SetBlock: "set of blocks", tfshape.MapBlock: "blocks with a label",
	}[m.Form]
}

func hclAttributeType(t *resource.Type) string {
	switch {
	case t.Kind == resource.TypeInteger, t.Kind == resource.TypeNumber:
		return "number"
	case t.Kind == resource.TypeBoolean:
		return "bool"
	case t.Items != nil:
		return t.Kind.String() + "(" + hclAttributeType(t.Items) + ")"
	default:
		return "string"
	}
}

// hclBlock returns a block as `terraform fmt` leaves it: its attributes with their signs aligned, and then its blocks.
func hclBlock(header string, members []*tfshape.Member, v resource.Value, extra ...string) string {
	width := 0
	for _, m := range members {
		if !m.IsBlock() && v.Get(m.Field.Name).IsSet() {
			width = max(width, len(m.Name))
		}
	}
	var attributes strings.Builder
	var blocks []string
	for _, m := range members {
		switch value := v.Get(m.Field.Name); {
		case !value.IsSet():
		case m.Form == tfshape.Attribute:
			fmt.Fprintf(&attributes, "%-*s = %s\n", width, m.Name, HCLValue(value))
		case m.Form == tfshape.JSONText:
			fmt.Fprintf(&attributes, "%-*s = jsonencode(%s)\n", width, m.Name, HCLValue(value))
		case m.Form == tfshape.OneBlock:
			blocks = append(blocks, hclBlock(m.Name, m.Members, value))
		default:
			for _, item := range value.Items() {
				blocks = append(blocks, hclBlock(m.Name, m.Members, item))
			}
			for key, item := range value.Entries() {
				blocks = append(blocks, hclBlock(m.Name+" "+HCLString(key), m.Members, item))
			}
		}
	}
	var body strings.Builder
	for line := range strings.Lines(strings.TrimPrefix(strings.Join(append(append([]string{attributes.String()}, blocks...), extra...), "\n"), "\n")) {
		if line != "\n" {
			body.WriteString("  ")
		}
		body.WriteString(line)
	}
	return header + " {\n" + body.String() + "}\n"
}

// HCLValue writes a value as an expression on one line.
func HCLValue(v resource.Value) string {
	var parts []string
	switch v.Kind() {
	case resource.KindString:
		return HCLString(v.AsString())
	case resource.KindList:
		for _, item := range v.Items() {
			parts = append(parts, HCLValue(item))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case resource.KindMap:
		for key, item := range v.Entries() {
			parts = append(parts, HCLString(key)+" = "+HCLValue(item))
		}
		if len(parts) == 0 {
			return "{}"
		}
		return "{ " + strings.Join(parts, ", ") + " }"
	default:
		return v.Reveal().String()
	}
}

// HCLString keeps text from being read as a template.
func HCLString(text string) string {
	var quoted strings.Builder
	for _, r := range strings.NewReplacer("${", "$${", "%{", "%%{").Replace(text) {
		switch {
		case r == '"' || r == '\\':
			quoted.WriteString(`\` + string(r))
		case r == '\n':
			quoted.WriteString(`\n`)
		case !unicode.IsPrint(r):
			fmt.Fprintf(&quoted, `\U%08X`, r)
		default:
			quoted.WriteRune(r)
		}
	}
	return `"` + quoted.String() + `"`
}
