package pulumi

import (
	"context"
	"slices"

	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"github.com/facetgen/facet/internal/operation"
	"github.com/facetgen/facet/runtime/lifecycle"
	"github.com/facetgen/facet/runtime/resource"
)

// Diff compares the program with the stack's state, as Pulumi's users expect:
// drift shows after a refresh.
func (s *server) Diff(ctx context.Context, req *rpc.DiffRequest) (*rpc.DiffResponse, error) {
	engine, err := s.engine(req.GetUrn())
	if err != nil {
		return nil, err
	}
	d, news := engine.Descriptor(), fromWire(req.GetNews())
	stored := storedLive(d, req.GetId(), fromWire(req.GetOlds()))
	update := operation.Request{
		Op: operation.OpUpdate, ID: req.GetId(), Spec: canonical(d.Spec, news),
		Previous: previousSpec(d, fromWire(req.GetOldInputs())), Ignore: ignoredPaths(d, req.GetIgnoreChanges()),
	}
	plan, err := s.plan(ctx, engine, update, stored)
	if err != nil {
		return nil, err
	}

	diff := newDiff()
	for _, change := range plan.Changes {
		now := change.New
		if !update.Spec.At(change.Path).IsSet() && update.Previous.At(change.Path).IsSet() {
			now = resource.Value{} // the program shows a removal, whatever is sent for it
		}
		diff.add(d.Spec.ExportPath(resource.Pulumi, change.Path), diffKind(change.Old, now, change.Replace), false)
	}
	diff.addStateChanges(d, update, stored)
	// A replacement with a made-up name gets another, so the two can overlap.
	diff.DeleteBeforeReplace = plan.DeleteFirst && !news.Get(noteAutoNamed).AsBool()
	return diff.DiffResponse, nil
}

func (s *server) plan(ctx context.Context, engine *operation.Engine, update operation.Request, stored *lifecycle.Live) (*lifecycle.Plan, error) {
	if !update.Spec.HasUnknown() {
		ctx, cancel := context.WithTimeout(ctx, lookupTimeout)
		defer cancel()
		// What cannot be resolved may be made later in this deployment. If not, Update says so.
		if resolved, err := engine.Resolve(ctx, update.Spec, stored); err == nil {
			update.Spec = resolved
		}
	}
	return engine.Diff(update, stored)
}

type detailedDiff struct{ *rpc.DiffResponse }

func newDiff() detailedDiff {
	return detailedDiff{&rpc.DiffResponse{
		Changes: rpc.DiffResponse_DIFF_NONE, HasDetailedDiff: true, DetailedDiff: map[string]*rpc.PropertyDiff{},
	}}
}

// add records a change at a path in Pulumi's names. The CLI shows the old value
// from the old inputs if ofInputs is set, and else from the outputs.
func (d detailedDiff) add(path resource.Path, kind rpc.PropertyDiff_Kind, ofInputs bool) {
	d.Changes = rpc.DiffResponse_DIFF_SOME
	if len(path) == 0 {
		return
	}
	d.DetailedDiff[path.String()] = &rpc.PropertyDiff{Kind: kind, InputDiff: ofInputs}
	top := path[0].Key
	if !slices.Contains(d.Diffs, top) {
		d.Diffs = append(d.Diffs, top)
	}
	replaces := kind == rpc.PropertyDiff_ADD_REPLACE || kind == rpc.PropertyDiff_DELETE_REPLACE || kind == rpc.PropertyDiff_UPDATE_REPLACE
	if replaces && !slices.Contains(d.Replaces, top) {
		d.Replaces = append(d.Replaces, top)
	}
}

// addStateChanges adds what needs no write to the cloud, but new outputs in the
// stack: a changed control field, and a value that has become secret.
func (d detailedDiff) addStateChanges(kind *resource.Descriptor, update operation.Request, stored *lifecycle.Live) {
	for _, field := range kind.Spec.Fields {
		name := field.NameIn(resource.Pulumi)
		was, now, output := update.Previous.Get(field.Name), update.Spec.Get(field.Name), stored.Spec.Get(field.Name)
		switch {
		case slices.Contains(d.Diffs, name):
		case field.Control && update.Previous.IsSet() && !was.Equal(now):
			d.add(resource.PathOf(name), diffKind(was, now, false), true)
		case now.HasSecret() && output.IsSet() && !output.HasSecret():
			d.add(resource.PathOf(name), rpc.PropertyDiff_UPDATE, false)
		}
	}
}

func diffKind(was, now resource.Value, replace bool) rpc.PropertyDiff_Kind {
	inPlace, replacing := rpc.PropertyDiff_UPDATE, rpc.PropertyDiff_UPDATE_REPLACE
	switch {
	case !now.IsSet():
		inPlace, replacing = rpc.PropertyDiff_DELETE, rpc.PropertyDiff_DELETE_REPLACE
	case !was.IsSet():
		inPlace, replacing = rpc.PropertyDiff_ADD, rpc.PropertyDiff_ADD_REPLACE
	}
	if replace {
		return replacing
	}
	return inPlace
}
