package pulumi

import (
	"context"
	"fmt"
	"sync/atomic"
	"time"

	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/status"

	"github.com/facetgen/facet/runtime/lifecycle"
)

const (
	watchInterval = 5 * time.Second
	logTimeout    = 5 * time.Second
)

// host is the way back to the Pulumi engine. Until it is attached, messages are dropped.
type host struct {
	conn atomic.Pointer[grpc.ClientConn]
}

func dial(address string) (*grpc.ClientConn, error) {
	return grpc.NewClient("passthrough:///"+address, grpc.WithTransportCredentials(insecure.NewCredentials()), grpc.WithNoProxy())
}

func (h *host) attach(address string) error {
	conn, err := dial(address)
	if err != nil {
		return fmt.Errorf("connecting to Pulumi at %s: %w", address, err)
	}
	h.replace(conn)
	return nil
}

func (h *host) detach() { h.replace(nil) }

func (h *host) replace(conn *grpc.ClientConn) {
	if old := h.conn.Swap(conn); old != nil {
		_ = old.Close() // it fails only when it is closed already
	}
}

// watch calls gone once the engine has died, so that a killed CLI leaves no plugin behind.
func (h *host) watch(ctx context.Context, gone func()) {
	health := grpc_health_v1.NewHealthClient(h.conn.Load())
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(watchInterval):
		}
		if _, err := health.Check(ctx, &grpc_health_v1.HealthCheckRequest{}); status.Code(err) == codes.Unavailable {
			gone()
			return
		}
	}
}

func (h *host) send(ctx context.Context, message *rpc.LogRequest) {
	conn := h.conn.Load()
	if conn == nil {
		return
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), logTimeout)
	defer cancel()
	message.Message = validText(message.GetMessage())
	_, _ = rpc.NewEngineClient(conn).Log(ctx, message) // a lost line must not fail an operation
}

func (h *host) warn(ctx context.Context, urn, text string) {
	h.send(ctx, &rpc.LogRequest{Severity: rpc.LogSeverity_WARNING, Urn: urn, Message: text})
}

// progress shows an operation's news in the resource's row, and each cause once,
// as a warning that stays.
func (h *host) progress(ctx context.Context, urn string) func(lifecycle.Progress) {
	shown := map[string]bool{}
	return func(p lifecycle.Progress) {
		if p.Message != "" {
			h.send(ctx, &rpc.LogRequest{Severity: rpc.LogSeverity_INFO, Urn: urn, Message: p.Message, Ephemeral: true})
		}
		for _, diagnosis := range p.Diagnoses {
			if !shown[diagnosis.Code] && p.Phase != lifecycle.PhaseFailed {
				shown[diagnosis.Code] = true
				h.warn(ctx, urn, diagnosis.String())
			}
		}
	}
}
