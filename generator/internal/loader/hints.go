package loader

import (
	"fmt"
	"slices"

	"github.com/facetgen/facet/internal/source"
	"github.com/facetgen/facet/runtime/resource"
)

// foreignWords maps what JSON Schema, Terraform and Pulumi say to this format's word.
var foreignWords = map[string]string{
	"properties": "fields", "additionalProperties": "items", "definitions": "$defs", "oneOf": "exactlyOneOf", "anyOf": "atLeastOneOf",
	"secret": "sensitive", "forceNew": "immutable", "replaceOnChanges": "immutable",
	"array": "list", "float": "number", "double": "number", "any": "json",
}

// inOurWords translates a word of another format, if the translation is among the known ones.
func inOurWords(word string, known []string) string {
	if ours := foreignWords[word]; slices.Contains(known, ours) {
		return ours
	}
	return word
}

// typeHint says how to mend the value of a key, whose type the rule refuses. It may return "".
func typeHint(key string, value, rule *source.Node) string {
	wanted := rule.Get("type").String()
	isText := value.Kind == resource.KindString
	switch {
	case key == "required" && value.Kind == resource.KindList:
		return "put `required: true` on each of those fields"
	case wanted == "boolean":
		return "write true or false, without quotes"
	case key == "deprecated":
		return "say what to use instead"
	case wanted == "string" && rule.Get("patternErrorMessage") != nil:
		return "it " + rule.Get("patternErrorMessage").Text
	case wanted == "string":
		return "put quotes around it if it is text"
	case wanted == "array" && isText:
		return "put it in [ ] to make a list of one"
	case wanted == "object" && isText && slices.Contains(rule.Get("properties", "type", "enum").Strings(), value.Text):
		return fmt.Sprintf("write {type: %s}", value.Text)
	default:
		return ""
	}
}
