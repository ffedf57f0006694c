package cloudcontrol_test

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	smithyhttp "github.com/aws/smithy-go/transport/http"

	"github.com/facetgen/facet/internal/testkit/assert"
	"github.com/facetgen/facet/runtime/aws/cloudcontrol"
	"github.com/facetgen/facet/runtime/lifecycle"
	"github.com/facetgen/facet/runtime/resource"
)

// canned returns a driver that gets a fixed body for each action, 1,000 s after the epoch.
// These are answers that the simulator does not give.
func canned(t *testing.T, d *resource.Descriptor, binding cloudcontrol.Binding, bodies map[string]string) lifecycle.Driver {
	answer := smithyhttp.ClientDoFunc(func(r *http.Request) (*http.Response, error) {
		_, action, _ := strings.Cut(r.Header.Get("X-Amz-Target"), ".")
		if bodies[action] == "" {
			t.Errorf("an unexpected call of %s", action)
		}
		return &http.Response{
			StatusCode: http.StatusOK, Body: io.NopCloser(strings.NewReader(bodies[action])),
			Header: http.Header{"Date": {time.Unix(1000, 0).UTC().Format(http.TimeFormat)}},
		}, nil
	})
	return cloudcontrol.New(aws.Config{Region: "us-east-1", Credentials: aws.AnonymousCredentials{}, HTTPClient: answer}, d, binding)
}

func poll(t *testing.T, body string) (lifecycle.Result, error) {
	return canned(t, queue, queueBinding, map[string]string{"GetResourceRequestStatus": body}).(lifecycle.Poller).Poll(t.Context(), "r")
}

func TestPauseCountsFromNow(t *testing.T) {
	result, err := poll(t, `{"ProgressEvent": {"RequestToken": "r", "OperationStatus": "IN_PROGRESS", "EventTime": 100, "RetryAfter": 1007}}`)
	assert.Equal(t, "pause", fmt.Sprint(result.After, err), "7s <nil>")
}

func TestFailureNamesTheHookThatRefused(t *testing.T) {
	_, err := poll(t, `{"ProgressEvent": {"Operation": "CREATE", "OperationStatus": "FAILED"}, "HooksProgressEvent": [
		{"HookTypeName": "A::B::Lint", "HookStatus": "HOOK_COMPLETE_FAILED", "FailureMode": "WARN", "HookStatusMessage": "untidy"},
		{"HookTypeName": "A::B::Guard", "HookStatus": "HOOK_COMPLETE_FAILED", "FailureMode": "FAIL", "HookStatusMessage": "not encrypted"}]}`)
	assert.Equal(t, "error", fmt.Sprint(err), "the resource's handler failed: the hook A::B::Guard says: not encrypted")
}

func TestEmptyAnswerIsNotAbsence(t *testing.T) {
	_, err := canned(t, queue, queueBinding, map[string]string{"GetResource": `{}`}).Read(t.Context(), "q")
	assert.Equal(t, "an error, but not that of absence", err != nil && !errors.Is(err, lifecycle.ErrNotFound), true)
}

func TestIdentifierFillsWhatAReadLeavesOut(t *testing.T) {
	live, err := canned(t, user, userBinding, map[string]string{"GetResource": `{"ResourceDescription": {}}`}).Read(t.Context(), "shop|7")
	if err != nil || live.ID != "shop|7" || !live.Spec.Equal(resource.MustJSON(`{"database": "shop", "slot": 7}`)) {
		t.Errorf("got %v and %v, want the parts of the id", live, err)
	}
}

func TestListedTagsSpareARead(t *testing.T) {
	driver := canned(t, queue, queueBinding, map[string]string{
		"ListResources": `{"NextToken": "same", "ResourceDescriptions": [
			{"Identifier": "a", "Properties": "{\"Tags\": [{\"Key\": \"facet:owner\", \"Value\": \"other\"}]}"},
			{"Identifier": "b", "Properties": "{\"Tags\": [{\"Key\": \"team\", \"Value\": \"shop\"}]}"},
			{"Identifier": "c", "Properties": "{\"Tags\": []}"},
			{"Identifier": "d", "Properties": "{\"Tags\": [{\"Key\": \"facet:owner\", \"Value\": \"me\"}]}"}]}`,
		"GetResource": `{"ResourceDescription": {}}`,
	})
	found, err := driver.(lifecycle.Finder).Find(t.Context(), lifecycle.FindRequest{Owner: "me"})
	var read []string
	for _, live := range found {
		read = append(read, live.ID)
	}
	assert.Equal(t, "read", fmt.Sprint(read, err), "[c d] <nil>")
}
