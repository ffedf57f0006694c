package pulumi

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"strings"
	"time"

	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"github.com/facetgen/facet/runtime/internal/ability"
	"github.com/facetgen/facet/runtime/internal/plan"
	"github.com/facetgen/facet/runtime/lifecycle"
	"github.com/facetgen/facet/runtime/resource"
)

const (
	suffixLength = 7
	// A replacement needs two names at once; the rest are for resources that were retained or moved.
	nameAttempts  = 16
	lookupTimeout = 10 * time.Second
)

func (s *server) Check(ctx context.Context, req *rpc.CheckRequest) (*rpc.CheckResponse, error) {
	d, err := s.descriptor(req.GetUrn())
	if err != nil {
		return nil, err
	}
	inputs := withoutInternal(fromWire(req.GetNews()))
	named, failures := s.autoName(ctx, d, req, inputs)
	if len(failures) > 0 {
		return &rpc.CheckResponse{Failures: failures}, nil
	}
	spec, violations := d.Spec.Check(resource.Pulumi, withoutInternal(named))
	var inherited []resource.Violation
	if len(violations) > 0 && len(req.GetOlds().GetFields()) > 0 {
		inherited = plan.Inherited(d.Spec, resource.Pulumi, d.Spec.Normalize(spec), canonical(d.Spec, fromWire(req.GetOlds())))
		violations = plan.WithoutInherited(violations, inherited)
	}
	for _, warning := range plan.RuleWarnings(d.Spec, resource.Pulumi, spec, inherited) {
		s.host.warn(ctx, req.GetUrn(), warning)
	}
	for _, field := range d.Spec.Fields {
		if name := field.NameIn(resource.Pulumi); field.Deprecated != "" && inputs.Get(name).IsSet() {
			s.host.warn(ctx, req.GetUrn(), name+" is deprecated: "+d.Spec.Spell(resource.Pulumi, field.Deprecated))
		}
	}
	// Pulumi passes no old inputs ahead of a creation or a replacement, even one that it asks no diff for.
	if current := s.latest.Load(); current != nil && len(req.GetOlds().GetFields()) == 0 {
		current.expect(req.GetUrn(), canonical(d.Spec, named))
	}
	return &rpc.CheckResponse{Inputs: toWire(markSecrets(d.Spec, named)), Failures: checkFailures(violations)}, nil
}

func checkFailures(violations []resource.Violation) []*rpc.CheckFailure {
	failures := make([]*rpc.CheckFailure, len(violations))
	for i, violation := range violations {
		failures[i] = &rpc.CheckFailure{Reason: violation.String()}
		// The CLI prints the input of that name, and so would call a nested value nil.
		if len(violation.Path) == 1 {
			failures[i].Property = violation.Path[0].Key
		}
	}
	return failures
}

// markSecrets marks the sensitive fields of a tree in Pulumi's form, and changes nothing else.
func markSecrets(o *resource.Object, v resource.Value) resource.Value {
	for name, item := range v.Entries() {
		switch field := o.FieldIn(resource.Pulumi, name); {
		case field == nil || !item.IsSet():
		case field.Sensitive:
			v = v.With(name, item.Secret())
		case field.Type.Element().Kind == resource.TypeObject:
			v = v.With(name, markSecretsIn(&field.Type, item))
		}
	}
	return v
}

func markSecretsIn(t *resource.Type, v resource.Value) resource.Value {
	if t.Kind == resource.TypeObject {
		return markSecrets(t.Object, v)
	}
	return v.MapItems(func(item resource.Value) resource.Value { return markSecretsIn(t.Items, item) })
}

// autoName fills in the names that the program leaves out. A resource keeps the name that it has.
func (s *server) autoName(ctx context.Context, d *resource.Descriptor, req *rpc.CheckRequest, inputs resource.Value) (resource.Value, []*rpc.CheckFailure) {
	olds, wish := fromWire(req.GetOlds()), req.GetAutonaming()
	for _, field := range d.Spec.Fields {
		key := field.NameIn(resource.Pulumi)
		if !field.AutoName || inputs.Get(key).IsSet() {
			continue
		}
		name := olds.Get(key)
		switch {
		case name.IsSet():
		case wish.GetMode() == rpc.CheckRequest_AutonamingOptions_DISABLE:
			return inputs, checkFailures([]resource.Violation{{
				Path: resource.PathOf(key), Rule: "required", Message: "is required, since the stack has turned auto-naming off",
			}})
		case wish.GetProposedName() != "":
			name = resource.String(wish.GetProposedName())
		default:
			name = s.freeName(ctx, req.GetUrn(), field, canonical(d.Spec, inputs))
		}
		inputs = inputs.With(key, name).With(noteAutoNamed, resource.Bool(true))
	}
	return inputs, nil
}

// freeName returns the first of the URN's names that no finished resource holds.
// Names follow from the URN rather than from the engine's seed, which differs in
// each run: the run after a crash must come to the same name to find what was made.
func (s *server) freeName(ctx context.Context, urn string, field *resource.Field, spec resource.Value) resource.Value {
	for attempt := range nameAttempts {
		if name := nameFor(urn, field, attempt); !s.taken(ctx, urn, spec.With(field.Name, name)) {
			return name
		}
	}
	return nameFor(urn, field, 0)
}

// taken is false where it cannot tell: a create would then report the conflict.
func (s *server) taken(ctx context.Context, urn string, spec resource.Value) bool {
	c, err := s.callFor(urn)
	if err != nil {
		return false
	}
	id := ""
	if namer, ok := ability.As[lifecycle.Namer](c.engine.Driver()); ok {
		id = namer.Name(spec)
	}
	if id == "" || id == c.held(urn).id {
		return id != ""
	}
	ctx, cancel := context.WithTimeout(ctx, lookupTimeout)
	defer cancel()
	// Get takes seconds to believe an absence, and Pulumi checks one resource at a time.
	if _, err := c.engine.Driver().Read(ctx, id); errors.Is(err, lifecycle.ErrNotFound) {
		return false
	}
	// A name that is about to be free is waited for, or the run after a crash would choose differently.
	live, err := c.engine.Get(ctx, id)
	return err == nil && live.Status != lifecycle.Deleting && !isUnclaimed(live, urn)
}

// nameFor returns a name such as web-3f9a1c2, in the first form that the field accepts.
func nameFor(urn string, field *resource.Field, attempt int) resource.Value {
	digest := sha256.Sum256(fmt.Appendf(nil, "%s\n%d", urn, attempt))
	_, logical := parseURN(urn)
	length, room := suffixLength, len(logical)
	if limit := field.Type.Limits.MinSize; limit != nil {
		length = min(max(length, *limit), 2*len(digest))
	}
	if limit := field.Type.Limits.MaxSize; limit != nil {
		length = min(length, *limit)
		room = max(0, *limit-length-1)
	}
	suffix := hex.EncodeToString(digest[:])[:length]
	words := strings.FieldsFunc(logical, func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') && (r < '0' || r > '9')
	})
	var forms []resource.Value
	for _, separator := range []string{"-", "_", ""} {
		stem := strings.Join(words, separator)
		if stem = strings.TrimSuffix(stem[:min(room, len(stem))], separator); stem != "" {
			stem += separator
		}
		forms = append(forms, resource.String(stem+suffix), resource.String(strings.ToLower(stem)+suffix))
	}
	for _, form := range forms {
		if len(field.Type.Validate(form)) == 0 {
			return form
		}
	}
	return forms[0] // Check then says why it does not do
}
