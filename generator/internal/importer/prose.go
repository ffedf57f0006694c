package importer

import (
	"regexp"
	"strings"
)

var (
	// codeOrLink matches code too, so that what looks like a link in it is passed over.
	codeOrLink = regexp.MustCompile("`+[^`\n]+`+|" + `\[([^\[\]\n]+)\]\((https?://[^\s()]+)\)`)
	bullet     = regexp.MustCompile(`\s*\n[ \t]*[*+-][ \t]+`)
)

// plainProse rewrites a provider's Markdown as prose, in which a link's brackets
// would show and the items of a list would run together.
func plainProse(text string) string {
	text = strings.TrimSpace(text)
	if strings.Contains(text, "](http") {
		text = codeOrLink.ReplaceAllStringFunc(text, func(match string) string {
			switch parts := codeOrLink.FindStringSubmatch(match); parts[1] {
			case "":
				return match
			case parts[2]:
				return parts[2]
			default:
				return parts[1] + " (" + parts[2] + ")"
			}
		})
	}
	if strings.Contains(text, "\n") && !strings.Contains(text, "```") {
		text = bullet.ReplaceAllString(text, "\n\n• ")
	}
	return strings.ReplaceAll(text, "${", "$${")
}
