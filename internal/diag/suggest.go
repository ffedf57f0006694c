package diag

import (
	"strings"

	"github.com/agext/levenshtein"
)

// Suggest sets the hint to the candidate that wrong is a likely misspelling of,
// or else lists the candidates when they are few.
func (d *Diagnostic) Suggest(wrong string, candidates []string) {
	fold := func(s string) string { return strings.ToLower(strings.NewReplacer("_", "", "-", "").Replace(s)) }
	best, bestDistance := "", min(len(wrong)/3+1, 4)+1
	for _, candidate := range candidates {
		distance := levenshtein.Distance(fold(wrong), fold(candidate), nil)
		if len(wrong) >= 3 && strings.HasPrefix(fold(candidate), fold(wrong)) {
			distance = min(distance, 1) // an abbreviation, such as int
		}
		if distance < bestDistance || distance == bestDistance && len(candidate) < len(best) {
			best, bestDistance = candidate, distance
		}
	}
	switch {
	case best != "":
		d.Hintf("did you mean %q?", best)
	case len(candidates) > 0 && len(candidates) <= 12:
		d.Hintf("expected one of: %s", strings.Join(candidates, ", "))
	}
}
