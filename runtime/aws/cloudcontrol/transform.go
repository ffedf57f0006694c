package cloudcontrol

import (
	"encoding/json"
	"fmt"
	"net/netip"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/blues/jsonata-go"

	"github.com/facetgen/facet/runtime/internal/wire"
	"github.com/facetgen/facet/runtime/resource"
)

// transformed reports whether got is what the transform at a path makes of want. Holder is
// the object that want is a field of, and may be unset.
func (d *driver) transformed(path resource.Path, holder, want, got resource.Value) bool {
	if len(d.binding.Transforms) == 0 || len(path) == 0 || path[len(path)-1].IsIndex || !want.IsSet() || want.HasUnknown() {
		return false
	}
	var names []string
	for _, step := range path {
		if !step.IsIndex {
			names = append(names, step.Key)
		}
	}
	transform, ok := d.binding.Transforms[strings.Join(names, ".")]
	if !ok || wire.FieldAt(d.descriptor.Spec, path) == nil {
		return false
	}
	if holder.HasUnknown() {
		holder = resource.Value{}
	}
	parent, place := d.descriptor.Spec, []string(nil)
	for _, name := range names[:len(names)-1] {
		parent, place = parent.Field(name).Type.Element().Object, append(place, d.codec.Place(parent.Field(name))...)
	}
	field := parent.Field(names[len(names)-1])
	alone := &resource.Object{Fields: []*resource.Field{field}}
	// Schemas name a property either as it stands in its object, or by its whole path.
	input := d.codec.Encode(parent, holder.With(field.Name, want), nil)
	if len(place) > 0 && !input.Get(place[0]).IsSet() {
		input = input.WithPath(place, input)
	}
	return slices.ContainsFunc(strings.Split(transform, "$OR"), func(expression string) bool {
		if !holder.IsSet() && d.readsNeighbours(expression, parent, field) {
			return false
		}
		result, err := evaluate(expression, input)
		if err != nil {
			return commonlyRespelt(want.AsString(), got.AsString())
		}
		result = d.codec.Decode(alone, resource.Value{}.WithPath(d.codec.Place(field), result)).Get(field.Name)
		return result.IsSet() && result.Equal(got) || fitsPattern(result.AsString(), want.AsString(), got.AsString())
	})
}

var word = regexp.MustCompile(`\w+`)

func (d *driver) readsNeighbours(expression string, parent *resource.Object, field *resource.Field) bool {
	words := word.FindAllString(expression, -1)
	return slices.ContainsFunc(parent.Fields, func(other *resource.Field) bool {
		return other != field && slices.Contains(words, d.codec.Place(other)[0])
	})
}

// evaluating is held during an evaluation, which writes to the library's shared functions.
var evaluating sync.Mutex

func evaluate(expression string, input resource.Value) (result resource.Value, err error) {
	evaluating.Lock()
	defer evaluating.Unlock()
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("evaluating a transform: %v", cause)
		}
	}()
	compiled, err := jsonata.Compile(expression)
	if err != nil {
		return result, err
	}
	text, err := json.Marshal(input)
	if err == nil {
		text, err = compiled.EvalBytes(text)
	}
	if err == nil {
		err = result.UnmarshalJSON(text)
	}
	return result, err
}

// fitsPattern reads a transform's result as a regular expression, if the transform has made it one.
func fitsPattern(pattern, want, got string) bool {
	if !slices.ContainsFunc([]string{"*", "+", "[", "^"}, func(mark string) bool { return strings.Count(pattern, mark) > strings.Count(want, mark) }) {
		return false
	}
	whole, err := regexp.Compile("^(?:" + pattern + ")$")
	// A pattern that stands for any key, say, must not hide a change from one key's ARN to another's.
	return err == nil && whole.MatchString(got) && (strings.Contains(strings.ReplaceAll(pattern, `\`, ""), want) || !whole.MatchString(want))
}

// commonlyRespelt stands in for a transform that cannot be evaluated.
func commonlyRespelt(want, got string) bool {
	wanted, errWanted := netip.ParsePrefix(want)
	found, errFound := netip.ParsePrefix(got)
	isNameIn := func(name, arn string) bool {
		return strings.HasPrefix(arn, "arn:") && (strings.HasSuffix(arn, ":"+name) || strings.HasSuffix(arn, "/"+name))
	}
	return want != "" && got != "" && (strings.TrimSpace(want) == strings.TrimSpace(got) || isNameIn(want, got) || isNameIn(got, want) ||
		errWanted == nil && errFound == nil && wanted.Masked() == found.Masked())
}
