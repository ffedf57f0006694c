package loader

import (
	"maps"
	"slices"
	"strings"

	"github.com/facetgen/facet/generator/internal/loader/rules"
	"github.com/facetgen/facet/generator/internal/model"
	"github.com/facetgen/facet/internal/diag"
	"github.com/facetgen/facet/internal/source"
	"github.com/facetgen/facet/runtime/resource"
)

// builder builds the objects of one resource, or of the provider's settings.
type builder struct {
	diags *diag.List
	defs  map[string]source.Entry
	named map[string]*model.Type

	roots   []*model.Object // the spec, then the outputs
	top     *model.Object   // the root that is being built
	objects []*model.Object
	enums   []*model.Enum
	// untyped is set when a type is missing, which would only confuse the bindings' errors.
	untyped bool
	// layered is set when the resource's topmost file is not a bundled one.
	layered bool
	// hasResource tells whether the schema has a resource. It is nil where that is not known.
	hasResource func(name string) bool
	// replaced lists the bundled resources whose place another has taken.
	replaced []string

	// shared holds the rules of provider.yaml.
	shared []*source.Node
	// presetAt holds where each preset is written, which may be in another layer than its field.
	presetAt map[*model.Field]diag.Pos

	// Prose and rules may name any field, so they wait until all are built.
	afterTypes []func()
	// Defaults are checked against the descriptors.
	afterDescriptors []func()
}

func newBuilder(defs *source.Node, diags *diag.List) *builder {
	b := &builder{diags: diags, defs: map[string]source.Entry{}, named: map[string]*model.Type{}, presetAt: map[*model.Field]diag.Pos{}}
	for entry := range defs.All() {
		b.defs[entry.Key] = entry
	}
	return b
}

func (b *builder) root(pos diag.Pos, fields, rules *source.Node) *model.Object {
	o := &model.Object{Pos: pos}
	b.top = o
	b.fill(o, fields, rules)
	return o
}

func (b *builder) fill(o *model.Object, fields, ruleList *source.Node) {
	o.Descriptor = &resource.Object{}
	for entry := range fields.All() {
		o.Fields = append(o.Fields, b.field(o, entry))
	}
	o.Index()
	if ruleList != nil {
		b.afterTypes = append(b.afterTypes, func() { b.rules(o, ruleList) })
	}
}

func (b *builder) field(owner *model.Object, entry source.Entry) *model.Field {
	node := entry.Value
	f := &model.Field{
		Pos: entry.Pos, Owner: owner, Name: entry.Key, API: node.Get("api"),
		Go: node.Get("go", "name").String(), Kube: node.Get("kubeform", "name").String(), Pulumi: node.Get("pulumi", "name").String(),
		Terraform: node.Get("terraform", "name").String(),
		Required:  node.Get("required").Bool(), Immutable: node.Get("immutable").Bool(), Sensitive: node.Get("sensitive").Bool(),
		WriteOnly: node.Get("writeOnly").Bool(), Control: node.Get("control").Bool(), AutoName: node.Get("pulumi", "autoName").Bool(),
		AlwaysOutput: node.Get("pulumi", "alwaysOutput").Bool(), MayToggle: node.Get("kubeform", "mayToggle").Bool(),
	}
	f.Type = b.typeOf(node, site{pos: entry.Pos, label: entry.Key, parent: f})
	f.Refers = b.refers(f, node.Get("ref"))
	b.prose(&f.Description, node.Get("description"), owner)
	b.prose(&f.Deprecated, node.Get("deprecated"), owner)
	f.CloudDefault, f.Preset = b.value(f, node, "default"), b.value(f, node, "preset")
	if f.Default = f.CloudDefault; f.Preset.IsSet() {
		f.Default, b.presetAt[f] = f.Preset, node.Get("preset").Pos
	}
	return f
}

// value reads a key of a field that holds one of the field's own values.
func (b *builder) value(f *model.Field, node *source.Node, key string) resource.Value {
	written := node.Get(key)
	if written == nil {
		return resource.Value{}
	}
	value := f.Type.Read(written)
	if f.Type.Kind.IsScalar() {
		value = f.Type.Descriptor().Normalize(value)
	}
	b.afterDescriptors = append(b.afterDescriptors, func() {
		for _, violation := range f.Type.Descriptor().Validate(value) {
			b.diags.Errorf(written.Locate(violation.Path), "bad-default", "the %s of %s is wrong: %s", key, f.Name, violation)
		}
	})
	return value
}

func (b *builder) rules(o *model.Object, list *source.Node) {
	seen := map[string]diag.Pos{}
	var sound []*source.Node
	for _, node := range list.List() {
		if reportsRemoval(node, "id", b.diags) {
			continue
		}
		var found diag.List
		rule := rules.Compile(o, node, &found)
		if rule.Shared = slices.Contains(b.shared, node); rule.Shared && found.HasErrors() {
			b.leaveOut(rule, found)
			continue
		}
		// A bundled schema gains rules, which may name what a layer that is older has removed.
		if b.layered && found.HasErrors() && strings.HasPrefix(node.Pos.File.Name, builtinPrefix) {
			b.diags.Warnf(b.roots[0].Pos, "rule-left-out", "the bundled rule %s does not fit this layer and is left out (%s)", rule.ID, found[0].Message).
				Hintf("under the `rules` that hold it, drop it with {id: %s, remove: true}", rule.ID)
			continue
		}
		errors := len(*b.diags)
		*b.diags = append(*b.diags, found...)
		if !rule.Warning {
			rules.RefuseContradictions(o, node, sound, b.diags)
		}
		if first, ok := seen[rule.ID]; ok {
			b.diags.Errorf(node.Pos, "duplicate-rule", "the rule %s is already defined at %s", rule.ID, first).Hintf("give it another id")
		}
		seen[rule.ID] = node.Pos
		rule.Reason = b.parseProse(node.Get("description"), o)
		// A broken rule would blame the examples.
		if len(*b.diags) == errors {
			if o.Rules = append(o.Rules, rule); !rule.Warning {
				sound = append(sound, node)
				b.warnOfForbiddenPresets(o, node)
			}
		}
	}
}

// finish resolves what had to wait for the last type.
func (b *builder) finish() {
	for _, name := range slices.Sorted(maps.Keys(b.defs)) {
		if b.named[name] == nil && !b.untyped {
			b.diags.Errorf(b.defs[name].Pos, "unused-type", "nothing uses the type %s", name).Hintf("refer to it with `$ref: %s`, or remove it; a layer does so with `$defs: {%[1]s: null}`", name)
		}
	}
	for _, step := range b.afterTypes {
		step()
	}
	for i, root := range b.roots {
		for o := range reachable(root) {
			o.InSpec, o.InOutputs = o.InSpec || i == 0, o.InOutputs || i == 1
		}
		root.InSpec, root.InOutputs = i == 0, i == 1
	}
	markCycles(b.objects)
}

// reachable returns the objects inside from, at any depth.
func reachable(from *model.Object) map[*model.Object]bool {
	found := map[*model.Object]bool{}
	for queue := []*model.Object{from}; len(queue) > 0; queue = queue[1:] {
		for _, field := range queue[0].Fields {
			if inner := field.Type.Element().Object; inner != nil && !found[inner] {
				found[inner], queue = true, append(queue, inner)
			}
		}
	}
	return found
}

// describe fills in the objects' descriptors, and returns those of the named types.
func (b *builder) describe() map[string]*resource.Object {
	var named map[string]*resource.Object
	for _, o := range slices.Concat(b.roots, b.objects) {
		for _, field := range o.Fields {
			o.Descriptor.Fields = append(o.Descriptor.Fields, describeField(field))
		}
		if o.InSpec {
			addSiblings(o)
		}
		for _, rule := range o.Rules {
			described := resource.Rule{ID: rule.ID, Text: template(rule.Sentence), Holds: rule.Holds, Warning: rule.Warning}
			if len(rule.Subjects) == 1 && rule.Subjects[0].Owner == o {
				described.Field = rule.Subjects[0].Name
			}
			o.Descriptor.Rules = append(o.Descriptor.Rules, described)
		}
		if o.Def != "" {
			if named == nil {
				named = map[string]*resource.Object{}
			}
			named[o.Def] = o.Descriptor
		}
	}
	for _, step := range b.afterDescriptors {
		step()
	}
	return named
}

func describeField(f *model.Field) *resource.Field {
	described := &resource.Field{
		Name: f.Name, Type: *f.Type.Descriptor(), Default: f.CloudDefault, Preset: f.Preset, Deprecated: f.Deprecated.Bare(model.SchemaName), Refers: f.Refers,
		Required: f.Required, Immutable: f.Immutable, Sensitive: f.Sensitive, WriteOnly: f.WriteOnly, Control: f.Control, AutoName: f.AutoName,
	}
	if f.Kube != f.Name {
		described.Kube = f.Kube
	}
	if f.Pulumi != f.Name {
		described.Pulumi = f.Pulumi
	}
	if f.Terraform != described.NameIn(resource.Terraform) {
		described.Terraform = f.Terraform
	}
	return described
}

// template writes a sentence in the form that resource.Object.Spell reads.
func template(sentence model.Text) string {
	var text strings.Builder
	for _, span := range sentence {
		if span.Field == nil {
			text.WriteString(strings.ReplaceAll(span.Text, "${", "$${"))
			continue
		}
		var path resource.Path
		for i, field := range span.Field {
			if path = path.Key(field.Name); field.Type.Items != nil && i < len(span.Field)-1 {
				path = path.Index(resource.AnyIndex)
			}
		}
		text.WriteString("${" + path.String() + "}")
	}
	return text.String()
}
