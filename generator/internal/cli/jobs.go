package cli

import (
	"cmp"
	"slices"

	"github.com/spf13/cobra"

	"github.com/facetgen/facet/generator/internal/pipeline"
	"github.com/facetgen/facet/generator/internal/pipeline/config"
	"github.com/facetgen/facet/internal/diag"
)

const onlyUsage = "keep only the resources that match these `globs`, such as 'ecs.*' or, if imported, 'AWS::SQS::*'"

// schemaFlags choose the schemas that a command works on.
type schemaFlags struct{ config, schema string }

func (f *schemaFlags) register(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.schema, "schema", "", "the schema's `folder`, or builtin:aws (default: those of facet.yaml)")
	cmd.Flags().StringVar(&f.config, "config", "", "the configuration `file` (default: the nearest facet.yaml)")
	_ = cmd.MarkFlagDirname("schema")
}

// configuredJobs returns the entries of a configuration file. For "" that is the nearest facet.yaml, if there is one.
func configuredJobs(file string) ([]config.Job, error) {
	if file == "" {
		var err error
		if file, err = config.Find(); err != nil || file == "" {
			return nil, err
		}
	}
	jobs, diags := config.Load(file, pipeline.TargetNames())
	return jobs, diags.Err()
}

// configuresTerraform reports whether an entry of the nearest facet.yaml has the target terraform.
func configuresTerraform() bool {
	jobs, _ := configuredJobs("")
	return slices.ContainsFunc(jobs, func(job config.Job) bool { return slices.Contains(job.Targets, "terraform") })
}

// jobs returns the entries of facet.yaml that --schema selects. A schema that the
// file does not name gets a job with no output folder. The result is never empty.
func (f *schemaFlags) jobs() ([]config.Job, error) {
	jobs, err := configuredJobs(f.config)
	switch {
	case err != nil:
		return nil, err
	case f.schema == "" && len(jobs) == 0:
		return nil, usagef("there is no %s here or above: pass --schema, or start a project with the command init", config.FileName)
	case f.schema == "":
		return jobs, nil
	}
	jobs = slices.DeleteFunc(jobs, func(job config.Job) bool { return !config.SamePath(job.Schema, f.schema) })
	if len(jobs) == 0 {
		return []config.Job{{Schema: f.schema}}, nil
	}
	return jobs, nil
}

// jobFlags override the keys of facet.yaml.
type jobFlags struct {
	schemaFlags
	set config.Job
}

func (f *jobFlags) register(cmd *cobra.Command) {
	f.schemaFlags.register(cmd)
	flags, docs := cmd.Flags(), &f.set.Docs
	flags.StringVar(&f.set.Out, "out", "", "the output `folder`")
	flags.StringVar(&f.set.ImportPath, "import-path", "", "the Go import `path` of the output folder (default: from the nearest go.mod)")
	flags.StringSliceVar(&f.set.Targets, "target", nil, "the `targets` and plugins to run, with commas between them")
	flags.StringSliceVar(&f.set.Only, "only", nil, onlyUsage)
	flags.StringVar(&f.set.Version, "set-version", "", "use this `version` in place of the one in provider.yaml")
	flags.StringVar(&f.set.Templates, "templates", "", "a `folder` that overrides single templates")
	flags.StringVar(&docs.Content, "docs-content", "", "write the pages into this `folder` of an existing site")
	flags.StringVar(&docs.Assets, "docs-assets", "", "write the pages' script and stylesheet into this `folder`")
	flags.StringVar(&docs.URLPrefix, "docs-url-prefix", "", "the `path` at which the site serves the pages")
	flags.StringVar(&docs.AssetURL, "docs-asset-url", "", "the `path` at which the site serves the assets")
	flags.StringToStringVar(&docs.FrontMatter, "docs-front-matter", nil, "extra front matter, as `key=value`")
	choiceFlag(cmd, &docs.Flavor, "docs-flavor", "the site's generator", config.Flavors...)
	complete(cmd, "target", pipeline.TargetNames()...)
	for _, name := range []string{"out", "templates", "docs-content", "docs-assets"} {
		_ = cmd.MarkFlagDirname(name)
	}
}

func (f *jobFlags) resolve(c *console) ([]config.Job, error) {
	jobs, err := f.choose()
	if err != nil {
		return nil, err
	}
	known := pipeline.TargetNames()
	for _, job := range jobs {
		for _, plugin := range job.Plugins {
			known = append(known, plugin.Name)
		}
	}
	for _, name := range f.set.Targets {
		if !slices.Contains(known, name) {
			return nil, usagef("unknown target %q; there are %q", name, c.available(known))
		}
	}
	if len(jobs) > 1 && (f.set.ImportPath != "" || f.set.Docs.Content != "" || f.set.Only != nil) {
		return nil, usagef("%s has several entries, and these flags fit only one: choose it with --schema", config.FileName)
	}
	for i := range jobs {
		f.override(&jobs[i])
	}
	return jobs, nil
}

func (f *jobFlags) choose() ([]config.Job, error) {
	out := f.set.Out
	if f.schema != "" && out != "" && f.config == "" {
		return []config.Job{{Schema: f.schema, Out: out}}, nil
	}
	jobs, err := f.jobs()
	if err != nil {
		return nil, err
	}
	if out == "" && jobs[0].Out == "" {
		// A default beside a facet.yaml could replace another schema's output.
		if configured, _ := configuredJobs(f.config); configured != nil {
			return nil, usagef("%s does not name the schema %s: pass --out too", config.FileName, f.schema)
		}
		out = "out"
	}
	if out == "" {
		return jobs, nil
	}
	if same := slices.DeleteFunc(slices.Clone(jobs), func(job config.Job) bool { return job.Out == "" || !config.SamePath(job.Out, out) }); len(same) > 0 {
		return same, nil
	}
	if len(jobs) > 1 {
		return nil, usagef("%s has several entries, and none writes to %s: choose one with --schema", config.FileName, out)
	}
	// Everything goes to the folder that was asked for.
	jobs[0].Out, jobs[0].ImportPath, jobs[0].Docs.Content, jobs[0].Docs.Assets = out, "", "", ""
	return jobs, nil
}

func (f *jobFlags) override(job *config.Job) {
	set, docs := f.set, &job.Docs
	job.Version = cmp.Or(set.Version, job.Version)
	job.Templates = cmp.Or(set.Templates, job.Templates)
	docs.Content = cmp.Or(set.Docs.Content, docs.Content)
	docs.Assets = cmp.Or(set.Docs.Assets, docs.Assets)
	docs.Flavor = cmp.Or(set.Docs.Flavor, docs.Flavor)
	docs.URLPrefix = cmp.Or(set.Docs.URLPrefix, docs.URLPrefix)
	docs.AssetURL = cmp.Or(set.Docs.AssetURL, docs.AssetURL)
	if set.Targets != nil {
		job.Targets = slices.DeleteFunc(slices.Clone(set.Targets), func(name string) bool { return !slices.Contains(pipeline.TargetNames(), name) })
		job.Plugins = slices.DeleteFunc(job.Plugins, func(p config.Plugin) bool { return !slices.Contains(set.Targets, p.Name) })
		job.TargetsPos = diag.Pos{}
		job.AllPlugins, job.OnlyPlugins = false, len(set.Targets) > 0 && len(job.Targets) == 0
	}
	job.OverrideOnly(set.Only)
	if set.ImportPath != "" {
		job.ImportPath, job.ImportPathPos = set.ImportPath, diag.Pos{}
	}
	if set.Docs.FrontMatter != nil {
		docs.FrontMatter = set.Docs.FrontMatter
	}
}
