// Package recordings_test replays answers that were recorded from real AWS through the Cloud
// Control driver. Each pair holds what was declared to CloudFormation, and what a read then returned.
package recordings_test

import (
	"bytes"
	"encoding/json"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/facetgen/facet/internal/testkit/corpus"
	"github.com/facetgen/facet/internal/testkit/foldertest"
	"github.com/facetgen/facet/runtime/aws/cloudcontrol"
	"github.com/facetgen/facet/runtime/internal/wire"
	"github.com/facetgen/facet/runtime/resource"
)

const generatorDir = "../../../../generator/internal"

type kind struct {
	Descriptor *resource.Descriptor
	Binding    cloudcontrol.Binding
	codec      *wire.Codec
}

type pair struct {
	Case, Type, PhysicalID string
	Declared, Live         resource.Value
	*kind                  `json:"-"`
	// spec is what was declared, as a user of Facet would write it.
	spec resource.Value
}

var loaded []*pair

// pairs returns the recordings, each with the kind that importing its schema gives.
func pairs(t *testing.T) []*pair {
	t.Helper()
	if loaded != nil {
		return loaded
	}
	text, err := os.ReadFile(corpus.Path(t, "cloudcontrol-reads", "pairs.jsonl"))
	foldertest.Must(t, err)
	var all []*pair
	var schemas []string
	for line := range bytes.Lines(text) {
		p := &pair{}
		foldertest.Must(t, json.Unmarshal(line, p))
		all, schemas = append(all, p), append(schemas, corpus.Path(t, "cloudformation", strings.ReplaceAll(p.Type, "::", "_")+".json"))
	}
	slices.Sort(schemas)
	kinds := importKinds(t, slices.Compact(schemas))
	for _, p := range all {
		if p.kind = kinds[p.Type]; p.kind == nil {
			t.Fatalf("%s has no driver", p.Type)
		}
		p.spec = p.Descriptor.Spec.Normalize(p.declare(p.Descriptor.Spec, p.Declared))
	}
	loaded = all
	return all
}

// importKinds runs the importer in a process of its own, since the runtime may not import it.
func importKinds(t *testing.T, schemas []string) map[string]*kind {
	// Go's test cache sees only the files that this process looks at.
	for _, layer := range []string{"importer", "loader", "model", "testkit"} {
		foldertest.Must(t, filepath.WalkDir(filepath.Join(generatorDir, layer), func(_ string, _ fs.DirEntry, err error) error { return err }))
	}
	describe := exec.CommandContext(t.Context(), "go", append([]string{"run", generatorDir + "/testkit/describe"}, schemas...)...)
	describe.Stderr = t.Output()
	text, err := describe.Output()
	foldertest.Must(t, err)
	var all []*kind
	foldertest.Must(t, json.Unmarshal(text, &all))
	kinds := map[string]*kind{}
	for _, k := range all {
		places := map[string][]string{}
		for path, name := range k.Binding.Names {
			places[path] = []string{name}
		}
		k.codec = wire.New(resource.Link(k.Descriptor), places, func(name string) string { return strings.ToUpper(name[:1]) + name[1:] })
		kinds[k.Binding.Type] = k
	}
	return kinds
}

// declare is the codec's Decode, except that it keeps write-only values.
func (k *kind) declare(o *resource.Object, document resource.Value) resource.Value {
	spec := resource.Map(nil)
	for _, field := range o.Fields {
		if item := document.Get(k.codec.Place(field)...); item.IsSet() {
			spec = spec.With(field.Name, k.declareValue(&field.Type, item))
		}
	}
	return spec
}

func (k *kind) declareValue(t *resource.Type, v resource.Value) resource.Value {
	switch {
	case t.Kind == resource.TypeObject:
		return k.declare(t.Object, v)
	case t.Kind.IsCollection():
		return v.MapItems(func(item resource.Value) resource.Value { return k.declareValue(t.Items, item) })
	default: // CloudFormation converts scalars, as the codec does
		alone := &resource.Object{Fields: []*resource.Field{{Name: "v", Type: *t}}}
		return k.codec.Decode(alone, resource.Value{}.With("V", v)).Get("v")
	}
}
