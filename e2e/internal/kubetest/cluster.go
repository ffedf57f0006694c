// Package kubetest runs a real kube-apiserver and etcd on loopback, and the
// programs that talk to them.
package kubetest

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/go-logr/logr"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/envtest"
	ctrllog "sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/yaml"

	"github.com/facetgen/facet/e2e/internal/harness"
)

// Cluster is an API server with no nodes and no controllers.
type Cluster struct {
	// Config, Client and Kubeconfig, a file, are an administrator's.
	Config     *rest.Config
	Client     client.Client
	Kubeconfig string

	env *envtest.Environment
	dir string
}

// start starts a cluster. The server's flags come in pairs of a name and a value.
func start(flags ...string) (*Cluster, error) {
	ctrllog.SetLogger(logr.Discard())
	server, err := harness.FindTool("kube-apiserver")
	if err != nil {
		return nil, err
	}
	c := &Cluster{env: &envtest.Environment{
		BinaryAssetsDirectory: filepath.Dir(server), UseExistingCluster: new(false),
		ControlPlaneStartTimeout: harness.Patience, ControlPlaneStopTimeout: harness.Patience,
	}}
	arguments := c.env.ControlPlane.GetAPIServer().Configure().
		Set("advertise-address", "127.0.0.1").
		Set("endpoint-reconciler-type", "none").
		Set("max-requests-inflight", "2000")
	for flag := range slices.Chunk(flags, 2) {
		arguments.Set(flag[0], flag[1])
	}
	if c.Config, err = c.env.Start(); err != nil {
		return nil, fmt.Errorf("starting the API server: %w", err)
	}
	c.Config.QPS, c.Config.WarningHandler = -1, rest.NoWarnings{}
	if c.Client, err = client.New(c.Config, client.Options{}); err == nil {
		c.dir, err = os.MkdirTemp("", "kubetest")
	}
	if err == nil {
		c.Kubeconfig = filepath.Join(c.dir, "admin")
		err = os.WriteFile(c.Kubeconfig, c.env.KubeConfig, 0o600)
	}
	if err != nil {
		return nil, errors.Join(err, c.stop())
	}
	return c, nil
}

func (c *Cluster) stop() error { return errors.Join(c.env.Stop(), os.RemoveAll(c.dir)) }

// New starts a cluster for the length of a test. Flags of the API server come in
// pairs of a name and a value.
func New(t testing.TB, flags ...string) *Cluster {
	t.Helper()
	c, err := start(flags...)
	harness.Must(t, err)
	t.Cleanup(func() { harness.Must(t, c.stop()) })
	return c
}

// Try runs kubectl as the administrator, whatever its exit status.
func (c *Cluster) Try(t testing.TB, stdin string, args ...string) harness.Result {
	t.Helper()
	env := []string{"KUBECONFIG=" + c.Kubeconfig, "KUBECACHEDIR=" + filepath.Join(c.dir, "cache"), "HOME=" + c.dir}
	cmd := harness.Prepare(t, "", env, harness.Tool(t, "kubectl"), args...)
	cmd.Stdin = strings.NewReader(stdin)
	return harness.Finish(t, cmd)
}

func (c *Cluster) must(t testing.TB, stdin string, args ...string) string {
	t.Helper()
	result := c.Try(t, stdin, args...)
	if result.Code != 0 {
		t.Fatalf("kubectl %s: exit status %d\n%s%s", strings.Join(args, " "), result.Code, result.Stdout, result.Stderr)
	}
	return result.Stdout
}

// Kubectl runs a command that must succeed, and returns standard output.
func (c *Cluster) Kubectl(t testing.TB, args ...string) string {
	t.Helper()
	return c.must(t, "", args...)
}

// Apply runs kubectl apply on a manifest. It must succeed.
func (c *Cluster) Apply(t testing.TB, manifest string, flags ...string) string {
	t.Helper()
	return c.must(t, manifest, append([]string{"apply", "-f", "-"}, flags...)...)
}

// InstallCRDs applies files or folders of CRDs on the server's side, and waits until they are served.
func (c *Cluster) InstallCRDs(t testing.TB, paths ...string) {
	t.Helper()
	args := []string{"apply", "--server-side", "--force-conflicts"}
	for _, path := range paths {
		args = append(args, "-f", path)
	}
	c.Kubectl(t, args...)
	c.AwaitCRDs(t)
}

// Install applies the kustomization in a kubeform folder, as a user would.
func (c *Cluster) Install(t testing.TB, kubeformDir string) {
	t.Helper()
	c.Kubectl(t, "apply", "-k", kubeformDir)
	c.AwaitCRDs(t)
}

// Object parses a manifest in YAML or JSON. Its namespace is "default" unless it names one.
func Object(t testing.TB, manifest string) *unstructured.Unstructured {
	t.Helper()
	text, err := yaml.YAMLToJSON([]byte(manifest))
	harness.Must(t, err)
	object := &unstructured.Unstructured{}
	harness.Must(t, object.UnmarshalJSON(text))
	if object.GetNamespace() == "" {
		object.SetNamespace("default")
	}
	return object
}

// Admit returns the server's verdict on creating an object, under strict field validation. It stores nothing.
func (c *Cluster) Admit(t testing.TB, manifest string) error {
	t.Helper()
	return c.Client.Create(t.Context(), Object(t, manifest), client.DryRunAll, client.FieldValidation("Strict"))
}

// TakesUpdate creates an object, changes its spec and deletes it. Only an update
// runs the rules that compare old values with new ones.
func (c *Cluster) TakesUpdate(t testing.TB, manifest string) {
	t.Helper()
	object := Object(t, manifest)
	harness.Must(t, c.Client.Create(t.Context(), object, client.FieldValidation("Strict")))
	harness.Must(t, unstructured.SetNestedField(object.Object, true, "spec", "paused"))
	harness.Must(t, c.Client.Update(t.Context(), object))
	harness.Must(t, c.Client.Delete(t.Context(), object))
}

// Main is a TestMain that shares one cluster between a package's tests. It returns the exit status.
func Main(m *testing.M, shared **Cluster) int {
	c, err := start()
	code := 1
	if err == nil {
		*shared = c
		code = m.Run()
		err = c.stop()
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		return 1
	}
	return code
}
