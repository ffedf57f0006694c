package engine

import (
	"maps"
	"time"

	"github.com/facetgen/facet/runtime/internal/record"
	"github.com/facetgen/facet/runtime/lifecycle"
	"github.com/facetgen/facet/runtime/resource"
	"github.com/facetgen/facet/runtime/wait"
)

// State is all that [Engine.Step] remembers. Store it as JSON, and hand it back as it was; the
// zero State knows of no resource. It stays the same from one finished operation to the next
// while nothing changes.
//
// Only the record is a stored format. The rest may be dropped at any time, and the next step then
// begins its operation again.
type State struct {
	record.Record `json:"record,omitzero"`
	Phase         lifecycle.Phase `json:"phase,omitempty"`
	// Work is the operation under way.
	Work *work `json:"work,omitempty"`
}

// InProgress reports whether an operation is under way.
func (s State) InProgress() bool { return s.Work != nil }

func (s State) clone() State {
	s.Record = s.Clone()
	if s.Work != nil {
		s.Work = new(*s.Work)
		s.Work.OldValues = maps.Clone(s.Work.OldValues)
	}
	return s
}

// work is the state of the operation under way. The controller keeps it between steps, so its JSON keys stay.
type work struct {
	// Request is a digest, by which a step notices that it is asked for something else.
	Request string    `json:"request"`
	Started time.Time `json:"started"`
	// ID is the one that the request named when the operation began.
	ID      string        `json:"id,omitempty"`
	Timeout time.Duration `json:"timeout"`
	// MayHaveOthers says that the operation must search for the owner's resources again before it ends. The first
	// search may have been stale, or another run may be creating one.
	MayHaveOthers bool `json:"searched,omitempty"`
	// Replanned counts how often the operation has started over, because the resource changed meanwhile.
	Replanned int `json:"replanned,omitempty"`
	// Rival is the id of the resource that another run made meanwhile, and that this one gave way to.
	Rival string `json:"rival,omitempty"`
	// Replaced is the resource that this operation replaces.
	Replaced identity `json:"replaced,omitzero"`
	// DeletedAnother says that the operation has deleted a resource in favour of the one on record.
	DeletedAnother bool `json:"deletedAnother,omitempty"`

	progress

	Failures     int       `json:"failures,omitempty"`
	FailingSince time.Time `json:"failingSince,omitzero"`
	// FailingFor is how long the failures since FailingSince may be retried. One with another limit resets
	// FailingSince.
	FailingFor time.Duration `json:"failingFor,omitempty"`

	Message   string           `json:"message,omitempty"`
	Diagnoses []wait.Diagnosis `json:"diagnoses,omitempty"`
}

// progress is how far an operation has come with one resource. It is cleared when the operation starts over.
type progress struct {
	// Since is when the last write was made, or the wait began.
	Since   time.Time `json:"since,omitzero"`
	Created bool      `json:"created,omitempty"`
	// Unanswered says that a creation of this operation got no answer.
	Unanswered bool `json:"unanswered,omitempty"`
	Updates    int  `json:"updates,omitempty"`
	// OldValues maps each updated path to a digest of its old value, so that a stale read can be recognised. The
	// digest is empty where the old value may be the cloud's spelling of the new one.
	OldValues map[string]string `json:"stale,omitempty"`
	// UpdateCompleted says that the cloud has reported the last update as made, so reads soon show it.
	UpdateCompleted bool `json:"completed,omitempty"`
	// RevisionBefore is a digest of the revision that the resource had when an update that stores a new
	// revision got no answer. It is empty if there was no such update.
	RevisionBefore string `json:"revisionBefore,omitempty"`
	// RecentlyChanged lists the paths at which a read that matches the spec may be stale, until they are written.
	RecentlyChanged []resource.Path `json:"revised,omitempty"`
	// StaleMatches counts the reads in a row that matched the spec at those paths.
	StaleMatches int `json:"looks,omitempty"`
	// FirstReadChecked says that a read after the last write has been compared with the spec.
	FirstReadChecked bool `json:"checked,omitempty"`
	// Unmatched lists the paths at which that read differed.
	Unmatched []resource.Path `json:"unmatched,omitempty"`
	// Steady says that only the deletion of the owner's other resources is left.
	Steady bool `json:"steady,omitempty"`
	// OwnsPending says that the record's Pending is this operation's own write, not an earlier one's.
	OwnsPending bool   `json:"awaits,omitempty"`
	Cursor      string `json:"cursor,omitempty"`
	// Spent counts the tokens of updates and deletions that the cloud refused as already used.
	Spent int `json:"spent,omitempty"`

	// Withdrawing says that the resource being deleted is this operation's own duplicate.
	Withdrawing bool `json:"withdrawing,omitempty"`
	// DeleteSent says that the cloud has taken the deletion of the first resource to retire, and
	// DeleteShown that a read has shown it.
	DeleteSent  bool `json:"deleteSent,omitempty"`
	DeleteShown bool `json:"deleteShown,omitempty"`

	// Misses counts the reads in a row that found nothing.
	Misses       int       `json:"misses,omitempty"`
	MissingSince time.Time `json:"missingSince,omitzero"`
	// WaitingFor is the message of the current [stepper.waitBriefly], and WaitingSince is when that began.
	WaitingFor   string    `json:"waitingFor,omitempty"`
	WaitingSince time.Time `json:"waitingSince,omitzero"`
}

func (p *progress) wrote() bool { return p.Created || p.Updates > 0 }

// identity tells a resource from its namesakes.
type identity struct {
	ID      string    `json:"id"`
	Created time.Time `json:"created,omitzero"`
}

// isSurelySame needs a time of creation, since a successor may have the same id.
func (i identity) isSurelySame(live *lifecycle.Live) bool {
	return i.ID == live.ID && !i.Created.IsZero() && i.Created.Equal(live.Created)
}
