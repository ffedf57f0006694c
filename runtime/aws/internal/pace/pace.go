// Package pace keeps calls below the rates at which AWS starts to throttle.
package pace

import (
	"context"

	"golang.org/x/time/rate"

	"github.com/facetgen/facet/runtime/wait"
)

// share is the part of a published allowance that one client uses. The rest is left for
// the SDK's retries, and for other callers in the account.
const share = 0.8

// Bucket delays the calls that draw on one of AWS's allowances.
type Bucket struct{ limiter *rate.Limiter }

// Below returns a bucket that stays under an allowance as AWS publishes it.
func Below(burst, perSecond float64) Bucket {
	return Bucket{rate.NewLimiter(rate.Limit(perSecond*share), int(burst*share))}
}

// Wait returns when one more call may be made, or the context has ended.
func (b Bucket) Wait(ctx context.Context) error {
	clock := wait.ClockOf(ctx)
	now := clock.Now()
	turn := b.limiter.ReserveN(now, 1)
	err := clock.Sleep(ctx, turn.DelayFrom(now))
	if err != nil {
		turn.CancelAt(clock.Now())
	}
	return err
}
