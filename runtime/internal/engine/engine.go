package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"sync"

	"github.com/facetgen/facet/runtime/internal/ability"
	"github.com/facetgen/facet/runtime/internal/plan"
	"github.com/facetgen/facet/runtime/lifecycle"
	"github.com/facetgen/facet/runtime/resource"
	"github.com/facetgen/facet/runtime/wait"
)

// Engine runs the lifecycle of one kind of resource. It is safe for concurrent use.
type Engine struct {
	descriptor *resource.Descriptor
	driver     lifecycle.Driver
	clock      wait.Clock
	traits     lifecycle.Traits
	planner    *plan.Planner
	noOwnerTag bool
	// scopes holds a *scopeIndex for each scope that has been scanned.
	scopes sync.Map
}

// Options configure an [Engine].
type Options struct {
	// Clock is nil for the system's.
	Clock wait.Clock
	// DefaultTags go on each resource, below its spec's own.
	DefaultTags map[string]string
	// IgnoreTags, IgnoreTagPrefixes and NoOwnerTag are those of [lifecycle.Connection].
	IgnoreTags, IgnoreTagPrefixes []string
	NoOwnerTag                    bool
}

// New returns the engine for a kind and its driver.
func New(d *resource.Descriptor, driver lifecycle.Driver, opts Options) *Engine {
	e := &Engine{descriptor: d, driver: driver, clock: opts.Clock, noOwnerTag: opts.NoOwnerTag}
	if e.clock == nil {
		e.clock = wait.SystemClock{}
	}
	if describer, ok := ability.As[lifecycle.Describer](driver); ok {
		e.traits = describer.Traits()
	}
	e.traits.Consistency = cmp.Or(e.traits.Consistency, ability.DefaultConsistency)
	e.traits.CallTimeout = cmp.Or(e.traits.CallTimeout, defaultCallTimeout)
	comparer, _ := ability.As[lifecycle.Comparer](driver)
	e.planner = plan.New(d, e.traits, comparer, plan.TagOptions{
		DefaultTags: opts.DefaultTags, IgnoreTags: opts.IgnoreTags, IgnoreTagPrefixes: opts.IgnoreTagPrefixes, NoOwnerTag: opts.NoOwnerTag,
	})
	return e
}

// Descriptor returns the kind's descriptor.
func (e *Engine) Descriptor() *resource.Descriptor { return e.descriptor }

// Driver returns the kind's driver.
func (e *Engine) Driver() lifecycle.Driver { return e.driver }

// Run carries an operation out, and returns when it has succeeded or failed or the context ends.
func (e *Engine) Run(ctx context.Context, req Request) (Outcome, error) {
	return e.Resume(ctx, req, State{Record: req.Record})
}

// Resume is [Engine.Run] from a stored state.
func (e *Engine) Resume(ctx context.Context, req Request, state State) (Outcome, error) {
	return e.loop(ctx, req, state, false)
}

// Plan reads the cloud and returns what [Engine.Run] would do. It writes nothing.
func (e *Engine) Plan(ctx context.Context, req Request) (*lifecycle.Plan, error) {
	if req.Op = cmp.Or(req.Op, OpApply); !req.Op.writesSpec() && req.Op != OpDelete {
		return nil, e.fail(req.Op, req.ID, fmt.Errorf("there is nothing to plan: %w", errors.ErrUnsupported))
	}
	outcome, err := e.loop(ctx, req, State{Record: req.Record}, true)
	if failed, ok := errors.AsType[*lifecycle.Error](err); ok {
		failed.Op = "plan"
	}
	if err != nil {
		return nil, err
	}
	planned := outcome.Plan
	// Inside the engine, and for Diff, DeleteFirst also says how a deliberate replacement would go.
	planned.DeleteFirst = planned.DeleteFirst && planned.Action == lifecycle.ActionReplace
	planned.Live, planned.Warnings = withDriversRaw(planned.Live), outcome.Warnings
	return planned, nil
}

func (e *Engine) loop(ctx context.Context, req Request, state State, dry bool) (Outcome, error) {
	last, saved := Outcome{State: state}, state.Text()
	for {
		next, err := e.step(ctx, req, last.State, dry)
		if next.Live == nil && last.Live != nil && last.Live.ID == next.State.ID {
			next.Live = last.Live
		}
		if last.Plan != nil && (next.Plan == nil || last.Plan.Action != lifecycle.ActionNone) {
			next.Plan = last.Plan
		}
		if next.Observed.Verdict == "" {
			next.Observed = last.Observed
		}
		next.Applied, next.Warnings = next.Applied || last.Applied, appendNew(last.Warnings, next.Warnings...)
		if text := next.State.Text(); req.Save != nil && !dry && text != saved {
			if failure := req.Save(next.State.Record); failure != nil {
				next.Done, err = false, errors.Join(err, e.fail(req.Op, next.State.ID, fmt.Errorf("storing the record: %w", failure)))
			}
			saved = text
		}
		if req.OnProgress != nil && err == nil && hasProgressed(next.Progress, last.Progress) {
			req.OnProgress(next.Progress)
		}
		if last = next; err != nil || last.Done {
			return last, err
		}
		if err := e.clock.Sleep(ctx, last.After); err != nil {
			return last, e.fail(req.Op, last.State.ID, interrupted(err, last.State.Work))
		}
	}
}

func hasProgressed(p, last lifecycle.Progress) bool {
	return p.Phase != last.Phase || p.Message != last.Message || !slices.EqualFunc(p.Diagnoses, last.Diagnoses, wait.Diagnosis.Equal)
}

var errNoID = errors.New("an id is needed")

// Get reads a resource. One that is absent or deleted is [lifecycle.ErrNotFound]; absence is
// believed only after several reads.
func (e *Engine) Get(ctx context.Context, id string) (*lifecycle.Live, error) {
	return e.get(ctx, "get", id)
}

// get is Get as the first step of op, which its errors name.
func (e *Engine) get(ctx context.Context, op Op, id string) (*lifecycle.Live, error) {
	if id == "" {
		return nil, e.fail(op, id, errNoID)
	}
	var live *lifecycle.Live
	err := e.retry(ctx, func(ctx context.Context) (err error) {
		for misses := 0; ; misses++ {
			if live, err = e.read(ctx, id); err != nil || live != nil || misses == absenceRereads {
				return err
			}
			if err := e.clock.Sleep(ctx, rereadPause<<misses); err != nil {
				return err
			}
		}
	})
	if err == nil && (live == nil || live.Status == lifecycle.Deleted) {
		err = lifecycle.ErrNotFound
	}
	if err != nil {
		return nil, e.fail(op, id, err)
	}
	return live, nil
}

// List yields all resources in the scope that a partial spec names, each once. It ends
// after an error, which is [errors.ErrUnsupported] if the driver is no [lifecycle.Lister].
func (e *Engine) List(ctx context.Context, scope resource.Value) iter.Seq2[*lifecycle.Live, error] {
	return func(yield func(*lifecycle.Live, error) bool) {
		seen := map[string]bool{}
		err := e.retry(ctx, func(ctx context.Context) error {
			return e.list(ctx, scope, func(live *lifecycle.Live) bool {
				if seen[live.ID] || live.Status == lifecycle.Deleted {
					return true
				}
				seen[live.ID] = true
				return yield(live, nil)
			})
		})
		if err != nil {
			yield(nil, e.fail("list", "", err))
		}
	}
}

// RecordsOwner reports whether the kind can say who owns a resource.
func (e *Engine) RecordsOwner() bool {
	return e.planner.Tags.Field() != nil && !e.noOwnerTag || e.traits.RecordsOwner
}

func (e *Engine) fail(op Op, id string, err error) error {
	return &lifecycle.Error{Op: string(op), Kind: e.descriptor.Kind, ID: id, Err: err}
}
