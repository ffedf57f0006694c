package pipeline

import (
	"context"
	"runtime"
	"runtime/pprof"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

// labelled lets a CPU profile tell the stages apart.
func labelled(ctx context.Context, stage string, work func()) {
	pprof.Do(ctx, pprof.Labels("stage", stage), func(context.Context) { work() })
}

func inParallel(ctx context.Context, count int, work func(i int) error) error {
	return withWorkers(ctx, runtime.GOMAXPROCS(0), count, work)
}

// withWorkers calls work for 0 to count-1, until one fails. The goroutines live
// on from item to item, which spares them growing their stacks again.
func withWorkers(ctx context.Context, workers, count int, work func(i int) error) error {
	var next atomic.Int64
	loop := func(ctx context.Context) error {
		for i := int(next.Add(1)) - 1; i < count && ctx.Err() == nil; i = int(next.Add(1)) - 1 {
			if err := work(i); err != nil {
				return err
			}
		}
		return ctx.Err()
	}
	if workers == 1 {
		return loop(ctx)
	}
	group, ctx := errgroup.WithContext(ctx)
	for range min(workers, count) {
		group.Go(func() error { return loop(ctx) })
	}
	return group.Wait()
}

func counter(report func(done, total int), total int) func() {
	var done atomic.Int64
	return func() {
		if report != nil {
			report(int(done.Add(1)), total)
		}
	}
}
