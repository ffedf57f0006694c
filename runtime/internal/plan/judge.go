package plan

import (
	"fmt"
	"slices"
	"strings"

	"github.com/facetgen/facet/runtime/internal/ability"
	"github.com/facetgen/facet/runtime/lifecycle"
	"github.com/facetgen/facet/runtime/resource"
)

// judgement decides what each difference between a spec and a live resource means: the cloud's
// known answer, a change, or a replacement that the user may not have asked for.
type judgement struct {
	*comparison
	// strictly compares two specs, or two reads. The cloud's spelling cannot explain a difference between those.
	strictly   *comparison
	root       *resource.Object
	in         Input
	want, live resource.Value
	gone       removal
	// found lists all differences, before any is judged.
	found []lifecycle.Change
}

// judge finds the differences. If strict is set, values that are only probably equal count as different, and
// the answers on record decide whether they are changes.
func (p *Planner) judge(in Input, live resource.Value, strict bool) *judgement {
	if _, fills := p.comparer.(ability.Approximate); fills {
		for _, spec := range []*resource.Value{&in.Spec, &in.Previous, &in.Applied} {
			*spec = withoutPlaceholders(p.descriptor.Spec, *spec)
		}
	}
	in = p.completed(in)
	j := &judgement{comparison: p.comparison(in.Ignore), strictly: p.comparison(in.Ignore), root: p.descriptor.Spec, in: in, live: live}
	j.strictly.strict = true
	j.gone = removal{comparison: j.comparison}
	j.want = p.Tags.WithDefaults(j.gone.object(j.root, in.Spec, in.Previous, nil), live)
	d := differ{comparison: j.comparison}
	if strict {
		d.comparison = j.strictly
	}
	if !in.Written {
		d.previous = in.Previous
	}
	d.object(j.root, j.want, live, nil, false)
	j.found = d.changes
	if comparer, ok := p.comparer.(ability.SpecComparer); ok && !strict {
		j.found = slices.DeleteFunc(j.found, func(change lifecycle.Change) bool {
			return len(change.Path) == 1 && !IsWriteOnly(change) && comparer.SameInSpec(change.Path[0].Key, j.want, change.Old)
		})
	}
	return j
}

func (j *judgement) difference() Difference {
	out := Difference{Removed: j.gone.kept, Want: j.want}
	for _, change := range j.found {
		if !change.Replace && j.isReset(change.Path) {
			change.Reason = reasonRemoved
		}
		if IsWriteOnly(change) {
			out.Changes = append(out.Changes, change)
			continue
		}
		if !j.changesWriteOnly(change) {
			if j.isAnswered(change.Path) || j.isSurelySame(change, change.New, change.Old) && !j.isEdited(change) {
				continue
			}
			if j.onlyAddsEntries(change) && (!change.Replace || j.in.Written) {
				if !j.in.Written && !j.in.Applied.IsSet() {
					out.Warnings = append(out.Warnings, warningOfEntries(change))
				}
				continue
			}
		}
		if reason := j.reasonToWithhold(change); reason != "" {
			if !j.changesInPlaceToo(change) {
				out.Withheld, out.Warnings = append(out.Withheld, change), append(out.Warnings, warningOfWithheld(change, reason))
				continue
			}
			change.Replace, change.Reason = false, reasonDiffers
		}
		if !change.Replace && j.mayReadAsBefore(change) {
			change.Reason = reasonEquivalent
		}
		if j.isDoubtful(change) {
			out.Doubtful = append(out.Doubtful, change.Path)
		}
		out.Changes = append(out.Changes, change)
	}
	out.Changes = j.withEmptyObjectRemovals(out.Changes)
	return out
}

// withEmptyObjectRemovals adds a change for each empty object that has left the spec. Such an object turns
// something on by being present, so only its removal turns that off.
func (j *judgement) withEmptyObjectRemovals(changes []lifecycle.Change) []lifecycle.Change {
	if j.approximate == nil || j.in.Written {
		return changes
	}
	for _, marker := range j.gone.emptyObjects {
		at := marker
		if i := slices.IndexFunc(marker, func(step resource.Step) bool { return step.IsIndex }); i >= 0 {
			at = marker[:i] // a list changes as a whole
		}
		_, immutable := j.lookUp(marker)
		if !immutable && hasValueAt(j.live, marker, isEmptyObject) && !slices.ContainsFunc(changes, func(c lifecycle.Change) bool { return c.Path.Covers(at) }) {
			changes = append(changes, lifecycle.Change{Path: at, Old: j.live.At(at), New: j.want.At(at), Reason: reasonRemoved})
		}
	}
	return changes
}

func warningOfWithheld(change lifecycle.Change, reason string) string {
	return fmt.Sprintf("%s is %s in the spec and %s in the cloud, and cannot change in place. %s, so this difference causes no write; "+
		"use --replace to replace the resource.", mention(change.Path), quote(change.New), quote(change.Old), reason)
}

func warningOfEntries(change lifecycle.Change) string {
	return mention(change.Path) + " has entries that the spec lacks. They are taken for the cloud's own and stay, " +
		"since only a record (--state) shows which have left the spec."
}

// mention returns the placeholder for a field. It ends before a map's key that would close it early.
func mention(path resource.Path) string {
	if i := slices.IndexFunc(path, func(step resource.Step) bool { return strings.ContainsAny(step.Key, "{}") }); i > 0 {
		path = path[:i]
	}
	return "${" + path.String() + "}"
}

func quote(v resource.Value) string {
	if !v.IsSet() {
		return "missing"
	}
	return v.String()
}

func (j *judgement) typeAt(path resource.Path) *resource.Type {
	t, _ := j.lookUp(path)
	return t
}

// lookUp returns the type at a path, and whether it lies in an immutable field.
func (j *judgement) lookUp(path resource.Path) (t *resource.Type, immutable bool) {
	t = &resource.Type{Kind: resource.TypeObject, Object: j.root}
	for _, step := range path {
		if t.Kind != resource.TypeObject {
			t = t.Items
			continue
		}
		field := t.Object.Field(step.Key)
		t, immutable = &field.Type, immutable || field.Immutable
	}
	return t, immutable
}

// immutablePart returns what cannot change in place of the value at a path.
func (j *judgement) immutablePart(path resource.Path, v resource.Value) resource.Value {
	t, immutable := j.lookUp(path)
	if immutable {
		return v
	}
	return onlyFields(t, v, isImmutable)
}

func (j *judgement) isReset(path resource.Path) bool {
	return slices.ContainsFunc(j.gone.reset, func(reset resource.Path) bool { return reset.Covers(path) })
}

// changesWriteOnly reports whether a value that changes as a whole holds a new write-only one.
func (j *judgement) changesWriteOnly(change lifecycle.Change) bool {
	_, immutable := j.lookUp(change.Path)
	return j.writeOnlyDiffers(change.Path, change.New, j.in.Previous.At(change.Path), immutable)
}

// writeOnlyDiffers reports whether the write-only values inside now differ from those inside before. An
// imported resource has no earlier value, and that is no reason to replace it.
func (j *judgement) writeOnlyDiffers(at resource.Path, now, before resource.Value, immutable bool) bool {
	now, before = onlyFields(j.typeAt(at), now, isWriteOnly), onlyFields(j.typeAt(at), before, isWriteOnly)
	return !j.in.Written && j.in.Previous.IsSet() && now.IsSet() && !now.Equal(before) && (before.IsSet() || !immutable)
}

// onlyAddsEntries reports whether the cloud differs in nothing but entries of its own in lists of
// keys and values.
func (j *judgement) onlyAddsEntries(change lifecycle.Change) bool {
	t, live := j.typeAt(change.Path), j.live.At(change.Path)
	tolerant := *j.comparison
	tolerant.addedEntries = true
	// A list that the user took out is cleared, which leaves what the cloud fills in.
	cleared := j.in.Written && j.keyField(t) != nil && change.New.Len() == 0 && j.isReset(change.Path)
	if j.exact || !change.New.IsSet() || !cleared && !tolerant.matches(t, change.New, live, change.Path) {
		return false
	}
	wanted := j.entryKeys(t, change.New)
	previous, applied := j.entryKeys(t, j.in.Previous.At(change.Path)), j.entryKeys(t, j.in.Applied.At(change.Path))
	removed, clouds := false, false
	for key := range j.entryKeys(t, live) {
		was := previous[key] || applied[key]
		removed, clouds = removed || was && !wanted[key], clouds || !was && !wanted[key]
	}
	switch {
	case j.in.Written:
		// A cloud that fills a list in goes on showing a removed key, with its default.
		return clouds || !removed
	case j.in.Applied.IsSet():
		// The record knows the cloud's entries, unless the user has just declared one of them.
		return !removed && clouds && len(wanted) > len(applied)
	default:
		return !removed && clouds
	}
}

// isSurelySame reports whether the driver is sure that two values mean the same. A strict search
// finds such differences all the same, so that a plan shows each edit of the spec.
func (j *judgement) isSurelySame(change lifecycle.Change, want, got resource.Value) bool {
	sure := *j.strictly
	sure.sureSpellings = true
	return j.approximate != nil && want.IsSet() && sure.matches(j.typeAt(change.Path), want, got, change.Path)
}

// mayReadAsBefore reports whether a read may still show the old value after a successful update.
func (j *judgement) mayReadAsBefore(change lifecycle.Change) bool {
	if j.in.Written || !change.New.IsSet() {
		return false
	}
	plain, written := *j.comparison, *j
	plain.comparer, written.in.Written = nil, true
	// Where no record shows that the cloud fills a list in, an entry that stays was not removed.
	mayFill := !j.in.Applied.IsSet() || j.in.Answers.Get(j.answerPath(change.Path).String()).IsSet()
	return j.isSurelySame(change, change.New, change.Old) || plain.matches(j.typeAt(change.Path), change.New, change.Old, change.Path) ||
		mayFill && written.onlyAddsEntries(change)
}

// isEdited reports whether the user has changed a value that the record has.
func (j *judgement) isEdited(change lifecycle.Change) bool {
	before := j.in.Applied.At(change.Path)
	return before.IsSet() && !j.strictly.matchesOrBothUnset(j.typeAt(change.Path), change.New, before, change.Path)
}

// without returns v less the fields that drop selects, at any depth.
func without(t *resource.Type, v resource.Value, drop func(*resource.Field, resource.Value) bool) resource.Value {
	switch {
	case t.Element().Kind != resource.TypeObject:
		return v
	case t.Kind.IsCollection():
		return v.MapItems(func(item resource.Value) resource.Value { return without(t.Items, item, drop) })
	}
	for name, item := range v.Entries() {
		switch field := t.Object.Field(name); {
		case field == nil:
		case drop(field, item):
			v = v.With(name, unset)
		default:
			v = v.With(name, without(&field.Type, item, drop))
		}
	}
	return v
}
