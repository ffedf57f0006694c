package kubeform

import (
	"math"
	"strings"

	"github.com/facetgen/facet/generator/internal/model"
	"github.com/facetgen/facet/generator/internal/render/kubeschema"
	"github.com/facetgen/facet/internal/diag"
	"github.com/facetgen/facet/internal/kubeshape"
	"github.com/facetgen/facet/internal/source/emit"
	"github.com/facetgen/facet/runtime/resource"
)

const (
	// maxCRDBytes leaves room below the 1.5 MB that etcd stores.
	maxCRDBytes = 1_000_000
	// maxApplyBytes is the limit on annotations, less room for those that tools add.
	maxApplyBytes = 262_144 - 2_048
	anySize       = math.MaxInt
)

// crd is one attempt to fit a resource into a CustomResourceDefinition.
type crd struct {
	resource     *model.Resource
	spec, output *node
	terse        bool // status.output has no descriptions
	opaque       bool // status.output has no schema
	depth        int  // of the deepest object that is spelled out
	overflowed   bool
	diagnostics  diag.List
}

func expand(r *model.Resource, maxDepth int, opaque bool) *crd {
	e := expander{maxDepth: maxDepth}
	c := &crd{resource: r, spec: e.specNode(r), opaque: opaque}
	if !opaque {
		c.output = e.outputNode(r, c.spec)
	}
	c.depth, c.overflowed = e.deepest, e.overflowed()
	if !c.overflowed {
		addChecks(c.spec, &c.diagnostics)
	}
	return c
}

// renderCRD gives up detail step by step, until the CRD can be stored.
func renderCRD(r *model.Resource, repeats *emit.Repeats) ([]byte, diag.List) {
	c := expand(r, anyDepth, false)
	w := write(c.document(), maxApplyBytes, repeats)
	if c.terse = w == nil; c.terse {
		w = write(c.document(), anySize, repeats)
	}
	if w == nil {
		c = expand(r, anyDepth, true)
		if w = write(c.document(), anySize, repeats); w != nil {
			c.diagnostics.Warnf(r.Pos, "crd-trimmed", "to stay under 1 MB, the CRD of %s does not describe status.output", r.Kube.Kind)
		}
	}
	if w == nil {
		if c, w = cutDepth(r, repeats); w == nil {
			c.diagnostics.Errorf(r.Pos, "crd-too-large", "the top-level fields of %s alone make a CRD of more than 1 MB", r.Kube.Kind).
				Hintf("shorten their descriptions or enums, or split the resource")
			return nil, c.diagnostics
		}
		c.diagnostics.Warnf(r.Pos, "crd-trimmed", "to stay under 1 MB, the CRD of %s does not describe status.output, nor objects nested more than %d deep; the controller checks those", r.Kube.Kind, c.depth)
	}
	if w.jsonBytes > maxApplyBytes {
		c.diagnostics.Warnf(r.Pos, "crd-needs-server-side-apply", "the CRD of %s is too large for a client-side kubectl apply", r.Kube.Kind).
			Hintf("install it with kubectl apply --server-side")
	}
	return w.text, c.diagnostics
}

// cutDepth returns the deepest CRD that fits. The whole one is known not to.
func cutDepth(r *model.Resource, repeats *emit.Repeats) (*crd, *document) {
	best, written := &crd{}, (*document)(nil)
	for depth := 0; ; depth++ {
		c := expand(r, depth, true)
		w := write(c.document(), anySize, repeats)
		if w == nil {
			return best, written
		}
		best, written = c, w
	}
}

// write returns nil when the CRD is too large.
func write(whole *emit.Node, maxJSONBytes int, repeats *emit.Repeats) *document {
	if whole == nil {
		return nil
	}
	jsonBytes := whole.JSONSize()
	if jsonBytes > maxJSONBytes {
		return nil
	}
	if text := repeats.YAML(whole, yamlHeader); len(text) < maxCRDBytes {
		return &document{text, jsonBytes}
	}
	return nil
}

// document is a written CRD.
type document struct {
	text []byte
	// jsonBytes is about its size as JSON, which a client-side `kubectl apply` has to fit into an annotation.
	jsonBytes int
}

// document returns nil when the types were too many to expand.
func (c *crd) document() *emit.Node {
	if c.overflowed {
		return nil
	}
	r, settings := c.resource, c.resource.Provider.Kubeform
	names := emit.Block().Text("kind", r.Kube.Kind).Text("listKind", r.Kube.Kind+"List").Text("singular", r.Kube.Singular).Text("plural", r.Kube.Plural).
		Add("shortNames", emit.Texts(r.Kube.ShortNames...)).Add("categories", emit.Texts("kubeform"))
	version := emit.Block().Text("name", settings.Version).Flag("served", true).Flag("storage", true).
		Set("subresources", subresources(r)).Set("additionalPrinterColumns", columns(r)).
		Set("schema", emit.Block().Set("openAPIV3Schema", c.root()))
	// Left out, preserveUnknownFields would stay true in a CRD that was first installed as v1beta1.
	spec := emit.Block().Text("group", settings.Group).Text("scope", "Namespaced").Set("names", names).
		Set("preserveUnknownFields", emit.Literal("false")).Set("versions", emit.List(version))
	metadata := emit.Block().Text("name", r.Kube.Plural+"."+settings.Group).Set("labels", emit.Map().Text("app", "kubeform"))
	return emit.Block().Text("apiVersion", "apiextensions.k8s.io/v1").Text("kind", "CustomResourceDefinition").Set("metadata", metadata).Set("spec", spec)
}

func (c *crd) root() *emit.Node {
	description := c.resource.Description.Format(model.KubeName)
	if deprecated := c.resource.Deprecated; len(deprecated) > 0 {
		description = kubeschema.Join(description, "Deprecated: "+deprecated.Format(model.KubeName))
	}
	observed := properties(envelopeNodes(kubeshape.Status), view{})
	if c.opaque {
		observed.Set("output", schemaOf(&node{description: kubeshape.OutputDescription, kind: resource.TypeObject, cut: true}, view{}))
	} else {
		observed.Set("output", schemaOf(c.output, view{observed: true, terse: c.terse}))
	}
	// To kstatus, and so to Flux, an object without a status is ready.
	status := emit.Block().Text("description", "What the controller last saw and did.").Text("type", "object").
		Set("default", emit.Map().Set("observedGeneration", emit.Literal("0"))).Set("properties", observed)
	typed := func(name string) *emit.Node { return emit.Map().Text("type", name) }
	return emit.Block().Text("description", description).Text("type", "object").Set("required", emit.Texts("spec")).Set("properties",
		emit.Block().Set("apiVersion", typed("string")).Set("kind", typed("string")).Set("metadata", typed("object")).
			Set("spec", schemaOf(c.spec, view{})).Set("status", status))
}

func subresources(r *model.Resource) *emit.Node {
	all := emit.Map().Set("status", emit.Map())
	if r.Scale != nil {
		all.Set("scale", emit.Map().Text("specReplicasPath", ".spec."+r.Scale.Wanted.Kube).Text("statusReplicasPath", ".status.output."+r.Scale.Observed.Kube))
	}
	return all
}

func columns(r *model.Resource) *emit.Node {
	list := emit.BlockList()
	add := func(name, kind, path string, wide bool) {
		column := emit.Block().Text("name", name).Text("type", kind).Text("jsonPath", path)
		if list.Append(column); wide {
			column.Set("priority", emit.Literal("1"))
		}
	}
	add("Phase", "string", ".status.phase", false)
	add("Ready", "string", ".status.conditions[?(@.type=='Ready')].status", false)
	for _, c := range r.Columns {
		kind := c.Path[len(c.Path)-1].Type.Kind
		if kind == resource.TypeTimestamp {
			add(c.Name, "date", columnPath(c), c.Wide)
		} else {
			add(c.Name, openAPITypes[kind], columnPath(c), c.Wide)
		}
	}
	add("Reason", "string", ".status.conditions[?(@.type=='Ready')].reason", false)
	add("ID", "string", ".status.output.id", true)
	add("Age", "date", ".metadata.creationTimestamp", false)
	return list
}

func columnPath(c model.Column) string {
	steps := make([]string, len(c.Path))
	for i, field := range c.Path {
		steps[i] = strings.ReplaceAll(field.Kube, ".", `\.`)
	}
	if c.Observed {
		return ".status.output." + strings.Join(steps, "[0].")
	}
	return ".spec." + strings.Join(steps, "[0].")
}
