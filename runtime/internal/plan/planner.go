// Package plan compares a spec with what the cloud reports, and works out what to send.
// Its functions are pure: they never call the cloud, and keep nothing.
//
// Throughout the package, want is a value from the spec, got is the cloud's, and at is their path.
package plan

import (
	"github.com/facetgen/facet/runtime/internal/ability"
	"github.com/facetgen/facet/runtime/lifecycle"
	"github.com/facetgen/facet/runtime/resource"
)

var unset resource.Value

// Planner plans for one kind of resource.
type Planner struct {
	Tags Tagging
	// Exact says that the comparer knows all of its cloud's spellings, so that no difference is doubtful.
	Exact      bool
	descriptor *resource.Descriptor
	comparer   lifecycle.Comparer // may be nil
	// revisions says that the kind has [lifecycle.Traits.Revises].
	revisions bool
}

// New returns the planner of a kind. The comparer may be nil.
func New(d *resource.Descriptor, traits lifecycle.Traits, comparer lifecycle.Comparer, tags TagOptions) *Planner {
	exact, ok := comparer.(ability.Exact)
	return &Planner{
		Tags: newTagging(d, traits, tags), Exact: ok && exact.ReadsExactly(), descriptor: d, comparer: comparer, revisions: len(traits.Revises) > 0,
	}
}

// Input is what the user asks for. Its values are normalised.
type Input struct {
	Spec resource.Value
	// Previous is what was asked for before, if that is known. It shows which fields were
	// removed, and which write-only ones changed.
	Previous resource.Value
	// Applied is the spec of the last operation that succeeded, and Answers what [Planner.Answers]
	// returned at its end. Both come from the record, and are unset without one.
	Applied, Answers resource.Value
	// Ignore lists the paths that apply at creation only.
	Ignore []resource.Path
	// Written says that Spec has just been sent, so its write-only values are no change.
	Written bool
}

// Difference is what separates a resource from a spec.
type Difference struct {
	Changes []lifecycle.Change
	// Removed is [lifecycle.Plan.Removed].
	Removed []resource.Path
	// Doubtful lists the paths of those changes that may be no more than the cloud's spelling.
	Doubtful []resource.Path
	// Withheld lists the differences that are no change, since they would replace the resource
	// although the user may not have asked for that. Each has a warning.
	Withheld []lifecycle.Change
	// Warnings are whole sentences, in which ${path} stands for a field.
	Warnings []string
	// Want is the spec with its removals and the default tags spelled out.
	Want resource.Value
}

func (p *Planner) comparison(ignore []resource.Path) *comparison {
	c := &comparison{comparer: p.comparer, ignore: ignore, exact: p.Exact, revisions: p.revisions}
	c.approximate, _ = p.comparer.(ability.Approximate)
	if p.Tags.field != nil {
		c.unordered, c.tagsField = &p.Tags.field.Type, p.Tags.field.Name
	}
	return c
}

// completed returns the input with the values that the cloud would fill into each of its specs.
func (p *Planner) completed(in Input) Input {
	if completer, ok := p.comparer.(ability.Completer); ok {
		in.Spec, in.Previous, in.Applied = completer.Complete(in.Spec), completer.Complete(in.Previous), completer.Complete(in.Applied)
	}
	return in
}

// Diff compares the input with a resource's live spec, whose hidden tags are gone.
func (p *Planner) Diff(in Input, live resource.Value) Difference {
	return p.judge(in, live, in.Applied.IsSet() && !in.Written).difference()
}

// IsWriteOnly reports whether only the previous spec reveals a change, so that reads need not show its effect.
// It changes a write-only value, or one that the cloud already reports as it will afterwards.
func IsWriteOnly(change lifecycle.Change) bool {
	return change.Reason == reasonWriteOnly || change.Reason == reasonEquivalent
}

// ChangedSincePrevious lists the paths at which a resource that has the previous spec must differ from the
// spec.
func (p *Planner) ChangedSincePrevious(in Input) []resource.Path {
	if !in.Previous.IsSet() {
		return nil
	}
	gone := removal{comparison: p.comparison(in.Ignore)}
	d := differ{comparison: gone.comparison}
	in = p.completed(in)
	d.object(p.descriptor.Spec, gone.object(p.descriptor.Spec, in.Spec, in.Previous, nil), in.Previous, nil, false)
	var paths []resource.Path
	for _, change := range d.changes {
		field := p.descriptor.Spec.Field(change.Path[0].Key)
		switch {
		case !gone.isInRevision(change.Path) && !liveOrDefault(field, in.Previous).IsSet() && !field.Type.Kind.IsCollection() && field.Type.Kind != resource.TypeObject:
			// The previous spec left it to the cloud, and so cannot have changed it.
		case change.Old.HasSecret() || change.New.HasSecret():
			paths = append(paths, resource.PathOf(field.Name)) // a map's keys may be secret too
		default:
			paths = append(paths, change.Path)
		}
	}
	return paths
}

// Creation returns the plan for a resource that does not exist.
func (p *Planner) Creation(spec resource.Value) *lifecycle.Plan {
	plan := &lifecycle.Plan{Action: lifecycle.ActionCreate}
	spec = p.Tags.WithDefaults(spec, unset)
	for _, field := range p.descriptor.Spec.Fields {
		if item := spec.Get(field.Name); item.IsSet() && !field.Control {
			plan.Changes = append(plan.Changes, lifecycle.Change{Path: resource.PathOf(field.Name), New: item})
		}
	}
	return plan
}
