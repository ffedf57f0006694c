package sdk

import (
	"os"
	"strings"
	"testing"

	"github.com/sebdah/goldie/v2"

	"github.com/facetgen/facet/generator/internal/loader"
	"github.com/facetgen/facet/generator/internal/model/sdkdesc"
	"github.com/facetgen/facet/internal/testkit/foldertest"
)

var depot = sdkdesc.Source{Package: "example.com/shop/depot", Version: "v1.0.0", Files: os.DirFS("../../model/sdkdesc/testdata/depot")}

func TestDraftLoadsAsItIs(t *testing.T) {
	draft, err := Resource(depot, "Crate", Operations{})
	foldertest.Must(t, err)
	goldie.New(t).Assert(t, "crate", draft.YAML)

	description, err := depot.Extract(draft.Operations)
	foldertest.Must(t, err)
	dir := foldertest.Write(t, t.TempDir(), foldertest.Files{
		"provider.yaml": "{facet: 1, provider: shop, version: 1}", "depot.sdk.json": string(description.Bytes()), draft.File: string(draft.YAML),
	})
	if _, resources, diags := loader.LoadAll(dir); len(diags) > 0 || len(resources[0].Binding.SDK.Updates) != 2 {
		t.Fatalf("the draft does not load with both updates:\n%v", diags)
	}
}

func TestDraftSaysWhatItCannotGuess(t *testing.T) {
	for want, given := range map[string]Operations{
		"name the operation with --create": {},
		"name the operation with --delete": {Create: "CreateCrate", Read: "GetCrate"},
		"cannot tell what identifies":      {Create: "CreateCrate", Read: "ListCrates", Delete: "DeleteCrate"},
		"has no operation Nope":            {Create: "Nope", Read: "GetCrate", Delete: "DeleteCrate"},
	} {
		if _, err := Resource(depot, "Barrel", given); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
