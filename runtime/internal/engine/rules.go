package engine

import (
	"github.com/facetgen/facet/runtime/internal/plan"
	"github.com/facetgen/facet/runtime/internal/record"
	"github.com/facetgen/facet/runtime/resource"
)

// Inherited returns the violations of a spec that the one on record had too; see [plan.Inherited].
func Inherited(d *resource.Descriptor, naming resource.Naming, spec resource.Value, r *record.Record) []resource.Violation {
	earlier := r.Applied
	if r.Taken > 0 && r.Taken <= len(r.Attempts) {
		earlier = r.Attempts[r.Taken-1]
	}
	if len(d.Spec.Validate(spec)) == 0 { // which spares the slow digests of secrets
		return nil
	}
	spec = d.Spec.Normalize(spec)
	return plan.Inherited(d.Spec, naming, spec, d.Spec.Normalize(r.Restore(earlier, spec)))
}

// validate refuses a spec that breaks a rule, unless the spec on record broke that rule too.
func (e *Engine) validate(req Request, r record.Record) error {
	violations := e.descriptor.Spec.Validate(req.Spec)
	if len(violations) == 0 {
		return nil
	}
	if !r.Applied.IsSet() && req.ID != "" {
		r.Applied = req.Previous
	}
	violations = plan.WithoutInherited(violations, Inherited(e.descriptor, resource.Canonical, req.Spec, &r))
	if len(violations) > 0 {
		return &resource.ValidationError{Resource: e.descriptor.Name, Violations: violations}
	}
	return nil
}

func (e *Engine) ruleWarnings(req Request, r *record.Record) []string {
	if !req.WarnOfRules || !req.Op.writesSpec() {
		return nil
	}
	return plan.RuleWarnings(e.descriptor.Spec, req.Naming, req.Spec, Inherited(e.descriptor, req.Naming, req.Spec, r))
}

// normalizeSpec returns a spec as the engine works with it: normalised, and with its presets.
func (e *Engine) normalizeSpec(spec resource.Value) resource.Value {
	return e.descriptor.Spec.Normalize(plan.WithPresets(e.descriptor.Spec, spec))
}
