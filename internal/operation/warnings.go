package operation

import (
	"context"
	"fmt"
	"slices"

	"github.com/facetgen/facet/runtime/lifecycle"
	"github.com/facetgen/facet/runtime/wait"
)

// Warnings returns whole sentences on what carrying out a request's plan would leave behind.
func (e *Engine) Warnings(ctx context.Context, req Request, plan *lifecycle.Plan) []string {
	if warner, ok := As[DeletionWarner](e.driver); ok && plan.Destroys() && plan.Live != nil {
		return warner.WarnOfDeletion(WithDriversRaw(plan.Live), req.Spec)
	}
	if plan.Action != lifecycle.ActionCreate {
		return nil
	}
	var warnings []string
	for _, id := range e.ownedElsewhere(wait.WithClock(ctx, e.clock), req) {
		warnings = append(warnings, fmt.Sprintf("%s has the same owner, and keeps running. To move it instead, set spec.id to it.", id))
	}
	return warnings
}

// ownedElsewhere finds the owner's namesakes in other scopes. They are never retired, since one
// manifest may serve two scopes on purpose. A caller that may not look gets none.
func (e *Engine) ownedElsewhere(ctx context.Context, req Request) []string {
	searcher, ok := As[WideSearcher](e.driver)
	if !ok {
		return nil
	}
	ids, err := searcher.NamesakesElsewhere(ctx, e.normalize(req).Spec)
	if err != nil {
		return nil
	}
	return slices.DeleteFunc(ids, func(id string) bool {
		live, _ := e.read(ctx, id) // nil after an error
		return !isAlive(live) || live.Owner != lifecycle.OwnerTag(req.Owner)
	})
}
