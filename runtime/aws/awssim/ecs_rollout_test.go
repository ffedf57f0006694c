package awssim_test

import (
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/ecs"
	"github.com/aws/aws-sdk-go-v2/service/ecs/types"

	"github.com/facetgen/facet/internal/testkit/assert"
	"github.com/facetgen/facet/runtime/aws/awssim"
)

func TestServiceRollsOutOverTime(t *testing.T) {
	a := newAccount(t, awssim.Options{})
	a.create(web("web:1"))
	a.wait(19 * time.Second)
	assert.Equal(t, "pending at 19 s", a.service().PendingCount, 2)
	a.wait(time.Second)
	assert.Equal(t, "running at 20 s", a.service().RunningCount, 2)
	assert.Equal(t, "state at 20 s", a.service().Deployments[0].RolloutState, types.DeploymentRolloutStateInProgress)
	a.wait(10 * time.Second)
	assert.Equal(t, "state at 30 s", a.service().Deployments[0].RolloutState, types.DeploymentRolloutStateCompleted)

	must(a.update(ecs.UpdateServiceInput{TaskDefinition: new("web:2")}))
	a.wait(20 * time.Second)
	assert.Equal(t, "old and new tasks", a.service().RunningCount, 4)
	a.wait(25 * time.Second)
	assert.Equal(t, "deployments", len(a.service().Deployments), 1)
	assert.Equal(t, "state", a.service().Deployments[0].RolloutState, types.DeploymentRolloutStateCompleted)

	must(a.update(ecs.UpdateServiceInput{TaskDefinition: new("web:2"), DesiredCount: new(int32(1))}))
	a.wait(time.Minute)
	live, _ := a.Service("prod", "web")
	assert.Equal(t, "running after scaling in", live.Running, 1)
	assert.Equal(t, "deployments ever", live.Deployments, 2)
}

func TestFailingScenariosShowTheirSignal(t *testing.T) {
	for scenario, signal := range map[awssim.Scenario]string{
		awssim.NoInstances: "No Container Instances", awssim.NothingFits: "insufficient memory",
		awssim.BadImage: "CannotPullContainerError", awssim.BadSecret: "ResourceInitializationError",
		awssim.Crash: "unable to consistently start tasks", awssim.OutOfMemory: "OutOfMemoryError",
		awssim.UnhealthyTarget: "is unhealthy in", awssim.UnhealthyContainer: "failed container health checks",
		awssim.NoRoom: "unable to stop or start tasks during a deployment", awssim.Quota: "reached the limit on",
		awssim.NoZoneCapacity: "Capacity is unavailable", awssim.TargetGroupGone: "TARGET GROUP IS NOT FOUND",
		awssim.Alarm: "deployment failed: alarm detected",
	} {
		for _, speed := range []float64{1, awssim.Instant} {
			t.Run(string(scenario), func(t *testing.T) {
				a := newAccount(t, awssim.Options{Speed: speed})
				a.create(web(string(scenario) + ":1"))
				if speed == 1 {
					a.wait(30 * time.Minute)
				}
				assert.Contains(t, a.signals(), signal)
				assert.Equal(t, "exposed", a.ExposedAt("prod/web").IsZero(), false)
				assert.Equal(t, "steady", a.Services()[0].Steady, false)

				a.Script("prod/web", awssim.Healthy)
				a.wait(time.Minute)
				assert.Equal(t, "steady once mended", a.Services()[0].Steady, true)
			})
		}
	}
}

func TestSlowScenariosEndWell(t *testing.T) {
	for _, scenario := range []awssim.Scenario{awssim.SlowStart, awssim.ScalingOut, awssim.OneCrash, awssim.SlowDrain} {
		a := newAccount(t, awssim.Options{})
		a.create(web("web:1"))
		a.wait(time.Minute)
		a.Script("web:2", scenario)
		must(a.update(ecs.UpdateServiceInput{TaskDefinition: new("web:2")}))
		a.wait(time.Minute)
		assert.Equal(t, string(scenario)+" steady early", a.Services()[0].Steady, false)
		a.wait(11 * time.Minute)
		assert.Equal(t, string(scenario)+" steady", a.Services()[0].Steady, true)
		assert.Equal(t, string(scenario)+" running", a.Services()[0].Running, 2)
	}
}

func TestRollbackLooksStableAfterwards(t *testing.T) {
	a := newAccount(t, awssim.Options{})
	in := web("web:1")
	in.DeploymentConfiguration = &types.DeploymentConfiguration{DeploymentCircuitBreaker: &types.DeploymentCircuitBreaker{Enable: true, Rollback: true}}
	first := a.create(in)
	a.wait(time.Minute)
	must(a.update(ecs.UpdateServiceInput{TaskDefinition: new("bad-image:1")}))
	a.wait(40 * time.Second)
	assert.Equal(t, "rolled back at", a.RolledBackAt("prod/web"), a.now)
	during := a.service().Deployments
	assert.Equal(t, "primary", *during[0].Id, *first.Deployments[0].Id)
	assert.Equal(t, "reason", strings.Contains(*during[0].RolloutStateReason, "rolling back to"), true)
	assert.Equal(t, "abandoned", during[1].RolloutState, types.DeploymentRolloutStateFailed)

	a.wait(2 * time.Minute)
	assert.Equal(t, "task definition", *a.service().TaskDefinition, *first.TaskDefinition)
	input := &ecs.DescribeServicesInput{Cluster: new("prod"), Services: []string{"web"}}
	if err := ecs.NewServicesStableWaiter(a.ecs).Wait(t.Context(), input, time.Minute); err != nil {
		t.Errorf("the SDK's waiter should be fooled: %v", err)
	}
}

func TestFirstDeploymentHasNothingToRollBackTo(t *testing.T) {
	a := newAccount(t, awssim.Options{})
	in := web("crash:1")
	in.DeploymentConfiguration = &types.DeploymentConfiguration{DeploymentCircuitBreaker: &types.DeploymentCircuitBreaker{Enable: true, Rollback: true}}
	a.create(in)
	a.wait(time.Hour)
	assert.Equal(t, "state", a.service().Deployments[0].RolloutState, types.DeploymentRolloutStateFailed)
	assert.Equal(t, "failed tasks", a.service().Deployments[0].FailedTasks, 4)
}

func TestPercentagesCanLeaveNoRoom(t *testing.T) {
	a := newAccount(t, awssim.Options{Speed: awssim.Instant})
	in := web("web:1")
	in.DeploymentConfiguration = &types.DeploymentConfiguration{MinimumHealthyPercent: new(int32(75)), MaximumPercent: new(int32(125))}
	a.create(in)
	must(a.update(ecs.UpdateServiceInput{ForceNewDeployment: true}))
	assert.Equal(t, "blocked", strings.Contains(a.signals(), "unable to stop or start"), true)
	must(a.update(ecs.UpdateServiceInput{DeploymentConfiguration: &types.DeploymentConfiguration{MaximumPercent: new(int32(200))}}))
	assert.Equal(t, "steady with room", a.Services()[0].Steady, true)
}

func TestKindsOfService(t *testing.T) {
	settled := func(change func(*ecs.CreateServiceInput)) (*account, types.Service) {
		a := newAccount(t, awssim.Options{Speed: awssim.Instant})
		a.AddCluster(awssim.Cluster{Name: "prod", Instances: 5})
		in := web("web:1")
		change(in)
		a.create(in)
		return a, a.service()
	}
	controller := func(kind types.DeploymentControllerType) func(*ecs.CreateServiceInput) {
		return func(in *ecs.CreateServiceInput) { in.DeploymentController = &types.DeploymentController{Type: kind} }
	}

	a, daemon := settled(func(in *ecs.CreateServiceInput) { in.SchedulingStrategy, in.DesiredCount = "DAEMON", nil })
	assert.Equal(t, "daemon tasks", daemon.RunningCount, 5)
	wantError(t, errorOf(a.update(ecs.UpdateServiceInput{DesiredCount: new(int32(0))})), "InvalidParameterException", "daemon")
	assert.Equal(t, "daemon delete", a.deleteService(false), nil)

	a, blueGreen := settled(controller("CODE_DEPLOY"))
	assert.Equal(t, "CODE_DEPLOY deployments", len(blueGreen.Deployments), 0)
	assert.Equal(t, "task set", blueGreen.TaskSets[0].StabilityStatus, types.StabilityStatusSteadyState)
	wantError(t, errorOf(a.update(ecs.UpdateServiceInput{TaskDefinition: new("web:2")})), "InvalidParameterException", "CODE_DEPLOY")

	_, outside := settled(controller("EXTERNAL"))
	assert.Equal(t, "EXTERNAL rollouts", len(outside.Deployments)+len(outside.TaskSets), 0)

	_, classic := settled(func(in *ecs.CreateServiceInput) {
		in.LoadBalancers = []types.LoadBalancer{{LoadBalancerName: new("elb"), ContainerName: new("web"), ContainerPort: new(int32(80))}}
	})
	assert.Equal(t, "classic state", classic.Deployments[0].RolloutState, "")
}

func TestDeletionDrains(t *testing.T) {
	a := newAccount(t, awssim.Options{})
	a.create(web("web:1"))
	wantError(t, a.deleteService(false), "InvalidParameterException", "scaled above 0")
	a.Script("web", awssim.StuckDraining)
	assert.Equal(t, "forced delete", a.deleteService(true), nil)
	a.wait(time.Hour)
	assert.Equal(t, "status", *a.service().Status, "DRAINING")
	assert.Equal(t, "names the permission", strings.Contains(a.signals(), "not authorized to perform"), true)
	wantError(t, errorOf(a.ecs.CreateService(t.Context(), web("web:1"))), "InvalidParameterException", "still Draining")
	wantError(t, errorOf(a.update(ecs.UpdateServiceInput{})), "ServiceNotActiveException", "")

	a.Script("web", awssim.Healthy)
	a.wait(20 * time.Second)
	assert.Equal(t, "status", *a.service().Status, "INACTIVE")
	assert.Equal(t, "live services", len(a.Services()), 0)
	a.wait(time.Hour)
	assert.Equal(t, "purged", *must(a.describe()).Failures[0].Reason, "MISSING")
}

func TestOutsiders(t *testing.T) {
	a := newAccount(t, awssim.Options{Speed: awssim.Instant})
	a.create(web("web:1"))
	assert.Equal(t, "scale", a.Scale("prod", "web", 100), nil)
	assert.Equal(t, "deploy", a.Deploy("prod", "web", "web:7"), nil)
	assert.Equal(t, "running", a.service().RunningCount, 100)
	assert.Equal(t, "revision", strings.HasSuffix(*a.service().TaskDefinition, "/web:7"), true)
	assert.Equal(t, "remove", a.Remove("prod/web"), nil)
	assert.Equal(t, "remove again", a.Remove("prod/web") != nil, true)
	assert.Equal(t, "writes", a.Counts().Writes, 1)
}
