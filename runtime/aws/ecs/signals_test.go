package ecs

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/ecs/types"

	"github.com/facetgen/facet/runtime/aws/internal/evidence"
	"github.com/facetgen/facet/runtime/wait"
)

const (
	normal   = ""
	group    = "(target-group arn:aws:elasticloadbalancing:us-east-1:111122223333:targetgroup/shop/1)"
	noneMet  = "was unable to place a task because no container instance met all of its requirements. "
	notPlace = "was unable to place a task. Reason: "
	refusal  = "User: arn:aws:sts::111122223333:assumed-role/shop/x is not authorized to perform: ssm:GetParameters on resource: arn:aws:ssm:us-east-1:111122223333:parameter/key"
	noRole   = "failed to launch a task with (error ECS was unable to assume the role 'arn:aws:iam::111122223333:role/shop')."
)

// knownEvents has the identifying words of each service event message in the ECS Developer
// Guide, and of others that services log.
var knownEvents = []struct{ text, code string }{
	{"has reached a steady state.", normal},
	{"has started 2 tasks: (task a) (task b).", normal},
	{"has started 1 tasks: (task a). Amazon ECS replaced 1 tasks due to an unhealthy status.", normal},
	{"has stopped 1 running tasks: (task a).", normal},
	{"stopped 2 pending tasks.", normal},
	{"registered 1 targets in " + group, normal},
	{"deregistered 1 targets in " + group, normal},
	{"has begun draining connections on 1 tasks.", normal},
	{"updated state to STEADY_STATE.", normal},
	{"(deployment ecs-svc/2) deployment completed.", normal},
	{"is not AZ balanced with 3 tasks in zone-a, 1 tasks in zone-b. AZ Rebalancing in progress.", normal},
	{"is AZ balanced with 2 tasks in zone-a, 2 tasks in zone-b.", normal},
	{"has started 1 tasks in zone-b to AZ Rebalance: (task a).", normal},
	{"has stopped 1 running tasks in zone-a due to AZ rebalancing: (task a).", normal},
	{"(deployment ecs-svc/1) deployment failed: tasks failed to start.", normal}, // of an earlier deployment

	{noneMet + "Reason: No Container Instances were found in your cluster.", "no-instances"},
	{"was unable to reach steady state. Reason: No Container Instances were found in your capacity provider.", "no-instances"},
	{noneMet, "nothing-fits"},
	{noneMet + "(container-instance a) has insufficient CPU units available.", "nothing-fits"},
	{noneMet + "(container-instance a) has insufficient memory available.", "nothing-fits"},
	{noneMet + "(container-instance a) is already using a port", "nothing-fits"},
	{noneMet + "(container-instance a) is missing an attribute", "nothing-fits"},
	{noneMet + `(container-instance a) encountered error "RESOURCE:ENI".`, "nothing-fits"},
	{noneMet + `(container-instance a) encountered error "AGENT".`, "nothing-fits"},
	{"is unable to place a task in zone-b because no container instance met all of its requirements.", "nothing-fits"},
	{"was unable to stop or start tasks during a deployment", "no-room"},
	{notPlace + "You've reached the limit on the number of tasks", "quota"},
	{notPlace + "You’ve reached the limit on the number of vCPUs", "quota"},
	{notPlace + "The requested CPU configuration is above your limit.", "quota"},
	{notPlace + "The requested MEMORY configuration is above your limit.", "quota"},
	{"was unable to place tasks in your cluster because the tasks provisioning capacity limit was exceeded.", "quota"},
	{notPlace + "Capacity is unavailable at this time.", "no-zone-capacity"},
	{notPlace + "Internal error.", "cannot-place"},
	{"could not launch 3 tasks for deployment ecs-svc/2.", "cannot-place"},
	{notPlace + "CannotPullContainerError: not found", "image-pull"},
	{notPlace + "ResourceInitializationError: " + refusal, "resource-initialization"},
	{notPlace + refusal, "permission"},
	{noRole, "task-role"},
	{"failed to launch a task with (error " + refusal + ").", "permission"},
	{"failed to launch a task with (error something new).", "task-start"},
	{"is unable to consistently start tasks successfully.", "tasks-keep-failing"},
	{"(instance i-1) is unhealthy in (elb shop) due to (reason UnhealthyThreshold)", "load-balancer-health"},
	{"(task a) (port 80) is unhealthy in " + group + " due to (reason Request timed out).", "load-balancer-health"},
	{"(task a) is not healthy in " + group + " due to TARGET IS NOT FOUND.", "load-balancer-health"},
	{"(task a) is not healthy in " + group + " due to TARGET GROUP IS NOT FOUND.", "target-group-gone"},
	{"(task a) failed container health checks.", "container-health"},
	{"failed to register targets in " + group + " with (error One or more target groups not found)", "target-group-gone"},
	{"failed to register targets in " + group + " with (error The targets are in another VPC)", "target-registration"},
	{"failed to register targets in " + group + " with (error " + refusal + ")", "service-role"},
	{"failed to register targets in " + group + " with (error Rate exceeded)", "throttled"},
	{"failed to deregister targets in " + group + " with (error " + refusal + ")", "service-role"},
	{"IAM permissions policies have been misconfigured or changed", "service-role"},
	{"IAM trust relationship has been misconfigured or changed", "service-role"},
	{"operations are being throttled. Will try again later.", "throttled"},
	{"was unable to reach steady state because (taskSet ecs-svc/1) was unable to scale in due to (reason 2 tasks under protection)", "task-protection"},
	{"was unable to scale in. Reason: The number of protected tasks are more than the desired count", "task-protection"},
	{"deployment failed: tasks failed to start.", "deployment-failed"},
	{"(deployment ecs-svc/2) deployment failed: tasks failed to start.", "deployment-failed"},

	{"Timed out waiting for Amazon ECS Agent to start.", "service-event"},
	{"failed to describe target health on " + group + " with (error something new)", "service-event"},
	{"failed to do something new.", "service-event"},
	{"was unable to do something new.", "service-event"},
	{"was unable to do something new: " + refusal, "permission"},
}

// knownStops has each stop code of the SDK, and each error code and placement failure in the Developer Guide.
var knownStops = []struct {
	stopCode     types.TaskStopCode
	reason, code string
}{
	{"ServiceSchedulerInitiated", "Scaling activity initiated by (deployment ecs-svc/2)", normal},
	{"ServiceSchedulerInitiated", "Task stopped by ECS due to AZ rebalancing", normal},
	{"UserInitiated", "stopped because a test failed", normal},
	{"", "no longer wanted by anyone", "task-stopped"},
	{"", "nightly clean-up", normal},

	{"TaskFailedToStart", "CannotPullContainerError: not found", "image-pull"},
	{"TaskFailedToStart", "CannotPullECRContainerError: " + refusal, "image-pull"},
	{"TaskFailedToStart", "ResourceInitializationError: unable to pull secrets: " + refusal, "resource-initialization"},
	{"TaskFailedToStart", "ResourceNotFoundException: no such secret", "resource-initialization"},
	{"TaskFailedToStart", "CannotCreateVolumeError: no such path", "resource-initialization"},
	{"TaskFailedToStart", "Fetching secret data: AccessDeniedException: " + refusal, "permission"},
	{"TaskFailedToStart", refusal, "permission"},
	{"TaskFailedToStart", "Unexpected EC2 error while attempting to Create Network Interface: AuthFailure", "permission"},
	{"TaskFailedToStart", "Unexpected EC2 error while attempting to Create Network Interface: InsufficientFreeAddressesInSubnet", "task-start"},
	{"TaskFailedToStart", "Unable to attach network interface to unused device index", "task-start"},
	{"TaskFailedToStart", "not compatible with the selected compute strategy", "task-start"},
	{"TaskFailedToStart", "InternalError: something new", "task-start"},
	{"TaskFailedToStart", "ContainerRuntimeError: no such user", "task-start"},
	{"TaskFailedToStart", "ContainerRuntimeTimeoutError: Could not transition to running", "task-start"},
	{"TaskFailedToStart", "DockerTimeoutError: Could not transition to created", "task-start"},
	{"TaskFailedToStart", "CannotStartContainerError: failed to get container status", "task-start"},
	{"TaskFailedToStart", "CannotInspectContainerError: timed out", "task-start"},
	{"TaskFailedToStart", "no such resource: thing", "task-start"},
	{"TaskFailedToStart", "TaskFailedToStart: RESOURCE:CPU", "nothing-fits"},
	{"TaskFailedToStart", "TaskFailedToStart: RESOURCE:MEMORY", "nothing-fits"},
	{"TaskFailedToStart", "TaskFailedToStart: RESOURCE:ENI", "nothing-fits"},
	{"TaskFailedToStart", "TaskFailedToStart: RESOURCE:GPU", "nothing-fits"},
	{"TaskFailedToStart", "TaskFailedToStart: AGENT", "nothing-fits"},
	{"TaskFailedToStart", "TaskFailedToStart: ATTRIBUTE", "nothing-fits"},
	{"TaskFailedToStart", "TaskFailedToStart: MemberOf placement constraint unsatisfied", "nothing-fits"},
	{"TaskFailedToStart", "TaskFailedToStart: NO ACTIVE INSTANCES", "no-instances"},
	{"TaskFailedToStart", "TaskFailedToStart: EMPTY CAPACITY PROVIDER", "no-instances"},
	{"EssentialContainerExited", "Essential container in task exited", "container-exit"},
	{"EssentialContainerExited", "OutOfMemoryError: Container killed", "out-of-memory"},
	{"ServiceSchedulerInitiated", "Task failed ELB health checks in " + group, "load-balancer-health"},
	{"ServiceSchedulerInitiated", "Task failed container health checks", "container-health"},
	{"SpotInterruption", "Your Spot Task was interrupted.", "task-interrupted"},
	{"TerminationNotice", "the instance is retiring", "task-interrupted"},
	{"InfrastructureHealth", "the host is impaired", "task-interrupted"},
	{"", "Host EC2 (instance i-1) terminated.", "task-interrupted"},

	{"", "CannotStopContainerError: failed sending SIGTERM", "task-stopped"},
	{"", "InternalError: something new", "task-stopped"},
	{"ServiceSchedulerInitiated", "something new", "task-stopped"},
	{"SomethingNew", "something new", "task-stopped"},
}

func stoppedFor(code types.TaskStopCode, reason string) types.Task {
	task := crashed(10, 20)
	task.StopCode, task.StoppedReason = code, &reason
	return task
}

func wantQuoted(t *testing.T, got wait.Observation, code, text string) {
	t.Helper()
	quotes := func(d wait.Diagnosis) bool {
		return d.Code == code && d.Fix != "" && strings.Contains(d.String(), strings.TrimSpace(text))
	}
	if code == normal && len(got.Diagnoses) > 0 || code != normal && (len(got.Diagnoses) != 1 || !quotes(got.Diagnoses[0])) {
		t.Errorf("%s\ngives %+v, want %q", text, got.Diagnoses, code)
	}
}

func TestEachEventGivesACauseOrIsQuotedOrIsNormal(t *testing.T) {
	for _, c := range knownEvents {
		wantQuoted(t, lookAt(rolling(c.text), 10, cursor{}), c.code, c.text)
	}
}

func TestEachStopGivesACauseOrIsQuotedOrIsNormal(t *testing.T) {
	untested := types.TaskStopCode("").Values()
	for _, c := range knownStops {
		wantQuoted(t, lookAt(rolling(), 30, cursor{}, stoppedFor(c.stopCode, c.reason)), c.code, c.reason)
		// Older platforms give the reason on the container.
		task := stoppedFor(c.stopCode, "")
		task.Containers = []types.Container{{Name: new("web"), Reason: &c.reason}}
		wantQuoted(t, lookAt(rolling(), 30, cursor{}, task), c.code, c.reason)
		untested = slices.DeleteFunc(untested, func(code types.TaskStopCode) bool { return code == c.stopCode })
	}
	if len(untested) > 0 {
		t.Errorf("the table lacks %v", untested)
	}
}

func TestNoRefusalIsCalledALackOfCapacity(t *testing.T) {
	refusals := []string{
		refusal, "AccessDeniedException", "AccessDenied: on RESOURCE:CPU", "UnauthorizedOperation", "AuthFailure", "Access Denied",
		"with an explicit deny in a service control policy", "Unable to assume the service linked role", "the role does not have permission",
	}
	random := rand.New(rand.NewPCG(3, 4))
	for range 3000 {
		said := refusals[random.IntN(len(refusals))]
		said = []string{said, strings.ToUpper(said), strings.ToLower(said)}[random.IntN(3)]
		around := func(text string) string { return []string{text + " " + said, said + " " + text}[random.IntN(2)] }
		text, stop := around(knownEvents[random.IntN(len(knownEvents))].text), knownStops[random.IntN(len(knownStops))]
		task := stoppedFor(stop.stopCode, around(stop.reason))
		for _, d := range lookAt(rolling(text), 30, cursor{}, task).Diagnoses {
			if slices.ContainsFunc(placementCauses, func(c *evidence.Cause) bool { return c.Code == d.Code }) {
				t.Fatalf("%s: %s", d.Code, d)
			}
		}
	}
}

func TestANameIsNoCause(t *testing.T) {
	for _, name := range []string{"AccessDenied", "CannotPull", "OutOfMemory", "throttling", "failover", "AGENT"} {
		for _, c := range knownEvents {
			service := rolling(c.text)
			service.Events[0].Message = new("(service " + name + ") " + strings.ReplaceAll(c.text, "shop", name))
			wantQuoted(t, lookAt(service, 10, cursor{}), c.code, name)
		}
		task := stoppedFor(types.TaskStopCodeEssentialContainerExited, "")
		task.Containers = []types.Container{{Name: &name, ExitCode: new(int32(1))}}
		wantQuoted(t, lookAt(rolling(), 30, cursor{}, task), "container-exit", name)
	}
}

func TestWhatIsOnlyQuotedNeverFailsAWaitOrHoldsItUp(t *testing.T) {
	harmless := []string{"task-protection", "throttled", "service-event", "task-interrupted", "task-stopped"}
	for _, c := range knownEvents {
		if slices.Contains(harmless, c.code) {
			want(t, lookAt(rolling(c.text, c.text, c.text), 9000, cursor{}), wait.Pending, c.code)
		}
	}
	for _, c := range knownStops {
		if !slices.Contains(harmless, c.code) {
			continue
		}
		tasks := []types.Task{crashed(10, 20), crashed(30, 40), crashed(50, 60)}
		for i := range tasks {
			tasks[i].StopCode, tasks[i].StoppedReason = c.stopCode, &c.reason
		}
		service := rolling("has started 2 tasks")
		want(t, lookAt(service, 70, cursor{}, tasks...), wait.Pending, c.code)
		service.RunningCount, service.Deployments[0].RolloutState = 2, types.DeploymentRolloutStateCompleted
		want(t, lookAt(service, 70, cursor{}, tasks...), wait.Done)
	}
	want(t, lookAt(rolling(noRole, "failed to do something new."), 10, cursor{}), wait.Pending, "task-role", "service-event")
}

func TestALaunchThatECSRefusesFailsEarly(t *testing.T) {
	for text, code := range map[string]string{
		noRole: "task-role", "failed to launch a task with (error " + refusal + ")": "permission", "failed to launch a task with (error new)": "task-start",
	} {
		want(t, lookAt(rolling(text, text), 10, cursor{}), wait.Pending, code)
		want(t, lookAt(rolling(text, text, text), 10, cursor{}), wait.Failed, code)
		want(t, lookAt(rolling(text), 400, cursor{}), wait.Failed, code) // ECS may leave repeats out

		mended := rolling(text, text, text, "has started 2 tasks")
		mended.PendingCount = 2
		want(t, lookAt(mended, 400, cursor{}), wait.Pending)
	}
}

func TestARegistrationFailsAWaitUnlessALaterOneSucceeds(t *testing.T) {
	for reason, code := range map[string]string{"something new": "target-registration", refusal: "service-role"} {
		failed := "failed to register targets in " + group + " with (error " + reason + ")"
		want(t, lookAt(rolling(failed), 400, cursor{}), wait.Failed, code)
		want(t, lookAt(rolling(failed, "registered 2 targets in (target-group other)"), 400, cursor{}), wait.Failed, code)
		want(t, lookAt(rolling(failed, "registered 2 targets in "+group), 400, cursor{}), wait.Pending)
	}
}
