package record_test

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/facetgen/facet/internal/testkit/foldertest"
	"github.com/facetgen/facet/runtime/internal/record"
	"github.com/facetgen/facet/runtime/resource"
)

// The fixture is never edited. Its digest was made with Python's hashlib.
func TestVersion1OpensWhole(t *testing.T) {
	text, err := os.ReadFile("testdata/version1.json")
	foldertest.Must(t, err)
	r, err := record.Parse(text)
	if err != nil || r.Text() != strings.TrimSpace(string(text)) {
		t.Fatalf("got %s, %v", r.Text(), err)
	}
	spec := resource.MustJSON(`{"name":"web2"}`).With("password", resource.String("hunter22").Secret())
	if got := r.Restore(r.Applied, spec); !got.Equal(spec) {
		t.Errorf("the secret is not known again: %v", got.Any())
	}
}

func TestParseRefusesWhatIsNoRecordOfThisRelease(t *testing.T) {
	for text, want := range map[string]string{
		`{"version":2,"id":{"new":"shape"}}`:    "upgrade Facet",
		`{"id":"w"}`:                            "no version",
		`{"version":1,"id":`:                    "damaged",
		`{"version":1,"id":7}`:                  "damaged",
		`{"version":1,"id":"w","taken":3}`:      "damaged",
		`{"version":1,"retire":[{"new":true}]}`: "damaged",
	} {
		if _, err := record.Parse([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}

func TestSecretsBecomeSaltedDigests(t *testing.T) {
	defer func(rounds int) { record.Rounds = rounds }(record.Rounds)
	record.Rounds = 1
	secret := func(text string) resource.Value { return resource.String(text).Secret() }
	spec := resource.Map(map[string]resource.Value{"keys": resource.List(secret("first"), secret("second")), "all": resource.MustJSON(`{"a":"third"}`).Secret()})
	var one, other record.Record
	concealed := one.Conceal(spec)
	if text, _ := concealed.MarshalJSON(); regexp.MustCompile(`first|second|third`).Match(text) || concealed.Equal(other.Conceal(spec)) {
		t.Fatalf("got %s", text)
	}
	reordered := spec.With("keys", resource.List(secret("second"), secret("first")))
	if got := one.Restore(concealed, reordered); !got.Equal(spec) || !got.Get("all").IsSecret() {
		t.Errorf("got %v", got.Any())
	}
	changed := spec.With("keys", resource.List(secret("first"), secret("fourth")))
	if got := one.Restore(concealed, changed); got.Equal(changed) || !one.Conceal(got).Equal(concealed) {
		t.Errorf("got %v", got.Any())
	}
}
