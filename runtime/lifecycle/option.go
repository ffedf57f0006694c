package lifecycle

import (
	"time"

	"github.com/facetgen/facet/runtime/resource"
	"github.com/facetgen/facet/runtime/wait"
)

// Option adjusts one call of a [Client] or, given to its constructor, all of them.
type Option func(*options)

type options struct {
	request Request
	engine  EngineOptions
	ignore  []string
}

// WithID adopts the resource with this id, whoever owns it.
func WithID(id string) Option {
	return func(o *options) { o.request.ID, o.request.TakeOver = id, true }
}

// WithPrevious names the spec that was last applied, so that removed fields are cleared
// or return to their defaults.
func WithPrevious[Spec any](spec Spec) Option {
	return func(o *options) { o.request.Previous = resource.Encode(spec) }
}

// WithSpec gives Delete the spec whose control fields steer it.
func WithSpec[Spec any](spec Spec) Option {
	return func(o *options) { o.request.Spec = resource.Encode(spec) }
}

// WithIgnoreChanges makes paths, in the schema's names, apply at creation only.
func WithIgnoreChanges(paths ...string) Option {
	return func(o *options) { o.ignore = append(o.ignore, paths...) }
}

// WithReplace replaces the resource with this id even if nothing changed.
func WithReplace(id string) Option { return func(o *options) { o.request.Replaces = id } }

// WithoutReplace makes Apply fail with a [ReplaceError] rather than delete anything.
func WithoutReplace() Option { return func(o *options) { o.request.NoReplace = true } }

// WithForce updates, and so redeploys, even if nothing changed.
func WithForce() Option { return func(o *options) { o.request.Force = true } }

// WithScan searches for the owner's resource under other names too; see [Request.Scan].
func WithScan() Option { return func(o *options) { o.request.Scan = true } }

// WithoutWait returns once the cloud has taken the write. A replacement that creates first
// still waits, before it deletes the old resource.
func WithoutWait() Option { return func(o *options) { o.request.Wait = WaitNever } }

// WithoutEarlyFailure keeps waiting while a cause repeats, unless it is conclusive.
func WithoutEarlyFailure() Option { return func(o *options) { o.request.Patient = true } }

// WithTimeout sets the one deadline for all phases of a call.
func WithTimeout(d time.Duration) Option { return func(o *options) { o.request.Timeout = d } }

// WithPoll sets the pause between two looks at a resource.
func WithPoll(d time.Duration) Option { return func(o *options) { o.request.Poll = d } }

// WithProgress calls report whenever there is news, on the caller's goroutine.
func WithProgress(report func(Progress)) Option {
	return func(o *options) { o.request.OnProgress = report }
}

// WithClock sets the clock on which calls wait and time out.
func WithClock(clock wait.Clock) Option { return func(o *options) { o.engine.Clock = clock } }

// WithDefaultTags puts tags on each resource, below the spec's own.
func WithDefaultTags(tags map[string]string) Option {
	return func(o *options) { o.engine.DefaultTags = tags }
}
