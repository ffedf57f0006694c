package operation

import (
	"context"

	"github.com/facetgen/facet/runtime/lifecycle"
	"github.com/facetgen/facet/runtime/resource"
	"github.com/facetgen/facet/runtime/wait"
)

// The interfaces here join the optional ones of package lifecycle, but are no public promise.

// Extended is a driver whose abilities depend on the kind that it serves.
type Extended interface {
	// Extensions returns values that implement optional interfaces. They go before
	// the driver's own methods.
	Extensions() []any
}

// As returns the part of a driver that implements the optional interface T.
func As[T any](driver lifecycle.Driver) (T, bool) {
	if extended, ok := driver.(Extended); ok {
		for _, extension := range extended.Extensions() {
			if found, ok := extension.(T); ok {
				return found, true
			}
		}
	}
	found, ok := driver.(T)
	return found, ok
}

// PartialFinder is a [lifecycle.Finder] that cannot search for every kind that it serves.
type PartialFinder interface {
	CanFind() bool
}

// ScopedLister is a [lifecycle.Lister] whose resources may not report the fields that it lists by.
type ScopedLister interface {
	// ListsBy names the top-level fields by which the cloud itself narrows a listing.
	ListsBy() []string
}

// DeletionWarner is a driver whose deletions may leave something behind.
type DeletionWarner interface {
	// WarnOfDeletion returns whole sentences on what deleting live under spec leaves, such
	// as instances that keep running. It does not call the cloud.
	WarnOfDeletion(live *lifecycle.Live, spec resource.Value) []string
}

// WideSearcher is a driver whose names are unique only within a scope, such as a cluster.
type WideSearcher interface {
	// OwnedElsewhere returns, for each creation, the ids of the live resources in other scopes
	// that have its name and its owner. It passes over what it cannot read.
	OwnedElsewhere(ctx context.Context, creations []lifecycle.CreateRequest) [][]string
}

// TagSearcher is a driver of nameless resources that can search by a tag in one call.
type TagSearcher interface {
	// TaggedWith returns the ids of the resources with the tag. Some may be deleted.
	TaggedWith(ctx context.Context, key, value string) ([]string, error)
}

// Classifier is a driver that sorts its errors in one place.
type Classifier interface {
	// Classify sees each error of the driver's other methods. It returns it as it is,
	// or wrapped by [lifecycle.Retryable], or joined with a sentinel such as [lifecycle.ErrNotFound].
	Classify(err error) error
}

// Diagnoser is a driver that can explain a resource's present state in more depth than
// the first step of its [lifecycle.Waiter] does.
type Diagnoser interface {
	Diagnose(ctx context.Context, live *lifecycle.Live) (wait.Observation, error)
}

// FileDiagnoser is a driver that can diagnose from the saved output of the cloud's own tools.
type FileDiagnoser interface {
	// DiagnoseFiles returns a report for each resource of its kind in the files, and none
	// if there is none. It passes over files of other kinds, and does not call the cloud.
	DiagnoseFiles(files []SavedFile) ([]Report, error)
}

// SavedFile is one document of saved output.
type SavedFile struct {
	Name string
	// JSON is UTF-8, whatever the file's encoding was and even if it was YAML.
	JSON []byte
}

// Report is the diagnosis of one resource.
type Report struct {
	ID string `json:"id"`
	wait.Observation
}

// Rescuer is a driver that can free a stuck deployment by scaling it to zero, and undo that.
// The engine repeats each method after a [lifecycle.Retryable] error, and waits after the two writes.
type Rescuer interface {
	// PlanRescue says what Rescue would do, or refuses with an error. It writes nothing.
	PlanRescue(ctx context.Context, live *lifecycle.Live) (RescuePlan, error)
	// Rescue records the count in a tag under [TagPrefix], and only then scales to zero. A
	// second rescue keeps the higher of the recorded count and the present one.
	Rescue(ctx context.Context, live *lifecycle.Live) (lifecycle.Result, error)
	// Restore scales to count, or to the recorded count if that is nil, and only then
	// removes the record.
	Restore(ctx context.Context, live *lifecycle.Live, count *int) (lifecycle.Result, error)
}

// RescuePlan is what a user should know before a rescue.
type RescuePlan struct {
	// Count is what a restore will bring back.
	Count int `json:"count"`
	// Warnings are whole sentences: the outage, autoscalers that may scale out again.
	Warnings []string `json:"warnings,omitempty"`
}
