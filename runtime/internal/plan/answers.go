package plan

import (
	"slices"

	"github.com/facetgen/facet/runtime/internal/ability"
	"github.com/facetgen/facet/runtime/resource"
)

// The answers are an object with a member for each path at which the cloud's value differed from
// the spec's. That member is an object of these, and is empty if the read had no value:
//
//	{"family": {"read": "mysql8.4"}, "options.seed": {}}
//
// Records store this form, so these keys must never change.
const (
	readKey = "read"
	// sentKey holds what was asked for, where that is not the spec's own value: with the default tags, say.
	sentKey = "sent"
)

// Answers returns what to remember of a resource once a write of the input has finished: its
// live values wherever they differ from the spec. It passes over the ignored paths, and keeps
// the marks of secrets. The record stores the result, so later releases must be able to read it.
func (p *Planner) Answers(in Input, live resource.Value) resource.Value {
	in.Written = true
	j := p.judge(in, live, true)
	answers := map[string]resource.Value{}
	for _, change := range j.found {
		at := j.answerPath(change.Path)
		want := j.want.At(at)
		answer := resource.Map(map[string]resource.Value{readKey: j.declaredPart(j.typeAt(at), live.At(at), []resource.Value{want})})
		if want.IsSet() && !want.Equal(in.Spec.At(at)) {
			answer = answer.With(sentKey, want)
		}
		answers[at.String()] = answer
	}
	if all := resource.Map(answers); all.Len() > 0 {
		return all
	}
	return unset
}

// answerPath returns the path under which the answer for a change is kept. It never leads into a secret, since
// a map's keys may be secret too.
func (j *judgement) answerPath(path resource.Path) resource.Path {
	for i := 1; i < len(path); i++ {
		if j.want.At(path[:i]).IsSecret() || j.live.At(path[:i]).IsSecret() {
			return path[:i]
		}
	}
	return path
}

// isAnswered reports whether a difference is the cloud's known spelling: the spec at that path is unchanged
// since the last write, and the cloud reports what it reported then.
func (j *judgement) isAnswered(path resource.Path) bool {
	at := j.answerPath(path)
	answer, t, want := j.in.Answers.Get(at.String()), j.typeAt(at), j.want.At(at)
	if !answer.IsSet() {
		return false
	}
	sent := answer.Get(sentKey)
	if !sent.IsSet() {
		sent = j.in.Applied.At(at)
	}
	wants := []resource.Value{want}
	then, now := j.declaredPart(t, answer.Get(readKey), wants), j.declaredPart(t, j.live.At(at), wants)
	if j.mayBeShuffled(t, want, then) {
		then, now = sorted(then), sorted(now)
	}
	return j.strictly.matchesOrBothUnset(t, want, sent, at) && j.strictly.matchesOrBothUnset(t, then, now, at) && j.strictly.matchesOrBothUnset(t, now, then, at)
}

// mayBeShuffled reports whether the cloud has reordered or resized a list, so that its order means nothing.
func (j *judgement) mayBeShuffled(t *resource.Type, want, answer resource.Value) bool {
	shuffler, ok := j.comparer.(ability.Shuffler)
	return ok && shuffler.MayShuffleLists() && t.Kind == resource.TypeList && t.Items.Kind.IsScalar() && !answer.HasSecret() &&
		(answer.Len() != want.Len() || sorted(answer).Equal(sorted(want)))
}

func sorted(list resource.Value) resource.Value {
	if list.Kind() != resource.KindList || list.HasUnknown() {
		return list
	}
	items := asItems(list)
	sortValues(items)
	return resource.List(items...)
}

// matchesOrBothUnset is matches for two values of which either may be unset.
func (c *comparison) matchesOrBothUnset(t *resource.Type, now, before resource.Value, at resource.Path) bool {
	return now.IsSet() == before.IsSet() && (!now.IsSet() || c.matches(t, now, before, at))
}

// declaredPart removes from a live value the parts that the spec leaves to the cloud, since those may change
// freely: the fields that none of wants sets, and the values of added entries. Inside a list, wants holds the
// spec's value from every item, since the cloud may have reordered them.
func (c *comparison) declaredPart(t *resource.Type, got resource.Value, wants []resource.Value) resource.Value {
	switch {
	case got.IsSecret(), slices.ContainsFunc(wants, resource.Value.IsSecret):
		return got.Secret() // whole, as the record can only tell whether it still occurs
	case !isContainer(got):
		return got
	case t.Kind == resource.TypeObject:
		fields := map[string]resource.Value{}
		for _, field := range t.Object.Fields {
			if inner := valuesAt(wants, field.Name); len(inner) > 0 {
				fields[field.Name] = c.declaredPart(&field.Type, got.Get(field.Name), inner)
			}
		}
		return resource.Map(fields)
	case t.Kind == resource.TypeMap:
		for key, item := range got.Entries() {
			got = got.With(key, c.declaredPart(t.Items, item, valuesAt(wants, key)))
		}
		return got
	case t.Kind.IsCollection():
		return c.declaredItems(t, got, wants)
	case slices.ContainsFunc(wants, resource.Value.HasSecret):
		return got.Secret()
	default:
		return got
	}
}

func (c *comparison) declaredItems(t *resource.Type, got resource.Value, wants []resource.Value) resource.Value {
	var wanted, added []resource.Value
	for _, want := range wants {
		wanted = append(wanted, asItems(want)...)
	}
	items := asItems(got)
	if key := c.keyField(t); key != nil {
		// A key that may be a respelt one keeps its value.
		items = slices.DeleteFunc(items, func(entry resource.Value) bool {
			name := entry.Get(key.Name)
			isAdded := !slices.ContainsFunc(wanted, func(w resource.Value) bool {
				return w.HasSecret() || mayBeRespelt(w.Get(key.Name).AsString(), name.AsString())
			})
			if isAdded {
				added = append(added, unset.With(key.Name, name))
			}
			return isAdded
		})
	}
	for i, item := range items {
		items[i] = c.declaredPart(t.Items, item, wanted)
	}
	if !c.isOrdered(t) {
		sortValues(items)
	}
	sortValues(added)
	return resource.List(append(items, added...)...)
}

func valuesAt(objects []resource.Value, key string) []resource.Value {
	var values []resource.Value
	for _, object := range objects {
		if value := object.Get(key); value.IsSet() {
			values = append(values, value)
		}
	}
	return values
}
