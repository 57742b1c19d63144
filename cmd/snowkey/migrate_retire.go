package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/snowkey-go/snowkey/migrate"
)

func newMigrateRetireCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "retire",
		Short: "Drop the legacy_uuid columns and give the space back; this cannot be undone",
		Long: `Drop the legacy_uuid columns and give the space back; this cannot be undone.

It runs online, after finalize. Old links keep working through the map and the bridge,
but Legacy and ByKey must leave the application first.`,
		Example: "  snowkey migrate retire\n  snowkey migrate retire --forget --tables sessions,jobs\n" +
			"  snowkey migrate retire --forget --rewrite --yes",
	}
	var opts migrate.RetireOptions
	cmd.Flags().BoolVar(&opts.Forget, "forget", false, "also drop the map's pairs, which ends the old links")
	cmd.Flags().BoolVar(&opts.Rewrite, "rewrite", false, "compact the tables, locking each while it is rewritten")
	return withMigrator(cmd, lockFlags|yesFlag|retireFlags, func(m *migrate.Migrator, f *migrateFlags) error {
		if !opts.Forget && len(f.opts.Tables)+len(f.opts.Skip) > 0 {
			return errors.New("--tables and --skip choose whose pairs to forget: add --forget, or leave them out")
		}
		if !f.yes {
			if err := ask(cmd, retireWarning(opts, f.opts)); err != nil {
				return err
			}
		}
		if err := m.Retire(cmd.Context(), opts); err != nil {
			return orInterrupted(cmd, err)
		}
		f.progress.finish()
		return printStatus(cmd, m, f)
	})
}

// retireWarning says what is about to be lost.
func retireWarning(opts migrate.RetireOptions, chosen migrate.Options) string {
	lines := []string{"This drops the legacy_uuid columns, so Legacy and ByKey must have left the application."}
	if opts.Forget {
		whose := "every table"
		if len(chosen.Tables) > 0 {
			whose = strings.Join(chosen.Tables, ", ")
		}
		if len(chosen.Skip) > 0 {
			whose += " except " + strings.Join(chosen.Skip, ", ")
		}
		lines = append(lines, fmt.Sprintf("It forgets the old UUIDs of %s, so links that hold them stop working.", whose))
	}
	if opts.Rewrite {
		lines = append(lines, "It locks each table, against readers too, while it rewrites it.")
	}
	return strings.Join(append(lines, "It cannot be undone."), "\n")
}
