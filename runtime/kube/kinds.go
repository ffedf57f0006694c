package kube

import (
	"context"
	"fmt"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/discovery"
	"sigs.k8s.io/controller-runtime/pkg/manager"
)

// kinds starts each kind's reconciler once the cluster has its CRD.
type kinds struct {
	manager   manager.Manager
	discovery discovery.ServerResourcesInterface
	api       schema.GroupVersion
	waiting   map[string]*reconciler
}

// installed returns the waiting reconcilers whose kind the cluster serves.
func (k *kinds) installed() (map[string]*reconciler, error) {
	served, err := k.discovery.ServerResourcesForGroupVersion(k.api.String())
	if apierrors.IsNotFound(err) {
		return nil, nil
	} else if err != nil {
		return nil, fmt.Errorf("asking for the kinds of %s: %w", k.api, err)
	}
	found := map[string]*reconciler{}
	for _, resource := range served.APIResources {
		if r := k.waiting[resource.Kind]; r != nil {
			// The manager's clients discover a kind for themselves, and may be a moment behind.
			if _, err := k.manager.GetRESTMapper().RESTMapping(r.kind.GroupKind(), k.api.Version); err == nil {
				found[resource.Kind] = r
			} else if !meta.IsNoMatchError(err) {
				return nil, err
			}
		}
	}
	return found, nil
}

func (k *kinds) serve(ctx context.Context, installed map[string]*reconciler) error {
	for name, r := range installed {
		if err := r.register(ctx, k.manager); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		delete(k.waiting, name)
	}
	return nil
}

// awaitRest serves the kinds whose CRDs are installed while the controller runs.
func (k *kinds) awaitRest(ctx context.Context, pause time.Duration) error {
	for len(k.waiting) > 0 {
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(pause):
		}
		if installed, err := k.installed(); err != nil {
			k.manager.GetLogger().Error(err, "Cannot look for new CRDs")
		} else if err := k.serve(ctx, installed); err != nil && ctx.Err() == nil {
			return err
		}
	}
	return nil
}
