package main

import (
	"fmt"
	"io"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/snowkey-go/snowkey/migrate"
)

func formatBytes(n int64) string { return humanize.Bytes(uint64(max(n, 0))) }

// writeSizes prints a plan's estimates, if it has any.
func writeSizes(w io.Writer, sizes *migrate.Sizes) {
	if sizes == nil {
		return
	}
	const line = "%-33s %8s %8s %8s %8s %9s\n"
	fmt.Fprintf(w, "\n"+line, "Estimated size:", "Rows", "Indexes", "Map", "Total", "Of today")
	for _, state := range []struct {
		name string
		migrate.Size
	}{
		{"today", sizes.Today},
		{"at the peak", sizes.Peak},
		{"after finalize", sizes.Finalized},
		{"after retire", sizes.Retired},
		{"after retire --forget", sizes.RetiredForget},
		{"after retire --rewrite", sizes.RetiredRewrite},
		{"after retire --forget --rewrite", sizes.RetiredForgetRewrite},
	} {
		share := "-"
		if sizes.Today.Total > 0 {
			share = fmt.Sprintf("%.0f%%", 100*float64(state.Total)/float64(sizes.Today.Total))
		}
		fmt.Fprintf(w, line, "  "+state.name,
			formatBytes(state.Rows), formatBytes(state.Indexes), formatBytes(state.Map), formatBytes(state.Total), share)
	}
}

// writeMeasuredSize prints a status's size, if it has one.
func writeMeasuredSize(w io.Writer, size *migrate.MeasuredSize) {
	if size == nil {
		return
	}
	fmt.Fprintf(w, "Size: %s (rows %s, indexes %s, map %s)\n",
		formatBytes(size.Total), formatBytes(size.Rows), formatBytes(size.Indexes), formatBytes(size.Map))
	if size.Approximate {
		fmt.Fprintln(w, "  A table is locked, so it counts as its last VACUUM or ANALYZE found it.")
	}
	if len(size.Missing) > 0 {
		fmt.Fprintf(w, "  Dropped or renamed, and not counted: %s\n", strings.Join(size.Missing, ", "))
	}
	if size.Reclaimable > 0 {
		fmt.Fprintf(w, "  A rewrite would free about %s.\n", formatBytes(size.Reclaimable))
		fmt.Fprintln(w, `  In a maintenance window, run "snowkey migrate retire --rewrite".`)
		fmt.Fprintln(w, `  Online, after retire, run "pg_repack --table <name>" for each table.`)
	}
}
