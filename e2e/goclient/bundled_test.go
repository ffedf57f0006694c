package goclient

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"

	"github.com/facetgen/facet/e2e/internal/harness"
	"github.com/facetgen/facet/out/aws/go/ecs"
	"github.com/facetgen/facet/runtime/resource"
)

func TestSDKDescriptionsMatchThePinnedSDK(t *testing.T) {
	dir := t.TempDir()
	for _, service := range []string{"ecs", "ec2"} {
		committed := harness.Read(t, harness.Root("schema", "aws", service+".sdk.json"))
		var description struct{ Operations []string }
		harness.Must(t, json.Unmarshal([]byte(committed), &description))
		harness.Facet(t, harness.Root(), "import", "sdk", service, "--out", dir, "--operation", strings.Join(description.Operations, ","))
		if harness.Read(t, filepath.Join(dir, service+".sdk.json")) != committed {
			t.Errorf("run: facet import sdk %s --out schema/aws", service)
		}
	}
}

func TestOutputIsFormattedAndVetted(t *testing.T) {
	if files := harness.Run(t, harness.Root(), nil, "gofmt", "-l", "out"); files != "" {
		t.Errorf("gofmt would change:\n%s", files)
	}
	harness.Run(t, harness.Root(), nil, "go", "vet", "./out/...")
}

func TestAClientLinksOnlyItsOwnService(t *testing.T) {
	for _, service := range []string{"ecs", "ec2"} {
		for pkg := range strings.FieldsSeq(harness.Run(t, harness.Root(), nil, "go", "list", "-deps", "./out/aws/go/"+service)) {
			rest, isService := strings.CutPrefix(pkg, "github.com/aws/aws-sdk-go-v2/service/")
			name, _, _ := strings.Cut(rest, "/")
			if isService && name != service && name != "internal" || strings.Contains(pkg, "pulumi") || strings.Contains(pkg, "k8s.io") {
				t.Errorf("the %s client links %s", service, pkg)
			}
		}
	}
}

// A document that the SDK has decoded is of another type than one that the mapping makes.
func TestDocumentIsReadFromTheWire(t *testing.T) {
	const details = `{"count":3,"ratio":0.5,"steps":["a",true]}`
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, `{"services": [{"serviceName": "web", "clusterArn": "arn:aws:ecs:us-east-1:1:cluster/prod", "status": "ACTIVE",
			"serviceArn": "arn:aws:ecs:us-east-1:1:service/prod/web", "deploymentConfiguration": {"lifecycleHooks": [{"hookDetails": `+details+`}]}}]}`)
	}))
	defer server.Close()
	service, err := ecs.NewServiceClient(configFor(server.URL)).Get(t.Context(), "prod/web")
	harness.Must(t, err)
	if got := service.Spec.DeploymentConfiguration.LifecycleHooks[0].HookDetails; !got.Equal(resource.MustJSON(details)) {
		t.Errorf("got %s", got)
	}
}
