// Package tfshape says how a resource's fields appear in Terraform. The provider's schema and the
// generated docs both come from it.
package tfshape

import (
	"slices"

	"github.com/facetgen/facet/internal/tagsall"
	"github.com/facetgen/facet/runtime/resource"
)

// Form is the way in which a field is written in HCL.
type Form uint8

// The forms. An object is a block, since Terraform drops a misspelt name inside an attribute silently.
const (
	// Attribute is a scalar, or a collection that holds no object.
	Attribute Form = iota
	// JSONText is an attribute for what Terraform has no type for: json, a recursive or huge object,
	// and objects inside nested collections.
	JSONText
	// OneBlock is an object, as a list of at most one block.
	OneBlock
	ListBlock
	SetBlock
	// MapBlock is a map of objects, as blocks with one label.
	MapBlock
)

// Member is a field as Terraform sees it.
type Member struct {
	Name  string
	Field *resource.Field
	Form  Form
	// Members are those of a block.
	Members []*Member
	// Sensitive says that the member is, holds or is inside a sensitive field.
	Sensitive bool
	// WriteOnly says that Terraform keeps the value out of its plan and state.
	WriteOnly bool
	// InSet says that a set of blocks holds the member. Terraform cannot follow such a member from
	// one plan to the next, so the provider may not compute it.
	InSet bool
}

// IsBlock reports whether the member is written as a block.
func (m *Member) IsBlock() bool { return m.Form >= OneBlock }

// Resource is the top level of a resource.
type Resource struct {
	Spec, Outputs []*Member
	// TagsAll shows a map called tags as the cloud has it, with the default tags. It is nil without one.
	TagsAll *Member
	// Owner, Pending and Timeouts name the provider's own members, which give way to the schema's.
	Owner, Pending, Timeouts string
}

// ID is the name of the attribute that holds a resource's id.
const ID = "id"

// mostMembers bounds a block. Terraform's schema repeats a shared type at each use, and some nest deeply.
const mostMembers = 1000

// Of returns the shape of a kind.
func Of(d *resource.Descriptor) *Resource {
	b := builder{sizes: map[*resource.Object]int{}}
	r := &Resource{Spec: b.members(d.Spec, Member{}), Outputs: b.members(d.Outputs, Member{})}
	free := func(name string) string {
		for Find(r.Spec, name) != nil || Find(r.Outputs, name) != nil {
			name = "facet_" + name
		}
		return name
	}
	if tags := Find(r.Spec, "tags"); tagsall.InTerraform(d) && tags.Form == Attribute {
		r.TagsAll = &Member{Name: free("tags_all"), Field: tags.Field, Sensitive: tags.Sensitive}
	}
	r.Owner, r.Pending, r.Timeouts = free("owner"), free("pending"), free("timeouts")
	return r
}

// OfSettings returns the members of a provider block.
func OfSettings(settings *resource.Object) []*Member {
	b := builder{sizes: map[*resource.Object]int{}, noWriteOnly: true}
	return b.members(settings, Member{})
}

// Find returns the member with a name, or nil.
func Find(members []*Member, name string) *Member {
	if i := slices.IndexFunc(members, func(m *Member) bool { return m.Name == name }); i >= 0 {
		return members[i]
	}
	return nil
}

// TypeName returns a kind's name after the provider's: "ecs_service".
func TypeName(d *resource.Descriptor) string {
	return (&resource.Field{Name: d.Name, Terraform: d.Terraform}).NameIn(resource.Terraform)
}

type builder struct {
	sizes       map[*resource.Object]int
	noWriteOnly bool
}

func (b builder) members(o *resource.Object, parent Member) []*Member {
	if o == nil {
		return nil
	}
	members := make([]*Member, len(o.Fields))
	for i, field := range o.Fields {
		m := &Member{
			Name: field.NameIn(resource.Terraform), Field: field, Form: b.formOf(&field.Type),
			Sensitive: parent.Sensitive || field.Sensitive, InSet: parent.InSet || parent.Form == SetBlock,
		}
		if m.IsBlock() {
			m.Members = b.members(field.Type.Element().Object, *m)
		} else {
			m.Sensitive = m.Sensitive || holdsSensitive(field.Type.Element().Object, map[*resource.Object]bool{})
			m.WriteOnly = field.Sensitive && field.WriteOnly && !m.InSet && !b.noWriteOnly
		}
		members[i] = m
	}
	return members
}

func (b builder) formOf(t *resource.Type) Form {
	switch element := t.Element(); {
	case element.Kind.IsScalar():
		return Attribute
	case element.Kind == resource.TypeJSON, element != t && element != t.Items, b.size(element.Object) > mostMembers:
		return JSONText
	default:
		return map[resource.TypeKind]Form{
			resource.TypeObject: OneBlock, resource.TypeList: ListBlock, resource.TypeSet: SetBlock, resource.TypeMap: MapBlock,
		}[t.Kind]
	}
}

// size counts the members of an object's block at all depths. That of a recursive one is beyond the bound.
func (b builder) size(o *resource.Object) int {
	if size, known := b.sizes[o]; known {
		return size
	}
	b.sizes[o] = mostMembers + 1
	if reaches(o, o, map[*resource.Object]bool{}) {
		return b.sizes[o]
	}
	size := len(o.Fields)
	for _, field := range o.Fields {
		if b.formOf(&field.Type) >= OneBlock {
			size += b.size(field.Type.Element().Object)
		}
	}
	b.sizes[o] = size
	return size
}

func anyField(o *resource.Object, seen map[*resource.Object]bool, match func(*resource.Field) bool) bool {
	if o == nil || seen[o] {
		return false
	}
	seen[o] = true
	return slices.ContainsFunc(o.Fields, func(field *resource.Field) bool {
		return match(field) || anyField(field.Type.Element().Object, seen, match)
	})
}

func reaches(from, to *resource.Object, seen map[*resource.Object]bool) bool {
	return anyField(from, seen, func(field *resource.Field) bool { return field.Type.Element().Object == to })
}

func holdsSensitive(o *resource.Object, seen map[*resource.Object]bool) bool {
	return anyField(o, seen, func(field *resource.Field) bool { return field.Sensitive })
}
