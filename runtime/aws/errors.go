package aws

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	sdk "github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/ratelimit"
	"github.com/aws/aws-sdk-go-v2/aws/retry"
	"github.com/aws/smithy-go"
	smithyhttp "github.com/aws/smithy-go/transport/http"

	"github.com/facetgen/facet/runtime/lifecycle"
)

// How long each kind of failure is retried, when it does not let up. Throttling is
// retried until the deadline.
const (
	propagationTime = 3 * time.Minute
	outageTime      = 5 * time.Minute
	// unreachableTime is short, since the usual cause is a wrong endpoint or region.
	unreachableTime = 30 * time.Second
)

// Classify marks an error of any AWS service that may pass as [lifecycle.Retryable]:
// throttling, a server's fault, or a broken connection. It returns others as they are.
func Classify(err error) error {
	_, marked := errors.AsType[*lifecycle.RetryableError](err)
	_, outOfRetries := errors.AsType[ratelimit.QuotaExceededError](err)
	_, unsent := errors.AsType[*smithyhttp.RequestSendError](err)
	switch {
	case err == nil || marked || errors.Is(err, context.Canceled):
		return err
	// The SDK gives a failure to find credentials no type, and it may wrap a broken connection.
	case strings.Contains(err.Error(), "get identity: "):
		return err
	case outOfRetries || retry.IsErrorThrottles(retry.DefaultThrottles).IsErrorThrottle(err) == sdk.TrueTernary:
		return lifecycle.Retryable(err, 0)
	case retry.IsErrorRetryables(retry.DefaultRetryables).IsErrorRetryable(err) != sdk.TrueTernary:
		return err
	case unsent:
		return lifecycle.Retryable(err, unreachableTime)
	default:
		return lifecycle.Retryable(err, outageTime)
	}
}

// Classify serves the errors of extensions. The driver's own pass through it unchanged.
func (d *driver[Client, Raw]) Classify(err error) error {
	if _, done := errors.AsType[*classified](err); done {
		return err
	}
	return d.classify(err, "")
}

// classified is an error that has been sorted, and may stand for a sentinel.
type classified struct {
	error
	sentinel error
}

func (e *classified) Unwrap() error { return e.error }

func (e *classified) Is(target error) bool { return e.sentinel != nil && target == e.sentinel }

func (d *driver[Client, Raw]) classify(err error, phase string) error {
	if err == nil {
		return nil
	}
	if d.hooks.Classify != nil {
		err = d.hooks.Classify(err)
	}
	api, ok := errors.AsType[smithy.APIError](err)
	_, marked := errors.AsType[*lifecycle.RetryableError](err)
	if !ok || marked || errors.Is(err, lifecycle.ErrExists) || errors.Is(err, lifecycle.ErrNotFound) {
		return &classified{error: Classify(err)}
	}
	switch code := api.ErrorCode(); {
	case slices.ContainsFunc(d.binding.Retry, func(r Retry) bool { return r.matches(api, phase) }):
		return &classified{error: lifecycle.Retryable(err, propagationTime)}
	case phase != "create" && slices.Contains(d.binding.NotFound, code):
		return &classified{err, lifecycle.ErrNotFound}
	case phase == "create" && strings.Contains(code, "AlreadyExists"):
		return &classified{err, lifecycle.ErrExists}
	case strings.HasPrefix(code, "IdempotentParameterMismatch"):
		return &classified{err, lifecycle.ErrTokenUsed}
	default:
		return &classified{error: Classify(err)}
	}
}

func (r Retry) matches(err smithy.APIError, phase string) bool {
	return (r.Code == "" || r.Code == err.ErrorCode()) && strings.Contains(err.ErrorMessage(), r.Message) &&
		(len(r.On) == 0 || slices.Contains(r.On, phase))
}
