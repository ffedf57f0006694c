// Package corpus imports real providers' schemas and hands every artifact to its consumer.
package corpus

import (
	"cmp"
	"flag"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/facetgen/facet/e2e/internal/harness"
	"github.com/facetgen/facet/e2e/internal/kubetest"
	"github.com/facetgen/facet/e2e/internal/linkcheck"
	"github.com/facetgen/facet/e2e/internal/pulumitest"
)

var all = flag.Bool("all", false, "check every schema of the corpus, not the sample")

// A set is one import. Its sample is what CI runs.
type set struct {
	name, format, path string
	resources          int
	// files, for a folder, or only, for one file, chooses the sample; neither means all.
	files, only []string
}

var sets = []set{
	{name: "cloudformation", format: "cloudformation", path: "cloudformation", resources: 1489, files: strings.Fields(censusTraps + ordinary)},
	{name: "cloudformation-2021", format: "cloudformation", path: "cloudformation-2021-raw", resources: 308, files: strings.Fields(rawTraps)},
	{name: "terraform", format: "terraform", path: "terraform/aws-6.46.0.json.gz", resources: 1659, only: strings.Fields(terraformTraps)},
	{name: "aws-native", format: "pulumi", path: "pulumi/packages/aws-native-2022-02.json", resources: 475, only: []string{"ecs.*", "ec2.EC2Fleet"}},
	{name: "azure-native", format: "pulumi", path: "pulumi/packages/azure-native-2.41.0-eventgrid.json", resources: 121, only: []string{"eventgrid.Domain*"}},
	{name: "awsx", format: "pulumi", path: "pulumi/packages/awsx-1.0.0-beta.5.json", resources: 12, only: []string{"ecs.*"}},
	{name: "docker", format: "pulumi", path: "pulumi/packages/docker-3.1.0.json", resources: 9},
	{name: "random", format: "pulumi", path: "pulumi/packages/random-4.11.2.json", resources: 7},
	{name: "tls", format: "pulumi", path: "pulumi/packages/tls-4.10.0.json", resources: 4},
}

func TestCorpus(t *testing.T) {
	total := 0
	var crds []crd
	kept := t.TempDir()
	for _, s := range sets {
		t.Run(s.name, func(t *testing.T) {
			module := harness.Module(t, "example.com/corpus")
			imported := s.importInto(t, module)
			total += imported
			harness.Facet(t, module, "generate", "--schema", "schema", "--out", "out", "--no-cache")
			out := filepath.Join(module, "out")

			t.Run("go", func(t *testing.T) {
				if files := count(t, filepath.Join(out, "go"), "_gen.go"); files < imported {
					t.Errorf("%d Go files for %d resources", files, imported)
				}
				// Optimising finds no fault, and takes most of the time.
				harness.Run(t, module, nil, "go", "build", "-gcflags=-N -l -dwarf=false", "./out/...")
				if unformatted := harness.Run(t, module, nil, "gofmt", "-l", "out"); unformatted != "" {
					t.Errorf("not gofmt-clean:\n%s", unformatted)
				}
			})
			t.Run("crds", func(t *testing.T) {
				crds = append(crds, validateCRDs(t, filepath.Join(out, "kubeform", "crds"), imported, filepath.Join(kept, s.name))...)
			})
			t.Run("pulumi", func(t *testing.T) {
				bound, warnings := pulumitest.Bind(t, filepath.Join(out, "pulumi", "schema.json"))
				if t.Logf("%d warnings", len(warnings)); len(bound.Resources) != imported {
					t.Errorf("%d of %d resources are bound", len(bound.Resources), imported)
				}
			})
			t.Run("terraform", func(t *testing.T) { s.checkTerraform(t, module, imported) })
			t.Run("links", func(t *testing.T) {
				if links := linkcheck.Markdown(t, filepath.Join(out, "docs")); links < imported {
					t.Errorf("only %d links", links)
				}
			})
		})
	}
	if t.Logf("%d resources", total); total < 150 && !strings.Contains(flag.Lookup("test.run").Value.String(), "/") {
		t.Error("the sample must have at least 150 resources")
	}
	t.Run("largest", func(t *testing.T) { installLargest(t, crds) })
}

var importedCount = regexp.MustCompile(`Imported (\d+) resource`)

// importInto writes module/schema, and returns the number of resources.
func (s set) importInto(t *testing.T, module string) int {
	t.Helper()
	args, want := []string{harness.Corpus(t, s.path)}, s.resources
	switch {
	case *all:
	case s.files != nil:
		args = nil
		for _, pattern := range s.files {
			matches, _ := filepath.Glob(filepath.Join(harness.Corpus(t, s.path), "AWS_"+pattern+".json"))
			if args = append(args, matches...); len(matches) == 0 {
				t.Fatalf("the corpus has no %s", pattern)
			}
		}
		slices.Sort(args)
		args = slices.Compact(args)
		want = len(args)
	case s.only != nil:
		args, want = append(args, "--only", strings.Join(s.only, ",")), 0
	}
	printed := harness.Facet(t, module, append([]string{"import", s.format, "--out", "schema"}, args...)...)
	got, _ := strconv.Atoi(importedCount.FindStringSubmatch(printed)[1])
	if want != 0 && got != want {
		t.Fatalf("imported %d resources, want %d", got, want)
	}
	return got
}

func count(t *testing.T, dir, suffix string) (n int) {
	t.Helper()
	harness.Must(t, filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
		if strings.HasSuffix(path, suffix) {
			n++
		}
		return err
	}))
	return n
}

type crd struct {
	path string
	size int
}

// validateCRDs runs Kubernetes' validation on each CRD, and moves the largest into keep.
func validateCRDs(t *testing.T, dir string, want int, keep string) []crd {
	t.Helper()
	paths, _ := filepath.Glob(filepath.Join(dir, "*_*.yaml"))
	if len(paths) != want {
		t.Fatalf("%d CRDs for %d resources", len(paths), want)
	}
	crds := make([]crd, len(paths))
	var group errgroup.Group
	group.SetLimit(2)
	for i, path := range paths {
		group.Go(func() error {
			data, err := os.ReadFile(path)
			crds[i] = crd{path, len(data)}
			if err = cmp.Or(err, kubetest.ValidateCRD(data)); err != nil || len(data) >= 1e6 {
				t.Errorf("%s (%d bytes): %v", filepath.Base(path), len(data), err)
			}
			return nil
		})
	}
	harness.Must(t, group.Wait())
	crds = bySize(crds)
	for i, c := range crds {
		crds[i].path = filepath.Join(keep, filepath.Base(c.path))
		harness.Write(t, crds[i].path, harness.Read(t, c.path))
	}
	return crds
}

// bySize returns the largest CRDs, one of each name.
func bySize(crds []crd) []crd {
	slices.SortStableFunc(crds, func(a, b crd) int { return b.size - a.size })
	seen := map[string]bool{}
	crds = slices.DeleteFunc(crds, func(c crd) bool {
		repeated := seen[filepath.Base(c.path)]
		seen[filepath.Base(c.path)] = true
		return repeated
	})
	if *all {
		return crds[:min(len(crds), 10)]
	}
	return crds[:min(len(crds), harness.ByTier(2, 10))]
}
