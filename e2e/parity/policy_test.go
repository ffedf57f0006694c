package parity

import (
	"slices"
	"testing"

	"github.com/facetgen/facet/e2e/internal/harness"
	"github.com/facetgen/facet/internal/testkit/specgen"
	"github.com/facetgen/facet/runtime/resource"
)

var policy = harness.Root("golden", "testdata", "schemas", "policy")

// checkPolicy holds the other validators to the verdicts on keys of maps, patterns, comparisons,
// presets, warnings and rules of provider.yaml.
func checkPolicy(t *testing.T, out string, suites []suite) {
	comparisons := []string{"size-order", "time-order", "two-sites", "hook-order"}
	alone := map[string]bool{}
	for _, s := range suites {
		s.agreeWithFacetValidate(t, policy)
		others := s
		others.Cases = slices.DeleteFunc(slices.Clone(s.Cases), func(c specgen.Case) bool {
			if len(c.Violations) == 1 {
				alone[s.Kind+" "+c.Violations[0].Rule] = true
			}
			return slices.ContainsFunc(c.Violations, func(v resource.Violation) bool { return slices.Contains(comparisons, v.Rule) })
		})
		others.agreeWithJSONSchema(t, out)
	}
	wanted := []string{"StoreQueue has-team", "StoreQueue team-name"}
	for _, id := range append(comparisons, "has-team", "team-name", "plain-name", "few-cores", "cold-is-limited", "note-big-steps", "no-debug-hook") {
		wanted = append(wanted, "ComputePool "+id)
	}
	for _, rule := range wanted {
		if !alone[rule] {
			t.Errorf("no spec breaks %s alone", rule)
		}
	}
}

func TestAnUpdateCannotBeginToBreakARule(t *testing.T) {
	installCRDsOf(t, policy)
	spec := resource.MustJSON(`{"providerRef": {"name": "cloud"}, "tags": {"team": "a"}, "maxSize": 3, "hooks": [{"low": 1, "high": 2}]}`)
	s := suite{"policy.kubeform.com/v1alpha1", "ComputePool", []specgen.Case{{Manifest: spec}}}
	for rule, edit := range map[string]string{
		"has-team": `{"tags": {}}`, "team-name": `{"tags": {"team": "z"}}`, "size-order": `{"minSize": 4}`,
		"hook-order": `{"hooks": [{"low": 3, "high": 2}]}`, "two-sites": `{"primary": "west"}`,
	} {
		if err := update(t, s.manifest(t, 0), resource.MustJSON(edit)); err == nil {
			t.Errorf("%s was accepted", edit)
		} else {
			harness.WantText(t, err.Error(), "["+rule+"]")
		}
	}
}
