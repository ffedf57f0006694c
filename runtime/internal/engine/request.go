package engine

import (
	"time"

	"github.com/facetgen/facet/runtime/internal/record"
	"github.com/facetgen/facet/runtime/lifecycle"
	"github.com/facetgen/facet/runtime/resource"
	"github.com/facetgen/facet/runtime/wait"
)

// DefaultPoll is the default of [Request.Poll].
const DefaultPoll = 5 * time.Second

// WaitField is the control field with which a spec says whether to wait; see [WaitMode].
const WaitField = resource.WaitField

// Op is an operation.
type Op string

// The operations.
const (
	// OpApply creates, updates or replaces, as the plan says.
	OpApply Op = "apply"
	// OpCreate makes a resource, or finds the one that an earlier attempt made. It never deletes.
	OpCreate Op = "create"
	// OpUpdate changes the resource with the request's ID in place.
	OpUpdate Op = "update"
	// OpDelete deletes the resource with the request's ID, or else all of its Owner's.
	OpDelete Op = "delete"
	// OpWait waits for a steady state, and writes nothing. It finds the resource by its ID or, given a Spec, as OpApply does.
	OpWait Op = "wait"
	// OpClaim records the request's Owner on the resource, and changes nothing else.
	OpClaim Op = "claim"
	// OpRelease finds resources as OpDelete does, but only removes their owner.
	OpRelease Op = "release"
)

// WaitMode says whether a write is followed by a wait for a steady state.
type WaitMode uint8

const (
	// WaitByDefault waits, unless the spec sets [WaitField] to false.
	WaitByDefault WaitMode = iota
	// WaitIfAsked waits if the spec sets [WaitField] to true, or the kind has no such field.
	WaitIfAsked
	// WaitAlways waits whatever the spec says.
	WaitAlways
	// WaitNever returns once the write can be read back, or a deletion has begun. A
	// replacement that creates first still waits, before it deletes the old resource.
	WaitNever
)

// Request says what an operation should bring about.
type Request struct {
	Op Op
	// Owner is a key that stays the same for one logical resource. OpApply and OpCreate
	// need one; elsewhere, empty leaves ownership out of it.
	Owner string
	// Origin is a second name, such as a manifest's namespace, kind and name. It stays the same when the Owner
	// changes, and several owners may share it. Each write records it in a tag.
	Origin string
	// Adopts says that the resource may pass between the owners of one Origin; see [Engine.Adoptable].
	Adopts bool
	// ID names the resource. One that has no owner is adopted.
	ID string
	// TakeOver adopts the resource with that ID even from another owner.
	TakeOver bool
	// Pinned says that ID comes from the caller's own state, as Pulumi's does, and not from the
	// user. A later resource of that name is then never adopted.
	Pinned bool
	// Spec is in canonical form. In a deletion it is optional and not validated: it supplies
	// the name and the control fields. OpWait, if it has one, fails unless that spec runs.
	Spec resource.Value
	// Record is what the last operation on this resource left, if the caller has kept that.
	Record record.Record
	// Save is called whenever the record has changed: before each write, with the intent, and
	// after it. An error ends the operation. The record may be empty, after a deletion.
	Save func(record.Record) error
	// Previous is the spec that was last applied, for a caller with no record of it. It shows which
	// fields were removed, which write-only ones changed, and where a read that matches may be stale.
	Previous resource.Value
	// Ignore lists the paths that apply at creation only.
	Ignore []resource.Path

	// NoReplace makes OpApply fail with a [lifecycle.ReplaceError] instead of replacing.
	NoReplace bool
	// Replaces is the id of a resource to replace even if nothing changed. OpApply deletes
	// it; OpCreate makes its successor, never mistakes it for that, and leaves it alone.
	Replaces string
	// KeepReplaced ends OpApply once the resource is steady, and leaves what it replaces running and
	// on record. The next OpApply deletes that, so that what uses it can move over in between.
	KeepReplaced bool
	// Force updates even if nothing changed; see [lifecycle.UpdateRequest.Force].
	Force bool
	// Scan lists the spec's scope in search of the owner's resources, so that a caller that
	// keeps no id still finds a named one after a change of name.
	Scan bool

	// IsResync says that a timer started this operation, and not the user. If the rollout of this spec has failed
	// before, the operation does not send it again, but fails with a [HeldError].
	IsResync bool
	// Alone says that no other run can have this owner, so the engine need not search for duplicates.
	Alone bool
	// Naming is how messages spell the fields.
	Naming resource.Naming
	// WarnOfRules adds to the warnings each rule that the spec breaks without being refused, for a
	// caller that has not said so when it read the spec.
	WarnOfRules bool

	Wait WaitMode
	// Patient turns a waiter's early failure off.
	Patient bool
	// Timeout is the one deadline for all phases. Zero means the sum of their Timeouts.
	Timeout time.Duration
	// Timeouts take the place of the schema's, where they are not zero.
	Timeouts resource.Timeouts
	// Poll is the pause between two looks. Zero means [DefaultPoll].
	Poll time.Duration
	// OnProgress is called by the blocking methods whenever there is news.
	OnProgress func(lifecycle.Progress)
}

// Outcome is what a step or a whole operation came to. It is filled in after an error too.
type Outcome struct {
	// State goes into the next step. Its ID is the resource's.
	State State
	// Live is the resource as last read, or nil. After a rollback it shows what runs.
	Live *lifecycle.Live
	// Plan is set by a step that planned. [Engine.Run] returns the first that had work to do.
	Plan     *lifecycle.Plan
	Progress lifecycle.Progress
	// Observed is the waiter's last observation, or zero if there was no wait.
	Observed wait.Observation
	// Warnings are whole sentences, the plan's among them. [Engine.Run] returns those of all steps.
	Warnings []string
	// Applied says that the cloud has taken the spec.
	Applied bool
	// Done says that the operation has succeeded.
	Done bool
	// After is the pause before the next step; zero means as soon as State is stored.
	After time.Duration
}
