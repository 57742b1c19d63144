package main

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/dustin/go-humanize"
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
			writePlan(&out, plan, report.SQL)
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

func writePlan(w *bytes.Buffer, plan *migrate.Plan, sql string) {
	fmt.Fprintf(w, "Layout: %s\n\n", plan.Layout)
	for _, t := range plan.Tables {
		writePlanTable(w, t)
	}
	if len(plan.Samples) > 0 {
		fmt.Fprintln(w, "\nColumns that hold UUIDs and have no foreign key:")
		table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
		for _, s := range plan.Samples {
			fmt.Fprintf(table, "  %s\t%s\t%d of %d sampled values are migrating keys, %d keys that stay\n", s.Column, s.Outcome, s.Migrating, s.Sampled, s.Staying)
		}
		_ = table.Flush() // a buffer cannot fail
	}
	if len(plan.Follows) > 0 {
		fmt.Fprintf(w, "\nMade again on the new keys:\n  %s\n", strings.Join(plan.Follows, "\n  "))
	}
	if plan.ExtraBytes > 0 {
		fmt.Fprintf(w, "\nExtra disk: about %s, and WAL\n", humanize.Bytes(uint64(plan.ExtraBytes)))
	}
	if plan.RowsBeforeEpoch > 0 {
		fmt.Fprintf(w, "\n%s rows predate the epoch: their IDs keep their order, but not their dates.\n", humanize.Comma(plan.RowsBeforeEpoch))
	}
	if plan.SuggestedLayout != "" {
		fmt.Fprintf(w, "To keep the dates, use this layout here and in the application: --layout %s\n", plan.SuggestedLayout)
	}
	writeFindings(w, "Warnings", plan.Warnings)
	writeFindings(w, "Blockers", plan.Blockers)
	if sql != "" {
		fmt.Fprintf(w, "\n%s", sql)
	}
	switch {
	case len(plan.Blockers) > 0:
	case plan.Phase == migrate.NotStarted || plan.Phase == migrate.RolledBack:
		fmt.Fprintln(w, "\nNext: run \"snowkey migrate prepare\" with the same flags, or \"snowkey migrate run\" in a maintenance window.")
	default:
		fmt.Fprintf(w, "\nNext: the migration is in the phase %s; see \"snowkey migrate status\".\n", plan.Phase)
	}
}

func writePlanTable(w io.Writer, t migrate.Table) {
	fmt.Fprintf(w, "%s (about %s rows)\n", t.Name, humanize.Comma(t.Rows))
	ownKey := t.Key != ""
	for _, ref := range t.References {
		ownKey = ownKey && ref.Column != t.Key
	}
	if ownKey {
		fmt.Fprintf(w, "  %s: key, ordered by %s\n", t.Key, cmp.Or(t.CreatedAt, "the UUID (no creation time found; see --created-at)"))
	}
	for _, ref := range t.References {
		fmt.Fprintf(w, "  %s: refers to %s\n", ref.Column, cmp.Or(ref.To, "keys, with no foreign key"))
	}
}

func writeFindings(w io.Writer, title string, findings []migrate.Finding) {
	if len(findings) > 0 {
		fmt.Fprintf(w, "\n%s:\n", title)
	}
	for _, f := range findings {
		fmt.Fprintf(w, "  - %s %s.\n    %s\n", f.Object, f.Problem, f.Fix)
		for _, flag := range f.Flags {
			fmt.Fprintf(w, "      %s\n", flag)
		}
	}
}
