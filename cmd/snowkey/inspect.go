package main

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strconv"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/snowkey-go/snowkey/core"
	"github.com/snowkey-go/snowkey/internal/pasted"
	"github.com/snowkey-go/snowkey/opaque"
	"github.com/snowkey-go/snowkey/sqltype"
)

// maxReported keeps a wrong file from burying the terminal in errors.
const maxReported = 20

func newInspectCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "inspect [ID...]",
		Short: "Decode IDs into time, node and sequence",
		Long: `Decode IDs into time, node and sequence.

With no arguments, or with "-", IDs are read from standard input, one a line.
Quotes, blank lines, a header and a database client's table borders are skipped.
The first ` + strconv.Itoa(maxReported) + ` bad lines are reported, the rest still print, and the exit status is 1.
With --json, each ID is one JSON object on a line of its own.

With the service's keys in $SNOWKEY_KEYS, an ID may also be the UUID that an opaque
ID shows to clients, and --sealed prints that UUID for each ID.`,
		Example: `  snowkey inspect 394001234567892992
  snowkey inspect --layout discord 175928847299117063
  SNOWKEY_KEYS=$(cat snowkey.key) snowkey inspect --sealed 394001234567892992
  psql -c 'select id from orders' | snowkey inspect --json`,
	}
	layout, asJSON := addLayoutFlag(cmd.Flags()), addJSONFlag(cmd.Flags())
	sealed := cmd.Flags().Bool("sealed", false, "also print each ID as an opaque ID's UUID; needs $SNOWKEY_KEYS")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := loadKeys(cmd.ErrOrStderr(), *sealed); err != nil {
			return err
		}
		// There is nothing to clean up, and a read cannot be cancelled.
		signal.Reset(os.Interrupt, syscall.SIGTERM)
		in := &inspector{
			layout: *layout, asJSON: *asJSON, sealed: *sealed,
			out: bufio.NewWriter(cmd.OutOrStdout()), errs: cmd.ErrOrStderr(),
		}
		if len(args) == 0 || len(args) == 1 && args[0] == "-" {
			return in.finish(in.readLines(cmd.InOrStdin()))
		}
		for i, arg := range args {
			id, err := pasted.Parse(arg)
			in.report("argument", i+1, id, err)
		}
		return in.finish(nil)
	}
	return cmd
}

// loadKeys sets the keys from the environment. Numbers can be decoded without
// them, so unless they are required a malformed key is only a warning.
func loadKeys(warnings io.Writer, required bool) error {
	err := opaque.SetKeys(os.Getenv(keysVariable))
	missing := errors.Is(err, opaque.ErrNoKey)
	switch {
	case err == nil, missing && !required:
		return nil
	case missing:
		return fmt.Errorf("--sealed needs the service's keys; set %s to them", keysVariable)
	case required:
		return fmt.Errorf("%s: %w", keysVariable, err)
	}
	printError(warnings, fmt.Errorf("warning: %s is ignored: %w", keysVariable, err))
	return nil
}

type inspector struct {
	layout    core.Layout
	asJSON    bool
	sealed    bool
	out       *bufio.Writer // keeps its first error for Flush
	errs      io.Writer
	good, bad int
}

// flushingReader flushes the output before each read, which may block.
type flushingReader struct {
	io.Reader
	out *bufio.Writer
}

func (r flushingReader) Read(p []byte) (int, error) {
	if err := r.out.Flush(); err != nil {
		return 0, err
	}
	return r.Reader.Read(p)
}

func (in *inspector) readLines(r io.Reader) error {
	return pasted.Scan(flushingReader{r, in.out}, func(line pasted.Line) {
		if line.Header != "" {
			printError(in.errs, fmt.Errorf("line %d: skipped %s as a header", line.Number, pasted.Quote(line.Header)))
			return
		}
		in.report("line", line.Number, line.ID, line.Err)
	})
}

func (in *inspector) report(source string, number int, id sqltype.ID, err error) {
	if tick, _, _ := in.layout.Fields(); err == nil && id>>tick.Shift>>tick.Bits != 0 {
		err = fmt.Errorf("%d is too large for a layout of %d bits; check --layout", id, tick.Shift+tick.Bits)
	}
	if err != nil {
		in.reportError(fmt.Errorf("%s %d: %w", source, number, err))
		return
	}
	if in.asJSON {
		in.printJSON(id)
	} else {
		in.printRow(id)
	}
	in.good++
}

func (in *inspector) reportError(err error) {
	in.bad++
	if in.bad > maxReported+1 {
		return
	}
	if in.bad > maxReported {
		err = fmt.Errorf("more than %d errors; the rest are counted and not shown", maxReported)
	}
	_ = in.out.Flush() // keeps the order on a terminal
	printError(in.errs, err)
}

// sealedText returns "" unless the sealed form was asked for.
func (in *inspector) sealedText(id sqltype.ID) string {
	if !in.sealed {
		return ""
	}
	return opaque.Of(id).String()
}

func (in *inspector) printJSON(id sqltype.ID) {
	p := in.layout.Decode(id)
	report := struct {
		ID         sqltype.ID `json:"id"`
		Time       string     `json:"time"`
		Node       int        `json:"node"`
		Sequence   int        `json:"sequence"`
		Datacenter *int       `json:"datacenter,omitempty"`
		Worker     *int       `json:"worker,omitempty"`
		Sealed     string     `json:"sealed,omitempty"`
	}{ID: id, Time: formatTime(p.Time, in.layout), Node: p.Node, Sequence: p.Sequence, Sealed: in.sealedText(id)}
	if in.layout.SplitsNode() {
		report.Datacenter, report.Worker = &p.Datacenter, &p.Worker
	}
	_ = json.NewEncoder(in.out).Encode(report)
}

func (in *inspector) printRow(id sqltype.ID) {
	p := in.layout.Decode(id)
	when := formatTime(p.Time, in.layout)
	row := func(id, when, node, sequence, datacenter, worker any, sealed string, width int) {
		_, _ = fmt.Fprintf(in.out, "%-19v  %-*v  %5v  %8v", id, width, when, node, sequence)
		if in.layout.SplitsNode() {
			_, _ = fmt.Fprintf(in.out, "  %10v  %6v", datacenter, worker)
		}
		if in.sealed {
			_, _ = fmt.Fprintf(in.out, "  %s", sealed)
		}
		_ = in.out.WriteByte('\n')
	}
	if in.good == 0 {
		row("ID", "TIME", "NODE", "SEQUENCE", "DATACENTER", "WORKER", "SEALED", len(when))
	}
	row(id, when, p.Node, p.Sequence, p.Datacenter, p.Worker, in.sealedText(id), len(when))
}

func (in *inspector) finish(readErr error) error {
	flushErr := in.out.Flush()
	switch {
	case flushErr != nil:
		return flushErr
	case readErr != nil:
		return fmt.Errorf("reading standard input: %w", readErr)
	case in.bad > 0:
		return fmt.Errorf("%d of %d could not be decoded", in.bad, in.bad+in.good)
	case in.good == 0:
		return errors.New("no IDs given; pass them as arguments, or one a line on standard input")
	}
	return nil
}

// formatTime writes RFC 3339 at a fixed width, as finely as the layout needs.
func formatTime(t time.Time, layout core.Layout) string {
	if layout.Tick()%time.Millisecond != 0 {
		return t.UTC().Format("2006-01-02T15:04:05.000000Z")
	}
	return t.UTC().Format("2006-01-02T15:04:05.000Z")
}
