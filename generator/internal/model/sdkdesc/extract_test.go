package sdkdesc

import (
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/sebdah/goldie/v2"

	"github.com/facetgen/facet/internal/testkit/foldertest"
)

var depot = Source{Package: "example.com/shop/depot", Files: os.DirFS("testdata/depot")}

// The golden file is the description that the binding and Go tests use, and
// e2e/goclient compiles what is generated from it against the package itself.
func TestExtract(t *testing.T) {
	d, err := depot.Extract(depot.Operations())
	foldertest.Must(t, err)
	goldie.New(t, goldie.WithFixtureDir("testdata/schema"), goldie.WithNameSuffix(".sdk.json")).Assert(t, "depot", d.Bytes())
	if again, err := Parse(d.Bytes()); err != nil || !reflect.DeepEqual(again, d) {
		t.Errorf("the file reads back as %+v, %v", again, err)
	}
}

func TestExtractKeepsOnlyWhatTheOperationsReach(t *testing.T) {
	d, err := depot.Extract([]string{"UpdateCrate", "UpdateCrate"})
	foldertest.Must(t, err)
	want := map[string]Members{
		"UpdateCrateInput":  {"CrateName": "*string required", "Size": "*types.Size"},
		"UpdateCrateOutput": {},
		"types.Size":        {"Width": "int32 required", "Weight": "*float32", "Sealed": "types.Switch", "Wood": "types.Wood"},
	}
	if !reflect.DeepEqual(d.Structs, want) || len(d.Enums) != 2 || len(d.Unions) != 0 || len(d.Operations) != 1 {
		t.Errorf("got\n%s", d.Bytes())
	}
}

func TestExtractSuggestsAnOperation(t *testing.T) {
	if _, err := depot.Extract([]string{"GetCrates"}); err == nil || !strings.Contains(err.Error(), `did you mean "GetCrate"`) {
		t.Errorf("got %v", err)
	}
}
