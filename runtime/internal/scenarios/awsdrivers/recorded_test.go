package awsdrivers

import (
	"bytes"
	"encoding/json"
	"io"
	"maps"
	"net/http"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws/arn"

	"github.com/facetgen/facet/internal/testkit/corpus"
	"github.com/facetgen/facet/internal/testkit/foldertest"
	"github.com/facetgen/facet/out/aws/go/ecs"
	"github.com/facetgen/facet/runtime/aws/awssim"
	"github.com/facetgen/facet/runtime/internal/ability"
	"github.com/facetgen/facet/runtime/internal/engine"
	"github.com/facetgen/facet/runtime/lifecycle"
	"github.com/facetgen/facet/runtime/resource"
)

type object = map[string]any

// recording is one resource in an answer of real AWS.
type recording struct {
	name string
	object
}

// recorded returns the items under a key in the answers to the actions that match a pattern.
func recorded(t *testing.T, actions, key string) []recording {
	t.Helper()
	paths, err := filepath.Glob(filepath.Join(corpus.Path(t, "aws-recorded"), "*", "ec[2s]."+actions+"_*.json"))
	foldertest.Must(t, err)
	var all []recording
	for _, path := range paths {
		var file struct{ Data object }
		foldertest.Must(t, json.Unmarshal([]byte(foldertest.ReadFile(t, path)), &file))
		items, isList := onTheWire(file.Data[key]).([]any)
		if !isList && file.Data[key] != nil {
			items = []any{file.Data[key]}
		}
		for _, item := range items {
			all = append(all, recording{filepath.Base(filepath.Dir(path)) + "/" + filepath.Base(path), item.(object)})
		}
	}
	if len(all) == 0 {
		t.Fatalf("no answer to %s holds %s", actions, key)
	}
	return all
}

// onTheWire turns the recorder's Python timestamps back into seconds, in place.
func onTheWire(v any) any {
	switch v := v.(type) {
	case []any:
		for i := range v {
			v[i] = onTheWire(v[i])
		}
	case object:
		if part := func(key string) int { n, _ := v[key].(float64); return int(n) }; v["__class__"] == "datetime" {
			return float64(time.Date(part("year"), time.Month(part("month")), part("day"), part("hour"), part("minute"), part("second"), 0, time.UTC).Unix())
		}
		for key := range v {
			v[key] = onTheWire(v[key])
		}
	}
	return v
}

// answering gives one answer to every request.
type answering object

func (a answering) Do(*http.Request) (*http.Response, error) {
	body, err := json.Marshal(a)
	return &http.Response{StatusCode: http.StatusOK, Header: http.Header{}, Body: io.NopCloser(bytes.NewReader(body))}, err
}

// replay reads a recorded service through the real driver.
func replay(t *testing.T, service recording) (lifecycle.Driver, *lifecycle.Live, arn.ARN) {
	t.Helper()
	named, err := arn.Parse(service.object["serviceArn"].(string))
	foldertest.Must(t, err)
	cfg := awssim.New(awssim.Options{Region: named.Region}).Config()
	cfg.HTTPClient = answering{"services": []any{service.object}}
	driver := ecs.NewServiceDriver(cfg)
	live, err := driver.Read(t.Context(), service.object["clusterArn"].(string)+"/"+service.object["serviceName"].(string))
	foldertest.Must(t, err)
	return driver, live, named
}

func TestRecordedServicesPlanNoChange(t *testing.T) {
	services := slices.Concat(recorded(t, "DescribeServices", "services"), recorded(t, "*Service", "service"))
	t.Logf("%d recorded services", len(services))
	for _, service := range services {
		t.Run(service.name, func(t *testing.T) {
			driver, live, named := replay(t, service)
			if got := as[ability.Placer](driver).PlaceOfLive(live); got != (lifecycle.Place{Account: named.AccountID, Region: named.Region}) {
				t.Errorf("the place is %v", got)
			}
			eng := engine.New(ecs.ServiceDescriptor, driver, engine.Options{})
			// The whole read is held to the rules, since AWS has accepted it.
			wantNoChange(t, service.name, eng, live, live.Spec, eng.Inputs(live))
			checker := as[ability.CreationChecker](driver)
			if violations := append(checker.CheckCreation(live.Spec), checker.CheckCreation(eng.Inputs(live))...); len(violations) > 0 {
				t.Errorf("%v breaks %v", live.Spec, violations)
			}
			scaled := eng.Inputs(live).With("desiredCount", resource.Int(live.Spec.Get("desiredCount").AsInt()+1))
			if plan, err := eng.Diff(engine.Request{Spec: scaled}, live); err != nil || plan.Action != lifecycle.ActionUpdate || len(plan.Changes) != 1 {
				t.Errorf("another count plans %+v, %v", plan, err)
			}
		})
	}
}

// ask sends a request to the simulator without the SDK, which would hide the answer's shape.
func ask(t *testing.T, sim *awssim.Simulator, region, action string, in object) object {
	t.Helper()
	body, err := json.Marshal(in)
	foldertest.Must(t, err)
	request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, "http://127.0.0.1:1", bytes.NewReader(body))
	foldertest.Must(t, err)
	request.Header.Set("X-Amz-Target", "AmazonEC2ContainerServiceV20141113."+action)
	request.Header.Set("Authorization", "Credential=test/20300101/"+region+"/ecs/aws4_request")
	response, err := sim.RoundTrip(request)
	foldertest.Must(t, err)
	defer response.Body.Close()
	var out object
	if foldertest.Must(t, json.NewDecoder(response.Body).Decode(&out)); response.StatusCode != http.StatusOK {
		t.Fatalf("%s of %s: %v", action, body, out)
	}
	return out
}

// lacking lists the members of a real answer that a simulated one lacks, or has with another type.
func lacking(actual, simulated any, at string) (paths []string) {
	if reflect.TypeOf(actual) != reflect.TypeOf(simulated) {
		return []string{at}
	}
	switch actual := actual.(type) {
	case object:
		for _, key := range slices.Sorted(maps.Keys(actual)) {
			paths = append(paths, lacking(actual[key], simulated.(object)[key], at+"."+key)...)
		}
	case []any:
		if items := simulated.([]any); len(actual) > 0 && len(items) > 0 {
			return lacking(actual[0], items[0], at+"[]")
		}
	}
	return paths
}

func TestTheSimulatorAnswersAsRecordedServicesDo(t *testing.T) {
	for _, service := range recorded(t, "DescribeServices", "services") {
		t.Run(service.name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				_, actual, named := replay(t, service)
				sim := awssim.New(awssim.Options{Account: named.AccountID, Region: named.Region})
				driver := ecs.NewServiceDriver(sim.Config())
				_, err := driver.Create(t.Context(), lifecycle.CreateRequest{Spec: actual.Spec})
				foldertest.Must(t, err)
				time.Sleep(time.Minute)

				simulated, err := driver.Read(t.Context(), actual.ID)
				foldertest.Must(t, err)
				plan, err := engine.New(ecs.ServiceDescriptor, driver, engine.Options{}).Diff(engine.Request{Spec: actual.Spec}, simulated)
				if err != nil || plan.Action != lifecycle.ActionNone {
					t.Errorf("the copy differs: %+v, %v", plan, err)
				}
				cluster, name, _ := strings.Cut(actual.ID, "/")
				out := ask(t, sim, named.Region, "DescribeServices", object{"cluster": cluster, "services": []string{name}, "include": []string{"TAGS"}})
				if paths := lacking(service.object, out["services"].([]any)[0], "service"); paths != nil {
					t.Errorf("the simulator lacks %v", paths)
				}
			})
		})
	}
}

func TestTheSimulatorAnswersAsRecordedClustersDo(t *testing.T) {
	for _, cluster := range recorded(t, "DescribeClusters", "clusters") {
		sim, in := awssim.New(awssim.Options{}), maps.Clone(cluster.object)
		// Whoever may send a tag cannot send one of AWS's own.
		tags, _ := in["tags"].([]any)
		in["tags"] = slices.DeleteFunc(slices.Clone(tags), func(tag any) bool { return strings.HasPrefix(tag.(object)["key"].(string), "aws:") })
		ask(t, sim, "us-east-1", "CreateCluster", in)
		describe := func() object {
			query := object{"clusters": []any{in["clusterName"]}, "include": []string{"TAGS", "SETTINGS", "CONFIGURATIONS"}}
			return ask(t, sim, "us-east-1", "DescribeClusters", query)["clusters"].([]any)[0].(object)
		}
		got := describe()
		if paths := lacking(cluster.object, got, "cluster"); paths != nil {
			t.Errorf("%s: the simulator lacks %v", cluster.name, paths)
		}
		if len(got["tags"].([]any)) != len(in["tags"].([]any)) || in["settings"] != nil && !reflect.DeepEqual(got["settings"], in["settings"]) {
			t.Errorf("%s: sent %v, got %v", cluster.name, in, got)
		}
		ask(t, sim, "us-east-1", "DeleteCluster", object{"cluster": in["clusterName"]})
		if listed := ask(t, sim, "us-east-1", "ListClusters", object{})["clusterArns"]; describe()["status"] != "INACTIVE" || len(listed.([]any)) > 0 {
			t.Errorf("%s: after its deletion it is %v, and %v are listed", cluster.name, describe()["status"], listed)
		}
	}
}

func TestRecordedTaskDefinitionsFitTheirOwnServices(t *testing.T) {
	for _, definition := range recorded(t, "DescribeTaskDefinition", "taskDefinition") {
		cfg := awssim.New(awssim.Options{}).Config()
		cfg.HTTPClient = answering{"taskDefinition": definition.object}
		prober, ownInterface := as[ability.CreationProber](ecs.NewServiceDriver(cfg)), definition.object["networkMode"] == "awsvpc"
		for members, fits := range map[string]bool{network: ownInterface, "": !ownInterface, network + "," + balancers(1): false} {
			if err := prober.ProbeCreation(t.Context(), web(members)); (err == nil) != (fits && definition.object["status"] == "ACTIVE") {
				t.Errorf("%s with {%s}: %v", definition.name, members, err)
			}
		}

		in := maps.Clone(definition.object)
		for _, derived := range []string{"taskDefinitionArn", "revision", "status", "compatibilities", "requiresAttributes", "registeredAt", "registeredBy"} {
			delete(in, derived)
		}
		got := ask(t, awssim.New(awssim.Options{}), "us-east-1", "RegisterTaskDefinition", in)["taskDefinition"]
		if paths := lacking(definition.object, got, "taskDefinition"); paths != nil {
			t.Errorf("%s: the simulator lacks %v", definition.name, paths)
		}
	}
}
