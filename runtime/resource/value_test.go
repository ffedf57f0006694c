package resource_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/facetgen/facet/internal/testkit/foldertest"
	"github.com/facetgen/facet/runtime/resource"
)

var awkwardKeys = []string{"a", "b", "", "a.b", "[0]", "*", `q"`, "two words", "é", "\n"}

func randomValue(r *rand.Rand, depth int) resource.Value {
	switch r.IntN(5 + 2*min(depth, 1)) {
	case 0:
		return resource.Null()
	case 1:
		return resource.String(awkwardKeys[r.IntN(len(awkwardKeys))])
	case 2:
		return resource.Int(int64(r.Uint64()))
	case 3:
		return resource.Number(r.NormFloat64())
	case 4:
		return resource.Bool(r.IntN(2) == 0)
	case 5:
		items := make([]resource.Value, r.IntN(3))
		for i := range items {
			items[i] = randomValue(r, depth-1)
		}
		return resource.List(items...)
	default:
		fields := map[string]resource.Value{}
		for range r.IntN(3) {
			fields[awkwardKeys[r.IntN(len(awkwardKeys))]] = randomValue(r, depth-1)
		}
		return resource.Map(fields)
	}
}

func TestValuesSurviveJSON(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for range 2000 {
		want := randomValue(r, 3)
		text, err := json.Marshal(want)
		foldertest.Must(t, err)
		if got := resource.MustJSON(string(text)); !got.Equal(want) {
			t.Fatalf("%s came back as %s", want, got)
		}
	}
}

func TestPathsSurviveText(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	for range 2000 {
		var want resource.Path
		for range 1 + r.IntN(4) {
			if r.IntN(3) == 0 {
				want = want.Index(r.IntN(4) - 1)
			} else {
				want = want.Key(awkwardKeys[r.IntN(len(awkwardKeys))])
			}
		}
		if got, err := resource.ParsePath(want.String()); err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("%s came back as %s, %v", want, got, err)
		}
	}
	for _, text := range []string{".a", "a.", "a..b", "a[", "a[x]", "a[-2]", `a["b]`, "a[0]b", "a]"} {
		if path, err := resource.ParsePath(text); err == nil {
			t.Errorf("%q was read as %s", text, path)
		}
	}
}

func TestUnsetZeroEmptyAndUnknownDiffer(t *testing.T) {
	values := []resource.Value{{}, resource.Null(), resource.Int(0), resource.Bool(false), resource.String(""), resource.List(), resource.Map(nil)}
	for i, a := range values {
		for j, b := range values {
			if a.Equal(b) != (i == j) {
				t.Errorf("%s.Equal(%s) = %t", a, b, i != j)
			}
		}
	}
	if unknown := resource.Unknown(); unknown.Equal(unknown) || !unknown.Get("a", "b").IsUnknown() {
		t.Error("an unknown value must equal nothing, and hide all that is inside it")
	}
}

func TestSecretsAreNeverPrinted(t *testing.T) {
	secret := resource.MustJSON(`{"keys": ["hunter2"]}`).Secret()
	for _, v := range []resource.Value{secret, secret.Get("keys").Index(0), secret.With("x", resource.Int(1)), resource.List(secret)} {
		if text := fmt.Sprintf("%v %+v %#v %s", v, v, v, v); strings.Contains(text, "hunter2") || !v.HasSecret() {
			t.Errorf("printed %s", text)
		}
	}
}

func TestWithPathLeavesTheOriginalAlone(t *testing.T) {
	original := resource.MustJSON(`{"a": {"b": 1}}`)
	changed := original.WithPath([]string{"a", "c", "d"}, resource.Int(2)).WithPath([]string{"a", "b"}, resource.Value{}).
		WithPath([]string{"x", "y"}, resource.Value{})
	if got := changed.String() + original.String(); got != "{a: {c: {d: 2}}}{a: {b: 1}}" {
		t.Error(got)
	}
}

func TestTypedStructsKeepZerosAndEmptyCollections(t *testing.T) {
	type item struct {
		Weight *float64 `json:"weight,omitzero"`
	}
	type spec struct {
		Name  *string           `json:"name,omitzero"`
		Count *int              `json:"count,omitzero"`
		Unset *int              `json:"unset,omitzero"`
		Mode  string            `json:"mode,omitzero"`
		At    *time.Time        `json:"at,omitzero"`
		None  []string          `json:"none,omitzero"`
		Items []item            `json:"items,omitzero"`
		Tags  map[string]string `json:"tags,omitzero"`
		Doc   resource.Value    `json:"doc,omitzero"`
	}
	want := spec{
		Name: new(""), Count: new(0), At: new(time.Date(2030, 1, 2, 3, 4, 5, 0, time.UTC)), None: []string{},
		Items: []item{{}, {Weight: new(0.5)}}, Tags: map[string]string{"k": ""}, Doc: resource.MustJSON(`[null]`),
	}
	tree := resource.Encode(want)
	const text = `{at: "2030-01-02T03:04:05Z", count: 0, doc: [null], items: [{}, {weight: 0.5}], name: "", none: [], tags: {k: ""}}`
	if tree.String() != text {
		t.Errorf("encoded as %s", tree)
	}
	if got, err := resource.Decode[spec](tree); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("decoded as %+v, %v", got, err)
	}
	if _, err := resource.Decode[spec](tree.With("name", resource.Unknown())); err == nil {
		t.Error("an unknown value was decoded")
	}
}

func TestUnmarshalJSONTakesExactlyOneValue(t *testing.T) {
	for text, valid := range map[string]bool{" 2\n": true, "2,0": false, "02": false, "0-5": false, "{}]": false, "true false": false, "": false} {
		if err := new(resource.Value).UnmarshalJSON([]byte(text)); (err == nil) != valid {
			t.Errorf("%q: %v", text, err)
		}
	}
}
