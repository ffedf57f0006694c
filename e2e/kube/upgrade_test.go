package kube

import (
	"path/filepath"
	"testing"

	awsec2 "github.com/aws/aws-sdk-go-v2/service/ec2"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"
	awsecs "github.com/aws/aws-sdk-go-v2/service/ecs"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/facetgen/facet/e2e/internal/harness"
	"github.com/facetgen/facet/e2e/internal/kubetest"
	"github.com/facetgen/facet/runtime/aws/awssim"
	"github.com/facetgen/facet/runtime/resource"
)

var crdFiles = []string{"aws.kubeform.com_ecsservices.yaml", "aws.kubeform.com_ec2fleet.yaml"}

func readCRD(t *testing.T, path string) resource.Value {
	crd, err := resource.FromAny(kubetest.Object(t, harness.Read(t, path)).Object)
	harness.Must(t, err)
	return crd.WithPath([]string{"metadata", "namespace"}, resource.Value{})
}

func TestEveryOldPathIsKept(t *testing.T) {
	paths := 0
	var compare func(path string, old, ours resource.Value)
	compare = func(path string, old, ours resource.Value) {
		if paths++; !old.Get("type").Equal(ours.Get("type")) {
			t.Errorf("%s was %s, and is %s", path, old.Get("type"), ours.Get("type"))
			return
		}
		for name, property := range old.Get("properties").Entries() {
			compare(path+"."+name, property, ours.Get("properties", name))
		}
		for _, key := range []string{"items", "additionalProperties"} {
			if old.Get(key).IsSet() {
				compare(path+"[*]", old.Get(key), ours.Get(key))
			}
		}
	}
	for _, file := range crdFiles {
		old, ours := readCRD(t, harness.Corpus(t, "kubeform", "crds-v0.1.0", file)), readCRD(t, filepath.Join(kubeform, "crds", file))
		if !old.Get("metadata", "name").Equal(ours.Get("metadata", "name")) {
			t.Errorf("%s is now called %s", file, ours.Get("metadata", "name"))
		}
		for _, part := range []string{"spec", "status"} {
			compare(part, old.Get("spec", "validation", "openAPIV3Schema", "properties", part),
				ours.Get("spec", "versions").Index(0).Get("schema", "openAPIV3Schema", "properties", part))
		}
	}
	if paths < 150 {
		t.Errorf("only %d paths", paths)
	}
}

// asV1 moves an old CRD's parts to where apiextensions.k8s.io/v1, the only version still served, has them.
func asV1(t *testing.T, old resource.Value) string {
	schema := old.Get("spec", "validation", "openAPIV3Schema").WithPath([]string{"properties", "metadata"}, resource.MustJSON(`{"type": "object"}`))
	version := old.Get("spec", "versions").Index(0).With("subresources", old.Get("spec", "subresources")).WithPath([]string{"schema", "openAPIV3Schema"}, schema)
	spec := resource.MustJSON(`{"scope": "Namespaced"}`).With("group", old.Get("spec", "group")).With("names", old.Get("spec", "names")).With("versions", resource.List(version))
	text, err := old.With("apiVersion", resource.String("apiextensions.k8s.io/v1")).With("spec", spec).With("status", resource.Value{}).MarshalJSON()
	harness.Must(t, err)
	return string(text)
}

func TestUpgradeFromKubeform(t *testing.T) {
	t.Parallel()
	cluster := kubetest.New(t)
	for _, file := range crdFiles {
		cluster.Apply(t, asV1(t, readCRD(t, harness.Corpus(t, "kubeform", "crds-v0.1.0", file))))
	}
	cluster.AwaitCRDs(t)
	w := worldIn(t, cluster, awssim.Start(t, awssim.Options{Speed: awssim.Instant}))

	// leave does what the old controller did for an object.
	leave := func(manifest, id string) handle {
		h := w.create(manifest)
		h.patch(`{"metadata": {"finalizers": ["kfc.io"]}}`)
		status, err := resource.MustJSON(`{"phase": "Running", "state": {"version": 4, "terraform_version": "0.12.9", "serial": 7, "lineage": "old"}}`).
			With("output", h.get("spec").With("id", resource.String(id))).MarshalJSON()
		harness.Must(t, err)
		harness.Must(t, cluster.Client.Status().Patch(t.Context(), h.raw.DeepCopy(), client.RawPatch(types.MergePatchType, []byte(`{"status": `+string(status)+`}`))))
		return h
	}
	oldService := func(name string, more ...string) handle {
		created, err := awsecs.NewFromConfig(w.sim.Config()).CreateService(t.Context(), &awsecs.CreateServiceInput{
			Cluster: new("prod"), ServiceName: &name, TaskDefinition: new("web:1"), DesiredCount: new(int32(2)),
		})
		harness.Must(t, err)
		return leave(service.manifest(name, more...), *created.Service.ServiceArn)
	}
	web := oldService("web")
	broken := oldService("broken", "schedulingStrategy: DAEMON", "propagateTags: ALL", "placementConstraints: [{type: memberOf}]")
	doomed := oldService("doomed")
	doomed.delete()
	fleetID := createBareFleet(t, w.sim)
	workers := leave(fleet.manifest("workers"), fleetID)
	specs := map[handle]resource.Value{web: web.get("spec"), broken: broken.get("spec"), workers: workers.get("spec")}

	// The old CRDs have no room for a checkpoint, without which no operation gets past its first step.
	cluster.Kubectl(t, "apply", "-f", filepath.Join(kubeform, "install"))
	w.sim.ResetCalls()
	w.start()
	w.awaitEvents("Warning +StatusNotStored .*install the CRD")

	cluster.Install(t, kubeform)
	web.await("Ready")
	workers.await("Ready")
	w.expect(broken.await("InvalidSpec"), "daemon-has-no-count", "member-of-needs-expression")
	doomed.awaitGone()
	for h, spec := range specs {
		if !h.get("spec").Equal(spec) {
			t.Errorf("%s became %s", spec, h.get("spec"))
		}
	}
	w.expect(web.get().String(), `finalizers: \["aws.kubeform.com/facet"\]`, `lineage: "old"`, `id: "prod/web"`)
	for _, call := range w.sim.Calls() {
		if call.Write && call.Action != "TagResource" && call.Action != "CreateTags" && call.Input["service"] != "doomed" {
			t.Errorf("taking over made the call %s %v", call.Action, call.Input)
		}
	}

	w.kubectl("delete", "ecsservice", "broken")
	w.expectSizes(service, map[string]int{"prod/web": 2})
	w.expectSizes(fleet, map[string]int{fleetID: 2})
}

func createBareFleet(t *testing.T, sim *awssim.Server) string {
	created, err := awsec2.NewFromConfig(sim.Config()).CreateFleet(t.Context(), &awsec2.CreateFleetInput{
		LaunchTemplateConfigs: []ec2types.FleetLaunchTemplateConfigRequest{{
			LaunchTemplateSpecification: &ec2types.FleetLaunchTemplateSpecificationRequest{LaunchTemplateName: new("workers"), Version: new("1")},
			Overrides:                   []ec2types.FleetLaunchTemplateOverridesRequest{{InstanceType: "m7i.large", Priority: new(0.5)}},
		}},
		TargetCapacitySpecification: &ec2types.TargetCapacitySpecificationRequest{TotalTargetCapacity: new(int32(2)), DefaultTargetCapacityType: "spot"},
	})
	harness.Must(t, err)
	return *created.FleetId
}
