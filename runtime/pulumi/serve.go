// Package pulumi serves the kinds of a [lifecycle.Registry] as a Pulumi resource
// provider. It only translates: plans, retries and waits are the lifecycle's.
//
// It speaks Pulumi's gRPC protocol directly, which keeps the engine's and the
// language SDK's packages out of a provider's binary.
package pulumi

import (
	"context"
	"fmt"
	"net"
	"os"
	"os/signal"
	"slices"
	"syscall"
	"time"

	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc"

	"github.com/facetgen/facet/runtime/lifecycle"
)

// maxMessage is the engine's own limit. A whole cloud's schema is one message.
const maxMessage = 400 << 20

// Main serves a registry's kinds until Pulumi is done with them, and returns the
// process's exit status. Schema is the text of schema.json; the generated package
// beside that file passes it. Pulumi finds the program by the name
// pulumi-resource-<package>.
//
// The environment variable FACET_POLL is the pause between two looks at a resource.
func Main(schema string, registry *lifecycle.Registry) int {
	args, s := os.Args[1:], &server{schema: schema, registry: registry}
	if slices.Contains(args, "--version") || slices.Contains(args, "-version") {
		fmt.Println(registry.Version)
		return 0
	}
	if text := os.Getenv("FACET_POLL"); text != "" {
		var err error
		if s.poll, err = time.ParseDuration(text); err != nil || s.poll <= 0 {
			fmt.Fprintf(os.Stderr, "error: FACET_POLL must be a duration such as 2s, not %q\n", text)
			return 2
		}
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	if err := s.serve(ctx, engineAddress(args)); err != nil {
		fmt.Fprintln(os.Stderr, "error:", err)
		return 1
	}
	return 0
}

// serve listens on loopback and prints the port, as Pulumi expects. It returns
// when ctx ends, or the engine at address, if there is one, has gone.
func (s *server) serve(ctx context.Context, address string) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	s.serving = ctx
	defer s.host.detach()
	if address != "" {
		if err := s.host.attach(address); err != nil {
			return err
		}
		go s.host.watch(ctx, stop)
	}

	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return fmt.Errorf("listening for Pulumi: %w", err)
	}
	defer listener.Close()
	_, port, _ := net.SplitHostPort(listener.Addr().String())
	if _, err := fmt.Println(port); err != nil {
		return fmt.Errorf("telling Pulumi the port: %w", err)
	}

	rpcServer := grpc.NewServer(grpc.MaxRecvMsgSize(maxMessage))
	rpc.RegisterResourceProviderServer(rpcServer, s)
	served := make(chan error, 1)
	go func() { served <- rpcServer.Serve(listener) }()
	select {
	case err := <-served:
		return fmt.Errorf("serving Pulumi: %w", err)
	case <-ctx.Done():
		// Operations under way have been cancelled, and answer with their partial state.
		defer time.AfterFunc(claimTimeout, rpcServer.Stop).Stop()
		rpcServer.GracefulStop()
		if d := s.latest.Load(); d != nil {
			d.awaitClaims(claimTimeout)
		}
		return nil
	}
}

// engineAddress finds the last argument, after flags for logging and tracing
// that this plugin has no use for.
func engineAddress(args []string) string {
	last := len(args) - 1
	if last < 0 || last > 0 && args[last-1] == "--tracing" {
		return ""
	}
	if _, _, err := net.SplitHostPort(args[last]); err != nil {
		return ""
	}
	return args[last]
}
