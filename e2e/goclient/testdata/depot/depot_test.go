package depot_test

import (
	"errors"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"

	sdk "example.com/shop/depot"
	"example.com/shop/depot/types"
	"example.com/shop/gen/go/depot"
	"example.com/shop/gen/go/registry"
	"github.com/facetgen/facet/runtime/lifecycle"
	"github.com/facetgen/facet/runtime/resource"
)

func fullSpec(name string) depot.CrateSpec {
	return depot.CrateSpec{
		Name: &name, Width: new(0), Destination: new("Oslo"), Delay: new(2), Owner: new("ada"), Tags: map[string]string{"lot": "7"},
		Build:  &depot.CrateBuild{Weight: new(0.1), Sealed: new(false), Wood: depot.CrateBuildWoodSoft},
		Origin: &depot.CrateOrigin{Place: new("Riga"), Hours: new(0)},
		Contents: &depot.CrateContents{
			Manifest: resource.MustJSON(`{"items": [1, 2.5, null]}`),
			Policy:   resource.MustJSON(`{"allow": true}`),
			Barcode:  new(""),
			BestBy:   new(time.Date(2030, 1, 2, 3, 4, 5, 0, time.UTC)),
			Grid:     [][]int{{1, 2}, {}},
			Notes:    []string{"", "fragile"},
			Woods:    map[string][]string{"lid": {"OAK"}},
			Labels:   map[string]string{"b": "2", "a": ""},
			Lock:     &depot.CrateContentsLock{Code: new(0)},
			Inner:    []depot.CrateContents{{Lock: &depot.CrateContentsLock{Key: &depot.CrateContentsLockKey{Holder: new("bo")}}, Grid: [][]int{}}},
		},
	}
}

// writes returns the requests since it was last called.
func writes() []any {
	all := sdk.Writes
	sdk.Writes = nil
	return all
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func equal(t *testing.T, what string, got, want any) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s: got %+v, want %+v", what, got, want)
	}
}

func TestLifecycle(t *testing.T) {
	ctx, client, spec := t.Context(), depot.NewCrateClient(aws.Config{}, lifecycle.WithPoll(time.Millisecond)), fullSpec("a")
	crate := must(client.Apply(ctx, "test/a", spec))
	if got, want := resource.Encode(crate.Spec), resource.Encode(spec); !got.Equal(want) {
		t.Errorf("read back as\n%s\nnot\n%s", got, want)
	}
	equal(t, "first stop", *crate.Outputs.FirstStop, "Riga")
	created := writes()[0].(*sdk.CreateCrateInput)
	equal(t, "size", created.Size, &types.Size{Weight: new(float32(0.1)), Sealed: "OFF", Wood: "PINE"})
	equal(t, "stops", created.Stops, []types.Stop{{Role: new("origin"), Place: new("Riga")}, {Role: new("destination"), Place: new("Oslo"), Hours: 2}})
	equal(t, "policy", *created.Contents.Policy, `{"allow":true}`)
	equal(t, "lock", created.Contents.Lock, &types.LockMemberCode{})
	equal(t, "tag of a field", created.Tags["Owner"], "ada")
	equal(t, "token's size", len(*created.ClientToken), 32)

	must(client.Apply(ctx, "test/a", spec))
	equal(t, "writes of a second apply", len(writes()), 0)

	// Only the operation with the change is called, and its member is filled in from the live crate.
	must(client.Update(ctx, "a", depot.CrateSpec{Name: new("a"), Width: new(9)}))
	equal(t, "update", writes(), []any{&sdk.UpdateCrateInput{
		CrateName: new("a"), Size: &types.Size{Width: 9, Weight: new(float32(0.1)), Sealed: "OFF", Wood: "PINE"},
	}})
	must(client.Update(ctx, "a", depot.CrateSpec{Name: new("a"), Owner: new("bo")}))
	equal(t, "update of a field in a tag", writes(), []any{&sdk.TagResourceInput{ResourceArn: crate.Outputs.ARN, Tags: map[string]string{"Owner": "bo"}}})
	if _, err := client.Update(ctx, "a", depot.CrateSpec{Name: new("a"), Tags: map[string]string{"Owner": "cy"}}); err == nil ||
		!strings.Contains(err.Error(), "stores the field owner") || len(writes()) > 0 {
		t.Errorf("setting a field's tag directly gives %v", err)
	}

	must(client.Apply(ctx, "test/b", fullSpec("b")))
	var ids []string
	for crate, err := range client.List(ctx, depot.CrateSpec{}) {
		ids = append(ids, must(crate, err).ID)
	}
	equal(t, "pages", ids, []string{"a", "b"})

	writes()
	equal(t, "deletion", client.Delete(ctx, "a", lifecycle.WithSpec(depot.CrateSpec{Name: new("a"), Burn: new(true)})), nil)
	equal(t, "delete request", writes(), []any{&sdk.DeleteCrateInput{CrateName: new("a"), Burn: true}})
	if _, err := client.Get(ctx, "a"); !errors.Is(err, lifecycle.ErrNotFound) {
		t.Errorf("after the deletion, a read gives %v", err)
	}
}

func TestValidateKnowsTheMembersWidth(t *testing.T) {
	invalid, ok := errors.AsType[*resource.ValidationError](depot.CrateSpec{Name: new("a"), Width: new(1 << 31), Delay: new(1 << 31)}.Validate())
	if !ok || len(invalid.Violations) != 1 || !slices.Equal(invalid.Violations[0].Path, resource.PathOf("width")) {
		t.Errorf("got %v", invalid)
	}
}

func TestRegistryConnectsToTheDriversCloud(t *testing.T) {
	kinds := registry.New()
	connection := must(kinds.Dial(t.Context(), resource.Map(nil), lifecycle.ConnectOptions{}))
	if _, err := must(kinds.Kind("DepotCrate").NewDriver(connection)).Read(t.Context(), "absent"); !errors.Is(err, lifecycle.ErrNotFound) {
		t.Errorf("got %v", err)
	}
}
