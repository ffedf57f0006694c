package pulumi

import (
	"context"
	"errors"
	"fmt"
	"time"

	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/emptypb"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/facetgen/facet/internal/operation"
	"github.com/facetgen/facet/runtime/lifecycle"
	"github.com/facetgen/facet/runtime/resource"
)

// Read serves refresh, import and get. It never writes, since previews call it too.
func (s *server) Read(ctx context.Context, req *rpc.ReadRequest) (*rpc.ReadResponse, error) {
	engine, err := s.engine(req.GetUrn())
	if err != nil {
		return nil, err
	}
	ctx, done := s.interruptible(ctx)
	defer done()
	if req.GetTimeout() > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, seconds(req.GetTimeout()))
		defer cancel()
	}
	live, err := engine.Get(ctx, req.GetId())
	if errors.Is(err, lifecycle.ErrNotFound) {
		return &rpc.ReadResponse{}, nil
	}
	if err != nil {
		return nil, failure(err)
	}
	// A refresh keeps the inputs: they say what the program asked for, and so what it has since removed.
	d, inputs := engine.Descriptor(), fromWire(req.GetInputs())
	if inputs.Len() == 0 {
		inputs = d.Spec.Export(resource.Pulumi, d.Spec.Normalize(engine.Inputs(live))).With(noteImported, resource.Bool(true))
	}
	return &rpc.ReadResponse{Id: live.ID, Inputs: toWire(inputs), Properties: outputsOf(d, live, canonical(d.Spec, inputs))}, nil
}

func (s *server) Update(ctx context.Context, req *rpc.UpdateRequest) (*rpc.UpdateResponse, error) {
	engine, err := s.engine(req.GetUrn())
	if err != nil {
		return nil, err
	}
	d := engine.Descriptor()
	update := operation.Request{
		// The stack holds the id, so the resource is its own even after an import or a rename.
		Op: operation.OpUpdate, Owner: req.GetUrn(), ID: req.GetId(), TakeOver: true,
		Spec: canonical(d.Spec, fromWire(req.GetNews())), Previous: previousSpec(d, fromWire(req.GetOldInputs())),
		Ignore: ignoredPaths(d, req.GetIgnoreChanges()), Wait: operation.WaitIfAsked,
	}
	if req.GetPreview() {
		return s.previewUpdate(ctx, engine, update, storedLive(d, req.GetId(), fromWire(req.GetOlds())))
	}
	outcome, err := s.run(ctx, engine, req.GetUrn(), req.GetTimeout(), update)
	if _, drifted := errors.AsType[*lifecycle.ReplaceError](err); drifted || errors.Is(err, lifecycle.ErrNotFound) {
		return nil, failure(fmt.Errorf("%w; it was changed outside Pulumi, so run `pulumi refresh` first", err))
	}
	if outcome.Live == nil {
		return nil, failure(err)
	}
	outputs := outputsOf(d, outcome.Live, update.Spec)
	if err != nil {
		return nil, partialFailure(req.GetId(), outputs, err)
	}
	return &rpc.UpdateResponse{Properties: outputs}, nil
}

// previewUpdate keeps the outputs that the plan does not touch, so that
// resources which depend on them show no change.
func (s *server) previewUpdate(ctx context.Context, engine *operation.Engine, update operation.Request, stored *lifecycle.Live) (*rpc.UpdateResponse, error) {
	update.Owner = ""
	plan, err := s.plan(ctx, engine, update, stored)
	if err != nil {
		return nil, failure(err)
	}
	for _, change := range plan.Changes {
		if len(change.Path) > 0 {
			stored.Spec = stored.Spec.With(change.Path[0].Key, resource.Unknown())
		}
	}
	return &rpc.UpdateResponse{Properties: outputsOf(engine.Descriptor(), stored, update.Spec)}, nil
}

func (s *server) Delete(ctx context.Context, req *rpc.DeleteRequest) (*emptypb.Empty, error) {
	engine, err := s.engine(req.GetUrn())
	if err != nil {
		return nil, err
	}
	// Where no owner could be recorded, a replacement with unchanged inputs finds
	// the resource that it should replace. Deleting that would leave none.
	if _, same := s.maybeOld.Load(creation{req.GetUrn(), req.GetId()}); same {
		s.host.warn(ctx, req.GetUrn(), req.GetId()+" was kept, not replaced: the cloud took the new request for a repeat of the old. "+
			"Set the resource option deleteBeforeReplace to replace it.")
		return &emptypb.Empty{}, nil
	}
	inputs := req.GetOldInputs()
	if inputs == nil {
		inputs = req.GetProperties()
	}
	// What the resource depends on is deleted next, so it must be gone by then.
	_, err = s.run(ctx, engine, req.GetUrn(), req.GetTimeout(), operation.Request{
		Op: operation.OpDelete, ID: req.GetId(), Spec: canonical(engine.Descriptor().Spec, fromWire(inputs)), Wait: operation.WaitAlways,
	})
	if err != nil {
		return nil, failure(err)
	}
	return &emptypb.Empty{}, nil
}

// run carries an operation out under customTimeouts, and shows its progress in the CLI.
func (s *server) run(ctx context.Context, engine *operation.Engine, urn string, timeout float64, req operation.Request) (operation.Outcome, error) {
	ctx, done := s.interruptible(ctx)
	defer done()
	req.Timeout, req.Poll, req.OnProgress = seconds(timeout), s.Poll, s.host.progress(ctx, urn)
	return engine.Run(ctx, req)
}

func seconds(n float64) time.Duration { return time.Duration(n * float64(time.Second)) }

func failure(err error) error {
	if err == nil {
		return status.Error(codes.Internal, "the operation ended without a resource")
	}
	return status.Error(codes.Unknown, validText(err.Error()))
}

// partialFailure has the engine record the resource, and update it in the next run.
func partialFailure(id string, outputs *structpb.Struct, cause error) error {
	reason := validText(cause.Error())
	failed, err := status.New(codes.Unknown, reason).WithDetails(&rpc.ErrorResourceInitFailed{Id: id, Properties: outputs, Reasons: []string{reason}})
	if err != nil {
		return failure(errors.Join(cause, err))
	}
	return failed.Err()
}
