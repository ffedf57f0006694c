package ctl

import (
	"context"
	"fmt"
	"slices"

	"github.com/facetgen/facet/runtime/ctl/internal/statefile"
	"github.com/facetgen/facet/runtime/internal/engine"
	"github.com/facetgen/facet/runtime/resource"
)

// needed lists the resources that a job refers to, as the state file keeps them.
func (j *job) needed() []string {
	needs := j.recordedNeeds
	for _, l := range j.links {
		if !l.IsSecret() {
			needs = appendNew(needs, l.String())
		}
	}
	return needs
}

// destroys reports whether a job that has a plan deletes something.
func (j *job) destroys() bool {
	return j.err == nil && j.plan != nil && (j.deletes() || j.op == engine.OpApply && j.plan.Destroys())
}

// refuseToStrand fails each job that would delete what another resource goes on using.
func (b *batch) refuseToStrand(jobs []*job) {
	if !slices.ContainsFunc(jobs, (*job).destroys) {
		return
	}
	byKey := map[statefile.Key]*job{}
	for _, j := range jobs {
		byKey[j.key()] = j
	}
	stays := map[string]string{} // by the owner key of what is used, why its user stays
	if b.state != nil {
		for _, entry := range b.state.Entries() {
			name, user := entry.Kind+"/"+entry.Name, byKey[entry.Key]
			for _, needed := range entry.Needs {
				if user == nil {
					stays[entry.Namespace+"/"+needed] = name + " is on record as using it; add that manifest with -f"
				} else if user.pruned && user.KeepOnDelete {
					stays[entry.Namespace+"/"+needed] = name + " uses it and keeps running; give this one terminationPolicy: DoNotTerminate too"
				}
			}
		}
	}
	for _, user := range jobs {
		for _, l := range user.links {
			if reason := user.staysWith(l); reason != "" {
				stays[l.target.Owner()] = user.label() + " uses it " + reason
			}
		}
	}
	for _, j := range jobs {
		if reason := stays[j.Owner()]; reason != "" && j.destroys() {
			j.err = codedError{codeInUse, fmt.Errorf("it would be deleted, but %s", reason)}
		}
	}
}

// staysWith says why a job's resource would not leave a link's target before that is deleted, or returns "".
func (j *job) staysWith(l link) string {
	switch {
	case l.target == nil, j.err != nil, j.plan == nil, j.plan.ID == "", !l.target.destroys():
		return ""
	case j.op == engine.OpDelete && (j.KeepOnDelete || j.ObserveOnly):
		return "and keeps running; give this one terminationPolicy: DoNotTerminate too"
	case j.op == engine.OpDelete, l.Path == nil:
		return ""
	case j.ObserveOnly, slices.ContainsFunc(j.IgnoreChanges, func(ignored resource.Path) bool { return ignored.Covers(l.Path) }):
		return fmt.Sprintf("and ignores changes to spec.%s; let it follow, or keep this one", l.Written)
	case l.target.plan.DeleteFirst && l.Field.Immutable && !l.target.Spec.HasUnknown():
		return cannotMove
	default:
		return ""
	}
}

const cannotMove = "and cannot move; give the new one another name, or delete both first"

// refuseToStrandOnceResolved judges a replacement that was planned with unknown values. Only now is it known
// whether the new resource needs the old one's name, so that the old one would go before its users have left it.
func (b *batch) refuseToStrandOnceResolved(ctx context.Context, j *job) error {
	stuck := slices.IndexFunc(j.neededBy, func(user *job) bool {
		return user.plan.ID != "" && slices.ContainsFunc(user.links, func(l link) bool { return l.target == j && l.Path != nil && l.Field.Immutable })
	})
	if !j.plan.DeleteFirst || stuck < 0 {
		return nil
	}
	planned, err := j.engine.Plan(ctx, b.requestFor(j))
	if err == nil && planned.DeleteFirst {
		return codedError{codeInUse, fmt.Errorf("it would be deleted, but %s uses it %s", j.neededBy[stuck].label(), cannotMove)}
	}
	return err
}

// leavesReplaced reports whether something is deleted once this job has moved away from it.
func (j *job) leavesReplaced() bool {
	return j.op == engine.OpApply && slices.ContainsFunc(j.needs, func(needed *job) bool { return len(needed.outcome.State.Retire) > 0 })
}
