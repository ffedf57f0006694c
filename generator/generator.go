// Package generator runs Facet from a Go program: [Generate] for one schema, and
// [Main] for the whole facet command.
package generator

import (
	"context"
	"errors"

	"github.com/facetgen/facet/generator/internal/cli"
	"github.com/facetgen/facet/generator/internal/cli/serve"
	"github.com/facetgen/facet/generator/internal/pipeline"
	"github.com/facetgen/facet/generator/internal/pipeline/config"
	"github.com/facetgen/facet/generator/internal/pipeline/withpulumi"
	"github.com/facetgen/facet/internal/diag"
)

// Options are the main flags of `facet generate`. Schema and Out are required.
type Options struct {
	// Schema is a folder, or "builtin:aws".
	Schema string
	// Out is the output folder.
	Out string
	// ImportPath is the Go import path of Out. By default it follows from the nearest go.mod.
	ImportPath string
	// Targets names the targets to run, such as "go" and "docs"; nil for the default set.
	Targets []string
	// Only keeps the resources that match one of these globs, such as "ecs.*"; nil for all.
	Only []string
	// Version replaces the version in provider.yaml.
	Version string
	// Templates is a folder that overrides single templates.
	Templates string
	// Check writes nothing, and reports what a run would change.
	Check bool
	// CacheDir is a folder that speeds up later runs; "" for none.
	CacheDir string
}

// Result is the outcome of [Generate].
type Result struct {
	// Changed lists the files that were written or removed, or with Check would
	// be. The paths start with Options.Out, and are sorted.
	Changed []string
	// Diagnostics holds the errors and the warnings, sorted by position.
	Diagnostics []Diagnostic
}

// Diagnostic is a finding about a file.
type Diagnostic struct {
	// ID is stable, and listed in the manual.
	ID      string
	Warning bool
	File    string
	// Line and Column start at 1. They are 0 for a finding about the whole file.
	Line, Column  int
	Message, Hint string
}

// Generate brings the output folder up to date with the schema. If it returns an
// error, it has changed nothing. An error in the schema is both in the result's
// diagnostics and, as text, in the error.
func Generate(ctx context.Context, options Options) (Result, error) {
	if options.Schema == "" || options.Out == "" {
		return Result{}, errors.New("generator: Options.Schema and Options.Out are required")
	}
	job := config.Job{
		Schema: options.Schema, Out: options.Out, ImportPath: options.ImportPath, Targets: options.Targets,
		Only: options.Only, Version: options.Version, Templates: options.Templates,
	}
	run, err := pipeline.Run(ctx, []config.Job{job}, pipeline.Options{Pulumi: withpulumi.Targets, Check: options.Check, CacheDir: options.CacheDir})
	var result Result
	for _, change := range run.Changes {
		result.Changed = append(result.Changed, change.Path)
	}
	for _, d := range run.Diagnostics {
		result.Diagnostics = append(result.Diagnostics, Diagnostic{
			ID: d.ID, Warning: d.Severity == diag.Warning, File: d.File, Line: d.Line, Column: d.Col, Message: d.Message, Hint: d.Hint,
		})
	}
	return result, errors.Join(err, run.Diagnostics.Err())
}

// Main runs the facet command with the process's arguments and streams, and
// returns its exit status. It stops at an interrupt, and at once at a second one.
func Main() int { return cli.Main(cli.Extras{Pulumi: withpulumi.Targets, Serve: serve.Run}) }
