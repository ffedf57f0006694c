package kube

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/healthz"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	metricsserver "sigs.k8s.io/controller-runtime/pkg/metrics/server"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/facetgen/facet/internal/kubeshape"
	"github.com/facetgen/facet/runtime/lifecycle"
)

func run(ctx context.Context, config *rest.Config, registry *lifecycle.Registry, o options) error {
	api, err := schema.ParseGroupVersion(registry.APIVersion)
	if err != nil {
		return fmt.Errorf("the registry's API version: %w", err)
	}
	name := kubeshape.ControllerName(registry.Name)
	mgr, err := newManager(config, name, o)
	if err != nil {
		return err
	}
	shared := &connections{registry: registry, options: o, cache: mgr.GetCache(), api: mgr.GetAPIReader()}
	served := 0
	for _, kind := range registry.Kinds {
		r := &reconciler{
			kind: api.WithKind(kind.Descriptor.Kind), descriptor: kind.Descriptor, options: o, connections: shared,
			client: mgr.GetClient(), api: mgr.GetAPIReader(), cache: mgr.GetCache(), events: mgr.GetEventRecorder(name),
		}
		_, err := mgr.GetRESTMapper().RESTMapping(r.kind.GroupKind(), api.Version)
		if meta.IsNoMatchError(err) {
			mgr.GetLogger().Info("Passing over a kind whose CRD is not installed", "kind", r.kind.Kind)
			continue
		}
		if err == nil {
			err = r.register(ctx, mgr)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", r.kind.Kind, err)
		}
		served++
	}
	if served == 0 {
		return fmt.Errorf("the cluster has no CRD of %s; install them with kubectl apply -k", api)
	}
	return mgr.Start(ctx)
}

func newManager(config *rest.Config, name string, o options) (manager.Manager, error) {
	config.QPS = -1 // the API server's own priority and fairness does this better
	config.UserAgent = name
	caching := cache.Options{DefaultTransform: keepIndexed}
	if o.namespace != "" {
		caching.DefaultNamespaces = map[string]cache.Config{o.namespace: {}}
	}
	mgr, err := manager.New(config, manager.Options{
		Cache:                         caching,
		Metrics:                       metricsserver.Options{BindAddress: cmp.Or(o.metricsAddress, "0")},
		HealthProbeBindAddress:        o.healthAddress,
		LeaderElection:                o.leaderElect,
		LeaderElectionID:              name,
		LeaderElectionNamespace:       o.leaderNamespace,
		LeaderElectionReleaseOnCancel: true,
	})
	if err != nil {
		return nil, err
	}
	synced := func(request *http.Request) error {
		if !mgr.GetCache().WaitForCacheSync(request.Context()) {
			return errors.New("the cluster's objects have not been read yet")
		}
		return nil
	}
	return mgr, cmp.Or(mgr.AddHealthzCheck("ping", healthz.Ping), mgr.AddReadyzCheck("cache", synced))
}

// The cache's indexes.
const (
	bySecret = "secret"
	byOwner  = "owner"
	byClaim  = "claim"
)

var (
	secretPath = []string{"spec", kubeshape.ProviderRef, "name"}
	claimPath  = []string{"status", "checkpoint", "claim"}
)

var indexes = map[string]client.IndexerFunc{
	bySecret: func(o client.Object) []string { return []string{textAt(o, secretPath)} },
	byClaim:  func(o client.Object) []string { return []string{textAt(o, claimPath)} },
	byOwner:  func(o client.Object) []string { return []string{lifecycle.OwnerTag(string(o.GetUID()))} },
}

// keepIndexed strips a cached object to what the indexes need. A reconcile reads
// its object from the API server, since a stale checkpoint would repeat a step.
// A Secret's annotations go too: kubectl keeps a copy of its data there.
func keepIndexed(item any) (any, error) {
	switch whole := item.(type) {
	case *metav1.PartialObjectMetadata:
		whole.Annotations, whole.Labels, whole.ManagedFields = nil, nil, nil
	case *unstructured.Unstructured:
		kept := &unstructured.Unstructured{}
		kept.SetGroupVersionKind(whole.GroupVersionKind())
		kept.SetNamespace(whole.GetNamespace())
		kept.SetName(whole.GetName())
		kept.SetUID(whole.GetUID())
		kept.SetResourceVersion(whole.GetResourceVersion())
		kept.SetGeneration(whole.GetGeneration())
		return kept, cmp.Or(
			unstructured.SetNestedField(kept.Object, textAt(whole, secretPath), secretPath...),
			unstructured.SetNestedField(kept.Object, textAt(whole, claimPath), claimPath...),
		)
	}
	return item, nil
}

func textAt(object client.Object, path []string) string {
	whole, ok := object.(*unstructured.Unstructured)
	if !ok {
		return ""
	}
	text, _, _ := unstructured.NestedString(whole.Object, path...)
	return text
}

func secretMetadata() *metav1.PartialObjectMetadata {
	secret := &metav1.PartialObjectMetadata{}
	secret.SetGroupVersionKind(corev1.SchemeGroupVersion.WithKind("Secret"))
	return secret
}

func (r *reconciler) register(ctx context.Context, mgr manager.Manager) error {
	for name, keys := range indexes {
		if err := mgr.GetFieldIndexer().IndexField(ctx, r.empty(), name, keys); err != nil {
			return err
		}
	}
	// A deletion raises the generation too. The controller's own writes do not.
	changed := predicate.Funcs{UpdateFunc: func(e event.UpdateEvent) bool {
		return e.ObjectOld.GetGeneration() != e.ObjectNew.GetGeneration() || e.ObjectOld.GetUID() != e.ObjectNew.GetUID()
	}}
	return builder.ControllerManagedBy(mgr).
		Named(strings.ToLower(r.kind.Kind)).
		For(r.empty(), builder.WithPredicates(changed)).
		WatchesMetadata(secretMetadata(), handler.EnqueueRequestsFromMapFunc(r.usersOf), builder.WithPredicates(predicate.ResourceVersionChangedPredicate{})).
		WithOptions(controller.Options{MaxConcurrentReconciles: r.options.workers}).
		Complete(r)
}

func (r *reconciler) usersOf(ctx context.Context, secret client.Object) []reconcile.Request {
	r.connections.forget(secret)
	users, _ := r.lookUp(ctx, bySecret, secret.GetName(), client.InNamespace(secret.GetNamespace())) // at worst, the next resync sees the change
	requests := make([]reconcile.Request, len(users))
	for i := range users {
		requests[i].NamespacedName = client.ObjectKeyFromObject(&users[i])
	}
	return requests
}

func (r *reconciler) lookUp(ctx context.Context, index, key string, within ...client.ListOption) ([]unstructured.Unstructured, error) {
	var found unstructured.UnstructuredList
	found.SetGroupVersionKind(r.kind.GroupVersion().WithKind(r.kind.Kind + "List"))
	err := r.cache.List(ctx, &found, append(within, client.MatchingFields{index: key})...)
	return found.Items, err
}
