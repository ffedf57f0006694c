package openapi

import (
	"cmp"
	"slices"
	"strings"

	"github.com/facetgen/facet/generator/internal/importer/jsonschema"
	"github.com/facetgen/facet/internal/source"
	"github.com/facetgen/facet/runtime/resource"
)

// simplify rewrites in place the ways in which a schema allows null or wraps one other schema.
// To Facet null means unset, so only the mark `nullable` stays of it.
func simplify(node *source.Node) {
	isNull := func(n *source.Node) bool { return n.Kind == resource.KindNull || n.Get("type").String() == "null" }
	nullable := node.Get("x-nullable").Bool() || slices.Contains(node.Get("type").Strings(), "null")
	for _, keyword := range []string{"anyOf", "oneOf", "allOf", "enum"} {
		list := node.Get(keyword)
		if !list.Is(resource.KindList) {
			continue
		}
		count := len(list.Items)
		list.Items = slices.DeleteFunc(list.Items, isNull)
		nullable = nullable || len(list.Items) < count
		if keyword == "enum" || len(list.Items) != 1 || node.Get("properties") != nil || node.Get("$ref") != nil {
			continue
		}
		node.Entries = slices.DeleteFunc(node.Entries, func(entry source.Entry) bool { return entry.Key == keyword })
		for _, entry := range list.Items[0].Entries {
			if node.Entry(entry.Key) == nil {
				node.Entries = append(node.Entries, entry)
			}
		}
	}
	if nullable && node.Entry("nullable") == nil {
		node.Entries = append(node.Entries, source.Entry{Key: "nullable", Value: &source.Node{Kind: resource.KindBool, Scalar: resource.Bool(true)}})
	}
}

// member is a property of a body.
type member struct {
	name string
	// written is its schema as it stands in the object, and node what that refers to.
	written, node *source.Node
	required      bool
}

func (m *member) has(keyword string) bool {
	return m.written.Get(keyword).Bool() || m.node.Get(keyword).Bool()
}

func (m *member) text(keyword string) string {
	return cmp.Or(m.written.Get(keyword).String(), m.node.Get(keyword).String())
}

func (m *member) isDeprecated() bool {
	return m.has("deprecated") || strings.HasPrefix(strings.ToLower(m.text("description")), "deprecated")
}

type members []*member

// fold returns a name's ASCII letters and digits, in lower case.
func fold(name string) string {
	return strings.Map(func(r rune) rune {
		if r >= 'a' && r <= 'z' || r >= '0' && r <= '9' {
			return r
		}
		return -1
	}, strings.ToLower(name))
}

// find returns the member with the first of the names that one has, in any casing.
func (all members) find(candidates ...string) *member {
	for _, name := range candidates {
		if i := slices.IndexFunc(all, func(m *member) bool { return m.name == name }); i >= 0 {
			return all[i]
		}
		if folded := fold(name); folded != "" {
			if i := slices.IndexFunc(all, func(m *member) bool { return fold(m.name) == folded }); i >= 0 {
				return all[i]
			}
		}
	}
	return nil
}

func (all members) where(keep func(*member) bool) members {
	return slices.DeleteFunc(slices.Clone(all), func(m *member) bool { return !keep(m) })
}

// shared counts the members that others has too.
func (all members) shared(others members) int {
	return len(all.where(func(m *member) bool { return others.find(m.name) != nil }))
}

// membersOf lists the properties of a schema, of its parts and of its alternatives. One that only
// some alternatives require is optional.
func (d *description) membersOf(schema *source.Node) members {
	all, required := d.collect(schema, map[*source.Node]bool{})
	for _, m := range all {
		m.required = slices.Contains(required, m.name) || m.written.Get("required").Bool()
	}
	return all
}

func (d *description) collect(schema *source.Node, visited map[*source.Node]bool) (all members, required []string) {
	node := d.follow(schema)
	if node == nil || visited[node] {
		return nil, nil
	}
	visited[node] = true
	taken := map[string]bool{}
	add := func(m *member) {
		if !taken[m.name] && m.name != "" {
			taken[m.name], all = true, append(all, m)
		}
	}
	for entry := range node.Get("properties").All() {
		add(&member{name: entry.Key, written: entry.Value, node: d.follow(entry.Value)})
	}
	required = node.Get("required").Strings()
	for _, keyword := range []string{"allOf", "oneOf", "anyOf"} {
		var common []string
		for i, part := range node.Get(keyword).List() {
			more, needed := d.collect(part, visited)
			for _, m := range more {
				add(m)
			}
			if keyword == "allOf" || i == 0 {
				common = append(common, needed...)
			} else {
				common = slices.DeleteFunc(common, func(name string) bool { return !slices.Contains(needed, name) })
			}
		}
		required = append(required, common...)
	}
	return all, required
}

// typeOf returns a schema's one type, or "" if it has none or several.
func (d *description) typeOf(schema *source.Node) string {
	var types []string
	seen := map[*source.Node]bool{nil: true}
	for queue := []*source.Node{schema}; len(queue) > 0; queue = queue[1:] {
		node := d.follow(queue[0])
		if seen[node] {
			continue
		}
		seen[node] = true
		if own := jsonschema.TypesOf(node); len(own) > 0 {
			types = append(types, own...)
		} else {
			queue = slices.Concat(queue, node.Get("allOf").List(), node.Get("oneOf").List(), node.Get("anyOf").List())
		}
	}
	if slices.Sort(types); len(slices.Compact(types)) != 1 {
		return ""
	}
	return types[0]
}

// elementOf returns the schema inside all arrays, and how many of those there are.
func (d *description) elementOf(schema *source.Node) (*source.Node, int) {
	depth := 0
	for ; depth < maxAliases && d.typeOf(schema) == "array"; depth++ {
		schema = d.follow(schema).Get("items")
	}
	return schema, depth
}

func (d *description) isText(m *member) bool { return d.typeOf(m.node) == "string" }

func isScalar(typ string) bool { return typ != "" && typ != "object" && typ != "array" }

// canShow reports whether what the server shows can be compared with what was written, and be sent back.
func (d *description) canShow(written, shown *source.Node) bool {
	written, writtenDepth := d.elementOf(written)
	shown, shownDepth := d.elementOf(shown)
	sent, got := d.typeOf(written), d.typeOf(shown)
	switch {
	case sent == "" && writtenDepth <= shownDepth:
		return got != "object" || len(d.membersOf(written)) > 0 || len(d.membersOf(shown)) == 0 || d.follow(written) == d.follow(shown)
	case got == "" && shownDepth <= writtenDepth:
		return true
	case writtenDepth != shownDepth:
		return false
	}
	return sent == got || sent == "string" && isScalar(got) || sent+got == "integernumber" || sent+got == "numberinteger"
}

// countMembers counts the members in and below a schema, and stops soon after limit.
func (d *description) countMembers(schema *source.Node, limit int) int {
	element, _ := d.elementOf(schema)
	if others := d.follow(element).Get("additionalProperties"); others.Is(resource.KindMap) && limit > 0 {
		return 1 + d.countMembers(others, limit-1)
	}
	all := d.membersOf(element)
	weight := len(all)
	for _, m := range all {
		if weight <= limit {
			weight += d.countMembers(m.node, limit-weight)
		}
	}
	return weight
}

// unwrap returns the member that holds a resource in an answer, and its schema. Written holds the
// members that the resource is made from.
func (d *description) unwrap(schema *source.Node, written members) (string, *source.Node) {
	evidence := func(all members) int {
		return all.shared(written) + all.shared(members{{name: "id"}, {name: "uuid"}, {name: "name"}})
	}
	top := d.membersOf(schema)
	envelope, best := "", evidence(top)
	if top.find("id") != nil {
		return "", schema
	}
	for _, m := range top {
		if d.typeOf(m.node) != "object" || written.find(m.name) != nil {
			continue
		}
		if inner := d.membersOf(m.node); evidence(inner) > best || len(top) == 1 && len(inner) > 0 {
			envelope, schema, best = m.name, m.written, evidence(inner)
		}
	}
	return envelope, schema
}

// memberPath writes nested keys as the binding does.
func memberPath(keys ...string) string {
	escaped := make([]string, len(keys))
	for i, key := range keys {
		escaped[i] = strings.ReplaceAll(strings.ReplaceAll(key, `\`, `\\`), ".", `\.`)
	}
	return strings.Join(escaped, ".")
}
