package resource

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Step is one step of a [Path]: a list's index, or else a field's name or a map's key.
type Step struct {
	Key     string
	Index   int // AnyIndex stands for every item
	IsIndex bool
}

// AnyIndex is the index written [*].
const AnyIndex = -1

// Path leads from the root of a tree to a value. It is written as Pulumi writes
// property paths: loadBalancers[0].containerPort, tags["a.b"].
type Path []Step

// PathOf returns the path through the given fields or keys.
func PathOf(keys ...string) Path {
	path := make(Path, len(keys))
	for i, key := range keys {
		path[i] = Step{Key: key}
	}
	return path
}

// Key returns a copy of p that goes on to a field or key.
func (p Path) Key(key string) Path { return append(slices.Clip(p), Step{Key: key}) }

// Index returns a copy of p that goes on to a list's item.
func (p Path) Index(i int) Path { return append(slices.Clip(p), Step{Index: i, IsIndex: true}) }

// Covers reports whether other is p or lies below it.
func (p Path) Covers(other Path) bool {
	return len(p) <= len(other) && slices.EqualFunc(p, other[:len(p)], func(a, b Step) bool {
		return a == b || a.IsIndex && a.Index == AnyIndex
	})
}

// String returns the form that [ParsePath] reads.
func (p Path) String() string {
	var text strings.Builder
	for i, step := range p {
		switch {
		case step.IsIndex && step.Index == AnyIndex:
			text.WriteString("[*]")
		case step.IsIndex:
			text.WriteString("[" + strconv.Itoa(step.Index) + "]")
		case step.Key == "" || strings.ContainsAny(step.Key, ".[]\"* \t\r\n"):
			text.WriteString("[" + strconv.Quote(step.Key) + "]")
		case i > 0:
			text.WriteString("." + step.Key)
		default:
			text.WriteString(step.Key)
		}
	}
	return text.String()
}

// MarshalText writes the path as a string.
func (p Path) MarshalText() ([]byte, error) { return []byte(p.String()), nil }

// UnmarshalText reads what MarshalText wrote.
func (p *Path) UnmarshalText(text []byte) (err error) {
	*p, err = ParsePath(string(text))
	return err
}

// ParsePath reads a path such as a.b[0], a[*].b or tags["a.b"].
func ParsePath(text string) (Path, error) {
	var path Path
	for rest := text; rest != ""; {
		var step Step
		var ok bool
		if step, rest, ok = cutStep(rest, len(path) == 0); !ok {
			return nil, fmt.Errorf(`%q is not a path; write one like a.b, a[0].b, a[*].b or tags["a.b"]`, text)
		}
		path = append(path, step)
	}
	return path, nil
}

func cutStep(text string, first bool) (step Step, rest string, ok bool) {
	if strings.HasPrefix(text, `["`) {
		quoted, err := strconv.QuotedPrefix(text[1:])
		key, _ := strconv.Unquote(quoted)
		rest, ok = strings.CutPrefix(text[1+len(quoted):], "]")
		return Step{Key: key}, rest, ok && err == nil
	}
	if text[0] == '[' {
		digits, rest, closed := strings.Cut(text[1:], "]")
		if digits == "*" {
			return Step{Index: AnyIndex, IsIndex: true}, rest, closed
		}
		i, err := strconv.Atoi(digits)
		return Step{Index: i, IsIndex: true}, rest, closed && err == nil && i >= 0
	}
	text, dotted := strings.CutPrefix(text, ".")
	end := strings.IndexAny(text, ".[]")
	if end < 0 {
		end = len(text)
	}
	return Step{Key: text[:end]}, text[end:], end > 0 && dotted != first
}

// At returns the value that path leads to, as [Value.Get] does.
func (v Value) At(path Path) Value {
	for _, step := range path {
		if step.IsIndex && v.kind != KindUnknown {
			v = v.Index(step.Index)
		} else {
			v = v.Get(step.Key)
		}
	}
	return v
}
