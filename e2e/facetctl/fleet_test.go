package facetctl

import (
	"fmt"
	"strings"
	"testing"
)

func fleet(template, capacityType, fields string) string {
	return fmt.Sprintf(`apiVersion: aws.kubeform.com/v1alpha1
kind: Ec2Fleet
metadata: {name: batch}
spec:
  launchTemplateConfig: [{launchTemplateSpecification: [{launchTemplateName: %s, version: "1"}]}]
  targetCapacitySpecification: [{totalTargetCapacity: 3, defaultTargetCapacityType: %s}]
  %s
`, template, capacityType, fields)
}

func TestAFailedReplacementKeepsTheOldFleetAndNamesBoth(t *testing.T) {
	for _, flags := range []string{"--yes", "--yes --no-wait"} {
		simulated(t, func(a *account) {
			a.facetctl("apply -f -", fleet("workers", "on-demand", ""), 0)
			old := a.Fleets()[0].ID
			a.writes()
			a.facetctl("apply -f - "+flags, fleet("spot-quota", "spot", ""), 1, "[spot-quota]", "exists beside "+old)
			a.expectWrites("CreateFleet")
			a.facetctl("apply -f - "+flags, fleet("workers", "on-demand", ""), 0, "unchanged: "+old)
			a.expectWrites("DeleteFleets")
		})
	}
}

func TestAFailedCreationNamesTheFleet(t *testing.T) {
	simulated(t, func(a *account) {
		a.facetctl("list Ec2Fleet", "", 0, "No Ec2Fleet was found")
		a.facetctl("apply -f -", fleet("spot-quota", "spot", ""), 1, "It was created as fleet-")
	})
}

func TestLoweringOnlyTheTotalOfWhatGetPrintsChangesNothing(t *testing.T) {
	simulated(t, func(a *account) {
		a.facetctl("apply -f -", fleet("workers", "spot", ""), 0)
		got := a.facetctl("get Ec2Fleet "+a.Fleets()[0].ID, "", 0, "spotTargetCapacity: 3")
		a.writes()
		lowered := strings.Replace(got, "totalTargetCapacity: 3", "totalTargetCapacity: 2", 1)
		a.facetctl("apply -f -", lowered, 1, "add up to 3, which is more than the totalTargetCapacity of 2")
		a.expectWrites("")
		a.facetctl("apply -f -", strings.Replace(lowered, "spotTargetCapacity: 3", "", 1), 0, "updated")
	})
}

func TestAPlanWarnsOfInstancesThatOutliveTheirFleet(t *testing.T) {
	for fields, want := range map[string]bool{"": true, "terminateInstances: true": false, "type: instant": false} {
		simulated(t, func(a *account) {
			manifest := fleet("workers", "spot", fields)
			a.facetctl("apply -f -", manifest, 0)
			for line, destroys := range map[string]bool{"delete -f -": true, "apply -f - --replace": true, "apply -f -": false} {
				if _, _, said := a.attempt(line, manifest); strings.Contains(said, "instances keep running") != (want && destroys) {
					a.t.Errorf("%s with %q:\n%s", line, fields, said)
				}
				if _, result, _ := a.attempt(line+" --format json", manifest); strings.Contains(result, "instances keep running") != (want && destroys) {
					a.t.Errorf("%s with %q:\n%s", line, fields, result)
				}
			}
		})
	}
}

func TestANewTemplateThatNothingLaunchesIsWarnedOf(t *testing.T) {
	simulated(t, func(a *account) {
		const warning = "launches nothing with the changed launch template"
		a.facetctl("apply -f -", fleet("workers", "spot", ""), 0)
		a.facetctl("apply -f -", fleet("other", "spot", ""), 0, warning)
		larger := strings.Replace(fleet("workers", "spot", ""), "totalTargetCapacity: 3", "totalTargetCapacity: 4", 1)
		if status, _, said := a.attempt("apply -f -", larger); status != 0 || strings.Contains(said, warning) {
			t.Errorf("a fleet that grows tries its template, but got status %d and %s", status, said)
		}
	})
}
