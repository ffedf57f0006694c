package importer

import (
	"cmp"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/facetgen/facet/internal/diag"
	"github.com/facetgen/facet/internal/source"
	"github.com/facetgen/facet/runtime/resource"
)

var pulumiKeywords = strings.Fields(`secret replaceOnChanges willReplaceOnChanges deprecationMessage language plain
	inputProperties requiredInputs plainInputs stateInputs`)

// pulumi reads a package schema as plain data, since Pulumi's binder refuses many older ones.
func pulumi(root *source.Node, _ string, diags *diag.List) *provider {
	if root.Get("name") == nil || !root.Get("resources").Is(resource.KindMap) {
		diags.Errorf(root.Pos, "wrong-format", "this is not a Pulumi package schema with resources").
			Hintf("`pulumi package get-schema NAME` prints one")
		return nil
	}
	p := &provider{name: root.Get("name").Text, displayName: root.Get("displayName").String(), description: root.Get("description").String()}
	p.leaveOut(root, "functions", "config", "provider")

	types := map[string]*source.Node{}
	for entry := range root.Get("types").All() {
		types[entry.Key] = entry.Value
	}
	resolve := func(ref string) (*source.Node, string) {
		token, isType := strings.CutPrefix(ref, "#/types/")
		if unescaped, err := url.PathUnescape(token); err == nil {
			token = unescaped
		}
		if !isType {
			return nil, ""
		}
		return types[token], token[strings.LastIndex(token, ":")+1:]
	}
	for entry := range root.Get("resources").All() {
		parts := strings.Split(entry.Key, ":")
		name := parts[len(parts)-1]
		d := newDraft(entry.Pos, entry.Key, pulumiModule(strings.Join(parts[min(1, len(parts)-1):len(parts)-1], ""), name, p.name), name)
		c := converter{draft: d, shapes: map[*source.Node]*shape{}, resolve: resolve, ignored: pulumiKeywords, closed: true, member: pulumiMember}
		c.pulumiResource(entry.Value)
		p.drafts = append(p.drafts, d)
	}
	return p
}

// pulumiModule turns ec2/fleet into ec2, network/v1 into networkv1, and index into the package's name.
func pulumiModule(module, name, pkg string) string {
	if before, last, found := strings.Cut(module, "/"); found && strings.EqualFold(last, name) {
		module = before
	}
	if module == "" || module == "index" {
		return pkg
	}
	return module
}

func pulumiMember(f *field, node *source.Node) {
	f.sensitive = node.Get("secret").Bool()
	f.immutable = node.Get("replaceOnChanges").Bool() || node.Get("willReplaceOnChanges").Bool()
	f.deprecated = strings.TrimSpace(node.Get("deprecationMessage").String())
}

var registrySections = regexp.MustCompile(`(?m)\{\{% examples %\}\}|^## Example Usage|^## Import`)

func (c *converter) pulumiResource(node *source.Node) {
	c.noteUnread(node, site{path: "/"})
	c.description, c.deprecated = node.Get("description").String(), strings.TrimSpace(node.Get("deprecationMessage").String())
	if at := registrySections.FindStringIndex(c.description); at != nil {
		c.description = c.description[:at[0]]
		c.note("/description", "its examples and import text are not carried over")
	}
	required := node.Get("requiredInputs").Strings()
	for entry := range node.Get("inputProperties").All() {
		f := c.field(entry, site{path: "/inputs"})
		// A default makes an input optional, whatever requiredInputs says.
		f.required = slices.Contains(required, entry.Key) && entry.Value.Get("default") == nil
		state := node.Get("properties", entry.Key)
		f.sensitive, f.description = f.sensitive || state.Get("secret").Bool(), cmp.Or(f.description, state.Get("description").String())
		f.immutable = f.immutable || state.Get("replaceOnChanges").Bool()
		c.spec.fields = append(c.spec.fields, f)
	}
	for entry := range node.Get("properties").All() {
		if c.spec.find(entry.Key) == nil {
			c.moveToOutputs(c.field(entry, site{}))
		}
	}
}
