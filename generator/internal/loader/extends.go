package loader

import (
	"bytes"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/facetgen/facet/internal/diag"
	"github.com/facetgen/facet/internal/source"
	"github.com/facetgen/facet/runtime/resource"
)

// openLayers follows `extends`. It returns each layer once, after all of its bases.
func openLayers(location string, diags *diag.List) []*layer {
	var layers []*layer
	var open func(location string, from diag.Pos, above []*layer) *layer
	open = func(location string, from diag.Pos, above []*layer) *layer {
		l := openLayer(location, from, diags)
		if l == nil {
			return nil
		}
		if slices.ContainsFunc(above, l.isSame) {
			diags.Errorf(from, "extends-cycle", "%s ends up extending itself", location).Hintf("remove one `extends`")
			return nil
		}
		if i := slices.IndexFunc(layers, l.isSame); i >= 0 {
			return layers[i]
		}
		for _, name := range l.baseNames() {
			base := open(l.locate(name.Text), name.Pos, append(above, l))
			if base == nil {
				return nil
			}
			l.bases, base.isExtended = append(l.bases, base), true
		}
		l.refuseTwoAPIs(layers, diags)
		layers = append(layers, l)
		return l
	}
	if open(location, diag.Pos{File: &diag.File{Name: location}}, nil) == nil {
		return nil
	}
	return layers
}

// baseNames passes over what is no text, which the check of the format reports.
func (l *layer) baseNames() []*source.Node {
	node := l.settings.Get("extends")
	names := []*source.Node{node}
	if node.Is(resource.KindList) {
		names = slices.Clone(node.Items)
	}
	return slices.DeleteFunc(names, func(name *source.Node) bool { return name.String() == "" })
}

func (l *layer) locate(base string) string {
	if strings.HasPrefix(base, builtinPrefix) || filepath.IsAbs(base) {
		return base
	}
	return filepath.Join(l.dir, filepath.FromSlash(base))
}

// extends reports whether other is a base of l, at any depth.
func (l *layer) extends(other *layer) bool {
	return slices.ContainsFunc(l.bases, func(base *layer) bool { return base == other || base.extends(other) })
}

// refuseTwoAPIs keeps one REST API's requests from going to another's server.
func (l *layer) refuseTwoAPIs(earlier []*layer, diags *diag.List) {
	first := slices.IndexFunc(earlier, func(other *layer) bool { return other.settings.Get("api") != nil })
	if api := l.settings.Entry("api"); api != nil && first >= 0 && !l.extends(earlier[first]) {
		diags.Errorf(api.Pos, "several-providers", "%s and %s each describe a REST API, and a provider has one endpoint", earlier[first].location, l.location).
			Hintf("generate each on its own, or import both descriptions in one run")
	}
}

// definition is a whole resource, as one layer defines it, with the files that are laid over it.
type definition struct {
	layer    *layer
	topLayer *layer // that of the last file
	files    []file
}

// definitions holds all definitions of each resource's name. The last one wins.
type definitions map[string][]definition

// add adds one layer's files to their resources.
func (all definitions) add(l *layer, files []file, diags *diag.List) {
	inLayer := map[string]file{}
	for _, f := range files {
		name := f.resourceName(diags)
		if name == "" {
			continue
		}
		if first, ok := inLayer[name]; ok {
			diags.Errorf(f.resourcePos(), "duplicate-resource", "%s is already defined at %s", name, first.resourcePos()).
				Hintf("rename or remove one; to change another schema's resource, use `extends`")
			continue
		}
		inLayer[name] = f
		own := definition{layer: l}
		for i, earlier := range slices.Backward(all[name]) {
			if l.extends(earlier.layer) {
				if f.isLaidOver(earlier) {
					own, all[name] = earlier, slices.Delete(all[name], i, i+1)
				}
				break
			}
		}
		own.files, own.topLayer = append(own.files, f), l
		all[name] = append(all[name], own)
	}
}

// isLaidOver reports whether the file changes a base's resource, rather than taking its place.
// An import from another source has other fields and another binding, so the two cannot merge.
func (f file) isLaidOver(base definition) bool {
	own := f.parse(new(diag.List))
	if isOverlay := own.Get("overlay").Bool(); isOverlay || base.isReplaceable() {
		return isOverlay
	}
	origin := f.importedFrom()
	return origin == "" || origin == base.files[0].importedFrom() || own.Get("api", "driver") == nil
}

// isReplaceable is true of a resource that its schema gained when layers may already have had their own.
func (d definition) isReplaceable() bool {
	return d.files[0].parse(new(diag.List)).Get("replaceable").Bool()
}

// mayBeReplaceable is a quick test that parses nothing.
func (d definition) mayBeReplaceable() bool {
	return bytes.Contains(d.files[0].data, []byte("replaceable"))
}

// replacedBundled lists the bundled resources whose place another has taken.
func (all definitions) replacedBundled() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(all)), func(name string) bool {
		return !slices.ContainsFunc(all[name][:len(all[name])-1], func(loser definition) bool { return loser.layer.dir == "" })
	})
}

// entries returns the definitions that win, sorted by name, and says which they have replaced.
func (all definitions) entries(diags *diag.List) []*Entry {
	var entries []*Entry
	for _, name := range slices.Sorted(maps.Keys(all)) {
		last := len(all[name]) - 1
		winner := all[name][last]
		for _, loser := range all[name][:last] {
			mayReplace := winner.layer.extends(loser.layer) && loser.isReplaceable()
			if mayReplace && winner.files[0].parse(new(diag.List)).Get("api", "driver") != nil {
				continue // a whole resource of the layer's own, which may be older than the base's
			}
			d := diags.Warnf(winner.files[0].resourcePos(), "replaced-resource", "%s of %s is used, and that of %s is not", name, winner.layer.location, loser.layer.location)
			switch {
			case mayReplace:
				d.Hintf("to change the base's resource instead, add `overlay: true`; to have both, rename yours")
			case winner.layer.extends(loser.layer):
				d.Hintf("to use the base's, remove this file; to have both, rename yours")
			default:
				d.Hintf("the later base in `extends` wins; import with --only to leave one out")
			}
		}
		entries = append(entries, &Entry{Name: name, Digest: digest(winner.files), definition: winner})
	}
	return entries
}
