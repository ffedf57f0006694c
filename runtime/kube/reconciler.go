package kube

import (
	"context"
	"errors"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	utilwait "k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/tools/events"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/client"
	ctrllog "sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/facetgen/facet/runtime/internal/engine"
	"github.com/facetgen/facet/runtime/internal/record"
	"github.com/facetgen/facet/runtime/kube/kubeapi"
	"github.com/facetgen/facet/runtime/lifecycle"
	"github.com/facetgen/facet/runtime/resource"
)

const (
	// stepTimeout frees a worker from a cloud that does not answer.
	stepTimeout = 2 * time.Minute
	// lookTimeout cuts short the retries of a read that is no part of a step.
	lookTimeout = 15 * time.Second
	// releaseTimeout bounds the attempt to remove the owner from a resource that stays.
	releaseTimeout = time.Minute
	// storeTimeout bounds the last write of a process that is stopping.
	storeTimeout = 5 * time.Second
	// atOnce is the shortest requeue; zero would mean none.
	atOnce = time.Nanosecond
)

// reconciler serves one kind.
type reconciler struct {
	kind        schema.GroupVersionKind
	descriptor  *resource.Descriptor
	options     options
	connections *connections
	family      *family
	client      client.Client
	api, cache  client.Reader
	events      events.EventRecorder
	// pauses grows with each failure of an object's operations.
	pauses workqueue.TypedRateLimiter[reconcile.Request]
	memory memory
}

// next is what follows a step.
type next struct {
	after time.Duration // zero: nothing until the object changes
	letGo bool          // the finalizer has done its work
}

func (r *reconciler) empty() *unstructured.Unstructured {
	raw := &unstructured.Unstructured{}
	raw.SetGroupVersionKind(r.kind)
	return raw
}

// Reconcile takes one step for one object. It returns only the errors of Kubernetes'
// own API; those of the cloud go into the object's conditions.
func (r *reconciler) Reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	raw := r.empty()
	if err := r.api.Get(ctx, request.NamespacedName, raw); apierrors.IsNotFound(err) {
		r.pauses.Forget(request)
		r.memory.forget(request.NamespacedName)
		return reconcile.Result{}, nil
	} else if err != nil {
		return reconcile.Result{}, err
	}
	o, err := readObjectOf(r.descriptor, raw)
	if err != nil {
		r.publish(ctx, raw, "", notice{true, "StatusUnreadable", clip(err.Error(), maxNoteBytes)})
		return reconcile.Result{}, err
	}
	if !o.isDeleted() {
		if err := o.guard(ctx, r.client, true); err != nil {
			return afterWrite(err, 0)
		}
	} else if !isGuarded(o) {
		return reconcile.Result{}, nil
	}
	then := r.advance(ctx, o)
	r.memory.note(o, func(m *memo) { m.claim = o.Claim })
	if ctx.Err() != nil {
		// The process is stopping. What the step has learnt, a new id perhaps, spares the next a search.
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), storeTimeout)
		defer cancel()
		return afterWrite(r.store(ctx, o), 0)
	}
	if !then.letGo {
		return afterWrite(r.store(ctx, o), then.after)
	}
	if err = o.guard(ctx, r.client, false); err == nil {
		r.publish(ctx, o.Unstructured, o.State.ID, o.news...)
	}
	return afterWrite(err, 0)
}

// store records a step. A failure to do so cannot show in the status, so it becomes an Event.
func (r *reconciler) store(ctx context.Context, o *object) error {
	err := o.storeStatus(ctx, r.client)
	if client.IgnoreNotFound(err) != nil {
		o.news = nil
		o.announce(true, "StatusNotStored", err.Error())
	}
	r.publish(ctx, o.Unstructured, o.State.ID, o.news...)
	if err != nil {
		return err
	}
	if err := o.leaveTrace(ctx, r.client); client.IgnoreNotFound(err) != nil {
		// Only a restore needs it, so it must not hold the operation up. The next step tries again.
		ctrllog.FromContext(ctx).Error(err, "Cannot write the annotation", "key", o.traceKey())
	}
	return nil
}

func afterWrite(err error, after time.Duration) (reconcile.Result, error) {
	switch {
	case apierrors.IsConflict(err):
		return reconcile.Result{RequeueAfter: atOnce}, nil
	case err != nil:
		return reconcile.Result{}, client.IgnoreNotFound(err)
	default:
		return reconcile.Result{RequeueAfter: after}, nil
	}
}

func (r *reconciler) publish(ctx context.Context, about client.Object, id string, news ...notice) {
	for _, n := range news {
		kind := corev1.EventTypeNormal
		if n.warning {
			kind = corev1.EventTypeWarning
		}
		r.events.Eventf(about, nil, kind, n.reason, "Reconcile", "%s", n.message)
		ctrllog.FromContext(ctx).Info(n.message, "type", kind, "reason", n.reason, "id", id)
		eventCount.WithLabelValues(r.kind.Kind, kind, n.reason).Inc()
	}
}

func (r *reconciler) advance(ctx context.Context, o *object) next {
	ctx, cancel := context.WithTimeout(ctx, stepTimeout)
	defer cancel()
	if o.envelope.HasRemoteBackend && !o.isDeleted() && o.current(kubeapi.ConditionReady) == nil {
		o.announce(true, "RemoteBackendIgnored", "spec.remoteBackend is ignored: there is no Terraform state to keep.")
	}
	o.passOverUnpausing()
	var then next
	var err error
	switch {
	case o.envelope.Paused:
		o.State.Work = nil // or else its deadline would pass during the pause
		o.reportPaused()
	case o.isDeleted() && o.envelope.ObserveOnly:
		o.announce(false, "NotDeleted", "The resource is left as it is, since spec.observeOnly is true.")
		then.letGo = true
	case o.isDeleted():
		then, err = r.remove(ctx, o)
	case len(o.violations) > 0:
		lines := make([]string, len(o.violations))
		for i, violation := range o.violations {
			lines[i] = violation.String()
		}
		o.State.Work = nil
		o.reportFailure(refuse(invalidSpec, "%s", strings.Join(lines, "\n")))
	case o.envelope.ObserveOnly:
		then, err = r.observe(ctx, o)
	default:
		then, err = r.apply(ctx, o)
	}
	if waiting, ok := errors.AsType[*awaited](err); ok {
		o.State.Work = nil // as in a pause
		o.reportWait(waiting.reason, err.Error())
		return r.rest(o) // a change to the other object wakes this one
	}
	if err != nil && !isStopping(ctx) {
		if _, refused := errors.AsType[*refusal](err); refused {
			o.State.Work = nil // it waits for a person, as in a pause
		}
		o.reportFailure(err)
		then.after = r.backOff(o, err)
	}
	return then
}

func isStopping(ctx context.Context) bool { return errors.Is(ctx.Err(), context.Canceled) }

func (r *reconciler) apply(ctx context.Context, o *object) (next, error) {
	if err := r.resolve(ctx, o); err != nil {
		return next{}, err
	}
	eng, location, err := r.connect(ctx, o)
	if err != nil {
		return next{}, err
	}
	request := r.request(o, engine.OpApply)
	if request.KeepReplaced, err = r.isReplacedInUse(ctx, o); err != nil {
		return next{}, err
	}
	request.Force = o.redeploys()
	request.IsResync = o.wish() == o.Answered
	out, err := r.step(ctx, o, eng, location, request)
	o.noteAnswer(out, err)
	o.Redeploying = request.Force && o.State.InProgress()
	if o.Adopting != "" && (out.Done || err != nil && ctx.Err() == nil) {
		o.endAdoption(out)
	}
	o.HadResource = o.HadResource || o.State.ID != "" && o.Adopting == ""
	if !out.Done {
		return next{after: max(out.After, atOnce)}, err
	}
	if o.isDuplicate() && out.Plan != nil { // a resync, which may find that the other has gone
		o.warnOfTwins(ctx, eng, request)
	}
	if replaced := o.State.RetireIDs(); len(replaced) == 0 {
		o.Uses = o.using
	} else if request.KeepReplaced && o.envelope.AllowReplace {
		out.Warnings = append(out.Warnings, strings.Join(replaced, ", ")+" keeps running until all that referred to it has moved to the new resource.")
	}
	o.reportReady(out.Warnings)
	return r.rest(o), nil
}

// rest ends a reconcile after which nothing is left to do until the next check for drift.
func (r *reconciler) rest(o *object) next {
	r.pauses.Forget(reconcile.Request{NamespacedName: o.key()})
	return next{after: utilwait.Jitter(r.options.resync, 0.1)}
}

// request returns what the object asks of the engine in any operation.
func (r *reconciler) request(o *object, op engine.Op) engine.Request {
	request := engine.Request{
		Op: op, Owner: o.owner(), Origin: o.GetNamespace() + "/" + o.GetKind() + "/" + o.GetName(), Spec: o.spec,
		ID: o.Adopting, TakeOver: o.Adopting != "", Adopts: o.envelope.AdoptOrCreate,
		Timeouts: o.envelope.Timeouts, Poll: r.options.poll, Alone: true, Naming: resource.Kubeform, WarnOfRules: true,
	}
	switch op {
	case engine.OpApply:
		request.Ignore, request.NoReplace = o.envelope.IgnoreChanges, !o.envelope.AllowReplace
		request.Patient = true // the conditions show a cause as soon as it is seen, and the cloud may yet recover
	case engine.OpRelease:
		request.Timeout = releaseTimeout
	default:
		request.Spec = engine.WithoutUnknown(o.spec) // the record finds the resource, so nothing is resolved
	}
	return request
}

func (r *reconciler) remove(ctx context.Context, o *object) (next, error) {
	if o.Adopting != "" && o.Inherited == "" {
		// The adoption is not complete, so only the owner's tag can say that it is ours.
		if o.State.ID == o.Adopting {
			o.State.Instance, o.State.Adopted = record.Instance{}, ""
		}
		o.Adopting = ""
	}
	op := engine.OpDelete
	if o.envelope.KeepOnDelete {
		op = engine.OpRelease
	} else if err := r.awaitReferrers(ctx, o); err != nil {
		return next{}, err
	}
	var out engine.Outcome
	eng, location, err := r.connect(ctx, o)
	if err == nil {
		out, err = r.step(ctx, o, eng, location, r.request(o, op))
	}
	_, foreign := errors.AsType[*lifecycle.ConflictError](err)
	switch {
	case err == nil:
		return next{letGo: out.Done, after: max(out.After, atOnce)}, nil
	case isStopping(ctx):
		return next{}, err
	case foreign || isRefusal(err, conflict):
		o.announce(true, "NotOwner", "Nothing was deleted: "+err.Error())
	case o.envelope.KeepOnDelete:
		o.announce(true, "NotReleased", "The resource keeps this object's owner tag: "+err.Error())
	case o.State.MayHaveResource() || o.Inherited != "" || o.Claim != "" || o.lostTrace().ID != "":
		return next{}, err
	}
	return next{letGo: true}, nil
}

// connect returns the way to the object's resource, once it is sure which that is.
func (r *reconciler) connect(ctx context.Context, o *object) (*engine.Engine, resource.Value, error) {
	eng, location, err := r.reach(ctx, o)
	if err == nil {
		err = o.followTrace(ctx, eng)
	}
	if err == nil {
		err = r.admit(ctx, o, eng, location)
	}
	if err == nil {
		err = r.adoptByPolicy(ctx, o, eng, location)
	}
	return eng, location, err
}

// reach returns the engine that the object's Secret leads to.
func (r *reconciler) reach(ctx context.Context, o *object) (eng *engine.Engine, location resource.Value, err error) {
	conn, err := r.connections.get(ctx, client.ObjectKey{Namespace: o.GetNamespace(), Name: o.envelope.Secret})
	if err != nil {
		return nil, location, err
	}
	o.secrets = append(o.secrets, conn.secrets...)
	if o.State.MayHaveResource() && !o.Location.Equal(conn.location) {
		return nil, location, refuse("LocationChanged", "the resource was made with %s, but the Secret %s leads to %s; going on would leave it behind",
			describeLocation(o.Location), o.envelope.Secret, describeLocation(conn.location))
	}
	if conn.deleted && !o.isDeleted() {
		o.announceOnce(true, "SecretHeld", "The Secret "+o.envelope.Secret+" has been deleted, but stays in use for as long as an object names it. "+
			"To withdraw its credentials, remove its data.")
	}
	if eng, err = conn.session.Engine(r.kind.Kind); err == nil {
		o.learnPlace(eng)
	}
	return eng, conn.location, err
}

// step runs the lifecycle once, and records in the object what came of it.
func (r *reconciler) step(ctx context.Context, o *object, eng *engine.Engine, location resource.Value, request engine.Request) (engine.Outcome, error) {
	out, err := eng.Step(ctx, request, o.State)
	o.State, o.Location = out.State, location
	o.redactState()
	// A check for drift that has to wait its turn, or to read again, is no reason to doubt the resource.
	checking := o.isReady() && out.Progress.Phase == lifecycle.PhasePlanning
	if _, foreign := errors.AsType[*lifecycle.ConflictError](err); foreign {
		o.Claim = ""
	} else if out.Live != nil && out.Live.ID == o.State.ID && !checking {
		o.observe(out.Live)
		o.Claim = claimOn(out.Live, location)
	}
	for _, warning := range out.Warnings {
		o.announceOnce(true, "Caution", warning)
	}
	if err != nil {
		return out, err
	}
	if out.Plan != nil {
		o.announcePlan(out.Plan)
		o.announceEffects(ctx, eng, request, out.Plan)
	}
	// A failure stays on show while it is tried again, and a timeout while its rollout is still watched.
	isOverdue := request.IsResync && o.State.Release != nil && o.State.Release.Failure != ""
	retrying := o.current(kubeapi.ConditionStalled) != nil && (out.After == 0 || isOverdue)
	if !out.Done && !retrying && !checking {
		o.reportProgress(out.Progress)
	}
	return out, nil
}

// backOff returns the pause before a failed operation is begun again.
func (r *reconciler) backOff(o *object, err error) time.Duration {
	if _, ok := errors.AsType[*lifecycle.FailedError](err); ok {
		return r.options.resync // only a change, which is acted on at once, is likely to mend it
	}
	return r.pauses.When(reconcile.Request{NamespacedName: o.key()})
}
