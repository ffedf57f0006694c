package awsdrivers

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	sdk "github.com/aws/aws-sdk-go-v2/service/ecs"
	"github.com/aws/aws-sdk-go-v2/service/ecs/types"

	"github.com/facetgen/facet/out/aws/go/ec2"
	"github.com/facetgen/facet/out/aws/go/ecs"
	"github.com/facetgen/facet/runtime/aws/awssim"
	"github.com/facetgen/facet/runtime/internal/engine"
	"github.com/facetgen/facet/runtime/internal/record"
	"github.com/facetgen/facet/runtime/lifecycle"
	"github.com/facetgen/facet/runtime/resource"
)

func (w *world) definitions() *engine.Engine {
	return engine.New(ecs.TaskDefinitionDescriptor, ecs.NewTaskDefinitionDriver(w.Config()), engine.Options{})
}

func (w *world) launchTemplates() *engine.Engine {
	return engine.New(ec2.LaunchTemplateDescriptor, ec2.NewLaunchTemplateDriver(w.Config()), engine.Options{})
}

func (w *world) clusters() *engine.Engine {
	return engine.New(ecs.ClusterDescriptor, ecs.NewClusterDriver(w.Config()), engine.Options{})
}

func definition(members ...string) resource.Value {
	return overlaid(`{"family": "web", `+container(`"image": "web:1"`)+`}`, members)
}

func container(members string) string {
	return `"containerDefinitions": [{"name": "web", ` + members + `}]`
}

func template(members ...string) resource.Value {
	return overlaid(`{"name": "workers", "imageId": "ami-1"}`, members)
}

// user runs one owner's operations as facetctl does, with a record or without.
type user struct {
	*world
	engine *engine.Engine
	keeps  bool
	record record.Record
}

func (u *user) request(op engine.Op, spec resource.Value) engine.Request {
	return engine.Request{Op: op, Owner: owner, Spec: spec, Record: u.record, Scan: true}
}

func (u *user) try(req engine.Request) (engine.Outcome, error) {
	outcome, err := u.engine.Run(u.Context(), req)
	if u.keeps {
		u.record = outcome.State.Record
	}
	return outcome, err
}

func (u *user) run(op engine.Op, spec resource.Value) engine.Outcome {
	u.Helper()
	outcome, err := u.try(u.request(op, spec))
	u.must(err)
	return outcome
}

// apply also checks that the spec then plans nothing.
func (u *user) apply(spec resource.Value) engine.Outcome {
	u.Helper()
	outcome := u.run(engine.OpApply, spec)
	again, err := u.engine.Plan(u.Context(), u.request(engine.OpApply, spec))
	if u.must(err); again.Action != lifecycle.ActionNone || len(outcome.Warnings)+len(again.Warnings) > 0 {
		u.Fatalf("it warns %q, and then plans %v and warns %q, for %s", outcome.Warnings, again.Changes, again.Warnings, spec)
	}
	return outcome
}

func asEachUser(t *testing.T, kind func(*world) *engine.Engine, test func(u *user)) {
	t.Helper()
	for _, keeps := range []bool{false, true} {
		inWorld(t, awssim.Options{KnownAccount: true}, func(w *world) { test(&user{world: w, engine: kind(w), keeps: keeps}) })
	}
}

func (w *world) wantActive(want string) {
	w.Helper()
	out, err := sdk.NewFromConfig(w.Config()).ListTaskDefinitions(w.Context(), &sdk.ListTaskDefinitionsInput{})
	w.must(err)
	var names []string
	for _, arn := range out.TaskDefinitionArns {
		names = append(names, arn[strings.LastIndex(arn, "/")+1:])
	}
	if got := strings.Join(names, " "); got != want {
		w.Errorf("the active revisions are %q, want %q", got, want)
	}
}

// revised holds what the two kinds with revisions have in common.
type revised struct {
	kind          func(*world) *engine.Engine
	spec          func(...string) resource.Value
	change, write string
	number        func(*lifecycle.Live) string
}

var revisedKinds = []revised{
	{(*world).definitions, definition, container(`"image": "web:2"`), "RegisterTaskDefinition", func(live *lifecycle.Live) string {
		return strings.TrimPrefix(live.Outputs.Get("arn").AsString(), "arn:aws:ecs:us-east-1:123456789012:task-definition/web:")
	}},
	{(*world).launchTemplates, template, `"imageId": "ami-2"`, "CreateLaunchTemplateVersion", func(live *lifecycle.Live) string {
		return live.Outputs.Get("latestVersion").AsString()
	}},
}

func TestAChangeIsAnUpdateThatMakesARevision(t *testing.T) {
	for _, k := range revisedKinds {
		asEachUser(t, k.kind, func(u *user) {
			id := u.apply(k.spec()).Live.ID
			for _, step := range []struct {
				spec    resource.Value
				revises bool
				number  string
			}{
				{k.spec(k.change), true, "2"},
				{k.spec(k.change, `"tags": {"team": "shop"}`), false, "2"},
				{k.spec(`"tags": {"team": "web"}`), true, "3"},
			} {
				got := u.apply(step.spec)
				if got.Plan.Action != lifecycle.ActionUpdate || got.Plan.Destroys() || got.Plan.Disruptive || len(got.Plan.Revises) > 0 != step.revises ||
					got.Live.ID != id || k.number(got.Live) != step.number {
					u.Errorf("%s: planned %+v, and got %s", step.spec, got.Plan, got.Live.Outputs)
				}
			}
			u.run(engine.OpDelete, k.spec())
			if _, err := u.engine.Driver().Read(u.Context(), id); !errors.Is(err, lifecycle.ErrNotFound) {
				u.Errorf("after the deletion: %v", err)
			}
		})
	}
}

func TestALostAnswerMakesNoSecondRevision(t *testing.T) {
	for _, k := range revisedKinds {
		for _, fault := range []awssim.FaultKind{awssim.LostResponse, awssim.CutShort, awssim.HangAfter, awssim.ServerError, awssim.Throttle} {
			asEachUser(t, k.kind, func(u *user) {
				hits := map[string]int{}
				u.Before(func(call awssim.Call) awssim.FaultKind {
					if !call.Write {
						return awssim.NoFault
					}
					if hits[call.Action]++; hits[call.Action] > 1 {
						return awssim.NoFault
					}
					return fault
				})
				for i, spec := range []resource.Value{k.spec(), k.spec(k.change)} {
					if clear(hits); k.number(u.apply(spec).Live) != fmt.Sprint(i+1) {
						u.Errorf("fault %d: write %d made another revision: %s", fault, i+1, u.writes())
					}
				}
				u.run(engine.OpDelete, k.spec())
				u.wantActive("")
			})
		}
	}
}

func TestALostAnswerAndStaleReadsMakeNoSecondRevision(t *testing.T) {
	for _, force := range []bool{false, true} {
		asEachUser(t, (*world).definitions, func(u *user) {
			u.apply(definition())
			u.Inject(awssim.Fault{Action: "RegisterTaskDefinition", Kind: awssim.LostResponse, Times: 1})
			u.After(func(call awssim.Call) {
				if call.Action == "RegisterTaskDefinition" {
					u.Inject(awssim.Fault{Action: "DescribeTaskDefinition", Kind: awssim.StaleRead, Times: 3})
				}
			})
			req := u.request(engine.OpApply, definition(container(`"image": "web:2"`)))
			if force {
				req.Spec, req.Force = definition(), true
			}
			_, err := u.try(req)
			u.must(err)
			u.wantActive("web:1 web:2")
		})
	}
}

func TestRevisionsUnderRandomFaults(t *testing.T) {
	faults := []awssim.FaultKind{awssim.Throttle, awssim.ServerError, awssim.LostResponse, awssim.CutShort, awssim.HangAfter, awssim.StaleRead}
	for seed := range uint64(100) {
		k := revisedKinds[seed%2]
		inWorld(t, awssim.Options{}, func(w *world) {
			u := &user{world: w, engine: k.kind(w), keeps: true}
			var mu sync.Mutex
			random, calm := rand.New(rand.NewPCG(seed, 0)), false
			u.Before(func(awssim.Call) awssim.FaultKind {
				mu.Lock()
				defer mu.Unlock()
				if calm || random.IntN(5) > 0 {
					return awssim.NoFault
				}
				return faults[random.IntN(len(faults))]
			})
			for step, spec := range []resource.Value{k.spec(), k.spec(k.change), k.spec(), k.spec(k.change)} {
				time.Sleep(time.Second) // an update's token holds its start, which two real runs never share
				calm = false
				reported := k.number(u.run(engine.OpApply, spec).Live)
				calm = true
				if again := u.apply(spec); again.Plan.Action != lifecycle.ActionNone {
					u.Errorf("seed %d, step %d: revision %s was reported, and then %v differs", seed, step, reported, again.Plan.Changes)
				}
			}
			calm = false
			id := u.run(engine.OpDelete, k.spec()).Plan.ID
			calm = true
			if _, err := u.engine.Driver().Read(u.Context(), id); !errors.Is(err, lifecycle.ErrNotFound) {
				u.Errorf("seed %d: after the deletion, a read gives %v", seed, err)
			}
		})
	}
}

func TestARunWhoseRevisionIsOvertakenFails(t *testing.T) {
	for _, k := range revisedKinds {
		asEachUser(t, k.kind, func(u *user) {
			u.apply(k.spec())
			rival, done := &user{world: u.world, engine: k.kind(u.world)}, false
			u.After(func(call awssim.Call) {
				if call.Action == k.write && !done {
					done = true
					rival.apply(k.spec(strings.Replace(k.change, "2", "3", 1)))
				}
			})
			if _, err := u.try(u.request(engine.OpApply, k.spec(k.change))); err == nil || !strings.Contains(err.Error(), "does not have this spec") {
				u.Errorf("got %v", err)
			}
		})
	}
}

func TestWhatLeavesTheSpecLeavesTheRevision(t *testing.T) {
	const image = `"image": "web:1", `
	for k, extras := range [][]string{{
		container(image + `"command": ["false"]`), container(image + `"user": "nobody"`), container(image + `"cpu": 128`),
		container(image + `"healthCheck": {"command": ["CMD", "false"]}`), container(image + `"environment": [{"name": "A", "value": ""}]`),
		container(image + `"linuxParameters": {"swappiness": 0}`), container(image + `"privileged": true`),
		`"taskRoleArn": "arn:aws:iam::123456789012:role/web"`, `"networkMode": "host"`, `"ephemeralStorage": {"sizeInGiB": 30}`,
	}, {
		`"keyName": "ops"`, `"userData": "ZWNobw=="`, `"ebsOptimized": false`, `"metadataOptions": {"httpTokens": "required"}`,
		`"securityGroupIds": ["sg-1"]`, `"versionDescription": "first"`, `"instanceRequirements": {"vcpuCount": {"min": 0}, "memoryMib": {"min": 0}}`,
	}} {
		k := revisedKinds[k]
		for _, extra := range extras {
			asEachUser(t, k.kind, func(u *user) {
				bare := u.apply(k.spec()).Live.Spec
				u.apply(k.spec(extra))
				if got := u.apply(k.spec()).Live; k.number(got) != "3" || !got.Spec.Equal(bare) {
					u.Errorf("without %s, revision %s is %s", extra, k.number(got), got.Spec)
				}
			})
		}
	}
}

func TestAPlanNamesTheFieldOfTheContainer(t *testing.T) {
	asEachUser(t, (*world).definitions, func(u *user) {
		u.apply(definition(container(`"image": "web:1", "user": "web", "portMappings": [{"containerPort": 80, "hostPort": 80}]`)))
		var paths []string
		for _, change := range u.apply(definition(container(`"image": "web:2", "portMappings": [{"containerPort": 80}]`))).Plan.Changes {
			paths = append(paths, change.Path.String())
		}
		if want := []string{"containerDefinitions[0].image", "containerDefinitions[0].user", "containerDefinitions[0].portMappings"}; !slices.Equal(paths, want) {
			u.Errorf("the changes are at %q", paths)
		}
	})
}

func TestWhatECSFillsInIsNoDrift(t *testing.T) {
	asEachUser(t, (*world).definitions, func(u *user) {
		for _, mode := range []string{"awsvpc", "host", "bridge"} {
			u.apply(definition(`"networkMode": "`+mode+`", "cpu": ".5 vCPU", "memory": "1GB", "taskRoleArn": "web",
				"volumes": [{"name": "tmp"}, {"name": "data", "efsVolumeConfiguration": {"fileSystemId": "fs-1"}}]`,
				container(`"image": "web:1", "portMappings": [{"containerPort": 80}, {"containerPort": 81, "hostPort": 0}], "links": [],
				"environment": [{"name": "A", "value": "1"}, {"name": "B"}], "healthCheck": {"command": ["CMD", "true"]},
				"firelensConfiguration": {"type": "fluentbit"}, "essential": true, "privileged": false`)))
		}
		u.wantActive("web:1 web:2 web:3")
	})
}

func TestOthersRevisionsAreLeftAlone(t *testing.T) {
	asEachUser(t, (*world).definitions, func(u *user) {
		u.RegisterTaskDefinition("web")
		if _, err := u.try(u.request(engine.OpApply, definition())); !errors.As(err, new(*lifecycle.ConflictError)) || u.writes() != "" {
			u.Fatalf("a family without an owner: %v, after %q", err, u.writes())
		}
		u.RegisterTaskDefinition("web")
		adoption := u.request(engine.OpApply, definition())
		adoption.ID, adoption.TakeOver = "web", true
		_, err := u.try(adoption)
		u.must(err)
		u.RegisterTaskDefinition("web")
		u.RegisterTaskDefinition("web-2")
		if got := u.apply(definition()); got.Plan.Action != lifecycle.ActionNone || got.Live.Outputs.Get("revision").AsInt() != 3 {
			u.Errorf("below a pipeline's revision: %s, %s", got.Plan.Action, got.Live.Outputs)
		}
		u.apply(definition(container(`"image": "web:2"`)))
		u.wantActive("web:1 web:2 web:3 web:4 web:5 web-2:1")

		u.Inject(awssim.Fault{Action: "DeregisterTaskDefinition", Kind: awssim.LostResponse})
		u.run(engine.OpDelete, definition())
		u.wantActive("web:1 web:4 web-2:1")
	})
}

func TestANewOwnerGetsEachRevision(t *testing.T) {
	asEachUser(t, (*world).definitions, func(u *user) {
		u.apply(definition())
		u.apply(definition(container(`"image": "web:2"`)))
		heir := engine.Request{Op: engine.OpClaim, Owner: "heir", ID: "web", TakeOver: true}
		_, err := u.engine.Run(u.Context(), heir)
		u.must(err)
		heir.Op = engine.OpRelease
		_, err = u.engine.Run(u.Context(), heir)
		u.must(err)
		live, err := u.engine.Locate(u.Context(), engine.Request{ID: "web"})
		if u.must(err); live.Owner != "" || live.Outputs.Get("revision").AsInt() != 2 {
			u.Errorf("after the release, revision %s belongs to %q", live.Outputs.Get("revision"), live.Owner)
		}
	})
}

func TestWithoutOwnerTagsOnlyTheNewestRevisionGoes(t *testing.T) {
	inWorld(t, awssim.Options{}, func(w *world) {
		u := &user{world: w, keeps: true, engine: engine.New(ecs.TaskDefinitionDescriptor, ecs.NewTaskDefinitionDriver(w.Config()), engine.Options{NoOwnerTag: true})}
		u.run(engine.OpApply, definition())
		u.run(engine.OpApply, definition(container(`"image": "web:2"`)))
		u.Inject(awssim.Fault{Action: "DeregisterTaskDefinition", Kind: awssim.LostResponse})
		deletion := u.request(engine.OpDelete, definition())
		if warnings := u.engine.Warnings(u.Context(), deletion, u.run(engine.OpDelete, definition()).Plan); !strings.Contains(fmt.Sprint(warnings), "only web:2") {
			u.Errorf("the warnings are %q", warnings)
		}
		u.wantActive("web:1")
	})
}

func TestARenameLeavesNothingOfTheOld(t *testing.T) {
	asEachUser(t, (*world).definitions, func(u *user) {
		u.apply(definition())
		u.apply(definition(`"taskRoleArn": "web"`))
		if got := u.apply(definition(`"family": "shop"`)); got.Plan.Action != lifecycle.ActionReplace || len(got.Plan.Carried) > 0 {
			u.Errorf("planned %+v", got.Plan)
		}
		u.wantActive("shop:1")
	})
	for kind, base := range map[int]string{0: `{"name": "old", "imageId": "ami-1"}`, 1: `{"name": "old"}`} {
		asEachUser(t, []func(*world) *engine.Engine{(*world).launchTemplates, (*world).clusters}[kind], func(u *user) {
			u.apply(resource.MustJSON(base))
			u.apply(overlaid(base, []string{`"name": "new"`}))
			if _, err := u.engine.Locate(u.Context(), engine.Request{ID: "old"}); !errors.Is(err, lifecycle.ErrNotFound) {
				u.Errorf("%s: the old one gives %v", base, err)
			}
		})
	}
}

func TestIDsOfTheNewKinds(t *testing.T) {
	asEachUser(t, (*world).launchTemplates, func(u *user) {
		outputs := u.apply(template()).Live.Outputs
		for _, id := range []string{outputs.Get("launchTemplateId").AsString(), outputs.Get("arn").AsString()} {
			if live, err := u.engine.Driver().Read(u.Context(), id); err != nil || live.ID != "workers" {
				u.Errorf("%s gives %v, %v", id, live, err)
			}
		}
		arn := u.RegisterTaskDefinition("web")
		for _, id := range []string{"web:1", arn} {
			if _, err := u.definitions().Driver().Read(u.Context(), id); err == nil || !strings.HasSuffix(err.Error(), "write web") {
				u.Errorf("%s gives %v", id, err)
			}
		}
	})
}

func TestACluster(t *testing.T) {
	asEachUser(t, (*world).clusters, func(u *user) {
		cluster := func(members ...string) resource.Value { return overlaid(`{"name": "prod"}`, members) }
		u.Inject(awssim.Fault{Action: "CreateCluster", Kind: awssim.LostResponse, Times: 1})
		u.apply(cluster(`"tags": {"team": "shop"}`))
		changed := cluster(`"containerInsights": "enhanced", "capacityProviders": ["FARGATE_SPOT", "FARGATE"], "tags": {"team": "web"},
			"defaultCapacityProviderStrategy": [{"capacityProvider": "FARGATE"}], "configuration": {"executeCommandConfiguration": {"logging": "NONE"}}`)
		got := u.apply(changed)
		if got.Plan.Action != lifecycle.ActionUpdate || u.Count("CreateCluster") != 1 {
			u.Errorf("planned %s after %s", got.Plan.Action, u.writes())
		}
		_, err := u.engine.Run(u.Context(), engine.Request{Op: engine.OpApply, Owner: "other", Spec: cluster()})
		if !errors.As(err, new(*lifecycle.ConflictError)) {
			u.Errorf("another owner gets %v", err)
		}

		service, err := u.applyService(web(`"launchType": "EC2"`))
		u.must(err)
		if _, err := u.try(u.request(engine.OpDelete, changed)); err == nil || !strings.Contains(err.Error(), "ClusterContainsServicesException") {
			u.Errorf("with a service in it: %v", err)
		}
		u.must(ecs.NewServiceClient(u.Config()).Delete(u.Context(), service.ID))
		u.run(engine.OpDelete, changed)
		out, err := sdk.NewFromConfig(u.Config()).DescribeClusters(u.Context(), &sdk.DescribeClustersInput{
			Clusters: []string{got.Live.Outputs.Get("arn").AsString()}, Include: []types.ClusterField{types.ClusterFieldTags},
		})
		if u.must(err); *out.Clusters[0].Status != "INACTIVE" {
			u.Errorf("the deleted cluster is %s", *out.Clusters[0].Status)
		}
		if again := u.apply(cluster()); again.Plan.Action != lifecycle.ActionCreate {
			u.Errorf("the name's next use plans %s", again.Plan.Action)
		}
	})
}

// The simulator lets a service's cluster and task definition appear, which must not take their names.
func TestWhatHasOnlyAppearedIsNoConflict(t *testing.T) {
	asEachUser(t, (*world).clusters, func(u *user) {
		_, err := u.applyService(web())
		u.must(err)
		u.apply(resource.MustJSON(`{"name": "prod"}`))
		(&user{world: u.world, engine: u.definitions()}).apply(definition())
	})
}
