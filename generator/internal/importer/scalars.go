package importer

import (
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/facetgen/facet/internal/source"
	"github.com/facetgen/facet/runtime/resource"
)

// enumValues returns the values of enum or const. Pulumi wraps each in an object.
func enumValues(node *source.Node) []*source.Node {
	if constant := node.Get("const"); constant != nil {
		return []*source.Node{constant}
	}
	values := slices.Clone(node.Get("enum").List())
	for i, value := range values {
		if inner := value.Get("value"); inner != nil {
			values[i] = inner
		}
	}
	return values
}

func (c *converter) scalar(node *source.Node, kind resource.TypeKind, at site) *shape {
	s := &shape{kind: kind}
	// An enum says more than any limit beside it.
	if values := enumValues(node); len(values) > 0 {
		fits := func(value *source.Node) bool {
			return kind == resource.TypeString && value.Scalar.IsSet() || kind == resource.TypeInteger && value.Kind == resource.KindInt
		}
		for _, value := range values {
			text := value.Text
			if kind == resource.TypeInteger {
				text = value.Scalar.String()
			}
			if !fits(value) {
				c.note(at.path, "an enum of type %s is not carried over", value.Kind)
				return &shape{kind: kind}
			} else if !slices.Contains(s.enum, text) {
				s.enum = append(s.enum, text)
			}
		}
		return s
	}
	switch kind {
	case resource.TypeString:
		s.limits = c.sizes(node, "Length", at)
		s.limits.Pattern = c.pattern(node.Get("pattern").String(), at)
	case resource.TypeInteger, resource.TypeNumber:
		s.limits.Minimum, s.limits.Maximum = c.bounds(node, "minimum", "maximum", 1<<53, at)
		if low := s.limits.Minimum; low != nil && kind == resource.TypeInteger {
			*low = math.Floor(*low)
		}
		if high := s.limits.Maximum; high != nil && kind == resource.TypeInteger {
			*high = math.Ceil(*high)
		}
	}
	return s
}

func (c *converter) pattern(pattern string, at site) string {
	if pattern == "" {
		return ""
	}
	// RE2 compiles Java's class intersection, [a-z&&[^x]], but reads it as something else.
	if _, err := regexp.Compile(pattern); err != nil || strings.Contains(pattern, "&&[") {
		c.note(at.path, "the pattern %s is not RE2, and is not checked", pattern)
		return ""
	}
	return pattern
}

// bounds reads a pair of limits, without those that cannot be held exactly or that nothing could meet.
func (d *draft) bounds(node *source.Node, lowKey, highKey string, largest float64, at site) (low, high *float64) {
	read := func(key string) *float64 {
		n := node.Get(key)
		switch {
		case n == nil:
		case n.Kind != resource.KindInt && n.Kind != resource.KindNumber:
			d.note(at.path, "%s %s is no number, and is not checked", key, n.Value())
		case math.Abs(*n.Number()) > largest:
			d.note(at.path, "%s %s is out of range, and is not checked", key, n.Text)
		default:
			return n.Number()
		}
		return nil
	}
	if low, high = read(lowKey), read(highKey); low != nil && high != nil && *low > *high {
		d.note(at.path, "%s is above %s; neither is checked", lowKey, highKey)
		return nil, nil
	}
	return low, high
}

func (d *draft) sizes(node *source.Node, unit string, at site) resource.Limits {
	var limits resource.Limits
	low, high := d.bounds(node, "min"+unit, "max"+unit, math.MaxInt32, at)
	if low != nil && *low >= 1 {
		limits.MinSize = new(int(*low))
	}
	if high != nil && *high >= 0 {
		limits.MaxSize = new(int(math.Ceil(*high)))
	}
	return limits
}

// fallback returns a property's default if it is a scalar that the type accepts.
func (c *converter) fallback(node *source.Node, s *shape, at site) resource.Value {
	written := node.Get("default")
	if written == nil {
		written = c.dereference(node).Get("default")
	}
	if written == nil {
		return resource.Value{}
	}
	value := written.Value()
	if s.kind == resource.TypeString && written.Scalar.IsSet() || written.Kind == resource.KindString {
		value = readAs(s.kind, written.Text)
	}
	if t := (resource.Type{Kind: s.kind, Enum: s.enum, Limits: s.limits}); !s.kind.IsScalar() || len(t.Validate(value)) > 0 {
		c.note(at.path, "the default %s is not carried over", value)
		return resource.Value{}
	}
	return value
}
