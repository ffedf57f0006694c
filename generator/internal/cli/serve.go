package cli

import "github.com/spf13/cobra"

func serveCommands(*console) []*cobra.Command { return nil }
