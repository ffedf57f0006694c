package kube

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/facetgen/facet/runtime/resource"
)

// wholeKey is where later kubeform releases keep all settings, as one JSON object.
const wholeKey = "provider"

// readSettings reads a provider's settings from a Secret, passing over the keys that
// name none. Each is marked secret, so that no error quotes one that is in the wrong place.
func readSettings(config *resource.Object, data map[string][]byte) (resource.Value, error) {
	settings := resource.Map(nil)
	if text, ok := data[wholeKey]; ok && settingNamed(config, wholeKey) == nil {
		var whole resource.Value
		if json.Unmarshal(text, &whole) != nil || whole.Kind() != resource.KindMap {
			return resource.Value{}, fmt.Errorf("the key %s must hold a JSON object", wholeKey)
		}
		settings = readObject(config, whole)
	}
	for _, key := range slices.Sorted(maps.Keys(data)) {
		field, text := settingNamed(config, key), strings.TrimSpace(string(data[key]))
		if field == nil || text == "" {
			continue
		}
		value := resource.String(text)
		if kind := field.Type.Kind; kind != resource.TypeString && kind != resource.TypeTimestamp && json.Unmarshal([]byte(text), &value) != nil {
			return resource.Value{}, fmt.Errorf("the key %s must hold JSON", key)
		}
		settings = settings.With(field.Name, readSetting(field, value))
	}
	return settings.MapItems(resource.Value.Secret), nil
}

func readObject(object *resource.Object, written resource.Value) resource.Value {
	fields := map[string]resource.Value{}
	for key, value := range written.Entries() {
		if field := settingNamed(object, key); field != nil && value.IsSet() {
			fields[field.Name] = readSetting(field, value)
		}
	}
	return resource.Map(fields)
}

func readSetting(field *resource.Field, value resource.Value) resource.Value {
	switch {
	case value.Kind() == resource.KindString:
		return resource.String(strings.TrimSpace(value.AsString()))
	case field.Type.Kind != resource.TypeObject:
		return value
	case value.Kind() == resource.KindList && value.Len() <= 1: // Terraform's form of a block
		return readSetting(field, value.Index(0))
	case value.Kind() == resource.KindMap:
		return readObject(field.Type.Object, value)
	default:
		return value
	}
}

// settingNamed takes accessKey and access_key alike.
func settingNamed(object *resource.Object, key string) *resource.Field {
	if object == nil {
		return nil
	}
	key = strings.ReplaceAll(key, "_", "")
	for _, field := range object.Fields {
		for _, name := range []string{field.Name, field.Kube} {
			if name != "" && strings.EqualFold(key, strings.ReplaceAll(name, "_", "")) {
				return field
			}
		}
	}
	return nil
}
