package cli

import (
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v5"
	"sigs.k8s.io/yaml"

	"github.com/facetgen/facet/e2e/internal/harness"
	"github.com/facetgen/facet/e2e/internal/kubetest"
	"github.com/facetgen/facet/e2e/internal/manual"
	"github.com/facetgen/facet/e2e/internal/pulumitest"
	"github.com/facetgen/facet/runtime/aws/awssim"
)

const paidService = `apiVersion: aws.kubeform.com/v1alpha1
kind: EcsService
metadata: {name: web}
spec:
  providerRef: {name: aws}
  name: web
  taskDefinition: web:1
  costCenter: cc-1234
  networkConfiguration: [{subnets: [subnet-1], assignPublicIP: false}]
`

const paidProgram = "name: " + pulumitest.Project + `
runtime: yaml
resources:
  web:
    type: acme-aws:ecs:Service
    properties:
      name: from-pulumi
      taskDefinition: web:1
      costCenter: cc-1234
      networkConfiguration: {subnets: [subnet-1], assignPublicIp: false}
`

// breaches returns a text with each of the team's demands broken, by what the refusal must name.
func breaches(text string) map[string]string {
	return map[string]string{
		"costCenter":        strings.Replace(text, "costCenter: cc-1234", "# none", 1),
		"no-public-address": strings.Replace(text, ": false", ": true", 1),
	}
}

// TestExtending follows docs/guides/extending.md, and hands each target to its consumer.
func TestExtending(t *testing.T) {
	dir, facet := harness.Module(t, "example.com/platform"), harness.Command(t, "facet")
	in := func(name string) string { return filepath.Join(dir, name) }
	run := func(env []string, script string) {
		harness.Run(t, dir, env, "sh", "-ec", strings.NewReplacer(
			"go tool facet dist", facet+" dist --quick --platform host", "go tool facet", facet,
			"pulumi plugin", pulumitest.CLI(t)+" plugin", "linux-amd64", runtime.GOOS+"-"+runtime.GOARCH,
		).Replace(script))
	}
	scripts := manual.Blocks(t, "guides/extending.md", "sh")
	run(nil, scripts[0])
	for _, file := range manual.Blocks(t, "guides/extending.md", "yaml") {
		name, _, _ := strings.Cut(strings.TrimPrefix(file, "# "), "\n")
		harness.Write(t, in(name), file)
	}
	run(nil, "go tool facet init --main provider; go tool facet generate")
	home := t.TempDir()
	run(append(pulumitest.Env(t, facet), "PULUMI_HOME="+home), scripts[1])
	sim := awssim.Start(t, awssim.Options{Speed: awssim.Instant})
	wantTag := func(t *testing.T, name string) {
		if service, _ := sim.Service("default", name); service.Tags["CostCenter"] != "cc-1234" {
			t.Errorf("the service's tags are %v", service.Tags)
		}
	}

	t.Run("go", func(t *testing.T) {
		harness.Run(t, dir, nil, "go", "list", "-export", "./cmd/facet-controller") // compiles it, without the link
		harness.Run(t, dir, nil, "go", "build", "-ldflags=-w", "-o", "facetctl", "./cmd/facetctl")
		for cause, manifest := range breaches(paidService) {
			harness.Write(t, in("service.yaml"), manifest)
			harness.WantText(t, fails(t, dir, sim.Env(), in("facetctl"), "apply", "-f", "service.yaml"), cause)
			harness.WantText(t, fails(t, dir, nil, facet, "validate", "service.yaml"), cause)
		}
		harness.Write(t, in("service.yaml"), paidService)
		harness.Run(t, dir, sim.Env(), in("facetctl"), "apply", "-f", "service.yaml", "--poll", "50ms")
		wantTag(t, "web")
		harness.WantText(t, harness.Read(t, in("gen/go/ecs/service_gen.go")), "CostCenter *string")
	})
	t.Run("kubeform", func(t *testing.T) {
		cluster := kubetest.New(t)
		cluster.InstallCRDs(t, in("gen/kubeform/crds.yaml"))
		harness.Must(t, cluster.Admit(t, paidService))
		for cause, manifest := range breaches(paidService) {
			if err := cluster.Admit(t, manifest); err == nil || !strings.Contains(err.Error(), cause) {
				t.Errorf("%s: got %v", cause, err)
			}
		}
		harness.WantText(t, harness.Read(t, in("gen/kubeform/install/controller.yaml")), "example.com/platform/controller:1.4.0")
	})
	t.Run("pulumi", func(t *testing.T) {
		stack := pulumitest.NewStack(t, filepath.Join(home, "plugins", "resource-acme-aws-v1.4.0", "pulumi-resource-acme-aws"), sim.Env()...)
		for cause, program := range breaches(paidProgram) {
			stack.Write(program)
			harness.WantText(t, stack.Fail("preview"), cause)
			harness.Write(t, in("Pulumi.yaml"), program)
			harness.WantText(t, fails(t, dir, nil, facet, "validate", "Pulumi.yaml"), cause)
		}
		stack.Deploy(paidProgram)
		wantTag(t, "from-pulumi")
	})
	t.Run("jsonschema", func(t *testing.T) {
		schema, err := jsonschema.Compile(in("gen/jsonschema/aws.kubeform.com/ecsservice_v1alpha1.json"))
		harness.Must(t, err)
		check := func(manifest string) error {
			var value any
			harness.Must(t, yaml.Unmarshal([]byte(manifest), &value))
			return schema.Validate(value)
		}
		harness.Must(t, check(paidService))
		for cause, manifest := range breaches(paidService) {
			if check(manifest) == nil {
				t.Errorf("%s: accepted", cause)
			}
		}
	})
	t.Run("docs", func(t *testing.T) {
		for _, page := range []string{"go", "kubeform", "pulumi"} {
			harness.WantText(t, harness.Read(t, in("gen/docs/ecs/service/"+page+".md")), "The account that pays for the service.", "no-public-address")
		}
	})
}
