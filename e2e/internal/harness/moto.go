package harness

import (
	"net"
	"os/exec"
	"testing"
)

// Moto starts moto_server on loopback for the length of the test, and returns its URL.
func Moto(t testing.TB) string {
	t.Helper()
	address, err := FreeAddress()
	Must(t, err)
	host, port, _ := net.SplitHostPort(address)
	server := exec.CommandContext(t.Context(), Tool(t, "moto_server"), "-H", host, "-p", port)
	server.Env = Env()
	Must(t, server.Start())
	t.Cleanup(func() { _ = server.Wait() }) // the test's context has killed it
	Must(t, Poll(func() error {
		connection, err := net.Dial("tcp", address)
		if err != nil {
			return err
		}
		return connection.Close()
	}))
	return "http://" + address
}
