package team

import (
	"errors"
	"maps"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/config"
	sdk "github.com/aws/aws-sdk-go-v2/service/ecs"
	"github.com/aws/aws-sdk-go-v2/service/ecs/types"

	"example.com/shop/gen/go/ecs"
	"github.com/facetgen/facet/runtime/lifecycle"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestCluster(t *testing.T) {
	ctx := t.Context()
	client := ecs.NewClusterClient(must(config.LoadDefaultConfig(ctx)), lifecycle.WithPoll(50*time.Millisecond))
	spec := ecs.ClusterSpec{
		Name: new("prod"), Namespace: new("shop"), Settings: map[string]string{"containerInsights": "enabled"}, Tags: map[string]string{"team": "a"},
	}
	id := must(client.Create(ctx, "test/prod", spec)).ID
	if got := must(client.Get(ctx, id)); id != "prod" || *got.Spec.Namespace != "shop" || !maps.Equal(got.Spec.Settings, spec.Settings) {
		t.Fatalf("read back as %+v", got)
	}

	spec.Settings, spec.Tags = map[string]string{"containerInsights": "disabled"}, map[string]string{"team": "b"}
	must(client.Update(ctx, id, spec))
	listed := 0
	for cluster, err := range client.List(ctx, ecs.ClusterSpec{}) {
		if got := must(cluster, err); got.ID == id && maps.Equal(got.Spec.Settings, spec.Settings) && maps.Equal(got.Spec.Tags, spec.Tags) {
			listed++
		}
	}
	if listed != 1 {
		t.Errorf("the updated cluster is listed %d times; it reads %+v", listed, must(client.Get(ctx, id)))
	}

	if err := client.Delete(ctx, id); err != nil {
		t.Fatal(err)
	}
	if _, err := client.Get(ctx, id); !errors.Is(err, lifecycle.ErrNotFound) {
		t.Errorf("after the deletion, a read gives %v", err)
	}
}

func TestFieldInATag(t *testing.T) {
	ctx := t.Context()
	cfg := must(config.LoadDefaultConfig(ctx))
	raw, client := sdk.NewFromConfig(cfg), ecs.NewServiceClient(cfg, lifecycle.WithoutWait())
	must(raw.CreateCluster(ctx, &sdk.CreateClusterInput{ClusterName: new("tagged")}))
	must(raw.RegisterTaskDefinition(ctx, &sdk.RegisterTaskDefinitionInput{
		Family: new("web"), ContainerDefinitions: []types.ContainerDefinition{{Name: new("web"), Image: new("nginx"), Memory: new(int32(128))}},
	}))
	for _, center := range []string{"17", "42"} {
		id := must(client.Apply(ctx, "test/web", ecs.ServiceSpec{Name: new("web"), Cluster: new("tagged"), TaskDefinition: new("web:1"), CostCenter: &center})).ID
		service, tags := must(client.Get(ctx, id)), map[string]string{}
		for _, tag := range must(raw.ListTagsForResource(ctx, &sdk.ListTagsForResourceInput{ResourceArn: service.Outputs.ARN})).Tags {
			tags[*tag.Key] = *tag.Value
		}
		if tags["CostCenter"] != center || *service.Spec.CostCenter != center || len(service.Spec.Tags) > 0 {
			t.Errorf("with %s, the tags are %v and the spec is %+v", center, tags, service.Spec)
		}
	}
}
