package kube

import (
	"path/filepath"
	"testing"

	"github.com/facetgen/facet/e2e/internal/harness"
	"github.com/facetgen/facet/e2e/internal/kubetest"
	"github.com/facetgen/facet/runtime/aws/awssim"
)

const (
	stricterProvider = `facet: 1
extends: builtin:aws
rules:
  - {id: has-team, when: {desiredCount: {minimum: 1}}, require: [tags.team]}
  - {id: has-owner, severity: warning, require: [tags.owner]}
`
	stricterService = `resource: ecs.Service
fields:
  enableExecuteCommand: {preset: true}
rules:
  - {id: team-prefix, expect: {name: {pattern: ^shop-}}}
`
)

func TestAStricterReleaseStrandsNothing(t *testing.T) {
	t.Parallel()
	dir := harness.Module(t, "example.com/platform")
	harness.Write(t, filepath.Join(dir, "schema", "provider.yaml"), stricterProvider)
	harness.Write(t, filepath.Join(dir, "schema", "service.yaml"), stricterService)
	harness.Facet(t, dir, "init", "--main", "controller")
	harness.Facet(t, dir, "generate", "--only", "ecs.Service", "--target", "go,kubeform")
	harness.Run(t, dir, nil, "go", "build", "-ldflags=-s -w", "-o", "controller", "./cmd/facet-controller")

	cluster := kubetest.New(t)
	cluster.Install(t, kubeform)
	w := worldIn(t, cluster, awssim.Start(t, awssim.Options{Speed: 200}))
	released := w.start()
	web := w.createReady(service.manifest("web"))
	released.Kill()

	stricter := filepath.Join(dir, "gen", "kubeform")
	cluster.InstallCRDs(t, filepath.Join(stricter, "crds"))
	w.eventually(func() error {
		err := cluster.Admit(t, service.manifest("other"))
		if err == nil {
			return matches("", "the new CRD")
		}
		return matches(err.Error(), "has-team", "team-prefix")
	})
	cluster.StartController(t, filepath.Join(dir, "controller"), stricter, w.sim.Env(), "--namespace", w.namespace, "--poll", "100ms", "--resync", "1s")

	w.kubectl("scale", "ecsservice", "web", "--replicas", "3")
	w.awaitSizes(service, map[string]int{"prod/web": 3})
	web.edit(service.resized)
	w.expect(web.await("Ready"), `must be set\. \[has-team\]`, `\[team-prefix\]`, `should be set\. \[has-owner\]`)
	if !web.get("status", "output", "enableExecuteCommand").AsBool() || web.get("spec", "enableExecuteCommand").IsSet() {
		t.Errorf("the preset must be in the cloud, and not in the spec: %s", web.get())
	}

	harness.Must(t, service.scale(w.sim, "prod/web", 9))
	w.awaitSizes(service, map[string]int{"prod/web": 4})
	web.edit(`{"paused": true}`)
	web.await("Paused")
	web.edit(`{"paused": false, "updatePolicy": "Destroy", "launchType": "EXTERNAL"}`)
	w.expect(web.await("InvalidSpec"), "has-team") // a successor must meet every rule
	w.expectSizes(service, map[string]int{"prod/web": 4})

	// Once it meets a rule, it is held to it.
	web.edit(`{"launchType": null, "tags": {"team": "shop"}}`)
	web.await("Ready")
	refusal := cluster.Try(t, "", "-n", w.namespace, "patch", "ecsservice", "web", "--type", "merge", "-p", `{"spec": {"tags": null}}`)
	w.expect(refusal.Stderr, "has-team")

	web.deleteAndAwait()
	w.awaitSizes(service, none)
}
