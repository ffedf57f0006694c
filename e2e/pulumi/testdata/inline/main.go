// Command inline deploys with the generated Go SDK through the Automation API,
// and prints the service's ARN and the fleet's id.
package main

import (
	"context"
	"fmt"
	"log"

	"example.com/app/out/pulumi/sdk/go/facetaws"
	"example.com/app/out/pulumi/sdk/go/facetaws/ec2"
	"example.com/app/out/pulumi/sdk/go/facetaws/ecs"
	"github.com/pulumi/pulumi/sdk/v3/go/auto"
	"github.com/pulumi/pulumi/sdk/v3/go/auto/optpreview"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

func program(ctx *pulumi.Context) error {
	workers, err := ec2.NewFleet(ctx, "workers", &ec2.FleetArgs{
		LaunchTemplateConfig: &ec2.FleetLaunchTemplateConfigArgs{
			LaunchTemplateSpecification: &ec2.FleetLaunchTemplateConfigLaunchTemplateSpecificationArgs{
				LaunchTemplateName: pulumi.String("workers"),
				Version:            pulumi.String("1"),
			},
		},
		TargetCapacitySpecification: &ec2.FleetTargetCapacitySpecificationArgs{
			DefaultTargetCapacityType: pulumi.String("spot"),
			TotalTargetCapacity:       pulumi.Int(5),
		},
	})
	if err != nil {
		return err
	}
	tagged, err := facetaws.NewProvider(ctx, "tagged", &facetaws.ProviderArgs{DefaultTags: pulumi.StringMap{"cost": pulumi.String("a1")}})
	if err != nil {
		return err
	}
	web, err := ecs.NewService(ctx, "web", &ecs.ServiceArgs{
		TaskDefinition: pulumi.String("web:1"),
		DesiredCount:   pulumi.Int(2),
		LaunchType:     ecs.ServiceLaunchTypeEc2,
		OrderedPlacementStrategies: ecs.ServiceOrderedPlacementStrategyArray{
			&ecs.ServiceOrderedPlacementStrategyArgs{Type: pulumi.String("binpack"), Field: pulumi.String("cpu")},
		},
		Tags: pulumi.StringMap{"fleet": workers.ID()},
	}, pulumi.Provider(tagged))
	if err != nil {
		return err
	}
	ctx.Export("arn", web.Arn)
	ctx.Export("fleet", workers.ID())
	return nil
}

func main() {
	ctx := context.Background()
	stack, err := auto.NewStackInlineSource(ctx, "dev", "inline", program)
	if err != nil {
		log.Fatal(err)
	}
	result, err := stack.Up(ctx)
	if err != nil {
		log.Fatal(err)
	}
	if _, err := stack.Preview(ctx, optpreview.ExpectNoChanges()); err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Outputs["arn"].Value, result.Outputs["fleet"].Value)
}
