package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/facetgen/facet/generator/internal/cli/scaffold"
	"github.com/facetgen/facet/generator/internal/loader"
	"github.com/facetgen/facet/generator/internal/pipeline"
	"github.com/facetgen/facet/generator/internal/pipeline/config"
	"github.com/facetgen/facet/generator/internal/target"
)

type initFlags struct {
	provider, extends, schema string
	mains                     []string
}

func initCommand(c *console) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "init",
		Short: "Start a project in this folder",
		Long: `Write facet.yaml, a starter schema and a Go file with the go:generate line into this folder.
No file is overwritten, so run it again to add programs with --main.`,
		Example: `  facet init
  facet init --extends builtin:aws --main facetctl,controller`,
		Args: cobra.NoArgs,
	}
	offered := slices.DeleteFunc(slices.Clone(scaffold.Mains), func(name string) bool { return name == "provider" && c.isLite() })
	var flags initFlags
	cmd.Flags().StringVar(&flags.provider, "provider", "", "the provider's `name` (default: the folder's, or the base's)")
	cmd.Flags().StringVar(&flags.extends, "extends", "", "start from this `schema`: builtin:aws, or a folder")
	cmd.Flags().StringSliceVar(&flags.mains, "main", nil, "also write these `programs` into cmd/: "+strings.Join(offered, ", "))
	cmd.Flags().StringVar(&flags.schema, "schema", "", "the schema's `folder` that the programs serve, when facet.yaml has several")
	complete(cmd, "main", offered...)
	cmd.RunE = func(*cobra.Command, []string) error {
		for _, name := range flags.mains {
			if !slices.Contains(scaffold.Mains, name) {
				return usagef("unknown program %q; there are %q", name, offered)
			}
			if name == "provider" && c.isLite() {
				return usagef("a Pulumi provider needs the target pulumi, which facet has and facet-lite has not")
			}
		}
		if flags.provider != "" && !regexp.MustCompile(`^[a-z][a-z0-9]*(-[a-z0-9]+)*$`).MatchString(flags.provider) {
			return usagef("a provider's name starts with a letter, and has lower-case letters, digits and -")
		}
		module, err := config.ImportPathOf(".")
		if err != nil {
			return err
		}
		if module == "" && flags.mains != nil {
			return errors.New("the programs need a Go module: run `go mod init` first")
		}
		_, err = os.Stat(config.FileName)
		isNew := err != nil
		if err := c.create(flags.project(c)); err != nil {
			return err
		}
		if err := c.create(flags.programs()); err != nil {
			return err
		}
		c.notef("\nNext:\n  %s", strings.Join(flags.nextSteps(c.program(), module != "", isNew), "\n  "))
		return nil
	}
	return cmd
}

// nextSteps lists what is left to do. A project that is not new has its own way to run the generator.
func (f *initFlags) nextSteps(program string, hasModule, isNew bool) (steps []string) {
	if !hasModule {
		steps = append(steps, "go mod init example.com/NAME")
	}
	if slices.Contains(f.mains, "terraform") && !configuresTerraform() {
		steps = append(steps, "add terraform to the targets in "+config.FileName+", as in `targets: [go, terraform, docs]`")
	}
	if isNew {
		if tool := modulePath + "/cmd/" + program; !config.HasTool(tool) {
			steps = append(steps, "go get -tool "+tool)
		}
		steps = append(steps, "go generate .")
	} else {
		steps = append(steps, program+" generate")
	}
	steps = append(steps, "go mod tidy")
	if f.mains != nil {
		steps = append(steps, "go build -o bin/ ./cmd/...")
	}
	return steps
}

func (c *console) create(files []target.File, err error) error {
	if err != nil {
		return err
	}
	for _, file := range files {
		created, err := scaffold.Write(file)
		if err != nil {
			return err
		}
		verb := "kept "
		if created {
			verb = "wrote"
		}
		fmt.Fprintln(c.stdout, verb, filepath.FromSlash(file.Path))
	}
	return nil
}

// project returns what the folder still lacks. It adds nothing to a schema that exists.
func (f *initFlags) project(c *console) ([]target.File, error) {
	cwd, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	directive, err := scaffold.Directive(cwd, c.program())
	if err != nil {
		return nil, err
	}
	var targets []string
	if slices.Contains(f.mains, "terraform") {
		targets = append(pipeline.DefaultTargets(), "terraform")
	}
	if c.isLite() {
		if targets == nil {
			targets = pipeline.DefaultTargets()
		}
		targets = c.available(targets)
	}
	files := []target.File{scaffold.Config(targets), directive}
	_, configErr := os.Stat(config.FileName)
	settings, _ := filepath.Glob(filepath.Join(scaffold.SchemaDir, "provider.*"))
	if configErr == nil || settings != nil {
		if f.provider != "" || f.extends != "" {
			return nil, errors.New("this folder has a schema already: set `provider` and `extends` in its provider.yaml")
		}
		return files, nil
	}
	provider, base := cmp.Or(f.provider, scaffold.NameFrom(cwd)), f.extends
	if base != "" {
		if _, diags := loader.Open(base); diags.HasErrors() {
			return nil, diags
		}
		if provider = f.provider; !config.IsBuiltin(base) && !filepath.IsAbs(base) {
			base = filepath.ToSlash(filepath.Join("..", base))
		}
	}
	schema, err := scaffold.Schema(provider, base)
	return append(files, schema...), err
}

func (f *initFlags) programs() ([]target.File, error) {
	if f.mains == nil {
		return nil, nil
	}
	jobs, err := (&schemaFlags{schema: f.schema}).jobs()
	if err != nil {
		return nil, err
	}
	if len(jobs) > 1 || jobs[0].Out == "" {
		return nil, usagef("choose one of the schemas of %s with --schema", config.FileName)
	}
	schema, diags := loader.Open(jobs[0].Schema)
	if diags.HasErrors() {
		return nil, diags
	}
	importPath, err := config.ImportPathOf(jobs[0].Out)
	if err != nil {
		return nil, err
	}
	var files []target.File
	for _, name := range f.mains {
		file, err := scaffold.Main(name, schema.Provider, cmp.Or(jobs[0].ImportPath, importPath))
		if err != nil {
			return nil, err
		}
		files = append(files, file)
	}
	return files, nil
}
