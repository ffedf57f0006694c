package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/facetgen/facet/generator/internal/model"
	"github.com/facetgen/facet/internal/diag"
	"github.com/facetgen/facet/internal/source"
	"github.com/facetgen/facet/runtime/resource"
)

// RefuseContradictions reports a rule that no spec can meet, alone or with those of the earlier
// rules that have the same conditions. It goes by which fields are present, not by their values.
// Rules whose conditions differ may rule out a case on purpose, as a layer's do.
func RefuseContradictions(object *model.Object, rule *source.Node, earlier []*source.Node, diags *diag.List) {
	refuse := func(at *source.Node, subject, cause string) *diag.Diagnostic {
		return diags.Errorf(at.Pos, "contradictory-rule", "no spec can meet the %s %s", subject, cause)
	}
	alone := clashes(object, rule)
	for _, c := range alone {
		refuse(c.at, "rule: it", c.cause).Hintf("drop one of the two, or make two rules that differ in `when`")
	}
	others := slices.DeleteFunc(slices.Clone(earlier), func(other *source.Node) bool { return !sameConditions(rule, other) })
	with := func(others []*source.Node) []clash { return clashes(object, append(slices.Clip(others), rule)...) }
	if len(alone) > 0 || len(others) == 0 || len(with(others)) == 0 {
		return
	}
	var culprits []string
	for i := len(others) - 1; i >= 0; i-- {
		if fewer := slices.Delete(slices.Clone(others), i, i+1); len(with(fewer)) > 0 {
			others = fewer
		} else {
			culprits = slices.Insert(culprits, 0, fmt.Sprintf("%s (%s)", others[i].Get("id"), others[i].Pos))
		}
	}
	refuse(rule, "rule together with "+strings.Join(culprits, " and ")+": the set", with(others)[0].cause).
		Hintf("drop one of the rules, or have them differ in `when`")
}

func sameConditions(a, b *source.Node) bool {
	return a.Get("when").Value().Equal(b.Get("when").Value()) && a.Get("unless").Value().Equal(b.Get("unless").Value())
}

type clash struct {
	at    *source.Node
	cause string // what follows "it": "both needs and forbids size"
}

// clashes takes the demands of rules with the same conditions as those of one.
func clashes(object *model.Object, rules ...*source.Node) []clash {
	var found []clash
	var required, forbidden []string
	for _, rule := range rules {
		required, forbidden = append(required, demanded(rule, "require", true)...), append(forbidden, demanded(rule, "forbid", false)...)
	}
	// A field is there only if the objects around it are. A demand on every item is met when there is none.
	isWithin := func(inner, outer string) bool { return inner == outer || strings.HasPrefix(inner, outer+".") }
	isRequired := func(path string) bool {
		return slices.ContainsFunc(required, func(r string) bool { return isWithin(r, path) && !strings.Contains(r[len(path):], "[*]") })
	}
	isForbidden := func(path string) bool {
		return slices.ContainsFunc(forbidden, func(f string) bool { return isWithin(path, f) })
	}

	always := rules[0].Get("when") == nil && rules[0].Get("unless") == nil
	for _, path := range forbidden {
		field := object.Field(path)
		if isRequired(path) {
			found = append(found, clash{rules[0], "both needs and forbids " + path})
		} else if always && field != nil && field.Required && !field.Type.Kind.IsCollection() { // which may be set and empty
			found = append(found, clash{rules[0], "forbids " + path + ", which is a required field"})
		}
	}
	for _, rule := range rules {
		for _, key := range []string{"exactlyOneOf", "atMostOneOf", "atLeastOneOf"} {
			choice, certain, possible := rule.Get(key), 0, 0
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
				found = append(found, clash{choice, fmt.Sprintf("needs %d of the entries of %s", certain, key)})
			} else if choice != nil && possible == 0 && key != "atMostOneOf" {
				found = append(found, clash{choice, "forbids every entry of " + key})
			}
		}
	}
	return found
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

// ForbiddenPresets returns the fields whose preset sets what a rule can forbid. No spec can leave such a field out.
func ForbiddenPresets(object *model.Object, rule *source.Node) []*model.Field {
	paths := demanded(rule, "forbid", false)
	for _, key := range []string{"exactlyOneOf", "atMostOneOf"} {
		for _, entry := range rule.Get(key).List() {
			if !entry.Is(resource.KindList) {
				paths = append(paths, entry.Text)
			}
		}
	}
	var found []*model.Field
	quiet := compiler{object: object, diags: new(diag.List)}
	for _, path := range paths {
		if rule.Get("when", path) != nil || rule.Get("unless", path) != nil {
			continue // the rule forbids only some of its values
		}
		at := quiet.resolve(object, path, rule.Pos, true)
		for i, field := range at.fields {
			if !field.Preset.IsSet() {
				continue
			}
			present := operand{at.fields[i:], at.key}.present()
			if holds, _ := present.Eval(resource.Value{}.With(field.Name, field.Preset)); holds {
				found = append(found, field)
			}
		}
	}
	return found
}
