package ctl

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/facetgen/facet/internal/manifest"
	"github.com/facetgen/facet/runtime/ctl/internal/statefile"
	"github.com/facetgen/facet/runtime/internal/record"
	"github.com/facetgen/facet/runtime/lifecycle"
)

// stateVariable names the state file where --state does not.
const stateVariable = "FACET_STATE"

// openState reads the state file, if one is named. A command that writes holds its lock until closeState.
func (b *batch) openState(ctx context.Context) (err error) {
	switch {
	case b.statePath == "":
		return nil
	case b.writes:
		bounded, cancel := b.bounded(ctx)
		defer cancel()
		b.state, err = statefile.Lock(bounded, b.statePath, b.Registry.Name, func() {
			b.err.linef("Waiting for another run, which is using the state file %s.", b.statePath)
		})
	default:
		b.state, err = statefile.Read(b.statePath, b.Registry.Name)
	}
	switch {
	case errors.Is(err, statefile.ErrLocked):
		return codedError{codeStateLocked, err}
	case err != nil:
		return codedError{codeBadState, err}
	case b.state.IsNew:
		b.err.linef("The state file %s does not exist yet, so nothing is on record.", b.statePath)
	}
	return nil
}

func (b *batch) closeState() {
	if b.state != nil {
		b.state.Close()
	}
}

// isStateFile lets the state file lie in a folder of manifests.
func (b *batch) isStateFile(path string) bool {
	state, err := os.Stat(b.statePath)
	if err != nil || path == manifest.Stdin {
		return false
	}
	file, err := os.Stat(path)
	return err == nil && os.SameFile(state, file)
}

func (j *job) key() statefile.Key { return keyOf(&j.Manifest) }

func keyOf(m *manifest.Manifest) statefile.Key {
	return statefile.Key{Namespace: m.Namespace, Kind: m.Descriptor.Kind, Name: m.Name}
}

// save stores a job's record with its manifest's policy. Without a state file it does nothing.
func (b *batch) save(j *job, r record.Record) error {
	if b.state == nil {
		return nil
	}
	if err := b.state.Put(statefile.Entry{Key: j.key(), KeepOnDelete: j.KeepOnDelete || j.ObserveOnly, Needs: j.needed(), Record: r}); err != nil {
		return codedError{codeBadState, err}
	}
	return nil
}

// planAroundLoss plans a job again if the resource on its record has become someone else's. Otherwise
// that entry would fail every run. If the manifest still names the resource, the conflict stands.
func (b *batch) planAroundLoss(ctx context.Context, j *job) {
	conflict, ok := errors.AsType[*lifecycle.ConflictError](j.err)
	if !ok || conflict.ID != j.record.ID {
		return
	}
	without := *j
	without.record = statefile.WithoutResource(j.record)
	if b.planJob(ctx, &without); without.err != nil {
		return
	}
	*j = without
	if conflict.Owner == "" {
		j.warn(fmt.Sprintf("%s is no longer the resource on record, so it is left alone and forgotten.", conflict.ID))
	} else {
		j.warn(fmt.Sprintf("%s has been taken over by %s, so it is left alone and forgotten.", conflict.ID, conflict.Owner))
	}
}
