package goclient

import (
	"errors"
	"maps"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials"
	ec2sdk "github.com/aws/aws-sdk-go-v2/service/ec2"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"
	ecssdk "github.com/aws/aws-sdk-go-v2/service/ecs"
	ecstypes "github.com/aws/aws-sdk-go-v2/service/ecs/types"

	"github.com/facetgen/facet/e2e/internal/harness"
	"github.com/facetgen/facet/out/aws/go/ec2"
	"github.com/facetgen/facet/out/aws/go/ecs"
	"github.com/facetgen/facet/runtime/lifecycle"
)

func configFor(url string) aws.Config {
	return aws.Config{Region: "us-east-1", BaseEndpoint: &url, Credentials: credentials.NewStaticCredentialsProvider("test", "test", "")}
}

// Moto never runs a task and never finishes deleting a fleet, so nothing here waits.
var onMoto = []lifecycle.Option{lifecycle.WithoutWait(), lifecycle.WithPoll(50 * time.Millisecond), lifecycle.WithTimeout(harness.Patience)}

func TestLifecyclesOnMoto(t *testing.T) {
	cfg := configFor(harness.Moto(t))
	t.Run("service", func(t *testing.T) { serviceLifecycle(t, cfg) })
	t.Run("fleet", func(t *testing.T) { fleetLifecycle(t, cfg) })
}

func serviceLifecycle(t *testing.T, cfg aws.Config) {
	ctx, sdk, client := t.Context(), ecssdk.NewFromConfig(cfg), ecs.NewServiceClient(cfg, onMoto...)
	_, err := sdk.CreateCluster(ctx, &ecssdk.CreateClusterInput{ClusterName: new("prod")})
	harness.Must(t, err)
	for range 2 {
		_, err = sdk.RegisterTaskDefinition(ctx, &ecssdk.RegisterTaskDefinitionInput{
			Family:               new("web"),
			ContainerDefinitions: []ecstypes.ContainerDefinition{{Name: new("web"), Image: new("nginx"), Memory: new(int32(128))}},
		})
		harness.Must(t, err)
	}

	spec := ecs.ServiceSpec{
		Name: new("web"), Cluster: new("prod"), TaskDefinition: new("web:1"), DesiredCount: new(2), Tags: map[string]string{"team": "a", "old": "x"},
	}
	created, err := client.Create(ctx, "test/web", spec)
	harness.Must(t, err)
	got, err := client.Get(ctx, created.ID)
	harness.Must(t, err)
	if got.ID != "prod/web" || *got.Spec.DesiredCount != 2 || !maps.Equal(got.Spec.Tags, spec.Tags) || got.Outputs.ARN == nil {
		t.Fatalf("read back as %+v", got)
	}
	if plan, err := client.Plan(ctx, "test/web", spec); err != nil || plan.Action != lifecycle.ActionNone {
		t.Fatalf("the plan after creation is %+v, %v", plan, err)
	}

	previous := spec
	spec.TaskDefinition, spec.DesiredCount, spec.Tags = new("web:2"), new(3), map[string]string{"team": "b"}
	_, err = client.Update(ctx, created.ID, spec, lifecycle.WithPrevious(previous))
	harness.Must(t, err)
	described, err := sdk.DescribeServices(ctx, &ecssdk.DescribeServicesInput{Cluster: new("prod"), Services: []string{"web"}})
	harness.Must(t, err)
	if live := described.Services[0]; live.DesiredCount != 3 || (*live.TaskDefinition)[len(*live.TaskDefinition)-5:] != "web:2" {
		t.Errorf("after the update, the SDK sees %d of %s", live.DesiredCount, *live.TaskDefinition)
	}
	if got, err = client.Get(ctx, *got.Outputs.ARN); err != nil || !maps.Equal(got.Spec.Tags, spec.Tags) {
		t.Errorf("after the update, a read by ARN gives %+v, %v", got, err)
	}

	harness.Must(t, client.Delete(ctx, created.ID))
	if _, err := client.Get(ctx, created.ID); !errors.Is(err, lifecycle.ErrNotFound) {
		t.Errorf("after the deletion, a read gives %v", err)
	}
}

func fleetLifecycle(t *testing.T, cfg aws.Config) {
	ctx, sdk, client := t.Context(), ec2sdk.NewFromConfig(cfg), ec2.NewFleetClient(cfg, onMoto...)
	template, err := sdk.CreateLaunchTemplate(ctx, &ec2sdk.CreateLaunchTemplateInput{
		LaunchTemplateName: new("workers"),
		LaunchTemplateData: &ec2types.RequestLaunchTemplateData{ImageId: new("ami-12c6146b"), InstanceType: ec2types.InstanceTypeT3Micro},
	})
	harness.Must(t, err)

	spec := ec2.FleetSpec{
		LaunchTemplateConfig: &ec2.FleetLaunchTemplateConfig{LaunchTemplateSpecification: &ec2.FleetLaunchTemplateConfigLaunchTemplateSpecification{
			LaunchTemplateID: template.LaunchTemplate.LaunchTemplateId, Version: new("1"),
		}},
		TargetCapacitySpecification: &ec2.FleetTargetCapacitySpecification{DefaultTargetCapacityType: "on-demand", TotalTargetCapacity: new(1)},
		TerminateInstances:          new(true),
		Tags:                        map[string]string{"team": "a"},
	}
	created, err := client.Create(ctx, "test/workers", spec)
	harness.Must(t, err)
	got, err := client.Get(ctx, created.ID)
	harness.Must(t, err)
	if *got.Spec.TargetCapacitySpecification.TotalTargetCapacity != 1 || !maps.Equal(got.Spec.Tags, spec.Tags) {
		t.Fatalf("read back as %+v", got)
	}

	spec.Tags = map[string]string{"team": "b", "tier": "batch"}
	_, err = client.Update(ctx, created.ID, spec)
	harness.Must(t, err)
	if got, err = client.Get(ctx, created.ID); err != nil || !maps.Equal(got.Spec.Tags, spec.Tags) {
		t.Errorf("after tagging, a read gives %+v, %v", got, err)
	}

	harness.Must(t, client.Delete(ctx, created.ID, lifecycle.WithSpec(spec)))
	described, err := sdk.DescribeFleets(ctx, &ec2sdk.DescribeFleetsInput{FleetIds: []string{created.ID}})
	harness.Must(t, err)
	if state := described.Fleets[0].FleetState; state != ec2types.FleetStateCodeDeletedTerminatingInstances {
		t.Errorf("after the deletion, the SDK sees a fleet that is %s", state)
	}
}
