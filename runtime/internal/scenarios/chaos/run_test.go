package chaos

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/retry"

	"github.com/facetgen/facet/runtime/aws/awssim"
	"github.com/facetgen/facet/runtime/internal/engine"
	"github.com/facetgen/facet/runtime/internal/record"
)

var shown = flag.Int("history", 60, "how many lines of history a failure shows")

// run is one command, which is started again and again until it ends without a crash.
type run struct {
	name, owner, account string
	op                   engine.Op
	goal                 goal
	unasked              bool
	// record is its state file, or nil.
	record *record.Record
	random *rand.Rand

	// started and processStarted are when the command and its latest process began.
	started, processStarted time.Time
	// callsLeft counts down to the next crash.
	callsLeft       int
	kill            func()
	crashes, writes int
	// showedGoal is when a steady resource of the owner's last had the goal's spec.
	showedGoal time.Time

	outcome engine.Outcome
	err     error
}

func (w *world) newRun(g goal, kept *record.Record) *run {
	w.mu.Lock()
	defer w.mu.Unlock()
	r := &run{owner: owner, op: engine.OpApply, goal: g, record: kept, random: rand.New(rand.NewPCG(w.specs.Uint64(), 3))}
	r.name = fmt.Sprint("run", len(w.runs))
	w.runs[r.name] = r
	return r
}

func (w *world) apply(r *run) {
	key := r.name + strings.TrimSuffix("-"+r.account, "-")
	w.mu.Lock()
	w.runs[key], r.started = r, time.Now()
	w.logf("%s of %s %s: %s %s", r.name, r.owner, r.account, r.op, r.goal.spec)
	w.mu.Unlock()
	for w.process(r, key) {
		r.crashes++
		time.Sleep(time.Duration(r.random.IntN(3)*r.random.IntN(8)) * time.Second)
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.logf("%s ends with %s: %v %v", r.name, r.outcome.State.ID, r.err, r.outcome.Warnings)
	if w.statedCount = w.statedCount || !r.goal.leavesCount && r.record != nil; engine.Code(r.err) == "overtaken" {
		w.count("overtaken")
	}
	w.checkEnd(r)
	r.started = time.Time{}
}

// process runs the command once, with no memory but its record, and reports whether it crashed.
func (w *world) process(r *run, key string) (crashed bool) {
	ctx, kill := context.WithCancel(w.t.Context())
	defer kill()
	cfg := w.sim.InAccount(cmp.Or(r.account, "123456789012")).Config()
	keys, _ := cfg.Credentials.Retrieve(ctx) // they are constants
	keys.AccessKeyID = key
	cfg.Credentials = aws.CredentialsProviderFunc(func(context.Context) (aws.Credentials, error) { return keys, nil })
	net := &network{sim: w.sim, life: ctx, random: rand.New(rand.NewPCG(r.random.Uint64(), 4))}
	cfg.HTTPClient = net
	cfg.Retryer = func() aws.Retryer { return retry.NewStandard(func(o *retry.StandardOptions) { o.Backoff = net }) }

	w.mu.Lock()
	r.kill, r.processStarted = kill, time.Now()
	r.callsLeft = max(r.random.IntN(24)-r.random.IntN(24), 0) // more often early, and half the time never
	w.mu.Unlock()

	req := engine.Request{Op: r.op, Owner: r.owner, Spec: r.goal.spec, Scan: true, IsResync: r.unasked}
	if r.record != nil {
		req.Record, req.Save = *r.record, func(changed record.Record) (err error) {
			if strings.Contains(changed.Text(), secretPrefix) {
				w.t.Errorf("the record holds a secret: %s", changed.Text())
			}
			if ctx.Err() == nil { // a dead process stores nothing
				*r.record, err = record.Parse([]byte(changed.Text()))
			}
			return err
		}
	}
	r.outcome, r.err = w.kind.engine(cfg).Run(ctx, req)
	return ctx.Err() != nil
}

// network is the way of one process to the cloud. Once that is dead, nothing gets in or out.
// No two calls take the same time, so that a seed decides the order of all of them.
type network struct {
	sim    *awssim.Simulator
	life   context.Context
	mu     sync.Mutex
	random *rand.Rand
}

func (n *network) upTo(limit time.Duration) time.Duration {
	n.mu.Lock()
	defer n.mu.Unlock()
	return time.Duration(n.random.Int64N(int64(limit)))
}

func (n *network) Do(req *http.Request) (*http.Response, error) {
	if time.Sleep(n.upTo(300 * time.Millisecond)); n.life.Err() != nil {
		return nil, n.life.Err()
	}
	ctx, cancel := context.WithCancel(req.Context())
	defer cancel()
	defer context.AfterFunc(n.life, cancel)()
	response, err := n.sim.RoundTrip(req.WithContext(ctx))
	if err == nil && n.life.Err() != nil {
		return nil, errors.Join(n.life.Err(), response.Body.Close())
	}
	return response, err
}

// BackoffDelay is the SDK's jitter, but from the seed.
func (n *network) BackoffDelay(attempt int, _ error) (time.Duration, error) {
	return n.upTo(time.Second << attempt), nil
}
