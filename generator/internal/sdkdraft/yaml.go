package sdkdraft

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// node is a piece of YAML: a scalar, a list, or a map that keeps its order.
type node struct {
	scalar string
	items  []*node
	keys   []string
	values []*node
	// spread keeps a map off a single line.
	spread bool
}

func block() *node { return &node{spread: true} }

var (
	plainScalar = regexp.MustCompile(`^[A-Za-z]([\w .-]*[\w.-])?$`)
	otherTypes  = []string{"true", "false", "null", "yes", "no", "on", "off", "y", "n"}
)

func scalar(text string) *node {
	if !plainScalar.MatchString(text) || slices.Contains(otherTypes, strings.ToLower(text)) {
		text = strconv.Quote(text)
	}
	return &node{scalar: text}
}

func list(texts ...string) *node {
	n := &node{}
	for _, text := range texts {
		n.items = append(n.items, scalar(text))
	}
	return n
}

// add passes over a value that is nil or empty.
func (n *node) add(key string, value *node) *node {
	if value != nil && (value.scalar != "" || len(value.items)+len(value.keys) > 0) {
		n.keys, n.values = append(n.keys, key), append(n.values, value)
	}
	return n
}

func (n *node) text(key, value string) *node {
	if value == "" {
		return n
	}
	return n.add(key, scalar(value))
}

func (n *node) flag(key string, value bool) *node {
	if !value {
		return n
	}
	return n.add(key, &node{scalar: "true"})
}

// flow returns the node on one line, unless something in it is spread.
func (n *node) flow() (string, bool) {
	if n.scalar != "" || n.spread {
		return n.scalar, !n.spread
	}
	var parts []string
	for i, value := range slices.Concat(n.values, n.items) {
		text, ok := value.flow()
		if !ok {
			return "", false
		}
		if i < len(n.keys) {
			text = key(n.keys[i]) + ": " + text
		}
		parts = append(parts, text)
	}
	if len(n.items) > 0 {
		return "[" + strings.Join(parts, ", ") + "]", true
	}
	return "{" + strings.Join(parts, ", ") + "}", true
}

func key(name string) string {
	if name[0] == '$' {
		return name
	}
	return scalar(name).scalar
}

func (n *node) appendBlock(out []byte, indent string) []byte {
	const width = 120
	for _, item := range n.items {
		text, _ := item.flow()
		out = append(out, indent+"- "+text+"\n"...)
	}
	for i, value := range n.values {
		line := indent + key(n.keys[i]) + ":"
		if text, ok := value.flow(); ok && (len(line)+len(text) < width || value.scalar != "") {
			out = append(out, line+" "+text+"\n"...)
		} else {
			out = value.appendBlock(append(out, line+"\n"...), indent+"  ")
		}
	}
	return out
}
