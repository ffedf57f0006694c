package terraform

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/facetgen/facet/internal/tfshape"
	"github.com/facetgen/facet/runtime/internal/engine"
	"github.com/facetgen/facet/runtime/lifecycle"
	"github.com/facetgen/facet/runtime/resource"
)

// applying is one call of ApplyResourceChange.
type applying struct {
	*kind
	report
	engine         *engine.Engine
	private        private
	prior, planned object
	// state is what Terraform is to store, after a failure too.
	state object
	spec  resource.Value
	// unchanged lists what an update must not write.
	unchanged []resource.Path
	deleted   *sync.Map
	unpaired  *unpaired
}

// deletion names a resource that has been deleted.
type deletion struct{ kind, id string }

func (p *provider) ApplyResourceChange(ctx context.Context, req *tfprotov6.ApplyResourceChangeRequest) (*tfprotov6.ApplyResourceChangeResponse, error) {
	ctx, done := p.interruptible(ctx)
	defer done()
	a := applying{deleted: &p.deleted, unpaired: &p.unpaired}
	if err := a.prepare(p, req); a.fail(err) {
		return &tfprotov6.ApplyResourceChangeResponse{NewState: req.PriorState, Private: req.PlannedPrivate, Diagnostics: a.report}, nil
	}
	switch {
	case a.planned == nil:
		a.fail(a.delete(ctx))
	case a.prior == nil:
		a.fail(a.create(ctx))
	default:
		a.fail(a.update(ctx))
	}
	state, err := a.state.pack(a.stateType)
	a.fail(err)
	return &tfprotov6.ApplyResourceChangeResponse{NewState: state, Private: a.private.marshal(), Diagnostics: a.report}, nil
}

func (a *applying) prepare(p *provider, req *tfprotov6.ApplyResourceChangeRequest) (err error) {
	if a.kind, err = p.kind(req.TypeName); err != nil {
		return err
	}
	if a.engine, err = p.engineOf(a.kind); err != nil {
		return err
	}
	if a.prior, err = unpack(req.PriorState, a.stateType); err != nil {
		return err
	}
	if a.planned, err = unpack(req.PlannedState, a.stateType); err != nil {
		return err
	}
	config, err := unpack(req.Config, a.stateType)
	if err != nil {
		return err
	}
	// The plan may hold imported values that the configuration leaves to the cloud.
	a.spec = a.decode(a.shape.Spec, config)
	if a.prior == nil {
		return nil
	}
	kept, err := a.privateOf(req.PlannedPrivate, a.prior)
	if planned := kept.Update; planned != nil {
		a.spec = withWriteOnly(a.shape.Spec, planned.Spec, a.spec)
		for _, name := range planned.Unchanged {
			a.unchanged = append(a.unchanged, resource.PathOf(name))
		}
	}
	kept.Update = nil
	a.private = kept
	return err
}

func (a *applying) run(ctx context.Context, req engine.Request, timeouts object, phase string) (engine.Outcome, error) {
	var err error
	if req.Timeout, err = a.timeout(timeouts, phase); err != nil {
		return engine.Outcome{}, err
	}
	outcome, err := a.engine.Run(ctx, req)
	a.private.Record = outcome.State.Record
	if outcome.Live != nil {
		a.private.Live = outcome.Live.Spec
	}
	for _, warning := range outcome.Warnings {
		if outcome.Plan == nil || req.Op != engine.OpUpdate || !slices.Contains(outcome.Plan.Warnings, warning) { // the plan has shown those
			a.warn(warning)
		}
	}
	return outcome, err
}

// ownerKey is the user's, or else one that is made up once.
func (a *applying) ownerKey() string {
	a.private.Owner = cmp.Or(a.private.Owner, "terraform/"+rand.Text())
	return cmp.Or(as[string](a.planned[a.shape.Owner]), a.private.Owner)
}

// create gives a resource the user's owner key only at the end. A run that was killed has left one
// under the provisional key, which is taken up; the resource that this one replaces is never mistaken for it.
func (a *applying) create(ctx context.Context) error {
	req := engine.Request{Op: engine.OpApply, Owner: a.ownerKey(), Spec: a.spec, Naming: resource.Terraform, Alone: true}
	if req.Owner != a.private.Owner {
		req.Owner += "#creating"
	}
	req.Record.Carried = a.carriedValues()
	outcome, err := a.run(ctx, req, a.planned, "create")
	if conflict, ok := errors.AsType[*lifecycle.ConflictError](err); ok {
		return fmt.Errorf("%s already exists\nIf the plan shows it as replaced or deposed, do not import it: see \"Replacements\" in Facet's page on Terraform. "+
			"Otherwise import it, or choose another name", conflict.ID)
	}
	if outcome.State.ID == "" {
		return cmp.Or(err, errors.New("nothing was created"))
	}
	if a.engine.HasFailedByItself(ctx, a.spec, outcome, err) && a.withdraw(ctx) {
		return err
	}
	if req.Owner != a.ownerKey() {
		err = errors.Join(err, a.claim(ctx))
	}
	a.state = a.completed(outcome)
	a.pairUp(change{isCreation: true, spec: a.spec, private: a.private})
	return err
}

// carriedValues returns what the configuration leaves to the cloud, as the last holder of the name had it.
// Terraform does not say which resource a creation replaces.
func (a *applying) carriedValues() resource.Value {
	stored, _ := a.deleted.Load(deletion{a.Name, a.engine.Name(a.spec)})
	old, found := stored.(private)
	if !found {
		return resource.Value{}
	}
	return a.engine.CarriedValues(engine.Request{Spec: a.spec, Record: old.Record}, old.stored())
}

// withdraw deletes a new resource that has failed for good, and reports whether it did. Terraform would replace
// it anyway. Under create_before_destroy it would also set the healthy predecessor aside, with no way back.
func (a *applying) withdraw(ctx context.Context) bool {
	req := a.private.request(engine.OpDelete, a.engine.DiscardSpec(a.spec))
	req.Wait = engine.WaitAlways
	if _, err := a.engine.Run(ctx, req); a.fail(err) {
		return false
	}
	a.warn(req.ID + " has failed, so it was deleted again.")
	return true
}

func (a *applying) claim(ctx context.Context) error {
	const patience = 30 * time.Second
	req := a.private.request(engine.OpClaim, a.spec)
	req.Owner, req.TakeOver, req.Wait, req.Timeout = a.ownerKey(), true, engine.WaitNever, patience
	_, err := a.engine.Run(context.WithoutCancel(ctx), req) // after an interrupt too, since Terraform stores the resource
	return err
}

func (a *applying) update(ctx context.Context) error {
	req := a.private.request(engine.OpUpdate, a.spec)
	req.Previous, req.Ignore = a.unreadOf(a.private, a.prior), a.unchanged
	// The state holds the id, so the resource is its own even after an import or a move.
	req.Owner, req.TakeOver = a.ownerKey(), true
	outcome, err := a.run(ctx, req, a.planned, "update")
	if err == nil {
		a.state = a.completed(outcome)
		return nil
	}
	a.state = a.prior
	a.state[a.shape.Pending] = textValue(a.private.Record.Unfinished())
	if _, drifted := errors.AsType[*lifecycle.ReplaceError](err); drifted || errors.Is(err, lifecycle.ErrNotFound) {
		return fmt.Errorf("%w\nIt has changed since the plan was made; plan again", err)
	}
	return err
}

// completed returns the planned state with its unknown values filled in. Terraform refuses any other
// difference from the plan, so the cloud's own spellings stay out of it.
func (a *applying) completed(outcome engine.Outcome) object {
	state, read := maps.Clone(a.planned), a.outputsOf(outcome.Live)
	read[tfshape.ID], read[a.shape.Pending] = textValue(outcome.State.ID), null(tftypes.String)
	for name, v := range read {
		if !state[name].IsFullyKnown() {
			state[name] = v
		}
	}
	return state
}

func (a *applying) delete(ctx context.Context) error {
	// What the resource depends on is deleted next, so it must be gone by then.
	req := a.private.request(engine.OpDelete, a.decode(a.shape.Spec, a.prior))
	req.Wait = engine.WaitAlways
	if as[string](a.prior[a.shape.Owner]) == "" && a.private.Record.Tagged {
		req.Owner = a.private.Owner // so that one which an import has taken since is spared
	}
	old := a.private
	outcome, err := a.run(ctx, req, a.prior, "delete")
	if outcome.Plan != nil && outcome.Plan.Live != nil {
		old.Live = outcome.Plan.Live.Spec
		a.deleted.Store(deletion{a.Name, outcome.Plan.ID}, old)
		if err == nil {
			a.pairUp(change{private: old})
		}
		a.warn(a.engine.Warnings(ctx, req, outcome.Plan)...)
	}
	if conflict, ok := errors.AsType[*lifecycle.ConflictError](err); ok && conflict.Owner != "" {
		a.warn(conflict.ID + " has been taken over by " + conflict.Owner + ", so it is left alone and forgotten.")
		return nil
	} else if err != nil {
		a.state = a.prior
	}
	return err
}
