package kube

import (
	"context"
	"errors"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/facetgen/facet/internal/operation"
	"github.com/facetgen/facet/runtime/lifecycle"
	"github.com/facetgen/facet/runtime/resource"
)

// claimOn names a resource among all that the cluster's objects own, which kinds
// without tags have no other record of. The time of creation tells namesakes in
// two accounts apart.
func claimOn(live *lifecycle.Live, location string) string {
	return digest(location, resource.List(resource.String(live.ID), resource.Time(live.Created)))
}

// admit settles whether the object may take over the resource that spec.id, or the
// old controller, names. It may unless another object in the cluster has it.
func (r *reconciler) admit(ctx context.Context, o *object, engine *operation.Engine, location string) error {
	id := o.Inherited
	if id == "" && o.envelope.ID != o.Adopted && !o.isDeleted() {
		id = o.envelope.ID
	}
	if id == "" || o.Adopting != "" {
		return nil
	}
	adopted := o.Adopted
	if id == o.envelope.ID {
		adopted = id
	}
	ctx, cancel := context.WithTimeout(ctx, lookTimeout)
	defer cancel()
	live, err := engine.Get(ctx, id)
	switch {
	case errors.Is(err, lifecycle.ErrNotFound) && o.Inherited != "":
		o.Inherited, o.Adopted = "", adopted // it has gone, which is drift like any other
		return r.admit(ctx, o, engine, location)
	case errors.Is(err, lifecycle.ErrNotFound):
		return refuse("NotFound", "spec.id names %s, which does not exist; leave it out to create a resource", id)
	case err != nil:
		return err
	case o.State.ID == live.ID:
		o.Inherited, o.Adopted = "", adopted
		return nil
	case o.State.ID != "":
		return refuse("IDChanged", "this object has the resource %s, but spec.id names %s; remove spec.id, or adopt it with another object", o.State.ID, live.ID)
	}
	claim := claimOn(live, location)
	if err := r.reserve(ctx, o, live, claim); err != nil {
		return err
	}
	o.Adopting, o.Adopted, o.Claim = live.ID, adopted, claim
	o.announce(false, "Adopting", "Adopting "+live.ID+".")
	return nil
}

// reserve records a claim in memory, for the time until the cache shows it in a status.
func (r *reconciler) reserve(ctx context.Context, o *object, live *lifecycle.Live, claim string) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, search := range [][2]string{{byOwner, live.Owner}, {byClaim, claim}, {byOwner, r.reserved[claim]}} {
		holders, err := r.lookUp(ctx, search[0], search[1])
		if err != nil {
			return err
		}
		for _, holder := range holders {
			if holder.GetUID() != o.GetUID() {
				return refuse("Conflict", "%s belongs to %s", live.ID, describeHolder(o, &holder))
			}
		}
	}
	if r.reserved == nil {
		r.reserved = map[string]string{}
	}
	r.reserved[claim] = lifecycle.OwnerTag(o.owner())
	return nil
}

// describeHolder keeps one tenant's names from another.
func describeHolder(o *object, holder *unstructured.Unstructured) string {
	if holder.GetNamespace() != o.GetNamespace() {
		return "an object in another namespace"
	}
	return "the " + o.GetKind() + " " + holder.GetName()
}

func (r *reconciler) unreserve(o *object) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.reserved[o.Claim] == lifecycle.OwnerTag(o.owner()) {
		delete(r.reserved, o.Claim)
	}
}

// endAdoption follows the end of an operation that was allowed to take over. One
// that failed before it wrote leaves the object without a resource, so that deleting
// the object after a mistaken spec.id deletes nothing.
func (r *reconciler) endAdoption(o *object, out operation.Outcome) {
	tagged := out.Live != nil && out.Live.Owner == lifecycle.OwnerTag(o.owner())
	replacing := o.State.Creation != nil || len(o.State.Retire) > 0 || o.State.ID != "" && o.State.ID != o.Adopting
	if out.Done || tagged || replacing {
		o.Adopting, o.Inherited = "", ""
		return
	}
	r.unreserve(o)
	*o.checkpoint = checkpoint{Inherited: o.Inherited}
}
