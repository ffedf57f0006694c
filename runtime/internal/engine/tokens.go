package engine

import (
	"context"
	"errors"
	"fmt"

	"github.com/facetgen/facet/runtime/internal/digest"
	"github.com/facetgen/facet/runtime/lifecycle"
	"github.com/facetgen/facet/runtime/resource"
)

// maxTokens bounds a chain of client tokens, each of which stands for an earlier resource.
const maxTokens = 1000

var errTooManyTokens = errors.New("every client token leads to an earlier resource; use another owner key")

func (e *Engine) withoutControls(spec resource.Value) resource.Value {
	for _, f := range e.descriptor.Spec.Fields {
		if f.Control {
			spec = spec.WithPath([]string{f.Name}, unset)
		}
	}
	return spec
}

// rootToken is the first client token of a creation. Secrets and control fields are no part of it.
// Clouds hold the tokens of earlier releases, so the method never changes.
func (s *stepper) rootToken() string {
	return digest.Of(s.descriptor.Name, s.req.Owner, s.withoutControls(s.planner.Tags.WithDefaults(s.req.Spec, s.req.Spec)).String())
}

// followTokens finds the first client token that has not created a resource yet. Each token is derived from
// the one before and from the id of its resource, so every attempt arrives at the same token.
func (s *stepper) followTokens(ctx context.Context, found *survey) error {
	known := map[string]*lifecycle.Live{}
	for range maxTokens {
		if known[found.token] == nil {
			var err error
			if known, err = s.find(ctx, found.token, found); err != nil {
				return err
			}
		}
		live := known[found.token]
		if live == nil {
			return nil
		}
		found.token = digest.Of(found.token, live.ID)
	}
	return errTooManyTokens
}

// tokenAfter returns the token for the successor of a named resource. The id is the same
// for each holder of a name, so the time of creation tells them apart.
func tokenAfter(token string, dead *lifecycle.Live) string {
	if dead == nil {
		return token
	}
	return digest.Of(token, dead.ID, fmt.Sprint(dead.Created.UnixNano()))
}

// writeToken is the token of an update or a deletion.
func (s *stepper) writeToken(parts ...string) string {
	attempt := []string{s.work.Request, fmt.Sprint(s.work.Started.UnixNano()), fmt.Sprint(s.work.Updates, s.work.Spent, s.work.Replanned)}
	return digest.Of(append(attempt, parts...)...)
}
