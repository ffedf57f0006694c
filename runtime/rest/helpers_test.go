package rest

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/facetgen/facet/runtime/lifecycle"
	"github.com/facetgen/facet/runtime/resource"
	"github.com/facetgen/facet/runtime/wait"
)

var (
	text = resource.Type{Kind: resource.TypeString}
	note = &resource.Descriptor{
		Name: "notes.Note", Kind: "Note",
		Spec: &resource.Object{Fields: []*resource.Field{
			{Name: "book", Type: text, Required: true, Immutable: true},
			{Name: "title", Type: text},
			{Name: "body", Type: text},
			{Name: "colour", Type: text},
			{Name: "password", Type: text, Sensitive: true, WriteOnly: true},
			{Name: "labels", Type: resource.Type{Kind: resource.TypeMap, Items: &text}},
			{Name: "style", Type: resource.Type{Kind: resource.TypeObject, Object: &resource.Object{Fields: []*resource.Field{{Name: "fontSize", Type: text}}}}},
		}},
		Outputs: &resource.Object{Fields: []*resource.Field{{Name: "id", Type: text}}},
	}
)

func same(names string) map[string]string {
	members := map[string]string{}
	for name := range strings.FieldsSeq(names) {
		members[name] = name
	}
	return members
}

// noteBinding takes colour only in an update.
func noteBinding() Binding {
	return Binding{
		ID:     []string{"book", "id"},
		Create: Operation{Method: "POST", Path: "/{book}/notes", Members: same("title body password labels style")},
		Read:   Operation{Method: "GET", Path: "/{book}/notes/{id}", Members: same("id title body colour password labels style")},
		Update: Operation{Method: "PUT", Path: "/{book}/notes/{id}", Members: same("title body colour password labels style")},
		Delete: Operation{Method: "DELETE", Path: "/{book}/notes/{id}"},
		List:   Operation{Method: "GET", Path: "/{book}/notes"},
		Names:  map[string]string{"style.fontSize": "font_size"},
		Unique: []string{"title"},
	}
}

// script starts a server that expects exactly the given exchanges, each written as
// "METHOD URI BODY => STATUS BODY | Header: value". The status 0 hangs up.
func script(t *testing.T, exchanges ...string) string {
	t.Helper()
	var mu sync.Mutex
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		body, _ := io.ReadAll(r.Body)
		got := strings.TrimSpace(fmt.Sprintf("%s %s %s", r.Method, r.RequestURI, body))
		if len(exchanges) == 0 {
			t.Errorf("unexpected %s", got)
			w.WriteHeader(http.StatusTeapot)
			return
		}
		want, answer, _ := strings.Cut(exchanges[0], " => ")
		if exchanges = exchanges[1:]; got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
		answer, header, _ := strings.Cut(answer, " | ")
		if name, value, ok := strings.Cut(header, ": "); ok {
			w.Header().Set(name, value)
		}
		code, answer, _ := strings.Cut(answer, " ")
		status, _ := strconv.Atoi(code)
		if status == 0 {
			panic(http.ErrAbortHandler)
		}
		w.WriteHeader(status)
		_, _ = io.WriteString(w, answer)
	}))
	t.Cleanup(func() {
		if server.Close(); len(exchanges) > 0 {
			t.Errorf("never asked: %s", exchanges)
		}
	})
	return server.URL
}

func start(t *testing.T, binding Binding, exchanges ...string) (context.Context, *driver) {
	t.Helper()
	d, _ := New(Config{Endpoint: script(t, exchanges...), Token: "the-token"}, note, binding).(*driver)
	return wait.WithClock(t.Context(), wait.NewFakeClock(time.Unix(1e9, 0))), d
}

func creation(spec string) lifecycle.CreateRequest {
	return lifecycle.CreateRequest{Spec: resource.MustJSON(spec), Token: "token-1"}
}
