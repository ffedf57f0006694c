package engine

import (
	"context"
	"fmt"

	"github.com/facetgen/facet/runtime/internal/ability"
	"github.com/facetgen/facet/runtime/lifecycle"
	"github.com/facetgen/facet/runtime/wait"
)

// Warnings returns whole sentences on what carrying out a request's plan would leave behind,
// or take from someone else.
func (e *Engine) Warnings(ctx context.Context, req Request, plan *lifecycle.Plan) []string {
	ctx = wait.WithClock(ctx, e.clock)
	warnings := e.warnOfForeignDeletions(ctx, req, plan)
	if warner, ok := ability.As[ability.DeletionWarner](e.driver); ok && plan.Destroys() && plan.Live != nil {
		return e.wordingFor(req, plan.Live).texts(append(warnings, warner.WarnOfDeletion(withDriversRaw(plan.Live), req.Spec)...))
	}
	if plan.Action != lifecycle.ActionCreate {
		return warnings
	}
	if warner, ok := ability.As[ability.CreationWarner](e.driver); ok && req.Record.Creation == nil && len(e.descriptor.Spec.Validate(req.Spec)) == 0 {
		warnings = append(warnings, e.wordingFor(req, nil).texts(warner.WarnOfCreation(ctx, req.Spec))...)
	}
	if req.Save == nil && !e.CanLocate(req.Spec) {
		warnings = append(warnings, "Only its id will find it again. Keep its record with --state, or set spec.id once it exists; "+
			"otherwise the next apply creates another, or finds its name taken.")
	}
	return warnings
}

// WarnOfAdoption returns whole sentences on the cloud's own tool, if that manages a resource.
func (e *Engine) WarnOfAdoption(live *lifecycle.Live) []string {
	warner, ok := ability.As[ability.AdoptionWarner](e.driver)
	if !ok {
		return nil
	}
	return warner.WarnOfAdoption(func(key string) string { return e.planner.Tags.Get(asReported(live).Spec, key) })
}

func (e *Engine) canFind() bool {
	if partial, ok := ability.As[ability.PartialFinder](e.driver); ok {
		return partial.CanFind()
	}
	_, searchable := ability.As[lifecycle.Finder](e.driver)
	return searchable
}

// warnOfForeignDeletions names each resource that a plan deletes although it has another owner or none. That
// happens when a manifest was copied with its id.
func (e *Engine) warnOfForeignDeletions(ctx context.Context, req Request, plan *lifecycle.Plan) []string {
	if !req.TakeOver || !e.RecordsOwner() {
		return nil
	}
	var doomed []*lifecycle.Live
	if plan.Action == lifecycle.ActionReplace || plan.Action == lifecycle.ActionDelete {
		doomed = append(doomed, plan.Live)
	}
	for _, id := range plan.Retire {
		live, _ := e.read(ctx, id) // nil after an error
		doomed = append(doomed, live)
	}
	var warnings []string
	why := "spec.id names it"
	if req.Adopts {
		why = "it is adopted"
	}
	for _, live := range doomed {
		switch {
		case live == nil || live.Owner == lifecycle.OwnerTag(req.Owner):
		case live.Owner == "":
			warnings = append(warnings, fmt.Sprintf("%s has no owner, and is deleted because %s.", live.ID, why))
			if whole, _ := e.read(ctx, live.ID); whole != nil { // a plan's copy has lost the cloud's own tags
				warnings = append(warnings, e.WarnOfAdoption(whole)...)
			}
		default:
			warnings = append(warnings, fmt.Sprintf("%s belongs to %s, and is deleted because %s.", live.ID, live.Owner, why))
		}
	}
	return warnings
}

// WarnOfNamesakes returns, for each request that creates, whole sentences on the owner's
// namesakes in other scopes. They are never retired, since one manifest may serve two scopes on
// purpose. The requests share one search, and a caller that may not look gets no warning.
func (e *Engine) WarnOfNamesakes(ctx context.Context, reqs []Request) [][]string {
	warnings := make([][]string, len(reqs))
	searcher, ok := ability.As[ability.WideSearcher](e.driver)
	if !ok {
		return warnings
	}
	creations := make([]lifecycle.CreateRequest, len(reqs))
	for i, req := range reqs {
		creations[i] = lifecycle.CreateRequest{Spec: e.normalize(req).Spec, Owner: lifecycle.OwnerTag(req.Owner)}
	}
	for i, ids := range searcher.OwnedElsewhere(wait.WithClock(ctx, e.clock), creations) {
		for _, id := range ids {
			warnings[i] = append(warnings[i], id+" has the same owner, and keeps running. To move it instead, set spec.id to it.")
		}
	}
	return warnings
}
