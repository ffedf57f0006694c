package cli

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/mod/semver"

	"github.com/facetgen/facet/generator/internal/cli/dist"
	"github.com/facetgen/facet/generator/internal/pipeline/config"
)

func distCommand(c *console) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "dist PACKAGE...",
		Short: "Build programs into release archives, with checksums",
		Long: `Build Go main packages into one archive for each program and platform, with checksums.txt.

A program called pulumi-resource-NAME is packed and named as Pulumi expects, under the version
of its generated pulumi/schema.json. One called terraform-provider-NAME is packed as a registry
expects, and also into a filesystem mirror.`,
		Example: `  facet generate --set-version 1.4.0
  facet dist ./cmd/pulumi-resource-facet-shop ./cmd/facetctl
  facet dist --platform host --quick ./cmd/facetctl`,
		Args: cobra.MinimumNArgs(1),
	}
	release := dist.Release{Log: c.stderr, Building: func(archive string) { c.notef("building %s", archive) }}
	flags := cmd.Flags()
	flags.StringVar(&release.Out, "out", "dist", "the `folder` for the archives")
	flags.StringSliceVar(&release.Platforms, "platform", dist.Platforms, "the `platforms`, as OS/ARCH or host")
	flags.BoolVar(&release.Quick, "quick", false, "reuse Go's build cache; the programs are then not static or reproducible")
	version := flags.String("set-version", "", "the `version` (default: that of the generated provider)")
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		for _, platform := range release.Platforms {
			if !regexp.MustCompile(`^(host|[a-z0-9]+/[a-z0-9]+)$`).MatchString(platform) {
				return usagef("platform %q is neither OS/ARCH nor host", platform)
			}
		}
		if release.Programs, err = programsWithVersions(args, strings.TrimPrefix(*version, "v")); err != nil {
			return err
		}
		paths, err := dist.Build(cmd.Context(), release)
		if err == nil {
			_, err = fmt.Fprintln(c.stdout, strings.Join(paths, "\n"))
		}
		return err
	}
	return cmd
}

// programsWithVersions gives each program its version. A provider's must be the one that it
// was generated with, which it reports to Pulumi.
func programsWithVersions(packages []string, asked string) ([]dist.Program, error) {
	jobs, err := configuredJobs("")
	if err != nil {
		return nil, err
	}
	generated, first := generatedVersions(jobs)
	var programs []dist.Program
	for _, name := range packages {
		program := dist.Program{Package: name}
		own := generated[program.Name()].Version
		program.Source = generated[program.Name()].Source
		program.Version = cmp.Or(asked, own, first)
		switch {
		case !semver.IsValid("v"+program.Version) || strings.Count(program.Version, ".") < 2:
			return nil, usagef("pass a version such as 1.4.0 with --set-version")
		case own != "" && own != program.Version:
			return nil, fmt.Errorf("%s was generated as version %s: run `facet generate --set-version %s` first", program.Name(), own, asked)
		}
		programs = append(programs, program)
	}
	return programs, nil
}

// generatedProvider is what the files of both providers' targets say of them.
type generatedProvider struct{ Name, Version, Source string }

func generatedVersions(jobs []config.Job) (byProgram map[string]generatedProvider, first string) {
	byProgram = map[string]generatedProvider{}
	for _, job := range jobs {
		for _, about := range []struct{ prefix, file string }{{dist.PluginPrefix, "pulumi/schema.json"}, {dist.TerraformPrefix, "terraform/provider.json"}} {
			var provider generatedProvider
			if data, err := os.ReadFile(filepath.Join(job.Out, about.file)); err == nil && json.Unmarshal(data, &provider) == nil {
				byProgram[about.prefix+provider.Name], first = provider, cmp.Or(first, provider.Version)
			}
		}
	}
	return byProgram, first
}
