// Package emit writes the YAML and the JSON that Facet puts in files.
package emit

import (
	"strconv"

	"github.com/facetgen/facet/runtime/resource"
)

// Node is a piece of YAML: a scalar, a list, or a map that keeps its order.
type Node struct {
	Keys   []string // of a map
	Values []*Node  // of a map or a list

	kind   kind
	scalar string
	spread bool
}

type kind uint8

const (
	literalKind kind = iota
	textKind
	listKind
	mapKind
)

func (n *Node) isScalar() bool { return n.kind == literalKind || n.kind == textKind }

// Map returns a map that is written on one line if it fits.
func Map() *Node { return &Node{kind: mapKind} }

// Block returns a map that is written with a line for each entry.
func Block() *Node {
	const usualEntries = 4
	var block struct { // one allocation for all three
		node   Node
		keys   [usualEntries]string
		values [usualEntries]*Node
	}
	block.node = Node{kind: mapKind, spread: true, Keys: block.keys[:0], Values: block.values[:0]}
	return &block.node
}

// List returns a list that is written on one line if it fits.
func List(items ...*Node) *Node { return &Node{kind: listKind, Values: items} }

// BlockList returns a list that is written with a line for each item.
func BlockList() *Node { return &Node{kind: listKind, spread: true} }

// Text returns a string.
func Text(text string) *Node { return &Node{kind: textKind, scalar: text} }

// Texts returns a list of strings.
func Texts(texts ...string) *Node {
	list := List()
	for _, text := range texts {
		list.Append(Text(text))
	}
	return list
}

// Literal returns a number, a boolean or null, spelt as given.
func Literal(spelling string) *Node { return &Node{kind: literalKind, scalar: spelling} }

// Literals returns a list of literals.
func Literals(spellings ...string) *Node {
	list := List()
	for _, spelling := range spellings {
		list.Append(Literal(spelling))
	}
	return list
}

// Scalar returns a value that is no list or map.
func Scalar(value resource.Value) *Node {
	switch value.Kind() {
	case resource.KindString:
		return Text(value.AsString())
	case resource.KindInt:
		return Literal(strconv.FormatInt(value.AsInt(), 10))
	case resource.KindNumber: // YAML 1.1 takes 1e+21 for text
		return Literal(strconv.FormatFloat(value.AsNumber(), 'f', -1, 64))
	case resource.KindBool:
		return Literal(strconv.FormatBool(value.AsBool()))
	default:
		return Literal("null")
	}
}

// Append adds an item to a list.
func (n *Node) Append(item *Node) *Node {
	n.Values = append(n.Values, item)
	return n
}

// Set adds an entry to a map, even if its value is empty.
func (n *Node) Set(key string, value *Node) *Node {
	n.Keys = append(n.Keys, key)
	return n.Append(value)
}

// Add adds an entry, unless its value is nil, an empty list or an empty map.
func (n *Node) Add(key string, value *Node) *Node {
	if value == nil || !value.isScalar() && len(value.Values) == 0 {
		return n
	}
	return n.Set(key, value)
}

// Text adds a string, unless it is empty.
func (n *Node) Text(key, text string) *Node {
	if text == "" {
		return n
	}
	return n.Set(key, Text(text))
}

// Flag adds true, and leaves out false.
func (n *Node) Flag(key string, on bool) *Node {
	if !on {
		return n
	}
	return n.Set(key, Literal("true"))
}

// Value adds a scalar, unless it is unset.
func (n *Node) Value(key string, value resource.Value) *Node {
	if !value.IsSet() {
		return n
	}
	return n.Set(key, Scalar(value))
}

// Optional returns a number, or nil for nil.
func Optional[T int | float64](number *T) *Node {
	if number == nil {
		return nil
	}
	return Scalar(resource.Number(float64(*number)))
}
