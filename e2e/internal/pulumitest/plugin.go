package pulumitest

import (
	"bufio"
	"encoding/json"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"

	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"
	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/facetgen/facet/e2e/internal/harness"
	"github.com/facetgen/facet/runtime/resource"
)

// Plugin is a running provider, with no engine.
type Plugin struct {
	rpc.ResourceProviderClient
	Process *os.Process
	Port    string
	// Stop ends the process. The end of the test does so too.
	Stop func()
	t    testing.TB
}

// StartPlugin starts the provider at path with [harness.Env] and env. It
// calls no cloud until it is configured.
func StartPlugin(t testing.TB, path string, env ...string) *Plugin {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), path)
	cmd.Env, cmd.Stderr = harness.Env(env...), os.Stderr
	stdout, err := cmd.StdoutPipe()
	harness.Must(t, err)
	harness.Must(t, cmd.Start())
	port, err := bufio.NewReader(stdout).ReadString('\n')
	if err != nil {
		t.Fatalf("%s printed no port: %v", path, err)
	}
	port = strings.TrimSpace(port)
	conn, err := grpc.NewClient("passthrough:///127.0.0.1:"+port, grpc.WithTransportCredentials(insecure.NewCredentials()))
	harness.Must(t, err)
	stop := sync.OnceFunc(func() {
		_, _, _ = conn.Close(), cmd.Process.Kill(), cmd.Wait() // the kill is why Wait fails
	})
	t.Cleanup(stop)
	return &Plugin{ResourceProviderClient: rpc.NewResourceProviderClient(conn), Process: cmd.Process, Port: port, Stop: stop, t: t}
}

// Failures returns what Check finds wrong with a canonical spec; none means that it is valid.
func (p *Plugin) Failures(d *resource.Descriptor, spec resource.Value) []*rpc.CheckFailure {
	p.t.Helper()
	inputs, err := structpb.NewValue(d.Spec.Export(resource.Pulumi, spec).Any())
	harness.Must(p.t, err)
	checked, err := p.Check(p.t.Context(), &rpc.CheckRequest{
		Urn:  "urn:pulumi:" + StackName + "::" + Project + "::" + d.Token + "::example",
		Type: d.Token, Name: "example", News: inputs.GetStructValue(),
	})
	harness.Must(p.t, err)
	return checked.GetFailures()
}

// Bind gives the schema file at path to Pulumi's binder. An error fails the
// test; the warnings are returned.
func Bind(t testing.TB, path string) (bound *schema.Package, warnings []string) {
	t.Helper()
	var spec schema.PackageSpec
	harness.Must(t, json.Unmarshal([]byte(harness.Read(t, path)), &spec))
	bound, diagnostics, err := schema.BindSpec(spec, schema.NewNullLoader(), schema.ValidationOptions{})
	if err != nil {
		t.Fatalf("binding %s: %v", path, err)
	}
	if diagnostics.HasErrors() {
		faults := diagnostics.Errs()
		t.Fatalf("binding %s: %d errors, among them %v", path, len(faults), faults[:min(len(faults), 20)])
	}
	for _, warning := range diagnostics {
		warnings = append(warnings, warning.Summary)
	}
	return bound, warnings
}
