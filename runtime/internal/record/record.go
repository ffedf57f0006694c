// Package record is what Facet remembers of one resource from one run to the next.
//
// Users store a [Record] as JSON: in a custom resource's status, in Pulumi's and Terraform's
// state, in facetctl's state file, or wherever a Go program likes. So a later release must read
// each version, and a change that an earlier release would misread needs a new [Version].
package record

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/facetgen/facet/runtime/lifecycle"
	"github.com/facetgen/facet/runtime/resource"
	"github.com/facetgen/facet/runtime/wait"
)

// Version is the version that this release writes.
const Version = 1

// Record is the memory of one logical resource. The zero Record knows of none. A caller that
// has only an id starts from [Of].
type Record struct {
	Version int `json:"version,omitempty"`
	// Kind is the schema's name of the kind: "ecs.Service".
	Kind  string          `json:"kind,omitempty"`
	Place lifecycle.Place `json:"place,omitzero"`
	// Instance is the resource that has, or is to get, the spec.
	Instance
	// Adopted is the id that the user named and that led to the resource. A replacement may
	// since have changed the resource's id.
	Adopted string `json:"adopted,omitempty"`
	// Seen is when a resource was last created, or seen and marked for deletion. For a while after that, a read
	// that does not find the resource may be stale, and is repeated.
	Seen time.Time `json:"seen,omitzero"`
	// Salt goes into the digest of each secret.
	Salt string `json:"salt,omitempty"`
	// Labels maps the [KeyOf] a secret to the [Label] that is recorded in the place of its digest. It is
	// never stored, so a caller that has labels sets it before each operation.
	Labels map[string]string `json:"-"`

	// Retire lists the owner's other resources. They are deleted once Instance is steady, unless the spec changes
	// back so that one of them fits it.
	Retire []Instance `json:"retire,omitempty"`
	// Carried holds the values that a successor, which does not exist yet, is to take over.
	Carried resource.Value `json:"carried,omitzero"`
	// Creation is a creation whose result is not known yet.
	Creation *Creation `json:"creation,omitempty"`
	// Pending is the progress token of a write that the cloud is still making.
	Pending string `json:"pending,omitempty"`
}

// Instance is one resource in the cloud. Its values are in canonical form, with digests for secrets.
type Instance struct {
	ID string `json:"id,omitempty"`
	// Created tells apart the resources that have had one name. It is zero where the cloud does not say.
	Created time.Time `json:"created,omitzero"`
	// Tagged says that a read has shown the owner's tag on it.
	Tagged bool `json:"tagged,omitempty"`

	// Applied is the spec of the last operation that succeeded.
	Applied resource.Value `json:"applied,omitzero"`
	// Answers holds what the cloud reported at the end of that operation, where that differs from Applied.
	Answers resource.Value `json:"answers,omitzero"`
	// Attempts lists the specs that were sent since, or were about to be, oldest first.
	Attempts []resource.Value `json:"attempts,omitempty"`
	// Taken is the number of Attempts up to and including the last one that the cloud is known to have accepted.
	Taken int `json:"taken,omitempty"`
	// New says that the first of Attempts created the resource, and that no operation has succeeded since.
	New bool `json:"new,omitempty"`
	// Written is when the last write was sent, or was about to be.
	Written time.Time `json:"written,omitzero"`
	// Release is the last write, until its rollout has been seen to succeed.
	Release *Release `json:"release,omitempty"`
}

// Release is a write that the cloud has accepted, and is rolling out or has failed to.
type Release struct {
	// Spec is a digest of the spec.
	Spec string `json:"spec"`
	// Cursor identifies the rollout to the driver's waiter.
	Cursor string `json:"cursor,omitempty"`
	// Failure says why the rollout failed. It is empty while that is not known.
	Failure   string           `json:"failure,omitempty"`
	Diagnoses []wait.Diagnosis `json:"diagnoses,omitempty"`
}

// Creation is stored before the cloud is asked, so that what the call makes can be found again.
type Creation struct {
	Token string `json:"token"`
	// Root is the first client token that was tried. It is a digest of the kind, the owner and the spec.
	Root string `json:"root"`
	// Name is the id that the resource gets, if the spec tells.
	Name string `json:"name,omitempty"`
	// ID is the one that the cloud has returned, until a read shows that it is a new resource's.
	ID string `json:"id,omitempty"`
	// Spent counts the client tokens that turned out to have been used before.
	Spent int            `json:"spent,omitempty"`
	Spec  resource.Value `json:"spec,omitzero"`
}

// Of returns the record of a resource of which only the id is known.
func Of(id string) Record { return Record{Version: Version, Instance: Instance{ID: id}} }

// Parse reads a record of this or an earlier release. Empty text is the zero Record.
func Parse(text []byte) (Record, error) {
	var r Record
	if len(bytes.TrimSpace(text)) == 0 {
		return r, nil
	}
	var head struct{ Version int }
	if err := json.Unmarshal(text, &head); err != nil {
		return r, fmt.Errorf("the record is damaged: %w", err)
	}
	if head.Version == 0 {
		return r, errors.New("this is no record of Facet's: it has no version")
	}
	if err := checkVersion(head.Version); err != nil {
		return r, err
	}
	if err := json.Unmarshal(text, &r); err != nil {
		return Record{}, fmt.Errorf("the record is damaged: %w", err)
	}
	return r, r.Check(r.Kind)
}

func checkVersion(version int) error {
	if version > Version {
		return fmt.Errorf("the record has version %d, but this build knows only up to %d; upgrade Facet", version, Version)
	}
	return nil
}

// Check refuses a record that is of a later release or another kind, or that contradicts itself.
func (r Record) Check(kind string) error {
	if r.Kind != "" && r.Kind != kind {
		return fmt.Errorf("the record is of a %s, not of a %s", r.Kind, kind)
	}
	for i, instance := range append([]Instance{r.Instance}, r.Retire...) {
		if instance.Taken < 0 || instance.Taken > len(instance.Attempts) || i > 0 && instance.ID == "" {
			return errors.New("the record is damaged; restore it from a backup")
		}
	}
	return checkVersion(r.Version)
}

// Text returns the record as JSON, or "" if there is nothing to remember.
func (r Record) Text() string {
	if !r.MayHaveResource() && !r.Carried.IsSet() && r.Adopted == "" {
		return ""
	}
	r.Version = Version
	text, _ := json.Marshal(r) // only an unknown value fails, and the engine stores none
	return string(text)
}

// MayHaveResource reports whether anything in the cloud could be this record's.
func (r Record) MayHaveResource() bool {
	return r.ID != "" || r.Creation != nil || r.Pending != "" || len(r.Retire) > 0
}

// Unfinished says in a phrase what the last operation left undone, or returns "".
func (r Record) Unfinished() string {
	switch {
	case r.Creation != nil:
		return "its creation has not finished"
	case r.Release != nil && r.Release.Failure != "":
		return "its last rollout failed: " + r.Release.Failure
	case r.New:
		return "it has not become steady since its creation"
	case len(r.Attempts) > 0 || r.Pending != "":
		return "its last update has not finished"
	case len(r.Retire) > 0:
		return r.Retire[0].ID + " is still to be deleted"
	default:
		return ""
	}
}

// RetireIDs returns the ids of Retire.
func (r Record) RetireIDs() []string {
	var ids []string
	for _, other := range r.Retire {
		ids = append(ids, other.ID)
	}
	return ids
}

// Clone returns a copy that shares nothing that the engine changes in place.
func (r Record) Clone() Record {
	r.Retire = slices.Clone(r.Retire)
	if r.Creation != nil {
		r.Creation = new(*r.Creation)
	}
	return r
}

// Is reports whether a read is of this resource, as far as can be told, and not of a namesake.
func (i Instance) Is(live *lifecycle.Live) bool {
	return i.ID == live.ID && (i.Created.IsZero() || live.Created.IsZero() || i.Created.Equal(live.Created))
}
