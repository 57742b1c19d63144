package main

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/snowkey-go/snowkey/sqltype"
)

func newRangeCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "range --from TIME [--to TIME]",
		Short: "Give the lowest and the highest ID of a period",
		Long: `Give the lowest and the highest ID of a period, for "id BETWEEN first AND last".

The period includes --from and ends just before --to. A time is a date, a date
and a time, or "now". It is in UTC unless it has an offset.`,
		Example: `  snowkey range --from 2025-01-01 --to 2025-02-01
  snowkey range --from 2025-06-01T09:00:00+02:00 --json`,
		Args: cobra.NoArgs,
	}
	flags := cmd.Flags()
	fromText := flags.String("from", "", "the start of the period")
	toText := flags.String("to", "now", "the end of the period, which is not part of it")
	layout, asJSON := addLayoutFlag(flags), addJSONFlag(flags)

	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		from, fromErr := parseTime("--from", *fromText)
		to, toErr := parseTime("--to", *toText)
		if err := errors.Join(fromErr, toErr); err != nil {
			return err
		}
		report := struct {
			From  string     `json:"from"`
			To    string     `json:"to"`
			First sqltype.ID `json:"first"`
			Last  sqltype.ID `json:"last"`
		}{From: formatTime(from, *layout), To: formatTime(to, *layout)}
		report.First, report.Last = layout.Bounds(from, to)
		switch {
		case !from.Before(to):
			return fmt.Errorf("--to %s is not after --from %s; "+
				"the period ends just before --to, so a whole day needs the next day's date",
				report.To, report.From)
		case report.First > report.Last:
			return fmt.Errorf("no ID falls in that period: the layout runs from %s to %s",
				formatTime(layout.Epoch(), *layout), formatTime(layout.End(), *layout))
		case *asJSON:
			return writeJSON(cmd.OutOrStdout(), report)
		}
		_, err := fmt.Fprintf(cmd.OutOrStdout(), "from   %s\nto     %s\nfirst  %d\nlast   %d\n",
			report.From, report.To, report.First, report.Last)
		return err
	}
	return cmd
}

func parseTime(flag, text string) (time.Time, error) {
	if text == "now" {
		return time.Now(), nil
	}
	// Also as psql prints a time: a space for the T, and an offset in hours.
	normal := strings.Replace(strings.TrimSpace(text), " ", "T", 1)
	for _, clock := range []string{"", "T15:04", "T15:04:05"} {
		for _, zone := range []string{"", "Z07:00", "Z0700", "Z07"} {
			if t, err := time.Parse(time.DateOnly+clock+zone, normal); err == nil && (clock != "" || zone == "") {
				return t, nil
			}
		}
	}
	return time.Time{}, fmt.Errorf("%s %q: want a time such as 2025-01-31, 2025-01-31T09:30:00+01:00 or now", flag, text)
}
