package ecs_test

import (
	"fmt"

	sdk "github.com/aws/aws-sdk-go-v2/service/ecs"

	"github.com/facetgen/facet/runtime/aws/ecs"
)

func ExampleServiceHooks() {
	hooks := ecs.ServiceHooks(sdk.New(sdk.Options{Region: "us-east-1"}))
	fmt.Println(hooks.ParseID("arn:aws:ecs:us-east-1:123456789012:service/production/web"))
	// Output: production/web <nil>
}
