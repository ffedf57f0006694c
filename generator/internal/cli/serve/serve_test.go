package serve

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/facetgen/facet/generator/internal/cli"
	"github.com/facetgen/facet/internal/testkit/foldertest"
)

func TestPreviewFollowsItsSource(t *testing.T) {
	source, out := t.TempDir(), t.TempDir()
	synctest.Test(t, func(t *testing.T) {
		builds := 0
		site := &Site{Preview: cli.Preview{Dir: out, Sources: func() []string { return []string{source} }, Build: func(context.Context) error {
			builds++
			text, _ := os.ReadFile(filepath.Join(source, "text"))
			if string(text) == "wrong" {
				return errors.New("text:1: <b> is wrong")
			}
			return os.WriteFile(filepath.Join(out, "index.html"), text, 0o600)
		}}}
		save := func(name, text string) {
			foldertest.Must(t, os.WriteFile(filepath.Join(source, name), []byte(text), 0o600))
			time.Sleep(5 * time.Second)
			synctest.Wait()
		}
		expect := func(url string, status int, want string) string {
			t.Helper()
			answer := httptest.NewRecorder()
			site.ServeHTTP(answer, httptest.NewRequestWithContext(t.Context(), http.MethodGet, url, nil))
			if answer.Code != status || !strings.Contains(answer.Body.String(), want) {
				t.Errorf("%s: %d %s\nwant %d and %q", url, answer.Code, answer.Body, status, want)
			}
			return answer.Body.String()
		}
		const at = "http://127.0.0.1:8000"
		go site.Watch(t.Context(), time.Second, func() {})
		synctest.Wait()

		save("text", "one")
		first := expect(at+buildPath, http.StatusOK, "")
		expect(at+"/", http.StatusOK, "one<script>")
		expect("http://localhost/index.html", http.StatusOK, first)
		expect(at+"/a/b.html", http.StatusNotFound, `"./../_build"`)
		expect("http://example.com/", http.StatusForbidden, "loopback")

		save(".text.swp", "an editor's")
		if builds != 2 {
			t.Errorf("%d builds, want the first and one for the change", builds)
		}
		save("text", "wrong")
		expect(at+"/", http.StatusInternalServerError, "text:1: &lt;b&gt; is wrong")
		save("text", "mended")
		if page := expect(at+"/", http.StatusOK, "mended"); strings.Contains(page, first) {
			t.Error("the build's id has not changed")
		}
	})
}
