package gocode

import (
	"strings"
	"unicode"

	"github.com/dave/jennifer/jen"

	"github.com/facetgen/facet/generator/internal/model"
)

const commentWidth = 96

// Doc returns prose as a comment, with fields under their Go names, and a
// Deprecated paragraph when deprecated is not empty. See [Comment].
func Doc(prose, deprecated model.Text) *jen.Statement {
	text := prose.Bare(model.GoName)
	if len(deprecated) > 0 {
		text += "\n\nDeprecated: " + deprecated.Bare(model.GoName)
	}
	return Comment(text)
}

// Comment returns text as wrapped comment lines, ending in a line break, so that
// the declaration follows it: Comment("...").Type().Id("T"). It is empty for no text.
func Comment(text string) *jen.Statement {
	lines := CommentText(text)
	if lines == "" {
		return jen.Null()
	}
	return jen.Comment(lines).Line()
}

// CommentText is [Comment] as a string, without the last line break.
//
// The text stays text: no line can be read as a directive, a build constraint or
// a marker, and gofmt finds nothing in it to rewrite.
func CommentText(text string) string {
	var out strings.Builder
	for paragraph := range strings.SplitSeq(text, "\n\n") {
		width := 0
		for word := range strings.FieldsFuncSeq(paragraph, isBlank) {
			word = plainQuotes.Replace(word)
			switch {
			case width == 0:
				if out.Len() > 0 {
					out.WriteString("\n//\n")
				}
				out.WriteString("// ")
				if opensMarkup(word) {
					out.WriteByte('\\')
				}
			case width+len(word) > commentWidth && !opensMarkup(word):
				out.WriteString("\n// ")
				width = 0
			default:
				out.WriteByte(' ')
			}
			out.WriteString(word)
			width += len(word) + 1
		}
		if width > 0 && couldBeHeading(paragraph) {
			out.WriteByte('.')
		}
	}
	return out.String()
}

// gofmt turns doubled quotes into curly ones.
var plainQuotes = strings.NewReplacer("``", "“", "''", "”")

func isBlank(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) || r == '\ufeff' }

// opensMarkup reports whether a line that starts with word could be a marker, a
// heading, a list item or a link definition.
func opensMarkup(word string) bool {
	switch word[0] {
	case '+', '#', '[':
		return true
	}
	return word == "-" || word == "*" || word == "•"
}

// couldBeHeading reports whether gofmt might take a short paragraph for a heading.
func couldBeHeading(paragraph string) bool {
	runes := []rune(strings.Join(strings.FieldsFunc(paragraph[:min(len(paragraph), 4*commentWidth)], isBlank), " "))
	if len(runes) == 0 || len(runes) > commentWidth {
		return false
	}
	last := runes[len(runes)-1]
	return unicode.IsUpper(runes[0]) && (unicode.IsLetter(last) || unicode.IsDigit(last))
}
