package ecs

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/ecs/types"

	"github.com/facetgen/facet/internal/testkit/assert"
	"github.com/facetgen/facet/runtime/internal/ability"
	"github.com/facetgen/facet/runtime/lifecycle"
	"github.com/facetgen/facet/runtime/wait"
)

var began = time.Date(2030, 1, 1, 12, 0, 0, 0, time.UTC)

func at(seconds int) *time.Time { return new(began.Add(time.Duration(seconds) * time.Second)) }

// rolling returns a service of two tasks whose one deployment has just begun.
func rolling(events ...string) *types.Service {
	service := &types.Service{
		Status: new(statusActive), DesiredCount: 2, DeploymentConfiguration: &types.DeploymentConfiguration{},
		Deployments: []types.Deployment{{
			Id: new("ecs-svc/2"), Status: new(statusPrimary), TaskDefinition: new("web:2"), CreatedAt: at(0),
			RolloutState: types.DeploymentRolloutStateInProgress,
		}},
	}
	for i, text := range events {
		service.Events = append(service.Events, types.ServiceEvent{CreatedAt: at(i + 1), Message: new("(service web) " + text)})
	}
	return service
}

func crashed(created, stopped int) types.Task {
	return types.Task{
		TaskArn: new(fmt.Sprint("task/", created)), StartedBy: new("ecs-svc/2"), CreatedAt: at(created), StoppedAt: at(stopped),
		StopCode: types.TaskStopCodeEssentialContainerExited,
	}
}

// lookAt takes one step of a wait that began with the deployment.
func lookAt(service *types.Service, seconds int, c cursor, tasks ...types.Task) wait.Observation {
	c.Deployment, c.Suspect = cmp.Or(c.Deployment, "ecs-svc/2"), true
	look := step{
		view: viewOf(service), WaitRequest: lifecycle.WaitRequest{Since: began, Now: *at(seconds)}, cursor: c,
		stopped: func() ([]types.Task, error) { return tasks, nil },
	}
	return look.observe()
}

func want(t *testing.T, got wait.Observation, verdict wait.Verdict, codes ...string) {
	t.Helper()
	if got.Verdict != verdict || !slices.EqualFunc(got.Diagnoses, codes, func(d wait.Diagnosis, code string) bool { return d.Code == code }) {
		t.Errorf("got %s (%s) with %v, want %s with %v", got.Verdict, got.Message, got.Diagnoses, verdict, codes)
	}
}

func TestOnlyRoundsOfFailuresEndAWait(t *testing.T) {
	other, spot := crashed(50, 60), crashed(50, 60)
	other.StartedBy, spot.StopCode = new("ecs-svc/1"), types.TaskStopCodeSpotInterruption
	for name, c := range map[string]struct {
		third   types.Task
		verdict wait.Verdict
	}{
		"in place of the second": {crashed(50, 60), wait.Failed},
		"beside the second":      {crashed(35, 60), wait.Pending},
		"after a long life":      {crashed(50, 900), wait.Pending},
		"of another deployment":  {other, wait.Pending},
	} {
		t.Run(name, func(t *testing.T) {
			want(t, lookAt(rolling(), 1000, cursor{}, crashed(10, 20), crashed(30, 40), c.third), c.verdict, "container-exit")
		})
	}
	t.Run("by a Spot interruption", func(t *testing.T) {
		want(t, lookAt(rolling(), 1000, cursor{}, crashed(10, 20), crashed(30, 40), spot), wait.Pending, "container-exit", "task-interrupted")
	})
	t.Run("with progress between", func(t *testing.T) {
		progressed := cursor{Deployment: "ecs-svc/2", Tasks: new(int32(0)), Progressed: *at(25)}
		want(t, lookAt(rolling(), 70, progressed, crashed(10, 20), crashed(30, 40), crashed(50, 60)), wait.Pending, "container-exit")
	})
}

func TestTasksThatFailSideBySideAreOneRound(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		waves := 1 + random.IntN(5)
		var tasks []types.Task
		for wave := range waves {
			for range 1 + random.IntN(30) {
				tasks = append(tasks, crashed(wave*100+random.IntN(20), wave*100+30+random.IntN(60)))
			}
		}
		random.Shuffle(len(tasks), func(i, j int) { tasks[i], tasks[j] = tasks[j], tasks[i] })
		if got := rounds(stopsOf(tasks), began, startupTime); got != waves {
			t.Fatalf("%d waves counted as %d rounds", waves, got)
		}
	}
}

func TestACrashLoopIsNotSteadyWhileAllTasksHappenToRun(t *testing.T) {
	service := rolling("has started 2 tasks")
	service.RunningCount, service.Deployments[0].RolloutState = 2, types.DeploymentRolloutStateCompleted
	want(t, lookAt(service, 50, cursor{}, crashed(10, 20)), wait.Done)
	want(t, lookAt(service, 50, cursor{}, crashed(10, 20), crashed(30, 40)), wait.Pending, "container-exit")
}

func TestEarlySuccessNeedsItsShareOfTasks(t *testing.T) {
	service := rolling()
	service.DesiredCount, service.Deployments[0].RolloutState = 10, types.DeploymentRolloutStateCompleted
	service.DeploymentConfiguration.EarlySuccessCriteria = &types.DeploymentEarlySuccessCriteria{Enable: true, HealthyPercent: new(int32(75))}
	for running, verdict := range map[int32]wait.Verdict{7: wait.Pending, 8: wait.Done} {
		service.RunningCount = running
		want(t, lookAt(service, 10, cursor{}), verdict)
	}
}

func TestAnOlderPrimaryDeploymentIsDoubtedOnlyForAWhile(t *testing.T) {
	service := rolling()
	service.RunningCount, service.Deployments[0].RolloutState = 2, types.DeploymentRolloutStateCompleted
	ours := cursor{Deployment: "ecs-svc/3", Definition: "web:3", Created: *at(5)}
	want(t, lookAt(service, 60, ours), wait.Pending)
	want(t, lookAt(service, 200, ours), wait.Failed)
}

func TestAFailedDeploymentWaitsOneLookForItsRollback(t *testing.T) {
	service := rolling()
	service.DeploymentConfiguration.DeploymentCircuitBreaker = &types.DeploymentCircuitBreaker{Enable: true, Rollback: true}
	service.Deployments[0].RolloutState, service.Deployments[0].RolloutStateReason = types.DeploymentRolloutStateFailed, new("tasks failed to start")
	service.Deployments = append(service.Deployments, types.Deployment{Id: new("ecs-svc/1"), Status: new(statusActive), CreatedAt: at(-100)})
	want(t, lookAt(service, 60, cursor{}), wait.Pending, "deployment-failed")
	want(t, lookAt(service, 65, cursor{Deployment: "ecs-svc/2", Failed: *at(60)}), wait.Failed, "deployment-failed")
}

func TestALongDrainWithACustomRoleIsSuspectedButNotFailed(t *testing.T) {
	service := rolling()
	service.Status, service.RoleArn, service.LoadBalancers = new(statusDraining), new("role/balancer"), []types.LoadBalancer{{}}
	for seconds, codes := range map[int][]string{300: nil, 3000: {"stuck-draining"}} {
		look := step{view: viewOf(service), WaitRequest: lifecycle.WaitRequest{Since: began, Now: *at(seconds), Deleting: true}}
		want(t, look.observe(), wait.Pending, codes...)
	}
}

func TestSavedTasksGoWithTheirService(t *testing.T) {
	reports, err := new(services).DiagnoseFiles([]ability.SavedFile{
		{Name: "service.json", JSON: []byte(`{"service": {"serviceArn": "arn:aws:ecs:us-east-1:1:service/prod/web", "serviceName": "web",
			"clusterArn": "cluster/prod", "status": "ACTIVE", "desiredCount": 1,
			"deploymentConfiguration": {"lifecycleHooks": [{"hookDetails": {"a": 1}}]},
			"deployments": [{"id": "ecs-svc/2", "status": "PRIMARY", "createdAt": 1893499200.5, "rolloutState": "IN_PROGRESS"}]}}`)},
		{Name: "tasks.json", JSON: []byte(`[{"taskArn": "task/prod/abc", "lastStatus": "STOPPED", "taskDefinitionArn": "web:2", "group": "service:web",
			"clusterArn": "cluster/prod", "startedBy": "ecs-svc/2", "stoppedAt": "2030-01-01 13:05:00.25+01:00", "stopCode": "EssentialContainerExited",
			"containers": [{"name": "web", "exitCode": 137, "reason": "OutOfMemoryError:\n\u001b[2Jkilled"}]}]`)},
	})
	if err != nil || len(reports) != 1 || reports[0].ID != "prod/web" {
		t.Fatalf("got %+v, %v", reports, err)
	}
	want(t, reports[0].Observation, wait.Pending, "out-of-memory")
	if text := reports[0].Diagnoses[0].String(); !strings.Contains(text, "task abc") || strings.ContainsAny(text, "\n\x1b") {
		t.Errorf("the diagnosis reads %q", text)
	}

	_, err = new(services).DiagnoseFiles([]ability.SavedFile{{Name: "bad.json", JSON: []byte(`{"serviceArn": "a", "serviceName": "b", "events": 3}`)}})
	assert.ErrorContains(t, err, "bad.json")
}

func TestTheServiceDeploymentDecidesATrafficShift(t *testing.T) {
	look := func(status types.ServiceDeploymentStatus, err error) wait.Observation {
		service := rolling()
		service.DeploymentConfiguration.Strategy, service.RunningCount = types.DeploymentStrategyBlueGreen, 2
		service.Deployments[0].RolloutState = types.DeploymentRolloutStateCompleted
		look := step{
			view: viewOf(service), WaitRequest: lifecycle.WaitRequest{Since: began, Now: *at(60), Wrote: true},
			cursor:  cursor{Deployment: "ecs-svc/2", ServiceDeployment: "arn"},
			stopped: func() ([]types.Task, error) { return nil, nil },
			stages: func(*cursor) (*types.ServiceDeployment, error) {
				if status == "" {
					return nil, err
				}
				return &types.ServiceDeployment{Status: status}, nil
			},
		}
		return look.observe()
	}
	want(t, look("SUCCESSFUL", nil), wait.Done)
	want(t, look("IN_PROGRESS", nil), wait.Pending)
	want(t, look("PENDING", nil), wait.Pending)
	want(t, look("ROLLBACK_REQUESTED", nil), wait.Failed, "rollback")
	want(t, look("ROLLBACK_FAILED", nil), wait.Failed, "deployment-failed")
	want(t, look("STOP_REQUESTED", nil), wait.Failed, "deployment-failed")
	want(t, look("", &types.ServerException{}), wait.Pending)
	want(t, look("", &types.AccessDeniedException{}), wait.Done)
}

func TestAWronglyTypedMemberIsNamedInPlainWords(t *testing.T) {
	for member, message := range map[string]string{
		`"desiredCount": "two"`:       "DesiredCount must be a whole number",
		`"events": [{"message": 1}]`:  "Events.Message must be a string",
		`"deployments": {}`:           "Deployments must be a list",
		`"createdAt": "last Tuesday"`: `"last Tuesday" is no time`,
	} {
		file := ability.SavedFile{Name: "web.json", JSON: []byte(`{"serviceArn": "a", "serviceName": "web", ` + member + `}`)}
		if _, err := new(services).DiagnoseFiles([]ability.SavedFile{file}); fmt.Sprint(err) != "web.json is not as AWS writes it: "+message {
			t.Errorf("%s: got %v", member, err)
		}
	}
}
