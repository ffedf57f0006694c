package importer

import (
	"cmp"
	"strings"

	"github.com/facetgen/facet/generator/internal/importer/draft"
	"github.com/facetgen/facet/generator/internal/model"
	"github.com/facetgen/facet/generator/internal/model/names"
)

// typeKeys maps each identifier that a resource's types take to the key under which that type can be renamed.
type typeKeys map[identifier]string

type identifier struct {
	table names.Table
	name  string
}

func typeKeysOf(r *model.Resource) typeKeys {
	keys := typeKeys{}
	add := func(key, golang, pulumi string) {
		keys[identifier{names.GoIdentifiers, golang}], keys[identifier{names.PulumiIdentifiers, pulumi}] = key, key
	}
	for _, o := range r.Objects {
		add(draft.TypeKey(o.Def, ""), o.Go, o.Pulumi)
		keys[identifier{names.KubeIdentifiers, o.Kube}] = draft.TypeKey(o.Def, "")
	}
	for _, e := range r.Enums {
		key := draft.TypeKey(e.Def, "")
		if e.Def == "" {
			key = draft.TypeKey(e.Parent.Owner.Def, e.Parent.Name)
		}
		add(key, e.Go, e.Pulumi)
		for _, value := range e.Values {
			add(key, value.Go, e.Pulumi+value.Member)
		}
	}
	return keys
}

// resolveClashes changes one side of each clash, and returns the indexes of the changed
// resources. A type gives way to a resource, and else the longer name to the shorter.
func resolveClashes(clashes []names.Clash, all []*writtenDraft) []int {
	type change struct {
		index int
		what  string
	}
	var changed []int
	done, listed := map[change]bool{}, map[int]bool{}
	for _, clash := range clashes {
		keyOf := func(h names.Holder) string { return all[h.Index].types[identifier{clash.Table, h.Name}] }
		winner, loser := clash.First, clash.Second
		longer := len(all[winner.Index].FullName()) > len(all[loser.Index].FullName())
		if isType := keyOf(winner) != ""; isType == (keyOf(loser) != "") && longer || isType && keyOf(loser) == "" {
			winner, loser = loser, winner
		}
		what, apply := all[loser.Index].overrideFor(clash.Table, keyOf(loser), loser.Name)
		if clash.Table == names.KubeResources && loser.Name != all[loser.Index].plural() && winner.Name == all[winner.Index].plural() {
			loser = winner // a plural is cheaper to change than a kind
			what, apply = all[loser.Index].overrideFor(clash.Table, "", loser.Name)
		}
		if key := (change{loser.Index, what}); !done[key] {
			done[key] = true
			apply()
		}
		if !listed[loser.Index] {
			listed[loser.Index], changed = true, append(changed, loser.Index)
		}
	}
	return changed
}

func (r *writtenDraft) plural() string { return r.names.Kube.Plural }

// overrideFor returns the override that frees a name, and a label for it.
func (r *writtenDraft) overrideFor(table names.Table, key, name string) (string, func()) {
	o := &r.Overrides
	switch {
	case key != "":
		original := r.originalKeys[key]
		return original, func() { r.Renames[original]++ }
	case table == names.GoIdentifiers || table == names.GoFiles:
		return "go", func() { o.GoName = cmp.Or(o.GoName, r.Name) + "Resource" }
	case table == names.PulumiIdentifiers || table == names.Pages:
		return "pulumi", func() { o.PulumiName = cmp.Or(o.PulumiName, r.Name) + "Resource" }
	case table == names.KubeResources && name == r.plural():
		return "plural", func() { o.Plural = draft.Shorten(strings.ToLower(r.Kind())+"resources", names.MaxKindLength) }
	default:
		return "kind", func() { r.SetKind(r.Kind() + "Resource") }
	}
}
