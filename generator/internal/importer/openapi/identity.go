package openapi

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/facetgen/facet/generator/internal/importer/draft"
	"github.com/facetgen/facet/generator/internal/model/names"
	"github.com/facetgen/facet/runtime/resource"
)

var (
	idWords     = strings.Fields("id uuid uid guid identifier pk")
	numberWords = strings.Fields("number index iid")
	nameWords   = strings.Fields("name slug username login key title")
)

// parameter returns a parameter of an operation's path, even one that is not declared.
func (b *builder) parameter(op *operation, name string) *member {
	return cmp.Or(b.parameters(op, "path").find(name), &member{name: name})
}

func (b *builder) add(l *link) *link {
	if b.links = append(b.links, l); l.isOutput {
		b.Outputs.Fields = append(b.Outputs.Fields, l.Field)
	} else {
		b.Spec.Fields = append(b.Spec.Fields, l.Field)
	}
	return l
}

// partField returns the field for a part of the id, which is a string unless it is an integer.
func (b *builder) partField(m *member, source string) *draft.Field {
	kind := resource.TypeString
	if typ := b.typeOf(m.node); typ == "integer" || typ == "number" {
		kind = resource.TypeInteger
	}
	return &draft.Field{Source: source, Description: m.text("description"), Type: &draft.Shape{Kind: kind}}
}

// addParent makes a parameter a required, immutable field. A body may repeat it.
func (b *builder) addParent(m *member, source string) *link {
	l := b.add(&link{Field: b.partField(m, source), create: b.created.members.find(source), update: b.updated.members.find(source)})
	l.Required, l.Immutable = true, true
	b.id = append(b.id, l)
	return l
}

// addParents makes the parameters of the creation's path, and the queries' required ones, parts of the id.
func (b *builder) addParents() {
	own, inItem := parametersIn(b.create.path), parametersIn(b.remove.path)
	if !isSingleton(b.item) {
		if inItem = inItem[:len(inItem)-1]; b.createsInPlace() {
			own = own[:len(own)-1]
		}
	}
	for i, name := range own {
		source := name
		// A name such as {id} would be taken for the resource's own.
		isOwn := fold(name) == "id" || b.created.members.find(name) != nil || b.shown.find(name) != nil
		if before, _, _ := strings.Cut(b.create.path, "{"+name+"}"); isOwn && slices.Contains(slices.Concat(idWords, numberWords, nameWords), fold(name)) {
			source = names.Snake(nounBefore(before) + "_" + name)
		}
		l := b.addParent(b.parameter(b.create, name), source)
		if b.creationParts[name] = l; len(own) == len(inItem) && (!slices.Contains(own, inItem[i]) || inItem[i] == name) {
			b.parts[inItem[i]] = l
		} else if slices.Contains(inItem, name) {
			b.parts[name] = l
		}
	}
	for _, op := range []*operation{b.create, b.read, b.update, b.remove} {
		if op == nil {
			continue
		}
		for _, m := range b.parameters(op, "query") {
			if m.required && constantOf(m) == "" && b.parts["?"+m.name] == nil {
				b.parts["?"+m.name] = b.addParent(m, m.name)
			}
		}
	}
}

// markParents makes each parameter of the creation's path a reference: to the first resource whose own
// path has that parameter, or else to any. The owner of /repos/{owner}/{repo}/hooks is a repository's.
func (b *builder) markParents(resources map[string]*builder) {
	segments, own := segmentsOf(b.create.key), parametersIn(b.create.path)
	for end := range segments {
		key := "/" + strings.Join(segments[:end+1], "/")
		parent := resources[key]
		if parent == nil || parent == b {
			continue
		}
		for i, name := range parametersIn(parent.remove.path) {
			if i < len(own) && b.creationParts[own[i]].Refers == nil && parent.parts[name] != nil {
				b.creationParts[own[i]].Refers = &draft.Reference{To: parent.Draft, Output: parent.parts[name].Field}
			}
		}
	}
	if b.createsInPlace() && !isSingleton(b.item) {
		own = own[:len(own)-1]
	}
	for _, name := range own {
		b.creationParts[name].Refers = cmp.Or(b.creationParts[name].Refers, &draft.Reference{})
	}
}

func (b *builder) isQueryPart(m *member) bool {
	return slices.ContainsFunc(b.parameters(b.create, "query"), func(own *member) bool { return own.name == m.name && own.required })
}

// addOwnPart works out what the last parameter of the item's path stands for: a name that the
// user chooses, or an id from the server.
func (b *builder) addOwnPart() error {
	if isSingleton(b.item) {
		return nil
	}
	inItem := parametersIn(b.remove.path)
	parameter := b.parameter(b.remove, inItem[len(inItem)-1])
	written, shown := b.identifiers(parameter)
	l := &link{create: written}
	switch {
	case b.createsInPlace():
		l.Field = b.partField(parameter, cmp.Or(written, parameter).name)
		l.Required, l.Immutable = true, true
		own := parametersIn(b.create.path)
		b.creationParts[own[len(own)-1]] = l
	case written != nil && !b.isSetByServer(written):
		l.Field = b.partField(written, written.name)
		l.Required, l.Immutable = written.required, true
	case shown != nil:
		l.Field, l.isOutput, l.create = b.partField(shown, shown.name), true, nil
	case b.read != nil && slices.Contains(idWords, lastWord(parameter.name)):
		shown = &member{name: "id"}
		l.Field, l.isOutput, l.create = b.partField(parameter, "id"), true, nil
		b.Note(b.remove.path, "no member holds {%s}; it is taken from the member id or the header Location of the creation's answer", parameter.name)
	default:
		return fmt.Errorf("no member holds {%s}", parameter.name)
	}
	if shown != nil {
		l.read, l.update = memberPath(shown.name), b.updated.members.find(l.Source, shown.name)
	} else if l.update = b.updated.members.find(l.Source); b.read == nil {
		return fmt.Errorf("the items of %s do not hold {%s}", b.list, parameter.name)
	}
	b.id, b.parts[parameter.name] = append(b.id, l), b.add(l)
	return nil
}

// identifiers returns the members of the creation and of a read that hold a parameter's value. Each may be nil.
func (b *builder) identifiers(parameter *member) (written, shown *member) {
	isInteger := b.typeOf(parameter.node) == "integer"
	fits := func(m *member) bool {
		typ := b.typeOf(m.node)
		isTaken := slices.ContainsFunc(b.links, func(l *link) bool { return l.create == m || l.Source == m.name })
		return !isTaken && (typ == "" || typ == "integer" || typ == "number" || typ == "string" && (!isInteger || fold(m.name) == "id"))
	}
	creation, answer := b.created.members.where(fits), b.shown.where(fits)
	for _, name := range b.candidatesFor(parameter, slices.Concat(creation, answer)) {
		if written, shown = creation.find(name), answer.find(name); written != nil || shown != nil {
			break
		}
	}
	switch {
	case written != nil && shown == nil:
		shown = answer.find(synonymsOf(written.name)...)
	case written == nil && shown != nil && slices.Contains(nameWords, fold(shown.name)):
		// An organisation's name is written as username, and a branch's as new_branch_name.
		alike := creation.where(func(m *member) bool { return m.required && strings.HasSuffix(fold(m.name), fold(shown.name)) })
		if len(alike) == 1 && !b.createsInPlace() {
			written = alike[0]
		}
	}
	return written, shown
}

// candidatesFor lists the names that a member may have which holds a parameter's value, the likeliest first.
func (b *builder) candidatesFor(parameter *member, all members) []string {
	candidates := strings.Split(names.Snake(parameter.name), "_or_")
	word := lastWord(candidates[0])
	asID, asName := append(slices.Clone(idWords), b.noun+"_id"), []string{candidates[0] + "_name", "name", b.noun + "_name"}
	for _, m := range all {
		if word == "name" && lastWord(m.name) == "name" && !m.isDeprecated() && b.isText(m) {
			asName = append(asName, m.name)
		}
	}
	asName = append(asName, nameWords...)
	hint, id := strings.ToLower(parameter.text("description")), all.find("id")
	switch {
	case slices.Contains(idWords, word):
		return slices.Concat(candidates, []string{word}, asID)
	case slices.Contains(numberWords, word):
		return slices.Concat(candidates, []string{word}, numberWords, asID)
	case b.typeOf(parameter.node) == "integer":
		return slices.Concat(candidates, asID, numberWords)
	case strings.HasSuffix(word, "name"), word == "slug":
		return slices.Concat(candidates, []string{word}, asName)
	case b.createsInPlace():
		return append(candidates, "name")
	case id != nil && b.isText(id) && !strings.Contains(hint, "name"):
		return slices.Concat(candidates, asID)
	default:
		return slices.Concat(candidates, asName, []string{word}, asID)
	}
}

// isSetByServer reports whether a request's member is one that the server sets, in a description that
// uses one schema for requests and answers and does not mark it as read-only.
func (b *builder) isSetByServer(m *member) bool {
	isShared := b.follow(b.created.schema) == b.follow(b.shownSchema)
	if name := fold(m.name); name == "id" {
		return !m.required || isShared && (b.typeOf(m.node) == "integer" || m.text("format") == "uuid")
	}
	return isShared && !m.required && slices.Contains(timeStamps, fold(m.name))
}

var timeStamps = strings.Fields("created createdat createdon createtime updated updatedat updatedon updatetime modified modifiedat lastmodified")

// uniqueFields guesses the fields that tell resources apart where the server chooses the id. A
// guess too many only makes Facet refuse a second resource; one too few could overwrite another's.
func (b *builder) uniqueFields() []*link {
	if !slices.ContainsFunc(b.id, func(l *link) bool { return l.isOutput || !l.Required }) {
		return nil
	}
	usable := slices.DeleteFunc(slices.Clone(b.links), func(l *link) bool {
		return l.create == nil || l.WriteOnly || l.Sensitive || !l.Type.Kind.IsScalar() || slices.Contains(b.id, l)
	})
	named := func(l *link) int {
		order := slices.Index(slices.Concat(nameWords, []string{fold(b.noun) + "name", "tag", "tagname", "displayname"}), fold(l.Source))
		switch {
		case order < 0 || l.Type.Kind != resource.TypeString || l.Type.Enum != nil || l.Default.IsSet():
			return 0
		case l.Required:
			return 200 - order
		default:
			return 100 - order
		}
	}
	var unique []*link
	if len(usable) > 0 {
		unique = []*link{slices.MaxFunc(usable, func(a, b *link) int { return named(a) - named(b) })}
	}
	if unique == nil || named(unique[0]) == 0 {
		return nil
	}
	hasType := slices.ContainsFunc(usable, func(l *link) bool { return l.Source == "type" })
	for _, l := range usable {
		isScope := l.Immutable && lastWord(l.Source) == "id" && l.Required
		// DNS records share their names.
		isRecord := hasType && slices.Contains([]string{"data", "content", "target"}, l.Source) && l.Type.Kind == resource.TypeString
		if l != unique[0] && (isScope || isRecord) {
			unique = append(unique, l)
		}
	}
	return unique
}
