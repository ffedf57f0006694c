package loader

import (
	"slices"

	"github.com/facetgen/facet/generator/internal/loader/rules"
	"github.com/facetgen/facet/generator/internal/model"
	"github.com/facetgen/facet/internal/diag"
	"github.com/facetgen/facet/internal/source"
	"github.com/facetgen/facet/runtime/resource"
)

// sharedRules returns the rules of provider.yaml, after the checks that need no resource.
func sharedRules(settings *source.Node, diags *diag.List) []*source.Node {
	var shared []*source.Node
	seen := map[string]diag.Pos{}
	for _, rule := range settings.Get("rules").List() {
		id := rule.Get("id").String()
		if first, ok := seen[id]; ok {
			diags.Errorf(rule.Pos, "duplicate-rule", "the rule %s is already defined at %s", id, first).Hintf("give it another id")
		} else if !reportsRemoval(rule, "id", diags) {
			shared, seen[id] = append(shared, rule), rule.Pos
		}
	}
	return shared
}

// withShared returns a resource's rules, and then those of provider.yaml. A rule of the resource
// takes the place of a shared one with its id, or removes it.
func withShared(own *source.Node, shared []*source.Node) *source.Node {
	if len(shared) == 0 {
		return own
	}
	items := slices.Clone(own.List())
	for _, rule := range shared {
		i := slices.IndexFunc(items, func(item *source.Node) bool { return item.Get("id").String() == rule.Get("id").String() })
		if i < 0 {
			items = append(items, rule)
		} else if items[i].Get("remove").Bool() {
			items = slices.Delete(items, i, i+1)
		}
	}
	return &source.Node{Kind: resource.KindList, Items: items}
}

// leaveOut handles a rule of provider.yaml that does not compile for this resource.
func (b *builder) leaveOut(rule *model.Rule, found diag.List) {
	has := func(ids ...string) bool {
		return slices.ContainsFunc(found, func(d diag.Diagnostic) bool { return slices.Contains(ids, d.ID) })
	}
	switch {
	case has("unknown-path"): // the resource lacks one of its fields
	case has("empty-rule", "bad-pattern"): // it is wrong for any resource
		*b.diags = append(*b.diags, found...)
	default:
		b.diags.Warnf(b.roots[0].Pos, "rule-left-out", "the rule %s of %s does not fit this resource and is left out (%s)", rule.ID, rule.Pos, found[0].Message).
			Hintf("under the resource's `rules`, write another with that id, or drop it with {id: %s, remove: true}", rule.ID)
	}
}

// SharedRules lists the ids of the rules that a resource has from provider.yaml.
func SharedRules(r *model.Resource) []string {
	var ids []string
	for _, rule := range r.Spec.Rules {
		if rule.Shared {
			ids = append(ids, rule.ID)
		}
	}
	return ids
}

// UnusedRules warns of each rule of provider.yaml that is not among those of all resources, as a misspelt path would cause.
func (s *Schema) UnusedRules(used []string) diag.List {
	var diags diag.List
	for _, rule := range s.shared {
		if id := rule.Get("id").String(); !slices.Contains(used, id) {
			diags.Warnf(rule.Pos, "unused-rule", "the rule %s holds for no resource", id).
				Hintf("check its paths: a resource must have every field that the rule names")
		}
	}
	return diags
}

func (b *builder) warnOfForbiddenPresets(o *model.Object, rule *source.Node) {
	for _, field := range rules.ForbiddenPresets(o, rule) {
		b.diags.Warnf(b.presetAt[field], "forbidden-preset", "the preset always sets %s, which the rule %s (%s) can forbid", field.Name, rule.Get("id").String(), rule.Pos).
			Hintf("every spec in which the rule forbids it is refused; remove the preset, unless you want that")
	}
}

// checkPreset refuses a preset where it could not be sent, or would never be.
func checkPreset(r *model.Resource, field *model.Field, diags *diag.List) {
	refuse := func(what, hint string) {
		diags.Errorf(field.Pos, "misplaced-key", "%s has a preset, but %s", field.Name, what).Hintf("%s", hint)
	}
	switch object := field.Type.Element().Object; {
	case !field.Preset.IsSet():
	case field.Owner == r.Outputs || !field.Owner.InSpec:
		refuse("is an output", "remove it")
	case field.Required || field.AutoName:
		refuse("is never unset", "take out `required` and `autoName`; a layer does so with false")
	case field.Sensitive:
		refuse("is sensitive, and a preset is compiled into every program", "remove it")
	case object != nil && object.Recursive:
		refuse("its type contains itself", "give presets to the scalars inside it")
	}
}
