package restconfig

import (
	"encoding/pem"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"

	"github.com/facetgen/facet/internal/testkit/foldertest"
	"github.com/facetgen/facet/runtime/lifecycle"
	"github.com/facetgen/facet/runtime/resource"
	"github.com/facetgen/facet/runtime/rest"
)

func dial(t *testing.T, settings string, opts lifecycle.ConnectOptions) (rest.Config, error) {
	conn, err := Provider{Name: "my-api"}.Dial(t.Context(), resource.MustJSON(settings), opts)
	if err != nil {
		return rest.Config{}, err
	}
	cfg, _ := conn.Config.(rest.Config)
	return cfg, nil
}

func TestSettingsAndTheEnvironment(t *testing.T) {
	t.Setenv("MY_API_ENDPOINT", "https://own")
	t.Setenv("MY_API_TOKEN", "own")
	t.Setenv("MY_API_HEADERS", `{"x-team": "own"}`)
	tenant, trusted := lifecycle.ConnectOptions{NoAmbient: true, NoEndpoint: true}, lifecycle.ConnectOptions{NoAmbient: true}
	for _, c := range []struct {
		settings string
		opts     lifecycle.ConnectOptions
		want     string // empty if it is forbidden
	}{
		{`{}`, lifecycle.ConnectOptions{}, "https://own own  map[X-Team:own]"},
		{`{"username": "u", "headers": {"X-TEAM": "a"}}`, lifecycle.ConnectOptions{}, "https://own  u map[X-Team:a]"},
		{`{"token": "theirs\n"}`, tenant, "https://own theirs  map[]"},
		{`{"endpoint": "https://theirs"}`, trusted, "https://theirs   map[]"},
		{`{}`, tenant, ""},
		{`{"endpoint": "https://theirs", "token": "t"}`, tenant, ""},
		{`{"endpoint": "https://theirs", "caFile": "ca.pem"}`, trusted, ""},
	} {
		cfg, err := dial(t, c.settings, c.opts)
		got := fmt.Sprintf("%s %s %s %v", cfg.Endpoint, cfg.Token, cfg.Username, cfg.Headers)
		if c.want == "" && !errors.Is(err, lifecycle.ErrForbidden) || c.want != "" && (err != nil || got != c.want) {
			t.Errorf("%s with %+v: got %q, %v", c.settings, c.opts, got, err)
		}
	}
}

func TestCAFileIsTrusted(t *testing.T) {
	server := httptest.NewTLSServer(http.NotFoundHandler())
	defer server.Close()
	file := filepath.Join(t.TempDir(), "ca.pem")
	foldertest.Must(t, os.WriteFile(file, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}), 0o600))
	cfg, err := dial(t, fmt.Sprintf(`{"endpoint": %q, "caFile": %q}`, server.URL, file), lifecycle.ConnectOptions{})
	foldertest.Must(t, err)
	resp, err := (&http.Client{Transport: cfg.Transport}).Get(server.URL)
	foldertest.Must(t, err)
	resp.Body.Close()
}
