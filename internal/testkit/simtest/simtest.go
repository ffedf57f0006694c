// Package simtest checks what a test has done to the AWS simulator.
package simtest

import (
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ecs"

	"github.com/facetgen/facet/internal/testkit/foldertest"
	"github.com/facetgen/facet/runtime/aws/awssim"
)

// Simulator is an [awssim.Simulator], or whatever embeds one.
type Simulator interface{ Calls() []awssim.Call }

// Writes returns the actions of the writes since the calls were reset.
func Writes(sim Simulator) (actions []string) {
	for _, call := range sim.Calls() {
		if call.Write {
			actions = append(actions, call.Action)
		}
	}
	return actions
}

// WantWrites ends the test unless [Writes] returns the given actions.
func WantWrites(t testing.TB, sim Simulator, want ...string) {
	t.Helper()
	if got, want := strings.Join(Writes(sim), " "), strings.Join(want, " "); got != want {
		t.Fatalf("the writes were %q, want %q", got, want)
	}
}

// WantNothingLeft ends the test if a resource of a bundled kind is live.
func WantNothingLeft(t testing.TB, sim *awssim.Simulator) {
	t.Helper()
	api := ecs.NewFromConfig(sim.Config())
	clusters, err := api.ListClusters(t.Context(), &ecs.ListClustersInput{})
	foldertest.Must(t, err)
	revisions, err := api.ListTaskDefinitions(t.Context(), &ecs.ListTaskDefinitionsInput{})
	foldertest.Must(t, err)
	templates, err := ec2.NewFromConfig(sim.Config()).DescribeLaunchTemplates(t.Context(), &ec2.DescribeLaunchTemplatesInput{})
	foldertest.Must(t, err)
	if len(sim.Services())+len(sim.Fleets())+len(clusters.ClusterArns)+len(revisions.TaskDefinitionArns)+len(templates.LaunchTemplates) > 0 {
		t.Fatalf("left: %v, %v, %v, %v, %d templates", sim.Services(), sim.Fleets(), clusters.ClusterArns, revisions.TaskDefinitionArns, len(templates.LaunchTemplates))
	}
}
