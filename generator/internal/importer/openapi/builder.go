package openapi

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/facetgen/facet/generator/internal/importer/draft"
	"github.com/facetgen/facet/generator/internal/importer/jsonschema"
	"github.com/facetgen/facet/internal/source"
	"github.com/facetgen/facet/runtime/resource"
)

// builder makes one resource from its operations.
type builder struct {
	*description
	*draft.Draft
	item *route
	noun string

	// read is nil if the resource is read from the list, and update if it has none.
	create, read, update, remove *operation
	list                         listing
	// created, updated and deleted are the requests' bodies, and shown the members of a read.
	created, updated, deleted body
	shown                     members
	shownSchema               *source.Node
	// createResult and readResult are the members that wrap those answers.
	createResult, readResult string

	// inputs and outputs convert schemas apart, since a type's flags differ between the two.
	inputs, outputs *jsonschema.Converter
	readOnly        map[*draft.Field]bool

	links []*link
	id    []*link
	// parts maps a parameter of the item's path or of a query to its part of the id, and
	// creationParts one of the creation's path.
	parts, creationParts map[string]*link
	// queries holds each operation's query parameters. They are read early, since the
	// binding is written while other resources' are.
	queries map[*operation]members

	omit                           []string
	unique                         []*link
	idempotencyHeader, deletedFlag string
	// comparisonsLeft bounds the comparison of nested shapes, which may be recursive.
	comparisonsLeft int
}

// link ties a field or an output to its member in each operation. A member may be nil.
type link struct {
	*draft.Field
	create, update, remove *member
	// read is the path of the member that shows it, or empty.
	read     string
	isOutput bool
}

var annotations = strings.Fields(`format example examples readOnly writeOnly nullable deprecated discriminator xml externalDocs
	$schema $id collectionFormat allowEmptyValue contentMediaType contentEncoding`)

func newBuilder(d *description, made *draft.Draft, item *route, create *operation) *builder {
	b := &builder{
		description: d, Draft: made, item: item, noun: nounBefore(item.key), create: create, remove: item.get("DELETE"),
		readOnly: map[*draft.Field]bool{}, parts: map[string]*link{}, creationParts: map[string]*link{},
		queries: map[*operation]members{}, comparisonsLeft: 2000,
	}
	ignored := slices.Concat(annotations, d.extensions)
	b.inputs = &jsonschema.Converter{Draft: made, Resolve: d.resolve, Ignored: ignored, Closed: true, Member: b.markInput}
	// What is not checked of an output is no loss, so its notes go nowhere.
	b.outputs = &jsonschema.Converter{Draft: &draft.Draft{}, Resolve: d.resolve, Ignored: ignored, Closed: true, Member: b.markSecret}
	return b
}

// build returns why the operations make no resource.
func (b *builder) build() error {
	if err := b.readShapes(); err != nil {
		return err
	}
	b.addParents()
	if err := b.addOwnPart(); err != nil {
		return err
	}
	b.addFields()
	b.addOutputs()
	if err := b.linkDeletion(); err != nil {
		return err
	}
	b.dropUselessOperations()
	b.readParameters()
	b.unique = b.uniqueFields()
	// Some servers go on showing a deleted resource, with a flag.
	if flag := b.shown.find("deleted", "is_deleted"); flag != nil && b.typeOf(flag.node) == "boolean" && b.Spec.Find(flag.name) == nil {
		b.deletedFlag = memberPath(flag.name)
	}
	b.Description = cmp.Or(b.follow(b.shownSchema).Get("description").String(), b.create.node.Get("summary").String())
	if b.create.isDeprecated() {
		b.Deprecated = draft.DeprecatedAtSource
	}
	b.API, b.FieldAPI = b.binding, b.fieldBinding
	return nil
}

func (b *builder) createsInPlace() bool { return b.create.key == b.item.key }

func (b *builder) readShapes() error {
	b.created, b.deleted = b.inputOf(b.create, b.noun), b.bodyOf(b.remove)
	switch typ := b.typeOf(b.created.schema); {
	case b.created.unusable != "":
		return fmt.Errorf("%s takes %s, and Facet sends only JSON and forms", b.create, b.created.unusable)
	case typ != "" && typ != "object":
		return fmt.Errorf("the body of %s is no object", b.create)
	case b.created.schema != nil && len(b.bodyOf(b.create).members) == 0 && b.isFreeForm():
		return fmt.Errorf("the body of %s has no fixed members", b.create)
	}
	if b.read = b.item.get("GET"); b.read == nil {
		b.read = b.readerElsewhere(b.item, b.create)
	}
	b.list = b.findList()
	var made *source.Node
	b.createResult, made = b.unwrap(b.answerOf(b.create), b.created.members)
	b.readResult, b.shownSchema = b.unwrap(b.answerOf(b.read), b.created.members)
	switch typ := b.typeOf(b.shownSchema); {
	case b.read == nil && b.list.operation == nil:
		return errors.New("nothing reads or lists it")
	case b.read == nil:
		b.shownSchema = b.list.item
	case typ != "" && typ != "object":
		return fmt.Errorf("%s answers with no object", b.read)
	case len(b.membersOf(b.shownSchema)) > 0:
	case b.read.node.Get("responses", "204") != nil: // its status alone says that the resource exists
		b.list = listing{}
	default: // the description is silent, so the answer is taken to be like the others
		b.readResult = b.createResult
		for _, schema := range []*source.Node{b.created.schema, b.list.item, made} {
			if len(b.membersOf(schema)) > 0 {
				b.shownSchema = schema
			}
		}
	}
	if made == nil {
		b.createResult = b.readResult
	}
	b.shown = b.membersOf(b.shownSchema).where(func(m *member) bool { return !m.has("writeOnly") })
	isSame := made != nil && b.follow(made) == b.follow(b.shownSchema)
	if !b.createsInPlace() && !isSame && b.created.members.shared(b.shown) == 0 && b.membersOf(made).shared(b.shown) == 0 {
		return fmt.Errorf("%s has no member in common with what a read shows", b.create)
	}
	b.findUpdate()
	return nil
}

// isFreeForm tells a creation whose body takes any members from one whose body is empty.
func (b *builder) isFreeForm() bool {
	if others := b.follow(b.created.schema).Get("additionalProperties"); others != nil {
		return others.Bool() || others.Is(resource.KindMap)
	}
	return b.follow(b.create.node.Get("requestBody")).Get("required").Bool() || len(b.parameters(b.create, "body")) > 0
}

// findUpdate takes the item's PUT, else its PATCH, else its POST.
func (b *builder) findUpdate() {
	for _, method := range []string{"PUT", "PATCH", "POST"} {
		op := b.item.get(method)
		input := b.inputOf(op, b.noun)
		isAction := method == "POST" && (op == b.create || input.members.shared(b.created.members)+input.members.shared(b.shown) == 0)
		if len(input.members) > 0 && !isAction {
			b.update, b.updated = op, input
			return
		}
	}
}

// linkDeletion sends what the DELETE's body requires, such as a version.
func (b *builder) linkDeletion() error {
	for _, m := range b.deleted.members.where(func(m *member) bool { return m.required }) {
		i := slices.IndexFunc(b.links, func(l *link) bool { return l.Source == m.name && (l.read != "" || slices.Contains(b.id, l)) })
		if i < 0 {
			return fmt.Errorf("%s requires %s, which no read shows", b.remove, m.name)
		}
		b.links[i].remove = m
	}
	return nil
}

// dropUselessOperations drops an update that can change nothing, and a list whose items do not tell their ids.
func (b *builder) dropUselessOperations() {
	if !slices.ContainsFunc(b.links, func(l *link) bool { return l.update != nil && !l.isOutput && !l.Immutable }) {
		b.update = nil
	}
	if b.list.operation == nil {
		return
	}
	items := b.membersOf(b.list.item)
	isMissingFromItems := func(l *link) bool {
		return !slices.Contains(b.partsIn(b.list.operation), l) && !slices.ContainsFunc(items, func(m *member) bool { return memberPath(m.name) == l.read })
	}
	if b.read != nil && slices.ContainsFunc(b.id, isMissingFromItems) {
		b.Note(b.list.String(), "its items do not tell their ids, so the resource has no list")
		b.list = listing{}
	}
}

func (b *builder) readParameters() {
	for _, op := range []*operation{b.create, b.read, b.update, b.remove, b.list.operation} {
		if op == nil {
			continue
		}
		b.queries[op] = b.parameters(op, "query")
		for _, m := range b.parameters(op, "header") {
			if op == b.create && isIdempotencyHeader(m) && headerName.MatchString(m.name) {
				b.idempotencyHeader = m.name
			}
			if m.required && !isIdempotencyHeader(m) && !slices.Contains([]string{"authorization", "accept", "contenttype"}, fold(m.name)) {
				b.Note(op.String(), "requires the header %s; give it in the setting headers", m.name)
			}
		}
		for _, m := range b.queries[op] {
			if !m.required && op != b.read && op != b.list.operation {
				b.Note(op.String(), "the optional query parameter %s is not sent", m.name)
			}
		}
	}
	if node := b.follow(b.created.schema); node.Get("oneOf") != nil || node.Get("anyOf") != nil {
		b.Note(b.create.String(), "the alternatives of its body are read as one object; which members go together is not checked")
	}
	if b.create.node.Get("responses", "202") != nil {
		b.Note(b.create.String(), "may finish later; without `task` in the binding, Facet waits until a read shows the result")
	}
}

func isIdempotencyHeader(m *member) bool { return strings.Contains(fold(m.name), "idempoten") }
