package kube

import (
	"cmp"
	"context"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"sigs.k8s.io/controller-runtime/pkg/metrics"

	"github.com/facetgen/facet/runtime/kube/kubeapi"
)

// eventCount stands beside controller-runtime's own metrics, which count the cloud's
// failures as successful reconciles.
var eventCount = promauto.With(metrics.Registry).NewCounterVec(prometheus.CounterOpts{
	Name: "facet_events_total",
	Help: "Events that the controller has recorded, by kind, type and reason.",
}, []string{"kind", "type", "reason"})

// census counts one kind's objects at each scrape.
type census struct {
	reconciler *reconciler
	gauge      *prometheus.Desc
}

func newCensus(r *reconciler) census {
	return census{r, prometheus.NewDesc("facet_objects", "Objects, by kind and phase.", []string{"phase"}, prometheus.Labels{"kind": r.kind.Kind})}
}

func (c census) Describe(out chan<- *prometheus.Desc) { out <- c.gauge }

func (c census) Collect(out chan<- prometheus.Metric) {
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	objects, err := c.reconciler.cached(ctx)
	if err != nil {
		return // the cache is not filled yet, and no count is better than a wrong one
	}
	counts := map[kubeapi.Phase]float64{}
	for i := range objects {
		counts[cmp.Or(kubeapi.Phase(textAt(&objects[i], phasePath)), kubeapi.PhaseInitializing)]++
	}
	for _, phase := range []kubeapi.Phase{kubeapi.PhaseInitializing, kubeapi.PhaseApplying, kubeapi.PhaseRunning, kubeapi.PhaseFailed, kubeapi.PhaseDeleting} {
		out <- prometheus.MustNewConstMetric(c.gauge, prometheus.GaugeValue, counts[phase], string(phase))
	}
}
