package rest

import (
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/facetgen/facet/internal/testkit/assert"
	"github.com/facetgen/facet/internal/testkit/foldertest"
	"github.com/facetgen/facet/runtime/internal/ability"
	"github.com/facetgen/facet/runtime/lifecycle"
	"github.com/facetgen/facet/runtime/resource"
)

func TestAListGoesToItsEnd(t *testing.T) {
	const first, one, two = "GET /b/notes => 200 ", `[{"id":1}]`, `[{"id":2}]`
	for name, c := range map[string]struct {
		paging    Paging
		exchanges []string
	}{
		"a link to another host": {Paging{}, []string{first + one + ` | Link: <https://other.example/x?p=2>; rel="next"`, "GET /b/notes?p=2 => 200 " + two}},
		"pages from 1":           {Paging{Page: "p"}, []string{first + one, "GET /b/notes?p=1 => 200 " + one, "GET /b/notes?p=2 => 200 " + two, "GET /b/notes?p=3 => 404"}},
		"pages from 0":           {Paging{Page: "p"}, []string{first + one, "GET /b/notes?p=1 => 200 " + two, "GET /b/notes?p=2 => 200 []"}},
		"an offset":              {Paging{Offset: "o"}, []string{first + `{"results":` + one + "}", "GET /b/notes?o=1 => 200 " + two + " | X-Total-Count: 2"}},
		"paging that is ignored": {Paging{Offset: "o"}, []string{first + `[{"id":1},{"id":2}]`, `GET /b/notes?o=2 => 200 [{"id":1},{"id":2}]`}},
		"a cursor":               {Paging{Cursor: "c", Next: "next"}, []string{first + `{"data":` + one + `,"next":"a b"}`, `GET /b/notes?c=a+b => 200 {"data":` + two + "}"}},
		"the last id":            {Paging{Cursor: "c"}, []string{first + one, "GET /b/notes?c=1 => 200 " + two, "GET /b/notes?c=2 => 200 []"}},
	} {
		t.Run(name, func(t *testing.T) {
			binding := noteBinding()
			binding.Paging = c.paging
			ctx, d := start(t, binding, c.exchanges...)
			var ids []string
			for live, err := range (lister{d}).List(ctx, resource.MustJSON(`{"book":"b"}`)) {
				foldertest.Must(t, err)
				ids = append(ids, live.ID)
			}
			if fmt.Sprint(ids) != "[b/1 b/2]" {
				t.Errorf("listed %v", ids)
			}
		})
	}
}

func serve(t *testing.T, cfg Config, binding Binding, handler http.HandlerFunc) lifecycle.Driver {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	cfg.Endpoint = server.URL + cfg.Endpoint
	return New(cfg, note, binding)
}

func TestAnswersAndListsAreBounded(t *testing.T) {
	_, err := serve(t, Config{}, noteBinding(), func(w http.ResponseWriter, _ *http.Request) {
		_, _ = w.Write(make([]byte, maxAnswerSize+1))
	}).Read(t.Context(), "b/1")
	assert.ErrorContains(t, err, "larger than")

	binding := noteBinding()
	binding.Read.Path = ""
	_, err = serve(t, Config{}, binding, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Link", "<?again>; rel=next")
		_, _ = io.WriteString(w, "[]")
	}).Read(t.Context(), "b/1")
	if assert.ErrorContains(t, err, "more than 1000 pages"); errors.Is(err, lifecycle.ErrNotFound) {
		t.Error("a list that was cut short passed for an absence")
	}
}

func TestErrors(t *testing.T) {
	for answer, c := range map[string]struct {
		message                 string
		absent, retried, landed bool
		after                   time.Duration
	}{
		`404 {"message":"no such note"}`: {message: "404 Not Found: no such note", absent: true},
		`200 null`:                       {absent: true},
		`422 {"detail":[{"loc":["body","title"],"msg":"too long","input":"private"}]}`: {message: "Entity: body.title: too long"},
		`400 {"title":["is taken"]}`:                   {message: "is taken"},
		`400 {"colour":["is unknown"]}`:                {message: "colour: is unknown"},
		"401 bad the-token\x1b[2J":                     {message: "bad (secret) [2J (check the settings"},
		`429 | Retry-After: 7`:                         {retried: true, after: 7 * time.Second},
		`403 | Retry-After: 7`:                         {retried: true, after: 7 * time.Second},
		`502 <html><title>No upstream</title>`:         {message: "No upstream", retried: true, landed: true},
		`301 | Location: /b/notes/2`:                   {message: "does not follow"},
		`302 | Location: http://127.0.0.1:1/b/notes/1`: {message: "does not follow"},
		`200 <html>`:                                   {message: "no JSON", retried: true},
		`0`:                                            {retried: true, landed: true},
	} {
		t.Run(answer, func(t *testing.T) {
			ctx, d := start(t, noteBinding(), "GET /b/notes/1 => "+answer)
			_, err := d.Read(ctx, "b/1")
			assert.ErrorContains(t, err, c.message)
			passing, retried := errors.AsType[*lifecycle.RetryableError](err)
			if errors.Is(err, lifecycle.ErrNotFound) != c.absent || retried != c.retried || errors.Is(err, ability.ErrUnanswered) != c.landed ||
				retried && passing.After != c.after || strings.Contains(err.Error(), "private") {
				t.Errorf("%#v is sorted wrongly", err)
			}
		})
	}
}

func TestAnErrorHidesTheSpecsSecrets(t *testing.T) {
	ctx, d := start(t, noteBinding(), emptyList, `POST /b/notes {"password":"hunter22"} => 400 hunter22 is weak`)
	_, err := d.Create(ctx, creation(`{"book":"b","password":"hunter22"}`))
	assert.ErrorContains(t, err, "(secret) is weak")
}

func TestARedirectForASlashKeepsTheMethod(t *testing.T) {
	ctx, d := start(t, noteBinding(), emptyList, post+"301 | Location: /b/notes/", `POST /b/notes/ {"title":"a"} => 201 {"id":7}`)
	_, err := d.Create(ctx, creation(titled))
	foldertest.Must(t, err)
}

func TestCredentialsAndTheBasePath(t *testing.T) {
	for _, c := range []struct {
		cfg    Config
		server Server
		want   string
	}{
		{Config{Token: "t"}, Server{BasePath: "/api"}, "/api/b/notes/1 Bearer t"},
		{Config{Token: "token t", Endpoint: "/git/api/"}, Server{BasePath: "/api", TokenPrefix: "token "}, "/git/api/b/notes/1 token t"},
		{Config{Token: "t", Username: "u", Password: "p"}, Server{TokenHeader: "X-Key"}, "/b/notes/1 Basic dTpw t"},
		{Config{Token: "t&", Headers: map[string]string{"x-key": "h"}}, Server{TokenQuery: "key"}, "/b/notes/1?key=t%26 h"},
	} {
		binding := noteBinding()
		binding.Server = c.server
		_, err := serve(t, c.cfg, binding, func(w http.ResponseWriter, r *http.Request) {
			if got := strings.Join(strings.Fields(r.RequestURI+" "+r.Header.Get("Authorization")+" "+r.Header.Get("X-Key")), " "); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
			_, _ = io.WriteString(w, "{}")
		}).Read(t.Context(), "b/1")
		foldertest.Must(t, err)
	}
}

func TestAnUnknownCertificateIsRefused(t *testing.T) {
	server := httptest.NewUnstartedServer(http.NotFoundHandler())
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	defer server.Close()
	binding := noteBinding()
	binding.Server.TokenQuery = "key"
	_, err := New(Config{Endpoint: server.URL, Token: "the-token"}, note, binding).Read(t.Context(), "b/1")
	if assert.ErrorContains(t, err, "caFile"); isRetryable(err) || strings.Contains(err.Error(), "the-token") {
		t.Errorf("got %v", err)
	}
}

func TestAnyValueStaysOneSegmentOfItsPath(t *testing.T) {
	d, _ := New(Config{}, note, noteBinding()).(*driver)
	part := rapid.StringOfN(rapid.RuneFrom([]rune(`a/%2F.?#{} \é`)), 1, 6, -1)
	rapid.Check(t, func(t *rapid.T) {
		given := parts{"book": part.Draw(t, "book"), "id": part.Draw(t, "id")}
		parsed, err := d.parseID(d.idOf(given))
		if err != nil || fmt.Sprint(parsed) != fmt.Sprint(given) {
			t.Fatalf("%q came back as %q, %v", given, parsed, err)
		}
		path, err := given.expand("/{book}/notes/{id}")
		if err != nil {
			return
		}
		address, err := url.Parse("http://host" + path)
		if err != nil || strings.Count(address.RequestURI(), "/") != 3 || address.Path != "/"+given["book"]+"/notes/"+given["id"] || strings.Contains(address.Path+"/", "/../") {
			t.Fatalf("%q gives %s, %v", given, path, err)
		}
	})
}
