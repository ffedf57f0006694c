package kube

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/facetgen/facet/internal/kubeshape"
	"github.com/facetgen/facet/runtime/internal/refs"
	"github.com/facetgen/facet/runtime/kube/kubeapi"
	"github.com/facetgen/facet/runtime/lifecycle"
	"github.com/facetgen/facet/runtime/resource"
)

// The reasons with which an object waits for another.
const (
	dependencyNotFound = "DependencyNotFound"
	dependencyNotReady = "DependencyNotReady"
	inUse              = "InUse"
)

// awaited says that an object waits for another. That is no failure: a folder is applied in any order.
type awaited struct{ reason, message string }

func (a *awaited) Error() string { return a.message }

func await(reason, format string, args ...any) error {
	return &awaited{reason, fmt.Sprintf(format, args...)}
}

func (o *object) reportWait(reason, message string) {
	phase := kubeapi.PhaseApplying
	if o.State.ID == "" {
		phase = kubeapi.PhaseInitializing
	}
	if o.report(phase, metav1.ConditionFalse, kubeapi.ConditionReconciling, reason, message) {
		o.announce(false, reason, message)
	}
}

// resolve puts the value of each reference into the object's spec, for this reconcile alone.
func (r *reconciler) resolve(ctx context.Context, o *object) error {
	links, err := refs.Links(r.family.registry, o.envelope.References)
	if err != nil {
		return refuse(invalidSpec, "%v", err)
	}
	if err := r.refuseCycle(ctx, o, links); err != nil {
		return err
	}
	var values []resource.Value
	lives, labels := map[node]*lifecycle.Live{}, map[string]string{}
	spec, err := refs.Resolve(o.declared, links, func(i int) (value resource.Value, err error) {
		link := links[i]
		if link.IsSecret() {
			value, label, err := r.readSecret(ctx, o, link)
			labels[keyOfSecret(link, value)], values = label, append(values, resource.String(label))
			return value, err
		}
		value, err = r.readOutput(ctx, o, link, lives)
		values = append(values, value)
		return value, err
	})
	if err != nil {
		return err
	}
	if o.spec = o.descriptor.Spec.Normalize(spec); len(labels) > 0 {
		o.State.Labels = labels
	}
	o.secrets = secretsOf(o.descriptor.Spec, o.spec)
	o.forgiveUnknownVersions(r.memory.of(o).labels)
	for target, live := range lives {
		o.using = append(o.using, useOf(target, live.ID))
	}
	// Until this spec has been applied, the resource may still have the values of earlier ones.
	o.Uses = slices.Compact(slices.Sorted(slices.Values(slices.Concat(o.Uses, o.using))))
	slices.Sort(o.using)

	resolved := ""
	if len(values) > 0 {
		resolved = digest("", resource.List(values...))
	}
	if resolved != o.Resolved && o.current(kubeapi.ConditionReady) != nil {
		o.reportProgress(lifecycle.Progress{}) // the conditions were about other values
	}
	o.Resolved = resolved
	return nil
}

func (r *reconciler) refuseCycle(ctx context.Context, o *object, links []refs.Link) error {
	self := nodeOf(o)
	_, cycle := refs.Order([]node{self}, func(n node) (needs []node) {
		if n != self {
			if other := r.family.cached(ctx, o.GetNamespace(), n); other != nil {
				return r.family.tiesOf(other).refers
			}
			return nil
		}
		for _, link := range links {
			if !link.IsSecret() {
				needs = append(needs, node(link.String()))
			}
		}
		return needs
	})
	if slices.Contains(cycle, self) {
		return refuse("DependencyCycle", "these refer to each other, so none can be made first: %s; take one of the references out, or give its value instead", strings.Join(namesOf(cycle), " -> "))
	}
	return nil
}

// readOutput reads each object once, into lives, so that two references to it never mix two of its versions.
func (r *reconciler) readOutput(ctx context.Context, o *object, link refs.Link, lives map[node]*lifecycle.Live) (resource.Value, error) {
	target := node(link.String())
	if lives[target] == nil {
		live, err := r.readTarget(ctx, o, link)
		if err != nil {
			return resource.Value{}, err
		}
		lives[target] = live
	}
	value, err := link.ValueIn(lives[target])
	if errors.Is(err, refs.ErrNoValue) {
		return value, await(dependencyNotReady, "%v", err)
	} else if err != nil {
		return value, refuse(invalidSpec, "%v", err)
	}
	return value, nil
}

func (r *reconciler) readTarget(ctx context.Context, o *object, link refs.Link) (*lifecycle.Live, error) {
	d := link.Target.Descriptor
	member := r.family.member(d.Kind)
	if member == nil {
		return nil, await(dependencyNotFound, "%s does not exist, since the cluster has no CRD for its kind", link)
	}
	raw := member.empty()
	if err := r.api.Get(ctx, client.ObjectKey{Namespace: o.GetNamespace(), Name: link.Name}, raw); apierrors.IsNotFound(err) {
		return nil, await(dependencyNotFound, "%s does not exist in the namespace %s", link, o.GetNamespace())
	} else if err != nil {
		return nil, fmt.Errorf("reading %s: %w", link, err)
	}
	switch offered := offerOf(raw); {
	case offered.deleted && (!offered.output.IsSet() || !holdsUp(o.Unstructured, o.Uses, raw)):
		return nil, await(dependencyNotReady, "%s is being deleted", link)
	case offered.output.IsSet():
		// Each import passes over the other's fields.
		live := &lifecycle.Live{ID: offered.output.Get(kubeshape.ID).AsString()}
		live.Spec, _ = d.Spec.Import(resource.Kubeform, offered.output)
		live.Outputs, _ = d.Outputs.Import(resource.Kubeform, offered.output)
		return live, nil
	case offered.trouble != "":
		return nil, await(dependencyNotReady, "%s is stalled with %s", link, offered.trouble)
	default:
		return nil, await(dependencyNotReady, "%s is not ready yet", link)
	}
}

// holdsUp reports whether an object that refers to a deleted one keeps it from going. One that came
// after the deletion does not: it waits for a new object of that name, which needs the old one gone.
func holdsUp(referrer client.Object, uses []use, deleted client.Object) bool {
	return referrer.GetCreationTimestamp().Time.Before(deleted.GetDeletionTimestamp().Time) || slices.ContainsFunc(uses, func(u use) bool {
		target, _ := u.split()
		return target == nodeOf(deleted)
	})
}

// holders returns the objects that keep a deleted one from going.
func (f *family) holders(ctx context.Context, deleted client.Object) (all []node, err error) {
	referrers, err := f.referrers(ctx, deleted.GetNamespace(), nodeOf(deleted))
	for i := range referrers {
		referrer := &referrers[i]
		isDone := referrer.GetDeletionTimestamp() != nil && !isGuarded(referrer)
		if !isDone && holdsUp(referrer, f.tiesOf(referrer).uses, deleted) {
			all = append(all, nodeOf(referrer))
		}
	}
	slices.Sort(all)
	return all, err
}

// awaitReferrers holds a deletion while something refers to the object. Deleted objects that
// hold each other up in a circle go in any order.
func (r *reconciler) awaitReferrers(ctx context.Context, o *object) error {
	holders, err := r.family.holders(ctx, o)
	if err != nil || len(holders) == 0 {
		return err
	}
	self := nodeOf(o)
	holders = slices.DeleteFunc(holders, func(holder node) bool {
		seen := map[node]bool{}
		var waitsForSelf func(node) bool
		waitsForSelf = func(n node) bool {
			if n == self || seen[n] {
				return n == self
			}
			seen[n] = true
			other := r.family.cached(ctx, o.GetNamespace(), n)
			if other == nil || other.GetDeletionTimestamp() == nil {
				return false
			}
			next, _ := r.family.holders(ctx, other) // after an error the deletion stays held
			return slices.ContainsFunc(next, waitsForSelf)
		}
		return waitsForSelf(holder)
	})
	const most = 10
	switch {
	case len(holders) == 0:
		return nil
	case len(holders) > most:
		holders = append(holders[:most], "and others")
	}
	return await(inUse, "the resource is deleted once nothing refers to it any more, which these still do: %s%s", strings.Join(namesOf(holders), ", "), o.wayOut())
}

// isReplacedInUse reports whether another object's resource still has values of one that the object is replacing.
func (r *reconciler) isReplacedInUse(ctx context.Context, o *object) (bool, error) {
	replaced := o.State.RetireIDs()
	if o.State.Creation != nil {
		replaced = append(replaced, o.State.ID) // the next step may make its successor and see that steady
	}
	if len(replaced) == 0 {
		return false, nil
	}
	referrers, err := r.family.referrers(ctx, o.GetNamespace(), nodeOf(o))
	return slices.ContainsFunc(referrers, func(referrer unstructured.Unstructured) bool {
		uses := r.family.tiesOf(&referrer).uses
		return slices.ContainsFunc(replaced, func(id string) bool { return slices.Contains(uses, useOf(nodeOf(o), id)) })
	}), err
}
