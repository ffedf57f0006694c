package cli

import (
	"slices"

	"github.com/spf13/cobra"

	"github.com/facetgen/facet/generator/internal/pipeline"
	"github.com/facetgen/facet/generator/internal/pipeline/config"
	"github.com/facetgen/facet/schema"
)

func modelCommand(c *console) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "model",
		Short: "Print a schema as JSON, with every name and rule resolved",
		Long:  "Print a schema as JSON, with every name and rule resolved. This is what a plugin reads.",
		Example: `  facet model --schema builtin:aws --only 'ecs.*'
  facet model --json-schema`,
		Args: cobra.NoArgs,
	}
	var flags schemaFlags
	flags.register(cmd)
	only := cmd.Flags().StringSlice("only", nil, onlyUsage)
	describe := cmd.Flags().Bool("json-schema", false, "print the JSON Schema of that JSON instead")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		var text []byte
		var err error
		if *describe {
			text, err = schema.Files.ReadFile("model.schema.json")
		} else {
			text, err = c.model(cmd, flags, *only)
		}
		if err == nil {
			_, err = c.stdout.Write(text)
		}
		return err
	}
	return cmd
}

func (c *console) model(cmd *cobra.Command, flags schemaFlags, only []string) ([]byte, error) {
	collectGarbageSeldom()
	jobs, err := flags.jobs()
	if err != nil {
		return nil, err
	}
	job := jobs[0]
	if slices.ContainsFunc(jobs, func(other config.Job) bool { return other.Schema != job.Schema }) {
		return nil, usagef("choose one of the schemas of %s with --schema", config.FileName)
	}
	job.OverrideOnly(only)
	text, diags, err := pipeline.Model(cmd.Context(), job)
	if err != nil {
		return nil, err
	}
	return text, c.report(diags)
}
