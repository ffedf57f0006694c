package cli

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/facetgen/facet/internal/testkit/foldertest"
)

func TestDocsCanGetAFolderWhereTheyAlreadyAre(t *testing.T) {
	starterProject(t)
	expect(t, 0, "generate --target docs")
	pages := foldertest.Read(t, "gen/docs")
	for _, flags := range []string{"--docs-content gen/docs", "--docs-content gen/docs --docs-front-matter a=b", "--docs-content gen/docs", "", "--docs-assets gen/docs/assets"} {
		expect(t, 0, "generate --target docs "+flags, "1 resource")
		expect(t, 0, "generate --target docs --check "+flags)
		now := foldertest.Read(t, "gen/docs")
		for name := range pages {
			if now[name] == "" {
				t.Fatalf("%s is gone after %q", name, flags)
			}
		}
	}
}

func TestLinksInACircleAreRefused(t *testing.T) {
	for _, dir := range []string{"schema/more", "templates"} {
		starterProject(t)
		foldertest.Write(t, ".", foldertest.Files{dir + "/_": "", "templates/.keep": ""})
		foldertest.Must(t, os.Symlink(".", dir+"/a"))
		foldertest.Must(t, os.Symlink(".", dir+"/b"))
		expect(t, 1, "generate --templates templates", "the link leads to a folder that holds it")
	}
}

func TestValidatePassesOverOtherFilesOfAFolder(t *testing.T) {
	starterProject(t)
	const bucket = "apiVersion: shop.kubeform.com/v1alpha1\nkind: StoreBucket\nmetadata: {name: a}\nspec: {providerRef: {name: a}, name: abc}\n"
	const other = "apiVersion: v1\nkind: ConfigMap\ndata: {a: b, a: c}\n"
	foldertest.Write(t, ".", foldertest.Files{
		"deploy/Chart.yaml":  "apiVersion: v2\nname: shop\n",
		"deploy/stack.yaml":  "Resources: {A: {Properties: {Name: !Ref B}}}\n",
		"deploy/helm.yaml":   "{{- if .Values.on }}\nkind: Service\n{{- end }}\n",
		"deploy/joined.yaml": "\ufeff" + other + "---\r\n\ufeff" + bucket + "\ufeff---\n" + other,
	})
	expect(t, 0, "validate deploy", "1 valid, 5 passed over")
	expect(t, 0, "validate deploy/joined.yaml", "1 valid")
	expect(t, 1, "validate deploy/stack.yaml", "!Ref")
	for text, want := range map[string]string{
		bucket + "spec: {}\n":           "duplicate-key",
		other + bucket:                  "duplicate-key",
		bucket + "\t: [":                "syntax",
		"kind: StoreBucket\nspec: {}\n": "not-a-manifest",
	} {
		foldertest.Write(t, ".", foldertest.Files{"deploy/broken.yaml": text})
		expect(t, 1, "validate deploy", want)
	}
}

func TestDiffFromTheFirstCommitOn(t *testing.T) {
	starterProject(t)
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	git := func(args ...string) {
		if out, err := exec.CommandContext(t.Context(), "git", append([]string{"-c", "user.name=Test", "-c", "user.email=test@example.com"}, args...)...).CombinedOutput(); err != nil {
			t.Fatalf("git %s: %v\n%s", args, err, out)
		}
	}
	foldertest.Must(t, os.RemoveAll(".git"))
	git("init")
	expect(t, 0, "diff HEAD schema", "all of the schema is new", "0 breaking, 1 compatible")
	git("add", "go.mod")
	git("commit", "-m", "Start")
	expect(t, 0, "diff HEAD~1 schema", "before the first commit")
	expect(t, 0, "diff HEAD schema", "has no schema in schema")
	expect(t, 1, "diff schema HEAD", "has no schema in schema")
	expect(t, 1, "diff HEAD:shcema schema", "has no schema in shcema")
	expect(t, 1, "diff mian schema", "neither a folder nor a Git revision")
	git("add", ".")
	git("commit", "-m", "Add the schema")

	editFile(t, "schema/bucket.yaml", "\nfields:\n", "\nfields:\n  owner: {type: string, required: true}\n")
	editFile(t, "schema/bucket.yaml", "spec: {", "spec: {owner: me, ")
	expect(t, 1, "diff HEAD schema --format github", "::error file=schema/bucket.yaml,line=", "title=field-required::", "--allow 'store.Bucket:owner:field-required'")
	expect(t, 1, "diff HEAD schema --allow store.Bucket:name", "matches no break")
	for _, pattern := range []string{"field-required", "store.*", "store.Bucket:owner", "store.Bucket:owner:field-required"} {
		expect(t, 0, "diff HEAD schema --allow "+pattern, "(allowed)", "0 breaking, 1 allowed")
	}
}

func TestAnUnknownSourceOfAnImportNamesTheOthers(t *testing.T) {
	expect(t, 2, "import swagger f --out d", "swagger", "cloudformation, ", "openapi")
}

func TestNamesThatOnlyPulumiCannotTake(t *testing.T) {
	starterProject(t)
	foldertest.Write(t, ".", foldertest.Files{
		"schema/object.yaml": "resource: store.Object\nfields:\n  constructor: {type: string}\n  labels: {type: object, fields: {pulumi: {type: string}}}\n",
	})
	expect(t, 0, "generate --target go,kubeform")
	expect(t, 1, "generate --target pulumi", "object.yaml:4:35: a property in Pulumi cannot")
	expect(t, 1, "generate --target sdk-nodejs", "object.yaml:1:11: a resource in TypeScript cannot", "object.yaml:3:3: a top-level property in TypeScript cannot")
}

func TestAnImportFromPulumiHasPlainProseAndUsableNames(t *testing.T) {
	starterProject(t)
	foldertest.Write(t, ".", foldertest.Files{"package.json": `{"name": "cloud", "resources": {"cloud:store:Object": {
		"description": "Set <span pulumi-lang-nodejs=\"keyId\" pulumi-lang-go=\"a>b\">key_id</span> or {{% ref #/resources/cloud:store:Object/inputProperties/labels %}}.<!--Start PulumiCodeChooser -->code<!--End PulumiCodeChooser --> {{% notes %}}Mind <name>.{{% /notes %}}<!-- hidden -->",
		"inputProperties": {"constructor": {"type": "string"}, "labels": {"$ref": "#/types/cloud:store:Labels"}}}},
		"types": {"cloud:store:Labels": {"type": "object", "properties": {"pulumi": {"type": "string"}}}}}`})
	expect(t, 0, "import pulumi package.json --out imported")
	expect(t, 0, "generate --schema imported --out other --target pulumi,sdk-nodejs")
	expect(t, 0, "model --schema imported", "\"description\":\"Set key_id or `labels`. Mind <name>.\"")
}

func TestLargeShapesStaySmall(t *testing.T) {
	starterProject(t)
	var chain, fields, names, aliases strings.Builder
	for i := range 1000 {
		fmt.Fprintf(&chain, "  T%d: {type: object, fields: {next: {$ref: T%d}}}\n", i, i+1)
		fmt.Fprintf(&fields, "  f%d: {type: string}\n", i)
		fmt.Fprintf(&names, "f%d, ", i)
		fmt.Fprintf(&aliases, "  f%d: {type: string, description: *long}\n", i)
	}
	foldertest.Write(t, ".", foldertest.Files{
		"schema/chain.yaml":  "resource: a.Chain\nfields: {first: {$ref: T0}}\n$defs:\n" + chain.String() + "  T1000: {type: string, enum: [end]}\n",
		"schema/choice.yaml": "resource: a.Choice\nfields:\n" + fields.String() + "rules: [{id: one, exactlyOneOf: [" + names.String() + "]}]\n",
		"list.json":          `{"apiVersion": "v1", "kind": "List", "items": [` + strings.Repeat(`{"apiVersion": "shop.kubeform.com/v1alpha1", "kind": "StoreBucket"},`, 1000) + "]}",
	})
	expect(t, 0, "generate", "nested more than 100 deep")
	if times := strings.Count(foldertest.Read(t, "gen/docs")["a/choice/go.md"], "Exactly one of"); times != 1 {
		t.Errorf("the page states the rule %d times", times)
	}
	if printed, _ := expect(t, 1, "validate list.json --format json"); len(printed) > 2<<20 {
		t.Errorf("%d bytes of diagnostics", len(printed))
	}
	foldertest.Write(t, ".", foldertest.Files{"schema/choice.yaml": "resource: a.Choice\ndescription: &long " + strings.Repeat("word ", 2000) + "\nfields:\n" + aliases.String()})
	expect(t, 1, "generate", "more than 8 MiB of text")
}

func TestAFlagsFaultIsNotBlamedOnTheConfiguration(t *testing.T) {
	starterProject(t)
	for line, id := range map[string]string{"model --only nope": "[no-match]", "generate --only nope": "[no-match]", "generate --import-path a//b": "[import-path]"} {
		if _, stderr := expect(t, 1, line, id); strings.Contains(stderr, "facet.yaml") {
			t.Errorf("facet %s:\n%s", line, stderr)
		}
	}
	foldertest.Write(t, ".", foldertest.Files{"facet.yaml": "facet: 1\ngenerate:\n  - schema: schema\n    out: gen\n    only: [nope]\n    importPath: a//b\n"})
	expect(t, 1, "model", "facet.yaml:5:11: no resource")
	expect(t, 1, "generate", "facet.yaml:5:11: no resource", "facet.yaml:6:17: malformed import path")
}
