// Package harness finds the pinned tools and the corpus, builds Facet's commands
// and runs programs in an environment that reaches no cloud.
package harness

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/facetgen/facet/internal/testkit/assert"
	"github.com/facetgen/facet/internal/testkit/foldertest"
)

// Root returns the checkout's folder, joined with elements.
func Root(elements ...string) string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(append([]string{filepath.Dir(file), "..", "..", ".."}, elements...)...)
}

// Tools returns the tool cache of e2e/tools/install.sh, joined with elements.
func Tools(elements ...string) string {
	dir := os.Getenv("FACET_TOOLS")
	if dir == "" {
		cache := os.Getenv("XDG_CACHE_HOME")
		if cache == "" {
			cache = filepath.Join(os.Getenv("HOME"), ".cache")
		}
		dir = filepath.Join(cache, "facet-tools")
	}
	return filepath.Join(append([]string{dir}, elements...)...)
}

// FindTool returns the path of a pinned tool, or else of a program on PATH.
func FindTool(name string) (string, error) {
	for _, dir := range []string{"bin", "conda/bin", "conda/lib/dotnet", "terraform/bin", "node/node_modules/.bin"} {
		if path, err := exec.LookPath(Tools(dir, name)); err == nil {
			return path, nil
		}
	}
	path, err := exec.LookPath(name)
	if err != nil {
		return "", fmt.Errorf("%w; `make e2e` installs the tools", err)
	}
	return path, nil
}

// Tool is [FindTool] for a test, which fails without the tool.
func Tool(t testing.TB, name string) string {
	t.Helper()
	path, err := FindTool(name)
	Must(t, err)
	return path
}

// Corpus returns a path in the corpus, and fails the test when it is not there.
func Corpus(t testing.TB, elements ...string) string {
	t.Helper()
	dir := os.Getenv("FACET_CORPUS")
	if dir == "" {
		dir = Root("..", "shared", "corpus")
	}
	path := filepath.Join(append([]string{dir}, elements...)...)
	if _, err := os.Stat(path); err != nil {
		t.Fatalf("the corpus is missing; set FACET_CORPUS: %v", err)
	}
	return path
}

var builds sync.Map // of func() (string, error), by command

// BuildCommand builds cmd/<name> into bin/, once per process. The go command
// leaves a binary alone when it is up to date, so test packages share one link.
// FACET_BIN names a folder whose commands are used as they are.
func BuildCommand(name string) (string, error) {
	if dir := os.Getenv("FACET_BIN"); dir != "" {
		if path, err := exec.LookPath(filepath.Join(dir, name)); err == nil {
			return path, nil
		}
	}
	cached, _ := builds.LoadOrStore(name, sync.OnceValues(func() (string, error) {
		path := Root("bin", name)
		args := []string{"build", "-C", Root(), "-ldflags=-w", "-o", path}
		if strings.HasPrefix(name, "pulumi-resource-") || strings.HasPrefix(name, "terraform-provider-") {
			args = append(args, "-tags=grpcnotrace") // as the Makefile does
		}
		output, err := exec.Command("go", append(args, "./cmd/"+name)...).CombinedOutput()
		if err != nil {
			return "", fmt.Errorf("building %s: %w\n%s", name, err, output)
		}
		return path, nil
	}))
	build, _ := cached.(func() (string, error))
	return build()
}

// Command is [BuildCommand] for a test.
func Command(t testing.TB, name string) string {
	t.Helper()
	path, err := BuildCommand(name)
	Must(t, err)
	return path
}

// Env returns the environment for a child process, with extra last. It has dummy
// AWS keys, no metadata service, and an endpoint on loopback where nothing listens.
func Env(extra ...string) []string {
	var env []string
	for _, entry := range os.Environ() {
		name, _, _ := strings.Cut(entry, "_")
		if name != "AWS" && name != "AZURE" && name != "ARM" && name != "PULUMI" && name != "TF" && !strings.HasPrefix(entry, "KUBECONFIG=") {
			env = append(env, entry)
		}
	}
	return append(append(env,
		"AWS_ACCESS_KEY_ID=test", "AWS_SECRET_ACCESS_KEY=test", "AWS_REGION=us-east-1", "AWS_DEFAULT_REGION=us-east-1",
		"AWS_EC2_METADATA_DISABLED=true", "AWS_ENDPOINT_URL=http://127.0.0.1:1", "AWS_PAGER=",
		"AWS_CONFIG_FILE="+os.DevNull, "AWS_SHARED_CREDENTIALS_FILE="+os.DevNull, "GOWORK=off",
	), extra...)
}

// Result is how a program ended.
type Result struct {
	Stdout, Stderr string
	Code           int
}

// Exec runs a program in dir with [Env] plus env, whatever its exit status.
func Exec(t testing.TB, dir string, env []string, program string, args ...string) Result {
	t.Helper()
	return Finish(t, Prepare(t, dir, env, program, args...))
}

// Prepare returns a command for dir with [Env] plus env. The end of the test kills it.
func Prepare(t testing.TB, dir string, env []string, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Dir, cmd.Env = dir, Env(env...)
	return cmd
}

// Finish runs a command to its end, whatever its exit status.
func Finish(t testing.TB, cmd *exec.Cmd) Result {
	t.Helper()
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); err != nil && !errors.As(err, new(*exec.ExitError)) {
		t.Fatalf("%s: %v", cmd.Path, err)
	}
	return Result{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

// Run is [Exec] for a program that must succeed. It returns standard output.
func Run(t testing.TB, dir string, env []string, program string, args ...string) string {
	t.Helper()
	result := Exec(t, dir, env, program, args...)
	if result.Code != 0 {
		t.Fatalf("%s %s: exit status %d\n%s%s", filepath.Base(program), strings.Join(args, " "), result.Code, result.Stdout, result.Stderr)
	}
	return result.Stdout
}

// Facet runs the generator in dir, and returns standard output. It must succeed.
func Facet(t testing.TB, dir string, args ...string) string {
	t.Helper()
	return Run(t, dir, nil, Command(t, "facet"), args...)
}

// ByTier returns how much of a test to run: quick for `make e2e`, and slow for `make e2e-all`.
func ByTier[T any](quick, slow T) T {
	if Slow {
		return slow
	}
	return quick
}

// Nearly every test needs these three from the test kit.
var (
	Must     = foldertest.Must
	Read     = foldertest.ReadFile
	WantText = assert.Contains
)

// Patience bounds each wait for a real program. It is long because machines are shared.
const Patience = 3 * time.Minute

// Poll calls check until it returns nil, and returns its last error after [Patience].
func Poll(check func() error) error {
	deadline := time.Now().Add(Patience)
	for {
		if err := check(); err == nil || time.Now().After(deadline) {
			return err
		}
		time.Sleep(100 * time.Millisecond)
	}
}
