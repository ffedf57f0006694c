package pipeline

import (
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"runtime"
	"runtime/pprof"
	"slices"
	"strings"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/facetgen/facet/generator/internal/cache"
	"github.com/facetgen/facet/generator/internal/config"
	"github.com/facetgen/facet/generator/internal/loader"
	"github.com/facetgen/facet/generator/internal/model"
	"github.com/facetgen/facet/generator/internal/names"
	"github.com/facetgen/facet/generator/internal/output"
	"github.com/facetgen/facet/generator/internal/target"
	"github.com/facetgen/facet/internal/diag"
)

// namedTarget is made on first use, which a run with nothing to do never gets to.
type namedTarget struct {
	name string
	get  func() (target.Target, error)
}

// jobRun is one job on its way.
type jobRun struct {
	config.Job
	force   bool
	schema  *loader.Schema
	entries []*loader.Entry
	targets []namedTarget

	inputs cache.Digest
	store  *cache.Store
	known  *cache.Index // read-only

	transaction *output.Transaction
	// failed stops the staging. The work goes on, so that all errors are reported.
	failed atomic.Bool
	parsed atomic.Int64
	// learned is set once the run knows something that the cache does not.
	learned atomic.Bool
}

func (j *jobRun) generate(ctx context.Context, transaction *output.Transaction, tick func()) (diag.List, error) {
	j.begin(transaction)
	j.known = j.store.Load(j.inputs)

	resources := make([]*cache.Resource, len(j.entries))
	loadErrors := make([]diag.List, len(j.entries))
	err := inParallel(ctx, len(j.entries), func(i int) (err error) {
		defer tick()
		resources[i], loadErrors[i], err = j.resource(ctx, j.entries[i])
		return err
	})
	if err != nil {
		return nil, err
	}
	index := j.carryOver()
	diags := slices.Concat(loadErrors...)
	var claims []names.Claims
	for i, r := range resources {
		if r == nil {
			continue
		}
		index.Resources[j.entries[i].Digest] = r
		claims, diags = append(claims, r.Claims), append(diags, r.Diagnostics...)
		for _, t := range j.targets {
			diags = append(diags, r.Units[t.name].Diagnostics...)
		}
	}
	if diags = append(diags, names.Check(claims)...); diags.HasErrors() || j.failed.Load() {
		return diags, nil
	}
	slices.SortFunc(resources, func(a, b *cache.Resource) int { return strings.Compare(a.Names.Name, b.Names.Name) })
	units := make([]*cache.Unit, len(j.targets))
	err = inParallel(ctx, len(j.targets), func(i int) (err error) {
		units[i], err = j.provider(ctx, j.targets[i], resources)
		return err
	})
	if err != nil {
		return diags, err
	}
	for i, unit := range units {
		index.Providers[j.targets[i].name] = unit
		diags = append(diags, unit.Diagnostics...)
	}
	if j.learned.Load() && !diags.HasErrors() {
		j.store.Save(index)
	}
	return diags, nil
}

// carryOver keeps what is known of the resources and targets that this run leaves out.
func (j *jobRun) carryOver() *cache.Index {
	index := cache.NewIndex(j.inputs)
	maps.Copy(index.Providers, j.known.Providers)
	for _, entry := range j.schema.Entries {
		if r := j.known.Resources[entry.Digest]; r != nil {
			index.Resources[entry.Digest] = r
		}
	}
	return index
}

// resource brings one resource's files up to date. It returns nil and the
// reasons for one that does not load.
func (j *jobRun) resource(ctx context.Context, entry *loader.Entry) (*cache.Resource, diag.List, error) {
	known := j.known.Resources[entry.Digest]
	var missing []namedTarget
	for _, t := range j.targets {
		if known == nil || !j.keep(t.name, known.Units[t.name]) {
			missing = append(missing, t)
		}
	}
	if known != nil && len(missing) == 0 {
		return known, nil, nil
	}
	j.parsed.Add(1)
	var r *model.Resource
	var diags diag.List
	labelled(ctx, "load", func() { r, diags = j.schema.Load(entry) })
	if diags.HasErrors() {
		j.failed.Store(true)
		return nil, diags, nil
	}
	units := make([]*cache.Unit, len(missing))
	render := func(i int) (err error) {
		units[i], err = j.unit(ctx, missing[i], func(t target.Target) (target.Unit, error) { return t.Resource(r) })
		return err
	}
	// With many resources, those alone keep every core busy.
	workers := max(1, 4*runtime.GOMAXPROCS(0)/len(j.entries))
	if err := withWorkers(ctx, workers, len(missing), render); err != nil {
		return nil, nil, fmt.Errorf("%s: %w", r.Name, err)
	}
	result := &cache.Resource{Names: r.Names, Claims: names.ClaimsOf(r), Diagnostics: diags, Units: map[string]*cache.Unit{}}
	if known != nil {
		maps.Copy(result.Units, known.Units)
	}
	for i, unit := range units {
		result.Units[missing[i].name] = unit
	}
	return result, nil, nil
}

// provider brings one target's provider-wide files up to date.
func (j *jobRun) provider(ctx context.Context, t namedTarget, resources []*cache.Resource) (*cache.Unit, error) {
	hash := sha256.New()
	for _, r := range resources {
		fmt.Fprintf(hash, "%q %x\n", r.Names, r.Units[t.name].Part.Sum)
	}
	digest := cache.Digest(hash.Sum(nil))
	if known := j.known.Providers[t.name]; known != nil && known.Parts == digest && j.keep(t.name, known) {
		return known, nil
	}
	parts := make([]target.Part, len(resources))
	for i, r := range resources {
		data, err := j.store.Part(r.Units[t.name].Part)
		if err != nil {
			return nil, err
		}
		parts[i] = target.Part{Names: r.Names, Data: data}
	}
	unit, err := j.unit(ctx, t, func(t target.Target) (target.Unit, error) { return t.Provider(parts) })
	if err != nil {
		return nil, err
	}
	unit.Parts = digest
	return unit, nil
}

// unit runs one piece of a target's work, and stages its files.
func (j *jobRun) unit(ctx context.Context, t namedTarget, work func(target.Target) (target.Unit, error)) (*cache.Unit, error) {
	j.learned.Store(true)
	var made target.Unit
	var err error
	labelled(ctx, t.name, func() {
		var instance target.Target
		if instance, err = t.get(); err == nil {
			made, err = work(instance)
		}
	})
	if err != nil {
		return nil, fmt.Errorf("target %s: %w", t.name, err)
	}
	unit := &cache.Unit{Diagnostics: made.Diagnostics}
	if made.Diagnostics.HasErrors() {
		j.failed.Store(true)
	}
	if !j.failed.Load() {
		labelled(ctx, "write", func() {
			unit.Part = j.store.PutPart(made.Part)
			unit.Files, err = j.put(t.name, made.Files)
		})
	}
	return unit, err
}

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
