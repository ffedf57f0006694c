package ctl

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/facetgen/facet/runtime/internal/engine"
	"github.com/facetgen/facet/runtime/internal/record"
	"github.com/facetgen/facet/runtime/lifecycle"
)

func (r *run) planCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "plan -f FILE", Short: "Show what apply would change"}
	b := r.batchCommand(cmd)
	b.changeFlags(cmd)
	b.pruneFlag(cmd)
	check := cmd.Flags().Bool("check", false, "exit with 1 if there is a change")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		jobs, err := b.prepare(cmd.Context(), engine.OpApply, args)
		if err != nil {
			return err
		}
		if r.format != formatJSON {
			b.printPlans(r.out, jobs)
		}
		if err := b.printResults(jobs, nil); err != nil {
			return err
		}
		if *check && slices.ContainsFunc(jobs, (*job).changes) {
			return errReported
		}
		return nil
	}
	return cmd
}

func (r *run) applyCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "apply -f FILE", Short: "Create or change resources to match manifests, and wait until they are steady"}
	b := r.batchCommand(cmd)
	b.changeFlags(cmd)
	b.executes(cmd, engine.OpApply)
	return cmd
}

func (r *run) deleteCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "delete -f FILE", Short: "Delete the resources of manifests, last first, and wait until they are gone"}
	r.batchCommand(cmd).executes(cmd, engine.OpDelete)
	return cmd
}

func (b *batch) executes(cmd *cobra.Command, op engine.Op) {
	b.writes = true
	b.waitFlags(cmd)
	b.pruneFlag(cmd)
	cmd.Flags().BoolVarP(&b.yes, "yes", "y", false, "delete and replace without asking")
	cmd.Flags().IntVar(&b.parallel, "parallel", 1, "work on this many resources at once")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if b.parallel < 1 {
			return usagef("--parallel must be at least 1")
		}
		defer b.closeState()
		jobs, err := b.prepare(cmd.Context(), op, args)
		if err != nil {
			return err
		}
		b.printPlans(b.err, jobs)
		if err := b.confirmLosses(jobs); err != nil {
			return errors.Join(err, b.printResults(jobs, err))
		}
		b.executeAll(cmd.Context(), jobs)
		if slices.ContainsFunc(jobs, (*job).failed) {
			err = errReported
		}
		return errors.Join(b.printResults(jobs, nil), err)
	}
}

func (b *batch) printPlans(p *printer, jobs []*job) {
	p.colorf(bold, "%s", scopeOf(jobs))
	for _, j := range jobs {
		b.printPlan(p, j)
	}
	p.colorf(bold, "%s", summary(jobs))
}

// confirmLosses asks before a deletion or a replacement. An update that ends what runs is asked about
// only at a terminal, since scripts scale down on purpose.
func (b *batch) confirmLosses(jobs []*job) error {
	lost, disrupted, verb := 0, 0, "delete "
	for _, j := range jobs {
		if j.releases() {
			continue
		}
		lost += len(j.plan.Retire)
		switch {
		case j.plan.Action == lifecycle.ActionReplace:
			lost, verb = lost+1, "delete and replace "
		case j.deletes():
			lost++
		case j.plan.Disruptive && b.interactive:
			disrupted++
		}
	}
	var losses []string
	if lost > 0 {
		losses = append(losses, verb+counted(lost, "resource"))
	}
	if disrupted > 0 {
		losses = append(losses, "end some of what runs in "+counted(disrupted, "resource"))
	}
	if len(losses) == 0 {
		return nil
	}
	return b.confirm(strings.Join(losses, ", and "))
}

func (b *batch) execute(ctx context.Context, j *job) {
	if j.err = ctx.Err(); j.err != nil {
		return
	}
	if !j.heldBack(j.predecessors()) {
		j.err = b.carryOut(ctx, j)
	}
	b.report(j)
	if j.err == nil && j.ID != "" && j.outcome.State.ID != "" && j.plan.ID != j.outcome.State.ID {
		b.err.linef("%s: spec.id names the resource that was replaced; take it out, or set it to %s", j.label(), j.outcome.State.ID)
	}
}

func (b *batch) carryOut(ctx context.Context, j *job) (err error) {
	if j.ObserveOnly {
		return b.leaveAlone(j)
	}
	if j.op == engine.OpDelete && !j.deletes() && !j.releases() {
		if !j.mayBeElsewhere() {
			err = b.save(j, record.Record{})
		}
		j.outcome.Done = err == nil
		return err
	}
	// The engine saves only a record that changes, but the manifest's policy may have changed alone.
	if err := b.save(j, j.record); err != nil {
		return err
	}
	if err := b.resolveAchieved(ctx, j); err != nil {
		return err
	}
	if err := b.refuseToStrandOnceResolved(ctx, j); err != nil {
		return err
	}
	req := b.requestFor(j)
	req.KeepReplaced = len(j.neededBy) > 0
	// Only what was shown and confirmed may be destroyed.
	req.NoReplace = req.NoReplace || !j.plan.Destroys() && !b.yes
	if j.releases() {
		req.Op = engine.OpRelease
	}
	if b.mustWait && j.op == engine.OpApply || len(j.successors()) > 0 || j.leavesReplaced() {
		req.Wait = engine.WaitAlways
	}
	j.outcome, err = j.engine.Run(ctx, req)
	return err
}

// retireReplaced deletes what a job has replaced, once all that referred to it has moved to the successor.
func (b *batch) retireReplaced(ctx context.Context, j *job) {
	state := j.outcome.State
	if j.failed() || j.op != engine.OpApply || len(j.neededBy) == 0 || len(state.Retire) == 0 || j.Protected || !j.plan.Destroys() && !b.yes {
		return
	}
	if !j.heldBack(j.neededBy) {
		req := b.requestFor(j)
		req.Record, req.Replaces, req.Force = state.Record, "", false
		_, j.err = j.engine.Run(ctx, req)
	}
	if b.asTheUserSet(j.err) != nil {
		j.outcome.Done = false
		b.reportError(j.label(), j.err)
		b.reportLeftovers(j)
	}
}

// report prints how a job has ended, with the warnings that its plan did not have.
func (b *batch) report(j *job) {
	j.warn(j.outcome.Warnings...)
	b.err.warnings(j.label()+": ", j.warnings[j.shown:])
	if runs := whatRuns(j.outcome.Observed); runs != "" {
		b.err.linef("%s: %s", j.label(), runs)
	}
	if b.asTheUserSet(j.err) != nil {
		b.reportError(j.label(), j.err)
		b.reportLeftovers(j)
	} else if b.format != formatJSON {
		b.out.linef("%s %s", j.label(), b.accomplished(j))
	}
}

// reportLeftovers names what a failed apply has made, and what it has not deleted.
func (b *batch) reportLeftovers(j *job) {
	state := j.outcome.State
	switch {
	case j.op != engine.OpApply || state.ID == "":
	case len(state.Retire) > 0 && !slices.Contains(state.RetireIDs(), state.ID):
		b.err.linef("  %s exists beside %s. The next apply deletes whichever the manifest does not describe.", state.ID, strings.Join(state.RetireIDs(), ", "))
	case state.ID != j.plan.ID:
		b.err.linef("  It was created as %s, and stays until you delete it.", state.ID)
	}
}

func (b *batch) accomplished(j *job) string {
	if j.op == engine.OpWait {
		return "is steady: " + j.outcome.State.ID
	}
	plan := j.plan
	if j.outcome.Plan != nil {
		plan = j.outcome.Plan
	}
	id := j.outcome.State.ID
	switch {
	case j.ObserveOnly:
		return strings.TrimSuffix("only observed: "+id, ": ")
	case j.releases():
		return "released: " + cmp.Or(j.plan.ID, j.record.ID, "nothing was found")
	case plan.Action == lifecycle.ActionDelete && b.noWait:
		return "is being deleted: " + plan.ID
	case plan.Action == lifecycle.ActionDelete:
		return "deleted: " + plan.ID
	case j.pruned && !j.mayBeElsewhere():
		return "forgotten"
	case j.op == engine.OpDelete && j.unfindable:
		return "not found, and may still exist"
	case j.op == engine.OpDelete:
		return "not found"
	case plan.Action != lifecycle.ActionNone:
		return string(plan.Action) + "d: " + id
	case plan.Adopt:
		return "adopted, unchanged: " + id
	default:
		return "unchanged: " + id
	}
}
