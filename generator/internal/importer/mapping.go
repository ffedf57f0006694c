package importer

import (
	"bytes"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/facetgen/facet/runtime/resource"
)

// mapping builds a YAML map in order. Its setters pass over empty values.
type mapping struct{ node yaml.Node }

func block() *mapping { return &mapping{yaml.Node{Kind: yaml.MappingNode}} }

func inline() *mapping { return &mapping{yaml.Node{Kind: yaml.MappingNode, Style: yaml.FlowStyle}} }

func textNode(text string) *yaml.Node {
	node := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: text}
	// The encoder's block style does not survive every kind of line start and end.
	if text == "<<" || strings.TrimSpace(text) != text || strings.ContainsAny(text, "\r\t\u0085\u2028\u2029") {
		node.Style = yaml.DoubleQuotedStyle
	}
	return node
}

func valueNode(value resource.Value) *yaml.Node {
	if value.Kind() == resource.KindString {
		return textNode(value.AsString())
	}
	return &yaml.Node{Kind: yaml.ScalarNode, Value: value.String()}
}

func listNode(style yaml.Style, items []*yaml.Node) *yaml.Node {
	return &yaml.Node{Kind: yaml.SequenceNode, Style: style, Content: items}
}

func textList(texts []string) *yaml.Node {
	items := make([]*yaml.Node, len(texts))
	for i, text := range texts {
		items[i] = textNode(text)
	}
	const fitsOnALine = 90
	if len(strings.Join(texts, ", ")) > fitsOnALine {
		return listNode(0, items)
	}
	return listNode(yaml.FlowStyle, items)
}

func (m *mapping) put(key string, node *yaml.Node) *mapping {
	if node.Kind == yaml.ScalarNode || len(node.Content) > 0 {
		m.node.Content = append(m.node.Content, textNode(key), node)
	}
	return m
}

func (m *mapping) child(key string, child *mapping) *mapping { return m.put(key, &child.node) }

func (m *mapping) value(key string, value resource.Value) *mapping {
	if value.IsSet() {
		m.put(key, valueNode(value))
	}
	return m
}

func (m *mapping) text(key, text string) *mapping {
	if text != "" {
		m.put(key, textNode(text))
	}
	return m
}

// prose sets text that must not be read as naming a field.
func (m *mapping) prose(key, text string) *mapping {
	return m.text(key, plainProse(text))
}

func (m *mapping) flag(key string, on bool) *mapping {
	if on {
		m.value(key, resource.Bool(true))
	}
	return m
}

func (m *mapping) number(key string, n *float64) *mapping {
	if n != nil {
		m.value(key, resource.Number(*n))
	}
	return m
}

func (m *mapping) size(key string, n *int) *mapping {
	if n != nil {
		m.value(key, resource.Int(int64(*n)))
	}
	return m
}

// compact puts a short map of scalars on one line.
func (m *mapping) compact() *mapping {
	const fitsOnALine = 70
	length := 0
	for _, node := range m.node.Content {
		if length += len(node.Value); node.Kind != yaml.ScalarNode || strings.Contains(node.Value, "\n") {
			return m
		}
	}
	if length <= fitsOnALine {
		m.node.Style = yaml.FlowStyle
	}
	return m
}

const fileHeader = "# Imported by Facet, which rewrites this file. Keep corrections in a schema that extends this one.\n"

func (m *mapping) file() ([]byte, error) {
	text := bytes.NewBufferString(fileHeader)
	encoder := yaml.NewEncoder(text)
	encoder.SetIndent(2)
	if err := encoder.Encode(&m.node); err != nil {
		return nil, err
	}
	err := encoder.Close()
	return text.Bytes(), err
}
