package recordings_test

import (
	"cmp"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials"
	jsonpatch "github.com/evanphx/json-patch/v5"

	"github.com/facetgen/facet/internal/testkit/foldertest"
	"github.com/facetgen/facet/runtime/aws/cloudcontrol"
	"github.com/facetgen/facet/runtime/internal/engine"
	"github.com/facetgen/facet/runtime/lifecycle"
	"github.com/facetgen/facet/runtime/resource"
	"github.com/facetgen/facet/runtime/wait"
)

// cloud is a Cloud Control that holds at most one resource, and answers its creation with the recording.
type cloud struct {
	*pair
	t      *testing.T
	engine *engine.Engine
	id     string

	mu sync.Mutex
	// model is unset until the creation.
	model resource.Value
	// patched is what the last update would have made of the model. Updates take effect only if obeys is set.
	patched   resource.Value
	obeys     bool
	operation string
}

func newCloud(t *testing.T, p *pair) *cloud {
	c := &cloud{pair: p, t: t, id: p.identifier()}
	server := httptest.NewServer(c)
	t.Cleanup(server.Close)
	cfg := aws.Config{
		Region: "us-east-1", BaseEndpoint: &server.URL, HTTPClient: server.Client(),
		Credentials: credentials.NewStaticCredentialsProvider("test", "test", ""),
	}
	clock := wait.NewFakeClock(time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC))
	c.engine = engine.New(p.Descriptor, cloudcontrol.New(cfg, p.Descriptor, p.Binding), engine.Options{Clock: clock})
	return c
}

// identifier is Cloud Control's, which the recording does not have where it has several parts.
func (p *pair) identifier() string {
	var parts []string
	for _, path := range p.Binding.Identifier {
		keys := strings.Split(path, ".")
		part := p.PhysicalID
		for _, v := range []resource.Value{p.spec, p.codec.Decode(p.Descriptor.Outputs, p.Live), p.codec.Decode(p.Descriptor.Spec, p.Live)} {
			if found := v.Get(keys...).Reveal(); found.IsSet() {
				part = cmp.Or(found.AsString(), found.String())
			}
		}
		parts = append(parts, part)
	}
	return strings.Join(parts, "|")
}

func (c *cloud) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	c.mu.Lock()
	defer c.mu.Unlock()
	var in struct{ DesiredState, PatchDocument string }
	if err := json.NewDecoder(r.Body).Decode(&in); err != nil {
		c.t.Error(err)
	}
	_, action, _ := strings.Cut(r.Header.Get("X-Amz-Target"), ".")
	var out map[string]any
	switch model, _ := c.model.MarshalJSON(); {
	case action == "CreateResource":
		c.model, c.operation = c.withFacetsTags(c.Live, resource.MustJSON(in.DesiredState)), "CREATE"
		out = c.event("IN_PROGRESS")
	case action == "GetResourceRequestStatus":
		out = c.event("SUCCESS")
	case action == "ListResources" && !c.model.IsSet():
		out = map[string]any{"ResourceDescriptions": []any{}}
	case action == "ListResources":
		out = map[string]any{"ResourceDescriptions": []any{map[string]string{"Identifier": c.id}}}
	case !c.model.IsSet():
		w.WriteHeader(http.StatusNotFound)
		out = map[string]any{"__type": "ResourceNotFoundException"}
	case action == "GetResource":
		out = map[string]any{"ResourceDescription": map[string]string{"Identifier": c.id, "Properties": string(model)}}
	case action == "UpdateResource":
		c.patch(model, in.PatchDocument)
		out = c.event("IN_PROGRESS")
	default:
		c.t.Errorf("%s: unexpected call of %s", c.Case, action)
		w.WriteHeader(http.StatusBadRequest)
	}
	_ = json.NewEncoder(w).Encode(out) // the client reports a broken answer
}

func (c *cloud) event(status string) map[string]any {
	return map[string]any{"ProgressEvent": map[string]string{
		"TypeName": c.Type, "Identifier": c.id, "RequestToken": "request", "Operation": c.operation, "OperationStatus": status,
	}}
}

func (c *cloud) patch(model []byte, text string) {
	patch, err := jsonpatch.DecodePatch([]byte(text))
	if err == nil {
		model, err = patch.Apply(model)
	}
	if err != nil {
		c.t.Errorf("%s: the patch %s does not apply: %v", c.Case, text, err)
		return
	}
	if c.patched, c.operation = resource.MustJSON(string(model)), "UPDATE"; c.obeys {
		c.model = c.patched
	}
}

// withFacetsTags adds to a recording the tags that Facet has sent and CloudFormation did not.
func (c *cloud) withFacetsTags(model, sent resource.Value) resource.Value {
	field := c.Descriptor.Spec.Field(c.Binding.Tags)
	if field == nil {
		return model
	}
	name := c.codec.Place(field)[0]
	for key, tag := range sent.Get(name).Entries() {
		if strings.HasPrefix(key, "facet:") {
			model = model.WithPath([]string{name, key}, tag)
		}
	}
	for _, tag := range sent.Get(name).Items() {
		if strings.Contains(tag.String(), `"facet:`) {
			model = model.With(name, resource.List(append(items(model.Get(name)), tag)...))
		}
	}
	return model
}

func items(list resource.Value) (all []resource.Value) {
	for _, item := range list.Items() {
		all = append(all, item)
	}
	return all
}

func (c *cloud) set(model resource.Value) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.model = model
}

// create applies the pair's spec, and returns the request that goes on from there, with the
// record as it reads back from JSON.
func (c *cloud) create() engine.Request {
	c.t.Helper()
	return c.apply(engine.Request{Owner: "me", Spec: c.spec})
}

func (c *cloud) apply(req engine.Request) engine.Request {
	c.t.Helper()
	out, err := c.engine.Run(c.t.Context(), req)
	foldertest.Must(c.t, err)
	stored, err := json.Marshal(out.State)
	foldertest.Must(c.t, err)
	var state engine.State
	foldertest.Must(c.t, json.Unmarshal(stored, &state))
	req.Record = state.Record
	return req
}

func (c *cloud) plan(req engine.Request) *lifecycle.Plan {
	c.t.Helper()
	plan, err := c.engine.Plan(c.t.Context(), req)
	foldertest.Must(c.t, err)
	return plan
}

// eachPair runs a test against a cloud of its own for each recording whose case starts with the prefix.
func eachPair(t *testing.T, prefix string, test func(t *testing.T, c *cloud)) {
	found := false
	for _, p := range pairs(t) {
		if strings.HasPrefix(p.Case, prefix) {
			found = true
			t.Run(p.Case, func(t *testing.T) { test(t, newCloud(t, p)) })
		}
	}
	if !found {
		t.Fatalf("no case starts with %q", prefix)
	}
}
