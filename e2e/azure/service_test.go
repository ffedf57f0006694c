// Package azure_test takes the bundled Azure service through its lifecycle, as docs/guides/azure.md tells a user to.
package azure_test

import (
	"errors"
	"fmt"
	"net/http"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/facetgen/facet/e2e/internal/harness"
	"github.com/facetgen/facet/e2e/internal/kubetest"
	"github.com/facetgen/facet/e2e/internal/manual"
	"github.com/facetgen/facet/e2e/internal/pulumitest"
	"github.com/facetgen/facet/internal/testkit/armtest"
	"github.com/facetgen/facet/out/azure/go/kubernetesruntime"
	"github.com/facetgen/facet/runtime/azure"
	"github.com/facetgen/facet/runtime/azure/azureconfig"
	"github.com/facetgen/facet/runtime/lifecycle"
	"github.com/facetgen/facet/runtime/resource"
)

const (
	page     = "guides/azure.md"
	arc      = "subscriptions/1234/resourceGroups/example/providers/Microsoft.Kubernetes/connectedClusters/cluster1"
	services = "/" + arc + "/providers/Microsoft.KubernetesRuntime/services/"
)

func start(t *testing.T) *armtest.Server {
	t.Parallel()
	server := armtest.Start(t, armtest.AsyncOperation)
	server.Intercept(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if r.Method == http.MethodPut && (!strings.HasPrefix(r.URL.Path, services) || r.URL.RawQuery != "api-version=2024-03-01") {
			t.Errorf("PUT %s", r.URL)
		}
		next.ServeHTTP(w, r)
	})
	return server
}

// expectServices waits for the provisioned services to be the named ones, and for no other to exist.
func expectServices(t *testing.T, server *armtest.Server, names ...string) {
	t.Helper()
	harness.Must(t, harness.Poll(func() error {
		var got []string
		for _, document := range server.Resources() {
			state := document["properties"].(armtest.Document)["provisioningState"]
			got = append(got, strings.TrimSuffix(fmt.Sprint(document["name"], ":", state), ":Succeeded"))
		}
		if fmt.Sprint(got) != fmt.Sprint(names) {
			return fmt.Errorf("the services are %v, want %v", got, names)
		}
		return nil
	}))
}

func TestFromGo(t *testing.T) {
	server, ctx := start(t), t.Context()
	settings := resource.MustJSON(fmt.Sprintf(`{"accessToken": %q, "endpoint": %q}`, armtest.Token, server.URL))
	conn, err := azureconfig.Dial(ctx, settings, lifecycle.ConnectOptions{NoAmbient: true})
	harness.Must(t, err)
	client := kubernetesruntime.NewServiceClient(conn.Config.(azure.Config), lifecycle.WithPoll(time.Millisecond))

	spec := kubernetesruntime.ServiceSpec{ResourceURI: new(arc), ServiceName: new("storageclass")}
	created, err := client.Apply(ctx, "me", spec)
	harness.Must(t, err)
	out := created.Outputs
	if created.ID != services+"storageclass" || *out.ProvisioningState != "Succeeded" || *out.RpObjectID == "" || *out.SystemData.CreatedByType != "User" {
		t.Errorf("created %s", resource.Encode(created))
	}
	if _, err := client.Apply(ctx, "me", spec); !errors.As(err, new(*lifecycle.ConflictError)) {
		t.Errorf("without its id: got %v, want a conflict", err)
	}
	_, err = client.Apply(ctx, "me", spec, lifecycle.WithID(created.ID))
	if err != nil || server.Writes() != 1 {
		t.Errorf("with its id: got %v and %d writes, want no error and no new write", err, server.Writes())
	}

	spec.ServiceName = new("networking")
	replaced, err := client.Apply(ctx, "me", spec, lifecycle.WithID(created.ID))
	harness.Must(t, err)
	expectServices(t, server, "networking")
	harness.Must(t, client.Delete(ctx, replaced.ID))
	expectServices(t, server)
}

func TestFromKubectl(t *testing.T) {
	server := start(t)
	cluster, kubeform := kubetest.New(t), harness.Root("out", "azure", "kubeform")
	cluster.Install(t, kubeform)
	cluster.StartController(t, harness.Command(t, "facet-azure-controller"), kubeform, nil, "--allow-endpoint", "--poll=50ms", "--resync=500ms")
	cluster.Kubectl(t, "create", "secret", "generic", "azure", "--from-literal=accessToken="+armtest.Token, "--from-literal=endpoint="+server.URL)

	const object = "kubernetesruntimeservice/storage"
	manifest := manual.Block(t, page, "kind: KubernetesruntimeService")
	cluster.Apply(t, manifest)
	cluster.Kubectl(t, "wait", "--for=condition=Ready", "--timeout=3m", object)
	if got := cluster.Kubectl(t, "get", object, "-o", "jsonpath={.status.output.provisioningState}"); got != "Succeeded" {
		t.Errorf("status.output.provisioningState is %q", got)
	}
	server.Remove(services + "storageclass")
	expectServices(t, server, "storageclass") // the controller makes it again

	cluster.Apply(t, strings.Replace(manifest, "storageclass", "networking\n  updatePolicy: Destroy", 1))
	expectServices(t, server, "networking")
	cluster.Kubectl(t, "delete", "--timeout=3m", object)
	expectServices(t, server)
}

func TestFromPulumi(t *testing.T) {
	server := start(t)
	stack := pulumitest.NewStack(t, harness.Command(t, "pulumi-resource-facet-azure"))
	stack.Run("config", "set-all", "--plaintext", "facet-azure:endpoint="+server.URL, "--secret", "facet-azure:accessToken="+armtest.Token)
	program := manual.Block(t, page, "service:Service")
	stack.Deploy(program)
	if state := stack.Resource("storage"); state.ID != services+"storageclass" || state.Outputs["provisioningState"] != "Succeeded" {
		t.Errorf("the state is %+v", state)
	}
	stack.Refresh()
	stack.ExpectNoChanges()

	server.Put(services+"found", armtest.Document{})
	imported := strings.NewReplacer("resources:\n", "", "storage:", "found:", "storageclass", "found").Replace(program) +
		"    options: {import: " + services + "found}\n"
	stack.Deploy(strings.Replace(program, "storageclass", "networking", 1) + imported)
	expectServices(t, server, "found", "networking")
	stack.Destroy()
	expectServices(t, server)
}

func TestManualsSnippetsCompile(t *testing.T) {
	t.Parallel()
	dir := harness.Module(t, "example.com/app")
	harness.Write(t, filepath.Join(dir, "app.go"), manual.Block(t, page, "package app"))
	harness.Write(t, filepath.Join(dir, "schema", "provider.yaml"), "facet: 1\nprovider: mine\nversion: 1\ncloud: azure\n")
	harness.Write(t, filepath.Join(dir, "schema", "group.yaml"), manual.Block(t, "reference/azure.md", "driver: azure-arm"))
	harness.Facet(t, dir, "generate", "--schema", "schema", "--out", "out", "--target", "go")
	harness.Run(t, dir, nil, "go", "build", "./...")
}

func TestPageHasTheReferencesFacts(t *testing.T) {
	text := harness.Read(t, harness.Root("out", "azure", "docs", "kubernetesruntime", "service", "pulumi.md"))
	harness.WantText(t, text,
		"Microsoft.Kubernetes/connectedClusters", "2024-03-01", "2023-10-01-preview", "Services_CreateOrUpdate",
		"/{resourceUri}/providers/Microsoft.KubernetesRuntime/services/{serviceName}", "pulumi import",
		"subscriptions/00000000-1111-2222-3333-444444444444/resourceGroups/example/providers/Microsoft.Kubernetes/connectedClusters/cluster1",
		"storageclass", "ResourceUri", "resource_uri", "serviceName", "service_name", "provisioningState", "RpObjectId", "rp_object_id",
		"systemData", "SystemDataResponse", "createdAt", "createdBy", "createdByType", "lastModifiedAt", "lastModifiedBy", "lastModifiedByType",
		"Microsoft.Compute/virtualMachines", "Microsoft.Storage/storageAccounts", "Apache-2.0",
	)
}
