package loader

import (
	"fmt"
	"testing"

	"github.com/facetgen/facet/internal/testkit/foldertest"
	"github.com/facetgen/facet/runtime/resource"
)

func TestPolicy(t *testing.T) {
	_, resources, diags := LoadAll("../../../golden/testdata/schemas/policy")
	if len(diags) > 0 {
		t.Fatal(diags)
	}
	pool, key, queue := resources[0].Descriptor.Spec, resources[1].Descriptor.Spec, resources[2].Descriptor.Spec
	const tags = `"tags": {"team": "a", "example.com/owner": ""}`
	for _, c := range []struct {
		object     *resource.Object
		spec, want string
	}{
		{key, ``, `[] []`},
		{pool, tags, `[] []`},
		{pool, `"tags": {"team": null}`, "[tags: The key team of tags must be set. [has-team]] [tags: The key example.com/owner of tags should be set. [has-owner]]"},
		{pool, `"tags": {"team": "z", "example.com/owner": ""}`, "[tags: The key team of tags must be of the form /^[a-m]/. [team-name]] []"},
		{pool, tags + `, "maxSize": 0`, "[minSize: minSize must be at most maxSize. [size-order]] []"},
		{pool, tags + `, "minSize": 9007199254740993, "maxSize": 9007199254740992`, "[minSize: minSize must be at most maxSize. [size-order]] []"},
		{pool, tags + `, "minSize": 9`, `[] []`},
		{pool, tags + `, "opens": "2030-01-01T01:00:00+02:00", "closes": "2030-01-01T00:00:00Z"`, `[] []`},
		{pool, tags + `, "opens": "2030-01-01T02:00:00+02:00", "closes": "2030-01-01T00:00:00Z"`, "[opens: opens must be before closes. [time-order]] []"},
		{pool, tags + `, "primary": "west"`, "[primary: primary must not be equal to standby. [two-sites]] []"},
		// The preset of tier counts, and not its default.
		{pool, tags + `, "limits": {"cpu": 6}`, "[limits: When tier is of the form /^h/, the key cpu of limits must be at most 5. [few-cores]] []"},
		{pool, tags + `, "tier": "cold"`, `[] []`},
		{pool, tags + `, "tier": "cold", "limits": {}`, "[limits: When tier is cold, the key cpu of limits must be set. [cold-is-limited]] []"},
		{pool, tags + `, "scaler": {}`, "[When scaler.step is at least 5, scaler.note must be set. [note-big-steps]] []"},
		{queue, `"tags": [{"key": "team", "value": "a"}, {"key": "example.com/owner"}]`, `[] []`},
		{queue, `"tags": [{"key": "example.com/owner", "value": "a"}]`, "[tags: The key team of tags must be set. [has-team]] []"},
		{queue, `"tags": [{"key": "team", "value": "z"}, {"key": "example.com/owner", "value": "a"}]`, "[tags: The key team of tags must be of the form /^[a-m]/. [team-name]] []"},
	} {
		spec := resource.MustJSON("{" + c.spec + "}")
		if got := fmt.Sprint(c.object.Validate(spec), c.object.Warnings(resource.Canonical, spec)); got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", spec, got, c.want)
		}
	}
}

func TestAPresetThatARuleCanForbid(t *testing.T) {
	const fields = "{resource: a.B, fields: {mode: {type: string}, size: {type: integer, preset: 2}, tags: {type: map, items: {type: string}, preset: {a: b}}}, "
	for rule, warns := range map[string]bool{
		"when: {mode: x}, forbid: [size]":                   true,
		"when: {mode: x}, expect: {size: {present: false}}": true,
		"when: {mode: x}, forbid: [tags.a]":                 true,
		"atMostOneOf: [mode, size]":                         true,
		"when: {mode: x}, forbid: [tags.b]":                 false,
		"when: {size: 3}, forbid: [mode]":                   false,
		"unless: {size: 2}, forbid: [size]":                 false,
	} {
		files := foldertest.Files{"provider.yaml": "{facet: 1, provider: own, version: 0.1.0}", "b.yaml": fields + "rules: [{id: r, " + rule + "}]}"}
		_, _, diags := LoadAll(foldertest.Write(t, t.TempDir(), files))
		if (len(diags) > 0) != warns || warns && diags[0].ID != "forbidden-preset" {
			t.Errorf("%s: got %q", rule, diags.Text())
		}
	}
}
