package gocode

import (
	"bytes"
	"strings"
)

// flattened is a file in the shape that gofmt is quickest with. To align a literal of several
// lines, gofmt prints each item once more for every such literal around it, which comes to six
// times for a descriptor's field. So each item that fills one line, and aligns with nothing, is
// moved to a declaration of its own at the end of the file, and moved back afterwards.
type flattened struct {
	source []byte
	// gaps says for each run of such items which of the declarations fill it.
	gaps [][]int
}

const (
	gap         = "_,\n"
	declaration = "\nvar _ = _"
)

func flatten(source string) flattened {
	flat := flattened{source: make([]byte, 0, len(source)+len(source)/8)}
	var moved []string
	numbers := map[string]int{}
	inGap := false
	for line := range strings.Lines(source) {
		item, isItem := strings.CutSuffix(line, ",\n")
		if !isItem || !strings.HasPrefix(item, "{") {
			flat.source, inGap = append(flat.source, line...), false
			continue
		}
		number, known := numbers[item]
		if !known {
			number, moved = len(moved), append(moved, item)
			numbers[item] = number
		}
		if !inGap {
			flat.source, flat.gaps, inGap = append(flat.source, gap...), append(flat.gaps, nil), true
		}
		last := &flat.gaps[len(flat.gaps)-1]
		*last = append(*last, number)
	}
	for _, item := range moved {
		flat.source = append(append(flat.source, declaration...), item...)
	}
	return flat
}

// restore moves the items back in the formatted file.
func (f flattened) restore(formatted []byte) []byte {
	if len(f.gaps) == 0 {
		return formatted
	}
	parts := bytes.Split(formatted, []byte(declaration))
	rest, moved := parts[0], parts[1:]
	out := make([]byte, 0, len(formatted)+len(formatted)/4)
	for _, numbers := range f.gaps {
		end := bytes.Index(rest, []byte("\t"+gap)) + 1
		start := bytes.LastIndexByte(rest[:end], '\n') + 1
		out = append(out, rest[:start]...)
		for _, number := range numbers {
			out = append(append(append(out, rest[start:end]...), bytes.TrimSpace(moved[number])...), ",\n"...)
		}
		rest = rest[end+len(gap):]
	}
	return append(append(out, bytes.TrimRight(rest, "\n")...), '\n')
}
