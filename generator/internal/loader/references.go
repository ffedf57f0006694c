package loader

import (
	"slices"
	"strings"

	"github.com/facetgen/facet/generator/internal/model"
	"github.com/facetgen/facet/internal/kubeshape"
	"github.com/facetgen/facet/internal/source"
	"github.com/facetgen/facet/runtime/resource"
)

func (s *Schema) hasResource(name string) bool {
	_, found := slices.BinarySearchFunc(s.Entries, name, func(e *Entry, name string) int { return strings.Compare(e.Name, name) })
	return found
}

// refers reads a field's `ref`. The other resource is not loaded, so that no output depends on it.
func (b *builder) refers(f *model.Field, node *source.Node) *resource.Reference {
	if !node.Bool() && !node.Is(resource.KindMap) {
		return nil
	}
	item := f.Type
	if item.Kind == resource.TypeList || item.Kind == resource.TypeSet {
		item = item.Items
	}
	if item.Kind != resource.TypeString && item.Kind != resource.TypeInteger {
		if !b.untyped && !isBundled(node) {
			b.diags.Errorf(node.Pos, "misplaced-key", "%s has ref, which is for strings and integers, and for lists and sets of them", f.Name).Hintf("remove it")
		}
		return nil
	}
	if to := node.Get("to"); to != nil && b.hasResource != nil && !b.hasResource(to.Text) && !isBundled(to) {
		b.diags.Warnf(to.Pos, "unknown-resource", "the schema has no resource %s, so a reference for %s must name its kind", to.Text, f.Name).
			Hintf("correct the name, or write `ref: true`")
	}
	if to := node.Get("to"); to != nil && isBundled(to) && slices.Contains(b.replaced, to.Text) {
		return &resource.Reference{} // it is gone, or what has its name now has other outputs
	}
	return &resource.Reference{To: node.Get("to").String(), Output: node.Get("output").String()}
}

// isBundled tells what a later release may have added below a user's layer, and so must never fail it.
func isBundled(node *source.Node) bool { return strings.HasPrefix(node.Pos.File.Name, builtinPrefix) }

// addSiblings gives the fields of an object, which has its descriptor, their keys for references.
func addSiblings(o *model.Object) {
	for i, f := range o.Fields {
		for _, shape := range kubeshape.Siblings(o.Descriptor, o.Descriptor.Fields[i]) {
			sibling := &model.Field{
				Pos: f.Pos, Owner: o, Name: shape.Name, Kube: shape.Name, Go: f.Go + strings.TrimPrefix(shape.Name, f.Kube),
				StandsFor: f, FromSecret: shape.Secret, Description: describeSibling(f, shape),
				Type: &model.Type{Kind: resource.TypeObject, Object: &model.Object{Fields: model.FieldsOf(shape.Fields)}},
			}
			if slices.ContainsFunc(o.Fields, func(other *model.Field) bool { return other.Go == sibling.Go }) {
				sibling.Go += "_" // which ends no other field's name
			}
			if shape.Many {
				least := 1
				if own := f.Type.Limits.MinSize; own != nil {
					least = max(least, *own)
				}
				sibling.Type = &model.Type{Kind: resource.TypeList, Items: sibling.Type, Limits: resource.Limits{MinSize: &least, MaxSize: f.Type.Limits.MaxSize}}
			}
			f.Siblings = append(f.Siblings, sibling)
		}
	}
}

func describeSibling(f *model.Field, shape kubeshape.Sibling) model.Text {
	subject, from := "Takes ", " from another object."
	if shape.Many {
		subject = "Takes each item of "
	}
	if shape.Secret {
		from = " from a Secret."
	}
	text := model.Text{{Text: subject}, {Field: []*model.Field{f}}, {Text: from}}
	if usual := f.UsualSource(); usual != nil && !shape.Secret {
		text = text.Append(model.Span{Text: " "}).Append(usual...)
	}
	return text
}
