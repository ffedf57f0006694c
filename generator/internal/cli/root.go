// Package cli is the facet command, with one file for each subcommand.
package cli

import (
	"context"
	"errors"
	"io"
	"net"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/facetgen/facet/generator/internal/importer"
	"github.com/facetgen/facet/generator/internal/target"
	"github.com/facetgen/facet/internal/diag"
)

// Extras are the parts of facet that take long to compile. facet-lite has none of them.
type Extras struct {
	// Pulumi holds the targets that need Pulumi's packages.
	Pulumi map[string]target.New
	// Serve is the web server of `facet serve`.
	Serve func(context.Context, net.Listener, []Preview) error
}

// Main is [Run] with the process's arguments and streams. It stops at an interrupt, and at once at a second one.
func Main(extras Extras) int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop)
	return Run(ctx, extras, os.Args[1:], os.Stdout, os.Stderr)
}

// Run runs the command and returns its exit status: 0 for success, 1 for bad
// input, a difference or a failure, and 2 for wrong usage.
func Run(ctx context.Context, extras Extras, args []string, stdout, stderr io.Writer) int {
	c := newConsole(stdout, stderr)
	c.extras = extras
	root := rootCommand(c)
	root.SetArgs(append([]string{}, args...)) // cobra takes nil to mean os.Args
	root.SetOut(stdout)
	root.SetErr(stderr)
	// Whatever cobra refuses before a command starts is wrong usage.
	started := false
	root.PersistentPreRunE = func(cmd *cobra.Command, _ []string) error {
		err := errors.Join(cmd.ValidateRequiredFlags(), cmd.ValidateFlagGroups())
		started = err == nil
		return err
	}
	cmd, err := root.ExecuteContextC(ctx)
	c.clearProgress()
	_, misused := errors.AsType[usageError](err)
	diags, isDiags := errors.AsType[diag.List](err)
	switch {
	case err == nil:
		return 0
	case misused || !started:
		c.notef("facet: %s\nRun '%s --help' for usage.", strings.TrimSpace(err.Error()), cmd.CommandPath())
		return 2
	case isDiags:
		_ = c.report(diags)
	case errors.Is(err, context.Canceled):
		c.notef("facet: interrupted")
	case !errors.Is(err, errReported):
		c.notef("facet: %v", err)
	}
	return 1
}

func rootCommand(c *console) *cobra.Command {
	root := &cobra.Command{
		Use:   c.program(),
		Short: "Generate Go clients, Kubernetes CRDs, a Pulumi package and docs from one schema",
		Example: `  facet init
  facet generate
  facet generate --schema builtin:aws --out out
  facet validate deploy/*.yaml
  facet diff main schema`,
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetVersionTemplate("facet {{.Version}}\n")
	root.AddCommand(initCommand(c), generateCommand(c), modelCommand(c), validateCommand(c), diffCommand(c), distCommand(c), importCommand(c), serveCommand(c), versionCommand(c))
	if c.isLite() {
		root.Short = "Generate Go clients, Kubernetes CRDs, a Terraform provider and docs from one schema"
		renameInExamples(root, c.program())
	}
	return root
}

func renameInExamples(cmd *cobra.Command, program string) {
	cmd.Example = strings.ReplaceAll(cmd.Example, " facet ", " "+program+" ")
	for _, child := range cmd.Commands() {
		renameInExamples(child, program)
	}
}

func importCommand(c *console) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "import",
		Short: "Draft schemas from a provider's own schemas, or from an SDK",
		Example: `  facet import cloudformation CloudformationSchema.zip --out schema --only 'sqs.*'
  facet import terraform providers.json --out schema`,
		// The flags after an unknown source must not hide that it is unknown.
		Args: cobra.ArbitraryArgs, FParseErrWhitelist: cobra.FParseErrWhitelist{UnknownFlags: true},
	}
	var sources []string
	for _, source := range importer.Sources {
		sources = append(sources, source.Name)
		cmd.AddCommand(importSourceCommand(c, source))
	}
	cmd.AddCommand(importSDKCommand(c))
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		if len(args) > 0 {
			return usagef("unknown source %q; name %s or sdk", args[0], strings.Join(sources, ", "))
		}
		return usagef("name what to import: %s or sdk", strings.Join(sources, ", "))
	}
	return cmd
}
