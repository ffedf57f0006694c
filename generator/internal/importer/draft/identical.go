package draft

import (
	"fmt"
	"strconv"
	"strings"
)

// mergeIdenticalObjects makes identical objects one. It splits them into classes until no two
// of a class differ, which also ends for objects that contain themselves.
func (d *Draft) mergeIdenticalObjects() {
	objects := d.objects()[2:]
	class := make(map[*Object]int, len(objects))
	classify := func(signature func(*Object) string) int {
		ids, next := map[string]int{}, make(map[*Object]int, len(objects))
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
	withContents := func(o *Object) string {
		key := strconv.AppendInt(nil, int64(class[o]), 10)
		for _, f := range o.Fields {
			key = strconv.AppendInt(append(key, ','), int64(class[f.Type.Element().Object]), 10)
		}
		return string(key)
	}
	for before, after := -1, classify((*Object).signature); before != after; {
		before, after = after, classify(withContents)
	}

	first := map[int]*Object{}
	for _, o := range objects {
		if first[class[o]] == nil {
			first[class[o]] = o
		}
	}
	for _, o := range d.objects() {
		for _, f := range o.Fields {
			if element := f.Type.Element(); element.Object != nil {
				element.Object = first[class[element.Object]]
			}
		}
	}
}

// signature describes an object without the objects inside it.
func (o *Object) signature() string {
	var text strings.Builder
	for _, f := range o.Fields {
		fmt.Fprintf(&text, "%q %q %q %s %s %t %t %t %t;", f.Source, f.Description, f.Deprecated, f.Type.Signature(), f.Default,
			f.Required, f.Immutable, f.Sensitive, f.WriteOnly)
	}
	fmt.Fprintf(&text, "%q", o.Rules)
	return text.String()
}

// Signature describes a type without the objects inside it.
func (s *Shape) Signature() string {
	if s == nil {
		return ""
	}
	l := s.Limits
	return fmt.Sprintf("%s%q %t %s %s %s %s %q(%s)", s.Kind, s.Enum, s.Unordered,
		optional(l.Minimum), optional(l.Maximum), optional(l.MinSize), optional(l.MaxSize), l.Pattern, s.Items.Signature())
}

func optional[T int | float64](n *T) string {
	if n == nil {
		return "-"
	}
	return fmt.Sprint(*n)
}
