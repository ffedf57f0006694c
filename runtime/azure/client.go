package azure

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/arm"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/policy"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/runtime"

	"github.com/facetgen/facet/runtime/lifecycle"
	"github.com/facetgen/facet/runtime/resource"
)

// Config is the way to Azure Resource Manager.
type Config struct {
	// Credential is one of package azidentity's, usually.
	Credential azcore.TokenCredential
	// SubscriptionID fills {subscriptionId} in a path, unless the resource has such a field.
	SubscriptionID string
	// Options choose the cloud, the transport and the logging, and may be nil. The
	// lifecycle does the retrying, and no resource provider is registered unasked.
	Options *arm.ClientOptions
}

type client struct {
	pipeline             runtime.Pipeline
	endpoint, apiVersion string
	broken               error
}

func newClient(cfg Config, apiVersion string) *client {
	if cfg.Credential == nil {
		return &client{broken: errors.New("azure.Config has no Credential")}
	}
	c := &client{apiVersion: apiVersion}
	options := cmp.Or(cfg.Options.Clone(), &arm.ClientOptions{})
	options.Retry.MaxRetries, options.DisableRPRegistration = -1, true
	options.PerCallPolicies = append(slices.Clip(options.PerCallPolicies), ownEndpointOnly{c})
	inner, err := arm.NewClient("facet", "v1.0.0", cfg.Credential, options)
	if err != nil {
		return &client{broken: fmt.Errorf("configuring Azure: %w", err)}
	}
	c.pipeline, c.endpoint = inner.Pipeline(), strings.TrimSuffix(inner.Endpoint(), "/")
	return c
}

// ownEndpointOnly keeps the bearer token from following a link in a response or in stored state to another host.
type ownEndpointOnly struct{ client *client }

func (p ownEndpointOnly) Do(req *policy.Request) (*http.Response, error) {
	own, err := url.Parse(p.client.endpoint)
	if asked := req.Raw().URL; err != nil || origin(asked) != origin(own) {
		return nil, fmt.Errorf("refusing to follow a link to %s, which is not Resource Manager's endpoint", asked.Host)
	}
	return req.Next()
}

func origin(u *url.URL) string {
	return u.Scheme + "://" + strings.ToLower(strings.TrimSuffix(u.Host, ":443"))
}

func (c *client) url(id string) string {
	return c.endpoint + (&url.URL{Path: id, RawQuery: url.Values{"api-version": {c.apiVersion}}.Encode()}).String()
}

// send returns a response with a 2xx status, whose body has been read into memory.
func (c *client) send(ctx context.Context, method, address string, body resource.Value, header http.Header) (*http.Response, error) {
	if c.broken != nil {
		return nil, c.broken
	}
	req, err := runtime.NewRequest(ctx, method, address)
	if err == nil && body.IsSet() {
		err = runtime.MarshalAsJSON(req, body)
	}
	if err != nil {
		return nil, err
	}
	for name, values := range header {
		req.Raw().Header[name] = values
	}
	req.Raw().Header.Set("Accept", "application/json")
	resp, err := c.pipeline.Do(req)
	if err == nil && resp.StatusCode/100 != 2 {
		err = runtime.NewResponseError(resp)
	}
	return resp, brief(err)
}

func (c *client) get(ctx context.Context, address string) (resource.Value, error) {
	var document resource.Value
	resp, err := c.send(ctx, http.MethodGet, address, resource.Value{}, nil)
	if err != nil {
		return document, err
	}
	defer resp.Body.Close()
	err = runtime.UnmarshalAsJSON(resp, &document)
	return document, err
}

// refusal puts Azure's error on one line. It wraps an [azcore.ResponseError], which prints the whole exchange.
type refusal struct {
	response *azcore.ResponseError
	message  string
}

func (r *refusal) Error() string {
	return strings.TrimSuffix(cmp.Or(r.response.ErrorCode, "HTTP "+strconv.Itoa(r.response.StatusCode))+": "+r.message, ": ")
}

func (r *refusal) Unwrap() error { return r.response }

func brief(err error) error {
	response, ok := errors.AsType[*azcore.ResponseError](err)
	if !ok {
		return err
	}
	var body resource.Value
	_ = runtime.UnmarshalAsJSON(response.RawResponse, &body) // a body that is no JSON just has no message
	return &refusal{response, strings.Join(strings.Fields(body.Get("error", "message").AsString()), " ")}
}

func statusOf(err error) int {
	if response, ok := errors.AsType[*azcore.ResponseError](err); ok {
		return response.StatusCode
	}
	return 0
}

func retryAfter(resp *http.Response) time.Duration {
	seconds, _ := strconv.Atoi(resp.Header.Get("Retry-After"))
	return time.Duration(min(max(seconds, 0), 600)) * time.Second
}

// How long each kind of failure is retried. Throttling is retried until the deadline.
const (
	outageTime = 5 * time.Minute
	// unreachableTime is short, since the usual cause is a wrong endpoint.
	unreachableTime = 30 * time.Second
)

func (*client) Classify(err error) error {
	_, marked := errors.AsType[*lifecycle.RetryableError](err)
	_, unreachable := errors.AsType[net.Error](err)
	response, answered := errors.AsType[*azcore.ResponseError](err)
	switch {
	case marked, errors.Is(err, context.Canceled):
		return err
	case !answered && (unreachable || errors.Is(err, io.ErrUnexpectedEOF)):
		return lifecycle.Retryable(err, unreachableTime)
	case !answered:
		return err
	case response.StatusCode == http.StatusTooManyRequests, response.StatusCode == http.StatusConflict && response.ErrorCode == "AnotherOperationInProgress":
		return &lifecycle.RetryableError{Err: err, After: retryAfter(response.RawResponse)}
	case response.StatusCode == http.StatusRequestTimeout, response.StatusCode >= 500 && response.StatusCode != http.StatusNotImplemented:
		return &lifecycle.RetryableError{Err: err, For: outageTime, After: retryAfter(response.RawResponse)}
	default:
		return err
	}
}
