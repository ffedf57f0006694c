package terraform

import (
	"fmt"
	"slices"
	"sync"

	"github.com/facetgen/facet/runtime/internal/engine"
	"github.com/facetgen/facet/runtime/lifecycle"
	"github.com/facetgen/facet/runtime/resource"
)

// Under -replace, or for a tainted resource, Terraform shows no warning of the plan for the successor, and
// applies a creation and a deletion without saying that they belong together. The provider therefore
// pairs them up by itself, in order to warn of the values that were lost.

// change is a creation or a deletion of this run.
type change struct {
	isCreation bool
	// spec is unset in a deletion.
	spec    resource.Value
	private private
}

// unpaired holds, by the name of their kind, the changes whose other half has not been seen.
type unpaired struct {
	mu     sync.Mutex
	byKind map[string][]change
}

// pairUp warns of what a replacement has lost if the change completes one, and otherwise remembers it.
func (a *applying) pairUp(latest change) {
	a.unpaired.mu.Lock()
	defer a.unpaired.mu.Unlock()
	if a.unpaired.byKind == nil {
		a.unpaired.byKind = map[string][]change{}
	}
	waiting := a.unpaired.byKind[a.Name]
	for i, earlier := range waiting {
		creation, deletion := latest, earlier
		if earlier.isCreation {
			creation, deletion = earlier, latest
		}
		if earlier.isCreation != latest.isCreation && a.mayReplace(creation.spec, deletion.private) {
			a.unpaired.byKind[a.Name] = slices.Delete(waiting, i, i+1)
			a.warnOfLosses(creation, deletion.private)
			return
		}
	}
	a.unpaired.byKind[a.Name] = append(waiting, latest)
}

// mayReplace reports whether a spec could have been applied to the old resource in place. Any other
// spec is unrelated to it, or has forced a replacement whose plan has listed the losses.
func (a *applying) mayReplace(spec resource.Value, old private) bool {
	if name := a.engine.Name(spec); name != "" && name != old.Record.ID {
		return false
	}
	planned, err := a.engine.Diff(old.request(engine.OpUpdate, spec), old.stored())
	return err == nil && planned.Action != lifecycle.ActionReplace
}

func (a *applying) warnOfLosses(creation change, old private) {
	req := old.request(engine.OpUpdate, creation.spec)
	req.Replaces = old.Record.ID
	planned, err := a.engine.Diff(req, old.stored())
	if err != nil {
		return // a missing warning must not fail an apply that has succeeded
	}
	for _, lost := range planned.Lost {
		if !creation.private.Live.At(lost.Path).Equal(lost.Old) {
			a.warn(fmt.Sprintf("If the new %s replaces the deleted %s, it has lost %s, which was %s. To get that back, put it in the configuration.",
				creation.private.Record.ID, old.Record.ID, a.Spec.ExportPath(resource.Terraform, lost.Path), lost.Old))
		}
	}
}
