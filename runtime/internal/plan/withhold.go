package plan

import (
	"github.com/facetgen/facet/runtime/lifecycle"
	"github.com/facetgen/facet/runtime/resource"
)

// isDoubtful reports whether a change may be no more than the cloud's spelling.
func (j *judgement) isDoubtful(change lifecycle.Change) bool {
	return j.mayBeRespelling(change, change.New, change.Old, false)
}

func (j *judgement) mayBeRespelling(change lifecycle.Change, want, got resource.Value, omissions bool) bool {
	at := change.Path
	if j.exact || change.Reason == reasonAlternative {
		return false
	}
	if omissions && !j.live.At(at).IsSet() {
		got = unset // and not its default
	}
	if parent := at[:len(at)-1]; !got.IsSet() && j.typeAt(parent).Kind == resource.TypeMap {
		entries := j.live.At(parent)
		got = entries.Get(keyLike(at[len(at)-1].Key, entries))
		omissions = omissions && entries.Len() == 0
	}
	return resemblance{j.comparison, omissions}.resembles(j.typeAt(at), want, got, at)
}

// isAsApplied reports whether the record shows that the user has left the immutable part of a value alone.
func (j *judgement) isAsApplied(change lifecycle.Change) bool {
	at := change.Path
	return j.in.Applied.IsSet() && j.strictly.matchesOrBothUnset(j.typeAt(at), j.immutablePart(at, change.New), j.immutablePart(at, j.in.Applied.At(at)), at)
}

func (j *judgement) mayBeImmutableRespelling(change lifecycle.Change, omissions bool) bool {
	return j.mayBeRespelling(change, j.immutablePart(change.Path, change.New), j.immutablePart(change.Path, change.Old), omissions)
}

// reasonToWithhold says why a change must not replace the resource. It returns "" if the change may.
func (j *judgement) reasonToWithhold(change lifecycle.Change) string {
	const respelt = "The cloud may only have spelt it its own way"
	at := change.Path
	switch {
	case !change.Replace, change.New.HasUnknown(), j.isReset(at),
		j.writeOnlyDiffers(at, j.immutablePart(at, change.New), j.immutablePart(at, j.in.Previous.At(at)), true):
		return ""
	case j.isAsApplied(change):
		return "The spec has not changed there"
	case j.isSurelySame(change, j.immutablePart(at, change.New), j.immutablePart(at, change.Old)):
		return "To the cloud both mean the same"
	case j.in.Applied.IsSet():
		// To declare what was left to the cloud asks for no other value.
		before := j.immutablePart(at, j.in.Applied.At(at))
		onlyAdds := !before.IsSet() || j.strictly.matchesOrBothUnset(j.typeAt(at), before, j.immutablePart(at, change.New), at)
		if onlyAdds && change.Old.IsSet() && j.mayBeImmutableRespelling(change, false) {
			return respelt
		}
		return ""
	case j.mayBeImmutableRespelling(change, false):
		return respelt
	case j.approximate != nil && j.mayBeImmutableRespelling(change, true):
		return "The cloud may just not report it"
	default:
		return ""
	}
}

// changesInPlaceToo reports whether a value that changes as a whole also differs outside its immutable fields.
func (j *judgement) changesInPlaceToo(change lifecycle.Change) bool {
	t, immutable := j.lookUp(change.Path)
	if immutable || !change.New.IsSet() {
		return false
	}
	mutable := without(t, change.New, func(field *resource.Field, _ resource.Value) bool { return field.Immutable })
	switch at := change.Path; {
	case j.changesWriteOnly(change):
		return true
	case j.matches(t, mutable, change.Old, at):
		return false
	case j.in.Applied.IsSet() && !j.strictly.matchesOrBothUnset(t, change.New, j.in.Applied.At(at), at):
		return true
	default:
		return !j.dropsImmutableItems(change) || !j.mayBeRespelling(change, mutable, change.Old, false)
	}
}

// dropsImmutableItems reports whether a list would lose items with immutable fields, which no update can do.
func (j *judgement) dropsImmutableItems(change lifecycle.Change) bool {
	return change.Old.Kind() == resource.KindList && j.immutablePart(change.Path, change.New).Len() < j.immutablePart(change.Path, change.Old).Len()
}
