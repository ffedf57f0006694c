// Package pulumi serves the kinds of a [lifecycle.Registry] as a Pulumi resource
// provider. It only translates: plans, retries and waits are the lifecycle's.
//
// It speaks Pulumi's gRPC protocol directly, which keeps the engine's and the
// language SDK's packages out of a provider's binary.
package pulumi

import (
	"context"
	"fmt"
	"io"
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

// Provider is a Pulumi plugin. The generated package beside schema.json makes one.
type Provider struct {
	// Schema is the text of schema.json.
	Schema   string
	Registry *lifecycle.Registry
	// Poll is the pause between two looks at a resource. Zero means [operation.DefaultPoll].
	Poll time.Duration
}

// Main is all of a plugin's main function, and returns its exit status. Pulumi
// finds the program by the name pulumi-resource-<package>. The environment
// variable FACET_POLL, a duration, overrides Poll.
func (p Provider) Main() int {
	if text := os.Getenv("FACET_POLL"); text != "" {
		var err error
		if p.Poll, err = time.ParseDuration(text); err != nil || p.Poll <= 0 {
			fmt.Fprintf(os.Stderr, "error: FACET_POLL must be a duration such as 2s, not %q\n", text)
			return 2
		}
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	if err := p.Serve(ctx, os.Args[1:], os.Stdout); err != nil {
		fmt.Fprintln(os.Stderr, "error:", err)
		return 1
	}
	return 0
}

// Serve listens on loopback and prints the port, as Pulumi expects. It returns
// when ctx ends, or the engine whose address args end in has gone. With
// --version it only prints the version.
func (p Provider) Serve(ctx context.Context, args []string, stdout io.Writer) error {
	if slices.Contains(args, "--version") || slices.Contains(args, "-version") {
		_, err := fmt.Fprintln(stdout, p.Registry.Version)
		return err
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	provider := newServer(ctx, p)
	defer provider.host.detach()
	if address := engineAddress(args); address != "" {
		if err := provider.host.attach(address); err != nil {
			return err
		}
		go provider.host.watch(ctx, stop)
	}

	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return fmt.Errorf("listening for Pulumi: %w", err)
	}
	defer listener.Close()
	_, port, _ := net.SplitHostPort(listener.Addr().String())
	if _, err := fmt.Fprintln(stdout, port); err != nil {
		return fmt.Errorf("telling Pulumi the port: %w", err)
	}

	server := grpc.NewServer(grpc.MaxRecvMsgSize(maxMessage))
	rpc.RegisterResourceProviderServer(server, provider)
	served := make(chan error, 1)
	go func() { served <- server.Serve(listener) }()
	select {
	case err := <-served:
		return fmt.Errorf("serving Pulumi: %w", err)
	case <-ctx.Done():
		// Operations under way have been cancelled, and answer with their partial state.
		defer time.AfterFunc(2*claimTimeout, server.Stop).Stop()
		server.GracefulStop()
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
