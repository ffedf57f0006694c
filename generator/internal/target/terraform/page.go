package terraform

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/facetgen/facet/generator/internal/model"
	"github.com/facetgen/facet/generator/internal/render/example"
	"github.com/facetgen/facet/generator/internal/render/kubeschema"
	"github.com/facetgen/facet/generator/internal/render/markdown"
	"github.com/facetgen/facet/generator/internal/target"
	"github.com/facetgen/facet/internal/tfshape"
	"github.com/facetgen/facet/runtime/resource"
)

// page writes the registry's pages about one type, or about the provider.
type page struct {
	provider *model.Provider
	typeName string
	members  example.HCLMembers
}

func newPage(provider *model.Provider, typeName string) *page {
	return &page{provider: provider, typeName: typeName, members: example.HCLMembers{}}
}

func (p *page) prose(text model.Text) string {
	var out strings.Builder
	for _, span := range text {
		if span.Code || span.Field != nil {
			out.WriteString(markdown.Code(span.Spell(p.members.Spell)))
		} else {
			out.WriteString(markdown.Escape(span.Text))
		}
	}
	return out.String()
}

func (p *page) document(title, subcategory string, parts ...string) []byte {
	head := fmt.Sprintf("---\n# %s\npage_title: %s\nsubcategory: %s\n---", target.Generated, strconv.Quote(title), strconv.Quote(subcategory))
	return []byte(markdown.Paragraphs(append([]string{head, "# " + markdown.Escape(title)}, parts...)...) + "\n")
}

func (p *page) overview(settings []*tfshape.Member) []byte {
	parts := []string{p.prose(p.provider.Banner), p.prose(p.provider.Description), "## Example Usage", markdown.Fenced("terraform", example.HCLProvider(p.provider))}
	if len(settings) > 0 {
		parts = append(append(parts, "## Argument Reference"), p.block(settings, p.provider.Config, "", true, false)...)
	}
	return p.document(p.typeName+" Provider", "", parts...)
}

func (p *page) resource(r *model.Resource, shape *tfshape.Resource) []byte {
	parts := []string{p.prose(r.Banner), p.prose(r.Description)}
	for _, note := range r.Notes {
		parts = append(parts, "-> **"+markdown.Escape(markdown.OneLine(cmp.Or(note.Title, "Note")))+":** "+markdown.OneLine(p.prose(note.Text)))
	}
	if parts = append(parts, "## Example Usage"); len(r.Examples) == 0 {
		parts = append(parts, markdown.Fenced("terraform", example.Minimal(r).HCL(shape)))
	}
	for _, e := range r.Examples {
		parts = append(parts, "### "+markdown.Escape(markdown.OneLine(e.Title)), p.prose(e.Description), markdown.Fenced("terraform", example.New(r, e).HCL(shape)))
	}
	own := fmt.Sprintf("Every resource also takes these:\n\n"+
		"- `%s` (string, optional) %s\n"+
		"- `%s` (block, optional) The deadlines `create`, `update` and `delete`, such as `\"30m\"`. They are %s, %s and %s unless you set them.",
		shape.Owner, example.AboutOwner, shape.Timeouts, r.Timeouts.Create, r.Timeouts.Update, r.Timeouts.Delete)
	arguments := p.block(shape.Spec, r.Spec, "", true, false)
	parts = append(append(append(parts, "## Argument Reference", arguments[0], arguments[1], own), arguments[2:]...), "## Attribute Reference",
		fmt.Sprintf("- `%s` (string) The resource's id.\n- `%s` (string) %s", tfshape.ID, shape.Pending, example.AboutPending))
	if all := shape.TagsAll; all != nil {
		parts[len(parts)-1] += fmt.Sprintf("\n- `%s` (%s) %s", all.Name, example.HCLType(all), example.AboutTagsAll)
	}
	parts = append(append(parts, p.block(shape.Outputs, r.Outputs, "", false, false)...),
		"## Import", p.prose(r.Import.Description), "The id has the form "+markdown.Code(r.Import.ID)+".",
		markdown.Fenced("terraform", example.HCLImport(r)))
	return p.document(p.typeName+" Resource", r.Module, parts...)
}

func (p *page) dataSource(r *model.Resource, file string) []byte {
	return p.document(p.typeName+" Data Source", r.Module, "Reads an existing resource, whoever made it.",
		"## Example Usage", markdown.Fenced("terraform", example.HCLData(r)),
		"## Argument Reference", "- `id` (string, required) The resource's id, in the form "+markdown.Code(r.Import.ID)+".",
		"## Attribute Reference", "It has the arguments and attributes of [the resource](../resources/"+file+") that the cloud reports. A block is a list of objects.")
}

// block returns the list of a block's members, its rules, and then a section for each block inside it.
// isFrozen says that a change anywhere in it replaces the resource.
func (p *page) block(members []*tfshape.Member, o *model.Object, path string, isInput, isFrozen bool) []string {
	var lines, rules, nested []string
	for i, m := range members {
		field, replaces := o.Fields[i], isFrozen || m.Field.Immutable
		line := fmt.Sprintf("- `%s` (%s) %s", m.Name, strings.Join(facts(m, isInput, replaces), ", "), markdown.OneLine(p.prose(kubeschema.Prose(field))))
		lines = append(lines, strings.TrimSpace(line+values(field, isInput)))
		if m.IsBlock() {
			nested = append(append(nested, "### `"+path+m.Name+"`"), p.block(m.Members, field.Type.Element().Object, path+m.Name+".", isInput, replaces)...)
		}
	}
	for _, rule := range o.Rules {
		rules = append(rules, markdown.OneLine(p.prose(rule.Sentence)))
	}
	return append([]string{strings.Join(lines, "\n"), markdown.Paragraphs(rules...)}, nested...)
}

func facts(m *tfshape.Member, isInput, replaces bool) []string {
	all := []string{example.HCLType(m)}
	for _, fact := range []struct {
		holds bool
		word  string
	}{
		{isInput && m.Field.Required, "required"}, {isInput && !m.Field.Required, "optional"}, {isInput && replaces, "forces replacement"},
		{m.Sensitive, "sensitive"}, {m.WriteOnly, "write-only"}, {m.Field.Deprecated != "", "deprecated"},
	} {
		if fact.holds {
			all = append(all, fact.word)
		}
	}
	return all
}

// values returns the sentences on a field's allowed values and its default.
func values(field *model.Field, isInput bool) string {
	var text string
	if enum := field.Type.Element().Enum; enum != nil && isInput {
		listed := make([]string, len(enum.Values))
		for i, value := range enum.Values {
			listed[i] = markdown.Code(value.Value)
		}
		text = " Values: " + strings.Join(listed, ", ") + "."
	}
	if unset := field.DefaultIn(resource.Terraform); unset.IsSet() && isInput && !field.Sensitive {
		text += " When unset: " + markdown.Code(example.HCLValue(unset)) + "."
	}
	return text
}
