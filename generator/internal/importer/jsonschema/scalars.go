package jsonschema

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/facetgen/facet/generator/internal/importer/draft"
	"github.com/facetgen/facet/internal/source"
	"github.com/facetgen/facet/runtime/resource"
)

// EnumValues returns the values of enum or const. Pulumi wraps each in an object.
func EnumValues(node *source.Node) []*source.Node {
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

func (c *Converter) scalar(node *source.Node, kind resource.TypeKind, at draft.Site) *draft.Shape {
	s := &draft.Shape{Kind: kind}
	// An enum says more than any limit beside it.
	if values := EnumValues(node); len(values) > 0 {
		fits := func(value *source.Node) bool {
			return kind == resource.TypeString && value.Scalar.IsSet() || kind == resource.TypeInteger && value.Kind == resource.KindInt
		}
		for _, value := range values {
			text := value.Text
			if kind == resource.TypeInteger {
				text = value.Scalar.String()
			}
			if !fits(value) {
				c.Note(at.Path, "an enum of type %s is not carried over", value.Kind)
				return &draft.Shape{Kind: kind}
			} else if !slices.Contains(s.Enum, text) {
				s.Enum = append(s.Enum, text)
			}
		}
		return s
	}
	switch kind {
	case resource.TypeString:
		s.Limits = c.Sizes(node, "Length", at)
		s.Limits.Pattern = c.pattern(node.Get("pattern").String(), at)
	case resource.TypeInteger, resource.TypeNumber:
		s.Limits.Minimum, s.Limits.Maximum = c.Bounds(node, "minimum", "maximum", 1<<53, at)
		if low := s.Limits.Minimum; low != nil && kind == resource.TypeInteger {
			*low = math.Floor(*low)
		}
		if high := s.Limits.Maximum; high != nil && kind == resource.TypeInteger {
			*high = math.Ceil(*high)
		}
	}
	return s
}

func (c *Converter) pattern(pattern string, at draft.Site) string {
	if pattern == "" {
		return ""
	}
	// RE2 compiles Java's class intersection, [a-z&&[^x]], but reads it as something else.
	if _, err := regexp.Compile(pattern); err != nil || strings.Contains(pattern, "&&[") {
		c.Note(at.Path, "the pattern %s is not RE2, and is not checked", pattern)
		return ""
	}
	return pattern
}

// defaultOf returns a property's default if it is a scalar that the type accepts.
func (c *Converter) defaultOf(node *source.Node, s *draft.Shape, at draft.Site) resource.Value {
	written := node.Get("default")
	if written == nil {
		written = c.Dereference(node).Get("default")
	}
	if written == nil {
		return resource.Value{}
	}
	value := written.Value()
	if s.Kind == resource.TypeString && written.Scalar.IsSet() || written.Kind == resource.KindString {
		value = ReadAs(s.Kind, written.Text)
	}
	if t := (resource.Type{Kind: s.Kind, Enum: s.Enum, Limits: s.Limits}); !s.Kind.IsScalar() || len(t.Validate(value)) > 0 {
		c.Note(at.Path, "the default %s is not carried over", value)
		return resource.Value{}
	}
	return value
}

// ReadAs returns the flag or the number that text spells, if the type is one, or else the text.
func ReadAs(kind resource.TypeKind, text string) resource.Value {
	switch kind {
	case resource.TypeBoolean:
		if flag, err := strconv.ParseBool(strings.TrimSpace(text)); err == nil {
			return resource.Bool(flag)
		}
	case resource.TypeInteger, resource.TypeNumber:
		if number, err := strconv.ParseFloat(strings.TrimSpace(text), 64); err == nil && math.Abs(number) <= math.MaxFloat64 {
			return resource.Number(number)
		}
	}
	return resource.String(text)
}
