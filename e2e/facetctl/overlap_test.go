package facetctl

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/facetgen/facet/e2e/internal/harness"
	"github.com/facetgen/facet/runtime/aws/awssim"
)

// rounds is how often each overlap is run.
var rounds = harness.ByTier(1, 20)

// overlap has the manifest that is applied beforehand, if any, and what the nth of the overlapping runs applies and would leave.
type overlap struct {
	name, before string
	run          func(n int) (manifest, leaves string)
}

var overlaps = []overlap{
	{"create a fleet", "", func(n int) (string, string) { return capacity(3+n, "spot"), fmt.Sprint("fleet x", 3+n) }},
	{"replace a fleet", capacity(2, "on-demand"), func(n int) (string, string) { return capacity(3+n, "spot"), fmt.Sprint("fleet x", 3+n) }},
	{"create a service", "", func(n int) (string, string) { return revision("web", n, "") }},
	{"replace a service", service(web + onEC2), func(n int) (string, string) { return revision("web", n, onFargate) }},
	{"rename a service", service(web), func(n int) (string, string) { return revision(fmt.Sprint("web", n), n, "") }},
}

func revision(name string, n int, fields string) (manifest, leaves string) {
	return service(fmt.Sprintf("name: %s, desiredCount: 2, taskDefinition: 'web:%d'%s", name, 2+n, fields)), fmt.Sprintf("service %s web:%d x2", name, 2+n)
}

func TestProcessesThatOverlapLeaveExactlyOneResource(t *testing.T) {
	program := harness.Command(t, "facetctl")
	// The processes mostly wait, so more rounds run side by side than t.Parallel would let.
	turns := make(chan struct{}, 20)
	var all sync.WaitGroup
	for _, o := range overlaps {
		for _, processes := range []int{2, 4} {
			for round := range rounds {
				turns <- struct{}{}
				all.Go(func() {
					defer func() { <-turns }()
					t.Run(fmt.Sprintf("%s, %d at once, round %d", o.name, processes, round), func(t *testing.T) { o.play(t, program, processes) })
				})
			}
		}
	}
	all.Wait()
}

func (o overlap) play(t *testing.T, program string, processes int) {
	sim, dir := awssim.Start(t, awssim.Options{Speed: 30, Latency: 150 * time.Millisecond}), t.TempDir()
	apply := func(file string) harness.Result {
		return harness.Exec(t, dir, sim.Env(), program, "apply", "-f", file, "--yes", "--poll", "300ms", "--timeout", "3m")
	}
	if o.before != "" {
		harness.Write(t, filepath.Join(dir, "before.yaml"), o.before)
		if result := apply("before.yaml"); result.Code != 0 {
			t.Fatal(result.Stderr)
		}
	}
	results, outcomes := make([]harness.Result, processes), make([]string, processes)
	for n := range processes {
		var manifest string
		manifest, outcomes[n] = o.run(n)
		harness.Write(t, filepath.Join(dir, fmt.Sprint(n, ".yaml")), manifest)
	}
	var runs sync.WaitGroup
	for n := range processes {
		runs.Go(func() { results[n] = apply(fmt.Sprint(n, ".yaml")) })
	}
	runs.Wait()
	var said strings.Builder
	for n, result := range results {
		fmt.Fprintf(&said, "\nrun %d, status %d:\n%s%s", n, result.Code, result.Stderr, result.Stdout)
	}
	if left := inventory(sim.Simulator); !slices.Contains(outcomes, left) {
		t.Errorf("there is %q, want one of %q%s", left, outcomes, &said)
	}
	if slices.ContainsFunc(results, func(r harness.Result) bool { return r.Code > 1 || strings.Contains(r.Stderr, "timed out") }) {
		t.Errorf("a run crashed, or waited to its deadline:%s", &said)
	}
}
