package reference

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/facetgen/facet/generator/internal/model"
	"github.com/facetgen/facet/generator/internal/model/names"
)

func plain(text string) Run { return Run{Text: text} }
func code(text string) Run  { return Run{Text: text, Code: true} }

// prose reads Facet's own sentences, in which backticks mark code.
func prose(text string) Text {
	var runs Text
	for i, part := range strings.Split(text, "`") {
		if part != "" {
			runs = append(runs, Run{Text: part, Code: i%2 == 1})
		}
	}
	return runs
}

func say(text string) Paragraph { return Paragraph(prose(text)) }

// external links to a web address. Any other text is shown as it is.
func external(text, url string) Run {
	if !strings.HasPrefix(url, "https://") && !strings.HasPrefix(url, "http://") {
		return plain(text)
	}
	var safe []byte
	for _, c := range []byte(url) {
		if c <= ' ' || c > '~' || strings.IndexByte("\"'()<>[]\\`{|}*", c) >= 0 {
			safe = fmt.Appendf(safe, "%%%02X", c)
		} else {
			safe = append(safe, c)
		}
	}
	return Run{Text: text, Link: &Link{URL: string(safe)}}
}

// paragraphs splits a user's prose at its blank lines, and puts each part on one line.
func paragraphs(text model.Text, field func([]*model.Field) Run) []Text {
	var all []Text
	var current Text
	end := func() {
		if last := len(current) - 1; last >= 0 && !current[last].Code {
			current[last].Text = strings.TrimRight(current[last].Text, " ")
		}
		if len(current) > 0 {
			all, current = append(all, current), nil
		}
	}
	for _, span := range text {
		switch {
		case len(span.Field) > 0:
			current = append(current, field(span.Field))
		case span.Code:
			current = append(current, code(strings.ReplaceAll(span.Text, "\n", " ")))
		default:
			for rest, more := span.Text, true; more; {
				var part string
				part, rest, more = strings.Cut(rest, "\n\n")
				if part = unwrap(part); len(current) == 0 {
					part = strings.TrimLeft(part, " ")
				}
				if part != "" {
					current = append(current, plain(part))
				}
				if more {
					end()
				}
			}
		}
	}
	end()
	return all
}

// unwrap makes one space of each run of white space.
func unwrap(text string) string {
	if !strings.Contains(text, "  ") && !strings.ContainsFunc(text, func(c rune) bool { return c != ' ' && unicode.IsSpace(c) }) {
		return text
	}
	line := names.OneLine("x" + text + "x") // which keeps a space at either end
	return line[1 : len(line)-1]
}

// joined returns the paragraphs as one.
func joined(texts []Text) Text {
	var all Text
	for i, text := range texts {
		if i > 0 {
			all = append(all, plain(" "))
		}
		all = append(all, text...)
	}
	return all
}

// anchor returns the ID that site generators derive from a heading of letters, digits and spaces.
func anchor(title string) string {
	return strings.Join(strings.Fields(strings.Map(func(c rune) rune {
		switch {
		case unicode.IsLetter(c) || unicode.IsDigit(c) || c == '_':
			return unicode.ToLower(c)
		case c == '-' || c == ' ':
			return ' '
		default:
			return -1
		}
	}, title)), "-")
}
