package kubeform

import (
	"math"
	"slices"

	"github.com/facetgen/facet/generator/internal/model"
	"github.com/facetgen/facet/generator/internal/render/kubeschema"
	"github.com/facetgen/facet/internal/kubeshape"
	"github.com/facetgen/facet/runtime/resource"
)

// node is one schema of a CRD. A CRD has no references, so types are expanded.
type node struct {
	name        string // of a property
	inCEL       string // the name, escaped on first use
	description string
	kind        resource.TypeKind
	required    bool
	enum        []string
	limits      resource.Limits
	mapKey      string // the property that tells a list's items apart

	properties []*node
	byName     map[string]*node // made on first use
	items      *node            // of a list, a set or a map
	// cut marks an object whose fields are left out, and so unchecked.
	cut bool

	field  *model.Field  // nil for an item, and in the envelope
	object *model.Object // nil in the envelope
	checks []*check
}

// isBlock reports whether n is the list of one item that wraps a nested object.
func (n *node) isBlock() bool { return n.field != nil && n.field.IsBlock() }

// isSibling reports whether n is the key for a field's reference.
func (n *node) isSibling() bool { return n.field != nil && n.field.StandsFor != nil }

// property finds a field by its schema name.
func (n *node) property(name string) *node {
	if n.byName == nil {
		n.byName = make(map[string]*node, len(n.properties))
		for _, property := range slices.Backward(n.properties) {
			if property.field != nil {
				n.byName[property.field.Name] = property
			}
		}
	}
	return n.byName[name]
}

const (
	anyDepth = math.MaxInt
	// maxNodes is more than a CRD of maxCRDBytes can hold. It stops the expansion
	// of types that share each other many times over.
	maxNodes = maxCRDBytes / 32
	// maxNesting stops a long chain of types, whose checks would grow with the cube of its length.
	maxNesting = 100

	recursionNote = "This type contains itself, so Kubernetes stops checking here; the controller checks the rest."
	depthNote     = "To keep the CRD small, Kubernetes stops checking here; the controller checks the rest."
)

// expander turns a resource's types into nodes.
type expander struct {
	maxDepth int // of nested objects
	open     []*model.Object
	nodes    int
	deepest  int
}

func (e *expander) overflowed() bool { return e.nodes > maxNodes || e.deepest > maxNesting }

func (e *expander) fields(o *model.Object) []*node {
	e.deepest = max(e.deepest, len(e.open))
	e.open = append(e.open, o)
	var properties []*node
	for _, field := range o.ManifestFields() {
		properties = append(properties, e.field(field))
	}
	e.open = e.open[:len(e.open)-1]
	return properties
}

func (e *expander) field(f *model.Field) *node {
	n := e.value(f.Type)
	if f.IsBlock() {
		n = &node{kind: resource.TypeList, items: n, limits: resource.Limits{MaxSize: new(1)}}
		if f.IsRequiredKey() {
			n.limits.MinSize = n.limits.MaxSize
		}
	}
	n.name, n.field, n.required, n.description = f.Kube, f, f.IsRequiredKey(), kubeschema.Describe(f)
	return n
}

func (e *expander) value(t *model.Type) *node {
	e.nodes++
	n := &node{kind: t.Kind, limits: t.Limits, object: t.Object}
	switch {
	case t.Enum != nil:
		n.enum = t.Enum.Accepted()
	case t.Items != nil:
		n.items = e.value(t.Items)
	case t.Object == nil:
	case t.Object.Kube == "": // a reference, which is spelled out at any depth
		for _, field := range t.Object.Fields {
			n.properties = append(n.properties, e.field(field))
		}
	case slices.Contains(e.open, t.Object):
		n.cut, n.description = true, recursionNote
	case len(e.open) > e.maxDepth || e.overflowed():
		n.cut, n.description = true, depthNote
	default:
		n.properties = e.fields(t.Object)
	}
	return n
}

func envelopeNodes(fields []kubeshape.Field) []*node {
	nodes := make([]*node, len(fields))
	for i, f := range fields {
		n := &node{name: f.Name, description: f.Description, kind: f.Kind, required: f.Required, enum: f.Enum, limits: resource.Limits{Pattern: f.Pattern}}
		switch {
		case f.Kind == resource.TypeObject:
			n.properties = envelopeNodes(f.Fields)
		case f.Kind == resource.TypeList && f.Fields != nil:
			n.items = &node{kind: resource.TypeObject, properties: envelopeNodes(f.Fields)}
			n.mapKey = f.Fields[0].Name
		case f.Kind == resource.TypeList:
			n.items, n.limits = &node{kind: resource.TypeString, limits: n.limits}, resource.Limits{}
		case f.Kind == resource.TypeString && f.Required:
			n.limits.MinSize = new(1)
		}
		nodes[i] = n
	}
	return nodes
}

// specNode returns the schema of spec, without its checks.
func (e *expander) specNode(r *model.Resource) *node {
	envelope := envelopeNodes(kubeshape.SpecOf(r.Descriptor.Spec))
	for _, n := range envelope {
		if n.name == kubeshape.IgnoreChanges {
			n.items.limits.Pattern = kubeshape.PathPattern(r.Descriptor.Spec)
		}
	}
	return &node{
		name: "spec", description: "The resource as it should be. What is left out is the cloud's to choose.",
		kind: resource.TypeObject, required: true, object: r.Spec,
		properties: append(envelope, e.fields(r.Spec)...),
	}
}

// outputNode returns the schema of status.output, which shares spec's nodes.
func (e *expander) outputNode(r *model.Resource, spec *node) *node {
	return &node{
		name: "output", description: kubeshape.OutputDescription, kind: resource.TypeObject,
		properties: slices.Concat(envelopeNodes(kubeshape.Output), spec.properties[len(kubeshape.SpecOf(r.Descriptor.Spec)):], e.fields(r.Outputs)),
	}
}
