package diag

import (
	"fmt"
	"strings"
	"unicode"
)

// Text renders the list for a terminal, each finding with its line and hint.
func (l List) Text() string {
	var text strings.Builder
	for _, d := range l {
		if place := d.Place(); place != "" {
			text.WriteString(place + ": ")
		}
		if d.Severity == Warning {
			text.WriteString("warning: ")
		}
		fmt.Fprintf(&text, "%s [%s]\n", printable(d.Message), d.ID)
		if strings.TrimSpace(d.Source) != "" {
			line, col := excerpt(d.Source, d.Col-d.SourceSkips)
			fmt.Fprintf(&text, "    %s\n    %*s\n", printable(line), col, "^")
		}
		for line := range strings.Lines(d.Hint) {
			fmt.Fprintf(&text, "    %s\n", printable(strings.TrimRight(line, "\r\n")))
		}
	}
	return text.String()
}

// excerpt cuts a long line, such as minified JSON, down to the part around col.
func excerpt(line string, col int) (string, int) {
	const width = 120
	runes := []rune(line)
	col = min(max(col, 1), len(runes)+1)
	start := 0
	if col > width {
		start = col - width/2
	}
	return string(runes[start:min(len(runes), start+width+width/2)]), col - start
}

// printable keeps a file's control characters from driving the terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, text)
}
