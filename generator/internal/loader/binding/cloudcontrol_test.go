package binding_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/facetgen/facet/generator/internal/loader"
	"github.com/facetgen/facet/generator/internal/model"
	"github.com/facetgen/facet/internal/diag"
	"github.com/facetgen/facet/internal/testkit/foldertest"
)

const queueDocument = `resource: lab.Queue
api: {driver: cloudcontrol, type: "Test::Lab::Queue", identifier: [url], tags: tags, list: false}
fields:
  tags: {type: map, items: {type: string}}
  first: {$ref: Key}
  second: {$ref: Key}
outputs:
  url: {type: string, api: {name: URL}}
$defs:
  Key: {type: object, fields: {kms: {type: string, api: {name: KMS}}, next: {$ref: Key}}}
`

var childDocument = strings.Replace(queueDocument, "list: false",
	"update: false, deleteFirst: true,\n  listBy: [first], transforms: {first.kms: $lowercase(KMS)}, unordered: [tags]", 1)

const groupDocument = `resource: lab.Group
api: {driver: azure-arm, path: "/subscriptions/{subscriptionId}/groups/{name}", apiVersion: "1"}
fields:
  name: {type: string, required: true, immutable: true}
  size: {type: integer, api: {name: properties.size}}
`

func loadDocument(t *testing.T, text string) ([]*model.Resource, diag.List) {
	dir := foldertest.Write(t, t.TempDir(), foldertest.Files{"provider.yaml": "facet: 1\nprovider: lab\nversion: 1\n", "resource.yaml": text})
	_, resources, diags := loader.LoadAll(dir)
	return resources, diags
}

func TestDocumentDriverSettings(t *testing.T) {
	for text, want := range map[string]string{
		queueDocument: `[{Type "Test::Lab::Queue"} {Identifier ["url"]} {Tags "tags"} {NoList true} {Names {first.kms: "KMS", url: "URL"}}] ` +
			`[cloudformation:CreateResource cloudformation:DeleteResource cloudformation:GetResource ` +
			`cloudformation:GetResourceRequestStatus cloudformation:UpdateResource]`,
		childDocument: `[{Type "Test::Lab::Queue"} {Identifier ["url"]} {Tags "tags"} {NoUpdate true} {ListBy ["first"]} {DeleteFirst true} ` +
			`{Unordered ["tags"]} {Transforms {first.kms: "$lowercase(KMS)"}} {Names {first.kms: "KMS", url: "URL"}}] ` +
			`[cloudformation:CreateResource cloudformation:DeleteResource cloudformation:GetResource ` +
			`cloudformation:GetResourceRequestStatus cloudformation:ListResources]`,
		groupDocument: `[{Path "/subscriptions/{subscriptionId}/groups/{name}"} {APIVersion "1"} {Names {size: "properties.size"}}] []`,
	} {
		resources, diags := loadDocument(t, text)
		if len(diags) > 0 {
			t.Fatal(diags)
		}
		var settings []string
		for _, setting := range resources[0].Binding.Generic.Values {
			settings = append(settings, fmt.Sprintf("{%s %s}", setting.Name, setting.Value))
		}
		if got := fmt.Sprint(settings, resources[0].Permissions); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func TestDocumentDriverDiagnostics(t *testing.T) {
	for _, c := range []struct{ text, old, new, want string }{
		{queueDocument, "Test::Lab::Queue", "Queue", "bad-binding 2:35"},
		{queueDocument, "[url]", "[uri]", "bad-binding 2:68"},
		{queueDocument, "[url]", "[]", "bad-binding 2:67"},
		{queueDocument, "tags: tags", "tags: url", "bad-binding 2:80"},
		{queueDocument, "{name: URL}", "URL", "bad-binding 8:28"},
		{queueDocument, "second: {$ref: Key}", "second: {$ref: Key, api: {name: First}}", "member-bound-twice 6:3"},
		{childDocument, "[first]", "[first.kms]", "bad-binding 3:12"},
		{childDocument, "[tags]", "[tagz]", "bad-binding 3:74"},
		{childDocument, "first.kms:", "first.kmz:", "bad-binding 3:44"},
		{groupDocument, `"/sub`, `"sub`, "bad-binding 2:32"},
		{groupDocument, `{name}"`, `{nom}"`, "bad-binding 2:32"},
		{groupDocument, `{name}"`, `x{name}"`, "bad-binding 2:32"},
		{groupDocument, ", immutable: true", "", "bad-binding 4:3"},
	} {
		_, diags := loadDocument(t, strings.Replace(c.text, c.old, c.new, 1))
		if len(diags) != 1 || fmt.Sprintf("%s %d:%d", diags[0].ID, diags[0].Line, diags[0].Col) != c.want {
			t.Errorf("%s for %s: got %v, want %s", c.new, c.old, diags, c.want)
		}
	}
}
