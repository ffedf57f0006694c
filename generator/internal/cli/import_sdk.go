package cli

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/facetgen/facet/generator/internal/importer/sdk"
	"github.com/facetgen/facet/generator/internal/model/sdkdesc"
	"github.com/facetgen/facet/generator/internal/target"
	"github.com/facetgen/facet/internal/diag"
)

type sdkImport struct {
	out                   string
	operations, resources []string
	given                 sdk.Operations
	unchecked             bool
}

func importSDKCommand(c *console) *cobra.Command {
	var s sdkImport
	cmd := &cobra.Command{
		Use:   "sdk SERVICE --out DIR",
		Short: "Describe an AWS SDK service's Go types, and draft resources from them",
		Long: `Reads the source of an AWS SDK service, at the version that the current Go module
requires, and writes SERVICE.sdk.json, which bindings are checked against. The
operations that the file already has are kept, and read afresh.`,
		Example: `  facet import sdk ecr --out schema --resource Repository
  facet import sdk ecs --out schema --operation CreateService,DescribeServices
  facet import sdk ecs --out schema    # after upgrading the SDK`,
	}
	flags := cmd.Flags()
	flags.StringVar(&s.out, "out", "", "the schema `folder` to write to")
	flags.StringSliceVar(&s.operations, "operation", nil, "the `names` of operations to describe")
	flags.StringSliceVar(&s.resources, "resource", nil, "draft the schema of the resource with this `name`, such as Cluster")
	flags.StringVar(&s.given.Create, "create", "", "the resource's create `operation` (default: found by its name)")
	flags.StringVar(&s.given.Read, "read", "", "its read `operation`")
	flags.StringSliceVar(&s.given.Updates, "update", nil, "its update `operations`")
	flags.StringVar(&s.given.Delete, "delete", "", "its delete `operation`")
	flags.StringSliceVar(&s.given.ID, "id", nil, "the `members` that make up its id, such as RoleName,PolicyName")
	flags.BoolVar(&s.unchecked, "unchecked", false, "write a draft even if it has errors, to finish it by hand")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if len(args) != 1 || s.out == "" {
			return usagef("name one service, and the folder to write to with --out")
		}
		if len(s.resources) != 1 && slices.ContainsFunc([]string{"create", "read", "update", "delete", "id"}, flags.Changed) {
			return usagef("--create, --read, --update, --delete and --id need exactly one --resource")
		}
		for _, name := range s.resources {
			if !token.IsIdentifier(name) || !token.IsExported(name) {
				return usagef("--resource takes a name as it is in the operations' names, such as TaskDefinition, not %q", name)
			}
		}
		files, err := s.files(cmd.Context(), args[0])
		if err != nil {
			return err
		}
		for _, file := range files {
			if err := replaceFile(file); err != nil {
				return err
			}
			fmt.Fprintln(c.stdout, "Wrote", file.Path)
		}
		return nil
	}
	return cmd
}

// files returns all that the import will write, the description first.
func (s *sdkImport) files(ctx context.Context, service string) ([]target.File, error) {
	source, err := sdkdesc.Locate(ctx, "", service)
	if err != nil {
		return nil, err
	}
	files := []target.File{{Path: filepath.Join(s.out, source.Service()+".sdk.json")}}
	operations, err := describedOperations(files[0].Path)
	if err != nil {
		return nil, err
	}
	operations = append(operations, s.operations...)
	var drafts []sdk.Draft
	for _, name := range s.resources {
		draft, err := sdk.Resource(source, name, s.given)
		if err != nil {
			return nil, err
		}
		file := target.File{Path: filepath.Join(s.out, draft.File), Data: draft.YAML}
		if old, err := os.ReadFile(file.Path); !errors.Is(err, fs.ErrNotExist) && !bytes.Equal(old, file.Data) {
			return nil, fmt.Errorf("%s is already there; remove it to draft it again", file.Path)
		}
		files, drafts, operations = append(files, file), append(drafts, draft), append(operations, draft.Operations...)
	}
	if len(operations) == 0 {
		return nil, usagef("name what to describe, with --resource or --operation")
	}
	description, err := source.Extract(operations)
	if err != nil {
		return nil, err
	}
	for i, draft := range drafts {
		if diags := draft.Check(description); diags.HasErrors() && !s.unchecked {
			return nil, draftError(s.resources[i], diags)
		}
	}
	files[0].Data = description.Bytes()
	return files, nil
}

// draftError leaves out the diagnostics' positions, which are in a file that the user has never seen.
func draftError(name string, diags diag.List) error {
	var text strings.Builder
	for _, d := range diags {
		fmt.Fprintf(&text, "  %s\n", d.Message)
	}
	return fmt.Errorf("the draft of %s would not generate, so nothing was written:\n%s"+
		"correct the guesses with --create, --read, --update, --delete or --id, or add --unchecked and finish the draft by hand", name, text.String())
}

func describedOperations(path string) ([]string, error) {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	description, err := sdkdesc.Parse(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w; remove it to start afresh", path, err)
	}
	return description.Operations, nil
}

// replaceFile writes a whole file or none.
func replaceFile(file target.File) error {
	dir := filepath.Dir(file.Path)
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	staged, err := os.CreateTemp(dir, ".facet-*")
	if err != nil {
		return err
	}
	defer os.Remove(staged.Name())
	_, err = staged.Write(file.Data)
	if err := errors.Join(err, staged.Chmod(0o644), staged.Close()); err != nil {
		return err
	}
	return os.Rename(staged.Name(), file.Path)
}
