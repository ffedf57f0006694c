package convert

import (
	"reflect"
	"slices"
)

// Ensure returns the struct that *p points to, which it makes if there is none.
func Ensure[T any](p **T) *T {
	if *p == nil {
		*p = new(T)
	}
	return *p
}

// First returns the first item, or nil.
func First[T any](items []T) *T {
	if len(items) == 0 {
		return nil
	}
	return &items[0]
}

// EnsureFirst returns the first item, which it adds if there is none.
func EnsureFirst[T any](items *[]T) *T {
	if len(*items) == 0 {
		*items = make([]T, 1)
	}
	return &(*items)[0]
}

// ListOfOne converts an object to a list of one. An object with nothing set is an empty
// list, which is how an update removes it.
func ListOfOne[From, To any](object *From, convert func(From) To) []To {
	switch {
	case object == nil:
		return nil
	case reflect.ValueOf(object).Elem().IsZero():
		return []To{}
	default:
		return []To{convert(*object)}
	}
}

// Find returns the first struct that equals like in each member that like sets, or nil.
func Find[T any](items []T, like T) *T {
	want := reflect.ValueOf(like)
	i := slices.IndexFunc(items, func(item T) bool {
		got := reflect.ValueOf(item)
		for i := range want.NumField() {
			if !want.Field(i).IsZero() && !reflect.DeepEqual(want.Field(i).Interface(), got.Field(i).Interface()) {
				return false
			}
		}
		return true
	})
	if i < 0 {
		return nil
	}
	return &items[i]
}

// EnsureItem is [Find], but adds like if no item matches.
func EnsureItem[T any](items *[]T, like T) *T {
	if found := Find(*items, like); found != nil {
		return found
	}
	*items = append(*items, like)
	return &(*items)[len(*items)-1]
}
