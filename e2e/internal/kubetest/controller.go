package kubetest

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"syscall"
	"testing"

	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"

	"github.com/facetgen/facet/e2e/internal/harness"
)

// Controller is a running controller.
type Controller struct {
	Process *os.Process

	cmd     *exec.Cmd
	logFile string
}

var accountName = regexp.MustCompile(`serviceAccountName: (\S+)`)

// StartController runs a controller until the test ends, as the service account
// of the kubeform folder, which [Cluster.Install] must have applied.
func (c *Cluster) StartController(t testing.TB, binary, kubeformDir string, env []string, flags ...string) *Controller {
	t.Helper()
	account := accountName.FindStringSubmatch(harness.Read(t, filepath.Join(kubeformDir, "install", "controller.yaml")))[1]
	dir := t.TempDir()
	kubeconfig := filepath.Join(dir, "kubeconfig")
	c.writeKubeconfig(t, kubeconfig, account)

	controller := &Controller{logFile: filepath.Join(dir, "log")}
	log, err := os.Create(controller.logFile)
	harness.Must(t, err)
	defer log.Close()
	controller.cmd = exec.Command(binary, append([]string{"--kubeconfig", kubeconfig}, flags...)...)
	controller.cmd.Env, controller.cmd.Stdout, controller.cmd.Stderr = harness.Env(env...), log, log
	harness.Must(t, controller.cmd.Start())
	controller.Process = controller.cmd.Process
	t.Cleanup(func() {
		controller.Kill()
		if t.Failed() {
			text := controller.Log(t)
			t.Logf("the controller's log ends:\n%s", text[max(0, len(text)-6000):])
		}
	})
	return controller
}

func (c *Cluster) writeKubeconfig(t testing.TB, path, account string) {
	t.Helper()
	request := &authenticationv1.TokenRequest{}
	subject := &corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{Namespace: "facet-system", Name: account}}
	if err := c.Client.SubResource("token").Create(t.Context(), subject, request); err != nil {
		t.Fatal(fmt.Errorf("a token for %s, which Install creates: %w", account, err))
	}
	harness.Must(t, clientcmd.WriteToFile(clientcmdapi.Config{
		Clusters:       map[string]*clientcmdapi.Cluster{"test": {Server: c.Config.Host, CertificateAuthorityData: c.Config.CAData}},
		AuthInfos:      map[string]*clientcmdapi.AuthInfo{"test": {Token: request.Status.Token}},
		Contexts:       map[string]*clientcmdapi.Context{"test": {Cluster: "test", AuthInfo: "test"}},
		CurrentContext: "test",
	}, path))
}

// Kill ends the process with no chance to tidy up, and waits until it has gone.
func (c *Controller) Kill() {
	_ = c.Process.Kill() // it may have ended already
	_ = c.cmd.Wait()
}

// Stop asks the process to end, as a kubelet does. It must do so cleanly.
func (c *Controller) Stop(t testing.TB) {
	t.Helper()
	harness.Must(t, c.Process.Signal(syscall.SIGTERM))
	c.Wait(t)
}

// Wait waits until the process has ended, which it must do cleanly.
func (c *Controller) Wait(t testing.TB) {
	t.Helper()
	harness.Must(t, c.cmd.Wait())
}

// Log returns all that the controller has printed.
func (c *Controller) Log(t testing.TB) string {
	t.Helper()
	return harness.Read(t, c.logFile)
}
