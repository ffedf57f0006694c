package importer

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/facetgen/facet/internal/diag"
	"github.com/facetgen/facet/internal/source"
	"github.com/facetgen/facet/runtime/resource"
)

// terraform reads what `terraform providers schema -json` prints. Of several providers it takes the chosen one.
func terraform(root *source.Node, chosen string, diags *diag.List) *provider {
	addresses := root.Get("provider_schemas").Keys()
	if len(addresses) == 0 {
		diags.Errorf(root.Pos, "wrong-format", "this is not a Terraform provider schema").Hintf("`terraform providers schema -json` prints one")
		return nil
	}
	i := slices.IndexFunc(addresses, func(address string) bool { return path.Base(address) == chosen })
	if i < 0 && len(addresses) > 1 {
		diags.Errorf(root.Pos, "several-providers", "the file holds %s", strings.Join(addresses, ", ")).
			Hintf("choose one by the last part of its name, with --provider")
		return nil
	}
	address := addresses[max(i, 0)]
	schemas := root.Get("provider_schemas", address)
	p := &provider{name: path.Base(address)}
	p.leaveOut(schemas, slices.DeleteFunc(schemas.Keys(), func(key string) bool { return key == "resource_schemas" })...)
	for entry := range schemas.Get("resource_schemas").All() {
		p.drafts = append(p.drafts, terraformResource(entry))
	}
	return p
}

func terraformResource(entry source.Entry) *draft {
	// aws_ecs_service is ecs.Service, and aws_vpc, which has no module, is vpc.Vpc.
	words := strings.SplitN(entry.Key, "_", 3)
	d := newDraft(entry.Pos, entry.Key, words[min(1, len(words)-1)], words[len(words)-1])
	root := entry.Value.Get("block")
	d.description, d.deprecated = root.Get("description").String(), terraformDeprecation(root)
	d.spec.fields = terraformFields(d, root, "")
	for _, f := range slices.Clone(d.spec.fields) {
		attribute := root.Get("attributes", f.source)
		// Terraform's older SDK marks every id optional, though it cannot be set.
		if attribute.Get("computed").Bool() && (!attribute.Get("optional").Bool() || f.source == "id") {
			d.moveToOutputs(f)
		}
	}
	return d
}

func terraformDeprecation(node *source.Node) string {
	if !node.Get("deprecated").Bool() {
		return ""
	}
	return cmp.Or(strings.TrimSpace(node.Get("deprecation_message").String()), deprecatedAtSource)
}

func terraformFields(d *draft, block *source.Node, at string) []*field {
	var fields []*field
	for entry := range block.Get("attributes").All() {
		node, where := entry.Value, site{at + "/" + entry.Key, entry.Key}
		f := &field{
			source: entry.Key, description: node.Get("description").String(), deprecated: terraformDeprecation(node),
			required: node.Get("required").Bool(), sensitive: node.Get("sensitive").Bool(), writeOnly: node.Get("write_only").Bool(),
		}
		if nested := node.Get("nested_type"); nested != nil {
			f.typ = terraformBlock(d, nested, nested, where)
		} else {
			f.typ = terraformType(d, node.Get("type"), where)
		}
		if at != "" && node.Get("computed").Bool() && !node.Get("optional").Bool() {
			d.note(where.path, "is read-only inside a block; read as an optional field")
		}
		fields = append(fields, f)
	}
	for entry := range block.Get("block_types").All() {
		inner, where := entry.Value.Get("block"), site{at + "/" + entry.Key, entry.Key}
		if where.path == "/timeouts" {
			d.note(where.path, "steers Terraform itself, and is left out")
			continue
		}
		fields = append(fields, &field{
			source: entry.Key, description: inner.Get("description").String(), deprecated: terraformDeprecation(inner),
			required: entry.Value.Get("min_items").Value().AsInt() > 0, typ: terraformBlock(d, entry.Value, inner, where),
		})
	}
	return fields
}

var terraformCollections = map[string]resource.TypeKind{"list": resource.TypeList, "set": resource.TypeSet, "map": resource.TypeMap}

func terraformBlock(d *draft, nesting, block *source.Node, at site) *shape {
	item := terraformObject(d, terraformFields(d, block, at.path), at)
	kind, isCollection := terraformCollections[nesting.Get("nesting_mode").String()]
	if !isCollection {
		return item
	}
	limits := d.sizes(nesting, "_items", at)
	switch most := limits.MaxSize; {
	case most != nil && *most == 1 && kind != resource.TypeMap:
		return item
	case most != nil && *most == 0: // Terraform's word for no limit
		limits.MaxSize = nil
	}
	return &shape{kind: kind, items: item, limits: limits}
}

func terraformObject(d *draft, fields []*field, at site) *shape {
	if len(fields) == 0 {
		d.note(at.path, "is a block without members; read as json")
		return jsonShape()
	}
	return &shape{kind: resource.TypeObject, object: &object{hint: at.hint, fields: fields}}
}

// terraformType reads a type as cty writes it: "string", ["list", "bool"], ["object", {...}].
func terraformType(d *draft, node *source.Node, at site) *shape {
	switch node.String() {
	case "string":
		return &shape{kind: resource.TypeString}
	case "number":
		return &shape{kind: resource.TypeNumber}
	case "bool":
		return &shape{kind: resource.TypeBoolean}
	case "dynamic":
		return jsonShape()
	}
	if pair := node.List(); len(pair) >= 2 {
		if kind, ok := terraformCollections[pair[0].Text]; ok {
			return &shape{kind: kind, items: terraformType(d, pair[1], at)}
		}
		if pair[0].Text == "object" {
			var fields []*field
			for entry := range pair[1].All() {
				fields = append(fields, &field{source: entry.Key, typ: terraformType(d, entry.Value, site{at.path + "/" + entry.Key, entry.Key})})
			}
			return terraformObject(d, fields, at)
		}
	}
	d.note(at.path, "is of type %s; read as json", node.Value())
	return jsonShape()
}
