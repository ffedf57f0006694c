package lifecycle

import (
	"time"

	"github.com/facetgen/facet/runtime/wait"
)

// Phase is what an operation does next.
type Phase string

// The phases.
const (
	PhasePlanning Phase = "planning"
	PhaseCreating Phase = "creating"
	PhaseUpdating Phase = "updating"
	PhaseWaiting  Phase = "waiting"
	PhaseDeleting Phase = "deleting"
	PhaseDone     Phase = "done"
	PhaseFailed   Phase = "failed"
)

// Progress is where an operation stands.
type Progress struct {
	ID    string `json:"id,omitempty"`
	Phase Phase  `json:"phase"`
	// Message is one line, and holds no secret.
	Message   string           `json:"message,omitempty"`
	Diagnoses []wait.Diagnosis `json:"diagnoses,omitempty"`
	Elapsed   time.Duration    `json:"-"`
}
