package lifecycle

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"slices"

	"github.com/facetgen/facet/runtime/resource"
)

// Client manages one kind of resource through its generated structs. It is safe for
// concurrent use. A method that fails after the resource has come to exist returns the
// resource, with at least its ID, along with the error.
type Client[Spec, Outputs any] struct {
	descriptor *resource.Descriptor
	driver     Driver
	defaults   []Option
}

// Resource is a resource as the cloud reports it.
type Resource[Spec, Outputs any] struct {
	ID     string `json:"id"`
	Status Status `json:"status,omitempty"`
	// Owner is the owner key as [OwnerTag] spells it, or empty.
	Owner string `json:"owner,omitempty"`
	// Spec holds the observed values, those that the cloud filled in too.
	Spec    Spec    `json:"spec"`
	Outputs Outputs `json:"outputs"`
}

// NewClient returns a client. The options are the defaults of its calls.
func NewClient[Spec, Outputs any](d *resource.Descriptor, driver Driver, opts ...Option) *Client[Spec, Outputs] {
	return &Client[Spec, Outputs]{descriptor: d, driver: driver, defaults: slices.Clone(opts)}
}

// Engine returns the untyped engine behind the client.
func (c *Client[Spec, Outputs]) Engine() *Engine {
	return NewEngine(c.descriptor, c.driver, c.options(nil).engine)
}

// Plan returns what Apply would do, and writes nothing.
func (c *Client[Spec, Outputs]) Plan(ctx context.Context, owner string, spec Spec, opts ...Option) (*Plan, error) {
	engine, req, err := c.prepare(Request{Op: OpApply, Owner: owner, Spec: resource.Encode(spec)}, opts)
	if err != nil {
		return nil, err
	}
	return engine.Plan(ctx, req)
}

// Apply creates, updates or replaces the owner's resource so that it matches spec, and
// waits until it is steady. The owner is any key that stays the same for this resource.
func (c *Client[Spec, Outputs]) Apply(ctx context.Context, owner string, spec Spec, opts ...Option) (*Resource[Spec, Outputs], error) {
	return c.run(ctx, Request{Op: OpApply, Owner: owner, Spec: resource.Encode(spec)}, opts)
}

// Create makes a resource and waits until it is steady. Repeated with the same owner, it
// finds the first one and makes no second.
func (c *Client[Spec, Outputs]) Create(ctx context.Context, owner string, spec Spec, opts ...Option) (*Resource[Spec, Outputs], error) {
	return c.run(ctx, Request{Op: OpCreate, Owner: owner, Spec: resource.Encode(spec)}, opts)
}

// Update changes a resource in place and waits until it is steady. A change that needs a
// replacement is a [ReplaceError].
func (c *Client[Spec, Outputs]) Update(ctx context.Context, id string, spec Spec, opts ...Option) (*Resource[Spec, Outputs], error) {
	return c.run(ctx, Request{Op: OpUpdate, ID: id, Spec: resource.Encode(spec)}, opts)
}

// Delete deletes a resource and waits until it is gone. An absent one is no error.
func (c *Client[Spec, Outputs]) Delete(ctx context.Context, id string, opts ...Option) error {
	_, err := c.run(ctx, Request{Op: OpDelete, ID: id}, opts)
	return err
}

// Wait waits until a resource is steady, whoever made it.
func (c *Client[Spec, Outputs]) Wait(ctx context.Context, id string, opts ...Option) (*Resource[Spec, Outputs], error) {
	return c.run(ctx, Request{Op: OpWait, ID: id}, opts)
}

// Get reads a resource. One that is absent or deleted is [ErrNotFound].
func (c *Client[Spec, Outputs]) Get(ctx context.Context, id string) (*Resource[Spec, Outputs], error) {
	live, err := c.Engine().Get(ctx, id)
	if err != nil {
		return nil, err
	}
	return c.decode(live)
}

// List yields the resources in the scope that a partial spec names, such as a cluster.
// It ends after an error.
func (c *Client[Spec, Outputs]) List(ctx context.Context, scope Spec) iter.Seq2[*Resource[Spec, Outputs], error] {
	return func(yield func(*Resource[Spec, Outputs], error) bool) {
		for live, err := range c.Engine().List(ctx, resource.Encode(scope)) {
			var typed *Resource[Spec, Outputs]
			if err == nil {
				typed, err = c.decode(live)
			}
			if !yield(typed, err) || err != nil {
				return
			}
		}
	}
}

func (c *Client[Spec, Outputs]) options(opts []Option) options {
	var o options
	for _, apply := range slices.Concat(c.defaults, opts) {
		apply(&o)
	}
	return o
}

// prepare lays a method's own arguments over its options.
func (c *Client[Spec, Outputs]) prepare(args Request, opts []Option) (*Engine, Request, error) {
	o := c.options(opts)
	req := o.request
	req.Op, req.Owner, req.ID = args.Op, args.Owner, cmp.Or(args.ID, req.ID)
	if args.Spec.IsSet() {
		req.Spec = args.Spec
	}
	for _, text := range o.ignore {
		path, err := c.descriptor.Spec.ImportPath(resource.Canonical, text)
		if err != nil {
			return nil, req, &Error{Op: req.Op, Kind: c.descriptor.Kind, Err: fmt.Errorf("ignored path: %w", err)}
		}
		req.Ignore = append(req.Ignore, path)
	}
	return NewEngine(c.descriptor, c.driver, o.engine), req, nil
}

func (c *Client[Spec, Outputs]) run(ctx context.Context, args Request, opts []Option) (*Resource[Spec, Outputs], error) {
	engine, req, err := c.prepare(args, opts)
	if err != nil {
		return nil, err
	}
	outcome, err := engine.Run(ctx, req)
	switch {
	case outcome.State.ID == "":
		return nil, err
	case outcome.Live == nil:
		return &Resource[Spec, Outputs]{ID: outcome.State.ID}, err
	}
	typed, decodeErr := c.decode(outcome.Live)
	return typed, cmp.Or(err, decodeErr)
}

func (c *Client[Spec, Outputs]) decode(live *Live) (*Resource[Spec, Outputs], error) {
	spec, specErr := resource.Decode[Spec](live.Spec)
	outputs, outputsErr := resource.Decode[Outputs](live.Outputs)
	typed := &Resource[Spec, Outputs]{ID: live.ID, Status: live.Status, Owner: live.Owner, Spec: spec, Outputs: outputs}
	return typed, cmp.Or(specErr, outputsErr)
}
