package pulumi

import (
	"context"
	"errors"
	"fmt"
	"time"

	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"github.com/facetgen/facet/internal/operation"
	"github.com/facetgen/facet/runtime/lifecycle"
	"github.com/facetgen/facet/runtime/resource"
)

const claimTimeout = 30 * time.Second

// creatingOwner owns a resource that Pulumi does not know of yet.
//
// The engine sends the same Create after a crash as for `up --replace`, with no
// old id, yet the first must find the earlier resource and the second must not.
// So a resource is made under this owner, and passes to the URN as it is reported.
func creatingOwner(urn string) string { return urn + "#creating" }

// creation is a resource that Create has reported.
type creation struct{ urn, id string }

func (s *server) Create(call context.Context, req *rpc.CreateRequest) (*rpc.CreateResponse, error) {
	urn := req.GetUrn()
	engine, err := s.engine(urn)
	if err != nil {
		return nil, err
	}
	d := engine.Descriptor()
	spec := canonical(d.Spec, fromWire(req.GetProperties()))
	if req.GetPreview() {
		return &rpc.CreateResponse{Properties: outputsOf(d, foreseen(d, spec), spec)}, nil
	}

	// An apply also mends or replaces what a crashed run made from other inputs.
	outcome, err := s.run(call, engine, urn, req.GetTimeout(), operation.Request{
		Op: operation.OpApply, Owner: creatingOwner(urn), Spec: spec, Wait: operation.WaitIfAsked,
	})
	if conflict, ok := errors.AsType[*lifecycle.ConflictError](err); ok {
		return nil, failure(explainConflict(d, urn, conflict))
	}
	id, live := outcome.State.ID, outcome.Live
	if id == "" {
		return nil, failure(err)
	}
	made := outcome.Plan != nil && outcome.Plan.ID != id
	if claimed := s.claim(call, engine, urn, id); !claimed || !made {
		s.maybeOld.Store(creation{urn, id}, true)
	}
	if live == nil {
		live = &lifecycle.Live{Spec: spec}
	}
	outputs := outputsOf(d, live, spec)
	if err != nil {
		return nil, partialFailure(id, outputs, err)
	}
	return &rpc.CreateResponse{Id: id, Properties: outputs}, nil
}

// claim passes a new resource to its URN. It runs after an interruption too, but
// not once the engine has hung up, since then the stack will not hear of the id.
func (s *server) claim(call context.Context, engine *operation.Engine, urn, id string) (claimed bool) {
	if call.Err() != nil {
		return false
	}
	outcome, err := engine.Run(call, operation.Request{
		Op: operation.OpClaim, Owner: urn, ID: id, TakeOver: true, Wait: operation.WaitNever, Timeout: claimTimeout,
	})
	if err != nil {
		s.host.warn(call, urn, fmt.Sprintf("%v; the next update will record the owner", err))
	}
	return err == nil && outcome.Live != nil && outcome.Live.Owner == lifecycle.OwnerTag(urn)
}

// foreseen is a resource as a preview knows it: all that spec leaves out is unknown.
func foreseen(d *resource.Descriptor, spec resource.Value) *lifecycle.Live {
	live := &lifecycle.Live{Spec: spec}
	for _, field := range d.Spec.Fields {
		if !spec.Get(field.Name).IsSet() {
			live.Spec = live.Spec.With(field.Name, resource.Unknown())
		}
	}
	for _, field := range d.Outputs.Fields {
		live.Outputs = live.Outputs.With(field.Name, resource.Unknown())
	}
	return live
}

func explainConflict(d *resource.Descriptor, urn string, conflict *lifecycle.ConflictError) error {
	_, name := parseURN(urn)
	adopt := fmt.Sprintf("to take it over, run `pulumi import %s %s %s`", d.Token, name, conflict.ID)
	if conflict.Owner == lifecycle.OwnerTag(urn) {
		return fmt.Errorf("%s already exists, and this resource made it. To replace it under the same name, "+
			"set the resource option deleteBeforeReplace; %s", conflict.ID, adopt)
	}
	return fmt.Errorf("%w; %s", conflict, adopt)
}
