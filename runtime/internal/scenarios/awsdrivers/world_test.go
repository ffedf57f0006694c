// Package awsdrivers holds the generated ECS and EC2 drivers to their abilities, against the
// simulator and against answers recorded from AWS.
package awsdrivers

import (
	"strings"
	"testing"
	"testing/synctest"

	"github.com/facetgen/facet/internal/testkit/foldertest"
	"github.com/facetgen/facet/internal/testkit/simtest"
	"github.com/facetgen/facet/out/aws/go/ec2"
	"github.com/facetgen/facet/out/aws/go/ecs"
	"github.com/facetgen/facet/runtime/aws/awssim"
	"github.com/facetgen/facet/runtime/internal/ability"
	"github.com/facetgen/facet/runtime/internal/engine"
	"github.com/facetgen/facet/runtime/lifecycle"
	"github.com/facetgen/facet/runtime/resource"
)

const (
	homeAccount  = "123456789012"
	otherAccount = "210987654321"
	owner        = "test"
	webID        = "prod/web"
)

// world is a simulator and the drivers on it.
type world struct {
	*testing.T
	*awssim.Simulator
	services, fleets lifecycle.Driver
}

func inWorld(t *testing.T, opts awssim.Options, test func(w *world)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		sim := awssim.New(opts)
		test(&world{T: t, Simulator: sim, services: ecs.NewServiceDriver(sim.Config()), fleets: ec2.NewFleetDriver(sim.Config())})
	})
}

func (w *world) must(err error) {
	w.Helper()
	foldertest.Must(w.T, err)
}

// overlaid lays JSON members over a spec.
func overlaid(base string, members []string) resource.Value {
	spec := resource.MustJSON(base)
	for _, text := range members {
		over := resource.MustJSON("{" + text + "}")
		for name, value := range over.Entries() {
			spec = spec.With(name, value)
		}
	}
	return spec
}

func web(members ...string) resource.Value {
	return overlaid(`{"name": "web", "cluster": "prod", "taskDefinition": "web:1"}`, members)
}

func workers(members ...string) resource.Value {
	return overlaid(`{
		"launchTemplateConfig": {"launchTemplateSpecification": {"launchTemplateName": "workers", "version": "1"}},
		"targetCapacitySpecification": {"defaultTargetCapacityType": "spot", "totalTargetCapacity": 4}}`, members)
}

// create makes a resource without the engine, and reads it.
func (w *world) create(driver lifecycle.Driver, spec resource.Value) *lifecycle.Live {
	w.Helper()
	result, err := driver.Create(w.Context(), lifecycle.CreateRequest{Spec: spec})
	w.must(err)
	live, err := driver.Read(w.Context(), result.ID)
	w.must(err)
	return live
}

func (w *world) serviceEngine() *engine.Engine {
	return engine.New(ecs.ServiceDescriptor, w.services, engine.Options{})
}

func (w *world) fleetEngine() *engine.Engine {
	return engine.New(ec2.FleetDescriptor, w.fleets, engine.Options{})
}

func decoded[Spec any](w *world, spec resource.Value) Spec {
	w.Helper()
	typed, err := resource.Decode[Spec](spec)
	w.must(err)
	return typed
}

func (w *world) applyService(spec resource.Value, opts ...lifecycle.Option) (*ecs.Service, error) {
	return ecs.NewServiceClient(w.Config()).Apply(w.Context(), owner, decoded[ecs.ServiceSpec](w, spec), opts...)
}

// writes returns the actions of the writes since the calls were reset.
func (w *world) writes() string { return strings.Join(simtest.Writes(w), " ") }

func as[T any](driver lifecycle.Driver) T {
	found, ok := ability.As[T](driver)
	if !ok {
		panic("the driver lacks an ability")
	}
	return found
}
