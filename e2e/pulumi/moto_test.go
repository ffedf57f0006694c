package pulumi_test

import (
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/service/ecs"
	"github.com/aws/aws-sdk-go-v2/service/ecs/types"

	"github.com/facetgen/facet/e2e/internal/harness"
	"github.com/facetgen/facet/e2e/internal/pulumitest"
)

func TestServiceAgainstMoto(t *testing.T) {
	t.Parallel()
	endpoint := harness.Moto(t)
	client := ecs.NewFromConfig(aws.Config{
		Region: "us-east-1", BaseEndpoint: &endpoint, Credentials: credentials.NewStaticCredentialsProvider("test", "test", ""),
	})
	_, err := client.CreateCluster(t.Context(), &ecs.CreateClusterInput{ClusterName: new("prod")})
	harness.Must(t, err)
	_, err = client.RegisterTaskDefinition(t.Context(), &ecs.RegisterTaskDefinitionInput{
		Family: new("web"), ContainerDefinitions: []types.ContainerDefinition{{Name: new("web"), Image: new("web"), Memory: new(int32(128))}},
	})
	harness.Must(t, err)
	describe := func() []types.Service {
		found, err := client.DescribeServices(t.Context(), &ecs.DescribeServicesInput{Cluster: new("prod"), Services: []string{"web"}})
		harness.Must(t, err)
		return found.Services
	}

	const program = `resources:
  web:
    type: facet-aws:ecs/service:Service
    properties: {name: web, cluster: prod, taskDefinition: "web:1", desiredCount: 2, tags: {team: shop}}
`
	stack := pulumitest.NewStack(t, pulumitest.AWS(t), "AWS_ENDPOINT_URL="+endpoint)
	stack.Deploy(program)
	stack.ExpectNoChanges()
	stack.Deploy(edit(t, program, "desiredCount: 2", "desiredCount: 3"))
	if got := only(t, describe()); got.DesiredCount != 3 {
		t.Errorf("moto has %d tasks", got.DesiredCount)
	}
	stack.Refresh()
	stack.ExpectNoChanges()
	stack.Destroy()
	if left := describe(); len(left) > 0 && *left[0].Status != "INACTIVE" {
		t.Errorf("the service is %s", *left[0].Status)
	}
}
