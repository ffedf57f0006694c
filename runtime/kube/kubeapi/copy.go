package kubeapi

import "reflect"

// DeepCopy returns a copy that shares nothing that can be changed with in, or
// nil for nil. It serves any generated type, nested ones too.
func DeepCopy[T any](in *T) *T {
	if in == nil {
		return nil
	}
	out := *in
	detach(reflect.ValueOf(&out).Elem())
	return &out
}

// detach replaces what a shallow copy still shares with its original.
func detach(v reflect.Value) {
	if !v.CanSet() || v.IsZero() {
		return // unexported fields, such as those of time.Time, never change
	}
	switch v.Kind() {
	case reflect.Pointer:
		v.Set(detached(v.Elem()).Addr())
	case reflect.Slice:
		v.Set(reflect.AppendSlice(reflect.MakeSlice(v.Type(), 0, v.Len()), v))
		if v.Type().Elem().Kind() != reflect.Uint8 {
			for i := range v.Len() {
				detach(v.Index(i))
			}
		}
	case reflect.Map:
		entries := reflect.MakeMapWithSize(v.Type(), v.Len())
		for key, item := range v.Seq2() {
			entries.SetMapIndex(key, detached(item))
		}
		v.Set(entries)
	case reflect.Struct:
		for i := range v.NumField() {
			detach(v.Field(i))
		}
	default:
	}
}

func detached(original reflect.Value) reflect.Value {
	v := reflect.New(original.Type()).Elem()
	v.Set(original)
	detach(v)
	return v
}
