// Package refs resolves the references of manifests, for facetctl and the controller alike. Each
// of them finds the other resources and the Secrets in its own way, and hands them in.
package refs

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"unicode/utf8"

	"github.com/facetgen/facet/internal/kubeshape"
	"github.com/facetgen/facet/runtime/lifecycle"
	"github.com/facetgen/facet/runtime/resource"
)

// Link is a reference whose kind and output exist. Its Target is zero if it reads a Secret.
type Link struct {
	kubeshape.Reference
	Target kubeshape.Target
}

// Links checks references against a provider's kinds.
func Links(registry *lifecycle.Registry, references []kubeshape.Reference) ([]Link, error) {
	links := make([]Link, len(references))
	for i, reference := range references {
		if links[i].Reference = reference; links[i].IsSecret() {
			continue
		}
		var err error
		if links[i].Target, err = reference.Target(Lookup(registry)); err != nil {
			return nil, fmt.Errorf("spec.%s: %w", reference.Written, err)
		}
	}
	return links, nil
}

// Lookup finds a provider's descriptors by kind or by schema name.
func Lookup(registry *lifecycle.Registry) func(name string) *resource.Descriptor {
	return func(name string) *resource.Descriptor {
		if kind := registry.Kind(name); kind != nil {
			return kind.Descriptor
		}
		return nil
	}
}

// IsSecret reports whether the link reads a Secret.
func (l Link) IsSecret() bool { return l.Key != "" }

// String names what the link reads: "EcsCluster/prod" or "Secret/db".
func (l Link) String() string {
	if l.IsSecret() {
		return "Secret/" + l.Name
	}
	return l.Target.Descriptor.Kind + "/" + l.Name
}

// ErrNoValue says that a resource does not show the output that a link reads, or not yet.
var ErrNoValue = errors.New("has no value")

// ValueIn returns the link's value in the other resource, as the type of its own field.
func (l Link) ValueIn(live *lifecycle.Live) (resource.Value, error) {
	value, name := resource.String(live.ID), kubeshape.ID
	if path, d := l.Target.Output, l.Target.Descriptor; path != nil && d.Outputs.Field(path[0].Key) != nil {
		value, name = live.Outputs.At(path), d.Outputs.ExportPath(resource.Kubeform, path).String()
	} else if path != nil {
		value, name = live.Spec.At(path), d.Spec.ExportPath(resource.Kubeform, path).String()
	}
	if value.IsUnknown() {
		return value, nil
	}
	text := textOf(value)
	if text == "" {
		return resource.Value{}, fmt.Errorf("the output %s of %s %w", name, l, ErrNoValue)
	}
	if l.Field.Type.Element().Kind == resource.TypeString {
		return resource.String(text), nil
	}
	number, err := strconv.ParseInt(text, 10, 64)
	if err != nil {
		return resource.Value{}, fmt.Errorf("the output %s of %s is %s, but an integer is needed; name another with `output`", name, l, value)
	}
	return resource.Int(number), nil
}

func textOf(v resource.Value) string {
	if v.Kind() == resource.KindString || !v.IsSet() || v.Len() > 0 {
		return v.AsString()
	}
	return v.Reveal().String()
}

// ValueOfSecret returns the link's value, given what the Secret holds under its key. No error quotes that.
func (l Link) ValueOfSecret(data []byte) (resource.Value, error) {
	field := l.Field
	value := resource.String(string(data))
	if !utf8.Valid(data) {
		return resource.Value{}, fmt.Errorf("the key %s of %s holds no UTF-8 text", l.Key, l)
	}
	if field.Type.Kind != resource.TypeString && field.Type.Kind != resource.TypeTimestamp && (value.UnmarshalJSON(data) != nil || !value.IsSet()) {
		return resource.Value{}, fmt.Errorf("the key %s of %s must hold JSON, since the field's type is %s", l.Key, l, field.Type.Kind)
	}
	if field.Type.Kind == resource.TypeObject && value.Kind() == resource.KindMap {
		value = resource.List(value)
	}
	holder := &resource.Object{Fields: []*resource.Field{field}}
	held, violations := holder.Check(resource.Kubeform, resource.Value{}.With(field.NameIn(resource.Kubeform), value))
	if len(violations) > 0 {
		return resource.Value{}, fmt.Errorf("the key %s of %s does not fit the field [%s]", l.Key, l, violations[0].Rule)
	}
	return held.Get(field.Name).Secret(), nil
}

// Resolve returns a spec with the value of each link in its place. It asks valueOf with the link's index.
// A value may be unknown. The first error ends it.
func Resolve(spec resource.Value, links []Link, valueOf func(int) (resource.Value, error)) (resource.Value, error) {
	for i, link := range links {
		value, err := valueOf(i)
		if err != nil {
			return resource.Value{}, fmt.Errorf("spec.%s: %w", link.Written, err)
		}
		if link.Path != nil {
			spec = put(spec, link.Path, value)
		}
	}
	return spec, nil
}

func put(v resource.Value, path resource.Path, value resource.Value) resource.Value {
	if len(path) == 0 {
		return value
	}
	step := path[0]
	if !step.IsIndex {
		return v.With(step.Key, put(v.Get(step.Key), path[1:], value))
	}
	items := make([]resource.Value, v.Len())
	for i, item := range v.Items() {
		items[i] = item
	}
	items[step.Index] = put(items[step.Index], path[1:], value)
	return resource.List(items...)
}

// Order returns the nodes, and all that they need, with each after what it needs and otherwise as
// they were. If some need each other, it returns only such a cycle, which ends where it starts.
func Order[Node comparable](nodes []Node, needs func(Node) []Node) (ordered, cycle []Node) {
	var trail []Node
	done := map[Node]bool{}
	var visit func(Node) bool
	visit = func(node Node) bool {
		if finished, seen := done[node]; finished {
			return true
		} else if seen {
			cycle = append(trail[slices.Index(trail, node):], node)
			return false
		}
		done[node], trail = false, append(trail, node)
		for _, needed := range needs(node) {
			if !visit(needed) {
				return false
			}
		}
		done[node], trail, ordered = true, trail[:len(trail)-1], append(ordered, node)
		return true
	}
	for _, node := range nodes {
		if !visit(node) {
			return nil, cycle
		}
	}
	return ordered, nil
}
