package ecs

import (
	"context"
	"fmt"
	"strings"
	"time"

	sdk "github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ecs"
	"github.com/aws/aws-sdk-go-v2/service/ecs/types"

	"github.com/facetgen/facet/runtime/aws/internal/evidence"
	"github.com/facetgen/facet/runtime/wait"
)

// A blue/green, linear or canary deployment goes on after its tasks run: hooks, steps of
// traffic, a bake time. Only its service deployment shows those.

var (
	paused = &evidence.Cause{
		Code: "deployment-paused",
		Text: "A lifecycle hook has paused the deployment",
		Fix:  "Run aws ecs continue-service-deployment with the deployment's ARN and the hook's id.",
	}
	stagesUnreadable = &evidence.Cause{
		Code: "stages-unreadable",
		Text: "The deployment's stages could not be read, so its rollout state alone decides",
		Fix:  "Allow ecs:ListServiceDeployments and ecs:DescribeServiceDeployments.",
	}
)

func (v view) shiftsTraffic() bool {
	return controllerOf(v.Service) == types.DeploymentControllerTypeEcs && v.config.Strategy != "" && v.config.Strategy != types.DeploymentStrategyRolling
}

// serviceDeployment returns the one behind the cursor's deployment, or nil, and notes its ARN there.
func (s *services) serviceDeployment(ctx context.Context, service *types.Service, c *cursor) (*types.ServiceDeployment, error) {
	if c.ServiceDeployment == "" {
		if err := s.deploymentReads.Wait(ctx); err != nil {
			return nil, err
		}
		// Few deployments can have begun since the one that a wait follows, so one page holds it.
		out, err := s.client.ListServiceDeployments(ctx, &ecs.ListServiceDeploymentsInput{
			Cluster: service.ClusterArn, Service: service.ServiceName, MaxResults: new(pageSize),
			CreatedAt: &types.CreatedAt{After: new(c.Created.Add(-time.Minute))},
		})
		if err != nil {
			return nil, err
		}
		for _, brief := range out.ServiceDeployments {
			// A revision's ARN ends in the number of its deployment's id.
			if shortName(sdk.ToString(brief.TargetServiceRevisionArn)) == shortName(c.Deployment) {
				c.ServiceDeployment = sdk.ToString(brief.ServiceDeploymentArn)
			}
		}
	}
	if c.ServiceDeployment == "" {
		return nil, nil
	}
	if err := s.deploymentReads.Wait(ctx); err != nil {
		return nil, err
	}
	out, err := s.client.DescribeServiceDeployments(ctx, &ecs.DescribeServiceDeploymentsInput{ServiceDeploymentArns: []string{c.ServiceDeployment}})
	if err != nil || len(out.ServiceDeployments) == 0 {
		return nil, err
	}
	return &out.ServiceDeployments[0], nil
}

// followStages adds what the service deployment says to the verdict on the tasks.
func (s *step) followStages(r *rollout) (wait.Verdict, string) {
	// A service at rest costs no further read, and a rescue asks only that nothing runs.
	if !s.shiftsTraffic() || s.stages == nil || s.DesiredCount == 0 || s.settled(r) && !s.Wrote && s.cursor.ServiceDeployment == "" {
		return s.follow(r)
	}
	deployment, err := s.stages(&s.cursor)
	if deployment == nil {
		verdict, message := s.follow(r)
		if err != nil && verdict != wait.Done {
			s.found.Add(stagesUnreadable, s.Now, evidence.Brief(err))
		}
		// What was last seen under way has not ended because one read failed.
		if err != nil && verdict == wait.Done && s.cursor.ServiceDeployment != "" && !evidence.Denied(err) {
			verdict = wait.Pending
		}
		return verdict, message
	}
	status := string(deployment.Status)
	if end, outcome := endOf(status); end != nil {
		s.explainFailure(r, end)
		s.found.Add(end, sdk.ToTime(deployment.UpdatedAt), strings.TrimSuffix(status+": "+sdk.ToString(deployment.StatusReason), ": "))
		return wait.Failed, "the deployment of " + r.definition + " " + outcome
	}
	verdict, message := s.follow(r)
	if verdict == wait.Failed || deployment.Status == types.ServiceDeploymentStatusSuccessful {
		return verdict, message
	}
	for _, hook := range deployment.LifecycleHookDetails {
		if hook.Status == types.DeploymentLifecycleHookStatusAwaitingAction {
			s.found.Add(paused, s.Now, fmt.Sprintf("hook %s of %s waits until %s",
				sdk.ToString(hook.HookId), s.cursor.ServiceDeployment, sdk.ToTime(hook.ExpiresAt).UTC().Format(time.RFC3339)))
		}
	}
	return wait.Pending, message + stageOf(deployment)
}

// endOf returns nil for the status of a deployment that may still succeed, or has.
func endOf(status string) (end *evidence.Cause, outcome string) {
	switch {
	case status == string(types.ServiceDeploymentStatusRollbackFailed):
		return deploymentFailed, "failed, and so did its rollback"
	case strings.HasPrefix(status, "ROLLBACK"):
		return rolledBack, "failed, and ECS is rolling it back"
	case strings.HasPrefix(status, "STOP"):
		return deploymentFailed, "was stopped"
	default:
		return nil, ""
	}
}

func stageOf(deployment *types.ServiceDeployment) string {
	if deployment.LifecycleStage == "" {
		return ""
	}
	text := "; at the stage " + string(deployment.LifecycleStage)
	if target := deployment.TargetServiceRevision; target != nil && sdk.ToFloat64(target.RequestedProductionTrafficWeight) > 0 {
		text += fmt.Sprintf(", with %g%% of the traffic", *target.RequestedProductionTrafficWeight)
	}
	return text
}
