// Package pulumitest runs the real Pulumi CLI on a file backend, and talks to a
// provider plugin as the engine does.
package pulumitest

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/facetgen/facet/e2e/internal/harness"
)

// The names of every [Stack] and of its project.
const (
	Project   = "demo"
	StackName = "dev"
)

// AWS returns the path of the bundled provider.
func AWS(t testing.TB) string {
	t.Helper()
	return harness.Command(t, "pulumi-resource-facet-aws")
}

// Stack is a Pulumi project of its own, with one stack and its own backend.
type Stack struct {
	// Dir holds Pulumi.yaml.
	Dir string
	// Env is the CLI's whole environment. A later entry wins.
	Env []string
	t   testing.TB
}

// Env returns an environment in which the CLI calls no service and finds the
// plugin at provider. The entries of extra, such as the simulator's, come last.
func Env(t testing.TB, provider string, extra ...string) []string {
	t.Helper()
	home := t.TempDir()
	path := []string{filepath.Dir(provider), filepath.Dir(CLI(t)), os.Getenv("PATH")}
	return harness.Env(append([]string{
		"PATH=" + strings.Join(path, string(os.PathListSeparator)),
		"FACET_POLL=50ms",
		"PULUMI_HOME=" + filepath.Join(home, ".pulumi"),
		"PULUMI_BACKEND_URL=file://" + filepath.ToSlash(home),
		"PULUMI_CONFIG_PASSPHRASE=test",
		"PULUMI_DISABLE_REGISTRY_RESOLVE=true",
		"PULUMI_DISABLE_AUTOMATIC_PLUGIN_ACQUISITION=true",
		"PULUMI_SKIP_UPDATE_CHECK=true",
	}, extra...)...)
}

// CLI returns the path of the pinned Pulumi CLI, which has the YAML host beside it.
func CLI(t testing.TB) string {
	t.Helper()
	harness.Tool(t, "pulumi-language-yaml")
	return harness.Tool(t, "pulumi")
}

// NewStack starts an empty stack that uses the plugin at provider. See [Env].
func NewStack(t testing.TB, provider string, env ...string) *Stack {
	t.Helper()
	s := &Stack{Dir: t.TempDir(), Env: Env(t, provider, env...), t: t}
	s.Write("")
	s.Run("stack", "init", StackName)
	return s
}

// Write replaces the YAML program. One that starts at `resources:` gets the
// project's name and runtime put before it.
func (s *Stack) Write(program string) {
	s.t.Helper()
	if !strings.Contains("\n"+program, "\nruntime:") {
		program = "name: " + Project + "\nruntime: yaml\n" + program
	}
	harness.Write(s.t, filepath.Join(s.Dir, "Pulumi.yaml"), program)
}

// Command returns `pulumi args...`, not yet started.
func (s *Stack) Command(args ...string) *exec.Cmd {
	cmd := exec.CommandContext(s.t.Context(), CLI(s.t), slices.Concat(args, []string{"--non-interactive", "--color=never"})...)
	cmd.Dir, cmd.Env = s.Dir, s.Env
	return cmd
}

// Run returns all that a command prints, and ends the test when it fails.
func (s *Stack) Run(args ...string) string {
	s.t.Helper()
	output, err := s.Command(args...).CombinedOutput()
	if err != nil {
		s.t.Fatalf("pulumi %s: %v\n%s", strings.Join(args, " "), err, output)
	}
	return string(output)
}

// Fail is [Stack.Run] for a command that must fail.
func (s *Stack) Fail(args ...string) string {
	s.t.Helper()
	output, err := s.Command(args...).CombinedOutput()
	if err == nil {
		s.t.Fatalf("pulumi %s succeeded:\n%s", strings.Join(args, " "), output)
	}
	return string(output)
}

// Up deploys the program, without a preview.
func (s *Stack) Up(flags ...string) string {
	s.t.Helper()
	return s.Run(append([]string{"up", "--yes", "--skip-preview"}, flags...)...)
}

// Deploy is [Stack.Write] and then [Stack.Up].
func (s *Stack) Deploy(program string, flags ...string) string {
	s.t.Helper()
	s.Write(program)
	return s.Up(flags...)
}

// Refresh reads every resource, without a preview.
func (s *Stack) Refresh() string {
	s.t.Helper()
	return s.Run("refresh", "--yes", "--skip-preview", "--diff")
}

// Destroy deletes every resource, without a preview.
func (s *Stack) Destroy() string {
	s.t.Helper()
	return s.Run("destroy", "--yes", "--skip-preview")
}

// ExpectNoChanges ends the test when a preview shows a change.
func (s *Stack) ExpectNoChanges() {
	s.t.Helper()
	s.Run("preview", "--diff", "--expect-no-changes")
}

// Step is one step of a preview.
type Step struct {
	Op           string // "create", "update", "replace", "create-replacement", "delete-replaced"...
	URN          string
	DetailedDiff map[string]struct{ Kind string }
}

// Preview returns the steps that would change a cloud resource, in order.
func (s *Stack) Preview(flags ...string) []Step {
	s.t.Helper()
	var preview struct{ Steps []Step }
	s.decode(&preview, append([]string{"preview", "--json", "--show-replacement-steps"}, flags...)...)
	return slices.DeleteFunc(preview.Steps, func(step Step) bool {
		return step.Op == "same" || strings.Contains(step.URN, "::pulumi:")
	})
}

// Resource is a resource as the stack's state holds it. Its secrets are encrypted.
type Resource struct {
	URN, ID         string
	Inputs, Outputs map[string]any
	InitErrors      []string
}

// Resource returns the state of the one resource with the given name in the program.
func (s *Stack) Resource(name string) Resource {
	s.t.Helper()
	var state struct {
		Deployment struct{ Resources []Resource }
	}
	s.decode(&state, "stack", "export")
	found := slices.DeleteFunc(state.Deployment.Resources, func(r Resource) bool { return !strings.HasSuffix(r.URN, "::"+name) })
	if len(found) != 1 {
		s.t.Fatalf("the state has %d resources called %s, want 1", len(found), name)
	}
	return found[0]
}

func (s *Stack) decode(into any, args ...string) {
	s.t.Helper()
	result := harness.Finish(s.t, s.Command(args...))
	if err := json.Unmarshal([]byte(result.Stdout), into); err != nil || result.Code != 0 {
		s.t.Fatalf("pulumi %s: exit status %d, %v\n%s%s", strings.Join(args, " "), result.Code, err, result.Stdout, result.Stderr)
	}
}
