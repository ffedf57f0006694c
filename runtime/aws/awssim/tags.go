package awssim

import (
	"maps"
	"slices"
	"strings"
	"unicode/utf8"
)

type tags map[string]string

// merged returns t with more tags, or what is wrong with them.
func (t tags) merged(more []doc, keyName, valueName string) (result tags, problem string) {
	result = tags{}
	maps.Copy(result, t)
	seen := map[string]bool{}
	for _, tag := range more {
		key, value := tag.text(keyName), tag.text(valueName)
		switch {
		case key == "" || utf8.RuneCountInString(key) > 128:
			return nil, "A tag key must have between 1 and 128 characters."
		case utf8.RuneCountInString(value) > 256:
			return nil, "A tag value can have at most 256 characters."
		case reservedKey(key):
			return nil, reservedKeyProblem
		case seen[key]:
			return nil, "Multiple tags contain the same key."
		}
		seen[key] = true
		result[key] = value
	}
	if len(result) > 50 {
		return nil, "A resource can have at most 50 tags."
	}
	return result, ""
}

const reservedKeyProblem = "Tag keys starting with 'aws:' are reserved for internal use."

func reservedKey(key string) bool { return strings.HasPrefix(strings.ToLower(key), "aws:") }

func (t tags) render() []any {
	return listOf(slices.Sorted(maps.Keys(t)), func(key string) doc { return doc{"key": key, "value": t[key]} })
}
