package emit

import (
	"bytes"
	"encoding/json"
)

// JSON returns a value as an indented document that ends in a line break.
func JSON(value any) ([]byte, error) {
	compact, err := CompactJSON(value)
	if err != nil {
		return nil, err
	}
	var text bytes.Buffer
	err = json.Indent(&text, compact, "", "  ") // unlike an encoder, it makes room for the result at once
	return text.Bytes(), err
}

// CompactJSON returns a value on one line, which ends in a line break.
func CompactJSON(value any) ([]byte, error) {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return text.Bytes(), err
}
