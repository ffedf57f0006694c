package resource

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"time"
)

// Encode converts a generated struct to a tree, keyed by its JSON tags.
//
// A nil pointer, slice or map is unset, and so is an empty string or a zero time
// that no pointer or collection holds. Zeros behind pointers and empty
// collections are kept.
func Encode[T any](typed T) Value { return encode(reflect.ValueOf(typed)) }

var (
	valueType = reflect.TypeFor[Value]()
	timeType  = reflect.TypeFor[time.Time]()
)

func encode(from reflect.Value) Value {
	switch from.Kind() {
	case reflect.Pointer:
		return encode(from.Elem())
	case reflect.String:
		return String(from.String())
	case reflect.Bool:
		return Bool(from.Bool())
	case reflect.Int, reflect.Int32, reflect.Int64:
		return Int(from.Int())
	case reflect.Float32, reflect.Float64:
		return Number(from.Float())
	case reflect.Slice:
		items := make([]Value, from.Len())
		for i := range items {
			items[i] = encode(from.Index(i))
		}
		return List(items...)
	case reflect.Map:
		fields := make(map[string]Value, from.Len())
		for key, item := range from.Seq2() {
			fields[key.String()] = encode(item)
		}
		return Map(fields)
	case reflect.Struct:
		return encodeStruct(from)
	default:
		return Value{}
	}
}

func encodeStruct(from reflect.Value) Value {
	switch from.Type() {
	case valueType:
		v, _ := reflect.TypeAssert[Value](from)
		return v
	case timeType:
		t, _ := reflect.TypeAssert[time.Time](from)
		return Time(t)
	}
	fields := map[string]Value{}
	for field, member := range from.Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if name != "" && name != "-" && !member.IsZero() {
			fields[name] = encode(member)
		}
	}
	return Map(fields)
}

// Time returns a timestamp value, in UTC.
func Time(t time.Time) Value { return String(t.UTC().Format(time.RFC3339Nano)) }

// Decode is the reverse of [Encode]. Keys that T lacks are passed over: it is
// [Object.Validate] that refuses them.
func Decode[T any](v Value) (T, error) {
	var typed T
	text, err := v.MarshalJSON()
	if err == nil {
		err = json.Unmarshal(text, &typed)
	}
	if err != nil {
		return typed, fmt.Errorf("decoding %T: %w", typed, err)
	}
	return typed, nil
}
