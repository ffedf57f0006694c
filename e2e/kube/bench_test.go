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

// BenchmarkThousandObjects runs in real time, against AWS's documented rates. It reads
// the controller's peak memory from /proc, and so needs Linux.
func BenchmarkThousandObjects(b *testing.B) {
	const objects, resync = 1000, time.Minute
	for b.Loop() {
		cluster := kubetest.New(b)
		cluster.Install(b, kubeform)
		w := worldIn(b, cluster, awssim.Start(b, awssim.Options{RateLimits: true}))
		for i := range objects {
			w.create([]kind{service, fleet}[i%2].manifest(fmt.Sprint("web-", i)))
		}
		metrics, start := freeAddress(b), time.Now()
		controller := w.start("--poll", "5s", "--resync", resync.String(), "--metrics-address", metrics, "--leader-elect", "--leader-namespace", "facet-system")
		for w.running() < objects {
			if time.Since(start) > 20*time.Minute {
				b.Fatalf("%d objects are running", w.running())
			}
			time.Sleep(5 * time.Second)
		}
		converging := w.sim.Counts()
		b.ReportMetric(time.Since(start).Seconds(), "s-to-converge")
		b.ReportMetric(float64(converging.Reads), "aws-reads")
		b.ReportMetric(float64(converging.Writes), "aws-writes")

		time.Sleep(5 * time.Second) // for the last Events to be sent
		w.sim.ResetCalls()
		writes := kubernetesWrites(b, metrics)
		time.Sleep(resync * 3 / 2)
		atRest := w.sim.Counts()
		b.ReportMetric(float64(atRest.Reads), "aws-reads-at-rest")
		for metric, value := range map[string]int{
			"aws-throttled": converging.Throttled + atRest.Throttled, "aws-writes-at-rest": atRest.Writes,
			"kube-writes-at-rest": kubernetesWrites(b, metrics) - writes,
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
		if made := len(service.sizes(w.sim)) + len(fleet.sizes(w.sim)); made != objects {
			b.Errorf("%d resources", made)
		}
	}
}

func (w *world) running() int {
	count := 0
	for _, k := range []kind{service, fleet} {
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

// kubernetesWrites counts the controller's requests, except reads and PUTs. Only its
// Lease is written with PUT: RBAC allows it to update nothing else.
func kubernetesWrites(t testing.TB, address string) int {
	body, err := fetch("http://" + address + "/metrics")
	harness.Must(t, err)
	writes := 0
	for line := range strings.Lines(body) {
		if strings.HasPrefix(line, "rest_client_requests_total") && !strings.Contains(line, `"GET"`) && !strings.Contains(line, `"PUT"`) {
			count, _ := strconv.Atoi(strings.Fields(line)[1])
			writes += count
		}
	}
	if writes == 0 {
		t.Fatal("the metrics show no write at all")
	}
	return writes
}
