package azure_test

import (
	"fmt"
	"testing"

	"github.com/facetgen/facet/runtime/azure"
	"github.com/facetgen/facet/runtime/lifecycle"
	"github.com/facetgen/facet/runtime/resource"
)

func BenchmarkTraits(b *testing.B) {
	wide := &resource.Descriptor{Spec: &resource.Object{}}
	for i := range 100 {
		inner := &resource.Object{Fields: []*resource.Field{{Name: "v"}}}
		wide.Spec.Fields = append(wide.Spec.Fields, &resource.Field{Name: fmt.Sprint("f", i), Type: resource.Type{Kind: resource.TypeObject, Object: inner}})
	}
	describer := azure.New(azure.Config{}, wide, azure.Binding{}).(lifecycle.Describer)
	b.ReportAllocs()
	for b.Loop() {
		describer.Traits()
	}
}
