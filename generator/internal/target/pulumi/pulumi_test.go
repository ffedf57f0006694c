package pulumi_test

import (
	"encoding/json"
	"path"
	"strings"
	"testing"

	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"
	"github.com/sebdah/goldie/v2"

	"github.com/facetgen/facet/generator/internal/model"
	"github.com/facetgen/facet/generator/internal/target"
	"github.com/facetgen/facet/generator/internal/target/pulumi"
	"github.com/facetgen/facet/generator/internal/targettest"
	"github.com/facetgen/facet/internal/testkit/foldertest"
)

const fixtures = "../../../../golden/testdata/schemas/"

func generate(t *testing.T, dir string, edit func([]*model.Resource) []*model.Resource) []target.File {
	t.Helper()
	env, resources := targettest.Load(t, dir)
	if edit != nil {
		resources = edit(resources)
	}
	files, err := targettest.Run(pulumi.New, env, resources)
	foldertest.Must(t, err)
	return files
}

func bind(t *testing.T, files []target.File) *schema.Package {
	t.Helper()
	var spec schema.PackageSpec
	foldertest.Must(t, json.Unmarshal(files[0].Data, &spec))
	bound, diagnostics, err := schema.BindSpec(spec, schema.NewNullLoader(), schema.ValidationOptions{})
	if err != nil || len(diagnostics) > 0 {
		t.Fatalf("BindSpec: %v %v", err, diagnostics.Errs())
	}
	return bound
}

func TestGolden(t *testing.T) {
	files := generate(t, "testdata/post", nil)
	bind(t, files)
	for _, file := range files {
		goldie.New(t).Assert(t, path.Base(file.Path), file.Data)
	}
}

func TestFixturesBindWithoutDiagnostics(t *testing.T) {
	for _, name := range []string{"library", "recursive", "awkward", "layered"} {
		t.Run(name, func(t *testing.T) {
			if len(bind(t, generate(t, fixtures+name, nil)).Resources) == 0 {
				t.Error("the package has no resources")
			}
		})
	}
}

func TestPackageWithoutResourcesBinds(t *testing.T) {
	bind(t, generate(t, fixtures+"recursive", func([]*model.Resource) []*model.Resource { return nil }))
}

func TestTypeThatRequiresItselfBinds(t *testing.T) {
	bind(t, generate(t, "testdata/post", func(resources []*model.Resource) []*model.Resource {
		resources[0].Objects[0].Field("spare").Required = true
		return resources
	}))
}

func TestExamplesStandInTheRegistrysMarkers(t *testing.T) {
	shelf, _ := bind(t, generate(t, fixtures+"library", nil)).GetResource("library:stock/shelf:Shelf")
	text, _, found := strings.Cut(shelf.Comment, "\n## Import\n")
	choosers := strings.Split(text, "<!--Start PulumiCodeChooser -->")[1:]
	if !found || len(choosers) != 2 {
		t.Fatalf("want 2 examples and an import section:\n%s", shelf.Comment)
	}
	for _, chooser := range choosers {
		programs, _, closed := strings.Cut(chooser, "<!--End PulumiCodeChooser -->")
		for _, language := range []string{"typescript", "python", "go", "csharp", "java", "yaml"} {
			if !closed || !strings.Contains(programs, "```"+language+"\n") {
				t.Errorf("no %s program between the markers:\n%s", language, chooser)
			}
		}
	}
}

func TestPropertyNamedLikeItsClassIsRenamedForCSharp(t *testing.T) {
	var spec schema.PackageSpec
	foldertest.Must(t, json.Unmarshal(generate(t, fixtures+"awkward", nil)[0].Data, &spec))
	var csharp struct{ Name string }
	property := spec.Resources["facet-odd-names:lambda/unitTest:UnitTest"].Properties["unitTest"]
	if err := json.Unmarshal(property.Language["csharp"], &csharp); err != nil || csharp.Name != "UnitTestValue" {
		t.Errorf("C# name %q, %v", csharp.Name, err)
	}
}
