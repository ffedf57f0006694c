package awssim_test

import (
	"encoding/json"
	"encoding/xml"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/facetgen/facet/runtime/aws/awssim"
)

// FuzzRequests checks that any request gets a well-formed answer, and leaves an account that can still settle.
func FuzzRequests(f *testing.F) {
	const ecs = "AmazonEC2ContainerServiceV20141113."
	const service = `{"serviceName":"web","taskDefinition":"crash:1","desiredCount":2}`
	const fleet = "Action=CreateFleet&LaunchTemplateConfigs.1.LaunchTemplateSpecification.LaunchTemplateName=slow-fleet" +
		"&LaunchTemplateConfigs.1.LaunchTemplateSpecification.Version=1&TargetCapacitySpecification.DefaultTargetCapacityType=spot" +
		"&TargetCapacitySpecification.TotalTargetCapacity="
	f.Add(ecs+"UpdateService", `{"service":"web","deploymentController":{"type":"EXTERNAL"}}`)
	f.Add(ecs+"UpdateService", `{"service":"web","taskDefinition":"alarm","placementStrategy":[{"type":"binpack","field":"cpu"}],"desiredCount":0}`)
	f.Add(ecs+"CreateService", `{"serviceName":"x","desiredCount":1e300,"deploymentConfiguration":[],"tags":[null]}`)
	f.Add(ecs+"CreateService", `null`)
	f.Add(ecs+"DeleteService", `{"service":"web","force":true}`)
	f.Add("CloudApiService.CreateResource", `{"TypeName":"AWS::SQS::Queue","DesiredState":"{\"Tags\":[{\"Key\":\"a\",\"Value\":\"b\"}]}"}`)
	f.Add("", fleet+"3&LaunchTemplateConfigs.1.Overrides.1.WeightedCapacity=0.7&Type=instant&a.b=1&a=2&%3C=3&9=1")
	f.Add("", fleet+"3&LaunchTemplateConfigs.1.Overrides.1.WeightedCapacity=Inf")
	f.Add("", fleet+"NaN")
	f.Fuzz(func(t *testing.T, target, body string) {
		sim := awssim.New(awssim.Options{Speed: awssim.Instant})
		for _, call := range [][2]string{
			{ecs + "CreateService", service}, {target, body}, {ecs + "DescribeServices", `{"services":["web"]}`}, {"", "Action=DescribeFleets"},
		} {
			req, answer := httptest.NewRequest(http.MethodPost, "/", strings.NewReader(call[1])), httptest.NewRecorder()
			req.Header.Set("X-Amz-Target", call[0])
			req.Header.Set("Authorization", "AWS4-HMAC-SHA256 Credential=key/20300101/us-east-1/ecs/aws4_request")
			sim.ServeHTTP(answer, req)
			if text := answer.Body.Bytes(); answer.Code >= 500 || !json.Valid(text) && xml.Unmarshal(text, new(struct{})) != nil {
				t.Errorf("%s answered %d %s", call, answer.Code, text)
			}
		}
		sim.Services()
	})
}
