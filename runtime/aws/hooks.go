package aws

import (
	"context"
	"iter"

	"github.com/facetgen/facet/runtime/lifecycle"
	"github.com/facetgen/facet/runtime/resource"
)

// Hooks add behaviour to the driver of a resource that reads return as a Raw. A
// binding's `hooks` names a func(*Client) Hooks[Raw], which is called once for each
// driver, so the hooks may share state. Each of them may be nil.
type Hooks[Raw any] struct {
	// ParseID turns another form of id, such as an ARN, into the binding's. It returns
	// an id of that form as it is.
	ParseID func(id string) (string, error)
	// Read replaces the read operation. It gets the parts of the id, in the binding's
	// order, and returns nil for a resource that is not there.
	Read func(ctx context.Context, id []string) (*Raw, error)
	// List replaces the list operation; see [lifecycle.Lister].
	List func(ctx context.Context, scope resource.Value) iter.Seq2[*Raw, error]
	// Find replaces the search through all listed resources; see [lifecycle.Finder].
	Find func(ctx context.Context, req lifecycle.FindRequest) ([]*Raw, error)
	// Adjust may change anything in live, which has just been mapped from raw.
	Adjust func(raw *Raw, live *lifecycle.Live)
	// Pace may delay a call that the driver is about to make: "CreateService".
	Pace func(ctx context.Context, operation string) error
	// Classify sees each error before the binding's rules do. It returns the error as it
	// is, marked with [lifecycle.Retryable], or joined with a sentinel such as [lifecycle.ErrExists].
	Classify func(err error) error
	// Extensions implement optional interfaces of package lifecycle, such as
	// [lifecycle.Waiter] and [lifecycle.Comparer]. The Raw of each [lifecycle.Live]
	// that they get is a *Raw.
	Extensions []any
}

// Call tells the hook of an operation why it is called.
//
// The hook of a creation may return a response along with an error, so that the id of
// what was made is not lost.
type Call[Client, Raw any] struct {
	Client Client
	// Live is the resource as it was just read. It is nil in a creation, a read and a listing.
	Live *Raw
	// Spec is the whole target, of which an update's request holds only a part.
	Spec resource.Value
	// Changes and Force are those of an update; see [lifecycle.UpdateRequest].
	Changes []lifecycle.Change
	Force   bool
	// Result is what the driver will return. A hook may set its Cursor.
	Result *lifecycle.Result
}

// Changed reports whether an update changes anything at, above or below the nested fields.
func (c Call[Client, Raw]) Changed(fields ...string) bool {
	return lifecycle.UpdateRequest{Changes: c.Changes}.Changed(fields...)
}

// Send makes an operation's call. A hook may use it any number of times.
type Send[Input, Output any] = func(context.Context, *Input) (*Output, error)

// Hook is the type of the function that an operation's `hook` names.
type Hook[Client, Raw, Input, Output any] = func(context.Context, Call[Client, Raw], *Input, Send[Input, Output]) (*Output, error)
