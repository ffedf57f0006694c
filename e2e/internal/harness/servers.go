package harness

import (
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"testing"
)

// FreeAddress returns a loopback address that nothing listens on, and its port.
func FreeAddress(t testing.TB) (address, port string) {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	Must(t, err)
	defer listener.Close()
	_, port, _ = net.SplitHostPort(listener.Addr().String())
	return listener.Addr().String(), port
}

// Serve runs a program for the length of the test, and waits until the URL answers.
func Serve(t testing.TB, dir string, env []string, url string, command ...string) {
	t.Helper()
	cmd := Prepare(t, dir, env, command[0], command[1:]...)
	Must(t, cmd.Start())
	t.Cleanup(func() { _ = cmd.Wait() }) // the test's context has killed it
	Must(t, Poll(func() error {
		resp, err := http.Get(url)
		if err != nil {
			return err
		}
		return resp.Body.Close()
	}))
}

// Moto starts moto_server on loopback for the length of the test, and returns its URL.
func Moto(t testing.TB) string {
	t.Helper()
	address, port := FreeAddress(t)
	Serve(t, "", nil, "http://"+address+"/moto-api/", Tool(t, "moto_server"), "-H", "127.0.0.1", "-p", port)
	return "http://" + address
}

// Sandbox runs `facetctl sandbox` in dir for the length of the test, and returns all that it prints.
// It must end cleanly at an interrupt.
func Sandbox(t testing.TB, dir string, flags ...string) io.Reader {
	cmd := exec.Command(Command(t, "facetctl"), append([]string{"sandbox"}, flags...)...)
	cmd.Dir, cmd.Env = dir, Env()
	output, err := cmd.StdoutPipe()
	Must(t, err)
	cmd.Stderr = cmd.Stdout
	Must(t, cmd.Start())
	t.Cleanup(func() {
		Must(t, cmd.Process.Signal(os.Interrupt))
		Must(t, cmd.Wait())
	})
	return output
}
