package pulumi_test

import (
	"strings"
	"testing"

	"github.com/facetgen/facet/runtime/aws/awssim"
)

func TestProviderConfiguration(t *testing.T) {
	program := fleet + `    options: {provider: "${cloud}"}
  cloud:
    type: pulumi:providers:facet-aws
    properties:
      region: eu-west-1
      endpoint: ENDPOINT
      accessKey: first-key
      secretKey: first-hidden
      defaultTags: {cost: a1}
`
	stack, sim := start(t, awssim.Instant, "")
	stack.Env = append(stack.Env, "AWS_ENDPOINT_URL=http://127.0.0.1:1")
	program = edit(t, program, "ENDPOINT", sim.URL)
	output := stack.Deploy(program, "--diff")
	created := only(t, sim.Fleets())
	if created.Region != "eu-west-1" || created.Tags["cost"] != "a1" || sim.Calls()[0].AccessKey != "first-key" {
		t.Fatalf("created %+v with %+v", created, sim.Calls()[0])
	}
	if all := output + stack.Run("stack", "export"); strings.Contains(all, "first-hidden") {
		t.Errorf("the secret key shows:\n%s", all)
	}

	sim.ResetCalls()
	program = edit(t, program, "first-key", "second-key", "first-hidden", "second-hidden", "cost: a1", "cost: b2")
	stack.Deploy(program)
	if got := only(t, sim.Fleets()); got.ID != created.ID || got.Tags["cost"] != "b2" || sim.Calls()[0].AccessKey != "second-key" {
		t.Fatalf("after rotating the keys: %+v, by %+v", got, sim.Calls()[0])
	}

	sim.ResetCalls()
	stack.Deploy(edit(t, program, "region: eu-west-1", "region: us-west-2\n      assumeRole: {roleArn: \"arn:aws:iam::123456789012:role/deploy\"}"))
	if got := only(t, sim.Fleets()); got.ID == created.ID || got.Region != "us-west-2" || sim.Count("AssumeRole") == 0 {
		t.Errorf("after changing the region: %+v, with %d roles assumed", got, sim.Count("AssumeRole"))
	}
}

func TestRegionFromTheEnvironmentIsKeptInTheStack(t *testing.T) {
	stack, sim := start(t, awssim.Instant, fleet)
	stack.Up()
	id := only(t, sim.Fleets()).ID

	stack.Env = append(stack.Env, "AWS_REGION=eu-west-1")
	stack.Refresh()
	if stack.Resource("workers").ID != id {
		t.Fatal("a refresh under another region lost the fleet")
	}
	// Writing down the region that was in force changes nothing.
	stack.Run("config", "set", "facet-aws:region", "us-east-1")
	stack.Run("config", "set", "--path", "facet-aws:defaultTags.cost", "a1")
	stack.Up()
	if got := only(t, sim.Fleets()); got.ID != id || got.Tags["cost"] != "a1" {
		t.Errorf("with the stack's configuration: %+v", got)
	}
}

func TestSecretInputsStaySecret(t *testing.T) {
	stack, sim := start(t, awssim.Instant, edit(t, service, "{team: shop}", "{team: {fn::secret: hush-1}}"))
	output := stack.Up("--diff")
	if got := only(t, sim.Services()).Tags["team"]; got != "hush-1" {
		t.Fatalf("the cloud got %q", got)
	}
	output += stack.Deploy(edit(t, service, "{team: shop}", "{team: {fn::secret: hush-2}}"), "--diff") + stack.Refresh() + stack.Run("stack", "export")
	if strings.Contains(output, "hush-") {
		t.Errorf("the secret shows:\n%s", output)
	}
	stack.ExpectNoChanges()
}
