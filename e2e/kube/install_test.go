package kube

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/facetgen/facet/e2e/internal/harness"
	"github.com/facetgen/facet/e2e/internal/kubetest"
	"github.com/facetgen/facet/runtime/aws/awssim"
)

var controllerKey = client.ObjectKey{Namespace: "facet-system", Name: "facet-aws-controller"}

func podTemplate(t *testing.T, cluster *kubetest.Cluster) corev1.PodSpec {
	var deployment appsv1.Deployment
	harness.Must(t, cluster.Client.Get(t.Context(), controllerKey, &deployment))
	return deployment.Spec.Template.Spec
}

// Pod Security only warns of a Deployment. It is the Pod that it refuses.
func TestThePodIsRestricted(t *testing.T) {
	t.Parallel()
	newWorld(t)
	pod := &corev1.Pod{Spec: podTemplate(t, shared)}
	pod.Namespace, pod.Name = controllerKey.Namespace, controllerKey.Name
	harness.Must(t, shared.Client.Create(t.Context(), pod.DeepCopy(), client.DryRunAll))

	pod.Spec.Containers[0].SecurityContext.Capabilities = nil
	harness.Must(t, matches(fmt.Sprint(shared.Client.Create(t.Context(), pod, client.DryRunAll)), `violates PodSecurity "restricted`))
}

// replica is the real binary, run with the Deployment's arguments.
type replica struct {
	*kubetest.Controller
	addresses map[string]string // on loopback, by the name of the container's port
}

func (w *world) startReplica(container corev1.Container) replica {
	r := replica{addresses: map[string]string{}}
	args := strings.Join(container.Args, " ")
	for _, port := range container.Ports {
		r.addresses[port.Name], _ = harness.FreeAddress(w)
		args = strings.Replace(args, fmt.Sprint("=:", port.ContainerPort), "="+r.addresses[port.Name], 1)
	}
	if strings.Contains(args, "=:") {
		w.Fatalf("an address is none of the container's ports: %s", args)
	}
	// Only a pod knows its own namespace.
	r.Controller = w.start(append(strings.Fields(args), "--namespace=", "--leader-namespace", controllerKey.Namespace)...)
	for _, probe := range []*corev1.Probe{container.LivenessProbe, container.ReadinessProbe} {
		w.serves(r.addresses[probe.HTTPGet.Port.StrVal]+probe.HTTPGet.Path, "ok")
	}
	return r
}

func TestTheDeploymentAndItsRoles(t *testing.T) {
	t.Parallel()
	policy, audit := filepath.Join(t.TempDir(), "policy.yaml"), filepath.Join(t.TempDir(), "audit.json")
	harness.Write(t, policy, "---\n"+`{apiVersion: audit.k8s.io/v1, kind: Policy, omitStages: [RequestReceived], rules: [{level: Metadata, userGroups: ["system:serviceaccounts"]}]}`)
	cluster := kubetest.New(t, "audit-policy-file", policy, "audit-log-path", audit)
	cluster.Kubectl(t, "apply", "-f", filepath.Join(kubeform, "install"))
	if early := harness.Exec(t, "", nil, harness.Command(t, "facet-controller"), "--kubeconfig", cluster.Kubeconfig); early.Code != 1 || !strings.Contains(early.Stderr, "has no CRD") {
		t.Errorf("without CRDs: %+v", early)
	}
	cluster.InstallCRDs(t, filepath.Join(kubeform, "crds", crdFiles[0]))
	w := worldIn(t, cluster, awssim.Start(t, awssim.Options{Speed: awssim.Instant}))
	container := podTemplate(t, cluster).Containers[0]

	leader := w.startReplica(container)
	web := w.createReady(service.manifest("web"))
	standby := w.startReplica(container)

	// A CRD that comes later needs no restart.
	cluster.InstallCRDs(t, filepath.Join(kubeform, "crds", crdFiles[1]))
	w.create(fleet.manifest("workers")).await("Ready")
	if strings.Contains(standby.Log(t), `"name":"w`) {
		t.Error("the standby did some work")
	}

	leader.Stop(t)
	web.edit(service.resized)
	web.await("Ready")
	w.serves(standby.addresses["metrics"]+"/metrics", `facet_events_total{kind="EcsService",reason="Updating",type="Normal"} 1`,
		`facet_objects{kind="Ec2Fleet",phase="Running"} 1`, `facet_objects{kind="EcsService",phase="Failed"} 0`)

	// A CRD takes its resources along, and the other kinds are still served.
	cluster.Kubectl(t, "delete", "-f", filepath.Join(kubeform, "crds", crdFiles[1]))
	w.expectSizes(fleet, none)
	w.handle(secret("aws", keys)).remove()
	web.await("SecretMissing")
	w.serves(standby.addresses["metrics"]+"/metrics", `facet_objects{kind="EcsService",phase="Failed"} 1`)
	standby.Stop(t)

	// client-go patches an Event that repeats, and lists where the server cannot stream a list.
	unused := grants(t, cluster)
	maps.DeleteFunc(unused, func(grant string, _ bool) bool {
		isOtherKind := strings.Contains(grant, "kubeform.com/") && !strings.Contains(grant, "/ecsservices") && !strings.Contains(grant, "/ec2fleet")
		return isOtherKind || strings.HasPrefix(grant, "list ") || strings.HasPrefix(grant, "patch ") && strings.HasSuffix(grant, "events")
	})
	for line := range strings.Lines(harness.Read(t, audit)) {
		var request struct {
			Verb           string
			ObjectRef      struct{ APIGroup, Resource, Subresource string }
			ResponseStatus struct{ Code int }
		}
		harness.Must(t, json.Unmarshal([]byte(line), &request))
		if request.ResponseStatus.Code == http.StatusForbidden {
			t.Errorf("the roles do not allow %s", line)
		}
		delete(unused, request.Verb+" "+path.Join(request.ObjectRef.APIGroup, request.ObjectRef.Resource, request.ObjectRef.Subresource))
	}
	if len(unused) > 0 {
		t.Errorf("granted, but never used: %q", slices.Sorted(maps.Keys(unused)))
	}
}

// grants returns what the controller's roles allow, each as "verb group/resource".
func grants(t *testing.T, cluster *kubetest.Cluster) map[string]bool {
	var role rbacv1.Role
	var clusterRole rbacv1.ClusterRole
	harness.Must(t, cluster.Client.Get(t.Context(), controllerKey, &role))
	harness.Must(t, cluster.Client.Get(t.Context(), client.ObjectKey{Name: controllerKey.Name}, &clusterRole))
	all := map[string]bool{}
	for _, rule := range append(role.Rules, clusterRole.Rules...) {
		for _, verb := range rule.Verbs {
			for _, group := range rule.APIGroups {
				for _, name := range rule.Resources {
					all[verb+" "+path.Join(group, name)] = true
				}
			}
		}
	}
	return all
}

func (w *world) serves(address string, patterns ...string) (body string) {
	w.Helper()
	w.eventually(func() error {
		response, err := http.Get("http://" + address)
		if err != nil {
			return err
		}
		defer response.Body.Close()
		text, err := io.ReadAll(response.Body)
		if body = string(text); err != nil || response.StatusCode != http.StatusOK {
			return fmt.Errorf("%s: %s, %w", address, response.Status, err)
		}
		return matches(body, patterns...)
	})
	return body
}
