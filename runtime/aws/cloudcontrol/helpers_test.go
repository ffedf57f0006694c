package cloudcontrol_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	smithyhttp "github.com/aws/smithy-go/transport/http"

	"github.com/facetgen/facet/internal/testkit/foldertest"
	"github.com/facetgen/facet/runtime/aws/awssim"
	"github.com/facetgen/facet/runtime/aws/cloudcontrol"
	"github.com/facetgen/facet/runtime/internal/engine"
	"github.com/facetgen/facet/runtime/resource"
	"github.com/facetgen/facet/runtime/wait"
)

const (
	queueType   = "AWS::SQS::Queue"
	userType    = "Test::Db::User"
	routeType   = "Test::Web::Route"
	projectType = "Test::Data::Project"
)

func object(fields ...*resource.Field) *resource.Object { return &resource.Object{Fields: fields} }

func nested(fields ...*resource.Field) resource.Type {
	return resource.Type{Kind: resource.TypeObject, Object: object(fields...)}
}

// queue has an identifier that AWS makes up, and tags.
var (
	queue = &resource.Descriptor{
		Name: "sqs.Queue", Kind: "SqsQueue",
		Spec: object(
			&resource.Field{Name: "queueName", Immutable: true},
			&resource.Field{Name: "fifoQueue", Immutable: true, Type: resource.Type{Kind: resource.TypeBoolean}},
			&resource.Field{Name: "delaySeconds", Type: resource.Type{Kind: resource.TypeInteger}},
			&resource.Field{Name: "redrivePolicy", Type: resource.Type{Kind: resource.TypeJSON}},
			&resource.Field{Name: "tags", Type: resource.Type{
				Kind: resource.TypeList, Items: new(nested(&resource.Field{Name: "key"}, &resource.Field{Name: "value"})),
			}},
		),
		Outputs: object(&resource.Field{Name: "queueUrl"}, &resource.Field{Name: "arn"}),
	}
	queueBinding = cloudcontrol.Binding{Type: queueType, Identifier: []string{"queueUrl"}, Tags: "tags"}
)

// user has a composite identifier, write-only properties and no tags.
var (
	user = &resource.Descriptor{
		Name: "db.User", Kind: "DbUser",
		Spec: object(
			&resource.Field{Name: "database", Immutable: true},
			&resource.Field{Name: "slot", Immutable: true, Type: resource.Type{Kind: resource.TypeInteger}},
			&resource.Field{Name: "password", WriteOnly: true, Sensitive: true},
			&resource.Field{Name: "seed", WriteOnly: true, Immutable: true},
			&resource.Field{Name: "labels", Type: resource.Type{Kind: resource.TypeMap, Items: &resource.Type{}}},
			&resource.Field{Name: "login", Type: nested(
				&resource.Field{Name: "kmsKey"}, &resource.Field{Name: "realm", Immutable: true}, &resource.Field{Name: "pin", WriteOnly: true},
			)},
		),
		Outputs: object(&resource.Field{Name: "arn"}),
	}
	userBinding = cloudcontrol.Binding{Type: userType, Identifier: []string{"database", "slot"}, Names: map[string]string{"login.kmsKey": "KMSKey"}}
)

const userSchema = `{
	"typeName": "Test::Db::User", "additionalProperties": false,
	"properties": {
		"Database": {"type": "string"}, "Slot": {"type": "integer"}, "Password": {"type": "string"}, "Seed": {"type": "string"},
		"Arn": {"type": "string"}, "Labels": {"type": "object"}, "Login": {"$ref": "#/definitions/Login"}
	},
	"definitions": {"Login": {"type": "object", "additionalProperties": false, "properties": {"KMSKey": {}, "Realm": {}, "Pin": {}}}},
	"primaryIdentifier": ["/properties/Database", "/properties/Slot"],
	"readOnlyProperties": ["/properties/Arn"],
	"writeOnlyProperties": ["/properties/Password", "/properties/Seed", "/properties/Login/Pin"],
	"createOnlyProperties": ["/properties/Database", "/properties/Slot", "/properties/Seed", "/properties/Login/Realm"]
}`

// route has a parent that its list handler needs, a value that AWS respells, and
// immutable and write-only properties inside each other.
var (
	route = &resource.Descriptor{
		Name: "web.Route", Kind: "WebRoute",
		Spec: object(
			&resource.Field{Name: "api", Required: true, Immutable: true},
			&resource.Field{Name: "host", Immutable: true},
			&resource.Field{Name: "zones", Immutable: true, Type: resource.Type{Kind: resource.TypeList, Items: &resource.Type{}}},
			&resource.Field{Name: "weight", Type: resource.Type{Kind: resource.TypeInteger}},
			&resource.Field{Name: "source", WriteOnly: true, Type: nested(&resource.Field{Name: "topic", Immutable: true}, &resource.Field{Name: "key"})},
			&resource.Field{Name: "target", Type: nested(&resource.Field{Name: "vpc", Immutable: true, Type: nested(
				&resource.Field{Name: "id"}, &resource.Field{Name: "role", WriteOnly: true},
			)})},
			&resource.Field{Name: "tags", Type: resource.Type{Kind: resource.TypeMap, Items: &resource.Type{}}},
		),
		Outputs: object(&resource.Field{Name: "id"}),
	}
	routeBinding = cloudcontrol.Binding{
		Type: routeType, Identifier: []string{"id"}, Tags: "tags", ListBy: []string{"api"},
		Unordered: []string{"zones"}, Transforms: map[string]string{"host": "$lowercase(Host)"},
	}
)

const routeSchema = `{
	"typeName": "Test::Web::Route",
	"properties": {
		"Id": {"type": "string"}, "Api": {}, "Host": {}, "Weight": {}, "Source": {}, "Target": {}, "Tags": {}, "Zones": {"insertionOrder": false}
	},
	"primaryIdentifier": ["/properties/Id"], "readOnlyProperties": ["/properties/Id"],
	"writeOnlyProperties": ["/properties/Source", "/properties/Target/Vpc/Role"],
	"createOnlyProperties": ["/properties/Api", "/properties/Host", "/properties/Source/Topic", "/properties/Target/Vpc"],
	"propertyTransform": {"/properties/Host": "$lowercase(Host)"},
	"handlers": {"create": {}, "read": {}, "update": {}, "delete": {}, "list": {"handlerSchema": {"oneOf": [{"required": ["Api"]}]}}}
}`

// project has a property that is required, create-only and write-only.
var (
	project = &resource.Descriptor{
		Name: "data.Project", Kind: "DataProject",
		Spec: object(
			&resource.Field{Name: "domain", Required: true, Immutable: true, WriteOnly: true},
			&resource.Field{Name: "zone", Immutable: true},
			&resource.Field{Name: "title"},
			&resource.Field{Name: "tags", Type: resource.Type{Kind: resource.TypeMap, Items: &resource.Type{}}},
		),
		Outputs: object(&resource.Field{Name: "id"}),
	}
	projectBinding = cloudcontrol.Binding{Type: projectType, Identifier: []string{"id"}, Tags: "tags"}
)

const projectSchema = `{
	"typeName": "Test::Data::Project",
	"properties": {"Id": {"type": "string"}, "Domain": {}, "Zone": {}, "Title": {}, "Tags": {}}, "required": ["Domain"],
	"primaryIdentifier": ["/properties/Id"], "readOnlyProperties": ["/properties/Id"],
	"writeOnlyProperties": ["/properties/Domain"], "createOnlyProperties": ["/properties/Domain", "/properties/Zone"]
}`

// world is one kind's engine on a simulator, in simulated time.
type world struct {
	*awssim.Simulator
	t      *testing.T
	engine *engine.Engine
	// restart makes a new engine and driver, as a new process would.
	restart func()
	// rewrite, if set, changes the simulator's answers.
	rewrite func(action, body string) (status int, changed string)
	clock   *wait.FakeClock
}

func newWorld(t *testing.T, d *resource.Descriptor, binding cloudcontrol.Binding) *world {
	clock := wait.NewFakeClock(time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC))
	sim := awssim.New(awssim.Options{Now: clock.Now})
	for _, schema := range []string{userSchema, routeSchema, projectSchema} {
		foldertest.Must(t, sim.RegisterType([]byte(schema)))
	}
	cfg := sim.Config()
	cfg.RetryMaxAttempts = 1 // the SDK would pause in real time
	w := &world{Simulator: sim, t: t, clock: clock}
	cfg.HTTPClient = smithyhttp.ClientDoFunc(w.answer)
	w.restart = func() {
		w.engine = engine.New(d, cloudcontrol.New(cfg, d, binding), engine.Options{Clock: clock})
	}
	w.restart()
	return w
}

func (w *world) answer(r *http.Request) (*http.Response, error) {
	resp, err := w.RoundTrip(r)
	if err != nil || w.rewrite == nil || resp.StatusCode != http.StatusOK {
		return resp, err
	}
	defer resp.Body.Close()
	body, err := io.ReadAll(resp.Body)
	_, action, _ := strings.Cut(r.Header.Get("X-Amz-Target"), ".")
	status, changed := w.rewrite(action, string(body))
	return &http.Response{StatusCode: status, Header: http.Header{}, Body: io.NopCloser(strings.NewReader(changed))}, err
}

func (w *world) try(owner, spec string) (engine.Outcome, error) {
	return w.engine.Run(w.t.Context(), engine.Request{Owner: owner, Spec: resource.MustJSON(spec)})
}

func (w *world) run(req engine.Request) engine.Outcome {
	w.t.Helper()
	out, err := w.engine.Run(w.t.Context(), req)
	foldertest.Must(w.t, err)
	return out
}

func (w *world) apply(spec string) engine.Outcome {
	w.t.Helper()
	return w.run(engine.Request{Owner: "me", Spec: resource.MustJSON(spec)})
}

func (w *world) lastPatch() string {
	var patch string
	for _, call := range w.Calls() {
		if call.Action == "UpdateResource" {
			patch = fmt.Sprint(call.Input["PatchDocument"])
		}
	}
	return patch
}

// property returns a property of the type's only resource, as JSON.
func (w *world) property(typeName, name string) string {
	w.t.Helper()
	all := w.Resources(typeName)
	if len(all) != 1 {
		w.t.Fatalf("got %d resources, want 1: %v", len(all), all)
	}
	text, _ := json.Marshal(all[0].Properties[name])
	return string(text)
}
