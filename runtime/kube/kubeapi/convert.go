package kubeapi

import (
	"encoding/json"
	"fmt"

	"github.com/facetgen/facet/internal/kubeshape"
	"github.com/facetgen/facet/runtime/resource"
)

// ToClient converts a kind's spec to that of its Go client, whose package has
// the descriptor. It returns a [*resource.ValidationError] for a spec that the
// CRD would refuse.
func ToClient[ClientSpec, KubeSpec any](d *resource.Descriptor, spec KubeSpec) (ClientSpec, error) {
	var none ClientSpec
	var tree resource.Value
	text, err := json.Marshal(spec)
	if err == nil {
		err = json.Unmarshal(text, &tree)
	}
	if err != nil {
		return none, fmt.Errorf("converting %T: %w", spec, err)
	}
	_, canonical, violations := kubeshape.Check(d.Spec, tree)
	if len(violations) > 0 {
		return none, &resource.ValidationError{Resource: d.Kind, Violations: violations}
	}
	return resource.Decode[ClientSpec](canonical)
}

// FromClient is the reverse of [ToClient]. The result's [CommonSpec] is empty.
func FromClient[KubeSpec, ClientSpec any](d *resource.Descriptor, spec ClientSpec) (KubeSpec, error) {
	return resource.Decode[KubeSpec](d.Spec.Export(resource.Kubeform, resource.Encode(spec)))
}
