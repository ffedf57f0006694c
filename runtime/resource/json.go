package resource

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"
)

// FromAny converts what a JSON decoder yields: nil, bool, string, Go's numbers,
// json.Number, []any and map[string]any.
func FromAny(data any) (Value, error) {
	switch data := data.(type) {
	case nil:
		return Null(), nil
	case bool:
		return Bool(data), nil
	case string:
		return String(data), nil
	case int:
		return Int(int64(data)), nil
	case int32:
		return Int(int64(data)), nil
	case int64:
		return Int(data), nil
	case float64:
		return Number(data), nil
	case json.Number:
		if i, err := data.Int64(); err == nil {
			return Int(i), nil
		}
		f, err := data.Float64()
		return Number(f), err
	case []any:
		items := make([]Value, len(data))
		for i, item := range data {
			var err error
			if items[i], err = FromAny(item); err != nil {
				return Value{}, err
			}
		}
		return List(items...), nil
	case map[string]any:
		fields := make(map[string]Value, len(data))
		for key, item := range data {
			var err error
			if fields[key], err = FromAny(item); err != nil {
				return Value{}, err
			}
		}
		return Map(fields), nil
	default:
		return Value{}, fmt.Errorf("a %T is not JSON data", data)
	}
}

// Any is the reverse of [FromAny], with int64 for integers. Secrets are
// revealed; unset and unknown values become nil.
func (v Value) Any() any {
	switch v.kind {
	case KindString:
		return v.text
	case KindInt:
		return v.AsInt()
	case KindNumber:
		return v.AsNumber()
	case KindBool:
		return v.AsBool()
	case KindList:
		items := make([]any, len(v.items))
		for i, item := range v.items {
			items[i] = item.Any()
		}
		return items
	case KindMap:
		fields := make(map[string]any, len(v.fields))
		for key, item := range v.fields {
			fields[key] = item.Any()
		}
		return fields
	default:
		return nil
	}
}

// MarshalJSON writes v with sorted keys and its secrets revealed. It fails on an
// unknown value, which JSON cannot hold.
func (v Value) MarshalJSON() ([]byte, error) {
	if v.HasUnknown() {
		return nil, errors.New("a value that is not known yet cannot be written as JSON")
	}
	return json.Marshal(v.Any())
}

// UnmarshalJSON reads any JSON value, and keeps 64-bit integers exact.
func (v *Value) UnmarshalJSON(text []byte) error {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	var data any
	err := decoder.Decode(&data)
	if err != nil {
		return err
	}
	if len(bytes.TrimSpace(text[decoder.InputOffset():])) > 0 {
		return errors.New("text follows the JSON value")
	}
	*v, err = FromAny(data)
	return err
}

// MustJSON returns the value that text holds, and panics when it is not JSON.
// It is for literals in generated code and tests.
func MustJSON(text string) Value {
	var v Value
	if err := json.Unmarshal([]byte(text), &v); err != nil {
		panic("resource.MustJSON: " + err.Error())
	}
	return v
}

// String renders v for people, much like JSON, and never shows a secret.
func (v Value) String() string {
	if v.secret {
		return "(secret)"
	}
	var parts []string
	switch v.kind {
	case KindUnset, KindUnknown:
		return "(" + v.kind.String() + ")"
	case KindString:
		return strconv.Quote(v.text)
	case KindInt:
		return strconv.FormatInt(v.AsInt(), 10)
	case KindNumber:
		return strconv.FormatFloat(v.AsNumber(), 'g', -1, 64)
	case KindBool:
		return strconv.FormatBool(v.AsBool())
	case KindList:
		for _, item := range v.items {
			parts = append(parts, item.String())
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case KindMap:
		for key, item := range v.Entries() {
			parts = append(parts, key+": "+item.String())
		}
		return "{" + strings.Join(parts, ", ") + "}"
	default:
		return "null"
	}
}

// GoString keeps secrets out of the %#v verb.
func (v Value) GoString() string { return v.String() }
