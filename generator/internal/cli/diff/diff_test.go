package diff

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"

	"github.com/facetgen/facet/internal/testkit/assert"
	"github.com/facetgen/facet/internal/testkit/foldertest"
)

const provider = "facet: 1\nprovider: shop\nversion: 1.0.0\n"

const bucket = `resource: store.Bucket
fields:
  name: {type: string, required: true, maxLength: 63}
  size: {type: integer, minimum: 1}
  tier: {type: string, enum: [hot, cold], aliases: {warm: hot}, default: hot}
  labels: {type: list, items: {type: string}}
  key: {type: string, sensitive: true}
  filter: {$ref: Filter}
  #field
outputs:
  url: {type: string}
$defs:
  Filter:
    type: object
    fields:
      prefix: {type: string}
      any: {type: list, items: {$ref: Filter}}
rules:
  - {id: cold-size, when: {tier: cold}, require: [size]}
  #rule
`

func schemaOf(t *testing.T, provider, bucket string) Schema {
	t.Helper()
	side, err := Load(t.Context(), foldertest.Write(t, t.TempDir(), foldertest.Files{"provider.yaml": provider, "bucket.yaml": bucket}), "")
	foldertest.Must(t, err)
	return side
}

func compare(t *testing.T, edits ...string) []Change {
	t.Helper()
	edit := strings.NewReplacer(edits...)
	return Compare(schemaOf(t, provider, bucket), schemaOf(t, edit.Replace(provider), edit.Replace(bucket)))
}

func TestWhoBreaks(t *testing.T) {
	const writers, all = "[go custom-resources pulumi-programs]", "[go custom-resources pulumi-programs pulumi-state]"
	for _, test := range []struct{ edits, want []string }{
		{nil, nil},
		{[]string{"#field", "note: {type: string}"}, []string{"note field-added []"}},
		{[]string{"#field", "note: {type: string, required: true}"}, []string{"note field-required " + writers}},
		{[]string{"prefix:", "suffix:"}, []string{"filter.prefix field-removed " + writers, "filter.suffix field-added []"}},
		{[]string{"url:", "link:"}, []string{"url field-removed " + writers, "link field-added []"}},
		{[]string{"required: true, ", ""}, []string{"name field-not-required []"}},
		{[]string{"63", "64"}, []string{"name limit-loosened []"}},
		{[]string{"63", "62"}, []string{"name limit-tightened " + writers}},
		{[]string{"minimum: 1", "minimum: 2"}, []string{"size limit-tightened " + writers}},
		{[]string{"minimum: 1", "minimum: 0"}, []string{"size limit-loosened []"}},
		{[]string{"url: {", "url: {maxLength: 9, "}, []string{"url limit-tightened []"}},
		{[]string{"size: {", "size: {immutable: true, "}, []string{"size field-immutable [go custom-resources pulumi-state]"}},
		{[]string{", sensitive: true", ""}, []string{"key field-not-sensitive [pulumi-state]"}},
		{[]string{"type: integer", "type: number"}, []string{"size type-changed [go pulumi-programs]"}},
		{[]string{"items: {type: string}", "items: {type: boolean}"}, []string{"labels[*] type-changed " + all}},
		{[]string{"labels: {type: list", "labels: {type: set"}, []string{"labels type-changed " + writers}},
		{[]string{"cold]", "cold, icy]"}, []string{"tier enum-value-added []"}},
		{[]string{"warm: hot", "cool: cold"}, []string{"tier enum-value-removed " + writers, "tier enum-value-added []"}},
		{[]string{"default: hot", "default: cold"}, []string{"tier default-changed " + writers, " rule-changed " + writers}},
		{[]string{"size: {", "size: {go: {name: Bytes}, "}, []string{"size renamed [go]"}},
		{[]string{"size: {", "size: {kubeform: {name: bytes}, "}, []string{"size renamed [custom-resources]"}},
		{[]string{"size: {", "size: {pulumi: {name: bytes}, "}, []string{"size renamed [pulumi-programs pulumi-state]"}},
		{[]string{"outputs:", "kubeform: {plural: pails}\noutputs:"}, []string{" renamed [custom-resources]"}},
		{[]string{"store.Bucket", "store.Pail"}, []string{" resource-removed " + all, " resource-added []"}},
		{[]string{"1.0.0", "1.0.0\nkubeform: {group: other.example.com}"}, []string{" renamed [custom-resources]"}},
		{[]string{"1.0.0", "1.0.0\npulumi: {name: other}"}, []string{" renamed [pulumi-programs pulumi-state]"}},
		{[]string{"1.0.0", "1.0.0\nconfig: {key: {type: string, required: true}}"}, []string{"config.key field-required " + writers}},
		{[]string{"#rule", "- {id: r, atMostOneOf: [size, key]}"}, []string{" rule-added " + writers}},
		{[]string{"id: cold-size", "id: sized"}, []string{" rule-removed []", " rule-added []"}},
		{[]string{"require: [size]", "require: [size], severity: warning"}, []string{" rule-changed []"}},
		{[]string{"#rule", "- {id: r, require: [key], severity: warning}"}, []string{" rule-added []"}},
		{[]string{"size: {", "size: {preset: 2, "}, []string{"size preset-changed " + writers, " rule-changed []"}},
		// A rule that only new fields or values can break leaves old specs alone.
		{[]string{"#field", "note: {type: string}", "#rule", "- {id: r, atMostOneOf: [size, note]}"}, []string{"note field-added []", " rule-added []"}},
		{[]string{"#field", "note: {type: string}", "#rule", "- {id: r, exactlyOneOf: [size, note]}"}, []string{"note field-added []", " rule-added " + writers}},
		{[]string{"cold]", "cold, icy]", "#rule", "- {id: r, when: {tier: icy}, forbid: [key]}"}, []string{"tier enum-value-added []", " rule-added []"}},
	} {
		var got []string
		for _, change := range compare(t, test.edits...) {
			got = append(got, fmt.Sprint(change.Path, " ", change.ID, " ", change.Breaks))
		}
		if !slices.Equal(got, test.want) {
			t.Errorf("%q:\n got %q\nwant %q", test.edits, got, test.want)
		}
	}
}

func TestALooserRuleIsCompatible(t *testing.T) {
	load := func(rule string) Schema {
		return schemaOf(t, provider, strings.NewReplacer("#rule", "- {id: r, "+rule+"}", "#field", "most: {type: integer}").Replace(bucket))
	}
	for strict, loose := range map[string]string{
		"expect: {size: {maximum: 5}}":                 "expect: {size: {maximum: 9}}",
		"expect: {size: {minimum: 2, maximum: 5}}":     "expect: {size: {maximum: 5}}",
		"expect: {labels: {minItems: 2, maxItems: 3}}": "expect: {labels: {minItems: 1, maxItems: 4}}",
		"expect: {name: [a]}":                          "expect: {name: [a, b]}",
		"expect: {size: {lessThan: most}}":             "expect: {size: {atMost: most}}",
		"require: [key, labels]":                       "require: [key]",
		"require: [key]":                               "when: {tier: cold}, require: [key]",
		"when: {size: {minimum: 2}}, forbid: [key]":    "when: {size: {minimum: 3}}, forbid: [key]",
		"exactlyOneOf: [key, labels]":                  "atMostOneOf: [key, labels]",
		"forbid: [key]":                                "forbid: [key], severity: warning",
	} {
		before, after := load(strict), load(loose)
		if looser, stricter := Compare(before, after), Compare(after, before); len(looser) != 1 || Breaking(looser) != 0 || Breaking(stricter) != 1 {
			t.Errorf("between %s and %s: %v, and back: %v", strict, loose, looser, stricter)
		}
	}
}

func TestAnotherCloudControlIdentityBreaksKeepers(t *testing.T) {
	load := func(api string) Schema {
		return schemaOf(t, provider, bucket+"api: {driver: cloudcontrol, "+api+"}\n")
	}
	before := load(`type: "AWS::S3::Bucket", identifier: [name]`)
	for api, want := range map[string]string{
		`type: "AWS::S3::Bucket", identifier: [url]`:               "identity-changed",
		`type: "AWS::S3Express::Bucket", identifier: [name]`:       "identity-changed",
		`type: "AWS::S3::Bucket", identifier: [name], list: false`: "binding-changed",
	} {
		if changes := Compare(before, load(api)); len(changes) != 1 || changes[0].ID != want {
			t.Errorf("%s: got %v, want %s", api, changes, want)
		}
	}
}

func TestMarkdownKeepsTextAsText(t *testing.T) {
	markdown := Markdown(compare(t, "maxLength: 63", `maxLength: 63, pattern: "^(a|<b>)*_x_$", deprecated: "Use [x](y).\n\n# Now"`))
	var html strings.Builder
	foldertest.Must(t, goldmark.New(goldmark.WithExtensions(extension.GFM)).Convert([]byte(markdown), &html))
	assert.Contains(t, html.String(), "<td>must now match ^(a|&lt;b&gt;)*_x_$</td>", "<td>is now deprecated: Use [x](y). # Now</td>", "1 breaking, 1 compatible.")
}

func TestMarkdownFitsInAComment(t *testing.T) {
	changes := slices.Repeat([]Change{{Resource: "a.B", Message: "removed", Breaks: everyone}, {Resource: "a.C", Message: "added"}}, 5000)
	if markdown := Markdown(changes); len(markdown) > 65536 || !strings.Contains(markdown, "5000 breaking") {
		t.Errorf("%d bytes, starting %.80q", len(markdown), markdown)
	}
}
