package cli

import "github.com/spf13/cobra"

func importSDKCommands(*console) []*cobra.Command { return nil }
