package importer

import (
	"cmp"
	"slices"
	"strings"

	"github.com/facetgen/facet/internal/source"
	"github.com/facetgen/facet/runtime/resource"
)

// converter reads the JSON Schema that CloudFormation and Pulumi both build on.
// What it cannot carry exactly it widens, and notes.
type converter struct {
	*draft
	// resolve returns the schema that a $ref names, and a short name for it; nil if there is none.
	resolve func(ref string) (*source.Node, string)
	// ignored holds the keywords that the dialect reads elsewhere, or that mean nothing to a resource.
	ignored []string
	// closed is set when the dialect refuses undeclared members without saying so.
	closed bool
	// member reads the dialect's own keywords on a property.
	member func(*field, *source.Node)

	// shapes holds what each schema has become. An entry is nil while an alias is being followed.
	shapes map[*source.Node]*shape
	depth  int
}

// site is a place in the source, with a name for a type that is written there.
type site struct{ path, hint string }

func (s site) in(step string) site { return site{s.path + "/" + step, s.hint} }

var keywords = strings.Fields(`$ref type description default properties required additionalProperties patternProperties
	items uniqueItems insertionOrder enum const oneOf anyOf allOf dependencies pattern minimum maximum
	minLength maxLength minItems maxItems minProperties maxProperties title $comment`)

var scalarKinds = map[string]resource.TypeKind{
	"string": resource.TypeString, "integer": resource.TypeInteger, "number": resource.TypeNumber, "boolean": resource.TypeBoolean,
}

func (c *converter) shape(node *source.Node, at site) *shape {
	if known, seen := c.shapes[node]; seen {
		if known == nil {
			c.note(at.path, "contains itself without an object in between; read as json")
			return jsonShape()
		}
		return known
	}
	if !node.Is(resource.KindMap) || c.depth > 4*source.MaxDepth {
		c.note(at.path, "is no usable schema; read as json")
		return jsonShape()
	}
	c.shapes[node] = nil
	c.depth++
	s := c.convert(node, at)
	c.depth--
	c.shapes[node] = s
	return s
}

func (c *converter) convert(written *source.Node, at site) *shape {
	node := c.flatten(written, at, 0)
	if ref := node.Get("$ref"); ref != nil {
		return c.reference(node, ref.Text, at)
	}
	c.noteUnread(node, at)
	types := typesOf(node)
	if branches := slices.Concat(node.Get("oneOf").List(), node.Get("anyOf").List()); len(types) != 1 && len(branches) > 0 {
		for _, branch := range branches {
			types = append(types, typesOf(c.dereference(branch))...)
		}
		slices.Sort(types)
		types = slices.Compact(types)
	}
	if len(types) != 1 {
		c.note(at.path, "is of type %s; read as json", cmp.Or(strings.Join(types, " or "), "any"))
		return jsonShape()
	}
	if types[0] == "object" {
		return c.container(written, node, at)
	}
	if node.Get("oneOf") != nil || node.Get("anyOf") != nil {
		return c.union(node, types[0], at)
	}
	return c.simple(node, types[0], at)
}

func (c *converter) noteUnread(node *source.Node, at site) {
	for entry := range node.All() {
		if !slices.Contains(keywords, entry.Key) && !slices.Contains(c.ignored, entry.Key) {
			c.note(at.path, "%s is not carried over", strings.TrimSpace(entry.Key+" "+entry.Value.Text))
		}
	}
}

func (c *converter) reference(node *source.Node, ref string, at site) *shape {
	target, name := c.resolve(ref)
	if target == nil {
		c.note(at.path, "refers to %s; read as json", ref)
		return jsonShape()
	}
	// Draft 7 ignores what stands beside a $ref.
	for entry := range node.All() {
		if !slices.Contains([]string{"$ref", "type", "description", "default", "title", "$comment"}, entry.Key) && !slices.Contains(c.ignored, entry.Key) {
			c.note(at.path, "%s beside $ref is not carried over", entry.Key)
		}
	}
	s := c.shape(target, site{strings.TrimPrefix(ref, "#"), name})
	if s.enum != nil && s.hint == "" {
		s.hint = name
	}
	return s
}

// dereference follows $refs to the schema that says something itself.
func (c *converter) dereference(node *source.Node) *source.Node {
	const maxAliases = 16
	for range maxAliases {
		target, _ := c.resolve(node.Get("$ref").String())
		if target == nil {
			break
		}
		node = target
	}
	return node
}

// flatten folds allOf into one schema. Of two values for a keyword it keeps the first, which only widens.
func (c *converter) flatten(node *source.Node, at site, depth int) *source.Node {
	const maxNesting = 4
	parts := node.Get("allOf").List()
	if len(parts) == 0 {
		return node
	}
	flat := &source.Node{Kind: resource.KindMap, Pos: node.Pos}
	flat.Entries = slices.DeleteFunc(slices.Clone(node.Entries), func(e source.Entry) bool { return e.Key == "allOf" })
	if depth == maxNesting {
		c.note(at.path, "an allOf that is nested this deep is not carried over")
		return flat
	}
	for _, part := range parts {
		for entry := range c.flatten(c.dereference(part), at, depth+1).All() {
			switch old := flat.Entry(entry.Key); {
			case old == nil:
				flat.Entries = append(flat.Entries, entry)
			case entry.Key == "properties" || entry.Key == "required":
				old.Value = &source.Node{
					Kind: old.Value.Kind, Entries: slices.Concat(old.Value.Entries, entry.Value.Entries), Items: slices.Concat(old.Value.Items, entry.Value.Items),
				}
			case entry.Key != "description" && !old.Value.Value().Equal(entry.Value.Value()):
				c.note(at.path, "a second %s in allOf is not carried over", entry.Key)
			}
		}
	}
	return flat
}

// typesOf returns the types that a schema declares or implies. Null is not among them: it means unset.
func typesOf(node *source.Node) []string {
	declared := node.Get("type")
	switch {
	case declared.Is(resource.KindList):
		return slices.DeleteFunc(declared.Strings(), func(name string) bool { return name == "null" })
	case declared != nil:
		return []string{declared.Text}
	case node.Get("properties") != nil || node.Get("patternProperties") != nil:
		return []string{"object"}
	case node.Get("items") != nil:
		return []string{"array"}
	}
	var types []string
	for _, value := range enumValues(node) {
		types = append(types, value.Kind.String())
	}
	return slices.Compact(types)
}

func (c *converter) simple(node *source.Node, typ string, at site) *shape {
	if kind, ok := scalarKinds[typ]; ok {
		return c.scalar(node, kind, at)
	}
	if typ != "array" {
		c.note(at.path, "is of type %s; read as json", typ)
		return jsonShape()
	}
	s := &shape{kind: resource.TypeList, items: jsonShape(), limits: c.sizes(node, "Items", at)}
	if items := node.Get("items"); items != nil {
		s.items = c.shape(items, at.in("items"))
	}
	unique, scalars := node.Get("uniqueItems").Bool(), s.items.kind.IsScalar()
	unordered := node.Get("insertionOrder") != nil && !node.Get("insertionOrder").Bool()
	if unordered && (unique || !scalars) {
		s.kind = resource.TypeSet
	} else {
		s.unordered = unordered
	}
	if unique && (s.kind != resource.TypeSet || !scalars) {
		c.note(at.path, "uniqueItems is not checked")
	}
	return s
}

// union reads a choice between schemas of one type that is not object.
func (c *converter) union(node *source.Node, typ string, at site) *shape {
	c.note(at.path, "is a choice between forms of %s; read as the widest", typ)
	if node.Get("enum") != nil || node.Get("items") != nil {
		return c.simple(node, typ, at)
	}
	var widest *shape
	for _, branch := range slices.Concat(node.Get("oneOf").List(), node.Get("anyOf").List()) {
		if len(typesOf(c.dereference(branch))) == 0 {
			return c.simple(node, typ, at)
		}
		widest = widen(widest, c.shape(branch, at))
	}
	return cmp.Or(widest, c.simple(node, typ, at))
}

// widen returns a shape that accepts all that a or b does. a may be nil.
func widen(a, b *shape) *shape {
	switch {
	case a == nil || a.signature() == b.signature() && a.element().object == b.element().object:
		return b
	case a.kind != b.kind || a.object != nil:
		return jsonShape()
	case a.items != nil:
		return &shape{kind: a.kind, items: widen(a.items, b.items)}
	case a.enum != nil && b.enum != nil:
		more := slices.DeleteFunc(slices.Clone(b.enum), func(value string) bool { return slices.Contains(a.enum, value) })
		return &shape{kind: a.kind, enum: slices.Concat(a.enum, more)}
	default:
		return &shape{kind: a.kind}
	}
}
