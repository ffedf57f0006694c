package ctl

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/spf13/cobra"

	"github.com/facetgen/facet/internal/manifest"
	"github.com/facetgen/facet/runtime/ctl/internal/statefile"
	"github.com/facetgen/facet/runtime/internal/engine"
	"github.com/facetgen/facet/runtime/internal/refs"
)

// batch is a command that takes manifests.
type batch struct {
	*run
	files                 []string
	namespace, statePath  string
	force, replace, prune bool
	parallel              int
	// writes says that the command changes resources, and so the state file.
	writes bool
	// mustWait says that resources are pruned once the others are steady, so that wait cannot be waived.
	mustWait bool

	session *engine.Session
	// state is nil without a state file.
	state *statefile.File
	// outsiders holds the search for each resource that is referred to, but not in the files.
	outsiders sync.Map
}

func (r *run) batchCommand(cmd *cobra.Command) *batch {
	b := &batch{run: r}
	cmd.Flags().StringArrayVarP(&b.files, "filename", "f", nil, "a manifest `FILE`, a folder of them, or - for standard input; may be repeated")
	cmd.Flags().StringVarP(&b.namespace, "namespace", "n", "", "the `NAMESPACE` of the manifests, which is part of each resource's owner")
	cmd.Flags().StringVar(&b.statePath, "state", os.Getenv(stateVariable), "the `FILE` that keeps a record of each resource; "+stateVariable+" names it too")
	return b
}

func (b *batch) changeFlags(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&b.force, "force", false, "update, and so start a new deployment, even if nothing changed")
	cmd.Flags().BoolVar(&b.replace, "replace", false, "replace each resource even if nothing changed")
}

func (b *batch) pruneFlag(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&b.prune, "prune", false, "also delete the resources that are in the state file but not in the manifests")
}

func (b *batch) checkUsage() error {
	switch {
	case len(b.files) == 0:
		return usagef("name the manifests with -f FILE")
	case b.namespace != "" && !manifest.IsName(b.namespace):
		return usagef("%q is no namespace; use lower-case letters, digits and -", b.namespace)
	case b.statePath == manifest.Stdin:
		return usagef("--state takes a file, not standard input")
	case b.prune && b.statePath == "":
		return usagef("--prune needs --state FILE, which tells what has left the manifests")
	}
	return nil
}

// jobsFor reads the manifests and the state file, and connects.
func (b *batch) jobsFor(ctx context.Context, op engine.Op, args []string) ([]*job, error) {
	if err := b.checkUsage(); err != nil {
		return nil, err
	}
	jobs, err := b.load(op, args)
	if err != nil {
		return nil, err
	}
	if b.session, err = b.connect(ctx); err != nil {
		return nil, err
	}
	if err := b.openState(ctx); err != nil {
		return nil, err
	}
	for _, j := range jobs {
		if b.state != nil {
			j.record = b.state.Record(j.key())
		}
	}
	return jobs, nil
}

// load reads every file, and reports all that is wrong with them at once. Args are further
// files, as a shell's pattern leaves them after -f.
func (b *batch) load(op engine.Op, args []string) ([]*job, error) {
	var secrets []manifest.Secret
	reader := manifest.Reader{
		APIVersion: b.Registry.APIVersion, Kinds: b.kindNames(), IgnoreProviderRef: true, Namespace: b.namespace,
		Lookup: refs.Lookup(b.Registry), Excuse: b.excuseFor(op), OnSecret: func(s manifest.Secret) { secrets = append(secrets, s) },
	}
	files, diags := manifest.Files(append(b.files, args...))
	var all []manifest.Manifest
	passedOver := 0
	for _, file := range slices.DeleteFunc(files, b.isStateFile) {
		b.interactive = b.interactive && file != manifest.Stdin
		name, data, unreadable := manifest.Load(file, b.in)
		if diags = append(diags, unreadable...); unreadable == nil {
			manifests, others, wrong := reader.Read(name, data)
			all, passedOver, diags = append(all, manifests...), passedOver+others, append(diags, wrong...)
		}
	}
	diags = append(diags, manifest.Duplicates(all)...)
	jobs := make([]*job, len(all))
	for i, m := range all {
		jobs[i] = &job{Manifest: m, op: op, declared: m.Spec}
	}
	jobs, unlinked := b.linkJobs(jobs, secrets)
	if diags = append(diags, unlinked...); diags.HasErrors() && b.format == formatJSON {
		invalid := failure{Error: "the manifests are not valid", Code: codeInvalidInput}
		return nil, errors.Join(diags.Err(), b.out.json(results{Resources: []result{}, Diagnostics: diags.Sorted(), failure: invalid}))
	} else if diags.HasErrors() {
		return nil, diags.Err()
	}
	b.err.write([]byte(diags.Sorted().Text()))
	if passedOver > 0 {
		b.err.linef("Passed over %s of other kinds.", counted(passedOver, "document"))
	}
	if len(all) == 0 {
		return nil, codedError{codeInvalidInput, fmt.Errorf("there is no manifest of %s in %s", b.Registry.APIVersion, strings.Join(b.files, ", "))}
	}
	return jobs, nil
}
