package plan

import (
	"slices"

	"github.com/facetgen/facet/runtime/resource"
)

// placeholder stands in the spec of a live resource for a required text that no read shows. It is
// never sent. Users' manifests hold it and its other forms, so none may ever change.
const placeholder = "FILL-IN-UNREADABLE"

// placeholderForms are tried in turn, until one fits a field's limits.
var placeholderForms = []string{
	placeholder, "fill-in-unreadable", "fillinunreadable", "s3://fill-in-unreadable/", "https://fill-in-unreadable.invalid/",
	"arn:aws:iam::000000000000:role/" + placeholder,
}

// withPlaceholders fills the required fields that a spec lacks, if they are or hold texts.
func withPlaceholders(t *resource.Type, v resource.Value) resource.Value {
	switch {
	case t.Kind == resource.TypeObject:
		for _, field := range t.Object.Fields {
			// A type that requires itself has no valid value, and its link is left unfilled.
			if item := v.Get(field.Name); item.IsSet() || field.Required && !requiresItself(&field.Type, nil) {
				if item = withPlaceholders(&field.Type, item); item.IsSet() {
					v = v.With(field.Name, item)
				}
			}
		}
	case t.Kind.IsCollection() && v.IsSet():
		return v.MapItems(func(item resource.Value) resource.Value { return withPlaceholders(t.Items, item) })
	case t.Kind == resource.TypeList, t.Kind == resource.TypeSet:
		if item := withPlaceholders(t.Items, unset); item.IsSet() {
			return resource.List(item)
		}
	case !v.IsSet():
		for _, form := range placeholderForms {
			if len(t.Validate(resource.String(form))) == 0 {
				return resource.String(form)
			}
		}
	}
	return v
}

func requiresItself(t *resource.Type, around []*resource.Object) bool {
	o := t.Element().Object
	return o != nil && (slices.Contains(around, o) || slices.ContainsFunc(o.Fields, func(field *resource.Field) bool {
		return field.Required && requiresItself(&field.Type, append(slices.Clip(around), o))
	}))
}

// placeholders lists the paths at which a value holds a placeholder.
func placeholders(v resource.Value, at resource.Path) []resource.Path {
	if slices.Contains(placeholderForms, v.AsString()) {
		return []resource.Path{at}
	}
	var paths []resource.Path
	for i, item := range v.Items() {
		paths = append(paths, placeholders(item, at.Index(i))...)
	}
	for key, item := range v.Entries() {
		paths = append(paths, placeholders(item, at.Key(key))...)
	}
	return paths
}

// withoutPlaceholders removes each field that holds only placeholders, and each write-only field that holds
// any, so that they count as unset.
func withoutPlaceholders(root *resource.Object, spec resource.Value) resource.Value {
	if len(placeholders(spec, nil)) == 0 {
		return spec
	}
	return without(&resource.Type{Kind: resource.TypeObject, Object: root}, spec, func(field *resource.Field, v resource.Value) bool {
		n := len(placeholders(v, nil))
		return n > 0 && (field.WriteOnly || n == countScalars(v))
	})
}

func countScalars(v resource.Value) (n int) {
	v.MapItems(func(item resource.Value) resource.Value {
		n += countScalars(item)
		return item
	})
	return max(n, 1)
}

// Unfilled returns a violation for each placeholder that [Planner.Inputs] has left in a spec. A
// driver that is [ability.Approximate] refuses to create with any.
func Unfilled(spec resource.Value) []resource.Violation {
	var violations []resource.Violation
	for _, path := range placeholders(spec, nil) {
		violations = append(violations, resource.Violation{
			Path: path, Rule: "required", Message: "still holds a placeholder, since no read shows its value; fill it in",
		})
	}
	return violations
}
