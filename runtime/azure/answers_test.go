package azure_test

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/facetgen/facet/internal/testkit/armtest"
	"github.com/facetgen/facet/internal/testkit/assert"
	"github.com/facetgen/facet/runtime/internal/engine"
	"github.com/facetgen/facet/runtime/lifecycle"
	"github.com/facetgen/facet/runtime/resource"
)

// answerWith makes the server answer each request with the method in one way.
func (w *world) answerWith(method string, status int, body string) {
	w.Intercept(func(out http.ResponseWriter, r *http.Request, next http.Handler) {
		if r.Method != method {
			next.ServeHTTP(out, r)
			return
		}
		out.WriteHeader(status)
		_, _ = io.WriteString(out, body)
	})
}

func TestAzuresSpellingsAreNoChange(t *testing.T) {
	w := newWorld(t, armtest.Immediate, widgetBinding)
	w.Put(widgets+"One", armtest.Document{
		"location": "West US", "tier": "basic", "subnet": "/subscriptions/s/resourcegroups/net", "tags": armtest.Document{"facet:owner": "me"},
	})
	want := resource.MustJSON(`{"group": "Lab", "widgetName": "One", "location": "West US", "tier": "Basic", "subnet": "/subscriptions/s/resourceGroups/Net"}`)
	w.run(engine.Request{Spec: want})
	assert.Equal(t, "writes", w.Writes(), 0)
	for field, value := range map[string]string{"location": "West US 2", "tier": "Premium", "subnet": "/subscriptions/s/resourceGroups/Net2"} {
		_, err := w.try(engine.Request{Spec: want.With(field, resource.String(value)), NoReplace: true})
		assert.ErrorContains(t, err, "a change to "+field)
	}
}

func TestOnlyAbsenceIsNotFound(t *testing.T) {
	w := newWorld(t, armtest.Immediate, widgetBinding)
	for code, gone := range map[string]bool{
		"ResourceNotFound": true, "ResourceGroupNotFound": true, "ParentResourceNotFound": true,
		"SubscriptionNotFound": false, "InvalidResourceType": false, "InvalidResourceNamespace": false, "Subscription Not Registered": false,
	} {
		w.answerWith(http.MethodGet, http.StatusNotFound, fmt.Sprintf(`{"error": {"code": %q}}`, code))
		_, err := w.engine.Get(t.Context(), widgets+"One")
		assert.Equal(t, code+" is absence", errors.Is(err, lifecycle.ErrNotFound), gone)
		_, err = w.try(engine.Request{Op: engine.OpDelete, ID: widgets + "One"})
		assert.Equal(t, code+" ends a deletion", err == nil, gone)
	}
	w.answerWith(http.MethodGet, http.StatusOK, "")
	_, err := w.engine.Get(t.Context(), widgets+"One")
	assert.ErrorContains(t, err, "holds no JSON object")
}

func TestErrorsCarryTheirCause(t *testing.T) {
	w := newWorld(t, armtest.Immediate, widgetBinding)
	for body, want := range map[string]string{
		`{"error": {"code": "Invalid", "message": "See details.", "details": [{"code": "Size", "message": "Too big."}]}}`: "Invalid: See details. (Size: Too big.)",
		`{"Code": "BadRequest", "Message": "No such plan."}`:                                                              "No such plan.",
	} {
		w.answerWith(http.MethodPut, http.StatusBadRequest, body)
		_, err := w.try(engine.Request{Spec: spec("One", 1)})
		assert.ErrorContains(t, err, want)
	}
}

func TestUnusualFinalStates(t *testing.T) {
	w := newWorld(t, armtest.Immediate, widgetBinding)
	for state, succeeds := range map[string]bool{"Completed": true, "Cancelled": false} {
		w.answerWith(http.MethodGet, http.StatusOK, fmt.Sprintf(`{"properties": {"provisioningState": %q}}`, state))
		_, err := w.try(engine.Request{Op: engine.OpWait, ID: widgets + "One"})
		_, failed := errors.AsType[*lifecycle.FailedError](err)
		assert.Equal(t, state, fmt.Sprint(err == nil, failed), fmt.Sprint(succeeds, !succeeds))
	}
}

func TestOperationThatCannotBeFollowedIsJudgedByReads(t *testing.T) {
	other := armtest.Start(t, armtest.Immediate)
	other.Intercept(func(http.ResponseWriter, *http.Request, http.Handler) { t.Error("the token went to another server") })
	for _, style := range []armtest.Style{armtest.AsyncOperation, armtest.Location} {
		for name, link := range map[string]string{"forbidden": "own", "elsewhere": other.URL + "/operations/0", "relative": "/0", "missing": ""} {
			t.Run(string(style)+" "+name, func(t *testing.T) {
				w := newWorld(t, style, widgetBinding)
				w.Intercept(func(out http.ResponseWriter, r *http.Request, next http.Handler) {
					if strings.HasPrefix(r.URL.Path, "/operations/") {
						armtest.Refuse(out, http.StatusForbidden, "AuthorizationFailed", "The client may not read operations.")
						return
					}
					answer := httptest.NewRecorder()
					next.ServeHTTP(answer, r)
					if own := answer.Header().Get(string(style)); own != "" && link != "" {
						out.Header().Set(string(style), strings.Replace(link, "own", own, 1))
					}
					out.WriteHeader(answer.Code)
					_, _ = answer.Body.WriteTo(out)
				})
				assert.Equal(t, "state", w.run(engine.Request{Spec: spec("One", 1)}).Live.Outputs.Get("state").AsString(), "Succeeded")
				w.FailNext("too big")
				_, err := w.try(engine.Request{Spec: spec("One", 2)})
				assert.ErrorContains(t, err, "provisioningState is Failed")
				w.run(engine.Request{Op: engine.OpDelete, ID: widgets + "One"})
				assert.Equal(t, "left", len(w.Resources()), 0)
			})
		}
	}
}

func TestEachFormOfRetryAfter(t *testing.T) {
	date := time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)
	for _, header := range [][2]string{{"Retry-After", "90"}, {"X-Ms-Retry-After-Ms", "90000"}, {"Retry-After", date.Add(90 * time.Second).Format(http.TimeFormat)}} {
		w := newWorld(t, armtest.Immediate, widgetBinding)
		var throttled atomic.Bool
		w.Intercept(func(out http.ResponseWriter, r *http.Request, next http.Handler) {
			if throttled.Swap(true) {
				next.ServeHTTP(out, r)
				return
			}
			out.Header().Set("Date", date.Format(http.TimeFormat))
			out.Header().Set(header[0], header[1])
			armtest.Refuse(out, http.StatusTooManyRequests, "TooManyRequests", "")
		})
		start := w.clock.Now()
		w.run(engine.Request{Spec: spec("One", 1)})
		assert.Equal(t, fmt.Sprint("pause for ", header), w.clock.Now().Sub(start), 90*time.Second)
	}
}

func TestListEndsAtALinkToItself(t *testing.T) {
	w := newWorld(t, armtest.Immediate, widgetBinding)
	var pages atomic.Int32
	w.Intercept(func(out http.ResponseWriter, r *http.Request, _ http.Handler) {
		if pages.Add(1) < 5 {
			fmt.Fprintf(out, `{"nextLink": %q}`, w.URL+r.URL.RequestURI())
		}
	})
	for _, err := range w.engine.List(t.Context(), resource.MustJSON(`{"group": "Lab"}`)) {
		t.Error(err)
	}
	assert.Equal(t, "pages", pages.Load(), 1)
}
