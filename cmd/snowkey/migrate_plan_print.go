package main

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"github.com/snowkey-go/snowkey/migrate"
)

// shortList is how many lines of tables, samples and dependents a plan shows without --verbose.
const shortList = 40

// writePlan prints a plan for a person: the verdict first, and what to do next last.
func writePlan(w *bytes.Buffer, plan *migrate.Plan, sql string, verbose, mysql bool) {
	log, first := "WAL", "prepare"
	if mysql {
		log, first = "the binary log", "start"
	}
	writeTotals(w, plan, log)
	writeSizes(w, plan.Sizes)
	writeFindings(w, "Blockers", plan.Blockers, plan.Flags)
	writeFindings(w, "Warnings", plan.Warnings, nil)
	if lists := planLists(plan); verbose || strings.Count(lists, "\n") <= shortList {
		w.WriteString(lists)
	} else {
		fmt.Fprintln(w, "\nPass --verbose to list the tables, their references and what follows them.")
	}
	if sql != "" {
		fmt.Fprintf(w, "\n%s", sql)
	}
	writeNextStep(w, plan, first)
}

func writeTotals(w *bytes.Buffer, plan *migrate.Plan, log string) {
	var rows int64
	var keys, references, loose int
	for _, t := range plan.Tables {
		rows += t.Rows
		references += len(t.References)
		if ownsKey(t) {
			keys++
		}
		for _, ref := range t.References {
			if ref.To == "" {
				loose++
			}
		}
	}
	verdict := "no blockers"
	if len(plan.Blockers) > 0 {
		verdict = "cannot begin: " + english.Plural(len(plan.Blockers), "blocker", "")
	}
	fmt.Fprintf(w, "Verdict:    %s, %s\n", verdict, english.Plural(len(plan.Warnings), "warning", ""))
	fmt.Fprintf(w, "Migrates:   %s, about %s rows: %s and %s, %d with no foreign key\n",
		english.Plural(len(plan.Tables), "table", ""), humanize.Comma(rows),
		english.Plural(keys, "key", ""), english.Plural(references, "reference", ""), loose)
	if len(plan.Follows) > 0 {
		fmt.Fprintf(w, "Made again: %s\n",
			english.Plural(len(plan.Follows), "view, policy or trigger", "views, policies and triggers"))
	}
	if plan.ExtraBytes > 0 {
		fmt.Fprintf(w, "Extra disk: about %s, and %s\n", humanize.Bytes(uint64(plan.ExtraBytes)), log)
	}
	fmt.Fprintf(w, "Layout:     %s\n", plan.Layout)
	if plan.RowsBeforeEpoch > 0 {
		fmt.Fprintf(w, "\n%s rows predate the epoch: their IDs keep their order, but not their dates.\n",
			humanize.Comma(plan.RowsBeforeEpoch))
	}
	if plan.SuggestedLayout != "" {
		fmt.Fprintf(w, "To keep the dates, use this layout here and in the application: --layout %s\n",
			plan.SuggestedLayout)
	}
}

// ownsKey reports whether a table has a key that is not also a reference.
func ownsKey(t migrate.Table) bool {
	isKey := func(ref migrate.Reference) bool { return ref.Column == t.Key }
	return t.Key != "" && !slices.ContainsFunc(t.References, isKey)
}

// writeFindings groups findings by their code, and gives each group's advice once. The plan ends
// with lastLine, so a finding that needs all of those flags does not repeat them.
func writeFindings(w *bytes.Buffer, title string, findings []migrate.Finding, lastLine []string) {
	var codes []string
	groups := map[string][]migrate.Finding{}
	for _, f := range findings {
		if groups[f.Code] == nil {
			codes = append(codes, f.Code)
		}
		groups[f.Code] = append(groups[f.Code], f)
	}
	if len(findings) > 0 {
		fmt.Fprintf(w, "\n%s:\n", title)
	}
	for _, code := range codes {
		group := groups[code]
		fmt.Fprintf(w, "  %s (%d)\n", code, len(group))
		for _, f := range group {
			fmt.Fprintf(w, "    - %s %s.\n", f.Object, f.Problem)
			flags := strings.Join(f.Flags, "  or  ")
			if len(lastLine) > 1 && flags == strings.Join(lastLine, " ") {
				flags = "the flags on the last line settle this"
			}
			if flags != "" {
				fmt.Fprintf(w, "        %s\n", flags)
			}
		}
		fmt.Fprintf(w, "    %s\n", group[0].Fix)
	}
}

// planLists returns the tables, the samples and the dependents.
func planLists(plan *migrate.Plan) string {
	var w bytes.Buffer
	if len(plan.Tables) > 0 {
		fmt.Fprintln(&w, "\nTables:")
	}
	for _, t := range plan.Tables {
		fmt.Fprintf(&w, "  %s (about %s rows)\n", t.Name, humanize.Comma(t.Rows))
		if ownsKey(t) {
			order := cmp.Or(t.CreatedAt, "the UUID (no creation time found; see --created-at)")
			fmt.Fprintf(&w, "    %s: key, ordered by %s\n", t.Key, order)
		}
		for _, ref := range t.References {
			fmt.Fprintf(&w, "    %s: refers to %s\n", ref.Column, cmp.Or(ref.To, "keys, with no foreign key"))
		}
	}
	if len(plan.Samples) > 0 {
		fmt.Fprintln(&w, "\nColumns that hold UUIDs and have no foreign key:")
	}
	table := tabwriter.NewWriter(&w, 0, 0, 2, ' ', 0)
	for _, s := range plan.Samples {
		fmt.Fprintf(table, "  %s\t%s\t%d of %d sampled values are migrating keys, %d keys that stay\n",
			s.Column, s.Outcome, s.Migrating, s.Sampled, s.Staying)
	}
	_ = table.Flush() // A buffer cannot fail.
	if len(plan.Follows) > 0 {
		fmt.Fprintf(&w, "\nMade again on the new keys:\n  %s\n", strings.Join(plan.Follows, "\n  "))
	}
	return w.String()
}

func writeNextStep(w *bytes.Buffer, plan *migrate.Plan, firstCommand string) {
	needsChange := slices.ContainsFunc(plan.Blockers, func(f migrate.Finding) bool { return len(f.Flags) == 0 })
	flags := strings.Join(plan.Flags, " ")
	w.WriteString("\nNext: ")
	switch {
	case needsChange && flags != "":
		fmt.Fprintf(w, "settle the blockers that have no flag. For the rest, check these choices and add them:\n%s\n", flags)
	case flags != "":
		fmt.Fprintf(w, "check these choices, and plan again with them added:\n%s\n", flags)
	case len(plan.Blockers) > 0:
		fmt.Fprintln(w, "settle the blockers, and plan again.")
	case plan.Phase == migrate.NotStarted || plan.Phase == migrate.RolledBack:
		fmt.Fprintf(w, `run "snowkey migrate %s" with the same flags, or "snowkey migrate run" in a maintenance window.`+"\n",
			firstCommand)
	default:
		fmt.Fprintf(w, "the migration is in the phase %s; see \"snowkey migrate status\".\n", plan.Phase)
	}
}
