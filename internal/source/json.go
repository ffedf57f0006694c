package source

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"strings"

	"github.com/facetgen/facet/internal/diag"
	"github.com/facetgen/facet/runtime/resource"
)

// jsonParser adds positions to encoding/json's tokens. The YAML parser will not
// do for JSON: it refuses surrogate pairs, long keys and tabs as indentation.
type jsonParser struct {
	text    []byte
	decoder *json.Decoder
	cursor  cursor
	diags   diag.List
}

var errReported = errors.New("reported")

func parseJSON(file *diag.File) ([]*Node, diag.List) {
	p := jsonParser{text: blankExtensions(file.Text), cursor: cursor{file: file}}
	p.decoder = json.NewDecoder(bytes.NewReader(p.text))
	p.decoder.UseNumber()
	var documents []*Node
	for len(bytes.TrimSpace(p.text[p.decoder.InputOffset():])) > 0 {
		document, err := p.value(0)
		if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
			p.diags.Errorf(p.cursor.at(len(bytes.TrimRight(p.text, " \t\n"))), "syntax", "the JSON ends too early").
				Hintf("close the last string, list or object")
		} else if err != nil && !errors.Is(err, errReported) {
			if d := p.diags.Errorf(p.next(), "syntax", "this is not JSON: %v", err); strings.HasPrefix(d.Source, fence) {
				d.Hintf(fenceHint)
			}
		}
		if err != nil {
			return nil, p.diags
		}
		documents = append(documents, document)
	}
	return documents, p.diags
}

// next returns the position of the token that the decoder reads next.
func (p *jsonParser) next() diag.Pos {
	rest := bytes.TrimLeft(p.text[p.decoder.InputOffset():], " \t\n,:")
	return p.cursor.at(len(p.text) - len(rest))
}

func (p *jsonParser) value(depth int) (*Node, error) {
	pos := p.next()
	if depth > MaxDepth {
		reportDepth(pos, &p.diags)
		return nil, errReported
	}
	token, err := p.decoder.Token()
	if err != nil {
		return nil, err
	}
	switch token := token.(type) {
	case json.Delim:
		return p.container(pos, token == '{', depth)
	case string:
		return scalar(pos, token, resource.String(token)), nil
	case json.Number:
		value, err := resource.FromAny(token)
		return scalar(pos, token.String(), value), err
	default:
		value, err := resource.FromAny(token)
		return scalar(pos, value.String(), value), err
	}
}

func (p *jsonParser) container(pos diag.Pos, isMap bool, depth int) (*Node, error) {
	node := &Node{Kind: resource.KindList, Pos: pos}
	if isMap {
		node.Kind = resource.KindMap
	}
	for p.decoder.More() {
		item, err := p.value(depth + 1)
		if err != nil {
			return nil, err
		}
		if !isMap {
			node.Items = append(node.Items, item)
			continue
		}
		value, err := p.value(depth + 1)
		if err != nil {
			return nil, err
		}
		node.Entries = append(node.Entries, Entry{Key: item.Text, Pos: item.Pos, Value: value})
	}
	reportDuplicates(node.Entries, &p.diags)
	_, err := p.decoder.Token()
	return node, err
}

// blankExtensions overwrites comments and trailing commas, which editors allow
// in JSON, with spaces. Offsets stay the same.
func blankExtensions(original []byte) []byte {
	text := bytes.Clone(original)
	comma := -1
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '"':
			for i++; i < len(text) && text[i] != '"'; i++ {
				if text[i] == '\\' {
					i++
				}
			}
			comma = -1
		case c == '/' && commentLength(text[i:]) > 0:
			end := i + commentLength(text[i:])
			copy(text[i:end], bytes.Repeat([]byte(" "), end-i))
			i = end - 1
		case c == ',':
			comma = i
		case (c == '}' || c == ']') && comma >= 0:
			text[comma], comma = ' ', -1
		case c > ' ':
			comma = -1
		}
	}
	return text
}

func commentLength(text []byte) int {
	if bytes.HasPrefix(text, []byte("//")) {
		line, _, _ := bytes.Cut(text, []byte("\n"))
		return len(line)
	}
	if body, ok := bytes.CutPrefix(text, []byte("/*")); ok {
		if end := bytes.Index(body, []byte("*/")); end >= 0 {
			return end + len("/**/")
		}
	}
	return 0
}
