package emit

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
)

const lineWidth = 120

// YAML returns the node as a document, after a header of comment lines. YAML 1.2 and the
// YAML 1.1 of Kubernetes read it alike.
func (n *Node) YAML(header string) []byte {
	var root yaml.Node
	convert(n, &root, 0, 0)
	return encodeYAML(&root, header)
}

// encodeEntries returns the entries as one map, each as it would look at its own indentation.
func encodeEntries(entries []entry) string {
	const batch = 32 // the encoder keeps all that it has written, in a list that it copies to grow
	var text strings.Builder
	for some := range slices.Chunk(entries, batch) {
		root := yaml.Node{Kind: yaml.MappingNode}
		children := addChildren(&root, 2*len(some))
		for i, e := range some {
			convertEntry(e.key, e.value, children[2*i:], e.indent)
		}
		text.Write(encodeYAML(&root, ""))
	}
	return text.String()
}

func encodeYAML(root *yaml.Node, header string) []byte {
	out := bytes.NewBufferString(header)
	encoder := yaml.NewEncoder(out)
	encoder.SetIndent(2)
	_ = encoder.Encode(root) // which fails only for an unknown kind of node, or if the buffer does
	return out.Bytes()
}

// Quote returns text as a YAML string on one line, for a template.
func Quote(text string) string { return strings.TrimSuffix(string(Text(text).YAML("")), "\n") }

// convert fills in the library's node, for a value that starts at a column of an indented line.
func convert(n *Node, to *yaml.Node, indent, column int) {
	if n.isScalar() {
		setScalar(to, n.scalar, n.kind)
		return
	}
	if to.Kind = yaml.SequenceNode; n.kind == mapKind {
		to.Kind = yaml.MappingNode
	}
	if n.roomLeft(lineWidth-column) > 0 {
		to.Style = yaml.FlowStyle
	}
	children := addChildren(to, len(n.Keys)+len(n.Values))
	for i, value := range n.Values {
		if n.kind == listKind {
			convert(value, &children[i], indent+2, indent+1)
		} else {
			convertEntry(n.Keys[i], value, children[2*i:], indent)
		}
	}
}

// convertEntry fills in the first two nodes of to.
func convertEntry(key string, value *Node, to []yaml.Node, indent int) {
	setScalar(&to[0], key, textKind)
	convert(value, &to[1], indent+2, indent+len(key)+1)
}

func addChildren(to *yaml.Node, count int) []yaml.Node {
	children := make([]yaml.Node, count)
	to.Content = make([]*yaml.Node, count)
	for i := range children {
		to.Content[i] = &children[i]
	}
	return children
}

func setScalar(to *yaml.Node, text string, of kind) {
	to.Kind, to.Value = yaml.ScalarNode, text
	if of == textKind && !isPlain(text) {
		to.Style, to.Value = yaml.DoubleQuotedStyle, strings.ToValidUTF8(text, "\ufffd")
	}
}

// JSONSize returns about how long the node is as compact JSON, as Go writes that.
func (n *Node) JSONSize() int {
	size := len(n.scalar) + len(`"",`)
	for i := range len(n.scalar) {
		size += int(escapeCosts[n.scalar[i]])
	}
	for _, key := range n.Keys {
		size += len(key) + len(`"":`)
	}
	for _, value := range n.Values {
		size += value.JSONSize()
	}
	return size
}

// escapeCosts says how many bytes more each one takes in JSON.
var escapeCosts = func() (costs [256]uint8) {
	for c := range byte(utf8.RuneSelf) {
		quoted, _ := json.Marshal(string(c))
		costs[c] = uint8(len(quoted) - len(`"c"`))
	}
	return costs
}()

// roomLeft returns how much of a line is free after the node.
func (n *Node) roomLeft(room int) int {
	if n.spread {
		return -1
	}
	room -= len(n.scalar)
	for _, key := range n.Keys {
		room -= len(key) + len(": ")
	}
	for _, value := range n.Values {
		room = value.roomLeft(room - len(", "))
	}
	return room
}

// isPlain reports whether text is surely a string without quotes. The library knows only
// YAML 1.2 here, and would write a bare no or 1:30.
func isPlain(text string) bool {
	for i := range len(text) {
		c := text[i]
		opens := c|0x20 >= 'a' && c|0x20 <= 'z' || c == '$' || c == '/'
		if !opens && (i == 0 || c < ' ' || c > '~' || c == '\'') {
			return false
		}
	}
	return len(text) > len("false") || !slices.Contains(keywords, strings.ToLower(text))
}

var keywords = []string{"", "y", "n", "yes", "no", "on", "off", "true", "false", "null"}
