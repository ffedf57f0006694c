package kube

import (
	"strings"
	"testing"

	"github.com/facetgen/facet/e2e/internal/harness"
	"github.com/facetgen/facet/e2e/internal/kubetest"
	"github.com/facetgen/facet/runtime/aws/awssim"
)

func (w *world) lastKey() string {
	calls := w.sim.Calls()
	if len(calls) == 0 {
		return ""
	}
	return calls[len(calls)-1].AccessKey
}

func TestSecrets(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	controller := w.start("--resync", "1h", "--poll", "200ms", "--log-level", "debug")
	web := w.createReady(service.manifest("web"))
	w.expect(w.lastKey(), "^"+accessKey+"$")

	// With no resync due, only the watch on the Secret can cause these calls.
	aws := w.handle(secret("aws", keys))
	aws.patch(`{"data": null, "stringData": {"provider": "{\"region\": \"us-east-1\", \"access_key\": \"AKIDROTATED\", \"secret_key\": \"` + secretKey + `\"}"}}`)
	w.eventually(func() error { return matches(w.lastKey(), "^AKIDROTATED$") })

	aws.patch(`{"stringData": {"region": "eu-west-1"}}`)
	w.expect(web.await("LocationChanged"), `us-east-1.*eu-west-1`)
	aws.patch(`{"stringData": {"region": "us-east-1", "defaultTags": "\"` + secretKey + `\""}}`)
	w.expect(web.await("SecretInvalid"), "defaultTags")
	seen := web.get().String()

	w.sim.Inject(awssim.Fault{Kind: awssim.Refuse, Code: "UnrecognizedClientException", Message: "AKIDROTATED cannot sign with " + secretKey})
	aws.patch(`{"data": {"defaultTags": null}}`)
	w.expect(web.await("ApplyFailed"), `\(secret\) cannot sign with \(secret\)`)
	w.awaitEvents("ApplyFailed")
	seen += web.get().String() + w.kubectl("get", "events", "-o", "yaml") + controller.Log(t)
	for _, credential := range []string{accessKey, secretKey, "AKIDROTATED"} {
		if strings.Contains(seen, credential) {
			t.Errorf("%s shows in:\n%s", credential, seen)
		}
	}
	w.sim.ClearFaults()
	web.await("Ready")
	w.expectSizes(service, map[string]int{"prod/web": 2})
}

func TestOnlyFlagsAllowTheOwnIdentityAndAnEndpoint(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	other := awssim.Start(t, awssim.Options{Speed: awssim.Instant})
	object := func(name, data string) handle {
		w.create(secret(name, data))
		return w.create(strings.Replace(service.manifest(name), "{name: aws}", "{name: "+name+"}", 1))
	}
	own := object("own", "region: us-east-1")
	endpoint := object("endpoint", keys+`, endpoint: "`+other.URL+`"`)
	both := object("both", `region: us-east-1, endpoint: "`+other.URL+`"`)

	strict := w.start()
	for _, h := range []handle{own, endpoint, both} {
		h.expect(h.await("SecretNotAllowed"), "access_key, secret_key")
	}
	if calls := len(w.sim.Calls()) + len(other.Calls()); calls > 0 {
		t.Errorf("%d calls", calls)
	}
	strict.Kill()

	w.start("--allow-own-identity", "--allow-endpoint")
	own.await("Ready")
	endpoint.await("Ready")
	both.edit(`{"desiredCount": 3}`)
	both.await("SecretNotAllowed")
	w.expectSizes(service, map[string]int{"prod/own": 2})
	harness.Must(t, sameJSON(service.sizes(other), map[string]int{"prod/endpoint": 2}))

	// It never had a resource, so nothing holds it back.
	both.deleteAndAwait()
}

// Its controller serves every namespace, so it does not run beside the other tests.
func TestTenantsAreKeptApart(t *testing.T) {
	a := newWorld(t)
	b := worldIn(t, shared, a.sim)
	a.start("--namespace", "")
	a.create(secret("only-here", keys))
	b.create(strings.Replace(service.manifest("borrower"), "{name: aws}", "{name: only-here}", 1)).await("SecretMissing")

	for _, k := range []kind{service, fleet} {
		web := a.createReady(k.manifest("web"))
		id := web.id()
		a.sim.ResetCalls()
		second := b.create(k.manifest("web", "id: "+id, "tags: {mine: now}"))
		b.expect(second.await("Conflict"), "belongs to an object in another namespace$")
		second.deleteAndAwait()
		if writes := a.sim.Counts().Writes; writes > 0 {
			t.Errorf("%d writes", writes)
		}
		a.expectSizes(k, map[string]int{id: 2})
	}
	namesake := b.create(service.manifest("web"))
	b.expect(namesake.await("Conflict"), "prod/web already exists.*spec.id")
	namesake.deleteAndAwait()
	a.expectSizes(service, map[string]int{"prod/web": 2})
}

func TestAdoption(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.start()
	first := w.createReady(service.manifest("web", "terminationPolicy: DoNotTerminate"))
	first.deleteAndAwait()
	adopter := func(name string, more ...string) handle {
		return w.create(strings.Replace(service.manifest("web", more...), "{name: web}", "{name: "+name+"}", 1))
	}

	adopter("typo", "id: prod/wbe").await("NotFound")
	mistaken := adopter("mistaken", "id: prod/web", "launchType: EXTERNAL")
	w.expect(mistaken.await("ReplacementRefused"), "launchType")
	mistaken.deleteAndAwait()
	w.expectSizes(service, map[string]int{"prod/web": 2})

	// Of rivals that name one resource in different ways, exactly one gets it.
	s, _ := w.sim.Service("prod", "web")
	rivals := []handle{adopter("a", "id: prod/web"), adopter("b", `id: "`+s.ARN+`"`), adopter("c", "id: prod/web")}
	var winner handle
	w.eventually(func() error {
		count := map[string]int{}
		for _, rival := range rivals {
			reason := rival.get("status", "conditions").Index(0).Get("reason").AsString()
			if count[reason]++; reason == "Ready" {
				winner = rival
			}
		}
		return sameJSON(count, map[string]int{"Ready": 1, "Conflict": 2})
	})

	w.create(service.manifest("api")).await("Ready")
	winner.edit(`{"id": "prod/api"}`)
	winner.await("IDChanged")
	w.expectSizes(service, map[string]int{"prod/web": 2, "prod/api": 2})
}

// Each controller serves one namespace, and so stands for a cluster of its own.
func TestTakingAResourceBack(t *testing.T) {
	t.Parallel()
	a := newWorld(t)
	b := worldIn(t, shared, a.sim)
	a.start()
	b.start()
	first := a.createReady(service.manifest("web"))
	second := b.createReady(service.manifest("web", "id: prod/web"))
	first.await("Conflict")

	first.edit(`{"id": "prod/web", "desiredCount": 3}`)
	first.await("Ready")
	second.await("Conflict") // its spec.id has been acted on, or the two would take turns for ever
	a.expectSizes(service, map[string]int{"prod/web": 3})

	second.edit(`{"id": null}`)
	second.await("Conflict")
	second.edit(`{"id": "prod/web"}`)
	second.await("Ready")
	first.await("Conflict")
	a.expectSizes(service, map[string]int{"prod/web": 2})
}

func TestTheControllersOwnRegionIsALocationToo(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.handle(secret("aws", keys)).patch(`{"data": null}`)
	startIn := func(region string) *kubetest.Controller {
		return w.startWith([]string{"AWS_REGION=" + region}, "--allow-own-identity")
	}
	controller := startIn("us-east-1")
	web := w.createReady(fleet.manifest("web"))
	controller.Kill()

	startIn("eu-west-1")
	w.expect(web.await("LocationChanged"), "us-east-1.*eu-west-1")
	w.handle(secret("aws", keys)).patch(`{"stringData": {"region": "us-east-1"}}`)
	web.await("Ready")
	w.expectSizes(fleet, map[string]int{web.id(): 2})
}

// No controller empties a namespace here, so the test does, in the worse order.
func TestASecretIsHeldWhileItsNamespaceIsDeleted(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	controller := w.start()
	aws, spare := w.handle(secret("aws", keys)), w.create(secret("spare", keys))
	web, workers := w.create(service.manifest("web")), w.create(strings.Replace(fleet.manifest("workers"), "{name: aws}", "{name: spare}", 1))
	awaitFinalizers := func(of handle, want string) {
		w.eventually(func() error { return matches(of.get("metadata", "finalizers").String(), want) })
	}
	workers.await("Ready")
	awaitFinalizers(spare, `^\["aws.kubeform.com/ec2fleet"\]$`)
	workers.edit(`{"providerRef": {"name": "aws"}}`)
	awaitFinalizers(spare, `^[^"]*$`)
	awaitFinalizers(aws, `^\[("aws.kubeform.com/(ec2fleet|ecsservice)"(, )?){2}\]$`)
	web.await("Ready")
	aws.delete()
	w.awaitEvents("Warning +SecretHeld")

	controller.Kill()
	w.kubectl("delete", "namespace", w.namespace, "--wait=false")
	web.delete()
	workers.delete()
	w.start()
	for _, object := range []handle{web, workers, aws} {
		object.awaitGone()
	}
	w.expectSizes(service, none)
	w.expectSizes(fleet, none)
}
