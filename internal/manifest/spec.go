package manifest

import (
	"slices"

	"github.com/facetgen/facet/internal/kubeshape"
	"github.com/facetgen/facet/internal/source"
	"github.com/facetgen/facet/runtime/resource"
)

func (r *reading) spec(root *source.Node, m *Manifest) {
	node, fields := root.Get("spec"), m.Descriptor.Spec
	if node == nil {
		r.diags.Errorf(root.Locate(resource.PathOf("spec")), "invalid-spec", "spec is required")
		return
	}
	written := node.Value()
	if r.IgnoreProviderRef && node.Is(resource.KindMap) {
		written = written.With(kubeshape.ProviderRef, resource.Value{}.With("name", resource.String("unused")))
	}
	var violations []resource.Violation
	m.Envelope, m.Spec, violations = kubeshape.Check(fields, written)
	warnings := fields.Warnings(resource.Kubeform, m.Spec)
	var excused []resource.Violation
	if len(violations) > 0 && r.Excuse != nil {
		excused = r.Excuse(m)
	}
	for _, violation := range violations {
		if slices.ContainsFunc(excused, func(v resource.Violation) bool { return v.String() == violation.String() }) {
			warnings = append(warnings, violation)
		} else {
			r.report(root, fields, violation, written.At(violation.Path))
		}
	}
	for _, reference := range m.References {
		path := append(resource.PathOf("spec"), reference.Written...)
		m.ReferencePos = append(m.ReferencePos, root.Locate(path))
		if reference.Key != "" {
			continue
		}
		if _, err := reference.Target(r.Lookup); err != nil {
			d := r.diags.Errorf(root.Locate(path), "bad-reference", "%s: %v", path, err)
			if reference.Kind != "" && !slices.Contains(r.Kinds, reference.Kind) {
				d.Suggest(reference.Kind, r.Kinds)
			}
		}
	}
	for _, warning := range warnings {
		path := append(resource.PathOf("spec"), warning.Path...)
		// The line is left out, since it may hold a sensitive value.
		r.diags.Warnf(root.Locate(path), "broken-rule", "%s: %s (%s)", path, warning.Message, warning.Rule).Source = ""
	}
	if m.HasRemoteBackend {
		r.diags.Warnf(node.Locate(resource.PathOf(kubeshape.RemoteBackend)), "remote-backend", "spec.remoteBackend is ignored: there is no Terraform state to keep").
			Hintf("remove it")
	}
	r.warnDeprecated(fields, node)
	m.Protected = node.Get(kubeshape.UpdatePolicy) != nil && !m.AllowReplace
	m.Emptied = emptiedBlocks(fields, node, nil)
}

func (r *reading) report(root *source.Node, fields *resource.Object, violation resource.Violation, written resource.Value) {
	path := append(resource.PathOf("spec"), violation.Path...)
	owner, field, sensitive := resolve(fields, violation.Path)
	before := len(r.diags)
	switch violation.Rule {
	case "unknown-field":
		key := path[len(path)-1].Key
		d := r.diags.Errorf(root.Locate(path), "unknown-field", "%s is not a known field", path)
		d.Suggest(key, append(namesOf(owner, len(violation.Path) == 1), siblingNames(owner)...))
		if named := owner.Field(key); named != nil {
			d.Hintf("in a manifest it is called %q", named.NameIn(resource.Kubeform))
		}
	default:
		d := r.diags.Errorf(root.Locate(path), "invalid-spec", "%s: %s (%s)", path, violation.Message, violation.Rule)
		switch {
		case field == nil || sensitive:
		case violation.Rule == "enum":
			d.Suggest(written.AsString(), field.Type.Element().Enum)
		case violation.Rule != "type":
		case field.Type.Kind == resource.TypeObject && written.Kind() == resource.KindMap:
			d.Hintf("a block is a list of one item: put \"- \" before its first key")
		case field.Type.Element().Kind == resource.TypeString && written.IsSet() && written.Kind() >= resource.KindInt && written.Kind() <= resource.KindBool:
			d.Hintf("text that looks like a number or a boolean needs quotes, and a list needs brackets")
		}
	}
	if sensitive {
		r.diags[before].Source = ""
	}
}

// resolve returns the last field that a manifest's path names, and the object that has it.
// If the path ends in an unknown key, the field is nil.
func resolve(root *resource.Object, path resource.Path) (owner *resource.Object, field *resource.Field, sensitive bool) {
	t := &resource.Type{Kind: resource.TypeObject, Object: root}
	for _, step := range path {
		switch {
		case t.Items != nil:
			t = t.Items
		case !step.IsIndex:
			if owner, field = t.Object, t.Object.FieldIn(resource.Kubeform, step.Key); field == nil {
				return owner, nil, sensitive
			}
			t, sensitive = &field.Type, sensitive || field.Sensitive
		}
	}
	return owner, field, sensitive
}

func namesOf(o *resource.Object, withEnvelope bool) []string {
	var names []string
	for i := 0; o != nil && i < len(o.Fields); i++ {
		names = append(names, o.Fields[i].NameIn(resource.Kubeform))
	}
	for i := 0; withEnvelope && i < len(kubeshape.Spec); i++ {
		names = append(names, kubeshape.Spec[i].Name)
	}
	return names
}

func siblingNames(o *resource.Object) []string {
	var names []string
	for i := 0; o != nil && i < len(o.Fields); i++ {
		for _, sibling := range kubeshape.Siblings(o, o.Fields[i]) {
			names = append(names, sibling.Name)
		}
	}
	return names
}

func (r *reading) warnDeprecated(o *resource.Object, node *source.Node) {
	for _, item := range node.List() {
		r.warnDeprecated(o, item)
	}
	for entry := range node.All() {
		field := o.FieldIn(resource.Kubeform, entry.Key)
		if field == nil {
			continue
		}
		if field.Deprecated != "" {
			r.diags.Warnf(entry.Pos, "deprecated", "%s is deprecated", entry.Key).Hintf("%s", o.Spell(resource.Kubeform, field.Deprecated))
		}
		if inner := field.Type.Element().Object; inner != nil && field.Type.Kind != resource.TypeMap {
			r.warnDeprecated(inner, entry.Value)
		}
	}
}

func emptiedBlocks(o *resource.Object, node *source.Node, at []string) [][]string {
	var emptied [][]string
	for entry := range node.All() {
		field := o.FieldIn(resource.Kubeform, entry.Key)
		if field == nil || field.Type.Kind != resource.TypeObject || !entry.Value.Is(resource.KindList) {
			continue
		}
		path := append(slices.Clip(at), field.Name)
		if items := entry.Value.List(); len(items) == 0 {
			emptied = append(emptied, path)
		} else {
			emptied = append(emptied, emptiedBlocks(field.Type.Object, items[0], path)...)
		}
	}
	return emptied
}
