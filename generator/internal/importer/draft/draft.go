// Package draft holds what every importer builds: resources on their way from a
// provider's format to ours. It names them and writes them as schema files.
package draft

import (
	"fmt"
	"slices"
	"strings"

	"github.com/facetgen/facet/internal/diag"
	"github.com/facetgen/facet/internal/source/emit"
	"github.com/facetgen/facet/runtime/resource"
)

// Draft is a resource on its way from a provider's format to ours.
type Draft struct {
	Pos          diag.Pos
	Origin       string // its name in the source: "AWS::SQS::Queue"
	Module, Name string
	Description  string
	Deprecated   string

	Spec, Outputs *Object
	ImportID      string
	Permissions   []string
	Timeouts      [][2]string // operation and duration
	// API returns the binding, once the fields have their names. It may be nil.
	API func() *emit.Node
	// FieldAPI returns a field's binding. If it is nil, fields are bound as CloudFormation names them.
	FieldAPI func(*Field) *emit.Node

	Overrides Overrides
	// Renames counts how often a type's name has clashed, by its [TypeKey].
	Renames map[string]int
	Notes   []Note
}

// Overrides holds the names that replace a target's own. An empty one is none.
type Overrides struct {
	GoPackage, GoName, Kind, Plural, PulumiModule, PulumiName, Terraform string
}

// Object is a type with a fixed set of fields.
type Object struct {
	Hint        string // a short name from the source
	Description string
	Fields      []*Field
	Rules       []Rule
}

// Field is a member of an object. Its Name is set by [Draft.Finish].
type Field struct {
	Source      string // its name in the source
	Name        string
	Description string
	Deprecated  string
	Type        *Shape
	Default     resource.Value
	// Refers is set where the source says that the field names another resource. Other such fields are guessed.
	Refers *Reference

	Required, Immutable, Sensitive, WriteOnly bool
}

// Shape is a type. Shapes are shared, so one is copied before it is changed.
type Shape struct {
	Kind   resource.TypeKind
	Items  *Shape
	Object *Object
	Enum   []string
	Hint   string // of an enum that the source names
	Limits resource.Limits
	// Unordered marks a list of scalars that may repeat, and so is no set, though order does not count.
	Unordered bool
}

// Rule names fields as the source does.
type Rule struct {
	Demand string // a key of the format: "exactlyOneOf", "require", ...
	When   string
	Groups [][]string
}

// Note is something that an import could not carry over exactly.
type Note struct {
	Resource string `json:"resource"` // the source's name for it
	Path     string `json:"path"`     // in the source
	Text     string `json:"text"`
}

// Note adds a line to the import's report.
func (d *Draft) Note(path, format string, args ...any) {
	d.Notes = append(d.Notes, Note{Resource: d.Origin, Path: path, Text: fmt.Sprintf(format, args...)})
}

// JSON returns the type that accepts any value.
func JSON() *Shape { return &Shape{Kind: resource.TypeJSON} }

// Element returns the type inside all collections.
func (s *Shape) Element() *Shape {
	for s.Items != nil {
		s = s.Items
	}
	return s
}

// Find returns the field that the source calls so, or nil.
func (o *Object) Find(source string) *Field {
	if o == nil {
		return nil
	}
	if i := slices.IndexFunc(o.Fields, func(f *Field) bool { return f.Source == source }); i >= 0 {
		return o.Fields[i]
	}
	return nil
}

// Follow returns the fields that source names lead through, or nil when one is not there.
func (o *Object) Follow(path []string) []*Field {
	var fields []*Field
	for _, name := range path {
		f := o.Find(name)
		if f == nil {
			return nil
		}
		fields, o = append(fields, f), f.Type.Element().Object
	}
	return fields
}

// Edit changes the field at a path that exists, and only there: the objects on
// the way are copied, since other paths may share them.
func (o *Object) Edit(path []string, change func(*Field)) {
	f := o.Find(path[0])
	if len(path) == 1 {
		change(f)
		return
	}
	f.Type = f.Type.unshared()
	f.Type.Element().Object.Edit(path[1:], change)
}

func (s *Shape) unshared() *Shape {
	own := *s
	if s.Items != nil {
		own.Items = s.Items.unshared()
	} else if s.Object != nil {
		own.Object = s.Object.clone()
	}
	return &own
}

func (o *Object) clone() *Object {
	own := *o
	own.Fields = make([]*Field, len(o.Fields))
	for i, f := range o.Fields {
		own.Fields[i] = new(*f)
	}
	return &own
}

// objects lists the spec, the outputs and every object inside them, shallowest first.
func (d *Draft) objects() []*Object { return ObjectsIn(d.Spec, d.Outputs) }

// ObjectsIn lists the given objects, and then every object inside them, shallowest first.
func ObjectsIn(all ...*Object) []*Object {
	seen := map[*Object]bool{}
	for i := 0; i < len(all); i++ {
		for _, f := range all[i].Fields {
			if inner := f.Type.Element().Object; inner != nil && !seen[inner] {
				seen[inner], all = true, append(all, inner)
			}
		}
	}
	return all
}

// MoveToOutputs makes a top-level field an output.
func (d *Draft) MoveToOutputs(f *Field) {
	d.Spec.Fields = slices.DeleteFunc(d.Spec.Fields, func(other *Field) bool { return other == f })
	f.Required, f.Immutable, f.WriteOnly, f.Default = false, false, false, resource.Value{}
	d.Outputs.Fields = append(d.Outputs.Fields, f)
}

// DeprecatedAtSource is the text for a deprecation that gives no reason.
const DeprecatedAtSource = "The provider has deprecated it."

// New returns a resource without fields.
func New(pos diag.Pos, origin, module, name string) *Draft {
	return &Draft{
		Pos: pos, Origin: origin, Module: ModuleName(module), Name: typeName(name),
		Spec: &Object{}, Outputs: &Object{}, Renames: map[string]int{},
	}
}

// Site is a place in the source, with a name for a type that is written there.
type Site struct{ Path, Hint string }

// In returns the site one step further in.
func (s Site) In(step string) Site { return Site{s.Path + "/" + step, s.Hint} }

// LookUp follows a path from the spec or the outputs.
func (d *Draft) LookUp(path []string) []*Field {
	if fields := d.Spec.Follow(path); fields != nil {
		return fields
	}
	return d.Outputs.Follow(path)
}

// Dotted joins the names of fields into a path.
func Dotted(fields []*Field) string {
	steps := make([]string, len(fields))
	for i, f := range fields {
		steps[i] = f.Name
	}
	return strings.Join(steps, ".")
}

// HasAll reports whether there are names, and each is a field.
func (o *Object) HasAll(names []string) bool {
	return len(names) > 0 && !slices.ContainsFunc(names, func(name string) bool { return o.Find(name) == nil })
}

// DropBrokenRules removes the rules that name a field which has become an output.
func (d *Draft) DropBrokenRules() {
	d.Spec.Rules = slices.DeleteFunc(d.Spec.Rules, func(r Rule) bool {
		names := slices.Concat(r.Groups...)
		broken := !d.Spec.HasAll(names) || r.When != "" && d.Spec.Find(r.When) == nil
		if broken {
			d.Note("/", "a rule about %s names a read-only property, and is not checked", strings.Join(names, ", "))
		}
		return broken
	})
}
