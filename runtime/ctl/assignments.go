package ctl

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/facetgen/facet/runtime/resource"
)

// assignment is a KEY=VALUE argument.
type assignment struct {
	key   string
	path  resource.Path // canonical
	value resource.Value
}

// readAssignment takes a value that is not JSON as a string, which a check of its type then refuses.
func readAssignment(flag string, fields *resource.Object, naming resource.Naming, pair string) (assignment, error) {
	key, text, found := strings.Cut(pair, "=")
	if !found {
		return assignment{}, usagef("%s takes KEY=VALUE", flag)
	}
	path, err := fields.ImportPath(naming, key)
	if err != nil {
		return assignment{}, usagef("%s: %v", flag, err)
	}
	if slices.ContainsFunc(path, func(step resource.Step) bool { return step.IsIndex }) {
		return assignment{}, usagef("%s: %s names an item; give the whole list, in JSON", flag, key)
	}
	a := assignment{key, path, resource.String(text)}
	if t := typeAt(fields, path); t.Kind != resource.TypeString && a.value.UnmarshalJSON([]byte(text)) != nil && !t.Kind.IsScalar() {
		return a, usagef("%s: %s takes a value in JSON", flag, key)
	}
	return a, nil
}

func (a assignment) applyTo(tree resource.Value) resource.Value {
	keys := make([]string, len(a.path))
	for i, step := range a.path {
		keys[i] = step.Key
	}
	return tree.WithPath(keys, a.value)
}

// readSettings reads the values of --set, of which the last one wins.
func readSettings(fields *resource.Object, pairs []string) (settings resource.Value, _ error) {
	for _, pair := range pairs {
		a, err := readAssignment("--set", fields, resource.Canonical, pair)
		if err != nil {
			return settings, err
		}
		settings = a.applyTo(settings)
	}
	return settings, nil
}

// readFilter reads the arguments of list into a partial spec.
func readFilter(fields *resource.Object, pairs []string) (filter resource.Value, _ error) {
	var earlier []assignment
	for _, pair := range pairs {
		a, err := readAssignment("list", fields, resource.Kubeform, pair)
		if err != nil {
			return filter, err
		}
		for _, other := range earlier {
			if a.path.Covers(other.path) || other.path.Covers(a.path) {
				return filter, usagef("list: %s is given twice; a field takes one value", a.key)
			}
		}
		if a.value, err = filterValue(typeAt(fields, a.path), a.value); err != nil {
			return filter, usagef("list: %s: %v", a.key, err)
		}
		filter, earlier = a.applyTo(filter), append(earlier, a)
	}
	return filter, nil
}

// filterValue gives the fields inside a value their canonical names. A block may lack its brackets.
func filterValue(t *resource.Type, value resource.Value) (resource.Value, error) {
	if t.Kind == resource.TypeObject && value.Kind() == resource.KindMap {
		value = resource.List(value)
	}
	const key = "value"
	holder := &resource.Object{Fields: []*resource.Field{{Name: key, Type: *t}}}
	held, violations := holder.Check(resource.Kubeform, resource.Value{}.With(key, value))
	for _, violation := range violations {
		if slices.Contains([]string{"type", "enum", "unknown-field"}, violation.Rule) { // a part of a spec need meet no other rule
			return value, errors.New(violation.String())
		}
	}
	if found := held.Get(key); !found.IsSet() || t.Kind == resource.TypeObject && found.Len() == 0 {
		return value, fmt.Errorf("%s would match everything, since a filter cannot ask that a field is unset", value)
	}
	return held.Get(key), nil
}
