package ctl

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/facetgen/facet/runtime/ctl/internal/statefile"
	"github.com/facetgen/facet/runtime/internal/engine"
	"github.com/facetgen/facet/runtime/internal/record"
	"github.com/facetgen/facet/runtime/internal/refs"
	"github.com/facetgen/facet/runtime/lifecycle"
	"github.com/facetgen/facet/runtime/resource"
)

// resolve returns a job's spec with a value for each link. Secrets have theirs already.
func (j *job) resolve(valueOf func(link) (resource.Value, error)) (resource.Value, error) {
	links := make([]refs.Link, len(j.links))
	for i, l := range j.links {
		links[i] = l.Link
	}
	return refs.Resolve(j.declared, links, func(i int) (resource.Value, error) {
		l := j.links[i]
		if l.IsSecret() {
			return l.secret, nil
		}
		return valueOf(l)
	})
}

// outsider finds a resource that has no manifest among the files, by its record or its owner. It looks once for each.
func (b *batch) outsider(ctx context.Context, key statefile.Key) (*lifecycle.Live, error) {
	once, _ := b.outsiders.LoadOrStore(key, sync.OnceValues(func() (*lifecycle.Live, error) {
		eng, err := b.session.Engine(key.Kind)
		if err != nil {
			return nil, err
		}
		other := &job{}
		other.Descriptor, other.Namespace, other.Name = eng.Descriptor(), key.Namespace, key.Name
		req := b.request(other.label())
		if req.Owner, req.Scan = other.Owner(), true; b.state != nil {
			req.Record = b.state.Record(key)
		}
		live, err := eng.LocateOnly(ctx, req)
		if errors.Is(err, lifecycle.ErrNotFound) {
			return nil, codedError{codeNoTarget, fmt.Errorf("%s is not in the files, not on record and not found by its owner; add its manifest with -f", other.label())}
		} else if err != nil {
			return nil, fmt.Errorf("looking for %s: %w", other.label(), err)
		}
		return live, nil
	}))
	find, _ := once.(func() (*lifecycle.Live, error))
	return find()
}

// resolveWith takes valueOf for the links within the files, and looks the others up.
func (b *batch) resolveWith(ctx context.Context, j *job, valueOf func(link) (resource.Value, error)) (resource.Value, error) {
	return j.resolve(func(l link) (resource.Value, error) {
		if l.target != nil {
			return valueOf(l)
		}
		live, err := b.outsider(ctx, l.key(j.Namespace))
		if err != nil {
			return resource.Value{}, err
		}
		return l.ValueIn(live)
	})
}

// achieved is the link's value once its target's job has succeeded.
func (l link) achieved() (resource.Value, error) {
	if l.target.outcome.Live == nil {
		return resource.Value{}, fmt.Errorf("%s: %w", l, lifecycle.ErrNotFound)
	}
	return l.ValueIn(l.target.outcome.Live)
}

// present is the link's value before anything is written. It is unknown if there is none yet.
func (l link) present() (resource.Value, error) {
	if l.target.plan.Live == nil {
		return resource.Unknown(), nil
	}
	value, err := l.ValueIn(l.target.plan.Live)
	if errors.Is(err, refs.ErrNoValue) && (l.target.changes() || l.target.record.Unfinished() != "") {
		return resource.Unknown(), nil
	}
	return value, err
}

// foreseen is the value that the link is expected to have once its target's plan is carried out.
// A wrong guess misleads only the plan: the link is resolved again before the write.
func (l link) foreseen() (resource.Value, error) {
	planned, output := l.target.plan, l.Target.Output
	if planned.Action == lifecycle.ActionNone {
		return l.present()
	}
	if output != nil && l.target.Spec.At(output).IsSet() {
		return l.ValueIn(&lifecycle.Live{Spec: l.target.Spec})
	}
	if planned.Action != lifecycle.ActionUpdate {
		return resource.Unknown(), nil
	}
	value, err := l.present()
	if err != nil || output == nil || l.Target.Descriptor.Outputs.Field(output[0].Key) == nil {
		return value, err
	}
	// A mere guess must not show a replacement.
	if isGuess := planned.Revises == nil; isGuess && l.Field.Immutable || !l.target.engine.MayChange(planned, output[0].Key, value) {
		return value, nil
	}
	return resource.Unknown(), nil
}

// planLinked plans a job whose spec has references, after the jobs that they lead to.
func (b *batch) planLinked(ctx context.Context, j *job) (*lifecycle.Plan, error) {
	if j.op == engine.OpDelete {
		return b.planLinkedDeletion(ctx, j)
	}
	foreseen, err := b.resolveWith(ctx, j, link.foreseen)
	if err != nil {
		return nil, err
	}
	resolvePresent := sync.OnceValues(func() (resource.Value, error) { return b.resolveWith(ctx, j, link.present) })
	if err := b.findBeforeMove(ctx, j, resolvePresent, foreseen); err != nil {
		return nil, err
	}
	if j.Spec = foreseen; !foreseen.HasUnknown() {
		return b.planAsItIs(ctx, j)
	}
	present, err := resolvePresent()
	if err == nil && j.ObserveOnly {
		j.Spec = engine.WithoutUnknown(present)
		return b.observe(ctx, j)
	} else if err == nil {
		err = b.seekAdoption(ctx, j, present)
	}
	if err != nil {
		return nil, err
	}
	req := b.requestFor(j)
	req.Spec = present
	return j.engine.PlanWithUnknowns(ctx, req, foreseen, b.replace)
}

// findBeforeMove gives a job without a record the resource that its references lead to now, if they
// are about to lead elsewhere, as when its cluster gets another name.
func (b *batch) findBeforeMove(ctx context.Context, j *job, resolvePresent func() (resource.Value, error), foreseen resource.Value) error {
	if j.record.MayHaveResource() || j.ID != "" || !slices.ContainsFunc(j.needs, (*job).destroys) {
		return nil
	}
	req := b.requestFor(j)
	present, err := resolvePresent()
	if req.Spec = present; err != nil || present.HasUnknown() || j.engine.Name(present) == j.engine.Name(foreseen) {
		return err
	}
	live, err := j.engine.LocateOnly(ctx, req)
	if _, foreign := errors.AsType[*lifecycle.ConflictError](err); foreign || errors.Is(err, lifecycle.ErrNotFound) {
		return nil
	} else if err == nil {
		j.record = record.Of(live.ID)
	}
	return err
}

// planLinkedDeletion resolves only what it takes to find the resource.
func (b *batch) planLinkedDeletion(ctx context.Context, j *job) (*lifecycle.Plan, error) {
	isKnown, lacksParent := j.record.MayHaveResource() || j.ID != "", false
	spec, err := j.resolve(func(l link) (value resource.Value, err error) {
		if l.target != nil && l.target.plan.Live != nil {
			if value, err = l.ValueIn(l.target.plan.Live); err == nil {
				return value, nil
			}
		}
		switch recorded := lastSpec(j).At(l.Path); {
		case recorded.IsSet() && !l.Field.Sensitive:
			return recorded, nil
		case isKnown || l.Path == nil || !j.engine.LocatesBy(j.declared, l.Path):
			return resource.Unknown(), nil
		case l.target != nil:
			lacksParent = true
			return resource.Unknown(), err
		}
		live, err := b.outsider(ctx, l.key(j.Namespace))
		if err != nil {
			return value, err
		}
		return l.ValueIn(live)
	})
	if err != nil {
		return nil, err
	}
	if j.Spec = engine.WithoutUnknown(spec); lacksParent {
		return &lifecycle.Plan{Action: lifecycle.ActionNone}, nil
	}
	return b.planAsItIs(ctx, j)
}

// resolveAchieved gives a job the spec to carry out, once the jobs that it refers to have succeeded.
func (b *batch) resolveAchieved(ctx context.Context, j *job) error {
	if len(j.links) == 0 || j.op == engine.OpDelete {
		return nil
	}
	spec, err := b.resolveWith(ctx, j, link.achieved)
	if err == nil {
		j.Spec = spec
	}
	return err
}

// printUnknown says what each value that a plan does not know yet waits for.
func printUnknown(p *printer, j *job) {
	for _, l := range j.links {
		if j.op == engine.OpApply && j.Spec.At(l.Path).IsUnknown() {
			p.linef("    ? %s is known once %s is applied", j.Descriptor.Spec.ExportPath(resource.Kubeform, l.Path), l)
		}
	}
}
