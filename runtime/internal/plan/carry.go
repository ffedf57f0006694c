package plan

import (
	"net/netip"
	"slices"
	"strings"

	"github.com/facetgen/facet/runtime/lifecycle"
	"github.com/facetgen/facet/runtime/resource"
)

// Succession describes a resource that is to be replaced, for [Planner.CarryOver].
type Succession struct {
	Spec, Previous resource.Value
	Live           *lifecycle.Live
	// Derived reports whether the cloud works a value out by itself.
	Derived func(resource.Path) bool
	// Refusals counts what the cloud would refuse in a new resource with a spec.
	Refusals func(spec resource.Value) int
}

// Inheritance says which of the live values that a spec leaves unset the successor keeps, and which it loses.
type Inheritance struct {
	// Values holds the carried values alone; [Fill] puts them into the spec.
	Values        resource.Value
	Carried, Lost []lifecycle.Change
}

// CarryOver works out which live values a successor takes over: each that the spec leaves
// unset, unless the user removed it, it names the old resource, or a creation would be refused.
func (p *Planner) CarryOver(s Succession) Inheritance {
	live := s.Live.Spec
	if tags := p.Tags.Field(); tags != nil && !s.Spec.Get(tags.Name).IsSet() && live.Get(tags.Name).Len() > 0 {
		if current := p.Tags.WithDefaults(s.Spec, live).Get(tags.Name); current.IsSet() {
			live = live.With(tags.Name, current) // a default tag has today's value
		}
	}
	var in Inheritance
	var open []lifecycle.Change
	s.eachUnstated(p.descriptor.Spec, live, nil, func(field *resource.Field, at resource.Path, value resource.Value) {
		switch {
		case p.comparison(nil).isInRevision(at): // the spec is the whole revision
		case value.HasSecret():
			in.Lost = append(in.Lost, lifecycle.Change{Path: at, Old: value, Reason: "it is secret"})
		case s.identifiesOldResource(field, value):
			in.Lost = append(in.Lost, lifecycle.Change{Path: at, Old: value, Reason: "it belongs to the old resource"})
		default:
			open = append(open, lifecycle.Change{Path: at, New: value})
		}
	})
	refusals := s.Refusals(s.Spec)
	take := func(changes ...lifecycle.Change) bool {
		values := in.Values
		for _, change := range changes {
			values = withAt(values, change.Path, change.New)
		}
		now := s.Refusals(Fill(p.descriptor.Spec, s.Spec, values))
		if now > refusals || len(changes) > 1 && now > 0 {
			return false
		}
		in.Values, in.Carried, refusals = values, append(in.Carried, changes...), now
		return true
	}
	if take(open...) {
		return in
	}
	// One value may need another, so those that were refused get a further turn.
	for before := -1; before != len(open); {
		before = len(open)
		open = slices.DeleteFunc(open, func(change lifecycle.Change) bool { return take(change) })
	}
	for _, change := range open {
		in.Lost = append(in.Lost, lifecycle.Change{Path: change.Path, Old: change.New, Reason: "the new resource cannot take it"})
	}
	return in
}

// eachUnstated visits the live values that the spec never had, and that a new resource would not get anyway.
func (s Succession) eachUnstated(o *resource.Object, live resource.Value, at resource.Path, visit func(*resource.Field, resource.Path, resource.Value)) {
	for _, field := range o.Fields {
		path, value := at.Key(field.Name), live.Get(field.Name)
		switch stated := s.Spec.At(path); {
		case field.Control, field.WriteOnly, isImplied(field, value), stated.IsUnknown(), s.Derived(path):
		case stated.IsSet() && field.Type.Kind == resource.TypeObject:
			s.eachUnstated(field.Type.Object, value, path, visit)
		case !stated.IsSet() && !s.Previous.At(path).IsSet():
			visit(field, path, value)
		}
	}
}

// isImplied reports whether a value is what leaving the field out gives.
func isImplied(field *resource.Field, value resource.Value) bool {
	switch t := &field.Type; {
	case !value.IsSet():
		return true
	case field.Default.IsSet():
		return value.Equal(t.Normalize(field.Default))
	case t.Kind == resource.TypeObject:
		return value.Len() > 0 && !slices.ContainsFunc(t.Object.Fields, func(inner *resource.Field) bool {
			return !isImplied(inner, value.Get(inner.Name))
		})
	case t.Kind.IsCollection():
		return value.Len() == 0
	default:
		return value.Equal(resource.String(""))
	}
}

// identifiesOldResource reports whether a value is a name, an id or an address that the cloud gave the old resource.
func (s Succession) identifiesOldResource(field *resource.Field, value resource.Value) bool {
	text := value.AsString()
	if field.AutoName {
		return true
	}
	if text == "" || len(field.Type.Enum) > 0 {
		return false
	}
	if _, err := netip.ParseAddr(text); err == nil {
		return field.Immutable
	}
	isLastPart := func(id string) bool {
		before, found := strings.CutSuffix(id, text)
		return found && (before == "" || strings.ContainsAny(before[len(before)-1:], "/:|"))
	}
	for _, output := range s.Live.Outputs.Entries() {
		if field.Immutable && isLastPart(output.AsString()) {
			return true
		}
	}
	return isLastPart(s.Live.ID)
}
