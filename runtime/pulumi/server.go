package pulumi

import (
	"context"
	"strings"
	"sync"
	"sync/atomic"

	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/emptypb"

	"github.com/facetgen/facet/internal/operation"
	"github.com/facetgen/facet/runtime/resource"
)

// server answers the engine for one provider resource, and so one configuration.
type server struct {
	rpc.UnimplementedResourceProviderServer
	Provider

	host    host
	session atomic.Pointer[operation.Session] // nil until Configure
	// maybeOld holds each [creation] of this deployment that may have been an
	// earlier resource, found again.
	maybeOld sync.Map

	// running ends when the user interrupts the deployment.
	running   context.Context
	interrupt context.CancelFunc
}

func newServer(ctx context.Context, p Provider) *server {
	s := &server{Provider: p}
	s.running, s.interrupt = context.WithCancel(ctx)
	return s
}

func (s *server) GetPluginInfo(context.Context, *emptypb.Empty) (*rpc.PluginInfo, error) {
	return &rpc.PluginInfo{Version: s.Registry.Version}, nil
}

func (s *server) GetSchema(_ context.Context, req *rpc.GetSchemaRequest) (*rpc.GetSchemaResponse, error) {
	if req.GetVersion() != 0 {
		return nil, status.Errorf(codes.InvalidArgument, "there is no schema format %d", req.GetVersion())
	}
	return &rpc.GetSchemaResponse{Schema: s.Schema}, nil
}

// Attach serves PULUMI_DEBUG_PROVIDERS, under which the plugin is started by hand.
func (s *server) Attach(_ context.Context, req *rpc.PluginAttach) (*emptypb.Empty, error) {
	return &emptypb.Empty{}, s.host.attach(req.GetAddress())
}

func (s *server) Cancel(context.Context, *emptypb.Empty) (*emptypb.Empty, error) {
	s.interrupt()
	return &emptypb.Empty{}, nil
}

// interruptible returns a context that [server.Cancel] ends too.
func (s *server) interruptible(ctx context.Context) (context.Context, func()) {
	ctx, cancel := context.WithCancel(ctx)
	forget := context.AfterFunc(s.running, cancel)
	return ctx, func() {
		forget()
		cancel()
	}
}

// parseURN splits urn:pulumi:stack::project::parent$token::name.
func parseURN(urn string) (token, name string) {
	parts := strings.SplitN(urn, "::", 4)
	if len(parts) < 4 {
		return "", ""
	}
	return parts[2][strings.LastIndex(parts[2], "$")+1:], parts[3]
}

func (s *server) descriptor(urn string) (*resource.Descriptor, error) {
	token, _ := parseURN(urn)
	kind := s.Registry.Kind(token)
	if kind == nil {
		return nil, status.Errorf(codes.InvalidArgument, "version %s of this provider has no resource type %q", s.Registry.Version, token)
	}
	return kind.Descriptor, nil
}

func (s *server) engine(urn string) (*operation.Engine, error) {
	d, err := s.descriptor(urn)
	if err != nil {
		return nil, err
	}
	session := s.session.Load()
	if session == nil {
		return nil, status.Error(codes.FailedPrecondition, "the provider is not configured")
	}
	return session.Engine(d.Token)
}
