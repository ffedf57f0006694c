package waiters

import (
	"slices"
	"strings"
	"testing"
	"time"

	sdk "github.com/aws/aws-sdk-go-v2/service/ecs"

	"github.com/facetgen/facet/internal/testkit/assert"
	"github.com/facetgen/facet/runtime/aws/awssim"
	"github.com/facetgen/facet/runtime/lifecycle"
)

const (
	blueGreen  = `"strategy": "BLUE_GREEN", "bakeTimeInMinutes": 5`
	lambdaHook = `, "lifecycleHooks": [{"lifecycleStages": ["POST_SCALE_UP"],
		"hookTargetArn": "arn:aws:lambda:us-east-1:123456789012:function:check", "roleArn": "arn:aws:iam::123456789012:role/hooks"}]`
	pauseHook = `, "lifecycleHooks": [{"targetType": "PAUSE", "lifecycleStages": ["POST_SCALE_UP"], "timeoutConfiguration": {"timeoutInMinutes": 10}}]`
)

func shifting(members string) string { return `"deploymentConfiguration": {` + members + `}` }

func TestAWaitLastsThroughEachTrafficShift(t *testing.T) {
	for name, c := range map[string]struct {
		members string
		lasts   time.Duration
		stages  []string
	}{
		"blue/green": {blueGreen + lambdaHook, 5 * time.Minute, []string{"SCALE_UP", "BAKE_TIME, with 100%"}},
		"canary": {`"strategy": "CANARY", "bakeTimeInMinutes": 1, "canaryConfiguration": {"canaryPercent": 2.5, "canaryBakeTimeInMinutes": 12}`,
			13 * time.Minute, []string{"PRODUCTION_TRAFFIC_SHIFT, with 2.5%", "BAKE_TIME"}},
		"linear": {`"strategy": "LINEAR", "linearConfiguration": {"stepPercent": 40, "stepBakeTimeInMinutes": 3}`,
			6 * time.Minute, []string{"with 40%", "with 80%"}},
	} {
		subWorld(t, name, func(w *world) {
			w.running(web(shifting(c.members)))
			w.apply(web(shifting(c.members)))
			if n := w.Count("ListServiceDeployments") + w.Counts().Writes; n > 0 {
				w.Errorf("a service at rest cost %d further calls", n)
			}
			var said strings.Builder
			began := time.Now()
			w.apply(web(second, shifting(c.members)), lifecycle.WithProgress(func(p lifecycle.Progress) { said.WriteString(p.Message + "\n") }))
			if took := time.Since(began); took < c.lasts || took > c.lasts+90*time.Second || !w.web().Steady || w.Count("ListServiceDeployments") != 1 {
				w.Errorf("took %s and %d listings, and left %+v", took, w.Count("ListServiceDeployments"), w.web())
			}
			assert.Contains(w, said.String(), c.stages...)
		})
	}
}

func TestATrafficShiftThatIsRolledBackFails(t *testing.T) {
	for scenario, members := range map[awssim.Scenario]string{
		awssim.HookFails: blueGreen + lambdaHook, awssim.Alarm: blueGreen, awssim.Healthy: blueGreen + pauseHook, // nobody ends the pause
	} {
		subWorld(t, string(scenario), func(w *world) {
			w.running(web())
			w.Script("web:2", scenario)
			service, err := w.services.Apply(w.Context(), owner, web(second, shifting(members)))
			if got := codes(w.failure(err)); !slices.Equal(got, []string{"rollback"}) || !strings.HasSuffix(*service.Spec.TaskDefinition, "web:1") {
				w.Errorf("got %v, with %s running", got, *service.Spec.TaskDefinition)
			}
			w.wantPromptly("failed", time.Now(), w.RolledBackAt(webID))
		})
	}
}

func TestAPauseIsShownWithWhatEndsIt(t *testing.T) {
	inWorld(t, func(w *world) {
		w.running(web())
		w.apply(web(second, shifting(blueGreen+pauseHook)), lifecycle.WithProgress(func(p lifecycle.Progress) {
			if slices.Contains(codes(p.Diagnoses), "deployment-paused") {
				words := strings.Fields(p.Diagnoses[0].Evidence[0]) // hook ID of ARN waits until TIME
				_, err := sdk.NewFromConfig(w.Config()).ContinueServiceDeployment(w.Context(),
					&sdk.ContinueServiceDeploymentInput{HookId: &words[1], ServiceDeploymentArn: &words[3]})
				w.must(err)
			}
		}))
		w.wantWrites("UpdateService", "ContinueServiceDeployment")
	})
}

func TestATrafficShiftIsFollowedWithoutItsStages(t *testing.T) {
	inWorld(t, func(w *world) {
		w.running(web())
		w.Inject(awssim.Fault{Action: "ListServiceDeployments", Kind: awssim.AccessDenied})
		w.apply(web(second, shifting(blueGreen)))
		if w.shown["stages-unreadable"].IsZero() || !w.web().Steady {
			w.Errorf("showed %v, and left %+v", w.shown, w.web())
		}
	})
}
