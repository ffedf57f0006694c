package azure

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/runtime"

	"github.com/facetgen/facet/runtime/lifecycle"
	"github.com/facetgen/facet/runtime/resource"
	"github.com/facetgen/facet/runtime/wait"
)

// outcome is the result of a long-running operation, which a read supplies in full.
// azcore writes this type's name into resume tokens, and users' state holds those: never rename it.
type outcome struct{}

// write starts an operation. Accepted says that Azure took it, even if it then failed.
func (c *client) write(ctx context.Context, method, id string, body resource.Value, header http.Header) (result lifecycle.Result, accepted bool, err error) {
	resp, err := c.send(ctx, method, c.url(id), body, header)
	if err != nil {
		return result, false, err
	}
	defer resp.Body.Close()
	poller, err := runtime.NewPoller[outcome](resp, c.pipeline, nil)
	if err != nil {
		return result, true, nil //nolint:nilerr // Azure has taken the write without a usable link; reads tell how it ends
	}
	result, err = progress(ctx, poller, retryAfter(resp))
	return result, true, err
}

func (c *client) Poll(ctx context.Context, pending string) (lifecycle.Result, error) {
	if c.broken != nil {
		return lifecycle.Result{}, c.broken
	}
	poller, err := runtime.NewPollerFromResumeToken[outcome](pending, c.pipeline, nil)
	if err != nil {
		return lifecycle.Result{}, fmt.Errorf("resuming the operation: %w", err)
	}
	resp, err := poller.Poll(ctx)
	if cannotFollow(err) {
		return lifecycle.Result{}, nil
	}
	if err != nil {
		return lifecycle.Result{}, brief(err)
	}
	defer resp.Body.Close()
	return progress(ctx, poller, retryAfter(resp))
}

// cannotFollow reports whether it is for reads of the resource to tell how an operation ends:
// Azure has forgotten the operation, shows it on another host, or shows it only to those with
// a role on the whole subscription.
func cannotFollow(err error) bool {
	return statusOf(err) == http.StatusNotFound || errors.Is(err, errElsewhere) ||
		statusOf(err) == http.StatusForbidden && codeOf(err) == "AuthorizationFailed"
}

func progress(ctx context.Context, poller *runtime.Poller[outcome], pause time.Duration) (lifecycle.Result, error) {
	if poller.Done() {
		_, err := poller.Result(ctx)
		// A resource that has failed and gives no reason is for the next read to report.
		response, refused := errors.AsType[*azcore.ResponseError](err)
		if cannotFollow(err) || refused && response.StatusCode/100 == 2 && response.ErrorCode == "" && isResource(response.RawResponse) {
			return lifecycle.Result{}, nil
		}
		return lifecycle.Result{}, brief(err)
	}
	token, err := poller.ResumeToken()
	return lifecycle.Result{Pending: token, Message: "Azure is working on it", After: pause}, err
}

func isResource(resp *http.Response) bool {
	var body resource.Value
	return runtime.UnmarshalAsJSON(resp, &body) == nil && body.Get("properties", "provisioningState").IsSet()
}

func provisioningState(live *lifecycle.Live) string {
	document, _ := live.Raw.(resource.Value)
	return document.Get("properties", "provisioningState").AsString()
}

// isFailure knows the states that azcore's pollers do, with both spellings of the last.
func isFailure(state string) bool {
	return slices.Contains([]string{"failed", "canceled", "cancelled"}, strings.ToLower(state))
}

func (*driver) Observe(_ context.Context, req lifecycle.WaitRequest) (wait.Observation, error) {
	state := provisioningState(req.Live)
	seen := wait.Observation{Verdict: wait.Pending, Message: "provisioningState is " + state}
	switch {
	case req.Deleting, req.Live.Status != lifecycle.Active:
	case isFailure(state):
		seen.Verdict, seen.Diagnoses = wait.Failed, []wait.Diagnosis{{
			Code: "provisioning-failed", Cause: "Azure's last operation on the resource did not succeed",
			Fix: "Mend the cause that the Activity Log names, then change, replace or delete the resource",
		}}
	default:
		seen = wait.Observation{Verdict: wait.Done, Message: "provisioned"}
	}
	return seen, nil
}
