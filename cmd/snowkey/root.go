package main

import (
	"fmt"
	"runtime/debug"

	"github.com/spf13/cobra"
)

func newRootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:           "snowkey",
		Short:         "Make and decode Snowflake IDs, and move tables to them",
		Version:       version(),
		SilenceErrors: true, // main prints them, without passwords
		SilenceUsage:  true,
	}
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see %q", err, cmd.CommandPath()+" --help")
	})
	root.AddCommand(newNewCommand())
	root.AddCommand(newInspectCommand())
	root.AddCommand(newKeygenCommand())
	root.AddCommand(newRangeCommand())
	root.AddCommand(newNodesCommand())
	root.AddCommand(newInstallCommand())
	root.AddCommand(newMigrateCommand())
	return root
}

// version returns the module version that the Go tool recorded in the binary.
func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}
