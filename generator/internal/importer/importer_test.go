package importer

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/sebdah/goldie/v2"

	"github.com/facetgen/facet/generator/internal/importer/cloudformation"
	"github.com/facetgen/facet/generator/internal/importer/pulumi"
	"github.com/facetgen/facet/generator/internal/importer/terraform"
	"github.com/facetgen/facet/generator/internal/loader"
	"github.com/facetgen/facet/generator/internal/model"
	"github.com/facetgen/facet/internal/diag"
	"github.com/facetgen/facet/internal/testkit/foldertest"
)

var formats = map[string]Format{"cloudformation": cloudformation.Read, "pulumi": pulumi.Read, "terraform": terraform.Read}

func fixture(t testing.TB, name string) []byte {
	return []byte(foldertest.ReadFile(t, "testdata/"+name+".json"))
}

func inMemory(texts ...[]byte) []Input {
	var inputs []Input
	for _, text := range texts {
		inputs = append(inputs, Input{Name: "in.json", Read: func() ([]byte, diag.List) { return text, nil }})
	}
	return inputs
}

func listing(result *Result) []byte {
	var text bytes.Buffer
	for _, file := range result.Files {
		fmt.Fprintf(&text, "-- %s --\n%s", file.Path, file.Data)
	}
	return text.Bytes()
}

// load hands an import to the loader, as a folder.
func load(t *testing.T, result *Result) []*model.Resource {
	t.Helper()
	files := foldertest.Files{}
	for _, file := range result.Files {
		files[file.Path] = string(file.Data)
	}
	_, resources, diags := loader.LoadAll(foldertest.Write(t, t.TempDir(), files))
	foldertest.Must(t, diags.Err())
	return resources
}

func TestImports(t *testing.T) {
	for name, format := range formats {
		t.Run(name, func(t *testing.T) {
			result, err := Import(t.Context(), format, inMemory(fixture(t, name)), Options{})
			foldertest.Must(t, err)
			if got := len(load(t, result)); got != result.Resources {
				t.Errorf("%d of %d resources load", got, result.Resources)
			}
			goldie.New(t).Assert(t, name, listing(result))
		})
	}
}

func TestANestedFlagStaysAtItsPath(t *testing.T) {
	result, err := Import(t.Context(), cloudformation.Read, inMemory(fixture(t, "cloudformation")), Options{})
	foldertest.Must(t, err)
	spec := load(t, result)[0].Spec
	admin, reader, guest := spec.Field("admin").Type.Object, spec.Field("reader").Type.Object, spec.Field("guest").Type.Object
	if !admin.Field("password").WriteOnly || reader.Field("password").WriteOnly || reader != guest {
		t.Error("only admin.password is write-only, and the two identical shapes are one type")
	}
}

func TestOnlyChangesNoName(t *testing.T) {
	inputs := inMemory(fixture(t, "terraform"))
	all, err := Import(t.Context(), terraform.Read, inputs, Options{})
	foldertest.Must(t, err)
	one, err := Import(t.Context(), terraform.Read, inputs, Options{Only: []string{"net_lan"}})
	foldertest.Must(t, err)
	if one.Resources != 1 || !bytes.Contains(listing(all), one.Files[1].Data) {
		t.Errorf("got\n%s", listing(one))
	}
}

func TestFoldersArchivesAndGzipAgree(t *testing.T) {
	dir, text := t.TempDir(), fixture(t, "cloudformation")
	var zipped, gzipped bytes.Buffer
	archive, compressor := zip.NewWriter(&zipped), gzip.NewWriter(&gzipped)
	member, err := archive.Create("schemas/index.json")
	foldertest.Must(t, err)
	_, err = member.Write(text)
	foldertest.Must(t, errors.Join(err, archive.Close()))
	_, err = compressor.Write(append([]byte("\ufeff"), text...))
	foldertest.Must(t, errors.Join(err, compressor.Close(), os.Mkdir(filepath.Join(dir, "folder"), 0o755)))
	foldertest.Must(t, os.WriteFile(filepath.Join(dir, "all.zip"), zipped.Bytes(), 0o644))
	foldertest.Must(t, os.WriteFile(filepath.Join(dir, "folder", "index.json.gz"), gzipped.Bytes(), 0o644))

	want, err := Import(t.Context(), cloudformation.Read, inMemory(text), Options{})
	foldertest.Must(t, err)
	for _, name := range []string{"all.zip", "folder", "folder/index.json.gz", "-"} {
		if name != "-" {
			name = filepath.Join(dir, name)
		}
		inputs, diags := Inputs([]string{name}, &gzipped)
		foldertest.Must(t, diags.Err())
		got, err := Import(t.Context(), cloudformation.Read, inputs, Options{})
		foldertest.Must(t, err)
		if !bytes.Equal(listing(got), listing(want)) {
			t.Errorf("%s gives\n%s", name, listing(got))
		}
	}
}

func TestAGlobCrossesTheSlashOfAToken(t *testing.T) {
	inputs := inMemory([]byte(`{"name": "p", "resources": {"p:net/lan:Lan": {}, "p:disk/image:Image": {}}}`))
	for _, glob := range []string{"p:net*", "p:net/*", "*:lan", "net.*"} {
		result, err := Import(t.Context(), pulumi.Read, inputs, Options{Only: []string{glob}})
		if err != nil || result.Resources != 1 || result.Files[1].Path != "net/net_lan.yaml" {
			t.Errorf("%s: %v, %v", glob, result, err)
		}
	}
}

func TestNumbersAndFlagsMayBeText(t *testing.T) {
	scalar := regexp.MustCompile(`("(?:` + strings.Join(slices.Concat(flagKeywords, numberKeywords), "|") + `|default)": )(true|false|-?[\d.]+)([,}\s])`)
	for name, format := range formats {
		plain := fixture(t, name)
		quoted := scalar.ReplaceAll(plain, []byte(`$1"$2"$3`))
		want, err := Import(t.Context(), format, inMemory(plain), Options{})
		foldertest.Must(t, err)
		got, err := Import(t.Context(), format, inMemory(quoted), Options{})
		foldertest.Must(t, err)
		if bytes.Equal(plain, quoted) || !bytes.Equal(listing(got), listing(want)) {
			t.Errorf("%s gives\n%s", name, listing(got))
		}
	}
	wordy := bytes.Replace(fixture(t, "terraform"), []byte(`"max_items": 4`), []byte(`"max_items": "four"`), 1)
	if result, err := Import(t.Context(), terraform.Read, inMemory(wordy), Options{}); err != nil || !bytes.Contains(listing(result), []byte(`max_items "four" is no number`)) {
		t.Errorf("a limit that is no number must be noted: %v", err)
	}
}

func TestEachObjectThatGetsNarrowerIsNoted(t *testing.T) {
	const members, closed = `"type": "object", "properties": {"A": {"type": "string"}}`, `, "additionalProperties": false`
	for object, want := range map[string]bool{
		members: true, members + closed: false,
		`"oneOf": [{` + members + closed + `}, {` + members + `}]`:          true,
		`"oneOf": [{` + members + closed + `}, {` + members + closed + `}]`: false,
	} {
		result, err := Import(t.Context(), cloudformation.Read, inMemory([]byte(`{"typeName": "AWS::A::B", "properties": {"X": {`+object+`}}}`)), Options{})
		foldertest.Must(t, err)
		if bytes.Contains(listing(result), []byte("only the declared ones")) != want {
			t.Errorf("%s gives\n%s", object, listing(result))
		}
	}
}

func TestRefusals(t *testing.T) {
	one := fixture(t, "cloudformation")
	for _, c := range []struct {
		want   string
		format Format
		inputs []Input
		only   []string
	}{
		{"in.json:1:1 wrong-format", terraform.Read, inMemory(one), nil},
		{"in.json:1:1 wrong-format", pulumi.Read, inMemory(one), nil},
		{"in.json:1:1 wrong-format", cloudformation.Read, inMemory(fixture(t, "pulumi")), nil},
		{"in.json:2:15 duplicate-resource", cloudformation.Read, inMemory(one, one), nil},
		{"in.json:1:1 several-providers", terraform.Read, inMemory([]byte(`{"provider_schemas": {"a": {}, "b": {}}}`)), nil},
		{" no-match", cloudformation.Read, inMemory(one), []string{"mian.*"}},
	} {
		_, err := Import(t.Context(), c.format, c.inputs, Options{Only: c.only})
		if diags, _ := errors.AsType[diag.List](err); len(diags) != 1 || diags[0].Place()+" "+diags[0].ID != c.want {
			t.Errorf("want %s, got %v", c.want, err)
		}
	}
}

// fuzz holds that any input is either refused as wrong, or makes a schema that loads.
func fuzz(f *testing.F, name string) {
	f.Add(fixture(f, name))
	f.Fuzz(func(t *testing.T, text []byte) {
		_, err := Import(t.Context(), formats[name], inMemory(text), Options{})
		if err == nil {
			return
		}
		diags, ok := errors.AsType[diag.List](err)
		if !ok || diags[0].ID == "not-importable" || diags[0].ID == "name-clash" || diags[0].File == "provider.yaml" {
			t.Fatal(err)
		}
	})
}

func FuzzCloudFormation(f *testing.F) { fuzz(f, "cloudformation") }
func FuzzPulumi(f *testing.F)         { fuzz(f, "pulumi") }
func FuzzTerraform(f *testing.F)      { fuzz(f, "terraform") }

func TestReferencesAreMarked(t *testing.T) {
	result, err := Import(t.Context(), cloudformation.Read, inMemory([]byte(`{"typeName": "AWS::Farm::BigBarn", "properties": {
		"BarnName": {"type": "string"}, "Name": {"type": "string", "description": "The name of the barn."}, "DisplayName": {"type": "string"},
		"Paint": {"type": "string", "description": "Its colour. It is no ARN."}, "KindId": {"type": "string", "enum": ["a"]}, "GateIds": {"type": "object"},
		"FarmName": {"type": "string"}, "RoleARN": {"type": "string"}, "OwnerId": {"type": "integer"}, "Key": {"type": "string", "pattern": "^arn:.*"},
		"Fields": {"type": "array", "items": {"type": "string"}, "description": "The IDs of the fields."},
		"Well": {"type": "string", "relationshipRef": {"typeName": "AWS::Farm::Well"}}, "SiloId": {"type": "string"}},
		"readOnlyProperties": ["/properties/SiloId"]}`)), Options{})
	foldertest.Must(t, err)
	var marked []string
	r := load(t, result)[0]
	for _, f := range append(r.Spec.Fields, r.Outputs.Fields...) {
		if f.Refers != nil {
			marked = append(marked, f.Name)
		}
	}
	if got, want := strings.Join(marked, " "), "farmName roleARN ownerId key fields well"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
