package main

import (
	"bytes"
	"cmp"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/snowkey-go/snowkey/migrate"
)

func newMigratePlanCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "plan",
		Short: "Show what would change and what blocks it; changes nothing",
		Long: `Show what would change and what blocks it. It changes nothing, and fails if there are blockers.
Give prepare or start the flags that you settle on.`,
		Example: "  snowkey migrate plan\n  snowkey migrate plan --skip sessions --ref events.subject_id --sql",
	}
	withSQL := cmd.Flags().Bool("sql", false, "print the statements too, for review")
	verbose := cmd.Flags().BoolP("verbose", "v", false, "list the tables and their references, however many there are")
	return withMigrator(cmd, decisionFlags, func(m *migrate.Migrator, f *migrateFlags) error {
		plan, err := m.Plan(cmd.Context())
		if err != nil {
			return err
		}
		report := struct {
			*migrate.Plan
			SQL string `json:"sql,omitempty"`
		}{Plan: plan}
		if *withSQL {
			report.SQL = plan.SQL()
		}
		var out bytes.Buffer
		if f.json {
			err = writeJSON(&out, report)
		} else {
			writePlan(&out, plan, report.SQL, *verbose, f.mysql)
		}
		if _, writeErr := out.WriteTo(cmd.OutOrStdout()); err != nil || writeErr != nil {
			return cmp.Or(err, writeErr)
		}
		if len(plan.Blockers) > 0 {
			return fmt.Errorf("the plan has blockers (%d); settle them and plan again", len(plan.Blockers))
		}
		return nil
	})
}
