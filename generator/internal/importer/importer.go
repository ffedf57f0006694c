// Package importer turns the schemas that providers publish into canonical
// ones. What it cannot carry exactly it widens and reports; only an
// object that allows undeclared members gets narrower.
package importer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/facetgen/facet/generator/internal/importer/draft"
	"github.com/facetgen/facet/generator/internal/loader"
	"github.com/facetgen/facet/generator/internal/model"
	"github.com/facetgen/facet/generator/internal/model/names"
	"github.com/facetgen/facet/generator/internal/parallel"
	"github.com/facetgen/facet/generator/internal/target"
	"github.com/facetgen/facet/internal/diag"
	"github.com/facetgen/facet/internal/source"
)

// Format reads one file of a provider's format. It returns nil after an error.
type Format func(root *source.Node, providerName string, diags *diag.List) *draft.Provider

// Options steer an import.
type Options struct {
	// Provider replaces the name that the source gives.
	Provider string
	// Only holds globs on resources' names, ours or the source's; none means all.
	Only []string
	// Progress, unless nil, is called from any goroutine.
	Progress func(done, total int)
}

// Result is a schema folder. The loader has accepted each of its files.
type Result struct {
	Provider  string
	Files     []target.File
	Resources int
	Notes     []draft.Note
}

// writtenDraft is a draft as a file, with what the loader has made of that.
type writtenDraft struct {
	*draft.Draft
	text         []byte
	names        model.Names
	claims       names.Claims
	types        typeKeys
	originalKeys map[string]string
}

// Import reads the inputs. The error is a diag.List when they are at fault.
func Import(ctx context.Context, format Format, inputs []Input, options Options) (*Result, error) {
	p, err := read(ctx, format, inputs, options.Provider)
	if err != nil {
		return nil, err
	}
	if err := faultsOf(p, options.Only); err != nil {
		return nil, err
	}
	settings := p.File(cmp.Or(options.Provider, draft.ProviderName(p.Name)))
	schema, diags := loader.OpenSettings("provider.yaml", settings)
	if schema == nil && options.Provider != "" {
		// The diagnostics point into a file that the user has never seen.
		return nil, fmt.Errorf("--provider %s: %s", options.Provider, diags[0].Message)
	} else if schema == nil {
		return nil, diags.Sorted()
	}
	// Names are settled among all resources, so that Only never changes one.
	all, err := writeDrafts(ctx, schema, p, options.Progress)
	if err == nil {
		all, err = selectDrafts(all, options.Only)
	}
	if err != nil {
		return nil, err
	}

	kept := map[*draft.Draft]bool{}
	for _, r := range all {
		kept[r.Draft] = true
	}
	for _, r := range all {
		if r.ForgetReferencesOutside(kept) {
			r.text, _ = r.Write()
		}
	}

	result := &Result{Provider: schema.Provider.Name, Files: []target.File{{Path: "provider.yaml", Data: settings}}, Resources: len(all), Notes: p.Notes}
	for _, r := range all {
		result.Files, result.Notes = append(result.Files, target.File{Path: r.Path(), Data: r.text}), append(result.Notes, r.Notes...)
	}
	result.Notes = slices.Compact(result.Notes)
	result.Files = append(result.Files, target.File{Path: ReportName, Data: report(len(all), result.Notes)})
	return result, nil
}

// faultsOf returns why resources that are asked for could not be read.
func faultsOf(p *draft.Provider, globs []string) error {
	var diags diag.List
	asked, _, _ := names.Only(p.Faults, globs, func(fault draft.Fault) []string { return fault.Names })
	if len(p.Drafts) == 0 {
		asked = p.Faults
	}
	for _, fault := range asked {
		diags = append(diags, fault.Diagnostics...)
	}
	return diags.Err()
}

// read joins the inputs into one provider, whose resources have distinct names.
func read(ctx context.Context, format Format, inputs []Input, chosen string) (*draft.Provider, error) {
	providers, found := make([]*draft.Provider, len(inputs)), make([]diag.List, len(inputs))
	err := parallel.Each(ctx, len(inputs), func(i int) error {
		var root *source.Node
		if root, found[i] = inputs[i].parse(); root != nil {
			providers[i] = format(root, chosen, &found[i])
		}
		return nil
	})
	diags := slices.Concat(found...)
	if err = cmp.Or(err, diags.Err()); err != nil {
		return nil, err
	}
	joined := &draft.Provider{}
	for i, p := range providers {
		if i > 0 && p.Name != joined.Name && chosen == "" {
			diags.Errorf(diag.Pos{File: &diag.File{Name: inputs[i].Name}}, "several-providers", "this is the provider %s, and %s is %s", p.Name, inputs[0].Name, joined.Name).
				Hintf("import each into a folder of its own, or join them with --provider")
		}
		joined.Name, joined.DisplayName, joined.Description = p.Name, p.DisplayName, p.Description
		joined.API, joined.SkipInvalid, joined.Faults = p.API, p.SkipInvalid, append(joined.Faults, p.Faults...)
		joined.Drafts, joined.Notes = append(joined.Drafts, p.Drafts...), append(joined.Notes, p.Notes...)
	}
	slices.SortStableFunc(joined.Drafts, func(a, b *draft.Draft) int { return strings.Compare(a.Origin, b.Origin) })
	taken := map[string]bool{}
	for i, d := range joined.Drafts {
		if i > 0 && d.Origin == joined.Drafts[i-1].Origin {
			diags.Errorf(d.Pos, "duplicate-resource", "%s is already defined at %s", d.Origin, joined.Drafts[i-1].Pos).Hintf("import one of the two")
		}
		if names.IsReservedModule(d.Module) {
			d.Module += "svc"
		}
		_, d.Name, _ = strings.Cut(draft.Distinct(taken, d.FullName()), ".")
	}
	if len(joined.Drafts)+len(joined.Faults) == 0 {
		diags.Errorf(diag.Pos{}, "no-resources", "the input has no resource")
	}
	return joined, diags.Err()
}

// writeDrafts writes the drafts, and rewrites those whose names clash until none does.
func writeDrafts(ctx context.Context, schema *loader.Schema, p *draft.Provider, progress func(done, total int)) ([]*writtenDraft, error) {
	drafts := p.Drafts
	all, refusals := make([]*writtenDraft, len(drafts)), make([]error, len(drafts))
	reportProgress := parallel.Counter(progress, len(drafts))
	// A file may name another resource's field, so all have their names before any is written.
	if err := parallel.Each(ctx, len(drafts), func(i int) error { drafts[i].Finish(); return nil }); err != nil {
		return nil, err
	}
	err := parallel.Each(ctx, len(drafts), func(i int) error {
		all[i] = &writtenDraft{Draft: drafts[i]}
		reportProgress()
		if refusals[i] = all[i].writeAndLoad(schema); p.SkipInvalid {
			return nil
		}
		return refusals[i]
	})
	for i, refusal := range refusals {
		if diags, ok := errors.AsType[diag.List](refusal); ok && err == nil {
			p.Notes = append(p.Notes, draft.Note{Resource: drafts[i].Origin, Path: "/", Text: "is left out, as it makes no valid schema: " + diags[1].Message})
		}
	}
	if all = slices.DeleteFunc(all, func(r *writtenDraft) bool { return r == nil || r.names.Name == "" }); len(all) == 0 {
		err = cmp.Or(err, refusals[0])
	}
	const maxRounds = 10
	for round := 0; err == nil; round++ {
		claims := make([]names.Claims, len(all))
		for i, r := range all {
			claims[i] = r.claims
		}
		changed := resolveClashes(names.Clashes(claims), all)
		if len(changed) == 0 {
			return all, nil
		}
		if round == maxRounds {
			return nil, names.Check(claims)
		}
		err = parallel.Each(ctx, len(changed), func(i int) error { return all[changed[i]].writeAndLoad(schema) })
	}
	return nil, err
}

func (r *writtenDraft) writeAndLoad(schema *loader.Schema) error {
	r.text, r.originalKeys = r.Write()
	loaded, refused := schema.LoadText(r.Path(), r.text)
	if loaded == nil {
		var diags diag.List
		diags.Errorf(r.Pos, "not-importable", "%s does not make a valid schema", r.Origin).Hintf("this is a fault in Facet; the other errors show the cause")
		return append(diags, refused...)
	}
	r.names, r.claims, r.types = loaded.Names, names.ClaimsOf(loaded), typeKeysOf(loaded)
	return nil
}

// selectDrafts applies Only. A glob that matches nothing is an error, since it is most likely mistyped.
func selectDrafts(all []*writtenDraft, globs []string) ([]*writtenDraft, error) {
	var diags diag.List
	chosen, unmatched, known := names.Only(all, globs, func(r *writtenDraft) []string { return []string{r.FullName(), r.Origin} })
	for _, glob := range unmatched {
		diags.Errorf(diag.Pos{}, "no-match", "--only %s matches no resource", glob).Suggest(glob, known)
	}
	return chosen, diags.Err()
}
