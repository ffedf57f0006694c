package client_test

import (
	"context"
	"strings"
	"testing"

	"github.com/facetgen/facet/runtime/client"
	"github.com/facetgen/facet/runtime/lifecycle"
	"github.com/facetgen/facet/runtime/resource"
)

// careless is a first driver: it reports its one resource for any id, without the id.
type careless struct {
	spec   resource.Value
	gone   bool
	writes []string
}

func (c *careless) Create(context.Context, lifecycle.CreateRequest) (lifecycle.Result, error) {
	c.gone, c.writes = false, append(c.writes, "create")
	return lifecycle.Result{ID: "hall"}, nil
}

func (c *careless) Read(context.Context, string) (*lifecycle.Live, error) {
	if c.gone {
		return &lifecycle.Live{Status: lifecycle.Deleted}, nil
	}
	return &lifecycle.Live{Spec: c.spec}, nil
}

func (c *careless) Update(_ context.Context, req lifecycle.UpdateRequest) (lifecycle.Result, error) {
	c.spec, c.writes = req.Spec, append(c.writes, "update "+req.Live.ID)
	return lifecycle.Result{}, nil
}

func (c *careless) Delete(_ context.Context, req lifecycle.DeleteRequest) (lifecycle.Result, error) {
	c.gone, c.writes = true, append(c.writes, "delete "+req.Live.ID)
	return lifecycle.Result{}, nil
}

func (c *careless) client() *client.Client[lampSpec, struct{}] {
	lamp := &resource.Descriptor{Name: "home.Lamp", Kind: "HomeLamp", Spec: &resource.Object{Fields: []*resource.Field{
		{Name: "socket", Required: true, Immutable: true},
		{Name: "color"},
	}}}
	return client.New[lampSpec, struct{}](lamp, c, lifecycle.WithoutWait())
}

func TestADriverNeverGetsAnEmptyID(t *testing.T) {
	driver := &careless{spec: resource.MustJSON(`{"socket": "E27"}`)}
	lamps := driver.client()
	if _, err := lamps.Get(t.Context(), ""); err == nil || !strings.Contains(err.Error(), "an id is needed") {
		t.Errorf("Get: %v", err)
	}
	if _, err := lamps.Update(t.Context(), "hall", lampSpec{Socket: new("E27"), Color: new("red")}); err != nil {
		t.Error(err)
	}
	if err := lamps.Delete(t.Context(), "hall"); err != nil {
		t.Error(err)
	}
	if got := strings.Join(driver.writes, ", "); got != "update hall, delete hall" {
		t.Errorf("the driver was asked to %q", got)
	}
}

func TestAReadWithoutFieldsReplacesNothing(t *testing.T) {
	for _, spec := range []resource.Value{{}, resource.MustJSON(`{"Spec": {"socket": "E27"}}`)} {
		driver := &careless{spec: spec}
		_, err := driver.client().Apply(t.Context(), "me", lampSpec{Socket: new("E27")}, lifecycle.WithID("hall"))
		if err == nil || !strings.Contains(err.Error(), "Live.Spec") || len(driver.writes) > 0 {
			t.Errorf("a read of %s led to %v and the error %v", spec, driver.writes, err)
		}
	}
}
