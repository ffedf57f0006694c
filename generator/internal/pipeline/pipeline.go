// Package pipeline takes schemas through the loader and the targets to the output
// folders. Resources stream through it: only those being worked on are in memory.
package pipeline

import (
	"context"
	"errors"

	"github.com/facetgen/facet/generator/internal/parallel"
	"github.com/facetgen/facet/generator/internal/pipeline/cache"
	"github.com/facetgen/facet/generator/internal/pipeline/config"
	"github.com/facetgen/facet/generator/internal/pipeline/output"
	"github.com/facetgen/facet/generator/internal/target"
	"github.com/facetgen/facet/internal/diag"
)

// Options steer a run. None of them changes what a target generates.
type Options struct {
	// Pulumi holds the targets that need Pulumi's packages. It is nil in facet-lite.
	Pulumi map[string]target.New
	// Check compares the output with what would be generated, and writes nothing.
	Check bool
	// Force lets the docs target take over files that Facet did not write.
	Force bool
	// CacheDir is where results are remembered; "" for nowhere.
	CacheDir string
	// Progress, unless nil, is called after each resource, from any goroutine.
	Progress func(done, total int)
	// Waiting, unless nil, is called when another run holds a folder.
	Waiting func(dir string)
}

// Result is the outcome of a run.
type Result struct {
	Changes   []output.Change
	Unchanged int // files
	Resources int
	// Parsed counts the resources that the cache could not answer for.
	Parsed int
	// Diagnostics are sorted. If they hold an error, nothing was changed.
	Diagnostics diag.List
	// Repeated holds those of them that a target gave in an earlier run, about a
	// resource that has not changed since.
	Repeated diag.List
}

// Run generates all jobs, or none of them. A fault in the input or in an output
// folder is among the result's diagnostics; any other is the error.
func Run(ctx context.Context, jobs []config.Job, options Options) (Result, error) {
	result, err := run(ctx, jobs, options)
	if errors.Is(err, cache.ErrLost) {
		options.CacheDir = ""
		result, err = run(ctx, jobs, options)
	}
	if diags, ok := errors.AsType[diag.List](err); ok {
		result.Diagnostics, err = append(result.Diagnostics, diags...), nil
	}
	result.Diagnostics = result.Diagnostics.Sorted()
	return result, err
}

func run(ctx context.Context, jobs []config.Job, options Options) (Result, error) {
	var (
		result Result
		runs   []*jobRun
		dirs   []string
	)
	for _, job := range jobs {
		j, diags, err := prepare(job, options)
		if result.Diagnostics = append(result.Diagnostics, diags...); err != nil {
			return result, err
		}
		if j != nil {
			runs, dirs = append(runs, j), append(dirs, j.dirs()...)
			result.Resources += len(j.entries)
		}
	}
	transaction, err := output.Begin(ctx, dirs, output.Options{Check: options.Check, Waiting: options.Waiting})
	if err != nil {
		return result, err
	}
	defer transaction.Close()

	reportProgress := parallel.Counter(options.Progress, result.Resources)
	for _, j := range runs {
		j.failed.Store(result.Diagnostics.HasErrors())
		diags, err := j.generate(ctx, transaction, reportProgress)
		result.Parsed, result.Repeated = result.Parsed+int(j.parsed.Load()), append(result.Repeated, j.repeated...)
		if result.Diagnostics = append(result.Diagnostics, diags...); err != nil {
			return result, err
		}
	}
	if result.Diagnostics.HasErrors() {
		return result, nil
	}
	if err := ctx.Err(); err != nil {
		return result, err
	}
	report, err := transaction.Commit()
	result.Changes, result.Unchanged = report.Changes, report.Unchanged
	result.Diagnostics = append(result.Diagnostics, report.Diagnostics...)
	return result, err
}
