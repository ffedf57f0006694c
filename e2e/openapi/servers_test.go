// Package openapi_test manages real servers with what Facet makes of their own descriptions.
package openapi_test

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/facetgen/facet/e2e/internal/harness"
	"github.com/facetgen/facet/runtime/resource"
)

// server is a real server on loopback, which lives as long as its test.
type server struct {
	url, basePath string
	// authorization is the header of the test's own requests, and env gives Facet the same access.
	authorization string
	token         string
	env           []string
	// isSerial is for a server that refuses a write while it makes another.
	isSerial bool
	// settle waits for a write that the server finishes later. It may be nil.
	settle func(*testing.T)
}

// call makes a request beside Facet, and returns the answer's status and body.
func (s *server) call(t *testing.T, method, path, body string) (int, resource.Value) {
	t.Helper()
	req, err := http.NewRequestWithContext(t.Context(), method, s.url+s.basePath+path, strings.NewReader(body))
	harness.Must(t, err)
	req.Header = http.Header{"Authorization": {s.authorization}, "Content-Type": {"application/json"}}
	resp, err := http.DefaultClient.Do(req)
	harness.Must(t, err)
	defer resp.Body.Close()
	text, err := io.ReadAll(resp.Body)
	harness.Must(t, err)
	answer := resource.String(string(text))
	_ = answer.UnmarshalJSON(text) // what is no JSON stays text
	return resp.StatusCode, answer
}

// must is call for a request that has to succeed.
func (s *server) must(t *testing.T, method, path, body string) resource.Value {
	t.Helper()
	status, answer := s.call(t, method, path, body)
	if status/100 != 2 {
		t.Fatalf("%s %s: %d %s", method, path, status, answer)
	}
	if s.settle != nil && method != http.MethodGet {
		s.settle(t)
	}
	return answer
}

// download saves a file of the server, and returns its path.
func (s *server) download(t *testing.T, path string) string {
	t.Helper()
	resp, err := http.Get(s.url + path)
	harness.Must(t, err)
	defer resp.Body.Close()
	text, err := io.ReadAll(resp.Body)
	harness.Must(t, err)
	file := filepath.Join(t.TempDir(), filepath.Base(path))
	harness.Write(t, file, string(text))
	return file
}

const giteaSettings = `WORK_PATH = %[1]s
RUN_USER = %[2]s
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = %[3]s
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
SQLITE_JOURNAL_MODE = WAL
SQLITE_TIMEOUT = 20000
[security]
INSTALL_LOCK = true
PASSWORD_HASH_ALGO = pbkdf2_v1
[cron.update_checker]
ENABLED = false
[picture]
DISABLE_GRAVATAR = true
[webhook]
ALLOWED_HOST_LIST = loopback
[log]
LEVEL = Error
`

func startGitea(t *testing.T) *server {
	t.Helper()
	dir, err := os.MkdirTemp("", "gitea") // another user cannot enter the test's own folder
	harness.Must(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	binary, user := harness.Tools("gitea", "bin", "gitea"), strings.TrimSpace(harness.Run(t, dir, nil, "id", "-un"))
	command := []string{binary}
	if os.Geteuid() == 0 { // Gitea refuses to run as root
		harness.Run(t, dir, nil, "cp", binary, dir)
		user, command = "nobody", []string{"setpriv", "--reuid=65534", "--regid=65534", "--clear-groups", filepath.Join(dir, "gitea")}
	}
	address, port := harness.FreeAddress(t)
	harness.Write(t, filepath.Join(dir, "app.ini"), fmt.Sprintf(giteaSettings, dir, user, port))
	harness.Run(t, dir, nil, "chown", "-R", user, dir)
	command = append(command, "--config", filepath.Join(dir, "app.ini"))
	env := []string{"HOME=" + dir, "USER=" + user}
	run := func(args string) string {
		return harness.Run(t, dir, env, command[0], append(command[1:len(command):len(command)], strings.Fields(args)...)...)
	}
	run("migrate")
	run("admin user create --admin --must-change-password=false --username boss --password boss-password --email boss@example.com")
	token := strings.TrimSpace(run("admin user generate-access-token --username boss --scopes all --raw"))
	s := &server{url: "http://" + address, basePath: "/api/v1", authorization: "token " + token, token: token}
	s.env = []string{"GITEA_ENDPOINT=" + s.url, "GITEA_TOKEN=" + token}
	harness.Serve(t, dir, env, s.url+"/api/healthz", append(command, "web")...)
	return s
}
