package loader

import (
	"bytes"
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/facetgen/facet/generator/internal/model/names"
	"github.com/facetgen/facet/generator/internal/parallel"
	"github.com/facetgen/facet/internal/diag"
)

// leaveOutClashing leaves out each replaceable resource that needs a name, such as a kind or a Go
// type, which a resource of a layer above it has. That layer may be older, and must still load.
func (s *Schema) leaveOutClashing(diags *diag.List) {
	var leftOut []*Entry
	for _, base := range s.Entries {
		// A resource that a layer changes with `overlay` is wanted, so a clash with it stays an error.
		if len(base.files) > 1 || !base.layer.isExtended || !base.mayBeReplaceable() {
			continue
		}
		rivals := slices.DeleteFunc(slices.Clone(s.Entries), func(e *Entry) bool { return !e.mayClashWith(base) })
		if len(rivals) > 0 && base.isReplaceable() && s.warnOfClash(base, rivals, diags) {
			leftOut, s.replaced = append(leftOut, base), append(s.replaced, base.Name)
		}
	}
	s.Entries = slices.DeleteFunc(s.Entries, func(e *Entry) bool { return slices.Contains(leftOut, e) })
}

// mayClashWith spares most resources from being loaded. Every generated name starts with its
// resource's name, or in Go with New and that. So to clash, two resources need names of which one
// starts the other, or an override, which has to spell out the module of base.
func (e *Entry) mayClashWith(base *Entry) bool {
	if !e.topLayer.extends(base.layer) {
		return false
	}
	if shareAStem(e.Name, base.Name) || shareAStem(strings.Replace(e.Name, ".New", ".", 1), base.Name) {
		return true
	}
	module, _, _ := strings.Cut(base.Name, ".")
	own := e.files
	if e.layer == base.layer {
		own = own[1:]
	}
	return slices.ContainsFunc(own, func(f file) bool {
		if !bytes.Contains(bytes.ToLower(f.data), []byte(module)) {
			return false
		}
		node := f.parse(new(diag.List))
		return cmp.Or(node.Get("go"), node.Get("kubeform"), node.Get("pulumi")) != nil
	})
}

// shareAStem ignores case, the dot, and a last y, which a plural changes.
func shareAStem(a, b string) bool {
	stem := func(name string) string {
		return strings.TrimSuffix(strings.ToLower(strings.Replace(name, ".", "", 1)), "y")
	}
	return strings.HasPrefix(stem(a), stem(b)) || strings.HasPrefix(stem(b), stem(a))
}

// warnOfClash reports whether one of the rivals takes a name of base.
func (s *Schema) warnOfClash(base *Entry, rivals []*Entry, diags *diag.List) bool {
	entries := append([]*Entry{base}, rivals...)
	claims := make([]names.Claims, len(entries))
	_ = parallel.Each(context.Background(), len(entries), func(i int) error {
		if r, _ := s.Load(entries[i]); r != nil {
			claims[i] = names.ClaimsOf(r)
		}
		return nil // a resource's errors are reported when it is loaded for use
	})
	for _, clash := range names.Clashes(claims) {
		own, other := clash.First, clash.Second
		if other.Index == 0 {
			own, other = other, own
		}
		if own.Index != 0 {
			continue
		}
		rival := entries[other.Index]
		diags.Warnf(rival.files[len(rival.files)-1].resourcePos(), "replaced-resource", "%s of %s is left out, because its %s %s clashes with %s of %s",
			base.Name, base.layer.location, clash.Table, own.Name, other.Name, rival.Name).
			Hintf("to have both, rename %s, or give %s other names in a file with `resource: %[2]s` and `overlay: true`", rival.Name, base.Name)
		return true
	}
	return false
}
