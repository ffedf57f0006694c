// Package parallel spreads work over the cores.
package parallel

import (
	"cmp"
	"context"
	"runtime"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

// Each calls work for 0 to count-1, until one fails or ctx ends. Each core gets one
// goroutine for all of its calls, since a new one would have to grow its stack again.
func Each(ctx context.Context, count int, work func(i int) error) error {
	group, running := errgroup.WithContext(ctx)
	var started atomic.Int64
	for range min(count, runtime.GOMAXPROCS(0)) {
		group.Go(func() (err error) {
			for err == nil && running.Err() == nil {
				i := int(started.Add(1)) - 1
				if i >= count {
					break
				}
				err = work(i)
			}
			return err
		})
	}
	return cmp.Or(group.Wait(), ctx.Err())
}

// Counter returns a function that any goroutine calls after a piece of work. It tells report, which may be nil.
func Counter(report func(done, total int), total int) func() {
	var done atomic.Int64
	return func() {
		if report != nil {
			report(int(done.Add(1)), total)
		}
	}
}
