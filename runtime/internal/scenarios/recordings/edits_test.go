package recordings_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/facetgen/facet/internal/testkit/foldertest"
	"github.com/facetgen/facet/runtime/internal/wire"
	"github.com/facetgen/facet/runtime/lifecycle"
	"github.com/facetgen/facet/runtime/resource"
)

func TestEachEditShows(t *testing.T) {
	counts := map[string]int{}
	eachPair(t, "", func(t *testing.T, c *cloud) {
		req := c.create()
		live, err := c.engine.Get(t.Context(), c.id)
		foldertest.Must(t, err)
		for _, e := range c.edits(live.Spec) {
			if e.ofLive.IsSet() {
				counts[e.sort]++
				drifted := *live
				// Through the codec, as a read would be.
				drifted.Spec = c.codec.Decode(c.Descriptor.Spec, c.codec.Encode(c.Descriptor.Spec, e.ofLive, nil))
				plan, err := c.engine.Diff(req, &drifted)
				if err == nil && (plan.Destroys() || plan.Action == lifecycle.ActionNone && !withholds(plan)) {
					t.Errorf("%s of %s in the cloud: planned %s", e.sort, e.at, plan.Action)
				}
				refusedOnlyIfNoUpdateWorks(t, err)
			}
			if changed := req; e.ofSpec.IsSet() {
				counts[e.sort]++
				changed.Spec = e.ofSpec
				plan, err := c.engine.Diff(changed, live)
				// A replacement is withheld only where the schema says that the case does not count.
				if err == nil && plan.Action == lifecycle.ActionNone && (!withholds(plan) || e.sort != "the case" || !e.transformed) {
					t.Errorf("%s of %s in the spec: planned nothing", e.sort, e.at)
				}
				refusedOnlyIfNoUpdateWorks(t, err)
			}
		}
	})
	t.Logf("edits: %v", counts)
}

func refusedOnlyIfNoUpdateWorks(t *testing.T, err error) {
	t.Helper()
	if err != nil && !strings.Contains(err.Error(), "cannot be changed") {
		t.Error(err)
	}
}

// edit is one change of one declared value that reads return.
type edit struct {
	sort string
	at   resource.Path
	// ofSpec and ofLive are the whole spec and the whole live value with the change made. One is
	// unset where the change would leave the two sides the same in meaning.
	ofSpec, ofLive resource.Value
	// transformed says that the schema has a transform for the field.
	transformed bool
}

// place is a declared value, and the live one that stands for it.
type place struct {
	want, got     resource.Value
	wantAt, gotAt resource.Path
	// field is the innermost field, and inPolicy says that the value is in a policy document.
	field    *resource.Field
	inPolicy bool
}

type editor struct {
	*pair
	live resource.Value
	all  []edit
}

func (p *pair) edits(live resource.Value) []edit {
	e := editor{pair: p, live: live}
	e.walk(&resource.Type{Kind: resource.TypeObject, Object: p.Descriptor.Spec}, place{want: p.spec, got: live})
	return e.all
}

var jsonType = &resource.Type{Kind: resource.TypeJSON}

func (e *editor) walk(t *resource.Type, p place) {
	if !p.got.IsSet() {
		return
	}
	inner := t.Items
	if inner == nil {
		inner = jsonType
	}
	p.inPolicy = p.inPolicy || t.Kind == resource.TypeJSON && p.want.Get("Statement").IsSet()
	switch p.want.Kind() {
	case resource.KindMap:
		if p.want.Len() == 0 && len(p.wantAt) > 0 && t.Kind != resource.TypeMap {
			made := edit{sort: "an empty object", at: p.wantAt, ofLive: with(e.live, p.gotAt, resource.Value{})}
			// One that the cloud has filled is a field like any other, which keeps its value.
			if p.got.Len() == 0 {
				made.ofSpec = with(e.spec, p.wantAt, resource.Value{})
			}
			e.all = append(e.all, made)
		}
		for key, item := range p.want.Entries() {
			next, itemType := place{item, p.got.Get(key), p.wantAt.Key(key), p.gotAt.Key(key), p.field, p.inPolicy}, inner
			if field := t.Object.Field(key); field != nil {
				next.field, itemType = field, &field.Type
			}
			e.walk(itemType, next)
		}
	case resource.KindList:
		if (t.Kind == resource.TypeList || t.Kind == resource.TypeJSON && !p.inPolicy) && !e.isUnordered(p.field) && p.want.Len() > 1 {
			e.add("the order", p, reversed)
		}
		taken := map[int]bool{}
		for i, item := range p.want.Items() {
			j := mostAlike(item, p.got, taken)
			taken[j] = true
			e.walk(inner, place{item, p.got.Index(j), p.wantAt.Index(i), p.gotAt.Index(j), p.field, p.inPolicy})
		}
	case resource.KindString:
		e.add("the text", p, func(v resource.Value) resource.Value { return resource.String("z" + v.AsString()) })
		e.add("the case", p, func(v resource.Value) resource.Value { return resource.String(otherCase(v.AsString())) })
	case resource.KindBool:
		e.add("the flag", p, func(v resource.Value) resource.Value { return resource.Bool(!v.AsBool()) })
	default:
		e.add("the number", p, func(v resource.Value) resource.Value { return resource.Number(v.AsNumber() + 1) })
	}
}

func (e *editor) add(sort string, p place, change func(resource.Value) resource.Value) {
	made := edit{sort: sort, at: p.wantAt, transformed: e.hasTransform(p.field)}
	if want := change(p.want); !want.Equal(p.want) && !follows(want, p.got) {
		made.ofSpec = with(e.spec, p.wantAt, want)
	}
	if got := change(p.got); p.got.Kind() == p.want.Kind() && !got.Equal(p.got) && !follows(p.want, got) {
		made.ofLive = with(e.live, p.gotAt, got)
	}
	e.all = append(e.all, made)
}

// follows reports whether got has all that want has, in the same order.
func follows(want, got resource.Value) bool {
	for key, item := range want.Entries() {
		if !follows(item, got.Get(key)) {
			return false
		}
	}
	for i, item := range want.Items() {
		if !follows(item, got.Index(i)) {
			return false
		}
	}
	return want.Kind() == resource.KindMap || want.Kind() == resource.KindList || want.Equal(got)
}

func (k *kind) fieldAt(path string) *resource.Field {
	return wire.FieldAt(k.Descriptor.Spec, resource.PathOf(strings.Split(path, ".")...))
}

func (k *kind) isUnordered(field *resource.Field) bool {
	return slices.ContainsFunc(append(slices.Clip(k.Binding.Unordered), k.Binding.Tags), func(path string) bool { return k.fieldAt(path) == field })
}

func (k *kind) hasTransform(field *resource.Field) bool {
	for path := range k.Binding.Transforms {
		if k.fieldAt(path) == field {
			return true
		}
	}
	return false
}

func otherCase(text string) string {
	if upper := strings.ToUpper(text); upper != text {
		return upper
	}
	return strings.ToLower(text)
}

func reversed(list resource.Value) resource.Value {
	all := items(list)
	slices.Reverse(all)
	return resource.List(all...)
}

// mostAlike returns the index of the free item that has the most of want's values, or -1.
func mostAlike(want, list resource.Value, taken map[int]bool) int {
	best, most := -1, -1
	for j, item := range list.Items() {
		if n := shared(want, item); n > most && !taken[j] {
			best, most = j, n
		}
	}
	return best
}

func shared(want, got resource.Value) (n int) {
	for key, item := range want.Entries() {
		n += shared(item, got.Get(key))
	}
	for _, item := range want.Items() {
		n += shared(item, got.Index(mostAlike(item, got, nil)))
	}
	if want.Len() == 0 && strings.EqualFold(want.Reveal().String(), got.Reveal().String()) {
		n++
	}
	return n
}

func with(v resource.Value, path resource.Path, item resource.Value) resource.Value {
	switch {
	case len(path) == 0:
		return item
	case !path[0].IsIndex:
		return v.With(path[0].Key, with(v.Get(path[0].Key), path[1:], item))
	}
	all := items(v)
	all[path[0].Index] = with(all[path[0].Index], path[1:], item)
	return resource.List(slices.DeleteFunc(all, resource.Value.IsZero)...)
}
