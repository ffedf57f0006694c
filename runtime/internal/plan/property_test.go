package plan_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/facetgen/facet/internal/testkit/foldertest"
	"github.com/facetgen/facet/runtime/internal/plan"
	"github.com/facetgen/facet/runtime/lifecycle"
	"github.com/facetgen/facet/runtime/resource"
)

// maker makes up a type, a spec, and a cloud's answer. No two of its scalars are alike, so an
// edit never happens to give a value that is there already.
type maker struct {
	*rand.Rand
	count int64
}

func (m *maker) typ(depth int) resource.Type {
	kinds := 8
	if depth == 0 {
		kinds = 3
	}
	switch m.IntN(kinds) {
	case 0, 1:
		return text
	case 2:
		return resource.Type{Kind: resource.TypeInteger}
	case 3:
		return of(resource.TypeList+resource.TypeKind(m.IntN(2)), object(&resource.Field{Name: "key"}, &resource.Field{Name: "value"}))
	case 4, 5:
		return of(resource.TypeList+resource.TypeKind(m.IntN(3)), m.typ(depth-1))
	default:
		return m.object(depth - 1)
	}
}

func (m *maker) object(depth int) resource.Type {
	fields := make([]*resource.Field, 1+m.IntN(4))
	for i := range fields {
		fields[i] = &resource.Field{Name: fmt.Sprint("f", i), Type: m.typ(depth), Immutable: m.IntN(4) == 0}
	}
	return object(fields...)
}

func (m *maker) value(t *resource.Type) resource.Value {
	m.count += 10
	switch t.Kind {
	case resource.TypeString:
		return resource.String(fmt.Sprint("Text", m.count))
	case resource.TypeInteger:
		return resource.Int(m.count)
	case resource.TypeObject:
		v := resource.Map(nil)
		for _, field := range t.Object.Fields {
			if m.IntN(3) > 0 || len(field.Name) > 2 {
				v = v.With(field.Name, m.value(&field.Type))
			}
		}
		return v
	case resource.TypeMap:
		return resource.Map(map[string]resource.Value{"a": m.value(t.Items), "b.c": m.value(t.Items)})
	default:
		items := make([]resource.Value, 1+m.IntN(3))
		for i := range items {
			// An empty item would stand for any other, in any order.
			for items[i] = m.value(t.Items); !strings.ContainsAny(items[i].String(), `"`) && !hasNumber(items[i]); {
				items[i] = m.value(t.Items)
			}
		}
		return resource.List(items...)
	}
}

func hasNumber(v resource.Value) (found bool) {
	v.MapItems(func(item resource.Value) resource.Value {
		found = found || hasNumber(item)
		return item
	})
	return found || v.Kind() == resource.KindInt
}

// mirror is a declared value together with the cloud's answer to it.
type mirror struct {
	t          *resource.Type
	want, got  resource.Value
	keys       []string
	inner      []*mirror
	order      []int // of inner, in the answer
	additional []resource.Value
}

// answer respells a value as clouds do: in case, as an ARN, in another order, or with more entries.
func (m *maker) answer(t *resource.Type, want resource.Value) *mirror {
	a := &mirror{t: t, want: want, got: want}
	for key, item := range want.Entries() {
		inner := t.Items
		if field := t.Object.Field(key); field != nil {
			inner = &field.Type
		}
		a.keys, a.inner = append(a.keys, key), append(a.inner, m.answer(inner, item))
	}
	for i, item := range want.Items() {
		a.order, a.inner = append(a.order, i), append(a.inner, m.answer(t.Items, item))
	}
	switch choice := m.IntN(6); {
	case t.Kind == resource.TypeString && choice == 0:
		a.got = resource.String(strings.ToLower(want.AsString()))
	case t.Kind == resource.TypeString && choice == 1:
		a.got = resource.String("arn:x:y:::thing/" + want.AsString())
	case len(a.order) > 0 && choice <= 1:
		slices.Reverse(a.order)
	case len(a.order) > 0 && choice == 2:
		a.additional = append(a.additional, m.value(t.Items))
	}
	return a
}

// change returns another value for one, or unset to remove it.
type change func(resource.Value) resource.Value

// build returns the spec or the answer, with a change made at one place.
func (a *mirror) build(live bool, at *mirror, how change) resource.Value {
	v := a.want
	if live {
		v = a.got
	}
	for i, key := range a.keys {
		v = v.With(key, a.inner[i].build(live, at, how))
	}
	if len(a.order) > 0 {
		var items []resource.Value
		for i, j := range a.order {
			if !live {
				j = i
			}
			items = append(items, a.inner[j].build(live, at, how))
		}
		if live {
			items = append(items, a.additional...)
		}
		v = resource.List(items...)
	}
	if a == at {
		return how(v)
	}
	return v
}

func (a *mirror) each(visit func(*mirror)) {
	for _, inner := range a.inner {
		visit(inner)
		inner.each(visit)
	}
}

func (a *mirror) changes(live bool) map[string]change {
	switch {
	case a.t.Kind == resource.TypeString:
		return map[string]change{
			"text": func(v resource.Value) resource.Value { return resource.String(v.AsString() + "z") },
			"case": func(v resource.Value) resource.Value { return resource.String(strings.ToUpper(v.AsString())) },
		}
	case a.t.Kind == resource.TypeInteger:
		return map[string]change{"number": func(v resource.Value) resource.Value { return resource.Int(v.AsInt() + 1) }}
	case a.t.Kind == resource.TypeObject && a.want.Len() == 0 && live:
		return map[string]change{"presence": func(resource.Value) resource.Value { return resource.Value{} }}
	case a.t.Kind == resource.TypeList && (len(a.order) > 2 || len(a.order) == 2 && a.order[0] == 0):
		return map[string]change{"order": func(v resource.Value) resource.Value {
			items := []resource.Value{v.Index(1), v.Index(0)}
			for i := 2; i < v.Len(); i++ {
				items = append(items, v.Index(i))
			}
			return resource.List(items...)
		}}
	default:
		return nil
	}
}

func TestMadeUpTypes(t *testing.T) {
	for seed := range uint64(200) {
		m := &maker{Rand: rand.New(rand.NewPCG(seed, 0))}
		root := m.object(3)
		a := m.answer(&root, m.value(&root))
		spec, live := a.build(false, nil, nil), a.build(true, nil, nil)
		p := plan.New(&resource.Descriptor{Spec: root.Object}, lifecycle.Traits{}, generic{}, plan.TagOptions{})
		check := func(holds bool, what string, spec, live resource.Value, d plan.Difference) {
			if !holds {
				t.Fatalf("seed %d, %s: got %q\nspec %v\nlive %v", seed, what, summary(d), spec, live)
			}
		}
		replaces := func(d plan.Difference) bool { return strings.Contains(summary(d), "!") }

		d := p.Diff(plan.Input{Spec: spec}, live)
		check(!replaces(d), "no record", spec, live, d)

		stored, err := p.Answers(plan.Input{Spec: spec}, live).MarshalJSON()
		foldertest.Must(t, err)
		recorded := plan.Input{Spec: spec, Previous: spec, Applied: spec, Answers: js(string(stored))}
		d = p.Diff(recorded, live)
		check(summary(d) == "" && len(d.Warnings) == 0, "a record", spec, live, d)

		a.each(func(at *mirror) {
			for name, how := range at.changes(true) {
				drifted := a.build(true, at, how)
				d := p.Diff(recorded, drifted)
				check(summary(d) != "" && !replaces(d), "the "+name+" in the cloud", spec, drifted, d)
			}
			for name, how := range at.changes(false) {
				edited := recorded
				edited.Spec = a.build(false, at, how)
				d := p.Diff(edited, live)
				check(len(d.Changes) > 0, "the "+name+" in the spec", edited.Spec, live, d)
			}
		})
	}
}
