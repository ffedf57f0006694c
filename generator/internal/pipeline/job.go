package pipeline

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"maps"
	"runtime/pprof"
	"slices"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/facetgen/facet/generator/internal/loader"
	"github.com/facetgen/facet/generator/internal/model"
	"github.com/facetgen/facet/generator/internal/model/names"
	"github.com/facetgen/facet/generator/internal/parallel"
	"github.com/facetgen/facet/generator/internal/pipeline/cache"
	"github.com/facetgen/facet/generator/internal/pipeline/config"
	"github.com/facetgen/facet/generator/internal/pipeline/output"
	"github.com/facetgen/facet/generator/internal/target"
	"github.com/facetgen/facet/internal/diag"
)

// namedTarget is made on first use, which a run with nothing to do never gets to.
type namedTarget struct {
	name string
	get  func() (target.Target, error)
}

// jobRun holds the state of one job while it runs.
type jobRun struct {
	config.Job
	force   bool
	schema  *loader.Schema
	entries []*loader.Entry // sorted by name
	targets []namedTarget

	inputs cache.Digest
	store  *cache.Store
	cached *cache.Index // read-only

	transaction *output.Transaction
	// failed stops the staging. The work goes on, so that all errors are reported.
	failed atomic.Bool
	parsed atomic.Int64
	// cacheIsStale is set once the run knows something that the cache does not.
	cacheIsStale atomic.Bool
	// repeated holds the targets' warnings that came from the cache.
	repeated diag.List
}

// outcome is the result of generating one resource.
type outcome struct {
	*cache.Resource // nil when it has errors
	errors          diag.List
	claims          *names.Claims // nil when the cache answered
}

func (j *jobRun) generate(ctx context.Context, transaction *output.Transaction, reportProgress func()) (diag.List, error) {
	j.begin(transaction)
	j.cached = j.store.Load(j.inputs)

	outcomes := make([]outcome, len(j.entries))
	order := largestFirst(j.entries)
	err := parallel.Each(ctx, len(order), func(turn int) (err error) {
		defer reportProgress()
		i := order[turn]
		outcomes[i], err = j.resource(ctx, j.entries[i])
		return err
	})
	if err != nil {
		return nil, err
	}
	index := j.keepUnselected()
	var diags diag.List
	var sharedRules []string
	for i, o := range outcomes {
		if diags = append(diags, o.errors...); o.Resource == nil {
			continue
		}
		index.Resources[j.entries[i].Digest] = o.Resource
		diags, sharedRules = append(diags, o.Diagnostics...), append(sharedRules, o.SharedRules...)
		for _, t := range j.targets {
			warnings := o.Units[t.name].Diagnostics
			if diags = append(diags, warnings...); o.claims == nil {
				j.repeated = append(j.repeated, warnings...)
			}
		}
	}
	clashes, err := j.checkNames(outcomes, index)
	if diags = append(diags, clashes...); err != nil || diags.HasErrors() || j.failed.Load() {
		return diags, err
	}
	if len(j.entries) == len(j.schema.Entries) {
		diags = append(diags, j.schema.UnusedRules(sharedRules)...)
	}
	found, err := j.providers(ctx, outcomes, index)
	if diags = append(diags, found...); err == nil && j.cacheIsStale.Load() && !diags.HasErrors() {
		j.store.Save(index)
	}
	if err != nil || diags.HasErrors() {
		return diags, err
	}
	found, err = j.plugins(ctx, outcomes)
	return append(diags, found...), err
}

// largestFirst orders the work so that no core is left with a large resource at the end.
func largestFirst(entries []*loader.Entry) []int {
	order := make([]int, len(entries))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return entries[b].Size() - entries[a].Size() })
	return order
}

// checkNames looks for clashes between the resources, unless these same ones have passed before.
func (j *jobRun) checkNames(outcomes []outcome, index *cache.Index) (diag.List, error) {
	hash := sha256.New()
	for _, entry := range j.entries {
		hash.Write(entry.Digest[:])
	}
	if index.Checked, index.Claims = cache.Digest(hash.Sum(nil)), j.cached.Claims; index.Checked == j.cached.Checked {
		return nil, nil
	}
	j.cacheIsStale.Store(true)
	byDigest, err := j.cached.DecodeClaims()
	if err != nil {
		return nil, err
	}
	var claims []names.Claims
	for i, o := range outcomes {
		if o.claims != nil {
			byDigest[j.entries[i].Digest] = *o.claims
		}
		if o.Resource != nil {
			claims = append(claims, byDigest[j.entries[i].Digest])
		}
	}
	var encoding errgroup.Group
	encoding.Go(func() error { return index.EncodeClaims(byDigest) })
	return names.Check(claims), encoding.Wait()
}

// providers brings the provider-wide files up to date.
func (j *jobRun) providers(ctx context.Context, resources []outcome, index *cache.Index) (diag.List, error) {
	hash := sha256.New()
	for _, r := range resources {
		fmt.Fprintln(hash, r.Names)
	}
	allNames := hash.Sum(nil)
	units := make([]*cache.Unit, len(j.targets))
	err := parallel.Each(ctx, len(j.targets), func(i int) (err error) {
		units[i], err = j.provider(ctx, j.targets[i], resources, allNames)
		return err
	})
	if err != nil {
		return nil, err
	}
	var diags diag.List
	for i, unit := range units {
		index.Providers[j.targets[i].name] = unit
		diags = append(diags, unit.Diagnostics...)
	}
	return diags, nil
}

// keepUnselected keeps what is known of the resources and targets that this run leaves out.
func (j *jobRun) keepUnselected() *cache.Index {
	index := cache.NewIndex(j.inputs)
	maps.Copy(index.Providers, j.cached.Providers)
	for _, entry := range j.schema.Entries {
		if r := j.cached.Resources[entry.Digest]; r != nil {
			index.Resources[entry.Digest] = r
		}
	}
	return index
}

// resource brings one resource's files up to date.
func (j *jobRun) resource(ctx context.Context, entry *loader.Entry) (outcome, error) {
	known := j.cached.Resources[entry.Digest]
	var missing []namedTarget
	for _, t := range j.targets {
		if known == nil || !j.keep(t.name, known.Units[t.name]) {
			missing = append(missing, t)
		}
	}
	if known != nil && len(missing) == 0 {
		return outcome{Resource: known}, nil
	}
	j.parsed.Add(1)
	var r *model.Resource
	var diags diag.List
	labelled(ctx, "load", func() { r, diags = j.schema.Load(entry) })
	if diags.HasErrors() {
		j.failed.Store(true)
		return outcome{errors: diags}, nil
	}
	result := &cache.Resource{Names: r.Names, SharedRules: loader.SharedRules(r), Diagnostics: diags, Units: map[string]*cache.Unit{}}
	if known != nil {
		maps.Copy(result.Units, known.Units)
	}
	for _, t := range missing {
		unit, err := j.unit(ctx, t, func(t target.Target) (target.Unit, error) { return t.Resource(r) })
		if err != nil {
			return outcome{}, fmt.Errorf("%s: %w", r.Name, err)
		}
		result.Units[t.name] = unit
	}
	return outcome{Resource: result, claims: new(names.ClaimsOf(r))}, nil
}

func (j *jobRun) provider(ctx context.Context, t namedTarget, resources []outcome, allNames []byte) (*cache.Unit, error) {
	key := slices.Clone(allNames)
	for _, r := range resources {
		key = binary.BigEndian.AppendUint64(key, uint64(r.Units[t.name].Part.Sum))
	}
	digest := sha256.Sum256(key)
	if known := j.cached.Providers[t.name]; known != nil && known.Parts == digest && j.keep(t.name, known) {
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
	j.cacheIsStale.Store(true)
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
