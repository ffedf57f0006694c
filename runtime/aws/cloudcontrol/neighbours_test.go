package cloudcontrol_test

import (
	"errors"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/facetgen/facet/internal/testkit/assert"
	"github.com/facetgen/facet/runtime/aws/awssim"
	"github.com/facetgen/facet/runtime/aws/cloudcontrol"
	"github.com/facetgen/facet/runtime/internal/engine"
	"github.com/facetgen/facet/runtime/lifecycle"
	"github.com/facetgen/facet/runtime/resource"
)

func TestABrokenNeighbourIsPassedOver(t *testing.T) {
	for code, status := range map[string]int{
		"ServiceInternalErrorException": http.StatusBadGateway, "HandlerInternalFailureException": http.StatusBadGateway,
		"GeneralServiceException": http.StatusBadRequest,
	} {
		w := newWorld(t, queue, queueBinding)
		broken := w.run(engine.Request{Owner: "other", Spec: resource.MustJSON(`{"queueName": "broken"}`)}).State.ID
		w.restart()
		w.rewrite = func(action, body string) (int, string) {
			if action == "GetResource" && strings.Contains(body, broken) {
				return status, fmt.Sprintf(`{"__type": %q}`, code)
			}
			return http.StatusOK, body
		}
		out := w.apply(`{}`)
		assert.Equal(t, code+": queues", len(w.Resources(queueType)), 2)
		assert.Equal(t, code+": warned", strings.Contains(fmt.Sprint(out.Warnings), broken), true)
	}
}

func TestOneFaultDoesNotHideTheOwnersResource(t *testing.T) {
	w := newWorld(t, queue, queueBinding)
	id := w.apply(`{}`).State.ID
	w.restart()
	w.Inject(awssim.Fault{Action: "GetResource", Kind: awssim.ServerError, Times: 1})
	assert.Equal(t, "id", w.apply(`{"delaySeconds": 1}`).State.ID, id)
	assert.Equal(t, "queues", len(w.Resources(queueType)), 1)
}

func TestAConflictingTokenLeadsToTheFirstRequest(t *testing.T) {
	w := newWorld(t, queue, queueBinding)
	driver := cloudcontrol.New(w.Config(), queue, queueBinding)
	create := func(spec string) lifecycle.Result {
		result, err := driver.Create(t.Context(), lifecycle.CreateRequest{Spec: resource.MustJSON(spec), Token: "token"})
		assert.Equal(t, "error", err, nil)
		return result
	}
	first := create(`{}`)
	assert.Equal(t, "while it is under way", create(`{"delaySeconds": 1}`).Pending, first.Pending)
	w.clock.Advance(time.Minute)
	assert.Equal(t, "once it has ended", create(`{"delaySeconds": 1}`).ID, w.Resources(queueType)[0].Identifier)
	assert.Equal(t, "queues", len(w.Resources(queueType)), 1)
}

func TestAConflictThatNamesNoRequestMakesNothing(t *testing.T) {
	w := newWorld(t, queue, queueBinding)
	w.Inject(awssim.Fault{Action: "CreateResource", Kind: awssim.Refuse, Code: "ClientTokenConflictException", Message: "used", Times: 1})
	_, err := w.try("me", `{}`)
	assert.Equal(t, "explained", strings.Contains(fmt.Sprint(err), "an earlier request may have made"), true)
	assert.Equal(t, "creations", w.Count("CreateResource"), 1)
}

func TestACreationWhoseAnswerIsCutShortIsRepeated(t *testing.T) {
	unsearchable(t, func(t *testing.T, w *world) {
		w.Inject(awssim.Fault{Action: "CreateResource", Kind: awssim.CutShort, Times: 1})
		assert.Equal(t, "id", w.apply(`{}`).State.ID, w.Resources(queueType)[0].Identifier)
		assert.Equal(t, "queues", len(w.Resources(queueType)), 1)
	})
}

func TestOnlyTheTypesOwnARNTellsAPlace(t *testing.T) {
	w := newWorld(t, user, userBinding)
	for id, refused := range map[string]bool{
		"arn:aws:db:eu-west-3:123456789012:database/a|1": true, "arn:aws:db:us-east-1:123456789012:database/a|1": false,
		"arn:aws:iam::999999999999:role/a|1": false,
	} {
		_, err := w.engine.Run(t.Context(), engine.Request{Op: engine.OpDelete, ID: id})
		_, elsewhere := errors.AsType[*lifecycle.PlaceError](err)
		assert.Equal(t, id, elsewhere, refused)
	}
}
