package pulumi

import (
	"slices"
	"strings"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/facetgen/facet/runtime/lifecycle"
	"github.com/facetgen/facet/runtime/resource"
)

// A stack stores a resource's inputs as the program wrote them, and as its
// outputs all that the cloud reported, both under the schema's Pulumi names.
// These notes among the inputs are all that the provider adds. Users' stacks
// hold them, so their names and meanings must never change.
const (
	// noteAutoNamed is true when Check made the name up.
	noteAutoNamed = "__autoNamed"
	// noteImported is true while the inputs are the cloud's values, not a program's.
	noteImported = "__imported"
)

// canonical reads the fields of o out of properties. It passes over other keys,
// so state that another release wrote stays readable.
func canonical(o *resource.Object, properties resource.Value) resource.Value {
	if !properties.IsSet() {
		return resource.Map(nil)
	}
	v, _ := o.Import(resource.Pulumi, properties)
	return o.Normalize(v)
}

// storedLive is the resource as the stack last saw it.
func storedLive(d *resource.Descriptor, id string, outputs resource.Value) *lifecycle.Live {
	return &lifecycle.Live{ID: id, Spec: canonical(d.Spec, outputs), Outputs: canonical(d.Outputs, outputs)}
}

// previousSpec is what a program last asked for. After an import there is none,
// so a field that the first program leaves out has not been removed.
func previousSpec(d *resource.Descriptor, oldInputs resource.Value) resource.Value {
	if !oldInputs.IsSet() || oldInputs.Get(noteImported).AsBool() {
		return resource.Value{}
	}
	return canonical(d.Spec, oldInputs)
}

// outputsOf returns what the cloud reports, and from spec what it never does.
func outputsOf(d *resource.Descriptor, live *lifecycle.Live, spec resource.Value) *structpb.Struct {
	observed := live.Spec
	for _, field := range d.Spec.Fields {
		asked, value := spec.Get(field.Name), observed.Get(field.Name)
		if field.Control || field.WriteOnly {
			value = asked
		}
		observed = observed.With(field.Name, secretLike(value, asked))
	}
	outputs := toWire(d.Spec.Export(resource.Pulumi, d.Spec.Normalize(observed)))
	for name, value := range d.Outputs.Export(resource.Pulumi, d.Outputs.Normalize(live.Outputs)).Entries() {
		outputs.Fields[name] = valueToWire(value)
	}
	return outputs
}

// secretLike marks all of v when source holds a secret anywhere: the cloud may
// reorder a set, so a mark cannot follow its path.
func secretLike(v, source resource.Value) resource.Value {
	if source.HasSecret() {
		return v.Secret()
	}
	return v
}

// ignoredPaths reads ignoreChanges. As the engine does, it passes over a path that names nothing.
func ignoredPaths(d *resource.Descriptor, patterns []string) []resource.Path {
	var paths []resource.Path
	for _, pattern := range patterns {
		pattern = strings.NewReplacer(`["*"]`, "[*]", ".*", "[*]").Replace(pattern)
		if slices.Contains([]string{"*", "[*]"}, pattern) {
			for _, field := range d.Spec.Fields {
				paths = append(paths, resource.PathOf(field.Name))
			}
		} else if path, err := d.Spec.ImportPath(resource.Pulumi, strings.TrimSuffix(pattern, "[*]")); err == nil {
			paths = append(paths, path)
		}
	}
	return paths
}
