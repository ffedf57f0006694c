package cli

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode"

	"sigs.k8s.io/yaml"

	"github.com/facetgen/facet/e2e/internal/harness"
)

var (
	// Names that are keywords, builtins or generated names somewhere, or that meet after casing.
	fieldNames = strings.Fields(`type func class in namespace self oldSelf has size true null nil string int error len new range import
		validate deepCopy deepCopyInto reset get spec status output outputs client args state value values items key list array map
		metadata kind apiVersion commonSpec typeMeta a A a_b aB a1 a_1 a__b x_ url URL subnetId subnetID ipv6 httpURL id urn`)
	typeNames = strings.Fields(`Thing Thing Thing Item Box Test Linux Windows Doc Scheme Type String Client Spec List State Args Get New
		ThingSpec ThingList ThingArgs ThingKind HTTPServer HttpServer A X1 Index Provider Utilities Init GroupVersion AddToScheme Descriptor`)
	modules = strings.Fields(`queue net time context errors resource lifecycle runtime compat schema pulumi aws v1 x meta
		string len init test testdata vendor internal registry config index assets docs main type go`)
	enumValues = []string{
		"a", "A", "a-b", "a_b", "aB", "A B", "", " ", "*", "+", "-", "1", "01", "1.0", "yes", "null", "~", "é", "日本", "output", "Values", "ptr",
		`it's "so"\`, "a\nb", "`", "${x}", "{{", "%s", "\u2028", "😀",
	}
	phrases = []string{
		"Plain words.", "*/", "/*", `"""`, "'''", `\`, "`", "`a|b`", "<script>", "</div>", "-->", "{{< x >}}", "{% y %}", "$${a}", "%d", "# h", "- item", "1. one",
		"\n", "\n\n", "\r\n", "\t", "  indented", "\n//go:build ignore\n", "\n+kubebuilder:validation:Required\n", "\n---\n", "Deprecated:", "[a]: b", ": ", " #",
		"\u2028", "\u0085", "\u00a0", "\ufeff", "\u202e", "\x1b[0m", "\x7f", "😀", "''", "``", "{{% examples %}}", "## Import", strings.Repeat("long", 40),
	}
)

type object = map[string]any

type inventor struct {
	*rand.Rand
	defs object
}

func choose[T any](r *inventor, choices []T) T { return choices[r.IntN(len(choices))] }

func (r *inventor) oneIn(n int) bool { return r.IntN(n) == 0 }

func (r *inventor) sometimes(n int, into object, key string, value any) {
	if r.oneIn(n) {
		into[key] = value
	}
}

// randomSchema returns the files of a schema that is well formed, with awkward names and text.
func randomSchema(t *testing.T, seed uint64) map[string]string {
	r := &inventor{Rand: rand.New(rand.NewPCG(seed, 7))}
	provider := object{"facet": 1, "version": "1.0.0", "provider": choose(r, []string{"shop", "shop", "my-cloud", "go", "x1"}), "description": r.text()}
	r.sometimes(4, provider, "displayName", r.line())
	r.sometimes(4, provider, "config", r.fields(2, false))
	documents := map[string]object{"provider.yaml": provider}
	module := choose(r, []string{"store", choose(r, modules)})
	for i := range 1 + r.IntN(2) {
		documents[fmt.Sprint(i, ".yaml")] = r.resource(module)
	}
	files := map[string]string{}
	for name, document := range documents {
		data, err := yaml.Marshal(document)
		if err != nil { // the YAML writer refuses some characters that JSON can hold
			data, err = json.MarshalIndent(document, "", " ")
			name = strings.Replace(name, ".yaml", ".json", 1)
		}
		harness.Must(t, err)
		files[name] = string(data)
	}
	return files
}

func (r *inventor) text() string {
	text := "It"
	for range r.IntN(5) {
		text += choose(r, []string{"", " "}) + choose(r, phrases)
	}
	return text
}

func (r *inventor) line() string {
	return strings.Join(strings.FieldsFunc(r.text(), func(c rune) bool { return unicode.IsSpace(c) || unicode.IsControl(c) }), " ")
}

func (r *inventor) resource(module string) object {
	r.defs = object{}
	resource := r.object(0)
	delete(resource, "type")
	resource["resource"], resource["description"] = module+"."+choose(r, typeNames), r.text()
	if r.oneIn(2) {
		resource["outputs"] = object{"out" + choose(r, typeNames): r.valueType(1), "arn": object{"type": "string"}}
	}
	r.sometimes(5, resource, "deprecated", r.text())
	r.sometimes(5, resource, "notes", []object{{"title": r.line(), "text": r.text()}})
	r.sometimes(3, resource, "examples", []object{{"title": r.line(), "spec": r.sample(resource)}})
	if len(r.defs) > 0 {
		resource["$defs"] = r.defs
	}
	return resource
}

func (r *inventor) sample(resource object) object {
	spec := object{}
	fields := resource["fields"].(object)
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		if field := fields[name].(object); field["type"] == "string" && field["enum"] == nil && field["pattern"] == nil {
			spec[name] = r.text()
		}
	}
	return spec
}

func (r *inventor) fields(depth int, flags bool) object {
	fields := object{}
	for range 1 + r.IntN(4) {
		name := choose(r, fieldNames)
		if fields[name] != nil {
			continue
		}
		field := r.valueType(depth)
		field["description"] = r.text()
		if flags {
			r.sometimes(8, field, "required", true)
			r.sometimes(5, field, "immutable", true)
			r.sometimes(8, field, "sensitive", true)
			r.sometimes(10, field, "deprecated", r.text())
		}
		if values, ok := field["enum"].([]string); ok && field["required"] == nil {
			r.sometimes(2, field, "default", values[0])
		}
		fields[name] = field
	}
	return fields
}

func (r *inventor) object(depth int) object {
	fields := r.fields(depth+1, true)
	o := object{"type": "object", "fields": fields}
	if names := slices.Sorted(maps.Keys(fields)); len(names) > 1 && r.oneIn(2) {
		rule := object{"id": "some-rule", "description": r.text()}
		if values, ok := fields[names[0]].(object)["enum"].([]string); ok {
			rule[choose(r, []string{"when", "unless"})] = object{names[0]: values[len(values)-1]}
			rule[choose(r, []string{"require", "forbid"})] = names[1:]
		} else {
			rule[choose(r, []string{"exactlyOneOf", "atMostOneOf", "atLeastOneOf"})] = names
		}
		o["rules"] = []object{rule}
	}
	return o
}

func (r *inventor) valueType(depth int) object {
	switch kind := r.IntN(10); {
	case kind < 2:
		values := []string{choose(r, enumValues), choose(r, enumValues), choose(r, enumValues), choose(r, enumValues)}
		return object{"type": "string", "enum": slices.Compact(slices.Sorted(slices.Values(values)))}
	case kind == 2:
		return choose(r, []object{
			{"type": "integer", "enum": []int{-1, 0, 1}}, {"type": "integer", "minimum": -5, "maximum": 1 << 40}, {"type": "number", "minimum": 1e-7},
			{"type": "string", "pattern": "^[\"'`\\\\]\\p{L}*$", "maxLength": 9},
		})
	case kind < 6 || depth > 2:
		return object{"type": choose(r, []string{"string", "string", "integer", "number", "boolean", "timestamp", "json"})}
	case kind < 8:
		return object{"type": choose(r, []string{"list", "set", "map"}), "items": r.valueType(depth + 1)}
	case kind == 8 || r.defs == nil:
		o := r.object(depth)
		r.sometimes(3, o, "title", choose(r, typeNames))
		return o
	}
	name := choose(r, typeNames)
	if r.defs[name] == nil {
		r.defs[name] = object{} // so that it can hold itself
		r.defs[name] = r.object(depth)
	}
	return object{"$ref": name}
}
