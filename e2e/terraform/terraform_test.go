// Package terraform runs the provider under the real tofu and terraform, against the simulator.
package terraform

import (
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/facetgen/facet/e2e/internal/harness"
	"github.com/facetgen/facet/e2e/internal/tftest"
	"github.com/facetgen/facet/internal/testkit/simtest"
	"github.com/facetgen/facet/runtime/aws/awssim"
)

const program = "terraform-provider-facetaws"

// account is a workspace with a simulator of its own.
type account struct {
	*tftest.Workspace
	sim *awssim.Simulator
}

func simulator(t testing.TB, options awssim.Options) (sim *awssim.Simulator, env string) {
	options.Speed = 2000
	sim = awssim.New(options)
	server := httptest.NewServer(sim)
	t.Cleanup(server.Close)
	return sim, "AWS_ENDPOINT_URL=" + server.URL
}

func underEachCLI(t *testing.T, options awssim.Options, test func(t *testing.T, a account)) {
	t.Parallel()
	for _, cli := range harness.ByTier(tftest.CLIs[:1], tftest.CLIs) {
		t.Run(cli, func(t *testing.T) {
			t.Parallel()
			sim, env := simulator(t, options)
			test(t, account{tftest.New(t, cli, harness.Command(t, program), env), sim})
		})
	}
}

func (a account) web() awssim.Service {
	service, _ := a.sim.Service("prod", "web")
	return service
}

// writes returns the simulator's writes since it was last called.
func (a account) writes() string {
	defer a.sim.ResetCalls()
	return strings.Join(simtest.Writes(a.sim), " ")
}

// fresh returns a workspace with no state, in the same account.
func (a account) fresh(t *testing.T) account {
	return account{tftest.New(t, a.CLI, harness.Command(t, program), a.Env[0]), a.sim}
}

func service(arguments string) string {
	return "resource \"facetaws_ecs_service\" \"web\" {\nname = \"web\"\ncluster = \"prod\"\n" + strings.ReplaceAll(arguments, ";", "\n") + "\n}\n"
}
