package client_test

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/facetgen/facet/runtime/client"
	"github.com/facetgen/facet/runtime/lifecycle"
	"github.com/facetgen/facet/runtime/resource"
)

// A generated package declares these, and wraps New: see ecs.NewServiceClient.
var lampDescriptor = &resource.Descriptor{Name: "home.Lamp", Kind: "HomeLamp", Spec: &resource.Object{Fields: []*resource.Field{
	{Name: "socket", Immutable: true},
	{Name: "color"},
}}}

type lampSpec struct {
	Socket *string `json:"socket,omitzero"`
	Color  *string `json:"color,omitzero"`
}

// oneLamp is a driver of a cloud that holds a single resource, which someone else made.
type oneLamp struct {
	lifecycle.Driver
	spec resource.Value
}

func (l *oneLamp) Read(_ context.Context, id string) (*lifecycle.Live, error) {
	return &lifecycle.Live{ID: strings.ToLower(id), Spec: l.spec}, nil
}

func (l *oneLamp) Update(_ context.Context, req lifecycle.UpdateRequest) (lifecycle.Result, error) {
	l.spec = req.Spec
	return lifecycle.Result{}, nil
}

func ExampleClient_Update() {
	ctx := context.Background()
	lamps := client.New[lampSpec, struct{}](lampDescriptor, &oneLamp{spec: resource.MustJSON(`{"socket": "E27", "color": "white"}`)})

	lamp, _ := lamps.Update(ctx, "hall", lampSpec{Color: new("red")})
	fmt.Println(*lamp.Spec.Socket, *lamp.Spec.Color)

	_, err := lamps.Update(ctx, "hall", lampSpec{Socket: new("E14")})
	if refusal, ok := errors.AsType[*lifecycle.ReplaceError](err); ok {
		fmt.Println(refusal)
	}

	state, _ := lamps.Diagnose(ctx, "hall")
	fmt.Println(state.Verdict, state.Message)
	// Output:
	// E27 red
	// a change to socket needs a replacement, which is not allowed here
	// done ready
}
