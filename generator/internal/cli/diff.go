package cli

import (
	"errors"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/facetgen/facet/generator/internal/cli/diff"
)

func diffCommand(c *console) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "diff OLD NEW",
		Short: "Say what changed between two schemas, and whom it breaks",
		Long: `Say what changed between two schemas, and whom it breaks: Go callers, stored custom
resources, Pulumi programs, Pulumi state or Terraform configurations. The exit status is 1
when a change breaks someone.

OLD and NEW are each a folder, builtin:aws, REVISION:FOLDER, or a Git revision alone. That
means the other side's folder, or else the schema of facet.yaml, as it was then.`,
		Example: `  facet diff origin/main schema
  facet diff v1.2.0:schema/aws schema/aws --format markdown
  facet diff builtin:aws schema --allow ecs.Service:tags`,
		Args: cobra.ExactArgs(2),
	}
	format := formatFlag(cmd, formatJSON, formatMarkdown, formatGitHub)
	allow := cmd.Flags().StringSlice("allow", nil, "accept the breaks that match these `patterns`: an id, RESOURCE, RESOURCE:PATH or RESOURCE:PATH:ID")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		var sides [2]diff.Schema
		for i, side := range args {
			var err error
			sides[i], err = diff.Load(cmd.Context(), side, folderFor(args[1-i]))
			if _, absent := errors.AsType[diff.AbsentError](err); absent && i == 0 {
				c.notef("%v, so all of the schema is new", err)
			} else if err != nil {
				return c.failWith(*format, err)
			}
		}
		if configuresTerraform() {
			sides[0].Provider.Terraform.Offered = true
		}
		changes := diff.Compare(sides[0], sides[1])
		for _, pattern := range diff.Allow(changes, *allow) {
			c.notef("--allow %s matches no break", pattern)
		}
		var err error
		switch *format {
		case formatGitHub:
			err = c.annotate(diff.Annotations(changes))
		case formatJSON:
			err = c.printJSON(struct {
				Breaking int           `json:"breaking"`
				Changes  []diff.Change `json:"changes"`
			}{diff.Breaking(changes), changes})
		case formatMarkdown:
			_, err = io.WriteString(c.stdout, diff.Markdown(changes))
		default:
			_, err = io.WriteString(c.stdout, diff.Text(changes))
		}
		if err == nil && diff.Breaking(changes) > 0 {
			return errReported
		}
		return err
	}
	return cmd
}

// folderFor returns the folder that a bare revision is read from, or "" when that is unclear.
func folderFor(otherSide string) string {
	if diff.IsFolder(otherSide) {
		return otherSide
	}
	if _, folder, ok := strings.Cut(otherSide, ":"); ok {
		return folder
	}
	if jobs, _ := configuredJobs(""); len(jobs) == 1 {
		return jobs[0].Schema
	}
	return ""
}
