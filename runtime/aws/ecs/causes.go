package ecs

import (
	"time"

	"github.com/facetgen/facet/runtime/aws/internal/evidence"
)

const (
	// capacityPatience outlasts an Auto Scaling group that starts from no instance.
	capacityPatience = 10 * time.Minute
	// rolePatience outlasts a change to IAM that is still spreading.
	rolePatience = 5 * time.Minute
)

// The causes that keep tasks from being placed.
var (
	noInstances = &evidence.Cause{
		Code: "no-instances", Patience: capacityPatience,
		Text: "The cluster, or its capacity provider, has no container instance",
		Fix:  "Register instances with the cluster, check that its Auto Scaling group can launch them, or use Fargate.",
	}
	nothingFits = &evidence.Cause{
		Code: "nothing-fits", Patience: capacityPatience,
		Text: "No container instance meets the task's requirements",
		Fix:  "Add capacity, ask for less CPU or memory, use dynamic host ports, relax the placement constraints, or restart a disconnected agent.",
	}
	tightPercentages = &evidence.Cause{
		Code: "no-room", Patience: capacityPatience,
		Text: "The deployment's percentages let no task start or stop",
		Fix:  "Raise the maximum percentage, which rounds down, or lower the minimum healthy one, which rounds up.",
	}
	// noRoom is tightPercentages when arithmetic shows that it cannot pass.
	noRoom = &evidence.Cause{Code: tightPercentages.Code, Text: tightPercentages.Text, Fix: tightPercentages.Fix, Conclusive: true}
	quota  = &evidence.Cause{
		Code: "quota", Patience: capacityPatience,
		Text: "The account has reached a quota on tasks or vCPUs",
		Fix:  "Ask for a higher quota in Service Quotas, or run fewer tasks.",
	}
	noZoneCapacity = &evidence.Cause{
		Code: "no-zone-capacity", Patience: capacityPatience,
		Text: "AWS has no capacity for the task in its zones",
		Fix:  "Add subnets in other zones, or try again later.",
	}
	unplaced = &evidence.Cause{
		Code: "cannot-place", Patience: capacityPatience,
		Text: "ECS cannot place a task",
		Fix:  "Follow the reason that the event gives.",
	}
	placementCauses = []*evidence.Cause{noInstances, nothingFits, tightPercentages, noRoom, quota, noZoneCapacity, unplaced}
)

// The causes that stop tasks. These fail a wait by repeating, not by lasting.
var (
	imagePull = &evidence.Cause{
		Code: "image-pull",
		Text: "The container's image cannot be pulled",
		Fix:  "Check the image's name and tag, the route to the registry (NAT, VPC endpoints or a public address), and the execution role's permissions.",
	}
	resourceInitialization = &evidence.Cause{
		Code: "resource-initialization",
		Text: "The task cannot reach its secrets, its log group or a volume",
		Fix:  "Check that they exist, that the execution role may use them, and that the task's network leads to them.",
	}
	containerExit = &evidence.Cause{
		Code: "container-exit",
		Text: "An essential container exits",
		Fix:  "Look up the exit code, and read the container's logs.",
	}
	outOfMemory = &evidence.Cause{
		Code: "out-of-memory",
		Text: "A container is killed for using too much memory",
		Fix:  "Raise the memory of the container or the task, or make the process use less.",
	}
	unhealthyTarget = &evidence.Cause{
		Code: "load-balancer-health",
		Text: "Tasks fail the load balancer's health checks",
		Fix:  "Check the probe's path and port, and that the tasks' security group admits the load balancer. If they start slowly, lengthen the grace period.",
	}
	unhealthyContainer = &evidence.Cause{
		Code: "container-health",
		Text: "A container fails its own health check",
		Fix:  "Try the health check's command inside the image. If the container starts slowly, lengthen startPeriod.",
	}
	keepsFailing = &evidence.Cause{
		Code: "tasks-keep-failing",
		Text: "ECS is unable to consistently start tasks, and launches them less and less often",
		Fix:  "Look at the stop reason, exit code and logs of a stopped task; ECS keeps those for about an hour.",
	}
	failedToStart = &evidence.Cause{
		Code: "task-start",
		Text: "Tasks fail to start",
		Fix:  "Follow the reason that the task gives.",
	}
)

// The causes outside the tasks.
var (
	targetGroupGone = &evidence.Cause{
		Code: "target-group-gone", Conclusive: true,
		Text: "The service's target group or load balancer no longer exists",
		Fix:  "Point the service at one that does, or create the service again.",
	}
	brokenRole = &evidence.Cause{
		Code: "service-role", Patience: rolePatience,
		Text: "The service's IAM role no longer lets ECS manage the load balancer",
		Fix:  "Restore the role, its trust in ECS and its policy, or create the service again.",
	}
	deploymentFailed = &evidence.Cause{
		Code: "deployment-failed",
		Text: "The circuit breaker, an alarm or a hook stopped the deployment",
		Fix:  "Mend what set it off, and deploy again. ECS starts no more tasks for this deployment.",
	}
	rolledBack = &evidence.Cause{
		Code: "rollback",
		Text: "The circuit breaker, an alarm or a hook made ECS roll back",
		Fix:  "Mend what set it off, and deploy again. Until then the service looks steady, but runs the older revision.",
	}
	tasksDenied = &evidence.Cause{
		Code: "tasks-unreadable",
		Text: "Stopped tasks may not be read, so a cause may be missing here",
		Fix:  "Allow ecs:ListTasks and ecs:DescribeTasks.",
	}
	tasksUnavailable = &evidence.Cause{
		Code: tasksDenied.Code,
		Text: "Stopped tasks could not be read just now, so a cause may be missing here",
	}
)

// stuckDraining is the cause of a deletion that waits for a role.
func stuckDraining(role string, patience time.Duration) *evidence.Cause {
	return &evidence.Cause{
		Code: "stuck-draining", Patience: patience,
		Text: "The service stays in DRAINING, as it does when the policy of its role " + role + " is deleted first",
		Fix: "Give " + role + " its policy back until the service is gone. The order of deletion is the service first, " +
			"then the policy and the target group: make the service depend on them.",
	}
}

// signal maps fragments of ECS's wording to a cause.
type signal struct {
	cause     *evidence.Cause
	fragments []string
}

func signalOf(cause *evidence.Cause, fragments ...string) signal { return signal{cause, fragments} }

// eventSignals and taskSignals are tried in order, so the more telling wording comes first.
var (
	eventSignals = []signal{
		signalOf(noInstances, "No Container Instances", "EMPTY CAPACITY PROVIDER"),
		signalOf(nothingFits, "no container instance met"),
		signalOf(tightPercentages, "unable to stop or start tasks during a deployment"),
		signalOf(quota, "reached the limit on"),
		signalOf(noZoneCapacity, "Capacity is unavailable"),
		signalOf(imagePull, "CannotPull"),
		signalOf(resourceInitialization, "ResourceInitializationError"),
		signalOf(unplaced, "unable to place a task"),
		signalOf(targetGroupGone, "TARGET GROUP IS NOT FOUND"),
		signalOf(brokenRole, "has been misconfigured or changed"),
		signalOf(unhealthyTarget, "is unhealthy in"),
		signalOf(unhealthyContainer, "failed container health checks"),
		signalOf(keepsFailing, "unable to consistently start tasks"),
		signalOf(failedToStart, "failed to launch a task"),
	}
	taskSignals = []signal{
		signalOf(imagePull, "CannotPull"),
		signalOf(resourceInitialization, "ResourceInitializationError"),
		signalOf(outOfMemory, "OutOfMemory"),
		signalOf(unhealthyTarget, "failed ELB health checks", "failed VPC Lattice health checks"),
		signalOf(unhealthyContainer, "failed container health checks"),
		signalOf(containerExit, "EssentialContainerExited", "Essential container in task exited"),
		signalOf(noInstances, "No Container Instances", "EMPTY CAPACITY PROVIDER"),
		signalOf(nothingFits, "RESOURCE:"),
		signalOf(failedToStart, "TaskFailedToStart", "Task failed to start"),
	}
)

func causeIn(text string, signals []signal) *evidence.Cause {
	for _, s := range signals {
		if evidence.Mentions(text, s.fragments...) {
			return s.cause
		}
	}
	return nil
}
