package draft

import (
	"regexp"
	"strings"
)

var (
	// languageSpan holds a name in each language's spelling, in attributes whose values may hold a >.
	languageSpan = regexp.MustCompile(`(?s)<span(?:\s+pulumi-lang-[a-z]+="[^"]*")+\s*>(.*?)</span>`)
	// programs are examples in each language, which mean nothing outside the registry.
	programs = regexp.MustCompile(`(?s)<!--\s*Start PulumiCodeChooser\s*-->.*?<!--\s*End PulumiCodeChooser\s*-->|\{\{% examples %\}\}.*?\{\{% /examples %\}\}`)
	// propertyRef names a property, a type or a resource by its address.
	propertyRef = regexp.MustCompile(`\{\{% ref \S*[/:]([^/:\s]+) %\}\}`)
	// wrappers only arrange the text between them.
	wrappers = regexp.MustCompile(`\{\{[%<] */?(?:examples?|notes|choosable|chooser)\b[^}]*[%>]\}\}|</?pulumi-[a-z]+[^>]*>|<break>|(?s:<!--\s.*?-->)`)
)

// withoutRegistryMarkup leaves the words of a description that was written for Pulumi's registry.
func withoutRegistryMarkup(text string) string {
	if !strings.Contains(text, "<") && !strings.Contains(text, "{{") {
		return text
	}
	text = languageSpan.ReplaceAllString(programs.ReplaceAllString(text, ""), "$1")
	return wrappers.ReplaceAllString(propertyRef.ReplaceAllString(text, "`$1`"), "")
}
