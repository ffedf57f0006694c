package plan

import (
	"slices"

	"github.com/facetgen/facet/runtime/lifecycle"
	"github.com/facetgen/facet/runtime/resource"
)

// Some kinds cannot change what they hold: each update stores the whole spec as a new revision.
// Nobody else owns a part of a revision, so a value that the spec leaves out is one to remove.
// Only the tags are outside the revisions.

// isInRevision reports whether the value at a path is part of a revision.
func (c *comparison) isInRevision(at resource.Path) bool {
	return c.revisions && len(at) > 0 && at[0].Key != c.tagsField
}

// isLeftOver reports whether a revision holds a value that leaving the field out would not give.
func (c *comparison) isLeftOver(field *resource.Field, got resource.Value, at resource.Path) bool {
	switch t := &field.Type; {
	case !c.isInRevision(at), !got.IsSet(), field.Control, field.WriteOnly, field.Immutable, c.ignores(at):
		return false
	case field.Default.IsSet():
		return !c.matches(t, t.Normalize(field.Default), got, at)
	case t.Kind == resource.TypeObject:
		return slices.ContainsFunc(t.Object.Fields, func(inner *resource.Field) bool {
			return c.isLeftOver(inner, got.Get(inner.Name), at.Key(inner.Name))
		})
	default:
		return !isImplied(field, got)
	}
}

// comparesItems reports whether a list's changes are listed item by item, so that a plan shows a new image and
// not a new list of containers. That is only done inside a revision, which is sent whole anyway.
func (c *comparison) comparesItems(t *resource.Type, want, got resource.Value, at resource.Path) bool {
	return c.isInRevision(at) && t.Kind == resource.TypeList && t.Items.Kind == resource.TypeObject &&
		want.Kind() == resource.KindList && want.Len() == got.Len() && !want.IsSecret() && !got.IsSecret()
}

// MakesRevision reports whether an update with these changes stores a new revision.
func (p *Planner) MakesRevision(changes []lifecycle.Change) bool {
	c := p.comparison(nil)
	return slices.ContainsFunc(changes, func(change lifecycle.Change) bool { return c.isInRevision(change.Path) })
}
