package lifecycle

import (
	"context"
	"slices"
	"time"

	"github.com/facetgen/facet/runtime/resource"
)

// Driver makes the cloud's calls for one kind of resource. It is safe for
// concurrent use, and leaves diffs, waits and long retries to the engine: it
// marks a passing failure with [Retryable] and returns.
//
// A driver can do more by implementing [Namer], [Finder], [Lister], [Waiter],
// [Poller], [Comparer], [Resolver], [Reviewer] or [Describer].
type Driver interface {
	// Create starts a creation. If it fails once the resource exists, it returns
	// the id along with the error. A taken name is [ErrExists].
	Create(ctx context.Context, req CreateRequest) (Result, error)
	// Read accepts every form of id that a user may write. An absent resource is
	// [ErrNotFound]; one whose record lingers has the status [Deleted].
	Read(ctx context.Context, id string) (*Live, error)
	// Update sends what changed. It may be called again after any failure.
	Update(ctx context.Context, req UpdateRequest) (Result, error)
	// Delete starts a deletion. [ErrNotFound] counts as success.
	Delete(ctx context.Context, req DeleteRequest) (Result, error)
}

// Status says where a resource is in its life.
type Status string

// The statuses.
const (
	// Active is a resource that exists and takes updates, healthy or not.
	Active Status = ""
	// Busy is a resource that takes no update until the cloud has finished something.
	Busy Status = "busy"
	// Deleting is a resource on its way out, whose name is still taken.
	Deleting Status = "deleting"
	// Deleted is the record of a resource that is gone.
	Deleted Status = "deleted"
)

// String gives [Active], which is the zero value, a name too.
func (s Status) String() string {
	if s == Active {
		return "active"
	}
	return string(s)
}

// Live is a resource as the cloud reports it.
type Live struct {
	// ID is in the driver's one canonical form, whichever form was asked for.
	ID     string `json:"id"`
	Status Status `json:"status,omitempty"`
	// Spec holds the observed values of the fields. A driver reports all tags; the
	// engine hides Facet's own and the cloud's reserved ones from its callers.
	Spec    resource.Value `json:"spec,omitzero"`
	Outputs resource.Value `json:"outputs,omitzero"`
	// Owner is an owner key as [OwnerTag] spells it, or empty. The engine takes it
	// from the tags when the kind has [Traits.Tags].
	Owner string `json:"owner,omitempty"`
	// Token is the client token of the creation, where the cloud echoes it.
	Token string `json:"-"`
	// Created is zero where the cloud does not tell.
	Created time.Time `json:"created,omitzero"`
	// Raw is the driver's own, such as the SDK's struct. The engine hands it back.
	Raw any `json:"-"`
}

// Result is the cloud's answer to a write.
type Result struct {
	// ID is the resource's canonical id. Only a creation needs to return it, and an
	// asynchronous one may leave that to [Poller.Poll].
	ID string
	// Live is the resource, if the answer holds all of it.
	Live *Live
	// Cursor is the first [WaitRequest.Cursor]: the deployment that the write started, say.
	Cursor string
	// Pending is the progress token of an operation that goes on; see [Poller]. It is
	// stored in users' state.
	Pending string
	// Message is a line of progress for a pending operation.
	Message string
	// After is how long the cloud asks to be left alone before the next poll.
	After time.Duration
}

// CreateRequest is the argument of [Driver.Create].
type CreateRequest struct {
	// Spec is valid and normalised. It has the control and write-only fields, and its
	// tags include the default tags and the owner tag.
	Spec resource.Value
	// Owner is for a kind without tags that can record it in some other way.
	Owner string
	// Token is 32 hexadecimal digits, the same for each attempt at one creation.
	Token string
}

// UpdateRequest is the argument of [Driver.Update].
type UpdateRequest struct {
	// Live is what the driver has just read.
	Live *Live
	// Spec is the whole target: the live values, overlaid with the changes and with the
	// user's control and write-only fields. So an object in it can be sent whole. Its
	// tags are complete, hidden ones included. Send only the fields that changed.
	Spec resource.Value
	// Changes lists what differs, changes to hidden tags included.
	Changes []Change
	// SetTags and RemoveTags are the changes to the tags, for clouds that tag by calls of their own.
	SetTags    map[string]string
	RemoveTags []string
	// Force asks for a write, and a new deployment where the kind has those, even if nothing changed.
	Force bool
	// Owner is who should own the resource afterwards; see [CreateRequest.Owner].
	Owner string
	// Token is 32 hexadecimal digits, the same for each attempt at one update.
	Token string
}

// Changed reports whether anything changes at, above or below the nested fields.
func (r UpdateRequest) Changed(fields ...string) bool {
	path := resource.PathOf(fields...)
	return slices.ContainsFunc(r.Changes, func(c Change) bool { return path.Covers(c.Path) || c.Path.Covers(path) })
}

// DeleteRequest is the argument of [Driver.Delete].
type DeleteRequest struct {
	// Live is what the driver has just read.
	Live *Live
	// Spec is the live spec, with the user's control and write-only fields added.
	Spec resource.Value
	// Token is 32 hexadecimal digits, the same for each attempt at one deletion.
	Token string
}
