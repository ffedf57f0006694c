package ec2_test

import (
	"fmt"

	sdk "github.com/aws/aws-sdk-go-v2/service/ec2"

	"github.com/facetgen/facet/runtime/aws/ec2"
)

func ExampleFleetHooks() {
	hooks := ec2.FleetHooks(sdk.New(sdk.Options{Region: "us-east-1"}))
	fmt.Println(hooks.ParseID("arn:aws:ec2:us-east-1:123456789012:fleet/fleet-0a1b2c3d"))
	// Output: fleet-0a1b2c3d <nil>
}
