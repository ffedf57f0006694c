package ecs

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	sdk "github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/arn"
	"github.com/aws/aws-sdk-go-v2/service/ecs/types"
)

// someCluster stands in an id for the cluster that an ARN of the old form leaves out.
const someCluster = "?"

// A name that ECS would refuse must not get into a batch, where it would fail the others' reads too.
var idPattern = regexp.MustCompile(`^([\w-]{1,255}|\?)/[\w-]{1,255}$`)

// parseID turns a service's ARN of either form into CLUSTER/NAME.
func parseID(id, region string) (string, error) {
	short := id
	if parsed, err := arn.Parse(id); err == nil && parsed.Service == "ecs" {
		// Dropping the Region would lead to a namesake in this one.
		if region != "" && parsed.Region != region {
			return "", fmt.Errorf("%s is in %s, but the Region in use is %s", id, parsed.Region, region)
		}
		kind, rest, _ := strings.Cut(parsed.Resource, "/")
		switch {
		case kind == "service" && !strings.Contains(rest, "/"):
			short = someCluster + "/" + rest
		case kind == "service" || kind == "cluster":
			short = rest
		}
	}
	if !idPattern.MatchString(short) {
		return "", fmt.Errorf("%q is no service's id; write CLUSTER/NAME, or the service's ARN", id)
	}
	return short, nil
}

// shortName cuts an ARN or a path to its last part: a cluster's name, or family:revision.
func shortName(name string) string { return name[strings.LastIndex(name, "/")+1:] }

func idOf(service *types.Service) string {
	return cmp.Or(shortName(sdk.ToString(service.ClusterArn)), "default") + "/" + nameOf(service)
}

func nameOf(service *types.Service) string {
	return cmp.Or(sdk.ToString(service.ServiceName), shortName(sdk.ToString(service.ServiceArn)))
}

func hasOldARN(service *types.Service) bool {
	return strings.Count(sdk.ToString(service.ServiceArn), "/") == 1
}
