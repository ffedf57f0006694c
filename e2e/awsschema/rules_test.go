package awsschema

import (
	"slices"
	"strings"
	"testing"

	"github.com/facetgen/facet/out/aws/go/ec2"
	"github.com/facetgen/facet/out/aws/go/ecs"
	"github.com/facetgen/facet/runtime/resource"
)

// ruleCase holds the members that break a rule, and the nearest that AWS accepts.
type ruleCase struct{ id, refused, accepted string }

func checkRules(t *testing.T, d *resource.Descriptor, base string, cases []ruleCase) {
	broken := func(members string) (ids []string) {
		// Of two members with one name, the later counts.
		for _, violation := range d.Spec.Validate(resource.MustJSON("{" + base + "," + members + "}")) {
			ids = append(ids, violation.Rule)
		}
		return ids
	}
	for _, c := range cases {
		if got := broken(c.refused); !slices.Equal(got, []string{c.id}) {
			t.Errorf("{%.200s} breaks %v, want %s alone", c.refused, got, c.id)
		}
		if got := broken(c.accepted); got != nil {
			t.Errorf("{%.200s} breaks %v", c.accepted, got)
		}
	}
	for objects := []*resource.Object{d.Spec}; len(objects) > 0; objects = objects[1:] {
		for _, rule := range objects[0].Rules {
			if !slices.ContainsFunc(cases, func(c ruleCase) bool { return c.id == rule.ID }) {
				t.Errorf("the rule %s has no case", rule.ID)
			}
		}
		for _, field := range objects[0].Fields {
			if nested := field.Type.Element().Object; nested != nil {
				objects = append(objects, nested)
			}
		}
	}
}

func TestServiceRules(t *testing.T) {
	const (
		daemon   = `"schedulingStrategy": "DAEMON", `
		external = `"deploymentController": {"type": "EXTERNAL"}`
		network  = `"networkConfiguration": {"subnets": ["a"]}`
		registry = `"serviceRegistries": {"registryArn": "a"}`
		volumes  = `"volumeConfigurations": [{"name": "a"}]`
		role     = `"iamRole": "r", `
	)
	balancer := func(target string) string {
		return `"loadBalancers": [{"containerName": "a", "containerPort": 80` + target + `}]`
	}
	classic := balancer(`, "elbName": "a"`)
	providers := func(first, second string) string {
		return `"capacityProviderStrategies": [{"capacityProvider": "a", ` + first + `}, {"capacityProvider": "b", ` + second + `}]`
	}
	early := func(members string) string {
		return `"deploymentConfiguration": {"earlySuccessCriteria": {` + members + `}}`
	}
	checkRules(t, ecs.ServiceDescriptor, `"name": "web", "taskDefinition": "web"`, []ruleCase{
		{"daemon-has-no-count", daemon + `"desiredCount": 0`, `"desiredCount": 0`},
		{"daemon-not-on-fargate", daemon + `"launchType": "FARGATE"`, daemon + `"launchType": "EC2"`},
		{"daemon-not-on-fargate", daemon + `"capacityProviderStrategies": [{"capacityProvider": "FARGATE_SPOT"}]`, daemon + `"tags": {}`},
		{"daemon-needs-ecs-controller", daemon + external, daemon + `"deploymentController": {}`},
		{"daemon-needs-ecs-controller", daemon + `"deploymentController": {"type": "CODE_DEPLOY"}`, external},
		{"daemon-has-no-volumes", daemon + volumes, volumes},
		{"task-definition-required", `"taskDefinition": null`, `"taskDefinition": null, ` + external},
		{"launch-type-or-capacity-providers", `"launchType": "EC2", ` + providers(`"weight": 1`, `"weight": 1`), `"launchType": "EC2", "capacityProviderStrategies": []`},
		{"one-provider-with-base", providers(`"base": 1, "weight": 1`, `"base": 2`), providers(`"base": 1, "weight": 1`, `"base": 0`)},
		{"one-provider-with-weight", providers(`"base": 1`, `"weight": 0`), `"capacityProviderStrategies": [{"capacityProvider": "a"}]`},
		{"platform-version-needs-fargate", `"launchType": "EC2", "platformVersion": "LATEST"`, `"platformVersion": "1.4.0"`},
		{"role-needs-load-balancer", role + `"loadBalancers": []`, role + classic},
		{"role-excludes-network-configuration", role + classic + "," + network, classic + "," + network},
		{"role-excludes-service-registries", role + classic + "," + registry, classic + "," + registry},
		{"role-excludes-external-controller", role + classic + "," + external, `"healthCheckGracePeriodSeconds": 60`},
		{"one-load-balancer-target", balancer(""), balancer(`, "targetGroupArn": "a"`)},
		{"one-load-balancer-target", balancer(`, "elbName": "a", "targetGroupArn": "a"`), classic},
		{"early-success-needs-criteria", early(`"enable": true, "healthyPercent": 100`), early(`"enable": false`)},
		{"random-has-no-field", `"orderedPlacementStrategies": [{"type": "random", "field": "host"}]`, `"orderedPlacementStrategies": [{"type": "random"}]`},
		{"member-of-needs-expression", `"placementConstraints": [{"type": "memberOf"}]`, `"placementConstraints": [{"type": "memberOf", "expression": "a"}]`},
		{"distinct-instance-has-no-expression", `"placementConstraints": [{"type": "distinctInstance", "expression": "a"}]`, `"placementConstraints": [{"type": "distinctInstance"}]`},
	})
}

func TestFleetRules(t *testing.T) {
	const instant = `"type": "instant", `
	template := func(members string) string {
		return `"launchTemplateConfig": {"launchTemplateSpecification": {"version": "1"` + members + `}}`
	}
	override := func(members string) string {
		return `"launchTemplateConfig": {"launchTemplateSpecification": {"version": "1", "launchTemplateId": "lt-1"}, "overrides": [{` + members + `}]}`
	}
	requirements := func(members string) string {
		return `"instanceRequirements": {"vcpuCount": {"min": 0}, "memoryMib": {"min": 0}` + members + `}`
	}
	rebalance := func(members string) string {
		return `"spotOptions": {"maintenanceStrategies": {"capacityRebalance": {"replacementStrategy": ` + members + `}}}`
	}
	reservations := func(members string) string {
		return instant + `"reservedCapacityOptions": {"capacityReservationTarget": {"capacityReservationIds": ["a"]` + members + `}}`
	}
	needsInstant := func(id, members string) ruleCase { return ruleCase{id, members, instant + members} }
	needsMaintain := func(id, members string) ruleCase { return ruleCase{id, `"type": "request", ` + members, members} }

	base := `"targetCapacitySpecification": {"totalTargetCapacity": 1, "defaultTargetCapacityType": "spot"}, ` + override("")
	checkRules(t, ec2.FleetDescriptor, base, []ruleCase{
		{"template-id-or-name", template(""), template(`, "launchTemplateName": "abc"`)},
		{"template-id-or-name", template(`, "launchTemplateName": "abc", "launchTemplateId": "lt-1"`), template(`, "launchTemplateId": "lt-1"`)},
		{"instance-type-or-requirements", override(`"instanceType": "a", ` + requirements("")), override(requirements(""))},
		{"zone-name-or-id", override(`"availabilityZone": "a", "availabilityZoneId": "b"`), override(`"availabilityZoneId": "b"`)},
		{"allowed-or-excluded-types", override(requirements(`, "allowedInstanceTypes": ["a"], "excludedInstanceTypes": ["b"]`)), override(requirements(`, "allowedInstanceTypes": ["a"]`))},
		{
			"one-spot-price-protection",
			override(requirements(`, "spotMaxPricePercentageOverLowestPrice": 1, "maxSpotPriceAsPercentageOfOptimalOnDemandPrice": 1`)),
			override(requirements(`, "spotMaxPricePercentageOverLowestPrice": 1`)),
		},
		{
			"pool-count-needs-lowest-price", `"spotOptions": {"allocationStrategy": "diversified", "instancePoolsToUseCount": 1}`,
			`"spotOptions": {"allocationStrategy": "lowest-price", "instancePoolsToUseCount": 2}`,
		},
		{"rebalance-needs-delay", rebalance(`"launch-before-terminate"`), rebalance(`"launch-before-terminate", "terminationDelay": 120`)},
		{"launch-has-no-delay", rebalance(`"launch", "terminationDelay": 120`), `"spotOptions": {"instancePoolsToUseCount": 2}`},
		{"reservation-ids-or-groups", reservations(`, "capacityReservationResourceGroupArns": ["b"]`), reservations("")},
		{"instant-terminates-instances", instant + `"terminateInstances": false`, instant + `"terminateInstances": true`},
		needsMaintain("maintain-only", `"excessCapacityTerminationPolicy": "termination"`),
		needsMaintain("maintain-only", rebalance(`"launch"`)),
		needsMaintain("replacing-needs-maintain", `"replaceUnhealthyInstances": true`),
		needsInstant("instant-only", `"spotOptions": {"minTargetCapacity": 1}`),
		needsInstant("instant-only", `"onDemandOptions": {"capacityReservationOptions": {"usageStrategy": "use-capacity-reservations-first"}}`),
		needsInstant("single-pool-needs-instant", `"onDemandOptions": {"singleInstanceType": true}`),
		needsInstant("image-needs-instant", override(`"imageId": "a"`)),
		needsInstant("key-needs-instant", override(`"keyName": "a"`)),
		needsInstant("profile-needs-instant", override(`"iamInstanceProfile": {"name": "a"}`)),
		needsInstant("metadata-needs-instant", override(`"metadataOptions": {"httpTokens": "required"}`)),
		needsInstant("devices-need-instant", override(`"blockDeviceMappings": [{"deviceName": "a"}]`)),
		needsInstant("override-limit", override(strings.Repeat("}, {", 300))),
	})
}
