//go:build unix

package pulumi_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/facetgen/facet/e2e/internal/harness"
	"github.com/facetgen/facet/e2e/internal/pulumitest"
	"github.com/facetgen/facet/runtime/aws/awssim"
)

// interruptCreate runs `pulumi up`, and signals the CLI when the cloud has made
// the resource but its answer has not left yet.
func interruptCreate(t *testing.T, stack *pulumitest.Stack, sim *awssim.Server, signal os.Signal) {
	t.Helper()
	var output bytes.Buffer
	up := stack.Command("up", "--yes", "--skip-preview")
	up.Stdout, up.Stderr, up.WaitDelay = &output, &output, time.Second
	made, ended := make(chan struct{}), make(chan struct{})
	hold := sync.OnceFunc(func() {
		close(made)
		select {
		case <-ended:
		case <-time.After(3 * time.Second): // an interrupted CLI waits for this answer
		}
	})
	sim.After(func(call awssim.Call) {
		if call.Action == "CreateFleet" || call.Action == "CreateService" {
			hold()
		}
	})
	harness.Must(t, up.Start())
	var err error
	go func() {
		err = up.Wait()
		close(ended)
	}()
	select {
	case <-made:
		stopChildrenAtEnd(t, up.Process)
		harness.Must(t, up.Process.Signal(signal))
		<-ended
	case <-ended:
		t.Fatalf("nothing was created: %v\n%s", err, &output)
	}
	if err == nil {
		t.Fatalf("the interrupted run succeeded:\n%s", &output)
	}
}

// stopChildrenAtEnd keeps a killed CLI's language host from living on. Each plugin has
// a process group of its own, so no one signal reaches them all.
func stopChildrenAtEnd(t *testing.T, cli *os.Process) {
	statuses, _ := filepath.Glob("/proc/[0-9]*/status")
	for _, path := range statuses {
		text, _ := os.ReadFile(path) // the process may have ended
		if !bytes.Contains(text, fmt.Appendf(nil, "\nPPid:\t%d\n", cli.Pid)) {
			continue
		}
		pid, _ := strconv.Atoi(filepath.Base(filepath.Dir(path)))
		child, err := os.FindProcess(pid)
		harness.Must(t, err)
		t.Cleanup(func() { _ = child.Kill() }) // it fails for one that has left by itself
	}
}

func TestInterruptedCreateIsTracked(t *testing.T) {
	stack, sim := start(t, 1, fleet)
	sim.Script("workers", awssim.SlowFleet)
	interruptCreate(t, stack, sim, os.Interrupt)
	if state, live := stack.Resource("workers"), only(t, sim.Fleets()); state.ID != live.ID || len(state.InitErrors) == 0 {
		t.Errorf("%s is live, and the state holds %+v", live.ID, state)
	}
}

func TestKilledCreateIsFoundAgain(t *testing.T) {
	for name, program := range map[string]string{
		"fleet":              fleet,
		"named service":      service,
		"auto-named service": edit(t, service, "      name: web\n", ""),
	} {
		t.Run(name, func(t *testing.T) {
			stack, sim := start(t, awssim.Instant, program)
			interruptCreate(t, stack, sim, syscall.SIGKILL)
			stack.Run("cancel", "--yes") // the lock that the killed CLI held
			wantNoSecondResource(t, stack, sim)
		})
	}
}

// It is the provider that dies here: a CLI that is killed as it saves can tear the backend's files.
func TestProviderKilledAtItsLastWriteLeavesNoDuplicate(t *testing.T) {
	for action, program := range map[string]string{"CreateTags": fleet, "TagResource": edit(t, service, "      name: web\n", "")} {
		t.Run(action, func(t *testing.T) {
			stack, sim := start(t, awssim.Instant, program)
			plugin := pulumitest.StartPlugin(t, pulumitest.AWS(t), stack.Env...)
			killed := make(chan struct{})
			kill := sync.OnceFunc(func() {
				plugin.Stop()
				close(killed)
			})
			sim.After(func(call awssim.Call) {
				if call.Action == action {
					kill()
				}
			})
			up := stack.Command("up", "--yes", "--skip-preview")
			up.Env = append(up.Environ(), "PULUMI_DEBUG_PROVIDERS=facet-aws:"+plugin.Port)
			output, err := up.CombinedOutput()
			select {
			case <-killed:
			case <-time.After(time.Minute):
				t.Fatalf("the owner was never written: %v\n%s", err, output)
			}
			wantNoSecondResource(t, stack, sim)
		})
	}
}

func wantNoSecondResource(t *testing.T, stack *pulumitest.Stack, sim *awssim.Server) {
	t.Helper()
	stack.Up()
	if live := len(sim.Fleets()) + len(sim.Services()); live != 1 {
		t.Fatalf("%d resources are live: %+v %+v", live, sim.Fleets(), sim.Services())
	}
	stack.Destroy()
	wantEmpty(t, sim)
}
