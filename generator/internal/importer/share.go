package importer

import (
	"fmt"
	"strconv"
	"strings"
)

// share makes identical objects one. It splits them into classes until no two
// of a class differ, which also ends for objects that contain themselves.
func (d *draft) share() {
	objects := d.objects()[2:]
	class := make(map[*object]int, len(objects))
	classify := func(signature func(*object) string) int {
		ids, next := map[string]int{}, make(map[*object]int, len(objects))
		for _, o := range objects {
			key := signature(o)
			if _, ok := ids[key]; !ok {
				ids[key] = len(ids)
			}
			next[o] = ids[key]
		}
		class = next
		return len(ids)
	}
	withContents := func(o *object) string {
		key := strconv.AppendInt(nil, int64(class[o]), 10)
		for _, f := range o.fields {
			key = strconv.AppendInt(append(key, ','), int64(class[f.typ.element().object]), 10)
		}
		return string(key)
	}
	for before, after := -1, classify((*object).signature); before != after; {
		before, after = after, classify(withContents)
	}

	first := map[int]*object{}
	for _, o := range objects {
		if first[class[o]] == nil {
			first[class[o]] = o
		}
	}
	for _, o := range d.objects() {
		for _, f := range o.fields {
			if element := f.typ.element(); element.object != nil {
				element.object = first[class[element.object]]
			}
		}
	}
}

// signature describes an object without the objects inside it.
func (o *object) signature() string {
	var text strings.Builder
	for _, f := range o.fields {
		fmt.Fprintf(&text, "%q %q %q %s %s %t %t %t %t;", f.source, f.description, f.deprecated, f.typ.signature(), f.fallback,
			f.required, f.immutable, f.sensitive, f.writeOnly)
	}
	fmt.Fprintf(&text, "%q", o.rules)
	return text.String()
}

func (s *shape) signature() string {
	if s == nil {
		return ""
	}
	l := s.limits
	return fmt.Sprintf("%s%q %t %s %s %s %s %q(%s)", s.kind, s.enum, s.unordered,
		optional(l.Minimum), optional(l.Maximum), optional(l.MinSize), optional(l.MaxSize), l.Pattern, s.items.signature())
}

func optional[T int | float64](n *T) string {
	if n == nil {
		return "-"
	}
	return fmt.Sprint(*n)
}
