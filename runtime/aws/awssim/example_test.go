package awssim_test

import (
	"context"
	"fmt"

	"github.com/aws/aws-sdk-go-v2/service/ecs"

	"github.com/facetgen/facet/runtime/aws/awssim"
)

func Example() {
	sim := awssim.New(awssim.Options{Speed: awssim.Instant})
	sim.Script("web:2", awssim.BadImage)
	client := ecs.NewFromConfig(sim.Config())

	for _, revision := range []string{"1", "2"} {
		_, err := client.CreateService(context.Background(), &ecs.CreateServiceInput{
			ServiceName: new("web-" + revision), TaskDefinition: new("web:" + revision), DesiredCount: new(int32(3)),
		})
		if err != nil {
			fmt.Println(err)
		}
	}
	for _, service := range sim.Services() {
		fmt.Println(service.Name, "runs", service.Running, "of", service.Desired)
	}
	// Output:
	// web-1 runs 3 of 3
	// web-2 runs 0 of 3
}
