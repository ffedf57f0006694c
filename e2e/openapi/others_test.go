//go:build slow

package openapi_test

import (
	"encoding/base64"
	"fmt"
	"testing"

	"github.com/facetgen/facet/e2e/internal/harness"
	"github.com/facetgen/facet/runtime/resource"
)

func startPrefect(t *testing.T) *server {
	t.Helper()
	address, port := harness.FreeAddress(t)
	s := &server{url: "http://" + address, basePath: "/api", isSerial: true, authorization: "Basic " + base64.StdEncoding.EncodeToString([]byte("boss:boss-password"))}
	s.env = []string{"PREFECT_ENDPOINT=" + s.url, "PREFECT_USERNAME=boss", "PREFECT_PASSWORD=boss-password"}
	dir := t.TempDir()
	harness.Serve(t, dir, []string{"PREFECT_HOME=" + dir, "DO_NOT_TRACK=1", "PREFECT_SERVER_API_AUTH_STRING=boss:boss-password"}, s.url+"/api/health",
		harness.Tools("servers", "bin", "prefect"), "server", "start", "--host", "127.0.0.1", "--port", port, "--no-ui", "--no-services", "--analytics-off")
	return s
}

func TestPrefectWithNoCorrection(t *testing.T) {
	t.Parallel()
	s := startPrefect(t)
	binary := newProject(t, "prefect", harness.Corpus(t, "openapi", "prefect-3.6.23.json"), "").build(t, "facetctl", "facetctl")
	flow := s.must(t, "POST", "/flows/", `{"name": "theirs", "tags": ["kept"]}`).Get("id").AsString()
	s.must(t, "POST", "/work_pools/", `{"name": "base"}`)
	blockType := s.must(t, "POST", "/block_types/", `{"name": "Base", "slug": "base"}`).Get("id").AsString()
	blockSchema := s.must(t, "POST", "/block_schemas/", fmt.Sprintf(`{"block_type_id": %q}`, blockType)).Get("id").AsString()
	described := func(kind, spec, path, others string) kindCase {
		return kindCase{
			kind: kind, spec: spec + `, "description": "ours"}`, path: path,
			drift: `{"description": "theirs", ` + others + `}`, repaired: `{"description": "ours"}`,
			change: `{"description": "new"}`, shown: `{"description": "new"}`,
		}
	}
	runCases(t, s, binary, "prefect", []kindCase{
		{
			kind: "Flow", spec: `{"name": "etl", "tags": ["a"]}`, path: "/flows/ID",
			drift: `{"tags": ["theirs"]}`, repaired: `{"tags": ["a"]}`, change: `{"tags": ["a", "b"]}`, shown: `{"tags": ["a", "b"]}`,
		},
		{
			kind: "Variable", spec: `{"name": "limits", "value": {"rows": 5, "note": null}}`, path: "/variables/ID",
			drift: `{"value": 7, "tags": ["theirs"]}`, repaired: `{"value": {"rows": 5, "note": null}}`, change: `{"value": "none"}`, shown: `{"value": "none"}`,
		},
		{
			kind: "ConcurrencyLimitV2", spec: `{"name": "db", "limit": 2}`, path: "/v2/concurrency_limits/ID",
			drift: `{"limit": 9, "slot_decay_per_second": 0.5}`, repaired: `{"limit": 2}`, change: `{"limit": 3}`, shown: `{"limit": 3}`,
		},
		{
			kind: "Automation", path: "/automations/ID",
			spec:  `{"name": "alarm", "enabled": true, "trigger": [{"type": "event", "posture": "Reactive", "expect": ["x"]}], "actions": [{"type": "do-nothing"}]}`,
			drift: `{"enabled": false}`, repaired: `{"enabled": true}`, change: `{"description": "new"}`, shown: `{"description": "new"}`,
		},
		described("WorkPool", `{"name": "main pool", "type": "process"`, "/work_pools/ID", `"concurrency_limit": 4`),
		described("WorkPoolQueue", `{"workPoolName": "base", "name": "fast"`, "/work_pools/base/queues/ID", `"concurrency_limit": 4`),
		described("WorkQueue", `{"name": "old"`, "/work_queues/ID", `"concurrency_limit": 4`),
		described("BlockType", `{"name": "Vault", "slug": "vault"`, "/block_types/ID", `"code_example": "open()"`),
		described("Artifact", `{"key": "report", "type": "markdown", "data": "text"`, "/artifacts/ID", `"metadata_": {"a": "b"}`),
		described("Deployment", fmt.Sprintf(`{"name": "nightly", "flowID": %q`, flow), "/deployments/ID",
			`"version": "7", "tags": ["theirs"], "parameter_openapi_schema": {"type": "object", "properties": {}}`),
		{kind: "ConcurrencyLimit", spec: `{"tag": "db-tag", "concurrencyLimit": 2}`, path: "/concurrency_limits/ID"},
		{kind: "BlockSchema", spec: fmt.Sprintf(`{"blockTypeID": %q, "fields": {"title": "ours"}}`, blockType), path: "/block_schemas/ID"},
		{
			kind: "BlockDocument", spec: fmt.Sprintf(`{"name": "ours", "blockTypeID": %q, "blockSchemaID": %q, "data": {"a": 1}}`, blockType, blockSchema),
			path: "/block_documents/ID", drift: `{"data": {"a": 2}}`, repaired: `{"data": {"a": 1}}`, change: `{"data": {"a": 3}}`, shown: `{"data": {"a": 3}}`,
		},
		{
			kind: "TaskRun", spec: `{"name": "first", "taskKey": "load", "dynamicKey": "0"}`, path: "/task_runs/ID",
			drift: `{"name": "theirs"}`, repaired: `{"name": "first"}`, change: `{"name": "second"}`, shown: `{"name": "second"}`,
		},
		{kind: "SavedSearch", spec: `{"name": "mine"}`, path: "/saved_searches/ID"},
	})

	t.Run("a POST that would return another's flow", func(t *testing.T) {
		c := newCtl(t, binary, "prefect", s.env...)
		manifest := c.manifest("Flow", resource.MustJSON(`{"name": "theirs"}`))
		result := c.try("apply", manifest)
		harness.WantText(t, result.Stdout+result.Stderr, flow, "already exists")
		c.try("delete", manifest, "--yes")
		if s.must(t, "GET", "/flows/"+flow, ""); result.Code != 1 {
			t.Errorf("the exit status is %d", result.Code)
		}
	})
}

func TestMeilisearchWithAShortLayer(t *testing.T) {
	t.Parallel()
	const key = "a-master-key-for-tests"
	address, _ := harness.FreeAddress(t)
	s := &server{url: "http://" + address, authorization: "Bearer " + key}
	s.env = []string{"MEILISEARCH_ENDPOINT=" + s.url, "MEILISEARCH_TOKEN=" + key}
	harness.Serve(t, t.TempDir(), nil, s.url+"/health", harness.Tools("servers", "bin", "meilisearch"), "--no-analytics", "--http-addr", address, "--master-key", key)
	binary := newProject(t, "meilisearch", harness.Corpus(t, "openapi", "meilisearch-1.5.0.yaml"), "testdata/meilisearch").build(t, "facetctl", "facetctl")
	s.settle = func(t *testing.T) {
		harness.Must(t, harness.Poll(func() error {
			if open := s.must(t, "GET", "/tasks?statuses=enqueued,processing", "").Get("results"); open.Len() > 0 {
				return fmt.Errorf("these tasks go on: %s", open)
			}
			return nil
		}))
	}
	runCases(t, s, binary, "meilisearch", []kindCase{
		{
			kind: "Index", spec: `{"uid": "films", "primaryKey": "id"}`, path: "/indexes/ID",
			drift: `{"primaryKey": "theirs"}`, repaired: `{"primaryKey": "id"}`, change: `{"primaryKey": "code"}`, shown: `{"primaryKey": "code"}`,
		},
		{
			kind: "Key", spec: `{"name": "search", "actions": ["search"], "indexes": ["films"]}`, path: "/keys/ID",
			drift: `{"name": "theirs", "description": "theirs"}`, repaired: `{"name": "search"}`, change: `{"name": "find"}`, shown: `{"name": "find"}`,
		},
	})

	t.Run("a task that fails", func(t *testing.T) {
		c := newCtl(t, binary, "meilisearch", s.env...)
		c.apply(c.manifest("Index", resource.MustJSON(`{"uid": "books", "primaryKey": "id"}`)))
		s.must(t, "POST", "/indexes/books/documents", `[{"id": 1}]`)
		result := c.try("apply", c.manifest("Index", resource.MustJSON(`{"uid": "books", "primaryKey": "isbn"}`)))
		if harness.WantText(t, result.Stdout+result.Stderr, "ended as failed", "already has a primary key"); result.Code != 1 {
			t.Errorf("the exit status is %d", result.Code)
		}
	})
}
