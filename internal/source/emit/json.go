package emit

import (
	"bytes"
	"encoding/json"
	"sync"
)

// JSON returns a value as an indented document that ends in a line break.
func JSON(value any) ([]byte, error) { return encode(value, "  ") }

// CompactJSON returns a value on one line, which ends in a line break.
func CompactJSON(value any) ([]byte, error) { return encode(value, "") }

// encoder is kept between calls, since it grows two buffers to the size of a document.
type encoder struct {
	*json.Encoder
	text bytes.Buffer
}

var encoders = sync.Pool{New: func() any {
	e := new(encoder)
	e.Encoder = json.NewEncoder(&e.text)
	e.SetEscapeHTML(false)
	return e
}}

func encode(value any, indent string) ([]byte, error) {
	e := encoders.Get().(*encoder) //nolint:forcetypeassert // New makes nothing else
	defer encoders.Put(e)
	e.text.Reset()
	e.SetIndent("", indent)
	err := e.Encode(value)
	return bytes.Clone(e.text.Bytes()), err
}
