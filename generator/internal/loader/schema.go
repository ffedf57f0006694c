// Package loader turns a schema folder into the model: it reads the layers,
// checks them against the format, and resolves every reference and name.
package loader

import (
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/facetgen/facet/generator/internal/loader/binding"
	"github.com/facetgen/facet/generator/internal/model"
	"github.com/facetgen/facet/generator/internal/model/names"
	"github.com/facetgen/facet/internal/diag"
	"github.com/facetgen/facet/internal/source"
)

// Schema is an opened schema, whose resources are read but not yet parsed.
type Schema struct {
	Provider *model.Provider
	// Digest covers all that is shared: each layer's provider.yaml, the SDK
	// descriptions, the version, and which bundled resources are replaced.
	Digest [sha256.Size]byte
	// Entries are sorted by name.
	Entries []*Entry
	// Dirs lists the folders of the layers that are not bundled, base first.
	Dirs []string

	resolver *binding.Resolver
	// replaced lists the bundled resources whose place, or one of whose names, another has taken.
	replaced []string
	shared   []*source.Node // the rules of provider.yaml
}

// Entry is one resource's files, base first.
type Entry struct {
	Name string // "ecs.Service"
	// Digest covers the files' names and bytes.
	Digest [sha256.Size]byte

	definition
}

// Names returns the resource's name, and its name in the source if it was imported.
func (e *Entry) Names() []string {
	for _, f := range slices.Backward(e.files) {
		if origin := f.importedFrom(); origin != "" {
			return []string{e.Name, origin}
		}
	}
	return []string{e.Name}
}

// Size returns the number of bytes in the resource's files.
func (e *Entry) Size() (bytes int) {
	for _, f := range e.files {
		bytes += len(f.data)
	}
	return bytes
}

// Open opens a folder or builtin:NAME. The schema is nil when provider.yaml is
// wrong. Otherwise its resources can be loaded even if there are errors, so
// that one run reports them all.
func Open(location string) (*Schema, diag.List) { return OpenWith(location, "") }

// OpenWith is [Open] with a version that, unless it is empty, replaces the one in provider.yaml.
func OpenWith(location, version string) (*Schema, diag.List) {
	var diags diag.List
	layers := openLayers(location, &diags)
	if diags.HasErrors() {
		return nil, diags
	}
	provider, rules := buildProvider(layers, version, &diags)
	if diags.HasErrors() {
		return nil, diags
	}

	s := &Schema{Provider: provider, shared: rules}
	shared := []file{{name: "version " + version}}
	var descriptions []map[string]*diag.File
	defined := definitions{}
	for _, layer := range layers {
		if layer.dir != "" {
			s.Dirs = append(s.Dirs, layer.dir)
		}
		resources, sdks := layer.files(&diags)
		shared = append(append(shared, layer.settingsFile), sdks...)
		described := map[string]*diag.File{}
		for _, sdk := range sdks {
			described[sdk.sdkName()] = &diag.File{Name: sdk.name, Text: sdk.data}
		}
		descriptions = append(descriptions, described)
		defined.add(layer, resources, &diags)
	}
	s.replaced, s.resolver = defined.replacedBundled(), binding.NewResolver(descriptions...)
	s.Entries = defined.entries(&diags)
	s.leaveOutClashing(&diags)
	for _, name := range s.replaced {
		shared = append(shared, file{name: "replaced " + name})
	}
	s.Digest = digest(shared)
	if len(s.Entries) == 0 && !diags.HasErrors() {
		diags.Errorf(provider.Pos, "no-resources", "the schema has no resource").
			Hintf("add a file beside provider.yaml that starts with, say, `resource: store.Bucket`")
	}
	return s, diags
}

// OpenSettings opens a schema that is only the text of a provider.yaml, for [Schema.LoadText].
func OpenSettings(name string, text []byte) (*Schema, diag.List) {
	var diags diag.List
	if settings := (file{name: name, data: text}).parse(&diags); settings != nil {
		if provider, rules := buildProvider([]*layer{{settings: settings}}, "", &diags); !diags.HasErrors() {
			return &Schema{Provider: provider, shared: rules, resolver: binding.NewResolver()}, diags
		}
	}
	return nil, diags
}

// Describe gives a schema from [OpenSettings] one service's SDK description.
func (s *Schema) Describe(service string, description []byte) {
	s.resolver = binding.NewResolver(map[string]*diag.File{service: {Name: service + sdkSuffix, Text: description}})
}

// LoadText is [Schema.Load] for a resource file that is not on disk.
func (s *Schema) LoadText(name string, text []byte) (*model.Resource, diag.List) {
	return s.Load(&Entry{definition: definition{files: []file{{name: name, data: text}}}})
}

func digest(files []file) (sum [sha256.Size]byte) {
	hash := sha256.New()
	for _, f := range files {
		fmt.Fprintf(hash, "%q %x\n", f.name, f.sum)
	}
	hash.Sum(sum[:0])
	return sum
}

// LoadAll loads every resource and checks their names against each other. With
// errors, the result holds only the resources that have none of their own.
func LoadAll(location string) (*model.Provider, []*model.Resource, diag.List) {
	s, diags := Open(location)
	if s == nil {
		return nil, nil, diags.Sorted()
	}
	var resources []*model.Resource
	var claims []names.Claims
	var used []string
	for _, entry := range s.Entries {
		r, found := s.Load(entry)
		if diags = append(diags, found...); r != nil {
			resources, claims = append(resources, r), append(claims, names.ClaimsOf(r))
			used = append(used, SharedRules(r)...)
		}
	}
	if !diags.HasErrors() {
		diags = append(diags, s.UnusedRules(used)...)
	}
	return s.Provider, resources, append(diags, names.Check(claims)...).Sorted()
}
