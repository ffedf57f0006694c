package pipeline

import (
	"crypto/sha256"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"golang.org/x/mod/module"

	"github.com/facetgen/facet/generator/internal/loader"
	"github.com/facetgen/facet/generator/internal/model/names"
	"github.com/facetgen/facet/generator/internal/pipeline/cache"
	"github.com/facetgen/facet/generator/internal/pipeline/config"
	"github.com/facetgen/facet/generator/internal/target"
	"github.com/facetgen/facet/generator/internal/target/modeljson"
	"github.com/facetgen/facet/internal/diag"
	"github.com/facetgen/facet/internal/source"
)

// prepare does all that can fail before an output folder is touched. The run is
// nil when there is nothing more to learn from the job.
func prepare(job config.Job, options Options) (*jobRun, diag.List, error) {
	schema, diags := loader.OpenWith(job.Schema, job.Version)
	if schema == nil || schema.Provider == nil {
		return nil, diags, nil
	}
	j := &jobRun{Job: job, force: options.Force, schema: schema}
	var problems diag.List
	if slices.ContainsFunc(schema.Dirs, func(dir string) bool { return config.SamePath(dir, job.Out) }) {
		problems.Errorf(job.Pos, "output-is-schema", "%s holds the schema, so the next run would read the output as resources", job.Out).
			Hintf("write to another folder, such as %s", filepath.Join(job.Out, "gen"))
	}
	j.entries = selectEntries(job, schema.Entries, &problems)
	chosen := selectTargets(job, options, &problems)
	importPath, err := importPathOf(job, chosen, &problems)
	if err != nil || problems.HasErrors() {
		return nil, append(diags, problems...), err
	}
	diags = append(diags, problems...)
	if len(job.Plugins) > 0 {
		chosen = append(chosen, knownTarget{name: modelTarget, create: modeljson.New})
	}
	if slices.Contains(job.Targets, "terraform") {
		schema.Provider.Terraform.Offered = true
	}
	env := target.Env{Provider: schema.Provider, ImportPath: importPath, Docs: job.Docs.DocsOptions}
	if job.Templates != "" {
		env.Templates, env.Docs.TemplatesDir = os.DirFS(job.Templates), job.Templates
	}
	for _, k := range chosen {
		j.targets = append(j.targets, namedTarget{k.name, sync.OnceValues(func() (target.Target, error) { return k.create(env) })})
	}
	inputs, err := digestInputs(job, schema, env)
	if err != nil {
		return nil, diags, err
	}
	if out, err := filepath.Abs(job.Out); err == nil && cache.BuildID() != "" {
		j.store = cache.Open(options.CacheDir, out+"\x00"+job.Schema)
	}
	j.inputs = inputs
	return j, diags, nil
}

func selectTargets(job config.Job, options Options, diags *diag.List) []knownTarget {
	for _, name := range job.Targets {
		if !slices.Contains(TargetNames(), name) {
			diags.Errorf(job.TargetsPos, "unknown-target", "unknown target %q", name).Suggest(name, TargetNames())
		}
	}
	var chosen []knownTarget
	for _, k := range knownTargets {
		byDefault := k.byDefault && len(job.Targets) == 0 && !job.OnlyPlugins
		if k.create == nil {
			k.create = options.Pulumi[k.name]
		}
		switch {
		case !byDefault && !slices.Contains(job.Targets, k.name):
		case k.create != nil:
			chosen = append(chosen, k)
		case byDefault && options.Check:
			diags.Errorf(job.Pos, "needs-facet", "facet-lite cannot check the default target %s, which only facet has", k.name).
				Hintf("run facet, or name the targets that you want")
		case byDefault:
			diags.Warnf(job.Pos, "needs-facet", "facet-lite leaves out the default target %s, which only facet has", k.name).
				Hintf("run facet, or name the targets that you want")
		default:
			diags.Errorf(job.TargetsPos, "needs-facet", "facet-lite does not have the target %s", k.name).
				Hintf("run facet, which is github.com/facetgen/facet/cmd/facet")
		}
	}
	return chosen
}

// selectEntries applies `only`. A glob that matches nothing is an error, since
// a typing mistake would otherwise remove files.
func selectEntries(job config.Job, entries []*loader.Entry, diags *diag.List) []*loader.Entry {
	selected, unmatched, known := names.Only(entries, job.Only, (*loader.Entry).Names)
	for _, glob := range unmatched {
		d := diags.Errorf(job.OnlyPos, "no-match", "no resource of %s matches %q", job.Schema, glob)
		d.Hintf(`a glob covers the whole name, as in "ecs.*"`)
		d.Suggest(glob, known)
	}
	return selected
}

func importPathOf(job config.Job, chosen []knownTarget, diags *diag.List) (string, error) {
	importPath := strings.TrimSuffix(job.ImportPath, "/")
	if importPath == "" {
		var err error
		if importPath, err = config.ImportPathOf(job.Out); err != nil {
			return "", err
		}
	}
	err := module.CheckImportPath(importPath)
	needs := slices.IndexFunc(chosen, func(k knownTarget) bool { return k.needsModule })
	switch {
	case err == nil:
		return importPath, nil
	case job.ImportPath != "":
		diags.Errorf(job.ImportPathPos, "import-path", "%v", err)
	case needs >= 0 && importPath == "":
		diags.Errorf(job.Pos, "import-path", "target %s needs the Go import path of %s, which is in no Go module", chosen[needs].name, job.Out).
			Hintf("run `go mod init`, pass --import-path, or choose other targets with --target")
	case needs >= 0:
		diags.Errorf(job.Pos, "import-path", "Go cannot import from %s: %v", job.Out, err).
			Hintf("choose a folder with a plainer name, or give it a go.mod of its own")
	}
	return "", nil
}

// digestInputs covers everything that a target can see, other than the resource.
func digestInputs(job config.Job, schema *loader.Schema, env target.Env) (cache.Digest, error) {
	hash := sha256.New()
	// Diagnostics name files as the user does, so the location counts too.
	fmt.Fprintf(hash, "%q %x %q %q %q %#v %t\n", cache.BuildID(), schema.Digest, job.Schema, job.Version, env.ImportPath, env.Docs, env.Provider.Terraform.Offered)
	if env.Templates != nil {
		if err := digestFolder(hash, env.Templates); err != nil {
			return cache.Digest{}, fmt.Errorf("cannot read the templates in %s: %w", job.Templates, err)
		}
	}
	return cache.Digest(hash.Sum(nil)), nil
}

// digestFolder follows links, as a target that reads the folder does.
func digestFolder(hash io.Writer, fsys fs.FS) error {
	return source.Walk(fsys, func(name string, mode fs.FileMode) (bool, error) {
		if !mode.IsRegular() { // such as an editor's dangling lock link
			return path.Base(name) != ".git", nil
		}
		data, err := fs.ReadFile(fsys, name)
		fmt.Fprintf(hash, "%q %x\n", name, sha256.Sum256(data))
		return false, err
	})
}
