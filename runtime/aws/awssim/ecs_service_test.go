package awssim_test

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/ecs"
	"github.com/aws/aws-sdk-go-v2/service/ecs/types"

	"github.com/facetgen/facet/internal/testkit/assert"
	"github.com/facetgen/facet/runtime/aws/awssim"
)

var subnets = &types.NetworkConfiguration{AwsvpcConfiguration: &types.AwsVpcConfiguration{Subnets: []string{"subnet-b", "subnet-a"}}}

func TestServiceDefaultsAndNormalisation(t *testing.T) {
	a := newAccount(t, awssim.Options{})
	a.AddCluster(awssim.Cluster{Name: "prod", DefaultCapacityProvider: "FARGATE_SPOT"})
	a.RegisterTaskDefinition("web")
	newest := a.RegisterTaskDefinition("web")
	in := web("web")
	in.NetworkConfiguration = subnets
	in.ServiceConnectConfiguration = &types.ServiceConnectConfiguration{Enabled: true, Namespace: new("mesh")}
	a.create(in)

	got := a.service()
	assert.Equal(t, "arn", *got.ServiceArn, "arn:aws:ecs:us-east-1:123456789012:service/prod/web")
	assert.Equal(t, "task definition", *got.TaskDefinition, newest)
	assert.Equal(t, "strategy", *got.CapacityProviderStrategy[0].CapacityProvider, "FARGATE_SPOT")
	assert.Equal(t, "launch type", got.LaunchType, "")
	assert.Equal(t, "platform", *got.PlatformVersion, "LATEST")
	assert.Equal(t, "maximum", *got.DeploymentConfiguration.MaximumPercent, 200)
	assert.Equal(t, "public ip", got.NetworkConfiguration.AwsvpcConfiguration.AssignPublicIp, "DISABLED")
	assert.Equal(t, "rebalancing", got.AvailabilityZoneRebalancing, "ENABLED")
	assert.Equal(t, "role", strings.HasSuffix(*got.RoleArn, "/AWSServiceRoleForECS"), true)
	assert.Equal(t, "service connect", strings.Contains(*got.Deployments[0].ServiceConnectConfiguration.Namespace, ":namespace/ns-"), true)

	in = web("web")
	in.ServiceName, in.LaunchType = new("placed"), types.LaunchTypeEc2
	in.PlacementStrategy = []types.PlacementStrategy{{Type: "spread", Field: new("host")}, {Type: "binpack", Field: new("cpu")}}
	got = a.create(in)
	assert.Equal(t, "placement", *got.PlacementStrategy[0].Field+" "+*got.PlacementStrategy[1].Field, "instanceId CPU")
}

func TestEveryServiceMemberRoundTrips(t *testing.T) {
	a := newAccount(t, awssim.Options{})
	a.create(web("web:1"))
	var in ecs.UpdateServiceInput
	populate(reflect.ValueOf(&in).Elem())
	in.TaskDefinition, in.AvailabilityZoneRebalancing, in.PropagateTags = nil, "DISABLED", "SERVICE"
	in.DeploymentController.Type, in.DeploymentConfiguration.MaximumPercent = "ECS", new(int32(150))
	in.LoadBalancers[0].LoadBalancerName, in.NetworkConfiguration.AwsvpcConfiguration.AssignPublicIp = nil, "DISABLED"
	in.DeploymentConfiguration.EarlySuccessCriteria.Enable, in.ServiceRegistries[0].Port = false, nil
	in.PlacementConstraints[0].Type, in.PlacementStrategy[0].Type = "memberOf", "spread"
	config := in.DeploymentConfiguration
	config.Strategy, config.LinearConfiguration = "CANARY", nil
	in.VolumeConfigurations[0].ManagedEBSVolume.VolumeType = new("gp3")
	must(a.update(in))
	wantEcho(t, "service", reflect.ValueOf(in), reflect.ValueOf(a.service()))
	wantEcho(t, "deployment", reflect.ValueOf(in), reflect.ValueOf(a.service().Deployments[0]))
}

func TestCreateServiceRefusals(t *testing.T) {
	group := []types.LoadBalancer{{TargetGroupArn: new("arn:group"), ContainerName: new("web"), ContainerPort: new(int32(80))}}
	spread := []types.PlacementStrategy{{Type: "spread", Field: new("host")}}
	for fragment, change := range map[string]func(*ecs.CreateServiceInput){
		"does not support placement": func(in *ecs.CreateServiceInput) {
			in.SchedulingStrategy, in.DesiredCount, in.PlacementStrategy = "DAEMON", nil, spread
		},
		"not supported with FARGATE": func(in *ecs.CreateServiceInput) {
			in.CapacityProviderStrategy = []types.CapacityProviderStrategyItem{{CapacityProvider: new("FARGATE_SPOT")}}
			in.NetworkConfiguration, in.PlacementStrategy = subnets, spread
		},
		"clientAliases": func(in *ecs.CreateServiceInput) {
			in.ServiceConnectConfiguration = &types.ServiceConnectConfiguration{Enabled: true, Services: []types.ServiceConnectService{{PortName: new("http")}}}
		},
		"Service name":       func(in *ecs.CreateServiceInput) { in.ServiceName = new("a b") },
		"clientToken":        func(in *ecs.CreateServiceInput) { in.ClientToken = new(strings.Repeat("x", 37)) },
		"DesiredCount":       func(in *ecs.CreateServiceInput) { in.DesiredCount = nil },
		"desired count":      func(in *ecs.CreateServiceInput) { in.SchedulingStrategy = "DAEMON" },
		"Network":            func(in *ecs.CreateServiceInput) { in.LaunchType = "FARGATE" },
		"launchType":         func(in *ecs.CreateServiceInput) { in.LaunchType = "LAMBDA" },
		"use load balancers": func(in *ecs.CreateServiceInput) { in.Role = new("r") },
		"service linked role": func(in *ecs.CreateServiceInput) {
			in.Role, in.LoadBalancers, in.NetworkConfiguration = new("r"), group, subnets
		},
		"serviceRegistries": func(in *ecs.CreateServiceInput) { in.ServiceRegistries = make([]types.ServiceRegistry, 2) },
		"random": func(in *ecs.CreateServiceInput) {
			in.PlacementStrategy = []types.PlacementStrategy{{Type: "random", Field: new("cpu")}}
		},
		"reserved for interna": func(in *ecs.CreateServiceInput) { in.Tags = []types.Tag{{Key: new("AWS:x")}} },
		"both a launch type": func(in *ecs.CreateServiceInput) {
			in.LaunchType, in.CapacityProviderStrategy = "EC2", []types.CapacityProviderStrategyItem{{CapacityProvider: new("p")}}
		},
	} {
		a := newAccount(t, awssim.Options{})
		in := web("web:1")
		change(in)
		wantError(t, errorOf(a.ecs.CreateService(t.Context(), in)), "InvalidParameterException", fragment)
		assert.Equal(t, "services after a refusal", len(a.Services()), 0)
	}
}

func TestStrictNeedsPrerequisites(t *testing.T) {
	a := newAccount(t, awssim.Options{Strict: true})
	wantError(t, errorOf(a.ecs.CreateService(t.Context(), web("web"))), "ClusterNotFoundException", "")
	must(a.ecs.CreateCluster(t.Context(), &ecs.CreateClusterInput{ClusterName: new("prod")}))
	wantError(t, errorOf(a.ecs.CreateService(t.Context(), web("web"))), "ClientException", "TaskDefinition not found")
	must(a.ecs.RegisterTaskDefinition(t.Context(), &ecs.RegisterTaskDefinitionInput{
		Family: new("web"), ContainerDefinitions: []types.ContainerDefinition{{Name: new("app")}},
	}))
	a.create(web("web"))
	wantError(t, errorOf(a.ecs.DeleteCluster(t.Context(), &ecs.DeleteClusterInput{Cluster: new("prod")})), "ClusterContainsServicesException", "")
}

func TestServiceClientToken(t *testing.T) {
	a := newAccount(t, awssim.Options{})
	in := web("web:1")
	in.ClientToken = new("one")
	assert.Equal(t, "replayed deployment", *a.create(in).Deployments[0].Id, *a.create(in).Deployments[0].Id)
	in.DesiredCount = new(int32(3))
	wantError(t, errorOf(a.ecs.CreateService(t.Context(), in)), "InvalidParameterException", "not idempotent")
	wantError(t, errorOf(a.ecs.CreateService(t.Context(), web("web:1"))), "InvalidParameterException", "not idempotent")
}

func TestUpdateKeepsClearsAndSwitches(t *testing.T) {
	a := newAccount(t, awssim.Options{})
	in := web("web:1")
	in.LaunchType, in.ServiceRegistries = "EC2", []types.ServiceRegistry{{RegistryArn: new("arn:registry")}}
	a.create(in)
	assert.Equal(t, "nil keeps", len(must(a.update(ecs.UpdateServiceInput{})).Service.ServiceRegistries), 1)
	assert.Equal(t, "empty clears", len(must(a.update(ecs.UpdateServiceInput{ServiceRegistries: []types.ServiceRegistry{}})).Service.ServiceRegistries), 0)

	toStrategy := ecs.UpdateServiceInput{CapacityProviderStrategy: []types.CapacityProviderStrategyItem{{CapacityProvider: new("p"), Weight: 1}}}
	wantError(t, errorOf(a.update(toStrategy)), "InvalidParameterException", "force a new deployment")
	toStrategy.ForceNewDeployment = true
	assert.Equal(t, "launch type with a strategy", must(a.update(toStrategy)).Service.LaunchType, "")
	toStrategy.CapacityProviderStrategy = []types.CapacityProviderStrategyItem{}
	assert.Equal(t, "launch type again", must(a.update(toStrategy)).Service.LaunchType, "EC2")
}

func TestServiceTags(t *testing.T) {
	for _, old := range []bool{false, true} {
		a := newAccount(t, awssim.Options{})
		a.AddCluster(awssim.Cluster{Name: "prod", OldARNs: old})
		in := web("web:1")
		in.Tags = []types.Tag{{Key: new("a"), Value: new("1")}}
		arn := a.create(in).ServiceArn
		_, err := a.ecs.TagResource(t.Context(), &ecs.TagResourceInput{ResourceArn: arn, Tags: []types.Tag{{Key: new("b"), Value: new("2")}}})
		if old {
			wantError(t, err, "InvalidParameterException", "Long arn format")
			continue
		}
		must(a.ecs.UntagResource(t.Context(), &ecs.UntagResourceInput{ResourceArn: arn, TagKeys: []string{"a"}}))
		assert.Equal(t, "tags", fmt.Sprint(a.Services()[0].Tags), "map[b:2]")
		plain := must(a.ecs.DescribeServices(t.Context(), &ecs.DescribeServicesInput{Cluster: new("prod"), Services: []string{*arn}}))
		assert.Equal(t, "tags not asked for", len(plain.Services[0].Tags), 0)
	}
}

func TestListServicesPagesWithinARegion(t *testing.T) {
	a := newAccount(t, awssim.Options{})
	for i := range 25 {
		in := web("web:1")
		in.ServiceName = new(fmt.Sprint("web", i))
		a.create(in)
	}
	var sizes []int
	input := &ecs.ListServicesInput{Cluster: new("prod")}
	for pages := ecs.NewListServicesPaginator(a.ecs, input); pages.HasMorePages(); {
		sizes = append(sizes, len(must(pages.NextPage(t.Context())).ServiceArns))
	}
	assert.Equal(t, "pages", fmt.Sprint(sizes), "[10 10 5]")
	elsewhere := must(a.ecs.ListServices(t.Context(), input, func(o *ecs.Options) { o.Region = "eu-west-1" }))
	assert.Equal(t, "services elsewhere", len(elsewhere.ServiceArns), 0)
}

func BenchmarkCreateAndSettle1000Services(b *testing.B) {
	for b.Loop() {
		sim := awssim.New(awssim.Options{Speed: awssim.Instant})
		client := ecs.NewFromConfig(sim.Config())
		for i := range 1000 {
			in := web("web:1")
			in.ServiceName = new(fmt.Sprint("web", i))
			must(client.CreateService(b.Context(), in))
		}
		if services := sim.Services(); len(services) != 1000 || !services[999].Steady {
			b.Fatal("the services did not settle")
		}
	}
}
