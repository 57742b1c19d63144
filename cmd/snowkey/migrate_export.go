package main

import (
	"io"

	"github.com/spf13/cobra"

	"github.com/snowkey-go/snowkey/migrate"
)

func newMigrateExportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "export",
		Short: "Print the change as one SQL file for your migration tool; changes nothing",
		Long: `Print the change as one SQL file for your migration tool. The command changes nothing.

On a database with the old schema, empty or filled, the file makes the whole change offline.
On PostgreSQL it locks the tables; on MySQL and MariaDB, stop the application first. It does
nothing where the keys are bigints already, and stops in the middle of an online migration.
Before prepare or start, give the flags that you settled on with plan.`,
		Example: "  snowkey migrate export > migrations/0042_snowflake_keys.up.sql",
	}
	return withMigrator(cmd, decisionFlags, func(m *migrate.Migrator, f *migrateFlags) error {
		sql, err := m.Export(cmd.Context())
		if err != nil {
			return err
		}
		if f.json {
			return writeJSON(cmd.OutOrStdout(), map[string]string{"sql": sql})
		}
		_, err = io.WriteString(cmd.OutOrStdout(), sql)
		return err
	})
}
