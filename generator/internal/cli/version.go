package cli

import (
	"fmt"
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"
)

const modulePath = "github.com/facetgen/facet"

// release is set by the linker in release archives.
var release string

// version is that of Facet's module, also inside another module's program.
func version() string {
	info, ok := debug.ReadBuildInfo()
	if release != "" || !ok {
		return release
	}
	for _, module := range append(info.Deps, &info.Main) {
		if module.Path == modulePath && module.Version != "" {
			return module.Version
		}
	}
	return "(devel)"
}

func versionCommand(c *console) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "version",
		Short:   "Print Facet's version",
		Example: "  facet version --format json",
		Args:    cobra.NoArgs,
	}
	format := formatFlag(cmd, formatJSON)
	cmd.RunE = func(*cobra.Command, []string) error {
		platform := runtime.GOOS + "/" + runtime.GOARCH
		if *format == formatJSON {
			return c.printJSON(map[string]string{"version": version(), "go": runtime.Version(), "platform": platform})
		}
		_, err := fmt.Fprintf(c.stdout, "facet %s (%s, %s)\n", version(), runtime.Version(), platform)
		return err
	}
	return cmd
}
