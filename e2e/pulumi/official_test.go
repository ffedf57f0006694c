package pulumi_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/facetgen/facet/e2e/internal/harness"
	"github.com/facetgen/facet/e2e/internal/manual"
	"github.com/facetgen/facet/internal/testkit/simtest"
	"github.com/facetgen/facet/out/aws/go/ec2"
	"github.com/facetgen/facet/out/aws/go/ecs"
	"github.com/facetgen/facet/runtime/aws/awssim"
	"github.com/facetgen/facet/runtime/resource"
)

func TestLookUpByID(t *testing.T) {
	program := `variables:
  web:
    fn::invoke: {function: "facet-aws:ecs/getService:getService", arguments: {id: prod/web}}
  workers:
    fn::invoke: {function: "facet-aws:ec2/getFleet:getFleet", arguments: {id: FLEET}}
outputs:
  found: ${web.id} ${web.arn} ${web.desiredCount} ${web.tagsAll.team} ${workers.targetCapacitySpecification.totalTargetCapacity}
`
	stack, sim := start(t, awssim.Instant, "")
	program = edit(t, program, "FLEET", createElsewhere(t, sim))
	harness.WantText(t, stack.Deploy(program), "prod/web "+only(t, sim.Services()).ARN+" 2 shop 5")
	for id, want := range map[string]string{"prod/absent": "not found", "arn:aws:ecs:us-east-1:" + otherAccount + ":service/prod/web": homeAccount} {
		stack.Write(edit(t, program, "prod/web", `"`+id+`"`))
		harness.WantText(t, stack.Fail("preview"), want)
	}
	simtest.WantWrites(t, sim)
}

func TestAProgramForTheOfficialProvider(t *testing.T) {
	program := service + `      forceNewDeployment: true
      forceDelete: true
      triggers: {redeployment: first}
outputs:
  cost: cost is ${web.tagsAll.cost}
`
	stack, sim := start(t, awssim.Instant, program)
	stack.Run("config", "set", "aws:region", "eu-west-1")
	stack.Run("config", "set", "--path", "facet-aws:defaultTags.cost", "a1")
	const warning = "The stack sets aws:region, which this provider does not read. Set facet-aws:region too."
	harness.WantText(t, stack.Up(), "cost is a1", warning)
	stack.Refresh()
	stack.ExpectNoChanges()

	stack.Run("config", "set", "facet-aws:region", "us-east-1")
	sim.ResetCalls()
	before := fmt.Sprint(stack.Resource("web").Outputs["triggers"])
	stack.Write(edit(t, program, "first", "second"))
	if output := stack.Up(); strings.Contains(output, warning) || strings.Join(simtest.Writes(sim), " ") != "UpdateService" {
		t.Errorf("a change to %s wrote %v:\n%s", before, simtest.Writes(sim), output)
	}
	stack.ExpectNoChanges()
	stack.Destroy()
	wantEmpty(t, sim)
}

// block is a part of the schema of Terraform's AWS provider, from which Pulumi's official package is made.
type block struct {
	Attributes map[string]struct{ Type json.RawMessage }
	BlockTypes map[string]struct {
		Block    block
		MaxItems int `json:"max_items"`
	} `json:"block_types"`
}

// bridged returns the name that Pulumi's bridge gives a member: in camel case, and in the plural for a list or a set.
func bridged(name string, many bool) string {
	words := strings.Split(name, "_")
	for i := 1; i < len(words); i++ {
		words[i] = strings.ToUpper(words[i][:1]) + words[i][1:]
	}
	switch name = strings.Join(words, ""); {
	case !many || strings.HasSuffix(name, "s"):
		return name
	case strings.HasSuffix(name, "y"):
		return strings.TrimSuffix(name, "y") + "ies"
	default:
		return name + "s"
	}
}

// differences lists the members of a block that a program cannot keep as they are.
func differences(b block, fields []*resource.Field, at string) (found []string) {
	for _, name := range slices.Sorted(slices.Values(slices.Concat(slices.Collect(maps.Keys(b.Attributes)), slices.Collect(maps.Keys(b.BlockTypes))))) {
		nested, isBlock := b.BlockTypes[name]
		kind := strings.Join(strings.Fields(string(b.Attributes[name].Type)), "")
		many := isBlock && nested.MaxItems != 1 || strings.HasPrefix(kind, `["list"`) || strings.HasPrefix(kind, `["set"`)
		theirs := bridged(name, many)
		i := slices.IndexFunc(fields, func(f *resource.Field) bool { return f.NameIn(resource.Pulumi) == theirs })
		if i < 0 {
			i = slices.IndexFunc(fields, func(f *resource.Field) bool { return f.NameIn(resource.Terraform) == name })
		}
		if i < 0 {
			// The provider adds tagsAll, and Pulumi has its own ways for the other two.
			if strings.Count(at, ".") > 1 || !slices.Contains([]string{"id", "timeouts", "tags_all"}, name) {
				found = append(found, at+theirs+": missing")
			}
			continue
		}
		field := fields[i]
		var notes []string
		if ours := field.NameIn(resource.Pulumi); ours != theirs {
			notes = append(notes, "called "+ours)
		}
		switch isList := field.Type.Kind == resource.TypeList || field.Type.Kind == resource.TypeSet; {
		case isList != many:
			notes = append(notes, map[bool]string{true: "a list", false: "no list"}[isList])
		case kind == `"string"` && field.Type.Kind != resource.TypeString && field.Type.Kind != resource.TypeTimestamp:
			notes = append(notes, "of the type "+field.Type.Kind.String()+", not text")
		}
		if len(notes) > 0 {
			found = append(found, at+theirs+": "+strings.Join(notes, ", "))
		}
		if inner := field.Type.Element().Object; isBlock && inner != nil {
			found = append(found, differences(nested.Block, inner.Fields, at+theirs+".")...)
		}
	}
	return found
}

func TestTheManualListsEachDifferenceFromTheOfficialProvider(t *testing.T) {
	var found []string
	for _, kind := range []struct {
		file, name string
		*resource.Descriptor
	}{{"aws_ecs_service", "Service", ecs.ServiceDescriptor}, {"aws_ec2_fleet", "Fleet", ec2.FleetDescriptor}} {
		var file struct{ Block block }
		harness.Must(t, json.Unmarshal([]byte(harness.Read(t, harness.Corpus(t, "terraform", kind.file+".json"))), &file))
		found = append(found, differences(file.Block, slices.Concat(kind.Spec.Fields, kind.Outputs.Fields), kind.name+".")...)
	}
	if got := strings.Join(found, "\n") + "\n"; got != manual.Block(t, "reference/pulumi.md", "Service.region: missing") {
		t.Errorf("the differences are:\n%s", got)
	}
}
