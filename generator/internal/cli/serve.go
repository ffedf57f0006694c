package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"sync"

	"github.com/spf13/cobra"

	"github.com/facetgen/facet/generator/internal/loader"
	"github.com/facetgen/facet/generator/internal/pipeline"
	"github.com/facetgen/facet/generator/internal/pipeline/config"
)

// Preview is one site for `facet serve` to show.
type Preview struct {
	// Dir is where Build writes the site.
	Dir string
	// Build generates the site. When it fails, it leaves Dir as it was.
	Build func(context.Context) error
	// Sources returns the folders that the site is made from.
	Sources func() []string
	// Serving is called with the site's address, after its first build.
	Serving func(url string)
}

func serveCommand(c *console) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Preview the docs site, and reload it when the schema changes",
		Long: `Preview the docs site on loopback. Pages reload when the schema or a template changes, and show any errors.
Nothing is written to the output folder.`,
		Example: `  facet serve
  facet serve --schema builtin:aws --templates templates --port 0`,
		Args: cobra.NoArgs,
	}
	if c.isLite() {
		cmd.Short, cmd.Long, cmd.Example = "Not in facet-lite: run facet serve to preview the docs site", "", ""
	}
	var flags schemaFlags
	flags.register(cmd)
	var (
		port      = cmd.Flags().Uint16("port", 8000, "the `port` to listen on; 0 for any free one")
		templates = cmd.Flags().String("templates", "", "a `folder` that overrides single templates")
		only      = cmd.Flags().StringSlice("only", nil, onlyUsage)
	)
	_ = cmd.MarkFlagDirname("templates")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if c.isLite() {
			return errors.New("facet-lite has no web server; run facet serve, or generate the target site and open its index.html")
		}
		jobs, err := flags.jobs()
		if err != nil {
			return err
		}
		for i := range jobs {
			if _, err := os.Stat(jobs[i].Schema); err != nil && !config.IsBuiltin(jobs[i].Schema) {
				_, diags := loader.Open(jobs[i].Schema) // no edit in it could mend that
				return c.report(diags)
			}
			jobs[i].Templates = cmp.Or(*templates, jobs[i].Templates)
			jobs[i].OverrideOnly(*only)
		}
		listener, err := new(net.ListenConfig).Listen(cmd.Context(), "tcp", "127.0.0.1:"+strconv.Itoa(int(*port)))
		if err != nil {
			return fmt.Errorf("%w; choose another port with --port", err)
		}
		defer listener.Close()
		return servePreviews(cmd.Context(), c, listener, jobs)
	}
	return cmd
}

func servePreviews(ctx context.Context, c *console, listener net.Listener, jobs []config.Job) error {
	scratch, err := os.MkdirTemp("", "facet-serve-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	var building sync.Mutex // keeps one build's messages together
	previews := make([]Preview, len(jobs))
	for i, job := range jobs {
		previews[i] = previewOf(c, job, filepath.Join(scratch, strconv.Itoa(i)), &building)
	}
	return c.extras.Serve(ctx, listener, previews)
}

// previewOf returns the site of a job, whose output and cache are both in scratch.
func previewOf(c *console, job config.Job, scratch string, building *sync.Mutex) Preview {
	if job.ImportPath == "" && job.Out != "" {
		job.ImportPath, _ = config.ImportPathOf(job.Out) // without one, examples show a placeholder
	}
	job.Out, job.Targets, job.Docs = filepath.Join(scratch, "out"), []string{"site"}, config.Docs{}
	job.Plugins = nil // only generate runs them
	var sources []string
	for _, dir := range []string{job.Schema, job.Templates} {
		if dir != "" && !config.IsBuiltin(dir) {
			sources = append(sources, dir)
		}
	}
	return Preview{
		Serving: func(url string) { fmt.Fprintf(c.stdout, "Serving %s at %s\n", job.Schema, url) },
		Dir:     filepath.Join(job.Out, "site"),
		Build: func(ctx context.Context) error {
			building.Lock()
			defer building.Unlock()
			options := pipeline.Options{CacheDir: filepath.Join(scratch, "cache"), Progress: c.progress("generating")}
			result, err := pipeline.Run(ctx, []config.Job{job}, options)
			if c.report(result.Diagnostics) == nil && err == nil {
				c.notef("%s: %s generated", job.Schema, count(len(result.Changes), "file"))
			} else if err != nil && ctx.Err() == nil {
				c.notef("%v", err)
			}
			return errors.Join(result.Diagnostics.Err(), err)
		},
		// A layer stays watched while an error in it keeps the schema from opening.
		Sources: func() []string {
			if schema, _ := loader.Open(job.Schema); schema != nil {
				sources = slices.Compact(slices.Sorted(slices.Values(slices.Concat(sources, schema.Dirs))))
			}
			return sources
		},
	}
}
