package cli

import (
	"fmt"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/pprof"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/facetgen/facet/generator/internal/pipeline"
	"github.com/facetgen/facet/generator/internal/pipeline/cache"
	"github.com/facetgen/facet/generator/internal/pipeline/output"
	"github.com/facetgen/facet/internal/diag"
)

func generateCommand(c *console) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "generate",
		Short: "Generate the targets of a schema",
		Long: `Generate the targets of a schema. Only files that changed are written, and a run that fails changes nothing.

Default targets: ` + strings.Join(c.available(pipeline.DefaultTargets()), ", ") + "\nAll targets:     " + strings.Join(c.available(pipeline.TargetNames()), ", "),
		Example: `  facet generate
  facet generate --check
  facet generate --schema builtin:aws --out out --only 'ecs.*'
  facet generate --target go,crds --set-version 1.4.0`,
		Args: cobra.NoArgs,
	}
	if c.isLite() {
		cmd.Long += "\n\nThe targets for Pulumi are only in facet. So --check needs the targets named, in facet.yaml or with --target."
	}
	var flags jobFlags
	flags.register(cmd)
	var (
		format  = formatFlag(cmd, formatJSON, formatGitHub)
		check   = cmd.Flags().Bool("check", false, "write nothing, and fail if the output is not up to date")
		force   = cmd.Flags().Bool("force", false, "take over docs pages that Facet did not write")
		noCache = cmd.Flags().Bool("no-cache", false, "neither read nor write the cache")
		profile = cmd.Flags().String("cpuprofile", "", "write a CPU profile to this `file`")
	)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		collectGarbageSeldom()
		jobs, err := flags.resolve(c)
		if err != nil {
			return c.failWith(*format, err)
		}
		if *profile != "" {
			stop, err := startProfile(*profile)
			if err != nil {
				return err
			}
			defer stop()
		}
		options := pipeline.Options{Pulumi: c.extras.Pulumi, Check: *check, Force: *force, Progress: c.progress("generating"),
			Waiting: func(dir string) { c.notef("waiting for another run that uses %s", dir) }}
		if !*noCache {
			options.CacheDir = cache.DefaultDir()
		}
		result, err := pipeline.Run(cmd.Context(), jobs, options)
		if err != nil {
			_ = c.report(result.Diagnostics)
			return err
		}
		return c.printGenerated(result, *format, *check)
	}
	return cmd
}

// collectGarbageSeldom suits work that makes much garbage and keeps little. The user's own settings win.
func collectGarbageSeldom() {
	runtime.MemProfileRate = 0 // nothing reads the samples, which linking pprof turns on
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(600)
		debug.SetMemoryLimit(min(debug.SetMemoryLimit(-1), 400<<20))
	}
}

func startProfile(name string) (stop func(), err error) {
	file, err := os.Create(name)
	if err != nil {
		return nil, err
	}
	return func() {
		pprof.StopCPUProfile()
		_ = file.Close()
	}, pprof.StartCPUProfile(file)
}

func (c *console) printGenerated(result pipeline.Result, format string, check bool) error {
	c.clearProgress()
	var err error
	switch format {
	case formatJSON:
		err = c.printJSON(struct {
			Resources   int             `json:"resources"`
			Unchanged   int             `json:"unchanged"`
			Changes     []output.Change `json:"changes"`
			Diagnostics diag.List       `json:"diagnostics"`
		}{result.Resources, result.Unchanged, notNil(result.Changes), notNil(result.Diagnostics)})
	case formatGitHub:
		diags := result.Diagnostics
		for _, change := range result.Changes {
			if check {
				diags.Errorf(diag.Pos{File: &diag.File{Name: change.Path}}, "out-of-date", "%s; run %s generate", checkLabels[change.Action], c.program()).Hint = change.Diff
			}
		}
		err = c.annotate(diags)
	default:
		news := withoutRepeats(result)
		if err := c.report(news); err != nil {
			return err
		}
		c.printChanges(result, check)
		if hidden := len(result.Diagnostics) - len(news); hidden > 0 {
			c.notef("%s from an earlier run not shown: see --no-cache", count(hidden, "warning"))
		}
	}
	if err == nil && (result.Diagnostics.HasErrors() || check && len(result.Changes) > 0) {
		return errReported
	}
	return err
}

// withoutRepeats leaves out the warnings that a person has seen, since they would bury the new ones.
func withoutRepeats(result pipeline.Result) diag.List {
	seen := map[diag.Diagnostic]bool{}
	for _, d := range result.Repeated {
		seen[d] = true
	}
	return slices.DeleteFunc(slices.Clone(result.Diagnostics), func(d diag.Diagnostic) bool { return seen[d] })
}

var checkLabels = map[output.Action]string{output.Create: "missing", output.Update: "differs", output.Remove: "stale"}

func (c *console) printChanges(result pipeline.Result, check bool) {
	const maxDiffs = 20
	removed, diffs := 0, 0
	for _, change := range result.Changes {
		if change.Action == output.Remove {
			removed++
		}
		if !check {
			continue
		}
		fmt.Fprintf(c.stdout, "%s: %s\n", change.Path, checkLabels[change.Action])
		if change.Diff != "" && diffs < maxDiffs {
			diffs++
			fmt.Fprint(c.stdout, change.Diff)
		}
	}
	switch {
	case len(result.Changes) == 0:
		c.notef("%s: %s up to date", count(result.Resources, "resource"), count(result.Unchanged, "file"))
	case check:
		c.notef("%s out of date: run %s generate", count(len(result.Changes), "file"), c.program())
	default:
		c.notef("%s: %s written, %d removed, %d unchanged", count(result.Resources, "resource"),
			count(len(result.Changes)-removed, "file"), removed, result.Unchanged)
	}
}
