package loader

import (
	"bytes"
	"errors"
	"io"
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"github.com/facetgen/facet/internal/diag"
	"github.com/facetgen/facet/internal/source"
	"github.com/facetgen/facet/runtime/resource"
	"github.com/facetgen/facet/schema"
)

var (
	providerFormat = sync.OnceValues(func() (*jsonschema.Schema, error) { return compileFormat("provider") })
	resourceFormat = sync.OnceValues(func() (*jsonschema.Schema, error) { return compileFormat("resource") })
)

func compileFormat(definition string) (*jsonschema.Schema, error) {
	compiler := jsonschema.NewCompiler()
	compiler.Draft = jsonschema.Draft7
	compiler.LoadURL = func(address string) (io.ReadCloser, error) {
		data, err := schema.Files.ReadFile(path.Base(address))
		return io.NopCloser(bytes.NewReader(data)), err
	}
	compiled, err := compiler.Compile("facet:///facet.schema.json#/$defs/" + definition)
	if err != nil {
		return nil, err
	}
	return withoutReferences(compiled, map[*jsonschema.Schema]bool{}), nil
}

// withoutReferences puts its target in the place of each $ref, which in draft 7 has no siblings.
// The validator would copy all of an object's keys to follow one.
func withoutReferences(s *jsonschema.Schema, done map[*jsonschema.Schema]bool) *jsonschema.Schema {
	if s.Ref != nil {
		return withoutReferences(s.Ref, done)
	}
	if done[s] {
		return s
	}
	done[s] = true
	for name, property := range s.Properties {
		s.Properties[name] = withoutReferences(property, done)
	}
	if others, ok := s.AdditionalProperties.(*jsonschema.Schema); ok {
		s.AdditionalProperties = withoutReferences(others, done)
	}
	return s
}

// checkFormat holds a file against the format's JSON Schema. It reports whether
// the file has the right shape; an unknown key is an error, but does no harm to that.
func checkFormat(format func() (*jsonschema.Schema, error), root *source.Node, diags *diag.List) bool {
	compiled, err := format()
	if err == nil {
		err = compiled.Validate(plain(root))
	}
	c := formatChecker{root: root}
	if failure, ok := errors.AsType[*jsonschema.ValidationError](err); ok {
		c.explain(failure)
	} else if err != nil {
		c.diags.Errorf(root.Pos, "internal", "cannot check the file: %v", err)
	}
	*diags = append(*diags, c.diags...)
	return !slices.ContainsFunc(c.diags, func(d diag.Diagnostic) bool { return d.ID != "unknown-key" })
}

func plain(node *source.Node) any {
	switch node.Kind {
	case resource.KindMap:
		fields := make(map[string]any, len(node.Entries))
		for _, entry := range node.Entries {
			fields[entry.Key] = plain(entry.Value)
		}
		return fields
	case resource.KindList:
		items := make([]any, len(node.Items))
		for i, item := range node.Items {
			items[i] = plain(item)
		}
		return items
	default:
		return node.Scalar.Any()
	}
}

// formatChecker rewords the validator's errors, and finds their positions.
type formatChecker struct {
	root  *source.Node
	diags diag.List
}

func (c *formatChecker) explain(failure *jsonschema.ValidationError) {
	keyword := path.Base(failure.KeywordLocation)
	causes := failure.Causes
	if keyword == "oneOf" || keyword == "anyOf" {
		// Only a branch of the value's own type can say what is wrong with it.
		causes = slices.DeleteFunc(slices.Clone(causes), func(cause *jsonschema.ValidationError) bool {
			for len(cause.Causes) == 1 {
				cause = cause.Causes[0]
			}
			return path.Base(cause.KeywordLocation) == "type" && cause.InstanceLocation == failure.InstanceLocation
		})
		if causes = causes[:min(len(causes), 1)]; len(causes) == 0 {
			causes = failure.Causes[:min(len(failure.Causes), 1)]
		}
	}
	for _, cause := range causes {
		c.explain(cause)
	}
	if len(causes) == 0 {
		c.report(failure, keyword)
	}
}

func (c *formatChecker) report(failure *jsonschema.ValidationError, keyword string) {
	node, entry := follow(c.root, failure.InstanceLocation)
	rule := formatRule(failure.AbsoluteKeywordLocation)
	subject, pos := "this item", node.Pos
	if entry != nil {
		subject = entry.Key
	}
	isName := strings.Contains(failure.KeywordLocation, "/propertyNames/") && entry != nil
	if isName {
		subject, pos = "the name "+strconv.Quote(entry.Key), entry.Pos
	}
	switch {
	case node.Kind == resource.KindNull && entry != nil && !isName && !isRequiredKey(entry.Key): // counts as not there
	case keyword == "additionalProperties":
		known := rule.Get("properties").Keys()
		for _, entry := range node.Entries {
			if !slices.Contains(known, entry.Key) {
				d := c.diags.Errorf(entry.Pos, "unknown-key", "unknown key %q", entry.Key)
				if d.Suggest(inOurWords(entry.Key, known), known); entry.Value.Kind == resource.KindNull && strings.Contains(entry.Key, " ") {
					d.Hintf("inside { }, put quotes around text that holds a comma")
				}
			}
		}
	case keyword == "required":
		for _, key := range rule.Get("required").Strings() {
			if node.Entry(key) == nil {
				c.diags.Errorf(pos, "missing-key", "%s needs the key %q", subject, key)
			}
		}
	case keyword == "enum":
		known := rule.Get("enum").Strings()
		c.diags.Errorf(pos, "bad-value", "%s cannot be %s", subject, node.Value()).Suggest(inOurWords(node.Text, known), known)
	case keyword == "type":
		c.diags.Errorf(pos, "wrong-type", "%s has the wrong type: %s", subject, failure.Message).Hint = typeHint(subject, node, rule)
	case keyword == "pattern" && rule.Get("patternErrorMessage") != nil:
		c.diags.Errorf(pos, "bad-value", "%s %s", subject, rule.Get("patternErrorMessage").Text)
	default:
		c.diags.Errorf(pos, "bad-value", "%s is not valid: %s", subject, failure.Message)
	}
}

// isRequiredKey reports whether some part of the format cannot do without the key.
func isRequiredKey(key string) bool {
	return slices.Contains([]string{"resource", "id", "title", "text", "name", "path"}, key)
}

// follow returns the node at a JSON pointer, and its entry if it is in a map.
func follow(node *source.Node, pointer string) (*source.Node, *source.Entry) {
	var entry *source.Entry
	for _, token := range strings.Split(pointer, "/")[1:] {
		token, _ = url.PathUnescape(token)
		token = strings.NewReplacer("~1", "/", "~0", "~").Replace(token)
		if entry = node.Entry(token); entry != nil {
			node = entry.Value
		} else if i, err := strconv.Atoi(token); err == nil && i >= 0 && i < len(node.Items) {
			node = node.Items[i]
		}
	}
	return node, entry
}

var formatFiles sync.Map // of *source.Node, by file name

// formatRule returns the part of the JSON Schema that holds the keyword at an address.
func formatRule(address string) *source.Node {
	location, pointer, _ := strings.Cut(address, "#")
	name := path.Base(location)
	cached, ok := formatFiles.Load(name)
	if !ok {
		data, _ := schema.Files.ReadFile(name)
		document, _ := source.Parse(name, data)
		cached, _ = formatFiles.LoadOrStore(name, document)
	}
	document, _ := cached.(*source.Node)
	if document == nil {
		return nil
	}
	rule, _ := follow(document, path.Dir(pointer))
	return rule
}
