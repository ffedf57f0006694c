// Package cloudcontrol_test takes an imported SQS queue through its lifecycle, as docs/guides/cloud-control.md tells a user to.
package cloudcontrol_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/facetgen/facet/e2e/internal/harness"
	"github.com/facetgen/facet/e2e/internal/kubetest"
	"github.com/facetgen/facet/e2e/internal/manual"
	"github.com/facetgen/facet/e2e/internal/pulumitest"
	"github.com/facetgen/facet/runtime/aws/awssim"
)

const (
	page      = "guides/cloud-control.md"
	queueType = "AWS::SQS::Queue"
	queueURL  = "https://sqs.us-east-1.amazonaws.com/123456789012/"
)

const controllerMain = `package main

import (
	"os"

	"example.com/app/out/go/registry"
	"github.com/facetgen/facet/runtime/kube"
)

func main() { os.Exit(kube.Main(registry.New())) }
`

func TestImportedQueue(t *testing.T) {
	dir := harness.Module(t, "example.com/app")
	schema := harness.Read(t, harness.Corpus(t, "cloudformation", "AWS_SQS_Queue.json"))
	harness.Write(t, filepath.Join(dir, "AWS_SQS_Queue.json"), schema)
	for line := range strings.Lines(manual.Block(t, page, "facet import")) {
		harness.Facet(t, dir, strings.Fields(line)[1:]...)
	}
	for name, source := range map[string]string{
		"client":                    manual.Block(t, page, "package main"),
		"controller":                controllerMain,
		"pulumi-resource-facet-aws": manual.Block(t, "reference/pulumi.md", "pulumi.Main("),
	} {
		harness.Write(t, filepath.Join(dir, "cmd", name, "main.go"), source)
	}
	harness.Run(t, dir, nil, "go", "build", "-ldflags=-s -w", "-o", "bin/", "./cmd/...")

	for name, test := range map[string]func(*testing.T, *awssim.Server, string){"Go": fromGo, "kubectl": fromKubectl, "Pulumi": fromPulumi} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			sim := awssim.Start(t, awssim.Options{Speed: awssim.Instant})
			harness.Must(t, sim.RegisterType([]byte(schema))) // AWS's own schema judges the requests
			test(t, sim, dir)
			expectQueues(t, sim, "")
		})
	}
}

// expectQueues waits for the queues to be the given ones: "NAME:DELAY ...".
func expectQueues(t *testing.T, sim *awssim.Server, want string) {
	t.Helper()
	harness.Must(t, harness.Poll(func() error {
		var queues []string
		for _, queue := range sim.Resources(queueType) {
			queues = append(queues, fmt.Sprint(queue.Properties["QueueName"], ":", queue.Properties["DelaySeconds"]))
		}
		if got := strings.Join(queues, " "); got != want {
			return fmt.Errorf("the queues are %q, want %q", got, want)
		}
		return nil
	}))
}

func fromGo(t *testing.T, sim *awssim.Server, dir string) {
	const arn = "arn:aws:sqs:us-east-1:123456789012:jobs"
	if got := harness.Run(t, dir, sim.Env(), filepath.Join(dir, "bin", "client")); got != arn+" 5\n"+arn+" 10\n" {
		t.Errorf("the program printed %q", got)
	}
	if writes := sim.Counts().Writes; writes != 3 {
		t.Errorf("got %d writes, want a create, an update and a delete", writes)
	}
}

func fromKubectl(t *testing.T, sim *awssim.Server, dir string) {
	cluster, kubeform := kubetest.New(t), filepath.Join(dir, "out", "kubeform")
	cluster.Install(t, kubeform)
	cluster.StartController(t, filepath.Join(dir, "bin", "controller"), kubeform, nil, "--allow-endpoint", "--poll=50ms", "--resync=500ms")
	cluster.Kubectl(t, "create", "secret", "generic", "aws", "--from-literal=region=us-east-1",
		"--from-literal=access_key=test", "--from-literal=secret_key=test", "--from-literal=endpoint="+sim.URL)

	manifest := manual.Block(t, page, "kind: SqsQueue")
	cluster.Apply(t, manifest)
	cluster.Kubectl(t, "wait", "--for=condition=Ready", "--timeout=3m", "sqsqueue/jobs")
	if got := cluster.Kubectl(t, "get", "sqsqueue/jobs", "-o", "jsonpath={.status.output.queueUrl}"); got != queueURL+"jobs" {
		t.Errorf("status.output.queueUrl is %q", got)
	}
	cluster.Apply(t, strings.Replace(manifest, "delaySeconds: 5", "delaySeconds: 10", 1))
	expectQueues(t, sim, "jobs:10")
	cluster.Kubectl(t, "wait", "--for=condition=Ready", "--timeout=3m", "sqsqueue/jobs")

	harness.Must(t, sim.Remove(queueURL+"jobs"))
	expectQueues(t, sim, "jobs:10") // the controller makes it again
	cluster.Kubectl(t, "delete", "--timeout=3m", "sqsqueue/jobs")
}

func fromPulumi(t *testing.T, sim *awssim.Server, dir string) {
	stack := pulumitest.NewStack(t, filepath.Join(dir, "bin", "pulumi-resource-facet-aws"), sim.Env()...)
	program := manual.Block(t, page, "sqs/queue:Queue")
	stack.Deploy(program)
	if id := stack.Resource("jobs").ID; id != queueURL+"jobs" {
		t.Errorf("the id is %q", id)
	}
	stack.Refresh()
	stack.ExpectNoChanges()

	program = strings.Replace(program, "delaySeconds: 5", "delaySeconds: 10", 1)
	stack.Deploy(program)
	expectQueues(t, sim, "jobs:10")

	stack.Deploy(strings.Replace(program, "queueName: jobs", "queueName: work", 1))
	expectQueues(t, sim, "work:10")
	stack.Destroy()
}
