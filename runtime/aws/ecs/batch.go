package ecs

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/ecs/types"

	"github.com/facetgen/facet/runtime/aws/internal/evidence"
	"github.com/facetgen/facet/runtime/aws/internal/pace"
	"github.com/facetgen/facet/runtime/wait"
)

const (
	// batchSize is the most that DescribeServices takes.
	batchSize = 10
	// linger is how long a read waits for company. Waits that shared a call come back
	// together, so it can be short.
	linger = 10 * time.Millisecond
)

// answer is what a call said of one service. With neither field, it is not there.
type answer struct {
	service *types.Service
	err     error
}

// reader joins concurrent reads of one cluster. A read only ever joins a call that has
// not been sent, so it is as fresh as one of its own would be.
type reader struct {
	describe func(ctx context.Context, cluster string, names []string) (map[string]answer, error)
	pace     pace.Bucket

	mu      sync.Mutex
	filling map[string]*batch // by cluster
}

type batch struct {
	cluster string
	names   []string
	// waiting counts the callers; the call is given up with the last of them.
	waiting int
	cancel  context.CancelFunc

	done    chan struct{}
	answers map[string]answer
	err     error
}

func (r *reader) read(ctx context.Context, cluster, name string) (*types.Service, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	b := r.join(ctx, cluster, name)
	defer r.leave(b)
	select {
	case <-ctx.Done():
		return nil, ctx.Err()
	case <-b.done:
	}
	answers, err := b.answers, b.err
	// A policy may allow this service and not its neighbours.
	if evidence.Denied(err) && len(b.names) > 1 {
		if err = r.pace.Wait(ctx); err == nil {
			answers, err = r.describe(ctx, cluster, []string{name})
		}
	}
	if err != nil {
		return nil, err
	}
	return answers[name].service, answers[name].err
}

func (r *reader) join(ctx context.Context, cluster, name string) *batch {
	r.mu.Lock()
	defer r.mu.Unlock()
	b := r.filling[cluster]
	if b == nil {
		shared, cancel := context.WithCancel(context.WithoutCancel(ctx))
		b = &batch{cluster: cluster, cancel: cancel, done: make(chan struct{})}
		r.filling[cluster] = b
		go r.send(shared, b)
	}
	b.waiting++
	if !slices.Contains(b.names, name) {
		b.names = append(b.names, name)
	}
	if len(b.names) == batchSize {
		r.seal(b)
	}
	return b
}

func (r *reader) leave(b *batch) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if b.waiting--; b.waiting == 0 {
		r.seal(b)
		b.cancel()
	}
}

// seal keeps further reads out of a batch. The caller holds the lock.
func (r *reader) seal(b *batch) {
	if r.filling[b.cluster] == b {
		delete(r.filling, b.cluster)
	}
}

func (r *reader) send(ctx context.Context, b *batch) {
	defer close(b.done)
	// The batch goes on filling while it waits for its turn.
	if b.err = wait.ClockOf(ctx).Sleep(ctx, linger); b.err == nil {
		b.err = r.pace.Wait(ctx)
	}
	r.mu.Lock()
	r.seal(b)
	r.mu.Unlock()
	if b.err == nil {
		b.answers, b.err = r.describe(ctx, b.cluster, b.names)
	}
}
