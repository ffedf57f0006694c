package importer

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/facetgen/facet/internal/diag"
	"github.com/facetgen/facet/internal/source"
	"github.com/facetgen/facet/runtime/resource"
)

// cloudFormationRoot lists the keys of a resource schema that are not JSON Schema's.
var cloudFormationRoot = strings.Fields(`$schema typeName definitions handlers tagging taggable primaryIdentifier
	readOnlyProperties createOnlyProperties writeOnlyProperties deprecatedProperties sourceUrl documentationUrl
	propertyTransform replacementStrategy`)

// cloudFormation reads one resource provider schema.
func cloudFormation(root *source.Node, _ string, diags *diag.List) *provider {
	parts := strings.Split(root.Get("typeName").String(), "::")
	if len(parts) != 3 || !root.Get("properties").Is(resource.KindMap) {
		diags.Errorf(root.Pos, "wrong-format", "this is not a CloudFormation resource schema").
			Hintf("it needs `properties`, and a `typeName` such as AWS::SQS::Queue; " +
				"`aws cloudformation describe-type --type RESOURCE --type-name NAME --query Schema --output text` prints one")
		return nil
	}
	d := newDraft(root.Get("typeName").Pos, root.Get("typeName").Text, parts[1], parts[2])
	if parts[0] != "AWS" {
		d.module = moduleName(parts[0] + parts[1])
	}
	d.description = root.Get("description").String()

	c := converter{draft: d, shapes: map[*source.Node]*shape{}, ignored: cloudFormationRoot}
	c.resolve = func(ref string) (*source.Node, string) {
		steps := strings.Split(ref, "/")
		if len(steps) < 3 || steps[0] != "#" {
			return nil, ""
		}
		return root.Get(steps[1:]...), steps[len(steps)-1]
	}
	flat := c.flatten(root, site{}, 0)
	c.noteUnread(flat, site{path: "/"})
	c.fill(d.spec, flat, site{})
	markProperties(d, root)
	bindCloudControl(d, root)
	// Every type of the registry is reached through AWS, whoever publishes it.
	return &provider{name: "aws", displayName: "AWS", drafts: []*draft{d}}
}

// propertyPath turns /properties/Rules/*/Id into Rules, Id.
func propertyPath(pointer string) []string {
	steps := strings.Split(strings.TrimPrefix(pointer, "/properties/"), "/")
	return slices.DeleteFunc(steps, func(step string) bool { return step == "*" })
}

func markProperties(d *draft, root *source.Node) {
	mark := func(key string, change func(*field)) {
		for _, pointer := range root.Get(key).Strings() {
			path := propertyPath(pointer)
			if d.spec.follow(path) == nil {
				d.note(pointer, "is listed in %s, but leads to no field", key)
				continue
			}
			d.spec.edit(path, change)
		}
	}
	mark("createOnlyProperties", func(f *field) { f.immutable = true })
	mark("writeOnlyProperties", func(f *field) { f.writeOnly = true })
	mark("deprecatedProperties", func(f *field) { f.deprecated = deprecatedAtSource })
	mark("readOnlyProperties", func(f *field) { f.required = false })
	if root.Get("handlers") != nil && root.Get("handlers", "update") == nil {
		for _, f := range d.spec.fields {
			f.immutable = true
		}
	}

	readOnly := root.Get("readOnlyProperties").Strings()
	for _, pointer := range readOnly {
		if path := propertyPath(pointer); len(path) == 1 && d.spec.find(path[0]) != nil {
			d.moveToOutputs(d.spec.find(path[0]))
		}
	}
	for _, pointer := range readOnly {
		if d.spec.follow(propertyPath(pointer)) != nil {
			d.note(pointer, "is read-only inside an input; read as an optional field")
		}
	}
	d.dropBrokenRules()
}

var action = regexp.MustCompile(`^[A-Za-z0-9*._/:-]+$`)

func bindCloudControl(d *draft, root *source.Node) {
	handlers := root.Get("handlers")
	for handler := range handlers.All() {
		for _, permission := range handler.Value.Get("permissions").Strings() {
			if permission = strings.TrimSpace(permission); action.MatchString(permission) {
				d.permissions = append(d.permissions, permission)
			} else if permission != "" {
				d.note("/handlers/"+handler.Key, "the permission %q is no action", permission)
			}
		}
	}
	for _, operation := range []string{"create", "update", "delete"} {
		const usualMinutes = 120 // CloudFormation's, for a handler that names none
		if minutes := cmp.Or(handlers.Get(operation, "timeoutInMinutes").Value().AsInt(), usualMinutes); minutes > 0 && handlers.Get(operation) != nil {
			d.timeouts = append(d.timeouts, [2]string{operation, fmt.Sprintf("%dm", min(minutes, math.MaxInt16))})
		}
	}
	slices.Sort(d.permissions)
	d.permissions = slices.Compact(d.permissions)

	var identifier [][]string
	var labels []string
	for _, pointer := range root.Get("primaryIdentifier").Strings() {
		path := propertyPath(pointer)
		if d.lookUp(path) == nil {
			identifier = nil
			break
		}
		identifier, labels = append(identifier, path), append(labels, strings.Join(path, "."))
	}
	d.importID = strings.Join(labels, "|")
	if handlers == nil || identifier == nil {
		d.note("/handlers", "Cloud Control needs handlers and an identifier, so the resource gets no driver")
		return
	}

	tags := propertyPath(cmp.Or(root.Get("tagging", "tagProperty").String(), "Tags"))
	isOff := func(keys ...string) bool { return root.Get(keys...) != nil && !root.Get(keys...).Bool() }
	if isOff("taggable") || isOff("tagging", "taggable") || isOff("tagging", "tagOnCreate") || d.spec.follow(tags) == nil {
		tags = nil
	}
	listBy, listable := listInputs(d, handlers.Get("list"))
	transforms := transformsOf(d, root)
	// The function outlives the parsed file, and must not keep it in memory.
	updatable, deleteFirst := handlers.Get("update") != nil, root.Get("replacementStrategy").String() == "delete_then_create"
	d.api = func() *mapping {
		var paths []string
		for _, path := range identifier {
			paths = append(paths, dotted(d.lookUp(path)))
		}
		api := block().text("driver", "cloudcontrol").text("type", d.origin).put("identifier", textList(paths)).text("tags", dotted(d.spec.follow(tags)))
		if !updatable {
			api.value("update", resource.Bool(false))
		}
		if !listable {
			api.value("list", resource.Bool(false))
		}
		var parents []string
		for _, property := range listBy {
			parents = append(parents, d.spec.find(property).name)
		}
		respelt := block()
		for _, t := range transforms {
			respelt.text(dotted(d.spec.follow(t.path)), t.expression)
		}
		return api.put("listBy", textList(parents)).flag("deleteFirst", deleteFirst).
			put("unordered", textList(unorderedLists(d.spec, "", map[*object]bool{}))).child("transforms", respelt)
	}
}

// listInputs returns the properties that a list handler must be told, and whether a spec can hold them.
func listInputs(d *draft, handler *source.Node) (properties []string, listable bool) {
	schema := handler.Get("handlerSchema")
	properties = schema.Get("required").Strings()
	isNoField := func(property string) bool { return d.spec.find(property) == nil }
	if handler == nil || slices.ContainsFunc(properties, isNoField) {
		return nil, false
	}
	for _, choice := range slices.Concat(schema.Get("oneOf").List(), schema.Get("anyOf").List()) {
		properties = append(properties, choice.Get("required").Strings()...)
	}
	// Some handlers need the parent without saying so. A filter that can change would hide the resource.
	if len(properties) == 0 {
		for property := range schema.Get("properties").All() {
			if f := d.spec.find(property.Key); f != nil && f.required && f.immutable {
				properties = append(properties, property.Key)
			}
		}
	}
	slices.Sort(properties)
	return slices.DeleteFunc(slices.Compact(properties), isNoField), true
}

// unorderedLists returns the first path to each field that holds an unordered list.
func unorderedLists(o *object, prefix string, seen map[*object]bool) []string {
	seen[o] = true
	var paths []string
	for _, f := range o.fields {
		for s := f.typ; s != nil; s = s.items {
			if s.unordered {
				paths = append(paths, prefix+f.name)
			}
			if s.object != nil && !seen[s.object] {
				paths = append(paths, unorderedLists(s.object, prefix+f.name+".", seen)...)
			}
		}
	}
	return paths
}

type transform struct {
	path       []string
	expression string
}

func transformsOf(d *draft, root *source.Node) []transform {
	var transforms []transform
	for entry := range root.Get("propertyTransform").All() {
		path := propertyPath(entry.Key)
		switch {
		case d.lookUp(path) == nil:
			d.note(entry.Key, "is listed in propertyTransform, but leads to no field")
		case d.spec.follow(path) != nil && !slices.ContainsFunc(transforms, func(t transform) bool { return slices.Equal(t.path, path) }):
			transforms = append(transforms, transform{path, entry.Value.String()})
		}
	}
	return transforms
}

// lookUp follows a path from the spec or the outputs.
func (d *draft) lookUp(path []string) []*field {
	if fields := d.spec.follow(path); fields != nil {
		return fields
	}
	return d.outputs.follow(path)
}

func dotted(fields []*field) string {
	steps := make([]string, len(fields))
	for i, f := range fields {
		steps[i] = f.name
	}
	return strings.Join(steps, ".")
}
