package terraform

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/facetgen/facet/e2e/internal/harness"
	"github.com/facetgen/facet/e2e/internal/tftest"
	"github.com/facetgen/facet/runtime/aws/awssim"
)

func TestValidateNamesTheAttribute(t *testing.T) {
	underEachCLI(t, awssim.Options{}, func(t *testing.T, a account) {
		for arguments, want := range map[string]struct {
			line int
			says string
		}{
			`network_configuration {; subnets = ["a"]; security_group = ["b"];}`: {7, `Did you mean "security_groups"?`},
			`desired_count = -1`: {5, "desired_count: must be at least 0"},
			`scheduling_strategy = "DAEMON"; desired_count = 2`:                {6, "scheduling_strategy"},
			`ordered_placement_strategy {; field = "cpu"; type = "tightest";}`: {7, "ordered_placement_strategy[0].type: must be one of"},
			`timeouts {; create = "soon";}`:                                    {1, `must be a time such as "30m"`},
		} {
			found := a.Errors(service(`task_definition = "web:1";` + arguments))
			if len(found) != 1 || found[0].Range.Start.Line != want.line || !strings.Contains(found[0].Summary+found[0].Detail, want.says) {
				t.Errorf("%s: got %+v, want %+v", arguments, found, want)
			}
		}
	})
}

func TestABadImageFailsWithItsCauseAndStaysInThePlan(t *testing.T) {
	underEachCLI(t, awssim.Options{}, func(t *testing.T, a account) {
		good, bad := service(`desired_count = 2; task_definition = "web:1"`), service(`desired_count = 2; task_definition = "bad-image:1"`)
		a.Write(bad)
		a.Run("apply -auto-approve", 1, "[image-pull]", "CannotPullContainerError", "Fix:")
		a.Run("plan -detailed-exitcode", 2, "1 to add")
		if left := a.sim.Services(); len(left) > 0 {
			t.Errorf("left behind: %+v", left)
		}
		a.Apply(good, "1 added, 0 changed, 0 destroyed")

		a.Write(bad)
		a.Run("apply -auto-approve", 1, "[image-pull]", "CannotPullContainerError", "Fix:")
		a.Run("plan -detailed-exitcode", 2, "1 to change")
		a.Apply(good, "1 changed")
		if web := a.web(); !web.Steady || !strings.HasSuffix(web.TaskDefinition, "/web:1") {
			t.Errorf("after the revert: %+v", web)
		}
	})
}

func TestAReplacementIsShownAndADoomedOneRefused(t *testing.T) {
	underEachCLI(t, awssim.Options{}, func(t *testing.T, a account) {
		a.Apply(service(`task_definition = "web:1"; launch_type = "EC2"`))
		harness.Must(t, a.sim.Scale("prod", "web", 12))
		a.Run("plan -detailed-exitcode", 0)
		a.Write(service(`task_definition = "web:1"; launch_type = "FARGATE"`))
		a.Run("plan", 1, "network_configuration")
		a.Write(service(`task_definition = "web:1"; launch_type = "FARGATE"; network_configuration { subnets = ["subnet-1"] }`))
		a.Run("apply -auto-approve", 0, `"EC2" -> "FARGATE" # forces replacement`)
		replaced := a.web()
		a.Run("apply -auto-approve -replace=facetaws_ecs_service.web", 0, "1 added, 0 changed, 1 destroyed")
		if replaced.Running != 12 || a.web().Running != 12 {
			t.Errorf("the count was not carried over: %+v, and then %+v", replaced, a.web())
		}
		a.Run("plan -detailed-exitcode", 0)
		a.Write(strings.Replace(service(`task_definition = "web:1"`), `name = "web"`, `name = "web2"`, 1))
		a.Run("plan", 0, "loses desired_count, which is 12")
	})
}

func TestAForcedReplacementWarnsOfWhatItLoses(t *testing.T) {
	underEachCLI(t, awssim.Options{}, func(t *testing.T, a account) {
		for _, createsFirst := range []string{"false", "true"} {
			a.Apply(`resource "facetaws_ec2_fleet" "workers" {
  terminate_instances = true
  launch_template_config {
    launch_template_specification {
      launch_template_name = "workers"
      version              = "1"
    }
  }
  target_capacity_specification {
    default_target_capacity_type = "spot"
    total_target_capacity        = 2
  }
  lifecycle { create_before_destroy = ` + createsFirst + ` }
}
`)
			fleets := a.sim.Fleets()
			_, err := ec2.NewFromConfig(a.sim.Config()).ModifyFleet(t.Context(), &ec2.ModifyFleetInput{
				FleetId: &fleets[slices.IndexFunc(fleets, func(f awssim.Fleet) bool { return f.State == "active" })].ID, Context: new("by-hand"),
				TargetCapacitySpecification: &types.TargetCapacitySpecificationRequest{TotalTargetCapacity: new(int32(2))},
			})
			harness.Must(t, err)
			said := a.Run("apply -auto-approve -replace=facetaws_ec2_fleet.workers", 0, "1 added, 0 changed, 1 destroyed", `it has lost context, which was "by-hand"`)
			if strings.Count(said, "has lost") != 1 {
				t.Errorf("only one value was lost, but it says %s", said)
			}
		}
	})
}

func TestAFailedSuccessorLeavesItsPredecessorInPlace(t *testing.T) {
	underEachCLI(t, awssim.Options{}, func(t *testing.T, a account) {
		named := func(name, release string) string {
			return strings.Replace(service(`task_definition = "`+release+`"; desired_count = 2; lifecycle { create_before_destroy = true }`), `name = "web"`, `name = "`+name+`"`, 1)
		}
		a.Apply(named("web", "web:1"))
		a.Write(named("web2", "bad-image:1"))
		a.Run("apply -auto-approve", 1, "[image-pull]", "prod/web2 has failed, so it was deleted again")
		a.Apply(named("web", "web:1"), "0 added, 0 changed, 0 destroyed")
		a.Apply(named("web2", "web:2"), "1 added, 0 changed, 1 destroyed")
		if left := a.sim.Services(); len(left) != 1 || left[0].Name != "web2" || left[0].Running != 2 {
			t.Errorf("got %+v", left)
		}
	})
}

func TestAnApplyWritesOnlyWhatItsPlanShowed(t *testing.T) {
	underEachCLI(t, awssim.Options{}, func(t *testing.T, a account) {
		const ignoring = `task_definition = "web:1"; desired_count = 2; lifecycle { ignore_changes = [desired_count, task_definition, launch_type] };`
		a.Apply(service(ignoring + `launch_type = "EC2"`))
		harness.Must(t, a.sim.Scale("prod", "web", 12))
		harness.Must(t, a.sim.Deploy("prod", "web", "pipeline:7"))
		a.Write(service(ignoring + `launch_type = "EXTERNAL"; tags = { team = "a" }`))
		a.Run("plan -out=saved", 0, "0 to add, 1 to change")
		harness.Must(t, a.sim.Scale("prod", "web", 14))
		a.Run("apply saved", 0)
		a.Run("plan -detailed-exitcode", 0)
		if web := a.web(); web.Desired != 14 || !strings.HasSuffix(web.TaskDefinition, "pipeline:7") || web.Tags["team"] != "a" {
			t.Errorf("got %+v", web)
		}
	})
}

func TestDefaultTagsTimeoutsAndTheDataSource(t *testing.T) {
	underEachCLI(t, awssim.Options{}, func(t *testing.T, a account) {
		config := func(team string) string {
			return "provider \"facetaws\" {\ndefault_tags = { team = \"" + team + "\" }\n}\n" + service(`task_definition = "web:1"; desired_count = 1; tags = { app = "shop" }`) +
				"data \"facetaws_ecs_service\" \"read\" {\nid = facetaws_ecs_service.web.id\n}\noutput \"count\" {\nvalue = data.facetaws_ecs_service.read.desired_count\n}\n" +
				"output \"team\" {\nvalue = facetaws_ecs_service.web.tags_all.team\n}\n"
		}
		a.Apply(config("red"), "count = 1")
		a.Apply(config("blue"), "1 changed", `team = "blue"`)
		if web := a.web(); web.Tags["team"] != "blue" || web.Tags["app"] != "shop" || web.Deployments != 1 {
			t.Errorf("got %+v", web)
		}
		a.Write(service(`task_definition = "web:2"; timeouts { update = "1ms" }`))
		a.Run("apply -auto-approve", 1, "1ms")
	})
}

func TestAnotherAccountIsRefused(t *testing.T) {
	underEachCLI(t, awssim.Options{}, func(t *testing.T, a account) {
		a.Apply(service(`task_definition = "web:1"`))
		other := a.fresh(t)
		other.Env = append(other.Env, "AWS_ACCESS_KEY_ID=210987654321")
		other.Apply(service(`task_definition = "web:1"`))
		a.writes()
		a.Env = append(a.Env, "AWS_ACCESS_KEY_ID=210987654321")
		a.Run("destroy -auto-approve", 1, "123456789012", "210987654321")
		if theirs, _ := a.sim.InAccount("210987654321").Service("prod", "web"); theirs.Status != "ACTIVE" {
			t.Errorf("the other account's service: %+v", theirs)
		}
	})
}

// testdata/version1.tfstate is what users have stored, so it must never be changed.
func TestTheFirstStateOpens(t *testing.T) {
	underEachCLI(t, awssim.Options{}, func(t *testing.T, a account) {
		harness.Write(t, filepath.Join(a.Dir, "terraform.tfstate"), harness.Read(t, "testdata/version1.tfstate"))
		a.Write(service(`task_definition = "web:1"; desired_count = 2`))
		if a.CLI == "terraform" {
			a.Run("state replace-provider -auto-approve registry.opentofu.org/facetgen/facetaws facetgen/facetaws", 0)
		}
		a.Run("plan -refresh=false -detailed-exitcode", 0)
		a.Write(service(`task_definition = "web:1"; desired_count = 3`))
		a.Run("plan -refresh=false", 0, "desired_count = 2 -> 3")
	})
}

func TestEveryExampleValidatesAndIsFormatted(t *testing.T) {
	t.Parallel()
	config := tftest.Examples(t, harness.Root("out/aws/docs/*/*/terraform.md"), harness.Root("out/aws/terraform/docs/*/*.md"))
	for _, cli := range tftest.CLIs {
		w := tftest.New(t, cli, harness.Command(t, program))
		if found := w.Errors(config); len(found) > 0 {
			t.Errorf("%s: %+v", cli, found)
		}
		w.Run("fmt -check -diff", 0)
	}
}
