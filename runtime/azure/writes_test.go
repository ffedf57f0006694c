package azure_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/facetgen/facet/internal/testkit/armtest"
	"github.com/facetgen/facet/internal/testkit/assert"
	"github.com/facetgen/facet/internal/testkit/foldertest"
	"github.com/facetgen/facet/runtime/azure"
	"github.com/facetgen/facet/runtime/azure/azureconfig"
	"github.com/facetgen/facet/runtime/internal/ability"
	"github.com/facetgen/facet/runtime/internal/engine"
	"github.com/facetgen/facet/runtime/lifecycle"
	"github.com/facetgen/facet/runtime/resource"
)

type transport func(*http.Request) (*http.Response, error)

func (do transport) Do(r *http.Request) (*http.Response, error) { return do(r) }

func answer(r *http.Request, header http.Header, body io.Reader) (*http.Response, error) {
	return &http.Response{StatusCode: http.StatusOK, Request: r, Header: header, Body: io.NopCloser(body)}, nil
}

// driverOn returns a driver whose requests never leave the process.
func driverOn(t *testing.T, do transport) lifecycle.Driver {
	settings := resource.MustJSON(`{"subscriptionId": "sub", "accessToken": "test", "endpoint": "http://127.0.0.1"}`)
	conn, err := azureconfig.Dial(t.Context(), settings, lifecycle.ConnectOptions{NoAmbient: true})
	foldertest.Must(t, err)
	cfg := conn.Config.(azure.Config)
	cfg.Options.Transport = do
	return azure.New(cfg, widget, widgetBinding)
}

func TestAnUpdateSendsTheEntityTagWhereverItCame(t *testing.T) {
	for name, tc := range map[string]struct{ header, body, sent string }{
		"etag":   {body: `{"etag": "\"1\""}`, sent: `{"properties":{"size":2}}`},
		"eTag":   {body: `{"eTag": "\"1\""}`, sent: `{"eTag":"\"1\"","properties":{"size":2}}`},
		"header": {header: `"1"`, body: `{}`, sent: `{"properties":{"size":2}}`},
	} {
		var condition, sent string
		driver := driverOn(t, func(r *http.Request) (*http.Response, error) {
			if r.Method == http.MethodPut {
				body, _ := io.ReadAll(r.Body)
				condition, sent = r.Header.Get("If-Match"), string(body)
			}
			return answer(r, http.Header{"Etag": {tc.header}}, strings.NewReader(tc.body))
		})
		live, err := driver.Read(t.Context(), widgets+"One")
		assert.Equal(t, "the read's error", err, nil)
		_, err = driver.Update(t.Context(), lifecycle.UpdateRequest{Live: live, Spec: spec("One", 2)})
		assert.Equal(t, name, fmt.Sprint(condition, sent, err), fmt.Sprint(`"1"`, tc.sent, nil))
	}
}

// stalled is a body that ends only with its request.
type stalled struct{ request context.Context }

func (s stalled) Read([]byte) (int, error) {
	<-s.request.Done()
	return 0, s.request.Err()
}

func TestARequestWithoutAWholeAnswerIsWorthRepeating(t *testing.T) {
	for name, tc := range map[string]struct {
		do    transport
		takes time.Duration
	}{
		"silence": {func(r *http.Request) (*http.Response, error) {
			_, err := stalled{r.Context()}.Read(nil)
			return nil, err
		}, 30 * time.Second},
		"a body that stalls": {func(r *http.Request) (*http.Response, error) { return answer(r, http.Header{}, stalled{r.Context()}) }, 30 * time.Second},
		"half a body": {func(r *http.Request) (*http.Response, error) {
			return answer(r, http.Header{}, strings.NewReader(`{"id": "`))
		}, 0},
		"a reset": {func(*http.Request) (*http.Response, error) { return nil, io.ErrUnexpectedEOF }, 0},
	} {
		synctest.Test(t, func(t *testing.T) {
			driver, start := driverOn(t, tc.do), time.Now()
			_, err := driver.Read(t.Context(), widgets+"One")
			err = driver.(ability.Classifier).Classify(err)
			_, passing := errors.AsType[*lifecycle.RetryableError](err)
			if !passing || !errors.Is(err, ability.ErrUnanswered) || errors.Is(err, context.DeadlineExceeded) || time.Since(start) != tc.takes {
				t.Errorf("%s: got %#v after %s", name, err, time.Since(start))
			}
		})
	}
}

func TestAnIDOfAnotherSubscriptionIsRefused(t *testing.T) {
	w := newWorld(t, armtest.Immediate, widgetBinding)
	other := strings.Replace(widgets, "/sub/", "/other/", 1) + "One"
	w.Put(other, armtest.Document{})
	_, err := w.try(engine.Request{Op: engine.OpDelete, ID: other})
	_, refused := errors.AsType[*lifecycle.PlaceError](err)
	assert.Equal(t, "refused, and writes", fmt.Sprint(refused, w.Writes()), "true 0")
}
