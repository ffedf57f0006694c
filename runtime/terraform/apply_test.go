package terraform

import (
	"context"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/facetgen/facet/internal/testkit/foldertest"
	"github.com/facetgen/facet/runtime/internal/engine"
	"github.com/facetgen/facet/runtime/internal/testkit/depot"
	"github.com/facetgen/facet/runtime/lifecycle"
	"github.com/facetgen/facet/runtime/resource"
	"github.com/facetgen/facet/runtime/wait"
)

// meddled is a depot in which someone else acts while Facet waits.
type meddled struct {
	*depot.Cloud
	meddle func(*depot.Locker)
}

func (m meddled) Name(spec resource.Value) string { return spec.Get("name").AsString() }

func (m meddled) Observe(ctx context.Context, req lifecycle.WaitRequest) (wait.Observation, error) {
	if !req.Deleting {
		m.meddle(m.Locker(req.Live.ID))
	}
	return m.Cloud.Observe(ctx, req)
}

func TestOnlyANewResourceThatFailedByItselfIsDeleted(t *testing.T) {
	set := func(field string, value resource.Value) func(*depot.Locker) {
		return func(l *depot.Locker) { l.Spec = l.Spec.With(field, value) }
	}
	for name, tc := range map[string]struct {
		image  string
		meddle func(*depot.Locker)
		says   string
		stays  bool
	}{
		"its rollout fails":           {depot.BadImage, func(*depot.Locker) {}, "so it was deleted again", false},
		"it is changed, and steady":   {"web", set("count", resource.Int(12)), "[overtaken]", true},
		"another's rollout ends ours": {"web", set("image", resource.String(depot.BadImage)), "apply DepotLocker a", true},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				cloud := &depot.Cloud{Account: "1", Named: true, Delay: time.Minute}
				registry := cloud.Registry()
				registry.Kinds[0].NewDriver = func(*lifecycle.Connection) (lifecycle.Driver, error) { return meddled{cloud, tc.meddle}, nil }
				state, said := create(t, registry, object{"name": textValue("a"), "image": textValue(tc.image)})
				if !said.failed() || !strings.Contains(said.text(), tc.says) || (cloud.Locker("a") != nil) != tc.stays || (state != nil) != tc.stays {
					t.Errorf("after %q the state is %v, and it says %s", cloud.Writes, state, said.text())
				}
			})
		})
	}
}

// create applies the creation of a locker with a count of 2, and returns what Terraform would store and show.
func create(t *testing.T, registry *lifecycle.Registry, config object) (object, report) {
	session, err := engine.Connect(t.Context(), registry, resource.Value{}, lifecycle.ConnectOptions{})
	foldertest.Must(t, err)
	p := newProvider("facetdepot", registry)
	p.session.Store(session)
	const typeName = "facetdepot_depot_locker"
	k, err := p.kind(typeName)
	foldertest.Must(t, err)
	config[memberFor(k.shape.Spec, "count").Name] = tftypes.NewValue(tftypes.Number, 2)
	packed, err := config.pack(k.stateType)
	foldertest.Must(t, err)
	resp, err := p.ApplyResourceChange(t.Context(), &tfprotov6.ApplyResourceChangeRequest{TypeName: typeName, Config: packed, PlannedState: packed})
	foldertest.Must(t, err)
	state, err := unpack(resp.NewState, k.stateType)
	foldertest.Must(t, err)
	return state, resp.Diagnostics
}

func (r report) text() string {
	var text strings.Builder
	for _, d := range r {
		text.WriteString(d.Summary + "\n" + d.Detail + "\n")
	}
	return text.String()
}
