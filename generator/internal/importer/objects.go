package importer

import (
	"cmp"
	"slices"
	"strings"

	"github.com/facetgen/facet/internal/source"
	"github.com/facetgen/facet/runtime/resource"
)

// container reads a schema of type object: as an object, a map, or else json.
// Written is the schema before allOf was folded in.
func (c *converter) container(written, node *source.Node, at site) *shape {
	hasMembers := func(n *source.Node) bool { return len(c.dereference(n).Get("properties").Keys()) > 0 }
	isOpen := func(n *source.Node) bool {
		n = c.dereference(n)
		return n.Get("patternProperties") != nil || n.Get("additionalProperties").Is(resource.KindMap) || n.Get("additionalProperties").Bool()
	}
	forms := slices.Concat([]*source.Node{node}, node.Get("oneOf").List(), node.Get("anyOf").List())
	switch members, open := slices.ContainsFunc(forms, hasMembers), slices.ContainsFunc(forms, isOpen); {
	case members && !open:
		s := &shape{kind: resource.TypeObject, object: &object{hint: at.hint}}
		c.shapes[written] = s // before its members, which may lead back here
		isSilent := func(n *source.Node) bool { return c.dereference(n).Get("additionalProperties") == nil }
		if c.fill(s.object, node, at); !c.closed && isSilent(node) && (len(forms) == 1 || slices.ContainsFunc(forms[1:], isSilent)) {
			c.note(at.path, "does not forbid undeclared members; only the declared ones can be set")
		}
		return s
	case open && !members && len(forms) == 1:
		return c.dictionary(node, at)
	default:
		c.note(at.path, "is an object without a fixed set of members; read as json")
		return jsonShape()
	}
}

func (c *converter) dictionary(node *source.Node, at site) *shape {
	s := &shape{kind: resource.TypeMap, limits: c.sizes(node, "Properties", at)}
	for entry := range node.Get("patternProperties").All() {
		if !slices.Contains([]string{"", ".*", "^.*$"}, entry.Key) {
			c.note(at.path, "the pattern %s of its keys is not checked", entry.Key)
		}
		s.items = widen(s.items, c.shape(entry.Value, at.in("patternProperties")))
	}
	if others := node.Get("additionalProperties"); others.Is(resource.KindMap) {
		s.items = widen(s.items, c.shape(others, at.in("additionalProperties")))
	} else if others.Bool() || s.items == nil {
		s.items = jsonShape()
	}
	if node.Get("required") != nil {
		c.note(at.path, "required keys of a map are not checked")
	}
	return s
}

// fill reads an object's members, those of its alternatives too, and its rules.
func (c *converter) fill(o *object, node *source.Node, at site) {
	for entry := range node.Get("properties").All() {
		if o.find(entry.Key) == nil {
			o.fields = append(o.fields, c.field(entry, at))
		}
	}
	own := len(o.fields)
	for _, keyword := range []string{"oneOf", "anyOf"} {
		for _, branch := range node.Get(keyword).List() {
			for entry := range c.dereference(branch).Get("properties").All() {
				switch old := o.find(entry.Key); {
				case old == nil:
					o.fields = append(o.fields, c.field(entry, at.in(keyword)))
				case slices.Index(o.fields, old) >= own:
					old.typ, old.fallback = widen(old.typ, c.field(entry, at.in(keyword)).typ), resource.Value{}
				}
			}
		}
	}
	for _, name := range node.Get("required").Strings() {
		if f := o.find(name); f != nil {
			f.required = true
		} else {
			c.note(at.path, "requires %s, which it does not declare", name)
		}
	}
	for _, keyword := range []string{"minProperties", "maxProperties"} {
		if node.Get(keyword) != nil {
			c.note(at.path, "%s is not checked", keyword)
		}
	}
	c.choice(o, node, "oneOf", at)
	c.choice(o, node, "anyOf", at)
	c.dependencies(o, node, at)
}

func (c *converter) field(entry source.Entry, owner site) *field {
	at := site{owner.path + "/properties/" + entry.Key, entry.Key}
	f := &field{source: entry.Key, typ: c.shape(entry.Value, at)}
	f.description = cmp.Or(entry.Value.Get("description").String(), c.dereference(entry.Value).Get("description").String())
	f.fallback = c.fallback(entry.Value, f.typ, at)
	if c.member != nil {
		c.member(f, entry.Value)
	}
	return f
}

// choice turns oneOf or anyOf into the strictest rule that refuses nothing that they accept.
func (c *converter) choice(o *object, node *source.Node, keyword string, at site) {
	branches := slices.Clone(node.Get(keyword).List())
	if len(branches) == 0 {
		return
	}
	var groups [][]string
	onlyRequired := true
	for i := range branches {
		branches[i] = c.dereference(branches[i])
		groups = append(groups, branches[i].Get("required").Strings())
		for _, key := range branches[i].Keys() {
			onlyRequired = onlyRequired && slices.Contains([]string{"required", "title", "type", "description"}, key)
		}
	}
	if !onlyRequired {
		c.note(at.path, "the alternatives of %s are read as one object; which members go together is checked only in part", keyword)
	}
	if slices.ContainsFunc(groups, func(group []string) bool { return !o.hasAll(group) }) {
		c.note(at.path, "%s has an alternative that requires no known member, and is not checked", keyword)
		return
	}
	if len(groups) == 1 {
		for _, name := range groups[0] {
			o.find(name).required = true
		}
		return
	}
	exclusive := keyword == "oneOf" && onlyRequired || excludeEachOther(branches)
	canBeEmpty := o.canBeEmpty(slices.Concat(groups...))
	if canBeEmpty {
		c.note(at.path, "%s may be met by an empty collection, which rules count as absent; that one is set is not checked", keyword)
	}
	switch {
	case exclusive && canBeEmpty:
		o.rules = append(o.rules, rule{demand: "atMostOneOf", groups: groups})
	case exclusive:
		o.rules = append(o.rules, rule{demand: "exactlyOneOf", groups: groups})
	case !canBeEmpty:
		o.rules = append(o.rules, rule{demand: "atLeastOneOf", groups: groups})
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

func (c *converter) dependencies(o *object, node *source.Node, at site) {
	for entry := range node.Get("dependencies").All() {
		needed := entry.Value.Strings()
		if !o.hasAll(needed) || o.find(entry.Key) == nil || o.canBeEmpty(needed) {
			c.note(at.path, "what %s depends on is not checked", entry.Key)
			continue
		}
		r := rule{demand: "require", when: entry.Key}
		for _, name := range needed {
			r.groups = append(r.groups, []string{name})
		}
		o.rules = append(o.rules, r)
	}
}

// hasAll reports whether there are names, and each is a field.
func (o *object) hasAll(names []string) bool {
	return len(names) > 0 && !slices.ContainsFunc(names, func(name string) bool { return o.find(name) == nil })
}

func (o *object) canBeEmpty(names []string) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		s := o.find(name).typ
		return s.kind.IsCollection() && s.limits.MinSize == nil
	})
}

// dropBrokenRules removes the rules that name a field which has become an output.
func (d *draft) dropBrokenRules() {
	d.spec.rules = slices.DeleteFunc(d.spec.rules, func(r rule) bool {
		names := slices.Concat(r.groups...)
		broken := !d.spec.hasAll(names) || r.when != "" && d.spec.find(r.when) == nil
		if broken {
			d.note("/", "a rule about %s names a read-only property, and is not checked", strings.Join(names, ", "))
		}
		return broken
	})
}
