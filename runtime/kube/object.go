package kube

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	ctrllog "sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/facetgen/facet/internal/kubeshape"
	"github.com/facetgen/facet/runtime/kube/kubeapi"
	"github.com/facetgen/facet/runtime/lifecycle"
	"github.com/facetgen/facet/runtime/resource"
)

// oldFinalizer is that of kubeform's own controller.
const oldFinalizer = "kfc.io"

type status struct {
	ObservedGeneration int64              `json:"observedGeneration,omitempty"`
	Phase              kubeapi.Phase      `json:"phase,omitempty"`
	Conditions         []metav1.Condition `json:"conditions,omitempty"`
	State              *kubeapi.State     `json:"state,omitempty"`
	Checkpoint         *checkpoint        `json:"checkpoint,omitempty"`
	Output             resource.Value     `json:"output,omitzero"`
}

// object is a custom resource in the course of one reconcile.
type object struct {
	*unstructured.Unstructured
	*checkpoint // the one in status

	descriptor *resource.Descriptor
	envelope   kubeshape.Envelope
	spec       resource.Value // canonical and normalised
	violations []resource.Violation
	status     status
	stored     []byte   // the status that the API server has
	secrets    []string // to keep out of messages
	news       []notice
}

func readObjectOf(d *resource.Descriptor, raw *unstructured.Unstructured) (*object, error) {
	o := &object{Unstructured: raw, descriptor: d}
	written, err := resource.FromAny(raw.Object["spec"])
	if err == nil {
		o.stored, err = json.Marshal(raw.Object["status"])
	}
	if err == nil {
		err = json.Unmarshal(o.stored, &o.status)
	}
	if err == nil {
		o.stored, err = json.Marshal(o.status)
	}
	if err != nil {
		return nil, fmt.Errorf("reading the object: %w", err)
	}
	o.envelope, o.spec, o.violations = kubeshape.Check(d.Spec, written)
	o.spec = d.Spec.Normalize(o.spec)
	o.secrets = secretsOf(d.Spec, o.spec)
	if o.status.Checkpoint == nil {
		o.status.Checkpoint = &checkpoint{Inherited: o.status.Output.Get(kubeshape.ID).AsString()}
	}
	if o.status.State == nil {
		o.status.State = &kubeapi.State{Version: 1, Lineage: o.owner()}
	}
	o.checkpoint = o.status.Checkpoint
	return o, nil
}

func (o *object) owner() string { return string(o.GetUID()) }

func (o *object) isDeleted() bool { return o.GetDeletionTimestamp() != nil }

func (o *object) finalizer() string { return o.GroupVersionKind().Group + "/facet" }

func (o *object) isGuarded() bool {
	return slices.Contains(o.GetFinalizers(), o.finalizer()) || slices.Contains(o.GetFinalizers(), oldFinalizer)
}

// observe shows in status.output what was read.
func (o *object) observe(live *lifecycle.Live) {
	output := resource.Map(map[string]resource.Value{
		kubeshape.ID:          resource.String(live.ID),
		kubeshape.ProviderRef: resource.Map(map[string]resource.Value{"name": resource.String(o.envelope.Secret)}),
	})
	add := func(fields *resource.Object, observed resource.Value) {
		for name, value := range fields.Export(resource.Kubeform, withoutSecrets(fields, observed)).Entries() {
			output = output.With(name, value)
		}
	}
	add(o.descriptor.Spec, live.Spec)
	add(o.descriptor.Outputs, live.Outputs)
	o.status.Output = output
}

// guard adds the finalizer, in place of the old controller's, or removes both.
func (o *object) guard(ctx context.Context, c client.Client, guarded bool) error {
	current := o.GetFinalizers()
	wanted := slices.DeleteFunc(slices.Clone(current), func(name string) bool {
		return name == oldFinalizer || name == o.finalizer() && !guarded
	})
	if guarded && !slices.Contains(wanted, o.finalizer()) {
		wanted = append(wanted, o.finalizer())
	}
	if slices.Equal(wanted, current) {
		return nil
	}
	patch, err := json.Marshal(map[string]map[string]any{"metadata": {"finalizers": wanted, "resourceVersion": o.GetResourceVersion()}})
	if err != nil {
		return err
	}
	return c.Patch(ctx, o.Unstructured, client.RawPatch(types.MergePatchType, patch))
}

// storeStatus writes the status if it has changed. It does not ask for a resource
// version: an edit to the spec meanwhile must not cost the record of a step.
func (o *object) storeStatus(ctx context.Context, c client.Client) error {
	err := o.patchStatus(ctx, c)
	if apierrors.IsInvalid(err) && o.status.Output.Len() > 1 {
		// Nor must a value of the wrong type, which only the cloud can have put there.
		ctrllog.FromContext(ctx).Info("Leaving out status.output, which the CRD refuses", "error", redact(err.Error(), o.secrets))
		o.status.Output = resource.Value{}.With(kubeshape.ID, o.status.Output.Get(kubeshape.ID))
		return o.patchStatus(ctx, c)
	}
	return err
}

func (o *object) patchStatus(ctx context.Context, c client.Client) error {
	text, err := json.Marshal(o.status)
	if err != nil || slices.Equal(text, o.stored) {
		return err
	}
	patch := fmt.Appendf(nil, `[{"op":"test","path":"/metadata/uid","value":%q},{"op":"add","path":"/status","value":%s}]`, o.GetUID(), text)
	return c.Status().Patch(ctx, o.Unstructured, client.RawPatch(types.JSONPatchType, patch))
}
