//go:build unix

package pulumi_test

import (
	"bytes"
	"os"
	"slices"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/facetgen/facet/e2e/internal/harness"
	"github.com/facetgen/facet/e2e/internal/pulumitest"
	"github.com/facetgen/facet/runtime/aws/awssim"
)

// interruptCreate runs `pulumi up`, and signals the CLI when the cloud has carried out
// one of the actions but its answer has not left yet.
func interruptCreate(t *testing.T, stack *pulumitest.Stack, sim *awssim.Server, signal os.Signal, actions ...string) {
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
		if slices.Contains(actions, call.Action) {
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
		harness.Must(t, up.Process.Signal(signal))
		<-ended
	case <-ended:
		t.Fatalf("nothing was created: %v\n%s", err, &output)
	}
}

func TestInterruptedCreateIsTracked(t *testing.T) {
	stack, sim := start(t, 1, fleet)
	sim.Script("workers", awssim.SlowFleet)
	interruptCreate(t, stack, sim, os.Interrupt, "CreateFleet")
	if state, live := stack.Resource("workers"), only(t, sim.Fleets()); state.ID != live.ID || len(state.InitErrors) == 0 {
		t.Errorf("%s is live, and the state holds %+v", live.ID, state)
	}
}

func TestKilledCreateIsFoundAgain(t *testing.T) {
	autoNamed := edit(t, service, "      name: web\n", "")
	for name, test := range map[string]struct{ program, action string }{
		"fleet":                            {fleet, "CreateFleet"},
		"named service":                    {service, "CreateService"},
		"auto-named service":               {autoNamed, "CreateService"},
		"fleet, at its claim":              {fleet, "CreateTags"},
		"auto-named service, at its claim": {autoNamed, "TagResource"},
	} {
		t.Run(name, func(t *testing.T) {
			stack, sim := start(t, awssim.Instant, test.program)
			interruptCreate(t, stack, sim, syscall.SIGKILL, test.action)
			stack.Run("cancel", "--yes") // the lock that the killed CLI held
			stack.Up()
			if made := sim.Count("CreateFleet") + sim.Count("CreateService"); made != 1 {
				t.Fatalf("%d resources were made: %+v %+v", made, sim.Fleets(), sim.Services())
			}
			stack.Destroy()
			wantEmpty(t, sim)
		})
	}
}
