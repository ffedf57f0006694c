package facetctl

import (
	"fmt"
	"strings"
	"testing"

	"github.com/facetgen/facet/e2e/internal/harness"
	"github.com/facetgen/facet/out/aws/go/ecs"
)

func named(name, fields string) string {
	return "---\n" + strings.Replace(service("name: "+name+", "+fields), "{name: web}", "{name: "+name+"}", 1)
}

func TestListFiltersByEachField(t *testing.T) {
	simulated(t, func(a *account) {
		a.facetctl("apply -f -", named("a", "taskDefinition: 'web:1', desiredCount: 0, tags: {team: red, tier: web}")+
			named("b", "taskDefinition: 'web:2', desiredCount: 1, tags: {team: blue}, networkConfiguration: [{subnets: [s-1, s-2]}]"), 0)
		for fields, want := range map[string]string{
			"":                             "ab",
			"name=b":                       "b",
			"desiredCount=0":               "a",
			"taskDefinition=web":           "ab",
			"taskDefinition=web:2":         "b",
			"schedulingStrategy=DAEMON":    "",
			`tags["team"]=blue`:            "b",
			"tags.team=red":                "a",
			"tags.team=red desiredCount=1": "",
			"networkConfiguration.assignPublicIP=true":         "",
			`networkConfiguration.subnets=["s-2","s-1"]`:       "b",
			`networkConfiguration={"assignPublicIP":true}`:     "",
			`networkConfiguration=[{"subnets":["s-1","s-2"]}]`: "b",
		} {
			got := ""
			for line := range strings.Lines(a.facetctl("list EcsService cluster=prod "+fields, "", 0)) {
				got += strings.TrimPrefix(strings.Fields(line)[0], "prod/")
			}
			if got != want {
				t.Errorf("%s lists %q, want %q", fields, got, want)
			}
		}

		var found []string
		for live, err := range ecs.NewServiceClient(a.Config()).List(a.ctx, ecs.ServiceSpec{Cluster: new("prod"), Name: new("b")}) {
			harness.Must(t, err)
			found = append(found, live.ID)
		}
		if fmt.Sprint(found) != "[prod/b]" {
			t.Errorf("the client lists %v", found)
		}

		a.facetctl("list EcsService waitForSteadyState=true", "", 1, "waitForSteadyState", "never reports")
		a.facetctl("list EcsService tags.facet:owner=me", "", 1, "facet:owner", "hidden")
		a.facetctl("list EcsService loadBalancer[0].containerPort=80", "", 2, "whole list")
		a.facetctl(`list EcsService networkConfiguration={"subnet":[]}`, "", 2, "subnet", "not a known field")
		a.facetctl("list EcsService tags=3", "", 2, "tags", "must be")
		a.facetctl("list EcsService desiredCount=0,1", "", 2, `must be an integer, not "0,1"`)
		a.facetctl("list EcsService launchType=fargate", "", 2, "must be one of", "FARGATE")
		a.facetctl("list EcsService name=a name=b", "", 2, "name is given twice")
		for _, unset := range []string{"desiredCount=null", "networkConfiguration=[]", "networkConfiguration={}"} {
			a.facetctl("list EcsService "+unset, "", 2, "would match everything")
		}
		a.facetctl("list EcsService name=a", "", 0, "only the default one is searched")
		a.facetctl("list Ec2Fleet validFrom=2030-01-01T00:00:00Z", "", 0, "No Ec2Fleet was found")
	})
}
