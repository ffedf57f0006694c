package awssim_test

import (
	"encoding/json"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/cloudcontrol"
	"github.com/aws/aws-sdk-go-v2/service/cloudcontrol/types"
	"github.com/aws/aws-sdk-go-v2/service/ecs"

	"github.com/facetgen/facet/internal/testkit/assert"
	"github.com/facetgen/facet/internal/testkit/corpus"
	"github.com/facetgen/facet/internal/testkit/foldertest"
	"github.com/facetgen/facet/runtime/aws/awssim"
)

func TestCloudControlAndECSAreOneCloud(t *testing.T) {
	folder := corpus.Path(t, "cloudformation")
	synctest.Test(t, func(t *testing.T) {
		const cluster, definition, service = "AWS::ECS::Cluster", "AWS::ECS::TaskDefinition", "AWS::ECS::Service"
		const target = "AWS::ApplicationAutoScaling::ScalableTarget"
		sim, ctx := awssim.New(awssim.Options{Strict: true}), t.Context()
		for _, name := range []string{cluster, definition, service, target} {
			foldertest.Must(t, sim.RegisterType([]byte(foldertest.ReadFile(t, folder+"/"+strings.ReplaceAll(name, "::", "_")+".json"))))
		}
		control, direct := cloudcontrol.NewFromConfig(sim.Config()), ecs.NewFromConfig(sim.Config())
		await := func(event *types.ProgressEvent, want types.OperationStatus) string {
			t.Helper()
			for i := 0; event.OperationStatus == types.OperationStatusInProgress && i < 300; i++ {
				time.Sleep(time.Second)
				event = must(control.GetResourceRequestStatus(ctx, &cloudcontrol.GetResourceRequestStatusInput{RequestToken: event.RequestToken})).ProgressEvent
			}
			assert.Equal(t, aws.ToString(event.StatusMessage), event.OperationStatus, want)
			return aws.ToString(event.Identifier)
		}
		create := func(name, state string, want types.OperationStatus) string {
			t.Helper()
			return await(must(control.CreateResource(ctx, &cloudcontrol.CreateResourceInput{TypeName: &name, DesiredState: &state})).ProgressEvent, want)
		}
		update := func(name, id, patch string, want types.OperationStatus) {
			t.Helper()
			await(must(control.UpdateResource(ctx, &cloudcontrol.UpdateResourceInput{TypeName: &name, Identifier: &id, PatchDocument: &patch})).ProgressEvent, want)
		}
		remove := func(name, id string, want types.OperationStatus) {
			t.Helper()
			await(must(control.DeleteResource(ctx, &cloudcontrol.DeleteResourceInput{TypeName: &name, Identifier: &id})).ProgressEvent, want)
		}
		read := func(name, id, property string) string {
			var properties map[string]json.RawMessage
			out := must(control.GetResource(ctx, &cloudcontrol.GetResourceInput{TypeName: &name, Identifier: &id}))
			foldertest.Must(t, json.Unmarshal([]byte(*out.ResourceDescription.Properties), &properties))
			return string(properties[property])
		}

		must(direct.CreateCluster(ctx, &ecs.CreateClusterInput{ClusterName: new("prod")}))
		create(cluster, `{"ClusterName": "prod"}`, "FAILED")
		update(cluster, "prod", `[{"op": "add", "path": "/Tags", "value": [{"Key": "team", "Value": "shop"}]}]`, "SUCCESS")
		assert.Equal(t, "tags", read(cluster, "prod", "Tags"), `[{"Key":"team","Value":"shop"}]`)

		const volumes = `[{"EFSVolumeConfiguration":{"FilesystemId":"fs-1","RootDirectory":"/"},"Name":"data"}]`
		arn := create(definition, `{"Family": "web", "Volumes": `+volumes+`,
			"ContainerDefinitions": [{"Name": "web", "Image": "web:v1", "DockerLabels": {"Team": "shop"}}]}`, "SUCCESS")
		known := must(direct.DescribeTaskDefinition(ctx, &ecs.DescribeTaskDefinitionInput{TaskDefinition: new("web")})).TaskDefinition
		assert.Equal(t, "ARN", *known.TaskDefinitionArn, arn)
		assert.Equal(t, "members", known.ContainerDefinitions[0].DockerLabels["Team"]+" "+*known.Volumes[0].EfsVolumeConfiguration.FileSystemId, "shop fs-1")
		assert.Equal(t, "volumes", read(definition, arn, "Volumes"), volumes)

		const scaling = `{"ResourceId": "service/prod/web", "ServiceNamespace": "ecs", "ScalableDimension": "ecs:service:DesiredCount", "MinCapacity": 1, "MaxCapacity": 2}`
		create(target, scaling, "FAILED")
		id := create(service, `{"ServiceName": "web", "Cluster": "prod", "TaskDefinition": "`+arn+`", "DesiredCount": 2}`, "SUCCESS")
		assert.Equal(t, "running", sim.Services()[0].Running, 2)
		create(target, scaling, "SUCCESS")
		update(service, id, `[{"op": "replace", "path": "/DesiredCount", "value": 3}]`, "SUCCESS")
		assert.Equal(t, "running", sim.Services()[0].Running, 3)
		foldertest.Must(t, sim.Scale("prod", "web", 5))
		assert.Equal(t, "count", read(service, id, "DesiredCount"), "5")
		assert.Equal(t, "listed", *must(control.ListResources(ctx, &cloudcontrol.ListResourcesInput{TypeName: new(service)})).ResourceDescriptions[0].Identifier, id)

		remove(cluster, "prod", "FAILED")
		remove(service, id, "SUCCESS")
		remove(definition, arn, "SUCCESS")
		remove(cluster, "prod", "SUCCESS")
		assert.Equal(t, "left", len(sim.Services())+len(sim.Resources(target))+len(must(direct.ListClusters(ctx, &ecs.ListClustersInput{})).ClusterArns), 0)
	})
}
