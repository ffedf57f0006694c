package kube

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/facetgen/facet/e2e/internal/harness"
	"github.com/facetgen/facet/e2e/internal/kubetest"
	"github.com/facetgen/facet/runtime/aws/awssim"
)

// referring holds two kinds that refer, each followed by the kind that it refers to.
var referring = []kind{
	{name: service.name, spec: strings.Replace(service.spec, `taskDefinition: "web:1"`, "taskDefinitionRef: {name: NAME}", 1)},
	{name: "EcsTaskDefinition", spec: `family: NAME, containerDefinitions: [{name: web, image: "nginx:1.27", memory: 512}]`},
	{name: fleet.name, spec: strings.Replace(fleet.spec, `launchTemplateName: workers, version: "1"`, "launchTemplateIDRef: {name: NAME}, versionRef: {name: NAME}", 1)},
	{name: "Ec2LaunchTemplate", spec: "name: NAME, imageID: ami-0a1b2c3d"},
}

// BenchmarkThousandObjects runs in real time, against AWS's documented rates. It reads
// the controller's peak memory from /proc, and so needs Linux. Without leader
// election there is no Lease, so any write at rest is one too many.
func BenchmarkThousandObjects(b *testing.B) {
	const objects, resync = 1000, time.Minute
	for b.Loop() {
		cluster := kubetest.New(b)
		cluster.Install(b, kubeform)
		w := worldIn(b, cluster, awssim.Start(b, awssim.Options{RateLimits: true}))
		for i := range objects / len(referring) {
			for _, k := range referring {
				w.create(k.manifest(fmt.Sprint("web-", i)))
			}
		}
		metrics, _ := harness.FreeAddress(b)
		start := time.Now()
		controller := w.start("--poll", "5s", "--resync", resync.String(), "--metrics-address", metrics)
		for ready := 0; ready < objects; ready = w.sum(metrics, `^facet_objects.*phase="Running"`) {
			if time.Since(start) > 20*time.Minute {
				b.Fatalf("%d objects are ready", ready)
			}
			time.Sleep(2 * time.Second)
		}
		converging, converged := w.sim.Counts(), time.Since(start)
		b.ReportMetric(converged.Seconds(), "s-to-converge")
		b.ReportMetric(float64(converging.Reads), "aws-reads")
		b.ReportMetric(float64(converging.Writes), "aws-writes")

		time.Sleep(5 * time.Second) // for the last Events to be sent
		w.sim.ResetCalls()
		writes := w.sum(metrics, kubernetesWrites)
		time.Sleep(resync * 3 / 2)
		atRest := w.sim.Counts()
		b.ReportMetric(float64(atRest.Reads), "aws-reads-at-rest")
		for metric, value := range map[string]int{
			"aws-throttled": converging.Throttled + atRest.Throttled, "aws-writes-at-rest": atRest.Writes,
			"kube-writes-at-rest": w.sum(metrics, kubernetesWrites) - writes,
		} {
			if b.ReportMetric(float64(value), metric); value > 0 {
				b.Errorf("%s: %d", metric, value)
			}
		}
		peak := regexp.MustCompile(`VmHWM:\s+(\d+) kB`).FindStringSubmatch(harness.Read(b, fmt.Sprintf("/proc/%d/status", controller.Process.Pid)))
		kibibytes, _ := strconv.ParseFloat(peak[1], 64)
		if b.ReportMetric(kibibytes/1024, "peak-MiB"); kibibytes > 200*1024 {
			b.Errorf("the controller took %.0f MiB", kibibytes/1024)
		}
		// A benchmark that fails reports no metrics.
		b.Logf("%.0f s to converge, with %+v; at rest %+v; %.0f MiB", converged.Seconds(), converging, atRest, kibibytes/1024)
		if made := len(service.sizes(w.sim)) + len(fleet.sizes(w.sim)); made != objects/2 || w.running() != objects || writes == 0 {
			b.Errorf("%d services and fleets for %d running objects, after %d writes", made, w.running(), writes)
		}
	}
}

func (w *world) running() int {
	count := 0
	for _, k := range referring {
		var list unstructured.UnstructuredList
		list.SetAPIVersion("aws.kubeform.com/v1alpha1")
		list.SetKind(k.name + "List")
		harness.Must(w, w.cluster.Client.List(w.Context(), &list))
		for _, item := range list.Items {
			if phase, _, _ := unstructured.NestedString(item.Object, "status", "phase"); phase == "Running" {
				count++
			}
		}
	}
	return count
}

const kubernetesWrites = `^rest_client_requests_total.*method="(?:POST|PUT|PATCH|DELETE)"`

// sum adds up the controller's metrics that match a pattern.
func (w *world) sum(address, pattern string) int {
	body := w.serves(address + "/metrics")
	total := 0
	for _, match := range regexp.MustCompile(`(?m)`+pattern+`.* (\d+)$`).FindAllStringSubmatch(body, -1) {
		count, _ := strconv.Atoi(match[1])
		total += count
	}
	return total
}
