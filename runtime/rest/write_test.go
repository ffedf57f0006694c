package rest

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/facetgen/facet/internal/testkit/assert"
	"github.com/facetgen/facet/internal/testkit/foldertest"
	"github.com/facetgen/facet/runtime/internal/ability"
	"github.com/facetgen/facet/runtime/lifecycle"
	"github.com/facetgen/facet/runtime/resource"
)

func TestAnUpdateLosesNothing(t *testing.T) {
	for _, c := range []struct {
		name, stored, change, sent string
		edit                       func(*Operation)
	}{
		{name: "live values go back", stored: `{"id":"1","title":"a","body":"","extra":1}`, change: `{"title":"b"}`, sent: `{"body":"","title":"b"}`},
		{name: "a secret that is shown goes back", stored: `{"password":"plain"}`, change: `{"title":"b"}`, sent: `{"password":"plain","title":"b"}`},
		{name: "a mask does not", stored: `{"password":"ab***yz","body":"********"}`, change: `{"title":"b"}`, sent: `{"title":"b"}`},
		{name: "stars in prose do", stored: `{"body":"a ***bold*** b"}`, change: `{"title":"****"}`, sent: `{"body":"a ***bold*** b","title":"****"}`},
		{name: "nor does a nested mask", stored: `{"labels":{"a":"1","k":"[REDACTED]"}}`, change: `{"title":"b"}`, sent: `{"labels":{"a":"1"},"title":"b"}`},
		{
			name: "nested members that the schema lacks stay", stored: `{"style":{"font_size":"1","bold":true,"id":4}}`, change: `{"style":{"fontSize":"2"}}`,
			sent: `{"style":{"bold":true,"font_size":"2"}}`, edit: func(op *Operation) { op.Omit = []string{"style.id"} },
		},
		{name: "a map's key goes", stored: `{"labels":{"a":"1","b":"2"}}`, change: `{"labels":{"a":"1"}}`, sent: `{"labels":{"a":"1"}}`},
		{
			name: "a merge patch removes with null", stored: `{"title":"a","labels":{"a":"1","b":"2"}}`, change: `{"labels":{"a":"1"}}`,
			sent: `{"labels":{"a":"1","b":null}}`, edit: func(op *Operation) { op.ContentType, op.OnlyChanges = mergePatchType, true },
		},
		{
			name: "an envelope and nulls", stored: `{}`, change: `{"title":"b"}`, sent: `{"note":{"body":null,"title":"b"}}`,
			edit: func(op *Operation) { op.Body, op.Nulls = "note", []string{"body"} },
		},
		{
			name: "a form", stored: `{"labels":{"a":"1"}}`, change: `{"title":"b&c"}`, sent: `labels%5Ba%5D=1&title=b%26c`,
			edit: func(op *Operation) { op.ContentType = formType },
		},
		{
			name: "another form of the value is left out", stored: `{"title":"a","body":"a"}`, change: `{"title":"b"}`, sent: `{"title":"b"}`,
			edit: func(op *Operation) { op.Alternatives = map[string]string{"body": "title"} },
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			binding := noteBinding()
			if c.edit != nil {
				c.edit(&binding.Update)
			}
			ctx, d := start(t, binding, "GET /b/notes/1 => 200 "+c.stored, "PUT /b/notes/1 "+c.sent+" => 204")
			live, err := d.Read(ctx, "b/1")
			foldertest.Must(t, err)
			req := lifecycle.UpdateRequest{Live: live, Spec: live.Spec}
			for name, value := range resource.MustJSON(c.change).Entries() {
				req.Spec, req.Changes = req.Spec.With(name, value), append(req.Changes, lifecycle.Change{Path: resource.PathOf(name), New: value})
			}
			_, err = d.Update(ctx, req)
			foldertest.Must(t, err)
		})
	}
}

func TestAPlanWarnsOfWhatAnUpdateCannotSendBack(t *testing.T) {
	_, d := start(t, noteBinding())
	live := d.live(parts{"book": "b", "id": "1"}, resource.MustJSON(`{"title":"a","password":"********"}`))
	for spec, warns := range map[string]bool{`{"title":"b"}`: true, `{"title":"b","password":"x"}`: false} {
		plan := &lifecycle.Plan{Live: live, Changes: []lifecycle.Change{{Path: resource.PathOf("title")}}}
		foldertest.Must(t, d.Review(plan, resource.MustJSON(spec)))
		if got := strings.Contains(strings.Join(plan.Warnings, ""), "password"); got != warns {
			t.Errorf("%s: the warnings are %q", spec, plan.Warnings)
		}
	}
}

func TestAReplacementDeletesFirstOnlyForTheName(t *testing.T) {
	_, d := start(t, noteBinding())
	live := d.live(parts{"book": "b", "id": "1"}, resource.MustJSON(`{"title":"a"}`))
	for spec, first := range map[string]bool{`{"book":"b","title":"A"}`: true, `{"book":"b","title":"z"}`: false, `{"book":"c","title":"a"}`: false} {
		plan := &lifecycle.Plan{Live: live, Changes: []lifecycle.Change{{Replace: true}}}
		if foldertest.Must(t, d.Review(plan, resource.MustJSON(spec))); plan.DeleteFirst != first {
			t.Errorf("%s: DeleteFirst is %t", spec, plan.DeleteFirst)
		}
	}
}

const (
	emptyList = "GET /b/notes => 200 []"
	post      = `POST /b/notes {"title":"a"} => `
	titled    = `{"book":"b","title":"a"}`
)

func TestACreationFindsItsID(t *testing.T) {
	for name, exchanges := range map[string][]string{
		"in the body":              {emptyList, post + `201 {"id":7}`},
		"in the Location":          {emptyList, post + "201 | Location: https://other.example/api/b/notes/7"},
		"in the list":              {emptyList, post + "201", `GET /b/notes => 200 [{"id":7,"title":"A"}]`},
		"not in a task":            {emptyList, post + `202 {"id":"task"} | Location: /tasks/3`, emptyList, `GET /b/notes => 200 [{"id":7,"title":"a"}]`},
		"although it may not list": {"GET /b/notes => 403", post + `201 {"id":7}`},
	} {
		t.Run(name, func(t *testing.T) {
			ctx, d := start(t, noteBinding(), exchanges...)
			result, err := d.Create(ctx, creation(titled))
			if foldertest.Must(t, err); result.ID != "b/7" {
				t.Errorf("the id is %q", result.ID)
			}
		})
	}
}

func TestACreationNeverTakesAnothersResource(t *testing.T) {
	for name, c := range map[string]struct {
		spec      string
		exchanges []string
	}{
		"a namesake":             {titled, []string{`GET /b/notes => 200 [{"id":1,"title":"A"}]`}},
		"a twin":                 {`{"book":"b","body":"x"}`, []string{`GET /b/notes => 200 [{"id":1,"body":"x"}]`}},
		"an old one that it got": {titled, []string{`GET /b/notes => 200 [{"id":1,"title":"z"}]`, post + `200 {"id":1}`}},
		"a conflict":             {titled, []string{emptyList, post + `409 {"message":"the title is taken"}`}},
	} {
		t.Run(name, func(t *testing.T) {
			ctx, d := start(t, noteBinding(), c.exchanges...)
			if result, err := d.Create(ctx, creation(c.spec)); !errors.Is(err, lifecycle.ErrExists) || result.ID != "" {
				t.Errorf("got %+v, %v", result, err)
			}
		})
	}
}

func TestALostCreationIsFoundByBeingNew(t *testing.T) {
	const old = `{"id":1,"body":"y"}`
	lost := []string{"GET /b/notes => 200 [" + old + "]", `POST /b/notes {"body":"x"} => 0`}
	for name, c := range map[string]struct {
		then     []string
		id, fail string
	}{
		"it landed":       {then: []string{"GET /b/notes => 200 [" + old + `,{"id":2,"body":"X"}]`, `GET /b/notes/2 => 200 {"id":2}`}, id: "b/2"},
		"it did not":      {then: []string{"GET /b/notes => 200 [" + old + "]"}},
		"two look alike":  {then: []string{`GET /b/notes => 200 [{"id":2,"body":"x"},{"id":3,"body":"x"}]`}, fail: "may exist"},
		"one is not like": {then: []string{`GET /b/notes => 200 [{"id":2,"body":"<p>x</p>"}]`}, fail: "may exist"},
	} {
		t.Run(name, func(t *testing.T) {
			ctx, d := start(t, noteBinding(), append(lost[:2:2], c.then...)...)
			req := creation(`{"book":"b","body":"x"}`)
			if _, err := d.Create(ctx, req); !errors.Is(err, ability.ErrUnanswered) || !isRetryable(err) || !d.CanFind() {
				t.Fatalf("got %v", err)
			}
			found, err := d.Find(ctx, lifecycle.FindRequest{Spec: req.Spec, Token: req.Token})
			switch {
			case c.fail != "":
				assert.ErrorContains(t, err, c.fail)
			case err != nil, c.id == "" && len(found) > 0, c.id != "" && (len(found) != 1 || found[0].ID != c.id || found[0].Token != req.Token):
				t.Errorf("found %v, %v", found, err)
			}
		})
	}
}

func TestAReplayOfADeletedResourceSpendsTheToken(t *testing.T) {
	binding := noteBinding()
	binding.IdempotencyHeader, binding.Status = "Idempotency-Key", Status{Member: "deleted", Gone: []string{"true"}}
	ctx, d := start(t, binding, emptyList, post+`201 {"id":7}`, `GET /b/notes/7 => 200 {"deleted":true}`)
	if _, err := d.Create(ctx, creation(titled)); !errors.Is(err, lifecycle.ErrTokenUsed) {
		t.Errorf("got %v", err)
	}
}

func TestAnUpdateFollowsACreation(t *testing.T) {
	created := []string{emptyList, post + `201 {"id":7}`, "GET /b/notes/7 => 404", `GET /b/notes/7 => 200 {"title":"a"}`}
	const put, spec = `PUT /b/notes/7 {"colour":"red","title":"a"} => `, `{"book":"b","title":"a","colour":"red"}`
	ctx, d := start(t, noteBinding(), append(created[:4:4], put+"204")...)
	_, err := d.Create(ctx, creation(spec))
	foldertest.Must(t, err)

	ctx, d = start(t, noteBinding(), append(created[:4:4], put+`422 {"message":"no such colour"}`)...)
	result, err := d.Create(ctx, creation(spec))
	if assert.ErrorContains(t, err, "no such colour"); result.ID != "b/7" || isRetryable(err) {
		t.Errorf("a failure must keep the id, and must not repeat the creation: %+v", result)
	}
}

func TestATaskGivesTheIDOnlyWhenItSucceeds(t *testing.T) {
	binding := noteBinding()
	binding.Task = Task{ID: "job", Path: "/jobs/{id}", Status: "state", Resource: "made", Done: []string{"done"}, Failed: []string{"failed"}}
	ctx, d := start(t, binding, emptyList, post+`202 {"job":3}`,
		`GET /jobs/3 => 200 {"state":"running"}`, `GET /jobs/3 => 200 {"state":"done","made":7}`, `GET /jobs/3 => 200 {"state":"failed","error":{"message":"no room"}}`)
	result, err := d.Create(ctx, creation(titled))
	foldertest.Must(t, err)
	pending := result.Pending
	if result, err = d.Poll(ctx, pending); err != nil || result.ID != "" || result.Pending != pending {
		t.Errorf("while it runs: %+v, %v", result, err)
	}
	if result, err = d.Poll(ctx, pending); err != nil || result.ID != "b/7" || result.Pending != "" {
		t.Errorf("when it is done: %+v, %v", result, err)
	}
	_, err = d.Poll(ctx, pending)
	assert.ErrorContains(t, err, "no room")
}

func TestAPlanIsWarnedOfATwinAndOfWrongCredentials(t *testing.T) {
	ctx, d := start(t, noteBinding(), `GET /b/notes => 200 [{"id":1,"body":"x"}]`, `GET /b/notes => 401 {}`, emptyList)
	for _, want := range []string{"twin b/1", "refuses the credentials", "[]"} {
		assert.Contains(t, fmt.Sprint(d.WarnOfCreation(ctx, creation(`{"book":"b","body":"x"}`).Spec)), want)
	}
}

func TestAResourceWithOtherKeysIsNoTwin(t *testing.T) {
	ctx, d := start(t, noteBinding(), `GET /b/notes => 200 [{"id":1,"body":"x","labels":{}}]`, `POST /b/notes {"body":"x","labels":{"a":"b"}} => 201 {"id":2}`)
	if result, err := d.Create(ctx, creation(`{"book":"b","body":"x","labels":{"a":"b"}}`)); err != nil || result.ID != "b/2" {
		t.Errorf("got %+v, %v", result, err)
	}
}

func TestAWriteOnlyLateFieldIsLeftToTheEngine(t *testing.T) {
	binding := noteBinding()
	delete(binding.Create.Members, "password")
	ctx, d := start(t, binding, emptyList, `POST /b/notes {"body":"x"} => 201 {"id":2}`)
	_, err := d.Create(ctx, creation(`{"book":"b","body":"x","password":"p"}`))
	if foldertest.Must(t, err); fmt.Sprint(d.LateFields()) != "[password]" {
		t.Errorf("the engine is to set %v", d.LateFields())
	}
}
