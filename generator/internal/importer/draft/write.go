package draft

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/facetgen/facet/generator/internal/model/names"
	"github.com/facetgen/facet/generator/internal/render/kubeschema"
	"github.com/facetgen/facet/internal/source/emit"
	"github.com/facetgen/facet/runtime/resource"
)

const fileHeader = "# Imported by Facet, which rewrites this file. Keep corrections in a schema that extends this one.\n"

// writer writes one draft as a schema file. Every object becomes a named type,
// which keeps names short however deep the nesting is.
type writer struct {
	*Draft
	// wireNames is set when the binding needs each field's name in the source.
	wireNames bool

	inSpec   []*Object
	taken    map[string]bool
	objects  map[*Object]string
	enums    map[string]string // by signature
	enumUses map[string]int
	defs     *emit.Node
	// originalKeys maps each [TypeKey] of the file to the one that [Draft.Renames] uses.
	originalKeys map[string]string
}

// Write returns the schema file, and for each [TypeKey] in it the one that [Draft.Renames] uses.
func (d *Draft) Write() (text []byte, originalKeys map[string]string) {
	w := writer{
		Draft: d, wireNames: d.API != nil, inSpec: ObjectsIn(d.Spec), taken: map[string]bool{}, objects: map[*Object]string{},
		enums: map[string]string{}, enumUses: map[string]int{}, defs: emit.Block(), originalKeys: map[string]string{},
	}
	objects := d.objects()
	for _, o := range objects {
		for _, f := range o.Fields {
			if element := f.Type.Element(); element.Enum != nil {
				w.enumUses[element.Signature()]++
			}
		}
	}
	for _, o := range objects[2:] {
		w.objects[o] = w.defName(o.Hint)
	}

	file := emit.Block().Text("resource", d.FullName()).Text("importedFrom", d.Origin).
		Text("description", plainProse(d.Description)).Text("deprecated", plainProse(d.Deprecated))
	o := d.Overrides
	file.Add("go", emit.Map().Text("package", o.GoPackage).Text("name", o.GoName))
	file.Add("kubeform", emit.Map().Text("kind", o.Kind).Text("plural", o.Plural))
	file.Add("pulumi", emit.Map().Text("module", o.PulumiModule).Text("name", o.PulumiName))
	file.Add("terraform", emit.Map().Text("name", o.Terraform))
	if d.API != nil {
		file.Add("api", d.API())
	}
	timeouts := emit.Map()
	for _, timeout := range d.Timeouts {
		timeouts.Text(timeout[0], timeout[1])
	}
	file.Add("import", emit.Map().Text("id", d.ImportID)).Add("timeouts", timeouts)
	file.Add("fields", w.fields(d.Spec)).Add("outputs", w.fields(d.Outputs)).Add("rules", ruleList(d.Spec))
	for _, o := range objects[2:] {
		w.defs.Add(w.objects[o], emit.Block().Text("type", "object").Text("description", plainProse(o.Description)).
			Add("fields", w.fields(o)).Add("rules", ruleList(o)))
	}
	return file.Add("$defs", w.defs).Add("permissions", emit.Texts(d.Permissions...)).YAML(fileHeader), w.originalKeys
}

// defName returns a free name for a type. The resource's name is not repeated,
// since every target puts it in front.
func (w *writer) defName(hint string) string {
	name := typeName(hint)
	if rest, ok := strings.CutPrefix(name, w.Name); ok && rest != "" && rest[0] >= 'A' && rest[0] <= 'Z' {
		name = rest
	}
	original := Distinct(w.taken, name)
	name = original
	if ending := w.clashSuffix(TypeKey(original, "")); ending != "" {
		name = Distinct(w.taken, original+ending)
	}
	w.originalKeys[TypeKey(name, "")] = TypeKey(original, "")
	return name
}

// clashSuffix returns what is added to the name of a type that has clashed with another resource's names.
func (w *writer) clashSuffix(key string) string {
	switch clashes := w.Renames[key]; clashes {
	case 0:
		return ""
	case 1:
		return "Type"
	default:
		return "Type" + strconv.Itoa(clashes)
	}
}

func (w *writer) fields(o *Object) *emit.Node {
	fields, inSpec := emit.Block(), slices.Contains(w.inSpec, o)
	for _, f := range o.Fields {
		m := w.shape(f.Type, o, f).Text("description", plainProse(f.Description)).Text("deprecated", plainProse(f.Deprecated)).
			Flag("required", f.Required).Flag("immutable", f.Immutable).Flag("sensitive", f.Sensitive).Flag("writeOnly", f.WriteOnly).
			Value("default", f.Default)
		if inSpec {
			m.Add("ref", w.ref(f, o == w.Spec))
		}
		if o == w.Spec || o == w.Outputs {
			kube, pulumi := w.fieldOverrides(f)
			m.Add("kubeform", emit.Map().Text("name", kube)).Add("pulumi", emit.Map().Text("name", pulumi))
		} else if names.BreaksPulumiType(f.Name) {
			m.Add("pulumi", emit.Map().Text("name", Distinct(takenNames(o), f.Name+"Value")))
		}
		if w.FieldAPI != nil {
			m.Add("api", w.FieldAPI(f))
		} else if w.wireNames && f.Source != names.UpperFirst(f.Name) {
			m.Add("api", emit.Map().Text("name", f.Source))
		}
		fields.Add(f.Name, m)
	}
	return fields
}

func (w *writer) shape(s *Shape, owner *Object, f *Field) *emit.Node {
	if s.Object != nil {
		return emit.Map().Text("$ref", w.objects[s.Object])
	}
	if signature := s.Signature(); s.Enum != nil && (s.Hint != "" || w.enumUses[signature] > 1) {
		if w.enums[signature] == "" {
			w.enums[signature] = w.defName(cmp.Or(s.Hint, f.Name))
			w.defs.Add(w.enums[signature], typeWithLimits(s))
		}
		return emit.Map().Text("$ref", w.enums[signature])
	}
	m := typeWithLimits(s)
	if s.Enum != nil {
		key := TypeKey(w.objects[owner], f.Name)
		w.originalKeys[key] = key
		if ending := w.clashSuffix(key); ending != "" {
			m.Text("title", names.Pascal(f.Name)+ending)
		}
	}
	if s.Items != nil {
		m.Add("items", w.shape(s.Items, owner, f))
	}
	return m
}

func typeWithLimits(s *Shape) *emit.Node {
	m := emit.Map().Text("type", s.Kind.String())
	values := emit.Texts(s.Enum...)
	if s.Kind == resource.TypeInteger {
		values = emit.Literals(s.Enum...)
	}
	unit := kubeschema.SizeSuffix(s.Kind)
	return m.Add("enum", values).Add("minimum", emit.Optional(s.Limits.Minimum)).Add("maximum", emit.Optional(s.Limits.Maximum)).
		Add("min"+unit, emit.Optional(s.Limits.MinSize)).Add("max"+unit, emit.Optional(s.Limits.MaxSize)).Text("pattern", s.Limits.Pattern)
}

func ruleList(o *Object) *emit.Node {
	var items []*emit.Node
	taken := map[string]bool{}
	for _, r := range o.Rules {
		var entries []*emit.Node
		for _, group := range r.Groups {
			paths := slices.Clone(group)
			for i, source := range group {
				paths[i] = o.Find(source).Name
			}
			if len(paths) == 1 {
				entries = append(entries, emit.Text(paths[0]))
			} else {
				entries = append(entries, emit.Texts(paths...))
			}
		}
		id, when := names.Kebab(r.Demand)+"-"+names.Kebab(o.Find(r.Groups[0][0]).Name), emit.Map()
		if r.When != "" {
			id = names.Kebab(o.Find(r.When).Name) + "-needs-" + names.Kebab(o.Find(r.Groups[0][0]).Name)
			when.Add(o.Find(r.When).Name, emit.Map().Flag("present", true))
		}
		m := emit.Block().Text("id", Distinct(taken, id)).Add("when", when).Add(r.Demand, emit.List(entries...))
		items = append(items, m)
	}
	return emit.List(items...)
}

// TypeKey identifies a named type, or the enum of a field.
func TypeKey(def, fieldName string) string { return def + "." + fieldName }
