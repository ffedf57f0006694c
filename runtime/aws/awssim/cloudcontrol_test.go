package awssim_test

import (
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/cloudcontrol"

	"github.com/facetgen/facet/internal/testkit/assert"
	"github.com/facetgen/facet/runtime/aws/awssim"
)

const vaultSchema = `{
	"typeName": "Test::Lab::Vault", "additionalProperties": false, "required": ["Name"],
	"properties": {"Name": {"type": "string"}, "Size": {"type": "integer"}, "Key": {"type": "string"}, "Arn": {"type": "string"}},
	"primaryIdentifier": ["/properties/Name"], "createOnlyProperties": ["/properties/Name"],
	"readOnlyProperties": ["/properties/Arn"], "writeOnlyProperties": ["/properties/Key"],
	"handlers": {"create": {}, "read": {}, "update": {}, "delete": {}}
}`

func TestCloudControl(t *testing.T) {
	a, ctx, vault := newAccount(t, awssim.Options{}), t.Context(), new("Test::Lab::Vault")
	client := cloudcontrol.NewFromConfig(a.cfg)
	create := func(token, state string) (*cloudcontrol.CreateResourceOutput, error) {
		return client.CreateResource(ctx, &cloudcontrol.CreateResourceInput{TypeName: vault, ClientToken: &token, DesiredState: &state})
	}
	update := func(patch string) error {
		return errorOf(client.UpdateResource(ctx, &cloudcontrol.UpdateResourceInput{TypeName: vault, Identifier: new("v"), PatchDocument: &patch}))
	}
	const state = `{"Name": "v", "Key": "k"}`
	wantError(t, errorOf(create("a", state)), "TypeNotFoundException", "")
	assert.Equal(t, "registration", a.RegisterType([]byte(vaultSchema)), nil)
	for bad, fragment := range map[string]string{
		`{}`: "required key [Name]", `{"Name": 1}`: "expected type", `{"Name": "v", "X": 1}`: "extraneous", `{"Name": "v", "Arn": "a"}`: "read-only",
	} {
		wantError(t, errorOf(create("a", bad)), "ValidationException", fragment)
	}

	assert.Equal(t, "fresh", must(create("a", state)).ProgressEvent.OperationStatus, "IN_PROGRESS")
	a.wait(3 * time.Second)
	assert.Equal(t, "replayed", must(create("a", state)).ProgressEvent.OperationStatus, "SUCCESS")
	wantError(t, errorOf(create("a", `{"Name": "w"}`)), "ClientTokenConflictException", "")
	a.wait(36 * time.Hour)
	namesake := &cloudcontrol.GetResourceRequestStatusInput{RequestToken: must(create("a", state)).ProgressEvent.RequestToken}
	a.wait(3 * time.Second)
	assert.Equal(t, "after the token's end", must(client.GetResourceRequestStatus(ctx, namesake)).ProgressEvent.ErrorCode, "AlreadyExists")

	wantError(t, update(`[{"op": "add", "path": "/Name", "value": "w"}]`), "NotUpdatableException", "createOnlyProperties")
	wantError(t, update(`[{"op": "add", "path": "/Arn", "value": "w"}]`), "ValidationException", "readOnlyProperties")
	wantError(t, update(`[{"op": "replace", "path": "/Key", "value": "w"}]`), "ValidationException", "Invalid patch")
	const resize = `[{"op": "add", "path": "/Size", "value": 2}]`
	assert.Equal(t, "update", update(resize), nil)
	wantError(t, update(resize), "ConcurrentOperationException", "")
	a.wait(3 * time.Second)
	assert.Equal(t, "a write-only property that the patch left out", a.Resources(*vault)[0].Properties["Key"], nil)
	wantError(t, errorOf(client.ListResources(ctx, &cloudcontrol.ListResourcesInput{TypeName: vault})), "UnsupportedActionException", "LIST")
}

func TestARequiredPropertyThatIsCreateOnlyAndWriteOnlyBarsEveryUpdate(t *testing.T) {
	a, vault := newAccount(t, awssim.Options{Speed: awssim.Instant}), new("Test::Lab::Vault")
	schema := strings.NewReplacer(`["Name"]`, `["Key"]`, `"createOnlyProperties": [`, `"createOnlyProperties": ["/properties/Key", `).Replace(vaultSchema)
	assert.Equal(t, "registration", a.RegisterType([]byte(schema)), nil)
	client := cloudcontrol.NewFromConfig(a.cfg)
	must(client.CreateResource(t.Context(), &cloudcontrol.CreateResourceInput{TypeName: vault, DesiredState: new(`{"Name": "v", "Key": "k"}`)}))
	for patch, code := range map[string]string{
		`[{"op": "add", "path": "/Size", "value": 2}]`:  "ValidationException",
		`[{"op": "add", "path": "/Key", "value": "k"}]`: "NotUpdatableException",
	} {
		in := &cloudcontrol.UpdateResourceInput{TypeName: vault, Identifier: new("v"), PatchDocument: &patch}
		wantError(t, errorOf(client.UpdateResource(t.Context(), in)), code, "Key")
	}
}
