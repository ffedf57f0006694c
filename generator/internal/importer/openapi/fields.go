package openapi

import (
	"cmp"
	"slices"
	"strings"

	"github.com/facetgen/facet/generator/internal/importer/draft"
	"github.com/facetgen/facet/internal/source"
	"github.com/facetgen/facet/runtime/resource"
)

// addFields makes a field of each member that a request takes. One that only the creation takes
// is immutable, and one that no read shows is write-only.
func (b *builder) addFields() {
	for _, m := range slices.Concat(b.created.members, b.updated.members) {
		isBound := slices.ContainsFunc(b.links, func(l *link) bool { return l.create == m || l.update == m })
		switch {
		case isBound, b.isSetByServer(m) && b.shown.find(m.name) != nil:
		case len(b.id) > 0 && fold(m.name) == "new"+fold(b.id[len(b.id)-1].Source):
			b.Note(m.name, "would change the id, and is left out")
		default:
			b.addField(m)
		}
	}
	b.pairRenamed()
	for _, l := range b.links {
		if slices.Contains(b.id, l) {
			continue
		}
		if isPassword(l.Source) {
			l.read = "" // what a server shows of a password is no password, and must not be sent back
		}
		l.WriteOnly = l.WriteOnly || l.read == ""
	}
	b.dropReadOnly()
	for _, l := range b.links {
		if shown := b.shown.find(l.Source); shown != nil && l.read == memberPath(shown.name) && !l.WriteOnly {
			b.compareNested([]string{l.Source}, l.Field, shown.node, l.update)
		}
	}
}

func (b *builder) addField(m *member) {
	l := &link{Field: b.convert(m), update: m}
	if slices.Contains(b.created.members, m) {
		l.create, l.update = m, nil
		if other := b.updated.members.find(m.name); other != nil && b.canShow(other.node, m.node) && !b.isUpdated(other) {
			l.update = other
			l.Type = union(l.Type, b.convert(other).Type)
		}
		l.Required, l.Immutable = m.required && !m.has("nullable"), l.update == nil
	} else {
		// An update's default is what it assumes, and not what a new resource has.
		l.Default = resource.Value{}
		if b.Spec.Find(m.name) != nil {
			b.Note(m.name, "has another type in an update than in a creation, and cannot be updated")
			return
		}
	}
	if shown := b.shown.find(m.name); shown != nil {
		l.read = b.pathToValue(m, shown)
	}
	b.add(l)
}

func (b *builder) isUpdated(m *member) bool {
	return slices.ContainsFunc(b.links, func(l *link) bool { return l.update == m })
}

func (b *builder) convert(m *member) *draft.Field {
	f := b.inputs.Field(source.Entry{Key: m.name, Value: m.written}, draft.Site{Hint: m.name})
	if b.holdsSecret(m) {
		f.Sensitive, f.WriteOnly = true, fold(m.name) != "key"
	}
	return f
}

// union adds to a creation's type the members and the values that only an update takes.
func union(created, updated *draft.Shape) *draft.Shape {
	own := *created
	switch {
	case created.Object != nil && updated.Object != nil && created.Object != updated.Object:
		object := *created.Object
		object.Fields, own.Object = nil, &object
		for _, f := range created.Object.Fields {
			object.Fields = append(object.Fields, new(*f))
		}
		for _, f := range updated.Object.Fields {
			if object.Find(f.Source) == nil {
				added := *f
				added.Required, object.Fields = false, append(object.Fields, &added)
			}
		}
	case created.Enum != nil && created.Kind == updated.Kind:
		own.Enum = slices.Concat(created.Enum, slices.DeleteFunc(slices.Clone(updated.Enum), func(value string) bool { return slices.Contains(created.Enum, value) }))
	default:
		return created
	}
	return &own
}

// pathToValue returns where a read shows a written value: in the member itself or, if that is an
// object which the value refers to, in its id or its name.
func (b *builder) pathToValue(written, shown *member) string {
	if b.canShow(written.node, shown.node) {
		return memberPath(shown.name)
	}
	sent, sentDepth := b.elementOf(written.node)
	object, shownDepth := b.elementOf(shown.node)
	candidates := []string{"slug", "login", "username", "name", "id"}
	if word := strings.TrimSuffix(lastWord(written.name), "s"); word == "id" || b.typeOf(sent) == "integer" {
		candidates = []string{"id"}
	}
	inner := b.membersOf(object).where(func(m *member) bool { return b.typeOf(m.node) == b.typeOf(sent) })
	// With a number as well as an id, it is not known which of them the request takes.
	if key := inner.find(candidates...); key != nil && sentDepth == shownDepth && isScalar(b.typeOf(sent)) && inner.find(numberWords...) == nil {
		return memberPath(shown.name, key.name)
	}
	return ""
}

func synonymsOf(name string) []string {
	switch name = fold(name); name {
	case "value":
		return []string{"data"}
	case "data":
		return []string{"value"}
	case "username":
		return []string{"login", "name"}
	default:
		return []string{"is" + name, strings.TrimPrefix(name, "is")}
	}
}

// pairRenamed finds the members that a read shows under another name: value as data, admin as
// is_admin, and owner_id as the id of owner.
func (b *builder) pairRenamed() {
	for _, l := range b.links {
		written := cmp.Or(l.create, l.update)
		if written == nil || l.read != "" || slices.Contains(b.id, l) || b.shown.find(written.name) != nil {
			continue
		}
		free := b.shown.where(func(m *member) bool {
			return !b.isShown(m) && b.created.members.find(m.name) == nil && b.updated.members.find(m.name) == nil
		})
		if shown := free.find(synonymsOf(written.name)...); shown != nil && b.canShow(written.node, shown.node) {
			l.read = memberPath(shown.name)
		} else if stem, ok := strings.CutSuffix(strings.TrimSuffix(fold(written.name), "s"), "id"); ok && free.find(stem, stem+"s") != nil {
			if path := b.pathToValue(written, free.find(stem, stem+"s")); strings.HasSuffix(path, ".id") {
				l.read = path
			}
		}
	}
}

func (b *builder) isShown(m *member) bool {
	return slices.ContainsFunc(b.links, func(l *link) bool { return l.read == memberPath(m.name) })
}

// dropReadOnly removes the nested members that only the server sets.
func (b *builder) dropReadOnly() {
	for _, o := range draft.ObjectsIn(b.Spec)[1:] {
		kept := slices.DeleteFunc(slices.Clone(o.Fields), func(f *draft.Field) bool { return b.readOnly[f] })
		if len(kept) == 0 {
			for _, f := range o.Fields {
				f.Required = false
			}
		} else if len(kept) < len(o.Fields) {
			o.Fields, o.Rules = kept, nil
		}
	}
}

// compareNested marks the nested fields that no read shows, and lists the nested members that an
// update must not send back.
func (b *builder) compareNested(path []string, f *draft.Field, shown *source.Node, updated *member) {
	const maxDepth = 4
	object := f.Type.Element().Object
	element, _ := b.elementOf(shown)
	answer := b.membersOf(element)
	if object == nil || len(answer) == 0 || len(path) > maxDepth || b.comparisonsLeft <= 0 {
		return
	}
	b.comparisonsLeft -= len(answer)
	var taken members
	if updated != nil {
		written, _ := b.elementOf(updated.node)
		taken = b.membersOf(written).where(func(m *member) bool { return !m.has("readOnly") })
	}
	for _, m := range answer {
		if len(taken) > 0 && taken.find(m.name) == nil {
			b.omit = append(b.omit, memberPath(append(slices.Clone(path), m.name)...))
		}
	}
	for _, inner := range object.Fields {
		further := append(slices.Clone(path), inner.Source)
		if m := answer.find(inner.Source); m != nil {
			b.compareNested(further, inner, m.node, taken.find(inner.Source))
		} else if !inner.WriteOnly {
			b.Spec.Edit(further, func(own *draft.Field) { own.WriteOnly = true })
		}
	}
}

// maxOutputMembers keeps another resource, which an answer holds whole, from bloating every target.
const maxOutputMembers = 24

// addOutputs makes an output of each member of a read that no field stands for.
func (b *builder) addOutputs() {
	for _, m := range b.shown {
		if b.isShown(m) {
			continue
		}
		l := &link{read: memberPath(m.name), isOutput: true}
		if update := b.updated.members.find(m.name); !b.isUpdated(update) && b.Spec.Find(m.name) == nil {
			l.update = update
		}
		if b.countMembers(m.node, maxOutputMembers) > maxOutputMembers {
			l.Field = &draft.Field{Source: m.name, Description: m.text("description"), Type: draft.JSON(), Sensitive: b.hasSecretInside(m.node)}
			b.Note("/properties/"+m.name, "is a large output; read as json")
		} else {
			l.Field = b.outputs.Field(source.Entry{Key: m.name, Value: m.written}, draft.Site{Hint: m.name})
		}
		l.Sensitive = l.Sensitive || b.holdsSecret(m)
		if i := slices.IndexFunc(b.links, func(other *link) bool { return fold(other.Source) == fold(m.name) }); i >= 0 {
			if isScalar(b.typeOf(m.node)) {
				continue // it repeats a parent, or it is a password
			}
			l.Source += "_details"
		}
		b.add(l)
	}
	for _, o := range draft.ObjectsIn(b.Outputs) {
		removeChecks(o)
	}
}

// removeChecks removes all checks from outputs, since a server need not keep to its description.
func removeChecks(o *draft.Object) {
	o.Rules = nil
	for _, f := range o.Fields {
		f.Required, f.Default = false, resource.Value{}
		for s := f.Type; s != nil; s = s.Items {
			s.Enum, s.Hint, s.Limits = nil, "", resource.Limits{}
		}
	}
}
