package cli

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/facetgen/facet/generator/internal/importer"
	"github.com/facetgen/facet/generator/internal/importer/draft"
	"github.com/facetgen/facet/generator/internal/loader"
	"github.com/facetgen/facet/generator/internal/pipeline/output"
	"github.com/facetgen/facet/generator/internal/target"
)

func importSourceCommand(c *console, source importer.Source) *cobra.Command {
	var out string
	var options importer.Options
	cmd := &cobra.Command{Use: source.Name + " PATH... --out DIR", Short: source.Short, Example: source.Example}
	if source.OneFile {
		cmd.Use = source.Name + " FILE --out DIR"
	}
	cmd.Flags().StringVar(&out, "out", "", "the schema `folder` to write")
	cmd.Flags().StringSliceVar(&options.Only, "only", nil, onlyUsage)
	cmd.Flags().StringVar(&options.Provider, "provider", "", "the provider's `name` (default: the source's)")
	resultFormat := formatFlag(cmd, formatJSON)
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		if len(paths) == 0 || out == "" {
			return usagef("name what to import, and the folder to write with --out")
		}
		inputs, diags := importer.Inputs(paths, cmd.InOrStdin())
		if diags.HasErrors() {
			return c.printDiagnostics(*resultFormat, diags)
		}
		if source.OneFile {
			if len(inputs) > 1 {
				return usagef("name one file; those that it refers to are read with it")
			}
			inputs[0].Lenient = true
		}
		options.Progress = c.progress("importing")
		result, err := importer.Import(cmd.Context(), source.Read, inputs, options)
		if err == nil {
			err = writeImport(cmd.Context(), c, out, result.Files)
		}
		if err != nil {
			return c.failWith(*resultFormat, err)
		}
		c.clearProgress()
		if options.Provider == "" && slices.Contains(loader.Builtins(), result.Provider) {
			c.notef("The provider is named %s, as a bundled one is, so its plugin and controller would replace that one's. To use both, list them under `extends` in a schema of your own, or import with --provider and another name.", result.Provider)
		}
		if *resultFormat == formatJSON {
			return c.printJSON(struct {
				Resources int          `json:"resources"`
				Notes     []draft.Note `json:"notes"`
			}{result.Resources, notNil(result.Notes)})
		}
		_, err = fmt.Fprintf(c.stdout, "Imported %s; %s in %s\n",
			count(result.Resources, "resource"), count(len(result.Notes), "note"), filepath.Join(out, importer.ReportName))
		return err
	}
	return cmd
}

// writeImport replaces an earlier import in dir, and leaves all other files alone.
func writeImport(ctx context.Context, c *console, dir string, files []target.File) error {
	const owner = "import"
	transaction, err := output.Begin(ctx, []string{dir}, output.Options{})
	if err != nil {
		return err
	}
	defer transaction.Close()
	folder := transaction.Folder(dir)
	folder.Run(owner)
	for _, file := range files {
		if _, err := folder.Put(owner, file.Path, file.Data, false); err != nil {
			return err
		}
	}
	report, err := transaction.Commit()
	if err != nil {
		return err
	}
	if err := report.Diagnostics.Err(); err != nil {
		return err
	}
	_ = c.report(report.Diagnostics) // warnings
	removed := slices.DeleteFunc(report.Changes, func(change output.Change) bool { return change.Action != output.Remove })
	if len(removed) > 0 {
		c.notef("Removed %s of the last import, such as %s. To keep both sets, import them in one run.", count(len(removed), "file"), removed[0].Path)
	}
	return nil
}
