package cloudcontrol

import (
	"context"
	"errors"
	"iter"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	sdk "github.com/aws/aws-sdk-go-v2/service/cloudcontrol"

	"github.com/facetgen/facet/runtime/internal/wire"
	"github.com/facetgen/facet/runtime/lifecycle"
	"github.com/facetgen/facet/runtime/resource"
)

// namer and lister are the abilities that only some types have.
type (
	namer  struct{ *driver }
	lister struct{ *driver }
)

func (d *driver) Extensions() []any {
	var extensions []any
	if d.isNamed() {
		extensions = append(extensions, namer{d})
	}
	if !d.binding.NoList {
		extensions = append(extensions, lister{d})
	}
	return extensions
}

// isNamed reports whether the user, and not AWS, chooses every part of the identifier.
func (d *driver) isNamed() bool {
	return !slices.ContainsFunc(d.binding.Identifier, func(path string) bool {
		return wire.FieldAt(d.descriptor.Spec, resource.PathOf(strings.Split(path, ".")...)) == nil
	})
}

func (n namer) Name(spec resource.Value) string {
	parts := make([]string, len(n.binding.Identifier))
	for i, path := range n.binding.Identifier {
		part := spec.Get(strings.Split(path, ".")...).Reveal()
		if !part.IsSet() || part.HasUnknown() {
			return ""
		}
		if parts[i] = part.AsString(); part.Kind() != resource.KindString {
			parts[i] = part.String()
		}
	}
	return strings.Join(parts, "|")
}

// Review deletes first when a replacement keeps a name that is not the identifier,
// such as a queue's: the successor could not have it otherwise.
func (d *driver) Review(plan *lifecycle.Plan, spec resource.Value) error {
	if d.isNamed() || plan.Live == nil {
		return nil
	}
	ownName := d.binding.Type[strings.LastIndex(d.binding.Type, ":")+1:] + "Name"
	for _, field := range d.descriptor.Spec.Fields {
		if name := spec.Get(field.Name); field.Immutable && name.IsSet() && d.codec.Place(field)[0] == ownName {
			plan.DeleteFirst = plan.DeleteFirst || name.Equal(plan.Live.Spec.Get(field.Name))
		}
	}
	return nil
}

// List reads each resource, as a list handler need return no more than identifiers.
func (l lister) List(ctx context.Context, _ resource.Value) iter.Seq2[*lifecycle.Live, error] {
	return l.readAll(ctx, func(err error) bool { return errors.Is(err, lifecycle.ErrNotFound) })
}

func (d *driver) readAll(ctx context.Context, passOver func(error) bool) iter.Seq2[*lifecycle.Live, error] {
	return func(yield func(*lifecycle.Live, error) bool) {
		for pages := sdk.NewListResourcesPaginator(d.client, &sdk.ListResourcesInput{TypeName: &d.binding.Type}); pages.HasMorePages(); {
			page, err := pages.NextPage(ctx)
			if err != nil {
				yield(nil, err)
				return
			}
			for _, listed := range page.ResourceDescriptions {
				live, err := d.Read(ctx, aws.ToString(listed.Identifier))
				if err != nil && passOver(err) {
					continue
				}
				if !yield(live, err) || err != nil {
					return
				}
			}
		}
	}
}

// Find looks for the owner tag, which no call can filter by. A resource that the
// caller may not read is not one that it manages.
func (d *driver) Find(ctx context.Context, _ lifecycle.FindRequest) ([]*lifecycle.Live, error) {
	if d.binding.NoList || d.Traits().Tags == "" {
		return nil, nil
	}
	var all []*lifecycle.Live
	for live, err := range d.readAll(ctx, func(err error) bool {
		return errors.Is(err, lifecycle.ErrNotFound) || strings.Contains(errorCode(err), "AccessDenied")
	}) {
		if err != nil {
			return nil, err
		}
		all = append(all, live)
	}
	return all, nil
}
