package awssandbox_test

import (
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/facetgen/facet/runtime/ctl"
	"github.com/facetgen/facet/runtime/ctl/awssandbox"
	"github.com/facetgen/facet/runtime/lifecycle"
)

func ExampleNew() {
	// A real program passes its generated registry, and calls Main.
	program := ctl.Program{Name: "shopctl", Registry: &lifecycle.Registry{Name: "aws"}, Sandbox: awssandbox.New()}
	var help strings.Builder
	program.Run(context.Background(), []string{"sandbox", "--help"}, ctl.Streams{Out: &help, Err: io.Discard})
	summary, _, _ := strings.Cut(help.String(), "\n")
	fmt.Println(summary)
	// Output: Run a simulated cloud on loopback, to try everything without an account
}
