package pulumi

import (
	"context"
	"errors"
	"net"
	"sync/atomic"
	"testing"
	"time"

	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc"

	"github.com/facetgen/facet/runtime/lifecycle"
)

// tagged is a cloud that records owners, and is searched for them.
type tagged struct{ *cloud }

func (tagged) Traits() lifecycle.Traits { return lifecycle.Traits{Tags: "tags"} }

func (c tagged) Find(ctx context.Context, _ lifecycle.FindRequest) ([]*lifecycle.Live, error) {
	var all []*lifecycle.Live
	for _, id := range c.ids() {
		live, _ := c.Read(ctx, id)
		live.Token = id
		all = append(all, live)
	}
	return all, nil
}

// step plays Pulumi's status service for one step.
type step struct {
	rpc.UnimplementedResourceStatusServer
	server *grpc.Server
	saved  atomic.Bool
	looks  atomic.Int64
}

func (s *step) PublishViewSteps(context.Context, *rpc.PublishViewStepsRequest) (*rpc.PublishViewStepsResponse, error) {
	defer s.looks.Add(1)
	if s.saved.Load() {
		return nil, errors.New("token not found")
	}
	return &rpc.PublishViewStepsResponse{}, nil
}

// awaitLook returns after a look that began after the call.
func (s *step) awaitLook() {
	for enough := s.looks.Load() + 3; s.looks.Load() < enough; {
		time.Sleep(time.Millisecond)
	}
}

func createIn(t *testing.T, s *server) (*rpc.CreateResponse, *step) {
	t.Helper()
	listener := ok(new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0"))(t)
	current := &step{server: grpc.NewServer()}
	rpc.RegisterResourceStatusServer(current.server, current)
	go func() { _ = current.server.Serve(listener) }()
	t.Cleanup(current.server.Stop)
	return ok(s.Create(t.Context(), &rpc.CreateRequest{
		Urn: boxURN, Properties: props(`{"name": "a"}`), ResourceStatusAddress: listener.Addr().String(),
	}))(t), current
}

func TestCreateIsRepeatedOnlyIfPulumiSavedIt(t *testing.T) {
	for name, test := range map[string]struct {
		end   func(d *deployment, s *step, kill func())
		saved bool
	}{
		"saved":           {func(_ *deployment, s *step, _ func()) { s.saved.Store(true) }, true},
		"ended in order":  {func(d *deployment, s *step, _ func()) { s.server.Stop(); d.cancel() }, true},
		"saved at Ctrl-C": {func(d *deployment, s *step, _ func()) { d.cancel(); s.awaitLook(); s.saved.Store(true) }, true},
		"Pulumi killed":   {func(_ *deployment, s *step, kill func()) { s.server.Stop(); kill() }, false},
		"provider killed": {func(_ *deployment, _ *step, kill func()) { kill() }, false},
		"quit while the save hangs": {func(d *deployment, s *step, _ func()) {
			d.cancel()
			s.awaitLook()
			s.server.Stop()
			d.cancel()
		}, false},
	} {
		t.Run(name, func(t *testing.T) {
			serving, kill := context.WithCancel(t.Context())
			defer kill()
			c := tagged{newCloud()}
			s := serverOf(serving, t, c)
			first, current := createIn(t, s)
			current.awaitLook()
			test.end(s.latest.Load(), current, kill)
			s.latest.Load().awaitClaims(time.Minute)

			second, _ := createIn(t, serverOf(t.Context(), t, c))
			if made := second.GetId() != first.GetId(); made != test.saved {
				t.Errorf("the next create made a resource: %t; the cloud has %v", made, c.ids())
			}
		})
	}
}

func TestNothingIsClaimedAfterASecondCancel(t *testing.T) {
	d, claimed := newDeployment(t.Context(), nil), false
	d.cancel()
	d.cancel()
	d.startClaim(func() { claimed = true })
	if d.awaitClaims(time.Minute); claimed {
		t.Error("a step that Pulumi will not save was claimed")
	}
}

func TestDiffMakesUpForALostClaim(t *testing.T) {
	c := tagged{newCloud()}
	first, _ := createIn(t, serverOf(t.Context(), t, c))
	s := serverOf(t.Context(), t, c)
	ok(s.Diff(t.Context(), &rpc.DiffRequest{Urn: boxURN, Id: first.GetId(), Olds: first.GetProperties(), News: props(`{"name": "a"}`)}))(t)
	if second, _ := createIn(t, s); second.GetId() == first.GetId() {
		t.Error("the replacement took the resource that the stack holds")
	}
}

func TestReplacedEntryWithItsSuccessorsIDIsNotDeleted(t *testing.T) {
	type entries struct{ old, successor *rpc.CreateResponse }
	diff := func(s *server, of *rpc.CreateResponse) {
		ok(s.Diff(t.Context(), &rpc.DiffRequest{Urn: boxURN, Id: of.GetId(), Olds: of.GetProperties(), News: props(`{"name": "a"}`)}))(t)
	}
	for name, later := range map[string]func(*server, entries){
		"in the same deployment": nil,
		"in the next":            func(s *server, e entries) { diff(s, e.successor) },
		"after a refresh":        func(s *server, e entries) { diff(s, e.successor); diff(s, e.old) },
	} {
		t.Run(name, func(t *testing.T) {
			c := newCloud() // without owners, the token leads to the old box
			old, _ := createIn(t, serverOf(t.Context(), t, c))
			s := serverOf(t.Context(), t, c)
			successor, _ := createIn(t, s)
			if later != nil {
				s = serverOf(t.Context(), t, c)
				later(s, entries{old, successor})
			}
			remove := func(e *rpc.CreateResponse) bool {
				ok(s.Delete(t.Context(), &rpc.DeleteRequest{Urn: boxURN, Id: e.GetId(), Properties: e.GetProperties()}))(t)
				return ok(c.Read(t.Context(), successor.GetId()))(t).Status == lifecycle.Deleted
			}
			if remove(old) {
				t.Fatal("the replacement left no box")
			}
			if !remove(successor) {
				t.Error("a destroy kept the box")
			}
		})
	}
}
