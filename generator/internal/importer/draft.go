package importer

import (
	"fmt"
	"slices"

	"github.com/facetgen/facet/internal/diag"
	"github.com/facetgen/facet/runtime/resource"
)

// draft is a resource on its way from a provider's format to ours.
type draft struct {
	pos          diag.Pos
	origin       string // its name in the source: "AWS::SQS::Queue"
	module, name string
	description  string
	deprecated   string

	spec, outputs *object
	importID      string
	permissions   []string
	timeouts      [][2]string // operation and duration
	// api returns the binding, once the fields have their names. It may be nil.
	api func() *mapping

	overrides overrides
	// renames counts how often a type's name has clashed, by its [typeKey].
	renames map[string]int
	notes   []Note
}

type overrides struct {
	goPackage, goName, kind, plural, pulumiModule, pulumiName string
}

type object struct {
	hint        string // a short name from the source
	description string
	fields      []*field
	rules       []rule
}

type field struct {
	source      string // its name in the source
	name        string
	description string
	deprecated  string
	typ         *shape
	fallback    resource.Value // the default

	required, immutable, sensitive, writeOnly bool
}

// shape is a type. Shapes are shared, so one is copied before it is changed.
type shape struct {
	kind   resource.TypeKind
	items  *shape
	object *object
	enum   []string
	hint   string // of an enum that the source names
	limits resource.Limits
	// unordered marks a list of scalars that may repeat, and so is no set, though order does not count.
	unordered bool
}

// rule names fields as the source does.
type rule struct {
	demand string // a key of the format: "exactlyOneOf", "require", ...
	when   string
	groups [][]string
}

// Note is something that an import could not carry over exactly.
type Note struct {
	Resource string `json:"resource"` // the source's name for it
	Path     string `json:"path"`     // in the source
	Text     string `json:"text"`
}

func (d *draft) note(path, format string, args ...any) {
	d.notes = append(d.notes, Note{Resource: d.origin, Path: path, Text: fmt.Sprintf(format, args...)})
}

func jsonShape() *shape { return &shape{kind: resource.TypeJSON} }

func (s *shape) element() *shape {
	for s.items != nil {
		s = s.items
	}
	return s
}

func (o *object) find(source string) *field {
	if o == nil {
		return nil
	}
	if i := slices.IndexFunc(o.fields, func(f *field) bool { return f.source == source }); i >= 0 {
		return o.fields[i]
	}
	return nil
}

// follow returns the fields that source names lead through, or nil when one is not there.
func (o *object) follow(path []string) []*field {
	var fields []*field
	for _, name := range path {
		f := o.find(name)
		if f == nil {
			return nil
		}
		fields, o = append(fields, f), f.typ.element().object
	}
	return fields
}

// edit changes the field at a path that exists, and only there: the objects on
// the way are copied, since other paths may share them.
func (o *object) edit(path []string, change func(*field)) {
	f := o.find(path[0])
	if len(path) == 1 {
		change(f)
		return
	}
	f.typ = f.typ.unshared()
	f.typ.element().object.edit(path[1:], change)
}

func (s *shape) unshared() *shape {
	own := *s
	if s.items != nil {
		own.items = s.items.unshared()
	} else if s.object != nil {
		own.object = s.object.clone()
	}
	return &own
}

func (o *object) clone() *object {
	own := *o
	own.fields = make([]*field, len(o.fields))
	for i, f := range o.fields {
		own.fields[i] = new(*f)
	}
	return &own
}

// objects lists the spec, the outputs and every object inside them, shallowest first.
func (d *draft) objects() []*object {
	all := []*object{d.spec, d.outputs}
	seen := map[*object]bool{}
	for i := 0; i < len(all); i++ {
		for _, f := range all[i].fields {
			if inner := f.typ.element().object; inner != nil && !seen[inner] {
				seen[inner], all = true, append(all, inner)
			}
		}
	}
	return all
}

// moveToOutputs makes a top-level field an output.
func (d *draft) moveToOutputs(f *field) {
	d.spec.fields = slices.DeleteFunc(d.spec.fields, func(other *field) bool { return other == f })
	f.required, f.immutable, f.writeOnly, f.fallback = false, false, false, resource.Value{}
	d.outputs.fields = append(d.outputs.fields, f)
}
