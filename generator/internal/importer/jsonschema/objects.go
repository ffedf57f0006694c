package jsonschema

import (
	"cmp"
	"slices"

	"github.com/facetgen/facet/generator/internal/importer/draft"
	"github.com/facetgen/facet/internal/source"
	"github.com/facetgen/facet/runtime/resource"
)

// container reads a schema of type object: as an object, a map, or else json.
// Written is the schema before allOf was folded in.
func (c *Converter) container(written, node *source.Node, at draft.Site) *draft.Shape {
	hasMembers := func(n *source.Node) bool { return len(c.Dereference(n).Get("properties").Keys()) > 0 }
	isOpen := func(n *source.Node) bool {
		n = c.Dereference(n)
		return n.Get("patternProperties") != nil || n.Get("additionalProperties").Is(resource.KindMap) || n.Get("additionalProperties").Bool()
	}
	forms := slices.Concat([]*source.Node{node}, node.Get("oneOf").List(), node.Get("anyOf").List())
	switch members, open := slices.ContainsFunc(forms, hasMembers), slices.ContainsFunc(forms, isOpen); {
	case members && !open:
		s := &draft.Shape{Kind: resource.TypeObject, Object: &draft.Object{Hint: at.Hint}}
		c.shapes[written] = s // before its members, which may lead back here
		isSilent := func(n *source.Node) bool { return c.Dereference(n).Get("additionalProperties") == nil }
		if c.Fill(s.Object, node, at); !c.Closed && isSilent(node) && (len(forms) == 1 || slices.ContainsFunc(forms[1:], isSilent)) {
			c.Note(at.Path, "does not forbid undeclared members; only the declared ones can be set")
		}
		return s
	case open && !members && len(forms) == 1:
		return c.dictionary(node, at)
	default:
		c.Note(at.Path, "is an object without a fixed set of members; read as json")
		return draft.JSON()
	}
}

func (c *Converter) dictionary(node *source.Node, at draft.Site) *draft.Shape {
	s := &draft.Shape{Kind: resource.TypeMap, Limits: c.Sizes(node, "Properties", at)}
	for entry := range node.Get("patternProperties").All() {
		if !slices.Contains([]string{"", ".*", "^.*$"}, entry.Key) {
			c.Note(at.Path, "the pattern %s of its keys is not checked", entry.Key)
		}
		s.Items = widen(s.Items, c.Shape(entry.Value, at.In("patternProperties")))
	}
	if others := node.Get("additionalProperties"); others.Is(resource.KindMap) {
		s.Items = widen(s.Items, c.Shape(others, at.In("additionalProperties")))
	} else if others.Bool() || s.Items == nil {
		s.Items = draft.JSON()
	}
	if node.Get("required") != nil {
		c.Note(at.Path, "required keys of a map are not checked")
	}
	return s
}

// Fill reads an object's members, those of its alternatives too, and its rules.
func (c *Converter) Fill(o *draft.Object, node *source.Node, at draft.Site) {
	for entry := range node.Get("properties").All() {
		if o.Find(entry.Key) == nil {
			o.Fields = append(o.Fields, c.Field(entry, at))
		}
	}
	own := len(o.Fields)
	for _, keyword := range []string{"oneOf", "anyOf"} {
		for _, branch := range node.Get(keyword).List() {
			for entry := range c.Dereference(branch).Get("properties").All() {
				switch old := o.Find(entry.Key); {
				case old == nil:
					o.Fields = append(o.Fields, c.Field(entry, at.In(keyword)))
				case slices.Index(o.Fields, old) >= own:
					old.Type, old.Default = widen(old.Type, c.Field(entry, at.In(keyword)).Type), resource.Value{}
				}
			}
		}
	}
	for _, name := range node.Get("required").Strings() {
		if f := o.Find(name); f != nil {
			f.Required = true
		} else {
			c.Note(at.Path, "requires %s, which it does not declare", name)
		}
	}
	for _, keyword := range []string{"minProperties", "maxProperties"} {
		if node.Get(keyword) != nil {
			c.Note(at.Path, "%s is not checked", keyword)
		}
	}
	c.choice(o, node, "oneOf", at)
	c.choice(o, node, "anyOf", at)
	c.dependencies(o, node, at)
}

// Field converts a property.
func (c *Converter) Field(entry source.Entry, owner draft.Site) *draft.Field {
	at := draft.Site{Path: owner.Path + "/properties/" + entry.Key, Hint: entry.Key}
	f := &draft.Field{Source: entry.Key, Type: c.Shape(entry.Value, at)}
	f.Description = cmp.Or(entry.Value.Get("description").String(), c.Dereference(entry.Value).Get("description").String())
	f.Default = c.defaultOf(entry.Value, f.Type, at)
	if c.Member != nil {
		c.Member(f, entry.Value)
	}
	return f
}

// choice turns oneOf or anyOf into the strictest rule that refuses nothing that they accept.
func (c *Converter) choice(o *draft.Object, node *source.Node, keyword string, at draft.Site) {
	branches := slices.Clone(node.Get(keyword).List())
	if len(branches) == 0 {
		return
	}
	var groups [][]string
	onlyRequired := true
	for i := range branches {
		branches[i] = c.Dereference(branches[i])
		groups = append(groups, branches[i].Get("required").Strings())
		for _, key := range branches[i].Keys() {
			onlyRequired = onlyRequired && slices.Contains([]string{"required", "title", "type", "description"}, key)
		}
	}
	if !onlyRequired {
		c.Note(at.Path, "the alternatives of %s are read as one object; which members go together is checked only in part", keyword)
	}
	if slices.ContainsFunc(groups, func(group []string) bool { return !o.HasAll(group) }) {
		c.Note(at.Path, "%s has an alternative that requires no known member, and is not checked", keyword)
		return
	}
	if len(groups) == 1 {
		for _, name := range groups[0] {
			o.Find(name).Required = true
		}
		return
	}
	exclusive := keyword == "oneOf" && onlyRequired || excludeEachOther(branches)
	mayBeEmpty := canBeEmpty(o, slices.Concat(groups...))
	if mayBeEmpty {
		c.Note(at.Path, "%s may be met by an empty collection, which rules count as absent; that one is set is not checked", keyword)
	}
	switch {
	case exclusive && mayBeEmpty:
		o.Rules = append(o.Rules, draft.Rule{Demand: "atMostOneOf", Groups: groups})
	case exclusive:
		o.Rules = append(o.Rules, draft.Rule{Demand: "exactlyOneOf", Groups: groups})
	case !mayBeEmpty:
		o.Rules = append(o.Rules, draft.Rule{Demand: "atLeastOneOf", Groups: groups})
	}
}

// excludeEachOther reports whether no alternative allows all that another requires.
func excludeEachOther(branches []*source.Node) bool {
	for i, branch := range branches {
		if others := branch.Get("additionalProperties"); !others.Is(resource.KindBool) || others.Bool() {
			return false
		}
		isForeign := func(name string) bool { return branch.Get("properties").Entry(name) == nil }
		for j, other := range branches {
			if i != j && !slices.ContainsFunc(other.Get("required").Strings(), isForeign) {
				return false
			}
		}
	}
	return true
}

func (c *Converter) dependencies(o *draft.Object, node *source.Node, at draft.Site) {
	for entry := range node.Get("dependencies").All() {
		needed := entry.Value.Strings()
		if !o.HasAll(needed) || o.Find(entry.Key) == nil || canBeEmpty(o, needed) {
			c.Note(at.Path, "what %s depends on is not checked", entry.Key)
			continue
		}
		r := draft.Rule{Demand: "require", When: entry.Key}
		for _, name := range needed {
			r.Groups = append(r.Groups, []string{name})
		}
		o.Rules = append(o.Rules, r)
	}
}

func canBeEmpty(o *draft.Object, names []string) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		s := o.Find(name).Type
		return s.Kind.IsCollection() && s.Limits.MinSize == nil
	})
}
