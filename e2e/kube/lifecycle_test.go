package kube

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/facetgen/facet/e2e/internal/harness"
	"github.com/facetgen/facet/runtime/aws/awssim"
)

func TestWithKubectl(t *testing.T) {
	bothKinds(t, func(w *world, k kind) {
		controller := w.start()
		apply := func(manifest string) { w.cluster.Apply(w, manifest, "-n", w.namespace) }
		ready := func(name string) { w.kubectl("wait", "--for=condition=Ready", "--timeout=3m", k.name, name) }
		web := w.handle(k.manifest("web"))

		apply(k.manifest("web", "tags: {team: a, old: b}"))
		ready("web")
		id := web.id()
		w.expectSizes(k, map[string]int{id: 2})
		w.expect(w.kubectl("get", k.name), `NAME +PHASE +READY .* AGE`, `web +Running +True .*\b2\b`)
		w.expect(web.get("status").String(), `lineage: "`+web.get("metadata", "uid").AsString(), `serial: 1\b`, `observedGeneration: 1\b`, `(runningCount|fulfilledCapacity): 2\b`)

		// Applying the same again, as a GitOps tool does, writes nothing anywhere.
		w.sim.ResetCalls()
		apply(k.manifest("web", "tags: {team: a, old: b}"))
		version := web.get("metadata", "resourceVersion")
		w.awaitChecks()
		if !web.get("metadata", "resourceVersion").Equal(version) || web.get("metadata", "generation").AsInt() != 1 || w.sim.Counts().Writes > 0 {
			w.Errorf("at rest: %+v\n%s", w.sim.Counts(), web.get())
		}

		apply(k.manifest("web", "tags: {team: a}"))
		w.kubectl("patch", k.name, "web", "--type=merge", "-p", `{"spec": `+k.resized+`}`)
		ready("web")
		w.expectSizes(k, map[string]int{id: 4})
		w.expect(web.get("status", "output", "tags").String(), `^{team: "a"}$`)

		harness.Must(w, k.scale(w.sim, id, 9))
		w.awaitSizes(k, map[string]int{id: 4})
		w.eventually(func() error {
			return matches(w.kubectl("describe", k.name, "web"), "Normal +Creating", "Warning +Drifted")
		})

		w.kubectl("patch", k.name, "web", "--type=merge", "-p", `{"spec": {"terminationPolicy": "DoNotTerminate"}}`)
		w.kubectl("delete", k.name, "web")
		w.expectSizes(k, map[string]int{id: 4})

		apply(strings.Replace(k.manifest("web", "id: "+id), "{name: web}", "{name: heir}", 1))
		ready("heir")
		w.expectSizes(k, map[string]int{id: 2})
		w.kubectl("delete", k.name, "heir")
		w.expectSizes(k, none)

		log := controller.Log(w)
		w.expect(log, `"msg":"Creating the resource\.".*"name":"web"`)
		if strings.Contains(log, "forbidden") || strings.Contains(log, `"level":"ERROR"`) {
			w.Error("the controller logged an error")
		}
	})
}

func TestReplacement(t *testing.T) {
	bothKinds(t, func(w *world, k kind) {
		w.start()
		web := w.createReady(strings.Replace(k.manifest("web"), "cluster: prod", "cluster: prod, launchType: EC2", 1))
		refused := w.cluster.Try(w, "", "-n", w.namespace, "patch", k.name, "web", "--type=merge", "-p", `{"spec": `+k.replaced+`}`)
		w.expect(refused.Stderr, "set updatePolicy to Destroy")

		web.edit(strings.Replace(k.replaced, "{", `{"updatePolicy": "Destroy", `, 1))
		web.await("Ready")
		w.expectSizes(k, map[string]int{web.id(): 2})
		if deleted := w.sim.Count(k.deletion); deleted != 1 {
			w.Errorf("%d deletions", deleted)
		}

		// A resource that someone else deletes comes back.
		harness.Must(w, w.sim.Remove(web.id()))
		w.eventually(func() error { return sameJSON(k.sizes(w.sim), map[string]int{web.id(): 2}) })
	})
}

func TestBadImage(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.start()
	w.sim.Script("web:1", awssim.BadImage)
	web := w.create(service.manifest("web", "tags: {trial: first}"))
	w.expect(web.await("ImagePull"), "CannotPullContainerError", "Fix: ")
	w.eventually(func() error { return matches(w.kubectl("describe", "ecsservice", "web"), "Warning +ImagePull .*") })
	w.expect(web.get("status", "conditions").String(), `type: "Reconciling"`)

	web.edit(`{"taskDefinition": "web:2", "tags": null}`)
	web.await("Ready")
	if s, _ := w.sim.Service("prod", "web"); !s.Steady || !strings.HasSuffix(s.TaskDefinition, "web:2") || s.Tags["trial"] != "" {
		t.Errorf("%+v", s)
	}
}

func TestARolledBackReleaseWaitsToBeAskedFor(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.start("--resync", "300ms")
	web := w.createReady(service.manifest("web", "deploymentCircuitBreaker: [{enable: true, rollback: true}]"))
	w.sim.Script("web:2", awssim.Crash)
	web.edit(`{"taskDefinition": "web:2"}`)
	w.eventually(func() error {
		return matches(web.get("status").String(), `phase: "Failed"`, `type: "Stalled"`, `(?i)roll(ed |ing )?back`)
	})
	w.awaitChecks()
	w.awaitChecks()
	if updates := w.sim.Count("UpdateService"); updates != 1 {
		t.Errorf("%d updates", updates)
	}
	w.awaitEvents("Warning .*was rolled back")

	w.sim.Script("web:2", awssim.Healthy)
	w.kubectl("annotate", "--overwrite", "ecsservice", "web", "aws.kubeform.com/retry=1")
	web.await("Ready")
	if s, _ := w.sim.Service("prod", "web"); !strings.HasSuffix(s.TaskDefinition, "web:2") || w.sim.Count("UpdateService") != 2 {
		t.Errorf("after %d updates: %+v", w.sim.Count("UpdateService"), s)
	}
}

func TestWhatStaysInTheCloudIsWarnedOf(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.start()
	web, workers := w.create(service.manifest("web")), w.create(fleet.manifest("workers"))
	web.await("Ready")
	workers.await("Ready")
	web.edit(`{"desiredCount": null}`)
	workers.edit(`{"terminateInstances": null}`)
	w.kubectl("delete", fleet.name, "workers")
	w.awaitEvents("Warning +ValueKept .*: desiredCount", "Warning +LeftBehind .*instances keep running")
}

func TestIgnoreChangesAndPause(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.start()
	web := w.createReady(service.manifest("web", "ignoreChanges: [desiredCount]", "remoteBackend: {type: s3, ref: {name: state}}"))
	w.awaitEvents("Warning +RemoteBackendIgnored")
	harness.Must(t, w.sim.Scale("prod", "web", 7))
	web.edit(`{"tags": {"a": "b"}}`)
	web.await("Ready")
	w.expectSizes(service, map[string]int{"prod/web": 7})

	web.edit(`{"paused": true}`)
	web.await("Paused")
	w.sim.ResetCalls()
	web.edit(`{"ignoreChanges": null}`)
	web.await("Paused")
	web.delete()
	web.await("Paused")
	if calls := w.sim.Calls(); len(calls) > 0 {
		t.Errorf("while paused: %v", calls)
	}
	web.edit(`{"paused": false}`)
	web.awaitGone()
	w.expectSizes(service, none)
}

func TestAFailedDeleteKeepsTheFinalizer(t *testing.T) {
	bothKinds(t, func(w *world, k kind) {
		w.start()
		web := w.createReady(k.manifest("web"))
		w.sim.Inject(awssim.Fault{Action: k.deletion, Kind: awssim.AccessDenied})
		web.delete()
		w.expect(web.await("DeleteFailed"), k.deletion, "AccessDenied|UnauthorizedOperation")

		w.handle(secret("aws", keys)).remove()
		w.expect(web.await("SecretMissing"), "the Secret aws does not exist", "create it again", "DoNotTerminate")
		w.expect(web.get().String(), `finalizers: \["aws.kubeform.com/facet"\]`, `phase: "Deleting"`)
		if len(k.sizes(w.sim)) != 1 {
			w.Fatal("the resource has gone")
		}

		w.sim.ClearFaults()
		w.create(secret("aws", keys))
		web.awaitGone()
		w.expectSizes(k, none)
	})
}

// kstatus, which Flux waits with, passes any object whose status names no generation.
func TestANewObjectDoesNotLookReady(t *testing.T) {
	bothKinds(t, func(w *world, k kind) {
		w.expect(w.create(k.manifest("web")).get("status").String(), `^{observedGeneration: 0}$`)
	})
}

// The spec would be stored again in the checkpoint and in the output, and etcd takes 1.5 MB.
func TestALargeSpec(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.start()
	web := w.createReady(service.manifest("web", "serviceConnectConfiguration: [{enabled: true, namespace: apps, logConfiguration: [{logDriver: awslogs, options: {filter: "+strings.Repeat("a", 600_000)+"}}]}]"))
	w.expect(web.get("status", "output").String(), `^{id: "prod/web"}$`)
	web.edit(service.resized)
	web.await("Ready")
}

func TestSamplesAndExplain(t *testing.T) {
	t.Parallel()
	samples := filepath.Join(kubeform, "samples")
	files, _ := filepath.Glob(filepath.Join(samples, "*.yaml"))
	for _, mode := range []string{"--server-side=false", "--server-side=true"} {
		w := newWorld(t)
		w.kubectl("apply", mode, "-f", samples)
		w.kubectl("apply", mode, "-f", samples)
		if objects := strings.Fields(w.kubectl("get", "kubeform", "-o", "name")); len(objects) != len(files) || len(files) < 7 {
			t.Errorf("%d samples made %v", len(files), objects)
		}
	}
	for path, pattern := range map[string]string{
		"ecsservice.spec.schedulingStrategy":           `(?s)ENUM:\s+REPLICA\s+DAEMON.*A\s+change\s+replaces\s+the\s+resource`,
		"ec2fleets.spec.launchTemplateConfig.override": `(?s)DESCRIPTION:\s+\w+ \w+ \w+.*weightedCapacity\s+<number>\s+\w+ \w+`,
		"ecsservice.status.output.runningCount":        `DESCRIPTION:\s+\w+ \w+ \w+`,
	} {
		harness.Must(t, harness.Poll(func() error { return matches(shared.Try(t, "", "explain", path).Stdout, pattern) }))
	}
}
