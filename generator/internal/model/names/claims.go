package names

import (
	"fmt"
	"slices"
	"strings"

	"github.com/facetgen/facet/generator/internal/model"
	"github.com/facetgen/facet/internal/diag"
)

// Table is a kind of name that resources can clash in.
type Table uint8

// The tables.
const (
	GoIdentifiers Table = iota
	GoFiles
	KubeIdentifiers
	KubeKinds
	KubeResources // plurals, singulars and short names
	PulumiIdentifiers
	Pages
)

var tables = [...]struct{ noun, override string }{
	GoIdentifiers:     {"Go name", "go: {name: ...} on one of them, or a title on the type"},
	GoFiles:           {"Go file", "go: {name: ...} on one of them"},
	KubeIdentifiers:   {"kubeform type", "kubeform: {kind: ...} on one of them"},
	KubeKinds:         {"kind", "kubeform: {kind: ...} on one of them"},
	KubeResources:     {"Kubernetes resource name", "kubeform: {plural: ...} or {kind: ...} on one of them"},
	PulumiIdentifiers: {"Pulumi name", "pulumi: {name: ...} on one of them, or a title on the type"},
	Pages:             {"page", "pulumi: {name: ...} on one of them"},
}

// String says what the table holds, such as "Go name".
func (t Table) String() string { return tables[t].noun }

// Claims are the names that one resource takes. They are plain data, so that a
// resource that has not changed need not be loaded to be checked against others.
type Claims struct {
	Resource string
	// At holds the resource's position and line.
	At     diag.Diagnostic
	Scopes []Scope
}

// Scope is the names taken in one table of one package, or of the whole provider.
type Scope struct {
	Table   Table
	Package string
	Names   []string
}

// ClaimsOf returns the names that r takes.
func ClaimsOf(r *model.Resource) Claims {
	golang, kube := goDerived(r.Go.Name), kubeDerived(r.Kube.Kind)
	pulumi := []string{r.Pulumi.Name, r.Pulumi.Name + "State"}
	for _, o := range r.Objects {
		golang, kube, pulumi = append(golang, o.Go), append(kube, o.Kube), append(pulumi, o.Pulumi)
	}
	for _, e := range r.Enums {
		golang, pulumi = append(golang, e.Go), append(pulumi, e.Pulumi)
		for _, value := range e.Values {
			golang, pulumi = append(golang, value.Go), append(pulumi, e.Pulumi+value.Member)
		}
	}
	files := []string{r.Go.File()}
	if r.Binding != nil && r.Binding.SDK != nil {
		files = append(files, r.Go.SDKFile())
	}
	var at diag.List
	return Claims{Resource: r.Name, At: *at.Errorf(r.Pos, "name-clash", "%s", r.Name), Scopes: []Scope{
		{GoIdentifiers, r.Go.Package, golang},
		{GoFiles, r.Go.Package, files},
		{KubeKinds, "", []string{r.Kube.Kind, r.Kube.Kind + "List"}},
		{KubeIdentifiers, r.Go.Package, kube},
		{KubeResources, "", append([]string{r.Kube.Singular, r.Kube.Plural}, r.Kube.ShortNames...)},
		{PulumiIdentifiers, r.Pulumi.Module, pulumi},
		{Pages, r.Module, []string{r.Slug}},
	}}
}

func (c Claims) hasShortName(name string) bool {
	const singularAndPlural = 2
	return slices.ContainsFunc(c.Scopes, func(s Scope) bool {
		return s.Table == KubeResources && slices.Index(s.Names, name) >= singularAndPlural
	})
}

// Holder is one side of a [Clash].
type Holder struct {
	Index int // into the claims
	Name  string
}

// Clash is a name that two resources take. The two spellings differ when the
// target ignores case, or derives the second from the first.
type Clash struct {
	Table         Table
	First, Second Holder
}

// Clashes returns every clash, in the order of the claims.
func Clashes(all []Claims) []Clash {
	type key struct {
		table     Table
		pkg, name string
	}
	each := func(visit func(key, Holder)) {
		for i, claims := range all {
			for _, scope := range claims.Scopes {
				for _, name := range scope.Names {
					k := key{scope.Table, scope.Package, name}
					if k.table == PulumiIdentifiers {
						k.name = strings.ToLower(name)
					}
					visit(k, Holder{i, name})
				}
			}
		}
	}
	var clashes []Clash
	holders := map[key]Holder{}
	check := func(k key, second Holder) bool {
		first, taken := holders[k]
		if taken && first.Index != second.Index {
			clashes = append(clashes, Clash{k.table, first, second})
		}
		return taken
	}
	var derivable []func()
	each(func(k key, holder Holder) {
		if !check(k, holder) {
			holders[k] = holder
		}
		for _, ending := range pulumiDerived {
			if stem, ok := strings.CutSuffix(k.name, ending); ok && k.table == PulumiIdentifiers {
				derivable = append(derivable, func() { check(key{k.table, k.pkg, stem}, holder) })
			}
		}
	})
	for _, checkStem := range derivable {
		checkStem()
	}
	slices.SortStableFunc(clashes, func(a, b Clash) int { return a.Second.Index - b.Second.Index })
	return clashes
}

// Check refuses the first clash in each table between each two resources.
func Check(all []Claims) diag.List {
	var diags diag.List
	reported := map[[3]int]bool{}
	for _, clash := range Clashes(all) {
		pair := [3]int{int(clash.Table), clash.First.Index, clash.Second.Index}
		if reported[pair] {
			continue
		}
		reported[pair] = true
		first, second, table := all[clash.First.Index], all[clash.Second.Index], tables[clash.Table]
		d := second.At
		d.Message = fmt.Sprintf("the %s %s of %s clashes with %s of %s (%s)",
			table.noun, clash.Second.Name, second.Resource, clash.First.Name, first.Resource, first.At.Place())
		d.Hint = "set " + table.override
		if clash.Table == KubeResources && (first.hasShortName(clash.First.Name) || second.hasShortName(clash.Second.Name)) {
			d.Hint = fmt.Sprintf("take %s out of kubeform: {shortNames: [...]}", clash.Second.Name)
		}
		diags = append(diags, d)
	}
	return diags
}
