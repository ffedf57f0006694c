package pulumi_test

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"

	"github.com/facetgen/facet/e2e/internal/harness"
	"github.com/facetgen/facet/e2e/internal/pulumitest"
)

func TestSchemaIsFitToPublish(t *testing.T) {
	t.Parallel()
	path, env := harness.Root("out", "aws", "pulumi", "schema.json"), pulumitest.Env(t, pulumitest.AWS(t))
	bound, warnings := pulumitest.Bind(t, path)
	if len(warnings) > 0 || bound.Publisher == "" || bound.PluginDownloadURL == "" || bound.Version == nil || len(bound.Language) != 5 {
		t.Errorf("warnings %v; publisher %q, download address %q, version %v, %d languages",
			warnings, bound.Publisher, bound.PluginDownloadURL, bound.Version, len(bound.Language))
	}
	harness.Run(t, t.TempDir(), env, pulumitest.CLI(t), "schema", "check", path)
	harness.WantText(t, harness.Run(t, t.TempDir(), env, pulumitest.CLI(t), "package", "get-schema", pulumitest.AWS(t)), serviceToken, fleetToken)
}

// pageProperty matches a property in a reference page's TypeScript listing.
var pageProperty = regexp.MustCompile(`^([a-z][A-Za-z0-9]*) (string|number|boolean|\{\[key: string\]: string\}|[A-Z]\w+)(\[\])?(:|$)`)

// pageProperties returns the names under each heading of a page: "Inputs", or a type's name.
func pageProperties(page, resource string) map[string][]string {
	sections, heading := map[string][]string{}, ""
	isType := regexp.MustCompile(`^` + resource + `[A-Z]\w+$`)
	for line := range strings.SplitSeq(page, "\n") {
		match := pageProperty.FindStringSubmatch(line)
		switch {
		case line == "Inputs" || isType.MatchString(line):
			heading = line
		case line == "Outputs" || line == "Package Details":
			heading = ""
		case match != nil && heading != "" && !slices.Contains(sections[heading], match[1]):
			sections[heading] = append(sections[heading], match[1])
		}
	}
	return sections
}

func TestNamesEqualThoseOfTheReferencePages(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	harness.Write(t, filepath.Join(dir, "schema", "provider.yaml"), "facet: 1\nprovider: aws\nversion: 1.0.0\nextends: builtin:aws\npulumi: {name: aws}\n")
	harness.Facet(t, dir, "generate", "--schema", "schema", "--out", "out", "--target", "pulumi")
	bound, _ := pulumitest.Bind(t, filepath.Join(dir, "out", "pulumi", "schema.json"))

	for _, page := range []struct {
		file, module, name string
		inputs, types      int
	}{
		{"pulumi-ecs-service.txt", "ecs", "Service", 23, 7},
		{"pulumi-ec2-fleet.txt", "ec2", "Fleet", 10, 6},
	} {
		sections := pageProperties(harness.Read(t, harness.Corpus(t, "..", "reference", page.file)), page.name)
		resource, found := bound.GetResource("aws:" + page.module + "/" + strings.ToLower(page.name) + ":" + page.name)
		if !found || len(sections["Inputs"]) != page.inputs || len(sections) != page.types+1 {
			t.Fatalf("%s: resource found: %t; read from the page: %v", page.file, found, sections)
		}
		for heading, names := range sections {
			properties := resource.InputProperties
			if heading != "Inputs" {
				named, _ := bound.GetType("aws:" + page.module + "/" + heading + ":" + heading)
				object, isObject := named.(*schema.ObjectType)
				if !isObject {
					t.Errorf("there is no type %s", heading)
					continue
				}
				properties = object.Properties
			}
			for _, name := range names {
				if !slices.ContainsFunc(properties, func(p *schema.Property) bool { return p.Name == name }) {
					t.Errorf("%s: %s lacks %s", page.name, heading, name)
				}
			}
		}
	}
}
