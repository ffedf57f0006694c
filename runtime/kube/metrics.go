package kube

import (
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"sigs.k8s.io/controller-runtime/pkg/metrics"
)

// eventCount stands beside controller-runtime's own metrics, which count the cloud's
// failures as successful reconciles.
var eventCount = promauto.With(metrics.Registry).NewCounterVec(prometheus.CounterOpts{
	Name: "facet_events_total",
	Help: "Events that the controller has recorded, by kind, type and reason.",
}, []string{"kind", "type", "reason"})
