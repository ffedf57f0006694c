package aws

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/aws/smithy-go"
	smithyhttp "github.com/aws/smithy-go/transport/http"

	"github.com/facetgen/facet/internal/testkit/foldertest"
	"github.com/facetgen/facet/runtime/internal/ability"
	"github.com/facetgen/facet/runtime/lifecycle"
	"github.com/facetgen/facet/runtime/resource"
	"github.com/facetgen/facet/runtime/wait"
)

type box struct{ Shelf, Name, Status string }

// store records each call as "Name sent", and answers with its box and its error.
type store struct {
	calls []string
	box   *box
	err   error
}

func (s *store) op(name string) *Operation[*store, box] {
	run := func(_ context.Context, _ Call[*store, box], sent resource.Value, args Args) (Reply[box], error) {
		call := name
		if text, _ := sent.MarshalJSON(); sent.IsSet() {
			call += " " + string(text)
		}
		if name == "Tag" {
			call += fmt.Sprint(" ", *args.Get("name"), args.Tags)
		}
		if s.calls = append(s.calls, call); s.box == nil {
			return Reply[box]{}, s.err
		}
		return Reply[box]{Items: []box{*s.box}}, s.err
	}
	return &Operation[*store, box]{name: name, run: run, place: placeFinder[struct{}, *store]}
}

func (s *store) driver() lifecycle.Driver {
	fields := []*resource.Field{
		{Name: "shelf", Default: resource.String("main")}, {Name: "name"}, {Name: "min"}, {Name: "max"}, {Name: "mode"}, {Name: "hooked"},
		{Name: "items", Type: resource.Type{Kind: resource.TypeList}}, {Name: "force", Control: true}, {Name: "tags"},
	}
	return NewDriver(s, Binding[*store, box]{
		Descriptor: &resource.Descriptor{Spec: &resource.Object{Fields: fields}},
		ID:         []string{"shelf", "name"},
		Inspect:    func(b *box) Facts { return Facts{ID: []string{b.Shelf, b.Name}, Status: b.Status} },
		Create:     s.op("Create"), Read: s.op("Read"), Delete: s.op("Delete"),
		Updates: []Update[*store, box]{
			{Operation: s.op("Resize"), Fields: []string{"min", "max", "force"}, Together: [][]string{{"min", "max"}}},
			{Operation: s.op("Fill"), Fields: []string{"items", "mode"}, Always: []string{"mode"}},
		},
		Tags:     Tagging[*store, box]{Field: "tags", Add: s.op("Tag"), Remove: s.op("Untag"), AfterCreate: true},
		Statuses: Statuses{Ready: []string{"ready"}, Failed: []string{"broken"}, Deleting: []string{"going"}, Gone: []string{"gone"}},
		NotFound: []string{"NoSuchBox"},
		Retry:    []RetryRule{{Code: "Invalid", Message: "not yet", On: []string{"create"}}},
	})
}

func TestUpdateSendsOnlyWhatItMust(t *testing.T) {
	spec := resource.MustJSON(`{"min": 1, "max": 2, "mode": "m", "force": true}`)
	for changed, want := range map[string][]string{
		"min":    {`Resize {"force":true,"max":2,"min":1}`},
		"items":  {`Fill {"items":[],"mode":"m"}`},
		"hooked": {`Resize {"force":true}`},
		"tags":   nil,
	} {
		var s store
		_, err := s.driver().Update(t.Context(), lifecycle.UpdateRequest{
			Live: &lifecycle.Live{ID: "main/a"}, Spec: spec, Changes: []lifecycle.Change{{Path: resource.PathOf(changed)}},
		})
		if err != nil || !slices.Equal(s.calls, want) {
			t.Errorf("a change to %s sends %q (%v), want %q", changed, s.calls, err, want)
		}
	}
}

func TestCreate(t *testing.T) {
	request := lifecycle.CreateRequest{Spec: resource.MustJSON(`{"name": "a/b", "tags": {"k": "v"}}`)}
	s := store{box: &box{Shelf: "arn:aws:shop:::shelf/top", Name: "a/b"}}
	if result, err := s.driver().Create(t.Context(), request); err != nil || result.ID != "top/a/b" || s.calls[2] != "Tag a/bmap[k:v]" {
		t.Errorf("got %+v, %v after %q", result, err, s.calls)
	}
	s.err = errors.New("it failed late")
	if result, err := s.driver().Create(t.Context(), request); err == nil || result.ID != "top/a/b" {
		t.Errorf("a failure with a response gives %+v, %v", result, err)
	}
	s.box = nil
	if result, err := s.driver().Create(t.Context(), request); err == nil || result.ID != "" {
		t.Errorf("a failure without a response gives %+v, %v", result, err)
	}
	if namer, _ := ability.As[lifecycle.Namer](s.driver()); namer.Name(request.Spec) != "main/a/b" || namer.Name(resource.Value{}) != "" {
		t.Error("the name must take a field's default, and be empty without a part")
	}
}

func TestReadRefusesAnIncompleteID(t *testing.T) {
	for _, id := range []string{"", "main", "main/", "/a"} {
		s := store{box: &box{}}
		if _, err := s.driver().Read(t.Context(), id); err == nil || errors.Is(err, lifecycle.ErrNotFound) || s.calls != nil {
			t.Errorf("%q gives %v after %q", id, err, s.calls)
		}
	}
}

func TestReadReturnsOnlyTheIDThatWasAskedFor(t *testing.T) {
	const group = "arn:aws:logs:us-east-1:123456789012:log-group:"
	for _, c := range []struct{ asked, answered, want string }{
		{"/shop/we", "/shop/web", ""},
		{"/shop", "/shop/web /shop/api", ""},
		{"/shop/we", group + "/shop/web", ""},
		{"web", "api cart", ""},
		{"web", "api", ""},
		{"/shop/web", "/shop/WEB /shop/web2 /shop/web", "/shop/web"},
		{"/shop/web", group + "/shop/web2:* " + group + "/shop/web:*", group + "/shop/web:*"},
		{group + "/shop/web", "/shop/web2 /shop/web", "/shop/web"},
		{"Orders", "orders", "orders"},
		{"web", "web:3", "web:3"},
		{"alias/shop", "1234abcd", "1234abcd"},
	} {
		d := new(store).driver().(*driver[*store, box])
		d.binding.Read.run = func(context.Context, Call[*store, box], resource.Value, Args) (reply Reply[box], _ error) {
			for name := range strings.FieldsSeq(c.answered) {
				reply.Items = append(reply.Items, box{Shelf: "arn:aws:shop:::shelf/main", Name: name})
			}
			return reply, nil
		}
		live, err := d.Read(t.Context(), "main/"+c.asked)
		if c.want == "" && !errors.Is(err, lifecycle.ErrNotFound) || c.want != "" && (err != nil || live.ID != "main/"+c.want) {
			t.Errorf("%s among %s gives %+v, %v", c.asked, c.answered, live, err)
		}
	}
}

func TestStatus(t *testing.T) {
	for value, want := range map[string]struct {
		status  lifecycle.Status
		verdict wait.Verdict
	}{
		"ready": {lifecycle.Active, wait.Done}, "broken": {lifecycle.Active, wait.Failed}, "new": {lifecycle.Busy, wait.Pending},
		"going": {lifecycle.Deleting, wait.Pending}, "gone": {lifecycle.Deleted, wait.Pending},
	} {
		driver := (&store{box: &box{"main", "a", value}}).driver()
		live, err := driver.Read(t.Context(), "main/a")
		foldertest.Must(t, err)
		waiter, _ := ability.As[lifecycle.Waiter](driver)
		if seen, err := waiter.Observe(t.Context(), lifecycle.WaitRequest{Live: live}); err != nil || live.Status != want.status || seen.Verdict != want.verdict {
			t.Errorf("%s is %q and %s (%v)", value, live.Status, seen.Verdict, err)
		}
	}
}

func TestErrorsAreSorted(t *testing.T) {
	const never = -1
	api := func(code, message string) error { return &smithy.GenericAPIError{Code: code, Message: message} }
	unsent := &smithyhttp.RequestSendError{Err: &net.OpError{Op: "dial", Err: errors.New("connection refused")}}
	for _, c := range []struct {
		phase    string
		err      error
		sentinel error
		retry    time.Duration
	}{
		{"read", api("NoSuchBox", ""), lifecycle.ErrNotFound, never},
		{"create", api("NoSuchBox", ""), nil, never},
		{"create", api("BoxAlreadyExistsException", ""), lifecycle.ErrExists, never},
		{"create", api("InvalidBox.Duplicate", ""), lifecycle.ErrExists, never},
		{"create", api("DuplicateTagKeys", ""), nil, never},
		{"create", api("IdempotentParameterMismatch", ""), lifecycle.ErrTokenUsed, never},
		{"create", api("Invalid", "the role is not yet there"), nil, propagationTime},
		{"create", api("Invalid", "no"), nil, never},
		{"read", api("Invalid", "not yet"), nil, never},
		{"read", api("ThrottlingException", ""), nil, 0},
		{"read", &smithyhttp.ResponseError{Response: &smithyhttp.Response{Response: &http.Response{StatusCode: http.StatusServiceUnavailable}}, Err: api("Down", "")}, nil, 5 * time.Minute},
		{"read", unsent, nil, 30 * time.Second},
		{"read", fmt.Errorf("get identity: get credentials: %w", unsent), nil, never},
		{"read", &smithy.CanceledError{Err: context.Canceled}, nil, never},
	} {
		driver := (&store{err: c.err}).driver()
		_, err := driver.Read(t.Context(), "main/a")
		if c.phase == "create" {
			_, err = driver.Create(t.Context(), lifecycle.CreateRequest{})
		}
		// The engine passes each error through Classify once more.
		classifier, _ := ability.As[ability.Classifier](driver)
		err = classifier.Classify(err)
		retry := time.Duration(never)
		if marked, ok := errors.AsType[*lifecycle.RetryableError](err); ok {
			retry = marked.For
		}
		for _, sentinel := range []error{lifecycle.ErrNotFound, lifecycle.ErrExists, lifecycle.ErrTokenUsed} {
			if errors.Is(err, sentinel) != errors.Is(c.sentinel, sentinel) || retry != c.retry || !errors.Is(err, c.err) {
				t.Errorf("%s: %v: is %v: %t, retried for %v", c.phase, c.err, sentinel, errors.Is(err, sentinel), retry)
			}
		}
	}
}

func TestAnyPartOfAnIDMayHoldASlash(t *testing.T) {
	d := new(store).driver().(*driver[*store, box])
	for _, shelf := range []string{"a/b", "a%2Fb", "a%25/", "%", "%2/"} {
		want := []string{shelf, "c/%2F"}
		if got, err := d.splitID(joinID(want)); err != nil || !slices.Equal(got, want) {
			t.Errorf("%q became %q (%v)", want, got, err)
		}
	}
}

func TestAReplacementDeletesFirstOnlyIfItNeedsTheUniqueValues(t *testing.T) {
	for spec, want := range map[string]bool{`{"name": "a"}`: true, `{"name": "a", "shelf": "top"}`: true, `{"name": "b"}`: false, `{"name": "a", "shelf": "low"}`: false} {
		plan := lifecycle.Plan{Live: &lifecycle.Live{Spec: resource.MustJSON(`{"name": "a", "shelf": "top"}`)}}
		if err := (uniqueFields{"name", "shelf"}).Review(&plan, resource.MustJSON(spec)); err != nil || plan.DeleteFirst != want {
			t.Errorf("%s: deletes first: %t (%v)", spec, plan.DeleteFirst, err)
		}
	}
}
