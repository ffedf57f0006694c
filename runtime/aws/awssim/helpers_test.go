package awssim_test

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ecs"
	"github.com/aws/aws-sdk-go-v2/service/ecs/types"
	"github.com/aws/smithy-go"

	"github.com/facetgen/facet/runtime/aws/awssim"
)

// account is a simulator on a clock that the test moves, with SDK clients that never retry.
type account struct {
	*awssim.Simulator
	t   *testing.T
	now time.Time
	cfg aws.Config
	ecs *ecs.Client
	ec2 *ec2.Client
}

func newAccount(t *testing.T, opts awssim.Options) *account {
	a := &account{t: t, now: time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)}
	opts.Now = func() time.Time { return a.now }
	a.Simulator = awssim.New(opts)
	a.cfg = a.Config()
	a.cfg.RetryMaxAttempts = 1
	a.ecs, a.ec2 = ecs.NewFromConfig(a.cfg), ec2.NewFromConfig(a.cfg)
	return a
}

func (a *account) wait(d time.Duration) { a.now = a.now.Add(d) }

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func errorOf[T any](_ T, err error) error { return err }

func wantError(t *testing.T, err error, code, fragment string) {
	t.Helper()
	var api smithy.APIError
	if !errors.As(err, &api) || api.ErrorCode() != code || !strings.Contains(api.ErrorMessage(), fragment) {
		t.Errorf("got error %v, want %s with %q", err, code, fragment)
	}
}

func web(taskDefinition string) *ecs.CreateServiceInput {
	return &ecs.CreateServiceInput{Cluster: new("prod"), ServiceName: new("web"), TaskDefinition: &taskDefinition, DesiredCount: new(int32(2))}
}

func (a *account) create(in *ecs.CreateServiceInput) types.Service {
	return *must(a.ecs.CreateService(a.t.Context(), in)).Service
}

func (a *account) update(in ecs.UpdateServiceInput) (*ecs.UpdateServiceOutput, error) {
	in.Cluster, in.Service = new("prod"), new("web")
	return a.ecs.UpdateService(a.t.Context(), &in)
}

func (a *account) describe() (*ecs.DescribeServicesOutput, error) {
	return a.ecs.DescribeServices(a.t.Context(), &ecs.DescribeServicesInput{
		Cluster: new("prod"), Services: []string{"web"}, Include: []types.ServiceField{types.ServiceFieldTags},
	})
}

func (a *account) service() types.Service { return must(a.describe()).Services[0] }

func (a *account) deleteService(force bool) error {
	return errorOf(a.ecs.DeleteService(a.t.Context(), &ecs.DeleteServiceInput{Cluster: new("prod"), Service: new("web"), Force: &force}))
}

// signals joins all that ECS says about the service: its events and its stopped tasks.
func (a *account) signals() string {
	var said []string
	for _, event := range a.service().Events {
		said = append(said, *event.Message)
	}
	arns := must(a.ecs.ListTasks(a.t.Context(), &ecs.ListTasksInput{
		Cluster: new("prod"), ServiceName: new("web"), DesiredStatus: types.DesiredStatusStopped,
	})).TaskArns
	if len(arns) > 0 {
		for _, task := range must(a.ecs.DescribeTasks(a.t.Context(), &ecs.DescribeTasksInput{Cluster: new("prod"), Tasks: arns})).Tasks {
			said = append(said, string(task.StopCode), *task.StoppedReason, aws.ToString(task.Containers[0].Reason))
		}
	}
	return strings.Join(said, "\n")
}
