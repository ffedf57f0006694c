package terraform

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/facetgen/facet/e2e/internal/harness"
	"github.com/facetgen/facet/internal/tfshape"
	"github.com/facetgen/facet/out/aws/go/registry"
	"github.com/facetgen/facet/runtime/aws/awssim"
	"github.com/facetgen/facet/runtime/resource"
)

// shop returns the example without its first block, which the workspace supplies.
func shop(t *testing.T) string {
	text := harness.Read(t, harness.Root("examples/shop/terraform/main.tf"))
	return text[strings.Index(text, "\nresource "):]
}

var knownLater = regexp.MustCompile(`(\w+) = \(known after apply\)`)

func TestTheShop(t *testing.T) {
	underEachCLI(t, awssim.Options{Strict: true}, func(t *testing.T, a account) {
		web := func() awssim.Service { service, _ := a.sim.Service("shop", "web"); return service }
		config := shop(t)
		a.Write(config)
		for _, match := range knownLater.FindAllStringSubmatch(a.Run("plan", 0, "5 to add"), -1) {
			if name := match[1]; !isOutput(name) && !strings.Contains(config, " "+name+" ") {
				t.Errorf("%s was left out, but is known after apply", name)
			}
		}
		a.Apply(config, "5 added")

		harness.Must(t, a.sim.Scale("shop", "web", 5))
		harness.Must(t, a.sim.ScaleFleet(a.sim.Fleets()[0].ID, 1))
		a.Run("plan", 0, "desired_count = 5 -> 2", "total_target_capacity = 1 -> 3", "0 to add, 2 to change")
		a.Apply(config, "2 changed")

		released := strings.NewReplacer("nginx:1.27", "nginx:1.28", "m7g.large", "m7g.xlarge", "name = \"shop\"\n", "name = \"shop\"\ntags = { team = \"a\" }\n").Replace(config)
		a.Apply(released, "0 added, 5 changed, 0 destroyed")
		if now := web(); now.Running != 2 || !strings.HasSuffix(now.TaskDefinition, "shop-web:2") {
			t.Errorf("after the release: %+v", now)
		}
		a.Write(strings.Replace(released, "nginx:1.28", "nginx:bad-image", 1))
		a.Run("apply -auto-approve", 1, "[image-pull]")
		a.Run("plan -detailed-exitcode", 2)

		const balancer = "load_balancer {\ncontainer_name = \"web\"\ncontainer_port = 80\n" +
			"target_group_arn = \"arn:aws:elasticloadbalancing:us-east-1:123456789012:targetgroup/web/0123456789abcdef\"\n}\n"
		const read = "data \"facetaws_ecs_service\" \"read\" {\nid = facetaws_ecs_service.web.id\n}\noutput \"balancers\" {\nvalue = length(data.facetaws_ecs_service.read.load_balancer)\n}\n"
		a.Apply(strings.Replace(released, "  network_configuration {", balancer+"network_configuration {", 1)+read, "balancers = 1")
		a.Apply(released+read, "1 changed", "balancers = 0")
		a.Apply(released)

		a.writes()
		imported := a.fresh(t)
		imported.Write(importsOf(t, a))
		imported.Run("plan -generate-config-out=generated.tf", 0, "5 to import, 0 to add, 0 to change")
		imported.Run("apply -auto-approve", 0, "5 imported, 0 added, 0 changed")
		imported.Run("plan -detailed-exitcode", 0)
		if writes := a.writes(); writes != "" {
			t.Errorf("the import wrote: %s", writes)
		}

		a.Run("destroy -auto-approve", 0, "5 destroyed")
		if services, fleets := a.sim.Services(), a.sim.Fleets(); len(services)+len(fleets) > 0 {
			t.Errorf("left: %+v %+v", services, fleets)
		}
		imported.Run("apply -refresh-only -auto-approve", 0)
		if left := imported.Exec("state list").Stdout; left != "" {
			t.Errorf("still found: %s", left)
		}
	})
}

func isOutput(name string) bool {
	found := name == tfshape.ID
	for _, kind := range registry.New().Kinds {
		found = found || slices.ContainsFunc(kind.Descriptor.Outputs.Fields, func(f *resource.Field) bool { return f.NameIn(resource.Terraform) == name })
	}
	return found
}

// importsOf returns an import block for each resource of a workspace's state.
func importsOf(t *testing.T, a account) (blocks string) {
	var state struct {
		Resources []struct {
			Type, Name string
			Instances  []struct{ Attributes struct{ ID string } }
		}
	}
	harness.Must(t, json.Unmarshal([]byte(a.Exec("state pull").Stdout), &state))
	for _, r := range state.Resources {
		blocks += fmt.Sprintf("import {\nto = %s.%s\nid = %q\n}\n", r.Type, r.Name, r.Instances[0].Attributes.ID)
	}
	return blocks + "provider \"facetaws\" {}\n"
}
