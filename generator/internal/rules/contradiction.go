package rules

import (
	"slices"
	"strings"

	"github.com/facetgen/facet/internal/source"
	"github.com/facetgen/facet/runtime/resource"
)

// refuseContradictions reports a rule whose demands rule each other out by which
// fields are present. It does not compare values, or one rule with another.
func (c *compiler) refuseContradictions(node *source.Node) {
	refuse := func(at *source.Node, format string, args ...any) {
		c.diags.Errorf(at.Pos, "contradictory-rule", "no spec can meet the rule: "+format, args...).
			Hintf("drop one of the two, or make two rules that differ in `when`")
	}
	required, forbidden := demanded(node, "require", true), demanded(node, "forbid", false)
	// A field is there only if the objects around it are. A list may be there without items.
	isWithin := func(inner, outer string) bool { return inner == outer || strings.HasPrefix(inner, outer+".") }
	isRequired := func(path string) bool {
		return slices.ContainsFunc(required, func(r string) bool { return isWithin(r, path) })
	}
	isForbidden := func(path string) bool {
		return slices.ContainsFunc(forbidden, func(f string) bool { return isWithin(path, f) })
	}

	always := node.Get("when") == nil && node.Get("unless") == nil
	for _, path := range forbidden {
		field := c.object.Field(path)
		if isRequired(path) {
			refuse(node, "it both needs and forbids %s", path)
		} else if always && field != nil && field.Required && !field.Type.Kind.IsCollection() { // which may be set and empty
			refuse(node, "it forbids %s, which is a required field", path)
		}
	}
	for _, key := range []string{"exactlyOneOf", "atMostOneOf", "atLeastOneOf"} {
		choice, certain, possible := node.Get(key), 0, 0
		for _, entry := range choice.List() {
			paths := entry.Strings()
			if !entry.Is(resource.KindList) {
				paths = []string{entry.Text}
			}
			if !slices.ContainsFunc(paths, func(path string) bool { return !isRequired(path) }) {
				certain++
			}
			if !slices.ContainsFunc(paths, isForbidden) {
				possible++
			}
		}
		if certain > 1 && key != "atLeastOneOf" {
			refuse(choice, "it needs %d of the entries of %s", certain, key)
		} else if choice != nil && possible == 0 && key != "atMostOneOf" {
			refuse(choice, "it forbids every entry of %s", key)
		}
	}
}

// demanded lists the paths under key, and those that `expect` holds to the same.
func demanded(node *source.Node, key string, present bool) []string {
	paths := node.Get(key).Strings()
	for entry := range node.Get("expect").All() {
		if test := entry.Value.Get("present"); test != nil && test.Bool() == present {
			paths = append(paths, entry.Key)
		}
	}
	return paths
}
