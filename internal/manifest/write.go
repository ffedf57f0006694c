package manifest

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v3"

	"github.com/facetgen/facet/internal/kubeshape"
	"github.com/facetgen/facet/runtime/resource"
)

// Value returns the manifest as a tree, with its secrets still marked.
func (m *Manifest) Value(apiVersion string) resource.Value {
	doc := resource.Value{}.
		With("apiVersion", resource.String(apiVersion)).
		With("kind", resource.String(m.Descriptor.Kind)).
		With("spec", m.Descriptor.Spec.Export(resource.Kubeform, m.Spec))
	set := func(text string, keys ...string) {
		if text != "" {
			doc = doc.WithPath(keys, resource.String(text))
		}
	}
	set(m.Name, "metadata", "name")
	set(m.Secret, "spec", kubeshape.ProviderRef, "name")
	set(m.ID, "spec", kubeshape.ID)
	if m.Namespace != DefaultNamespace {
		set(m.Namespace, "metadata", "namespace")
	}
	return doc
}

// YAML writes the manifest, with its fields in the schema's order.
func (m *Manifest) YAML(apiVersion string) ([]byte, error) {
	spec := &resource.Object{Fields: append([]*resource.Field{{Name: kubeshape.ProviderRef}, {Name: kubeshape.ID}}, m.Descriptor.Spec.Fields...)}
	order := &resource.Object{Fields: []*resource.Field{{Name: "spec", Type: resource.Type{Object: spec}}}}
	node, err := yamlNode(m.Value(apiVersion), &resource.Type{Object: order})
	if err != nil {
		return nil, err
	}
	var text bytes.Buffer
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	if err := encoder.Encode(node); err != nil {
		return nil, err
	}
	err = encoder.Close()
	return text.Bytes(), err
}

func yamlNode(v resource.Value, t *resource.Type) (*yaml.Node, error) {
	node := &yaml.Node{}
	add := func(item resource.Value, t *resource.Type) error {
		child, err := yamlNode(item, t)
		node.Content = append(node.Content, child)
		return err
	}
	var err error
	switch v.Kind() {
	case resource.KindList:
		node.Kind = yaml.SequenceNode
		for _, item := range v.Items() {
			err = cmp.Or(err, add(item, cmp.Or(t.Items, t)))
		}
	case resource.KindMap:
		node.Kind = yaml.MappingNode
		for _, key := range orderedKeys(v, t.Object) {
			inner := cmp.Or(t.Items, &resource.Type{})
			if field := t.Object.FieldIn(resource.Kubeform, key); field != nil {
				inner = &field.Type
			}
			err = cmp.Or(err, add(resource.String(key), inner), add(v.Get(key), inner))
		}
	case resource.KindString:
		if text := v.AsString(); text == "<<" || strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsPrint(r) }) {
			// The encoder's own choice would be a merge key, or a block that loses leading white space.
			return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Style: yaml.DoubleQuotedStyle, Value: text}, nil
		}
		err = node.Encode(v.Any())
	default:
		err = node.Encode(v.Any())
	}
	return node, err
}

// orderedKeys puts the keys that o lacks first, by name, and then its fields.
func orderedKeys(v resource.Value, o *resource.Object) []string {
	var keys []string
	for key := range v.Entries() {
		keys = append(keys, key)
	}
	names := namesOf(o, false)
	slices.SortStableFunc(keys, func(a, b string) int { return slices.Index(names, a) - slices.Index(names, b) })
	return keys
}
