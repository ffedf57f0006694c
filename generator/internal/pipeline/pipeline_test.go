package pipeline

import (
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/facetgen/facet/generator/internal/model"
	"github.com/facetgen/facet/generator/internal/pipeline/cache"
	"github.com/facetgen/facet/generator/internal/pipeline/config"
	"github.com/facetgen/facet/generator/internal/pipeline/output"
	"github.com/facetgen/facet/generator/internal/pipeline/withpulumi"
	"github.com/facetgen/facet/generator/internal/target"
	"github.com/facetgen/facet/internal/testkit/foldertest"
)

type files = foldertest.Files

// probe shows in its output all that a target may depend on, and the build.
type probe struct {
	folder string
	env    target.Env
}

func (p probe) inputs() string {
	var template []byte
	if p.env.Templates != nil {
		template, _ = fs.ReadFile(p.env.Templates, ".probe/template")
	}
	return fmt.Sprint(cache.BuildID(), p.env.Provider.Version, p.env.ImportPath, p.env.Docs, string(template))
}

func (p probe) Resource(r *model.Resource) (target.Unit, error) {
	unit := target.Unit{
		Files: []target.File{{Path: p.folder + "/" + r.Name, Data: []byte(p.inputs())}},
		Part:  []byte(strings.Repeat(fmt.Sprint(r.Spec.FieldNames()), 100)), // too large to stay in the index
	}
	unit.Diagnostics.Warnf(r.Pos, "probe", "%d fields", len(r.Spec.Fields))
	return unit, nil
}

func (p probe) Provider(parts []target.Part) (target.Unit, error) {
	return target.Unit{Files: []target.File{{Path: p.folder + "/assets/all", Data: fmt.Appendf(nil, "%s %v", p.inputs(), parts)}}}, nil
}

func probeTarget(name string) knownTarget {
	return knownTarget{name: name, byDefault: true, create: func(env target.Env) (target.Target, error) { return probe{name, env}, nil }}
}

func useTargets(t *testing.T, replacement ...knownTarget) {
	original := knownTargets
	t.Cleanup(func() { knownTargets = original })
	knownTargets = replacement
}

func resourceFile(name string, fields ...string) string {
	text := "resource: " + name + "\nfields:\n  name: {type: string}\n"
	for _, field := range fields {
		text += "  " + field + ": {type: integer}\n"
	}
	return text
}

// project makes a module with a schema of two layers, and enters it.
func project(t *testing.T) config.Job {
	t.Chdir(foldertest.Write(t, t.TempDir(), files{
		"go.mod":               "module example.com/shop\n",
		"base/provider.yaml":   "facet: 1\nprovider: shop\nversion: 1.0.0\n",
		"base/bucket.yaml":     resourceFile("store.Bucket"),
		"schema/provider.yaml": "facet: 1\nextends: ../base\n",
		"schema/topic.yaml":    resourceFile("queue.Topic"),
	}))
	return config.Job{Schema: "schema", Out: "out"}
}

func generate(t *testing.T, options Options, jobs ...config.Job) Result {
	t.Helper()
	options.Pulumi = withpulumi.Targets
	result, err := Run(t.Context(), jobs, options)
	foldertest.Must(t, err)
	return result
}

func pick[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

// disturb changes one thing that a run depends on, or one that it leaves behind.
func disturb(t *testing.T, random *rand.Rand, job *config.Job, build *string) {
	word := pick(random, "alpha", "beta", "gamma")
	damage := func(dir string) {
		paths := slices.DeleteFunc(slices.Sorted(maps.Keys(foldertest.Read(t, dir))), func(path string) bool { return path == output.ManifestName })
		if len(paths) == 0 {
			return
		}
		path := filepath.Join(dir, pick(random, paths...))
		info, err := os.Stat(path)
		foldertest.Must(t, err)
		if data, _ := os.ReadFile(path); len(data) > 0 && random.IntN(2) == 0 {
			data[random.IntN(len(data))] ^= 1 // with the same size and time
			foldertest.Must(t, os.WriteFile(path, data, 0o644))
			foldertest.Must(t, os.Chtimes(path, info.ModTime(), info.ModTime()))
		} else {
			foldertest.Must(t, os.Remove(path))
		}
	}
	write := func(path, content string) { foldertest.Write(t, ".", files{path: content}) }
	pick(random,
		func() { write("base/bucket.yaml", resourceFile("store.Bucket", word)) },
		func() { write("schema/bucket.yaml", resourceFile("store.Bucket", word+"Extra")) },
		func() {
			write("schema/topic.yaml", strings.Repeat("\n", random.IntN(3))+resourceFile("queue.Topic", word))
		},
		func() { write("schema/"+word+".yaml", resourceFile("store."+strings.ToUpper(word))) },
		func() { _ = os.Remove("schema/" + pick(random, word, "bucket") + ".yaml") },
		func() { write("base/provider.yaml", "facet: 1\nprovider: "+word+"\nversion: 1.0.0\n") },
		func() { write("go.mod", "module example.com/"+word+"\n") },
		func() { write("templates/.probe/template", word); job.Templates = "templates" },
		func() { job.Templates = "" },
		func() { job.Version = pick(random, "", "2.0.0") },
		func() { job.ImportPath = pick(random, "", "example.com/other") },
		func() { job.Only = pick(random, nil, []string{"store.*"}, []string{"queue.Topic"}) },
		func() {
			job.Targets = pick(random, nil, []string{"probe"}, []string{"probe", pick(random, DefaultTargets()...)})
		},
		func() { job.Docs.FrontMatter = map[string]string{"layout": word} },
		func() { job.Schema = pick(random, "schema", "./schema/../schema") },
		func() { *build = word },
		func() { damage("out") },
		func() { damage("cache") },
	)()
}

func TestCachedRunEqualsFreshRun(t *testing.T) {
	useTargets(t, append(slices.Clone(knownTargets), probeTarget("probe"))...)
	build, original := "first", cache.BuildID
	cache.BuildID = func() string { return build }
	t.Cleanup(func() { cache.BuildID = original })
	for seed := range uint64(3) {
		random, job := rand.New(rand.NewPCG(seed, 0)), project(t)
		skipped := 0
		for range 40 {
			before := foldertest.Read(t, "out")
			check := generate(t, Options{Check: true, CacheDir: "cache"}, job)
			if fresh := generate(t, Options{Check: true}, job); !reflect.DeepEqual(check.Changes, fresh.Changes) {
				t.Fatalf("seed %d: the checks differ:\n%v\n%v", seed, check.Changes, fresh.Changes)
			}
			cached := generate(t, Options{CacheDir: "cache"}, job)
			foldertest.Must(t, cached.Diagnostics.Err())
			got := foldertest.Read(t, "out")

			foldertest.Must(t, os.RemoveAll("out"))
			maps.DeleteFunc(before, func(path, _ string) bool { return strings.HasSuffix(path, "/") })
			foldertest.Write(t, "out", before)
			fresh := generate(t, Options{}, job)
			foldertest.Equal(t, got, foldertest.Read(t, "out"))
			skipped += fresh.Parsed - cached.Parsed
			if cached.Parsed, cached.Repeated = fresh.Parsed, nil; !reflect.DeepEqual(cached, fresh) {
				t.Fatalf("seed %d: the results differ:\n%+v\n%+v", seed, cached, fresh)
			}
			disturb(t, random, &job, &build)
		}
		if skipped == 0 {
			t.Error("the cache never answered")
		}
	}
}

func TestOnlyChangedResourcesAreParsed(t *testing.T) {
	job, options := project(t), Options{CacheDir: "cache"}
	var parsed []int
	for _, change := range []files{nil, nil, {"schema/topic.yaml": resourceFile("queue.Topic", "size")}, nil} {
		foldertest.Write(t, ".", change)
		parsed = append(parsed, generate(t, options, job).Parsed)
	}
	if want := []int{2, 0, 1, 0}; !slices.Equal(parsed, want) {
		t.Errorf("parsed %v, want %v", parsed, want)
	}
}

func TestLostPartsAreMadeAgain(t *testing.T) {
	useTargets(t, probeTarget("probe"))
	job := project(t)
	generate(t, Options{CacheDir: "cache"}, job)
	want := foldertest.Read(t, "out")
	for path := range foldertest.Read(t, "cache") {
		if filepath.Base(path) != "index" {
			foldertest.Must(t, os.Remove(filepath.Join("cache", path)))
		}
	}
	foldertest.Must(t, os.Remove("out/probe/assets/all"))
	generate(t, Options{CacheDir: "cache"}, job)
	foldertest.Equal(t, foldertest.Read(t, "out"), want)
}

func TestSameBytesWithAnyNumberOfCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	var outputs []files
	for _, cores := range []int{1, 8} {
		runtime.GOMAXPROCS(cores)
		job := config.Job{Schema: "../../../golden/testdata/schemas/library", Out: t.TempDir(), ImportPath: "example.com/out"}
		foldertest.Must(t, generate(t, Options{}, job).Diagnostics.Err())
		outputs = append(outputs, foldertest.Read(t, job.Out))
	}
	foldertest.Equal(t, outputs[0], outputs[1])
}

func TestOneBadJobChangesNothing(t *testing.T) {
	job := project(t)
	foldertest.Write(t, ".", files{
		"bad/provider.yaml": "facet: 1\nprovider: bad\nversion: 1\n",
		"bad/a.yaml":        "resource: a.A\nfields: {x: {type: text}}\n",
		"bad/b.yaml":        "resource: ../x\nfields: {}\n",
	})
	before := foldertest.Read(t, ".")
	result := generate(t, Options{}, job, config.Job{Schema: "bad", Out: "other"})
	for _, place := range []string{"a.yaml:2:", "b.yaml:1:"} {
		if !strings.Contains(result.Diagnostics.Text(), place) {
			t.Errorf("no error at %s:\n%s", place, result.Diagnostics.Text())
		}
	}
	foldertest.Equal(t, foldertest.Read(t, "."), before)
}

func TestCachedResourcesStillClash(t *testing.T) {
	job, options := project(t), Options{CacheDir: "cache"}
	generate(t, options, job)
	foldertest.Write(t, ".", files{"schema/twin.yaml": resourceFile("store.Twin") + "kubeform: {kind: StoreBucket}\n"})
	if result := generate(t, options, job); result.Parsed != 1 || !strings.Contains(result.Diagnostics.Text(), "name-clash") {
		t.Errorf("%+v", result)
	}
}

func TestDocsGoIntoAnExistingSite(t *testing.T) {
	useTargets(t, probeTarget("docs"), probeTarget("go"))
	job := project(t)
	generate(t, Options{}, job)
	foldertest.Write(t, "site", files{"content/mine.md": "mine", "content/queue.Topic": "by hand"})
	job.Docs.Content, job.Docs.Assets = "site/content", "site/static/facet"
	if result := generate(t, Options{}, job); !strings.Contains(result.Diagnostics.Text(), "--force") {
		t.Fatalf("a page written by hand should stop the run: %+v", result)
	}
	foldertest.Must(t, generate(t, Options{Force: true}, job).Diagnostics.Err())
	want := []string{"content/.facet-manifest", "content/mine.md", "content/queue.Topic", "content/store.Bucket", "static/facet/.facet-manifest", "static/facet/all"}
	if got := slices.Sorted(maps.Keys(foldertest.Read(t, "site"))); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
	foldertest.Equal(t, foldertest.Read(t, "out/docs"), nil)

	foldertest.Write(t, ".", files{"schema/new.yaml": resourceFile("store.New"), "out/go/store.New": "mine"})
	if generate(t, Options{Force: true}, job).Diagnostics.Err() == nil {
		t.Error("--force took over a file that is no page")
	}
}

func TestJobErrors(t *testing.T) {
	needsModule := probeTarget("go")
	needsModule.needsModule = true
	useTargets(t, needsModule)
	project(t)
	for _, test := range []struct {
		job config.Job
		id  string
	}{
		{config.Job{Out: "out", Only: []string{"store.*", "stroe.Bucket"}}, "no-match"},
		{config.Job{Out: "out", Targets: []string{"og"}}, "unknown-target"},
		{config.Job{Out: "out", ImportPath: "not a path"}, "import-path"},
		{config.Job{Out: "base"}, "output-is-schema"},
		{config.Job{Out: "my out"}, "import-path"},
	} {
		test.job.Schema, test.job.Pos.Line = "schema", 7
		test.job.TargetsPos, test.job.OnlyPos, test.job.ImportPathPos = test.job.Pos, test.job.Pos, test.job.Pos
		if diags := generate(t, Options{}, test.job).Diagnostics; len(diags) != 1 || diags[0].ID != test.id || diags[0].Line != 7 {
			t.Errorf("%+v: want %s, got %s", test.job, test.id, diags.Text())
		}
	}
}
