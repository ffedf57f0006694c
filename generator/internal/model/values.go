package model

import (
	"github.com/facetgen/facet/internal/source"
	"github.com/facetgen/facet/runtime/resource"
)

// Read returns a value written in a schema file. Where the type wants a string,
// a bare 1.10 or true is that text.
func (t *Type) Read(node *source.Node) resource.Value {
	return t.ReadWith(node, nil, func(*source.Node, *Type, resource.Path) (resource.Value, bool) { return resource.Value{}, false })
}

// ReadWith is [Type.Read], but first offers each node to special.
func (t *Type) ReadWith(node *source.Node, at resource.Path, special func(*source.Node, *Type, resource.Path) (resource.Value, bool)) resource.Value {
	if value, ok := special(node, t, at); ok {
		return value
	}
	switch {
	case node == nil:
		return resource.Value{}
	case t.Kind == resource.TypeString && node.Scalar.IsSet():
		return resource.String(node.Text)
	case t.Items != nil && node.Kind == resource.KindList:
		items := make([]resource.Value, len(node.Items))
		for i, item := range node.Items {
			items[i] = t.Items.ReadWith(item, at.Index(i), special)
		}
		return resource.List(items...)
	case (t.Items != nil || t.Object != nil) && node.Kind == resource.KindMap:
		fields := make(map[string]resource.Value, len(node.Entries))
		for _, entry := range node.Entries {
			inner := t.Items
			if field := t.Object.Field(entry.Key); field != nil {
				inner = field.Type
			}
			if inner == nil {
				fields[entry.Key] = entry.Value.Value()
			} else if entry.Value.Kind != resource.KindNull {
				fields[entry.Key] = inner.ReadWith(entry.Value, at.Key(entry.Key), special)
			}
		}
		return resource.Map(fields)
	default:
		return node.Value()
	}
}

// Descriptor returns the runtime's view of the type.
func (t *Type) Descriptor() *resource.Type {
	described := &resource.Type{Kind: t.Kind, Limits: t.Limits}
	switch {
	case t.Items != nil:
		described.Items = t.Items.Descriptor()
	case t.Object != nil:
		described.Object, described.Ref = t.Object.Descriptor, t.Object.Def
	case t.Enum != nil:
		for _, value := range t.Enum.Values {
			described.Enum = append(described.Enum, value.Value)
			for _, alias := range value.Aliases {
				if described.Aliases == nil {
					described.Aliases = map[string]string{}
				}
				described.Aliases[alias] = value.Value
			}
		}
	}
	return described
}
