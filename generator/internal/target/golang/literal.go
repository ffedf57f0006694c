package golang

import (
	"maps"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/facetgen/facet/generator/internal/render/gocode"
)

// literal collects the fields of a struct literal, leaving out those with a zero value.
type literal []jen.Code

func (l *literal) add(name string, value jen.Code) { *l = append(*l, gocode.Key(name, value)) }

// spelt adds a value that needs no import. One token costs jennifer a third of what three do.
func (l *literal) spelt(name, value string) { *l = append(*l, jen.Id(name+": "+value)) }

func (l *literal) text(name, value string) {
	if value != "" {
		l.spelt(name, gocode.Quote(value))
	}
}

func (l *literal) flag(name string, value bool) {
	if value {
		l.spelt(name, "true")
	}
}

func (l *literal) texts(name string, values []string) {
	if len(values) > 0 {
		l.add(name, gocode.Strings(values))
	}
}

func (l *literal) textMap(name string, values map[string]string) {
	if len(values) > 0 {
		l.add(name, stringMap(values))
	}
}

func stringMap(values map[string]string) *jen.Statement {
	return jen.Id("map[string]string").Values(entries(values)...)
}

func entries(values map[string]string) []jen.Code {
	var items []jen.Code
	for _, key := range slices.Sorted(maps.Keys(values)) {
		items = append(items, gocode.String(key).Op(":").Add(gocode.String(values[key])))
	}
	return items
}
