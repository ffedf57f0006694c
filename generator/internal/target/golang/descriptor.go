package golang

import (
	"maps"
	"slices"
	"strconv"
	"time"

	"github.com/dave/jennifer/jen"

	"github.com/facetgen/facet/generator/internal/model"
	"github.com/facetgen/facet/generator/internal/model/names"
	"github.com/facetgen/facet/generator/internal/render/gocode"
	"github.com/facetgen/facet/runtime/resource"
)

func seam(name string) *jen.Statement { return jen.Qual(gocode.Resource, name) }

func declareDescriptor(file *jen.File, r *model.Resource) {
	name := r.Go.Name + "Descriptor"
	file.Add(gocode.Comment(name + " tells the runtime about [" + r.Go.Name + "]. Do not change it.")).
		Var().Id(name).Op("=").Add(descriptor(r.Descriptor))
}

func descriptor(d *resource.Descriptor) *jen.Statement {
	var l literal
	l.text("Name", d.Name)
	l.text("Kind", d.Kind)
	l.text("Token", d.Token)
	l.text("Terraform", d.Terraform)
	l.text("ImportID", d.ImportID)
	var timeouts literal
	timeouts.timeout("Create", d.Timeouts.Create)
	timeouts.timeout("Update", d.Timeouts.Update)
	timeouts.timeout("Delete", d.Timeouts.Delete)
	if timeouts != nil {
		l.add("Timeouts", seam("Timeouts").Values(timeouts...))
	}
	l.add("Spec", objectPointer(d.Spec))
	if d.Outputs != nil {
		l.add("Outputs", objectPointer(d.Outputs))
	}
	if len(d.Types) > 0 {
		var named []jen.Code
		for _, name := range slices.Sorted(maps.Keys(d.Types)) {
			named = append(named, gocode.Key(strconv.Quote(name), object(d.Types[name])))
		}
		l.add("Types", jen.Map(jen.String()).Op("*").Add(seam("Object"), gocode.Lines(named...)))
	}
	return seam("Link").Call(jen.Op("&").Add(seam("Descriptor"), gocode.Lines(l...)))
}

func (l *literal) timeout(name string, d time.Duration) {
	unit, size := "Nanosecond", time.Nanosecond
	switch {
	case d == 0 || d == resource.DefaultTimeout:
		return
	case d%time.Minute == 0:
		unit, size = "Minute", time.Minute
	case d%time.Second == 0:
		unit, size = "Second", time.Second
	}
	l.add(name, jen.Id(strconv.FormatInt(int64(d/size), 10)).Op("*").Qual("time", unit))
}

func objectPointer(o *resource.Object) *jen.Statement {
	return jen.Op("&").Add(seam("Object"), object(o))
}

func object(o *resource.Object) *jen.Statement {
	var l literal
	if len(o.Fields) > 0 {
		fields := make([]jen.Code, len(o.Fields))
		for i, f := range o.Fields {
			fields[i] = field(f)
		}
		l.add("Fields", jen.Index().Op("*").Add(seam("Field"), gocode.Lines(fields...)))
	}
	if len(o.Rules) > 0 {
		rules := make([]jen.Code, len(o.Rules))
		for i := range o.Rules {
			rules[i] = rule(&o.Rules[i])
		}
		l.add("Rules", jen.Index().Add(seam("Rule"), gocode.Lines(rules...)))
	}
	return jen.Values(l...)
}

func field(f *resource.Field) *jen.Statement {
	var l literal
	l.text("Name", f.Name)
	if f.Kube != f.Name {
		l.text("Kube", f.Kube)
	}
	if f.Pulumi != f.Name {
		l.text("Pulumi", f.Pulumi)
	}
	l.text("Terraform", f.Terraform)
	l.flag("Required", f.Required)
	l.flag("Immutable", f.Immutable)
	l.flag("Sensitive", f.Sensitive)
	l.flag("WriteOnly", f.WriteOnly)
	l.flag("Control", f.Control)
	l.flag("AutoName", f.AutoName)
	if !f.Default.IsZero() {
		l.add("Default", gocode.Value(f.Default))
	}
	if f.Preset.IsSet() {
		l.add("Preset", gocode.Value(f.Preset))
	}
	l.text("Deprecated", f.Deprecated)
	if f.Refers != nil {
		var usual literal
		usual.text("To", f.Refers.To)
		usual.text("Output", f.Refers.Output)
		l.add("Refers", jen.Op("&").Add(seam("Reference")).Values(usual...))
	}
	if t := typeFields(&f.Type); t != nil {
		l.add("Type", seam("Type").Values(t...))
	}
	return jen.Values(l...)
}

// typeFields returns nothing for a plain string, which is the zero Type.
func typeFields(t *resource.Type) literal {
	var l literal
	switch kind := t.Kind.String(); t.Kind {
	case resource.TypeString:
	case resource.TypeJSON:
		l.add("Kind", seam("TypeJSON"))
	default:
		l.add("Kind", seam("Type"+names.UpperFirst(kind)))
	}
	l.texts("Enum", t.Enum)
	l.textMap("Aliases", t.Aliases)
	var limits literal
	limits.bound("Minimum", t.Limits.Minimum)
	limits.bound("Maximum", t.Limits.Maximum)
	limits.size("MinSize", t.Limits.MinSize)
	limits.size("MaxSize", t.Limits.MaxSize)
	limits.text("Pattern", t.Limits.Pattern)
	limits.flag("Int32", t.Limits.Int32)
	if limits != nil {
		l.add("Limits", seam("Limits").Values(limits...))
	}
	switch {
	case t.Items != nil:
		l.add("Items", jen.Op("&").Add(seam("Type")).Values(typeFields(t.Items)...))
	case t.Ref != "":
		l.text("Ref", t.Ref)
	case t.Object != nil:
		l.add("Object", objectPointer(t.Object))
	}
	return l
}

func (l *literal) bound(name string, bound *float64) {
	if bound != nil {
		l.spelt(name, "new("+gocode.Float(*bound)+")")
	}
}

func (l *literal) size(name string, size *int) {
	if size != nil {
		l.spelt(name, "new("+strconv.Itoa(*size)+")")
	}
}

func rule(r *resource.Rule) *jen.Statement {
	var l literal
	l.text("ID", r.ID)
	l.text("Text", r.Text)
	l.text("Field", r.Field)
	l.flag("Warning", r.Warning)
	l.add("Holds", seam("Expr").Add(expr(&r.Holds)))
	return gocode.Lines(l...)
}

var opNames = map[resource.Op]string{
	resource.OpAll: "OpAll", resource.OpAny: "OpAny", resource.OpNot: "OpNot", resource.OpCount: "OpCount",
	resource.OpPresent: "OpPresent", resource.OpIn: "OpIn", resource.OpRange: "OpRange", resource.OpItems: "OpItems",
	resource.OpMatch: "OpMatch", resource.OpCompare: "OpCompare",
}

func expr(e *resource.Expr) *jen.Statement {
	var l literal
	l.add("Op", seam(opNames[e.Op]))
	l.texts("Path", e.Path)
	l.text("Key", e.Key)
	l.text("Pattern", e.Pattern)
	l.text("Relation", e.Relation)
	l.texts("Other", e.Other)
	if len(e.Values) > 0 {
		values := make([]jen.Code, len(e.Values))
		for i, value := range e.Values {
			values[i] = gocode.Value(value)
		}
		l.add("Values", jen.Index().Add(seam("Value")).Values(values...))
	}
	l.bound("Min", e.Min)
	l.bound("Max", e.Max)
	l.flag("IfUnset", e.IfUnset)
	l.flag("Collection", e.Collection)
	if len(e.Args) > 0 {
		args := make([]jen.Code, len(e.Args))
		for i := range e.Args {
			args[i] = expr(&e.Args[i])
		}
		l.add("Args", jen.Index().Add(seam("Expr"), gocode.Lines(args...)))
	}
	return jen.Values(l...)
}
