package cli

import "github.com/spf13/cobra"

func importProviderCommands(*console) []*cobra.Command { return nil }
