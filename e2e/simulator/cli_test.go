// Package simulator_test checks the simulator's wire formats with the real AWS CLI.
package simulator_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/facetgen/facet/e2e/internal/harness"
	"github.com/facetgen/facet/e2e/internal/manual"
	"github.com/facetgen/facet/runtime/aws/awssim"
)

type shell struct {
	*awssim.Server
	t   *testing.T
	env []string
}

func newShell(t *testing.T) *shell {
	t.Parallel()
	server := awssim.Start(t, awssim.Options{Speed: awssim.Instant})
	path := filepath.Dir(harness.Tool(t, "aws")) + string(os.PathListSeparator) + os.Getenv("PATH")
	return &shell{server, t, append(server.Env(), "PATH="+path, "AWS_DEFAULT_OUTPUT=text")}
}

// run returns a script's output, with single spaces between its words.
func (s *shell) run(script string) string {
	s.t.Helper()
	return strings.Join(strings.Fields(harness.Run(s.t, s.t.TempDir(), s.env, "sh", "-ec", script)), " ")
}

func (s *shell) expect(script, want string) {
	s.t.Helper()
	if got := s.run(script); got != want {
		s.t.Errorf("%s\ngot  %s\nwant %s", script, got, want)
	}
}

func TestService(t *testing.T) {
	s := newShell(t)
	harness.WantText(t, s.run(manual.Block(t, "guides/testing.md", "create-service")), "(service web) has reached a steady state")
	s.expect(`aws ecs describe-services --cluster demo --services web broken nobody \
		--query '[services[].[serviceName, runningCount, deployments[0].rolloutState], failures[].reason][]|[]'`,
		"web 2 COMPLETED broken 0 IN_PROGRESS MISSING")

	refused := harness.Exec(t, t.TempDir(), s.env, harness.Tool(t, "aws"), "ecs", "delete-service", "--cluster", "demo", "--service", "web")
	if refused.Code == 0 || !strings.Contains(refused.Stderr, "(InvalidParameterException)") {
		t.Errorf("deleting a scaled service: %+v", refused)
	}
}

func TestFleet(t *testing.T) {
	s := newShell(t)
	id := s.run(`aws ec2 create-fleet --query FleetId \
		--target-capacity-specification TotalTargetCapacity=3,DefaultTargetCapacityType=spot \
		--tag-specifications 'ResourceType=fleet,Tags=[{Key=team,Value=a&b}]' \
		--launch-template-configs '[{"LaunchTemplateSpecification": {"LaunchTemplateName": "workers", "Version": "1"}, "Overrides": [{
			"WeightedCapacity": 2, "InstanceRequirements": {"VCpuCount": {"Min": 2}, "MemoryMiB": {"Min": 512}, "CpuManufacturers": ["amd"]}}]}]'`)
	s.expect(`aws ec2 describe-fleets --fleet-ids `+id+` --query 'Fleets[0].[FleetState, ActivityStatus, FulfilledCapacity,
		SpotOptions.AllocationStrategy, Tags[0].Value, LaunchTemplateConfigs[0].Overrides[0].InstanceRequirements.[VCpuCount.Min, CpuManufacturers[0]]][]'`,
		"active fulfilled 4.0 lowestPrice a&b 2 amd")
	s.expect(`aws ec2 describe-fleet-history --fleet-id `+id+` --start-time 2020-01-01T00:00:00Z --query 'HistoryRecords[].EventInformation.EventSubType'`,
		"submitted active launched launched")
}

func TestQueue(t *testing.T) {
	s := newShell(t)
	token := s.run(`aws cloudcontrol create-resource --type-name AWS::SQS::Queue --desired-state '{"QueueName": "jobs"}' --query ProgressEvent.RequestToken`)
	s.expect(`aws cloudcontrol get-resource-request-status --request-token `+token+` --query 'ProgressEvent.[OperationStatus, Identifier]'`,
		"SUCCESS https://sqs.us-east-1.amazonaws.com/123456789012/jobs")
}

func TestManualsGoTest(t *testing.T) {
	t.Parallel()
	dir := harness.Module(t, "example.com/app")
	harness.Write(t, filepath.Join(dir, "app_test.go"), manual.Block(t, "guides/testing.md", "package app"))
	harness.Run(t, dir, nil, "go", "test", "-vet=off", ".")
}
