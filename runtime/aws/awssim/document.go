package awssim

import (
	"encoding/json"
	"maps"
	"math"
	"slices"
	"strconv"
	"time"
)

// doc is a request or a response, as JSON decodes it. Keeping requests whole is
// what lets members that the simulator has never heard of round-trip. Accessors
// return the zero value for a member that is absent or of another type.
type doc map[string]any

func asDoc(v any) doc {
	if d, ok := v.(doc); ok {
		return d
	}
	m, _ := v.(map[string]any)
	return m
}

func (d doc) has(key string) bool { return d[key] != nil }

func (d doc) child(key string) doc { return asDoc(d[key]) }

func (d doc) text(key string) string {
	s, _ := d[key].(string)
	return s
}

// flag and number also read the strings of the query protocol.
func (d doc) flag(key string) bool { return d[key] == true || d[key] == "true" }

func (d doc) number(key string) float64 {
	switch v := d[key].(type) {
	case float64:
		return v
	case int:
		return float64(v)
	case string:
		if n, err := strconv.ParseFloat(v, 64); err == nil && !math.IsNaN(n) && !math.IsInf(n, 0) {
			return n
		}
		return 0
	default:
		return 0
	}
}

func (d doc) count(key string) int { return int(min(max(d.number(key), math.MinInt32), math.MaxInt32)) }

func (d doc) list(key string) []any {
	items, _ := d[key].([]any)
	return items
}

// children never holds a nil doc, so its items can be written to.
func (d doc) children(key string) []doc {
	var docs []doc
	for _, item := range d.list(key) {
		if child := asDoc(item); child != nil {
			docs = append(docs, child)
		}
	}
	return docs
}

func (d doc) texts(key string) []string {
	var texts []string
	for _, item := range d.list(key) {
		text, _ := item.(string)
		texts = append(texts, text)
	}
	return texts
}

// fill sets the members that d lacks.
func (d doc) fill(defaults doc) {
	for key, value := range defaults {
		if !d.has(key) {
			d[key] = value
		}
	}
}

// ensure returns a child, which it adds when there is none.
func (d doc) ensure(key string) doc {
	if d.child(key) == nil {
		d[key] = doc{}
	}
	return d.child(key)
}

func (d doc) pick(keys ...string) doc {
	picked := doc{}
	for _, key := range keys {
		if d.has(key) {
			picked[key] = d[key]
		}
	}
	return picked
}

func (d doc) drop(keys ...string) {
	for _, key := range keys {
		delete(d, key)
	}
}

func (d doc) keys() []string { return slices.Sorted(maps.Keys(d)) }

// clone copies d at every depth.
func (d doc) clone() doc {
	copied := make(doc, len(d))
	for key, value := range d {
		copied[key] = cloneValue(value)
	}
	return copied
}

func cloneValue(v any) any {
	if items, ok := v.([]any); ok {
		return listOf(items, cloneValue)
	}
	if d := asDoc(v); d != nil {
		return map[string]any(d.clone())
	}
	return v
}

func listOf[T, U any](items []T, convert func(T) U) []any {
	list := make([]any, len(items))
	for i, item := range items {
		list[i] = convert(item)
	}
	return list
}

// jsonText is canonical, as maps are written in the order of their keys.
func jsonText(v any) string {
	text, err := json.Marshal(v)
	if err != nil {
		return "null" // docs hold only what JSON can
	}
	return string(text)
}

func sameJSON(a, b any) bool { return jsonText(a) == jsonText(b) }

// epoch is a timestamp of the JSON protocols.
func epoch(t time.Time) float64 { return float64(t.UnixMilli()) / 1000 }

// iso is a timestamp of the query protocols.
func iso(t time.Time) string { return t.UTC().Format("2006-01-02T15:04:05.000Z") }

// page returns the items after the token, and the token of the next page if there is one.
func page[T any](items []T, token string, size int) (part []T, next string, ok bool) {
	start := 0
	if token != "" {
		var err error
		if start, err = strconv.Atoi(token); err != nil || start < 0 {
			return nil, "", false
		}
	}
	items = items[min(start, len(items)):]
	if len(items) > size {
		return items[:size], strconv.Itoa(start + size), true
	}
	return items, "", true
}

// withText adds a member to a response, unless it is empty.
func (d doc) withText(key, text string) doc {
	if text != "" {
		d[key] = text
	}
	return d
}
