package wait_test

import (
	"context"
	"errors"
	"fmt"
	"testing"
	"testing/synctest"
	"time"

	"github.com/facetgen/facet/runtime/wait"
)

func TestClocksSleepUntilCancelled(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		for _, clock := range []wait.Clock{wait.ClockOf(t.Context()), wait.NewFakeClock(time.Now())} {
			ctx, cancel := context.WithCancel(wait.WithClock(t.Context(), clock))
			start := clock.Now()
			slept := wait.ClockOf(ctx).Sleep(ctx, time.Hour)
			cancel()
			if err := clock.Sleep(ctx, time.Hour); slept != nil || !errors.Is(err, context.Canceled) || clock.Now().Sub(start) != time.Hour {
				t.Errorf("%T: %v, then %v, after %s", clock, slept, err, clock.Now().Sub(start))
			}
		}
	})
}

func ExampleDiagnosis() {
	fmt.Println(wait.Diagnosis{
		Code: "image-pull", Cause: "The image cannot be pulled.", Evidence: []string{"web:9 not found"}, Fix: "Push that tag.",
	})
	// Output: The image cannot be pulled (web:9 not found). Fix: Push that tag.
}
