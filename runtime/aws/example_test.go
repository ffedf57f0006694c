package aws_test

import (
	"context"
	"fmt"

	"github.com/facetgen/facet/runtime/aws"
	"github.com/facetgen/facet/runtime/lifecycle"
	"github.com/facetgen/facet/runtime/resource"
)

// These stand in for a service of the SDK.
type (
	queueClient struct{}
	options     struct{}
	queue       struct{ Name, Retention string }
)

func (queueClient) CreateQueue(_ context.Context, in *queue, _ ...func(*options)) (*queue, error) {
	fmt.Printf("CreateQueue %+v\n", *in)
	return in, nil
}

// keepForADay is what a binding would name as the `hook` of its create operation.
func keepForADay(ctx context.Context, call aws.Call[queueClient, queue], in *queue, send aws.Send[queue, queue]) (*queue, error) {
	if !call.Spec.Get("retention").IsSet() {
		in.Retention = "24h"
	}
	return send(ctx, in)
}

func ExampleHook() {
	// Facet generates the binding.
	driver := aws.NewDriver(queueClient{}, aws.Binding[queueClient, queue]{
		Descriptor: &resource.Descriptor{},
		ID:         []string{"name"},
		Inspect:    func(q *queue) aws.Facts { return aws.Facts{ID: []string{q.Name}} },
		Create: aws.Op("CreateQueue", queueClient.CreateQueue, func(spec queue, _ aws.Args) queue { return spec },
			func(out *queue) aws.Reply[queue] { return aws.Reply[queue]{Items: []queue{*out}} }, keepForADay),
	})
	result, err := driver.Create(context.Background(), lifecycle.CreateRequest{Spec: resource.MustJSON(`{"name": "orders"}`)})
	fmt.Println(result.ID, err)
	// Output:
	// CreateQueue {Name:orders Retention:24h}
	// orders <nil>
}
