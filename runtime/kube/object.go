package kube

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	ctrllog "sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/facetgen/facet/internal/kubeshape"
	"github.com/facetgen/facet/runtime/internal/engine"
	"github.com/facetgen/facet/runtime/internal/plan"
	"github.com/facetgen/facet/runtime/internal/record"
	"github.com/facetgen/facet/runtime/kube/kubeapi"
	"github.com/facetgen/facet/runtime/lifecycle"
	"github.com/facetgen/facet/runtime/resource"
)

// oldFinalizer is that of kubeform's own controller.
const oldFinalizer = "kfc.io"

// maxOutputBytes keeps one more copy of a large spec from taking
// the object over the 1.5 MB that etcd stores.
const maxOutputBytes = 256 << 10

type status struct {
	kubeapi.CommonStatus
	Checkpoint *checkpoint    `json:"checkpoint,omitempty"`
	Output     resource.Value `json:"output,omitzero"`
}

// object is a custom resource in the course of one reconcile.
type object struct {
	*unstructured.Unstructured
	*checkpoint // the one in status

	descriptor *resource.Descriptor
	envelope   kubeshape.Envelope
	declared   resource.Value // canonical, with an unknown value for each reference
	spec       resource.Value // that, normalised, and later resolved
	using      []use          // what the spec has been resolved from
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
		o.envelope, o.declared, o.violations = kubeshape.Check(d.Spec, written)
		o.spec = d.Spec.Normalize(o.declared)
		o.secrets = secretsOf(d.Spec, o.spec)
		err = o.readStatus()
	}
	if err != nil {
		return nil, fmt.Errorf("reading the object: %w", err)
	}
	o.violations = plan.WithoutInherited(o.violations, engine.Inherited(d, resource.Kubeform, o.spec, &o.State.Record))
	return o, nil
}

// decodeStatus reads what is stored, of this or an earlier version.
func (o *object) decodeStatus() error {
	version, _, _ := unstructured.NestedInt64(o.Object, "status", "checkpoint", "version")
	ofRecord, _, _ := unstructured.NestedInt64(o.Object, "status", "checkpoint", "state", "record", "version")
	if version > checkpointVersion || ofRecord > record.Version {
		return errors.New("a later release wrote status.checkpoint; upgrade the controller")
	}
	text, err := json.Marshal(o.Object["status"])
	if err != nil {
		return err
	}
	if version != 1 {
		if err = json.Unmarshal(text, &o.status); err == nil {
			o.stored, err = json.Marshal(o.status)
		}
		return err
	}
	earlier := struct {
		*status
		Checkpoint json.RawMessage `json:"checkpoint"`
	}{status: &o.status}
	if err = json.Unmarshal(text, &earlier); err == nil {
		o.status.Checkpoint, err = o.migrateV1(earlier.Checkpoint)
	}
	return err
}

func (o *object) readStatus() error {
	if err := o.decodeStatus(); err != nil {
		return err
	}
	switch {
	case o.status.Checkpoint == nil:
		o.status.Checkpoint = newCheckpoint(o.owner(), o.status.Output.Get(kubeshape.ID).AsString())
	case o.status.Checkpoint.UID != o.owner():
		// Its tokens, digests and conditions are another object's. The trace leads to the resource.
		o.status = status{Checkpoint: newCheckpoint(o.owner(), "")}
	}
	if o.status.State == nil {
		o.status.State = &kubeapi.State{Version: 1, Lineage: o.owner()}
	}
	o.checkpoint = o.status.Checkpoint
	o.State.Record = mapSpecs(o.State.Record, func(spec resource.Value) resource.Value { return unabridge(spec, o.spec) })
	return o.State.Check(o.descriptor.Name)
}

func (o *object) owner() string { return string(o.GetUID()) }

func (o *object) key() client.ObjectKey { return client.ObjectKeyFromObject(o) }

func (o *object) isDeleted() bool { return o.GetDeletionTimestamp() != nil }

func finalizerOf(o client.Object) string {
	return o.GetObjectKind().GroupVersionKind().Group + "/facet"
}

func isGuarded(o client.Object) bool {
	return slices.Contains(o.GetFinalizers(), finalizerOf(o)) || slices.Contains(o.GetFinalizers(), oldFinalizer)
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
	if text, _ := output.MarshalJSON(); len(text) > maxOutputBytes {
		o.dropOutput()
	}
}

func (o *object) dropOutput() {
	o.status.Output = resource.Value{}.With(kubeshape.ID, o.status.Output.Get(kubeshape.ID))
}

// guard adds the finalizer, in place of the old controller's, or removes both.
func (o *object) guard(ctx context.Context, c client.Client, guarded bool) error {
	current := o.GetFinalizers()
	wanted := slices.DeleteFunc(slices.Clone(current), func(name string) bool {
		return name == oldFinalizer || name == finalizerOf(o) && !guarded
	})
	if guarded && !slices.Contains(wanted, finalizerOf(o)) {
		wanted = append(wanted, finalizerOf(o))
	}
	if slices.Equal(wanted, current) {
		return nil
	}
	return o.patchMetadata(ctx, c, map[string]any{"finalizers": wanted, "resourceVersion": o.GetResourceVersion()})
}

func (o *object) patchMetadata(ctx context.Context, c client.Client, metadata map[string]any) error {
	patch, err := json.Marshal(map[string]any{"metadata": metadata})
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
		o.dropOutput()
		return o.patchStatus(ctx, c)
	}
	return err
}

func (o *object) patchStatus(ctx context.Context, c client.Client) error {
	status, abridged := o.status, *o.checkpoint
	status.Checkpoint, abridged.State.Record = &abridged, mapSpecs(o.State.Record, abridge)
	text, err := json.Marshal(status)
	if err != nil || slices.Equal(text, o.stored) {
		return err
	}
	patch := fmt.Appendf(nil, `[{"op":"test","path":"/metadata/uid","value":%q},{"op":"add","path":"/status","value":%s}]`, o.GetUID(), text)
	if err := c.Status().Patch(ctx, o.Unstructured, client.RawPatch(types.JSONPatchType, patch)); err != nil {
		return err
	}
	if _, kept, _ := unstructured.NestedFieldNoCopy(o.Object, "status", "checkpoint"); !kept {
		return errors.New("the cluster's CRD drops status.checkpoint; install the CRD that belongs to this controller")
	}
	return nil
}
