package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/facetgen/facet/e2e/internal/harness"
)

// sample is what one process cost; of several, the median times and the highest peak.
type sample struct {
	wall, cpu time.Duration
	peak      int64 // resident bytes
}

func (s sample) time() string {
	if s.wall >= 10*time.Second {
		return fmt.Sprintf("%.1f s", s.wall.Seconds())
	}
	return fmt.Sprintf("%.2f s", s.wall.Seconds())
}

func (s sample) memory() string { return fmt.Sprintf("%d MiB", s.peak>>20) }

// over returns how many times longer s took than other.
func (s sample) over(other sample) float64 { return s.wall.Seconds() / other.wall.Seconds() }

func (b *bench) once(env []string, program string, args ...string) (sample, error) {
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env = b.dir, harness.Env(append(env, "FACET_CACHE="+filepath.Join(b.dir, "cache"))...)
	syscall.Sync() // so that no run pays for the writes of the one before
	start := time.Now()
	output, err := cmd.CombinedOutput()
	s := sample{wall: time.Since(start)}
	if err != nil {
		return s, fmt.Errorf("%s %s: %w\n%s", filepath.Base(program), strings.Join(args, " "), err, output[max(0, len(output)-2000):])
	}
	s.cpu = cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
	if usage, ok := cmd.ProcessState.SysUsage().(*syscall.Rusage); ok {
		if s.peak = usage.Maxrss; runtime.GOOS != "darwin" {
			s.peak <<= 10
		}
	}
	return s, nil
}

// timer measures until something fails, and then keeps that error.
type timer struct {
	*bench
	err error
}

// measure runs a program several times, each after before, which may be nil.
func (t *timer) measure(runs int, before func(run int) error, program string, args ...string) sample {
	var samples []sample
	for run := 0; run < runs && t.err == nil; run++ {
		if before != nil {
			if t.err = before(run); t.err != nil {
				break
			}
		}
		var s sample
		s, t.err = t.once(nil, program, args...)
		samples = append(samples, s)
	}
	if t.err != nil {
		return sample{}
	}
	s := summary(samples)
	fmt.Fprintf(os.Stderr, "%8s %6.2f s CPU %9s  %s %s\n", s.time(), s.cpu.Seconds(), s.memory(), filepath.Base(program), strings.Join(args, " "))
	return s
}

func summary(samples []sample) sample {
	var walls, cpus []time.Duration
	var peak int64
	for _, s := range samples {
		walls, cpus, peak = append(walls, s.wall), append(cpus, s.cpu), max(peak, s.peak)
	}
	return sample{median(walls), median(cpus), peak}
}

func median(times []time.Duration) time.Duration {
	slices.Sort(times)
	return (times[len(times)/2] + times[(len(times)-1)/2]) / 2
}

// fresh times `facet generate` with an empty output folder and an empty cache.
func (t *timer) fresh(runs int, schema, out string, flags ...string) sample {
	return t.measure(runs, t.removing(out, "cache"), t.facet, append([]string{"generate", "--schema", schema, "--out", out}, flags...)...)
}

func (t *timer) tool(name string) string {
	path, err := harness.FindTool(name)
	if t.err == nil {
		t.err = err
	}
	return path
}
