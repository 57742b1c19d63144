package main

import (
	"bufio"
	"cmp"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/snowkey-go/snowkey/migrate"
	"github.com/snowkey-go/snowkey/sqltype"
)

func newMigrateStatusCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "status",
		Short:   "Show how far the migration has come, and what to do next",
		Example: "  snowkey migrate status --json",
	}
	return withMigrator(cmd, 0, func(m *migrate.Migrator, f *migrateFlags) error { return printStatus(cmd, m, f) })
}

func printStatus(cmd *cobra.Command, m *migrate.Migrator, f *migrateFlags) error {
	status, err := m.Status(cmd.Context())
	if err != nil {
		return err
	}
	if f.json {
		return writeJSON(cmd.OutOrStdout(), status)
	}
	var b strings.Builder
	fmt.Fprintf(&b, "Phase: %s\n", status.Phase)
	if len(status.Tables) > 0 {
		fmt.Fprintf(&b, "Tables: %d\nLayout: %s\n", len(status.Tables), status.Layout)
	}
	writeMeasuredSize(&b, status.Size)
	if status.Step != "" {
		fmt.Fprintf(&b, "Step %d of %d: %s (%d%%)\n",
			status.StepsDone+1, status.Steps, status.Step, status.StepPercent)
	}
	if status.RunningPID != 0 {
		session := "backend"
		if f.mysql {
			session = "connection"
		}
		fmt.Fprintf(&b, "Running: %s %d\n", session, status.RunningPID)
	}
	_, err = fmt.Fprintf(cmd.OutOrStdout(), "%sNext: %s.\n", b.String(), status.Next)
	return err
}

func newMigrateVerifyCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "verify",
		Short:   "Check every row and every reference; changes nothing",
		Example: "  snowkey migrate verify",
	}
	return withMigrator(cmd, 0, func(m *migrate.Migrator, f *migrateFlags) error {
		v, err := m.Verify(cmd.Context())
		f.progress.finish()
		if v != nil && f.json {
			return cmp.Or(writeJSON(cmd.OutOrStdout(), v), err)
		}
		if err != nil {
			return err
		}
		fmt.Fprintf(cmd.OutOrStdout(), "Verified %d rows in %d tables: no faults.\n", v.Rows, v.Tables)
		return printStatus(cmd, m, f)
	})
}

func newMigrateMapCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "map",
		Short:   "Stream every UUID with its ID, as CSV",
		Long:    "Stream every UUID with its ID, in ID order, as CSV with a header; with --json, as one object a line.",
		Example: "  snowkey migrate map > ids.csv",
	}
	return withMigrator(cmd, 0, func(m *migrate.Migrator, f *migrateFlags) error {
		// Neither a UUID nor an ID has a character that CSV or JSON would need to escape.
		header, line := "uuid,id\n", "%s,%d\n"
		if f.json {
			header, line = "", `{"uuid":"%s","id":"%d"}`+"\n"
		}
		out := bufio.NewWriter(cmd.OutOrStdout())
		fmt.Fprint(out, header)
		err := m.Map(cmd.Context(), func(uuid string, id sqltype.ID) error {
			_, err := fmt.Fprintf(out, line, uuid, int64(id))
			return err
		})
		if err != nil {
			return err
		}
		return out.Flush()
	})
}
