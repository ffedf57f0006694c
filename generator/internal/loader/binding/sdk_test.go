package binding_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/sebdah/goldie/v2"

	"github.com/facetgen/facet/generator/internal/loader"
	"github.com/facetgen/facet/generator/internal/model"
	"github.com/facetgen/facet/internal/diag"
	"github.com/facetgen/facet/internal/testkit/foldertest"
)

const depotSchema = "../../model/sdkdesc/testdata/schema"

// loadEdited loads the depot's schema with one replacement in one file, and returns that file.
func loadEdited(t *testing.T, file, old, replacement string) ([]*model.Resource, diag.List, string) {
	t.Helper()
	files := foldertest.Read(t, depotSchema)
	files[file] = foldertest.Replace(t, files[file], old, replacement)
	_, resources, diags := loader.LoadAll(foldertest.Write(t, t.TempDir(), files))
	return resources, diags.Sorted(), files[file]
}

func TestNoResourceTakesTheFileOfAnSDKMapping(t *testing.T) {
	dir := foldertest.Write(t, t.TempDir(), foldertest.Read(t, depotSchema))
	foldertest.Write(t, dir, foldertest.Files{"other.yaml": "resource: depot.CrateSdk"})
	if _, _, diags := loader.LoadAll(dir); len(diags) != 1 || !strings.Contains(diags[0].Message, "the Go file crate_sdk_gen.go of depot.CrateSdk clashes") {
		t.Errorf("got %v", diags)
	}
}

func TestSDKFaults(t *testing.T) {
	var wording strings.Builder
	// The diagnostic must be on the line that holds `at`, or else the replacement.
	for _, c := range []struct{ id, old, replacement, at string }{
		{"unknown-sdk", "service: depot", "service: harbour", ""},
		{"unknown-operation", "operation: GetCrate", "operation: GetCrates", ""},
		{"unknown-member", "Size.Width", "Size.Widht", ""},
		{"unknown-member", "weight: {type: number}", "wieght: {type: number}", ""},
		{"unknown-member", "api: CrateArn}", "api: Stops.Place}", ""},
		{"unknown-member", "Size.Width}", "{member: Size.Width, update: Width}}", ""},
		{"unknown-member", "id: {name: CrateName}", "id: {name: CrateName, state: State}", "operation: CreateCrate"},
		{"unknown-member", "add: {operation: TagResource", "add: {operation: ListTagsForResource", ""},
		{"bad-member-path", "api: CrateArn}", "api: Size..Wood}", ""},
		{"bad-member-path", "api: CrateArn}", `api: "Size[0]"}`, ""},
		{"bad-member-path", "api: CrateArn}", `api: "Stops[Hours=1].Place"}`, ""},
		{"bad-member-path", "api: CrateArn}", "api: Contents.Lock.Key.Holder}", ""},
		{"member-type", "width: {type: integer", "width: {type: string", ""},
		{"member-type", `boolean, api: {values: {true: "ON", false: "OFF"}}}`, "boolean}  # bare", ""},
		{"member-type", "grid: {type: list, items: {type: list, items: {type: integer}}}", "grid: {type: list, items: {type: integer}}", ""},
		{"member-type", `DeleteCrate, with: {CrateName: "${name}"}`, "DeleteCrate, with: {CrateName: true}", ""},
		{"member-type", "result: CrateNames", "result: NextToken", ""},
		{"member-type", "result: Crate}", "result: Crate.State}", ""},
		{"member-bound-twice", "  width: {", "  depth: {type: integer, api: Size.Width}\n  width: {", "  width: {"},
		{"member-bound-twice", "  tags: {type: map", "  keeper: {type: string, api: {tag: Owner}}\n  tags: {type: map", "keeper"},
		{"unbound-member", "      barcode: {type: string}\n", "", "  contents:"},
		{"unbound-member", "  burn: {type: boolean, control: true}\n", "", "operation: DeleteCrate"},
		{"unbound-member", `  delay: {type: integer, api: "Stops[Role=destination].Hours"}` + "\n", "", "operation: PutCrateStops"},
		{"unbound-member", `GetCrate, with: {CrateName: "${name}"}`, "GetCrate", "operation: GetCrate"},
		{"unused-omit", "    Progress:", "    Size.Width: It is bound.\n    Progress:", "It is bound"},
		{"not-updatable", "Contents, immutable: true", "Contents", "  contents:"},
		{"unknown-argument", `GetCrate, with: {CrateName: "${name}"}`, `GetCrate, with: {CrateName: "${arn}"}`, ""},
		{"bad-hook", "  service: depot", "  service: depot\n  hooks: func() {}", "hooks:"},
		{"bad-hook", "token: ClientToken", "token: ClientToken, hook: example.com/hooks.create", ""},
		{"bad-binding", "result: CrateNames", "result: CrateNames, token: NextToken", ""},
		{"bad-binding", "{code: Locked, message: try later, on: [update]}", "{on: [update]}", ""},
		{"bad-binding", "owner: {type: string", "owner: {type: integer", ""},
		{"bad-binding", "{soft: PINE}", "{soft: OAK}", ""},
		{"bad-binding", `, false: "OFF"`, "", "sealed:"},
		{"bad-binding", "  service: depot", "  service: depot\n  unique: [nam]", "unique:"},
		{"bad-binding", "operation: GetCrate", "whole: true, operation: GetCrate", ""},
		{"unknown-enum-value", "ready: [READY]", "ready: [REDY]", ""},
	} {
		_, diags, text := loadEdited(t, "crate.yaml", c.old, c.replacement)
		if c.at == "" {
			c.at = c.replacement
		}
		line := 1 + strings.Count(text[:strings.Index(text, c.at)], "\n")
		i := slices.IndexFunc(diags, func(d diag.Diagnostic) bool {
			return d.ID == c.id && d.Line == line && filepath.Base(d.File) == "crate.yaml"
		})
		if i < 0 || slices.ContainsFunc(diags, func(d diag.Diagnostic) bool { return d.ID != c.id }) {
			t.Errorf("with %q: want only %s, on line %d; got\n%s", c.replacement, c.id, line, diags.Text())
			continue
		}
		fmt.Fprintf(&wording, "%d:%d: %s [%s]\n    %s\n", line, diags[i].Col, diags[i].Message, c.id, diags[i].Hint)
	}
	goldie.New(t).Assert(t, "sdk-faults", []byte(wording.String()))
}

func TestBrokenSDKDescription(t *testing.T) {
	_, diags, _ := loadEdited(t, "depot.sdk.json", `"structs": {`, `"structs": [`)
	if len(diags) != 1 || diags[0].ID != "bad-sdk-description" || filepath.Base(diags[0].File) != "depot.sdk.json" || diags[0].Line != 1 {
		t.Errorf("got\n%s", diags.Text())
	}
}

func TestSDKBindingImpliesLimitsAndPermissions(t *testing.T) {
	_, resources, diags := loader.LoadAll(depotSchema)
	if len(diags) > 0 {
		t.Fatal(diags)
	}
	r := resources[0]
	if !r.Descriptor.Spec.Field("width").Type.Limits.Int32 || r.Descriptor.Spec.Field("delay").Type.Limits.Int32 {
		t.Error("only width is held in 32 bits")
	}
	if len(r.Permissions) != 9 || !slices.Contains(r.Permissions, "depot:PutCrateStops") {
		t.Errorf("permissions: %v", r.Permissions)
	}
}
