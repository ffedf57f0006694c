package plan

import (
	"slices"

	"github.com/facetgen/facet/runtime/resource"
)

// limitKeywords are the rules of a [resource.Violation] that are about one value.
var limitKeywords = []string{
	"enum", "pattern", "minimum", "maximum", "minLength", "maxLength", "minItems", "maxItems", "minProperties", "maxProperties", "uniqueItems",
}

// Inherited returns the violations of a spec that an earlier one had too, in a target's names. The
// earlier spec was accepted, so these come from a schema that has grown stricter since, and must
// not keep anyone from managing the resource. A value that breaks a limit must also be unchanged.
func Inherited(o *resource.Object, naming resource.Naming, spec, earlier resource.Value) []resource.Violation {
	if !earlier.IsSet() {
		return nil
	}
	had := map[[2]string]bool{}
	for _, violation := range o.Validate(earlier) {
		had[[2]string{violation.Rule, violation.Path.String()}] = true
	}
	var inherited []resource.Violation
	spelled := o.ValidateIn(naming, spec) // in the same order
	for i, v := range o.Validate(spec) {
		switch {
		case !had[[2]string{v.Rule, v.Path.String()}], v.Rule == "type", v.Rule == "unknown-field":
		case !slices.Contains(limitKeywords, v.Rule), spec.At(v.Path).Equal(earlier.At(v.Path)):
			inherited = append(inherited, spelled[i])
		}
	}
	return inherited
}

// WithoutInherited returns violations without the inherited ones.
func WithoutInherited(violations, inherited []resource.Violation) []resource.Violation {
	return slices.DeleteFunc(slices.Clone(violations), func(v resource.Violation) bool {
		return slices.ContainsFunc(inherited, func(other resource.Violation) bool { return other.Rule == v.Rule && slices.Equal(other.Path, v.Path) })
	})
}

// RuleWarnings words the inherited violations of a spec, and the rules of severity warning that it breaks.
func RuleWarnings(o *resource.Object, naming resource.Naming, spec resource.Value, inherited []resource.Violation) []string {
	var warnings []string
	for _, violation := range inherited {
		warnings = append(warnings, "The spec breaks a rule that is newer than the resource, which is managed all the same: "+violation.String())
	}
	for _, violation := range o.Warnings(naming, spec) {
		warnings = append(warnings, violation.String())
	}
	return warnings
}
