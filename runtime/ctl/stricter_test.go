package ctl_test

import (
	"strings"
	"testing"

	"github.com/facetgen/facet/runtime/resource"
)

var longLabels = []resource.Rule{{
	ID: "long-label", Text: "The label must be long.", Field: "label",
	Holds: resource.Expr{Op: resource.OpMatch, Path: []string{"label"}, Pattern: "^.{8}"},
}}

func TestAStricterReleaseStrandsNothingOnRecord(t *testing.T) {
	s := newSafes(t, true)
	s.run("apply STATE", safe("a", "color: red"), 0, "create a")
	s.rules = longLabels
	s.run("apply STATE", safe("a", "color: blue"), 0, "update a", "warning", "long-label")
	s.run("apply STATE", safe("b", ""), 1, "", "long-label")
	s.run("apply STATE --yes", safe("a", "metal: tin"), 1, "", "long-label")
	s.run("apply STATE", safe("a", "color: [blue]"), 1, "", "must be a string")
	s.run("delete STATE --yes", safe("a", ""), 0, "delete a", "long-label")
	s.run("apply STATE", safe("a", ""), 1, "", "long-label")
}

func TestWhatBreaksANewRuleIsReadAndDeletedWithoutARecord(t *testing.T) {
	s := newSafes(t, true)
	s.run("apply", safe("a", "alarm: 'off', keys: []"), 0, "create a")
	s.rules = longLabels
	if said := s.run("get BankSafe a", "", 0, "", "long-label"); strings.Contains(said, "alarm") || strings.Contains(said, "keys") {
		t.Errorf("it prints a default or an empty list:\n%s", said)
	}
	s.run("apply", safe("a", "color: blue"), 1, "", "long-label")
	s.run("wait", safe("a", ""), 0, "", "is steady")
	s.run("delete --yes", strings.Replace(safe("a", ""), "label: a, ", "", 1), 1, "", "spec.label")
	s.run("delete --yes", safe("a", ""), 0, "delete a", "long-label")
}
