package cloudcontrol_test

import (
	"fmt"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"

	"github.com/facetgen/facet/runtime/aws/cloudcontrol"
	"github.com/facetgen/facet/runtime/lifecycle"
	"github.com/facetgen/facet/runtime/resource"
)

func BenchmarkTransform(b *testing.B) {
	binding := routeBinding
	binding.Transforms = map[string]string{"host": `$lowercase(Host) $OR $join(["arn:(aws)[-]{0,1}[a-z]{0,2}:web:[a-z0-9-]+:[0-9]{12}:host/", Host])`}
	comparer := cloudcontrol.New(aws.Config{}, route, binding).(lifecycle.Comparer)
	path, want, got := resource.PathOf("host"), resource.String("Shop"), resource.String("shop")
	b.ReportAllocs()
	for b.Loop() {
		if !comparer.Same(path, want, got) {
			b.Fatal("the transform did not apply")
		}
	}
}

func BenchmarkTraits(b *testing.B) {
	wide := &resource.Descriptor{Spec: object()}
	for i := range 100 {
		wide.Spec.Fields = append(wide.Spec.Fields, &resource.Field{Name: fmt.Sprint("f", i), Type: nested(&resource.Field{Name: "v"})})
	}
	describer := cloudcontrol.New(aws.Config{}, wide, cloudcontrol.Binding{}).(lifecycle.Describer)
	b.ReportAllocs()
	for b.Loop() {
		describer.Traits()
	}
}
