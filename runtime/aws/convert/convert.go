// Package convert holds the conversions that generated code uses between its own
// structs and the AWS SDK's. Each keeps unset, zero and empty apart: nil stays nil.
package convert

import (
	"maps"
	"slices"
	"strconv"
)

// Deref returns what p points to, or the zero value.
func Deref[T any](p *T) (value T) {
	if p != nil {
		value = *p
	}
	return value
}

// NonZero returns a pointer to value, or nil for the zero value.
func NonZero[T comparable](value T) *T {
	if value == *new(T) {
		return nil
	}
	return &value
}

// Optional converts what p points to.
func Optional[From, To any](p *From, convert func(From) To) *To {
	if p == nil {
		return nil
	}
	return new(convert(*p))
}

// OrZero converts what p points to, and returns the zero value for nil.
func OrZero[From, To any](p *From, convert func(From) To) To { return Deref(Optional(p, convert)) }

// Slice converts each item.
func Slice[From, To any](items []From, convert func(From) To) []To {
	if items == nil {
		return nil
	}
	converted := make([]To, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}

// Map converts each value.
func Map[From, To any](items map[string]From, convert func(From) To) map[string]To {
	if items == nil {
		return nil
	}
	converted := make(map[string]To, len(items))
	for key, item := range items {
		converted[key] = convert(item)
	}
	return converted
}

// NonNil returns the values of the pointers that are not nil.
func NonNil[T any](pointers ...*T) []T {
	var values []T
	for _, p := range pointers {
		if p != nil {
			values = append(values, *p)
		}
	}
	return values
}

// Pairs turns a map into a slice, in the order of its keys.
func Pairs[Value ~string, Pair any](items map[string]Value, pair func(key, value string) Pair) []Pair {
	if items == nil {
		return nil
	}
	pairs := make([]Pair, 0, len(items))
	for _, key := range slices.Sorted(maps.Keys(items)) {
		pairs = append(pairs, pair(key, string(items[key])))
	}
	return pairs
}

// FromPairs is the reverse of [Pairs].
func FromPairs[Value ~string, Pair any](pairs []Pair, split func(Pair) (key, value string)) map[string]Value {
	if pairs == nil {
		return nil
	}
	items := make(map[string]Value, len(pairs))
	for _, pair := range pairs {
		key, value := split(pair)
		items[key] = Value(value)
	}
	return items
}

// Text converts between strings and enums.
func Text[To, From ~string](text From) To { return To(text) }

// Int converts between integers. Validation has seen to it that the value fits.
func Int[To, From ~int | ~int8 | ~int16 | ~int32 | ~int64](n From) To { return To(n) }

// Float32 rounds a number to the SDK's precision.
func Float32(f float64) float32 { return float32(f) }

// FromFloat32 returns the shortest number that rounds to f, so that 0.1 reads back as 0.1.
func FromFloat32(f float32) float64 {
	wide, _ := strconv.ParseFloat(strconv.FormatFloat(float64(f), 'g', -1, 32), 64) // it parses what it prints
	return wide
}

// Blob returns the bytes of a text.
func Blob[From ~string](text From) []byte { return []byte(text) }

// FromBlob is the reverse of [Blob].
func FromBlob(data []byte) *string {
	if data == nil {
		return nil
	}
	return new(string(data))
}

// Flag returns a conversion from a boolean to the API's two words for it.
func Flag[To ~string](yes, no To) func(bool) To {
	return func(flag bool) To {
		if flag {
			return yes
		}
		return no
	}
}

// FromFlag is the reverse of [Flag].
func FromFlag[From ~string](yes From) func(From) bool {
	return func(word From) bool { return word == yes }
}

// Respell returns a conversion between enums that spells some values differently.
func Respell[From, To ~string](spellings map[From]To) func(From) To {
	return func(value From) To {
		if spelled, ok := spellings[value]; ok {
			return spelled
		}
		return To(value)
	}
}
