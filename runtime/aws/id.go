package aws

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/facetgen/facet/runtime/resource"
)

// joinID returns "" when a part is missing. Only the last part may hold a slash, so
// an ARN in another is cut to its name.
func joinID(parts []string) string {
	parts = slices.Clone(parts)
	for i, part := range parts {
		if i < len(parts)-1 && strings.HasPrefix(part, "arn:") {
			parts[i] = part[strings.LastIndexAny(part, "/:")+1:]
		}
	}
	if slices.Contains(parts, "") {
		return ""
	}
	return strings.Join(parts, "/")
}

// splitID refuses an empty part, which many read operations take to mean any resource.
func (d *driver[Client, Raw]) splitID(id string) ([]string, error) {
	if d.hooks.ParseID != nil {
		var err error
		if id, err = d.hooks.ParseID(id); err != nil {
			return nil, err
		}
	}
	parts := strings.SplitN(id, "/", len(d.binding.ID))
	if len(parts) < len(d.binding.ID) || slices.Contains(parts, "") {
		return nil, fmt.Errorf("%q is no id of the form %s", id, strings.ToUpper(strings.Join(d.binding.ID, "/")))
	}
	return parts, nil
}

func (d *driver[Client, Raw]) idValues(parts []string) resource.Value {
	values := make(map[string]resource.Value, len(parts))
	for i, part := range parts {
		values[d.binding.ID[i]] = resource.String(part)
	}
	return resource.Map(values)
}

func (d *driver[Client, Raw]) createdID(reply Reply[Raw], spec resource.Value) string {
	if len(reply.Items) > 0 {
		return joinID(d.binding.Inspect(&reply.Items[0]).ID)
	}
	return d.idOf(spec, reply.ID)
}

// idOf takes each part from known, or else from the field of its name.
func (d *driver[Client, Raw]) idOf(spec resource.Value, known map[string]string) string {
	parts := make([]string, len(d.binding.ID))
	for i, name := range d.binding.ID {
		value := spec.Get(name)
		if field := d.binding.Descriptor.Spec.Field(name); field != nil && !value.IsSet() {
			value = field.Default
		}
		parts[i] = cmp.Or(known[name], value.AsString())
	}
	return joinID(parts)
}
