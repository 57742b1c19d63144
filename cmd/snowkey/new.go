package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strconv"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/snowkey-go/snowkey/core"
	"github.com/snowkey-go/snowkey/internal/convention"
	"github.com/snowkey-go/snowkey/internal/dsn"
	"github.com/snowkey-go/snowkey/lease"
	"github.com/snowkey-go/snowkey/sqltype"
)

func newNewCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "new",
		Short: "Make IDs",
		Long: `Make IDs, one a line.

With --node, you vouch that no other process is using that node. Without it, a
node is leased in the database and freed afterwards; give the namespace, layout
and node range that the application uses.`,
		Example: `  snowkey new --node 1
  snowkey new -n 1000 --dsn postgres://app@localhost/shop --namespace orders`,
		Args: cobra.NoArgs,
	}
	flags := cmd.Flags()
	count, node := 1, 0
	flags.VarP((*intValue)(&count), "count", "n", "how many IDs to make")
	flags.Var((*intValue)(&node), "node", "use this fixed node, and no database")
	namespace := flags.String("namespace", "default", "the namespace to lease a node in")
	nodeRange := flags.String("node-range", "", "the namespace's nodes, such as 0-99, if it has a range")
	getDSN, layout, asJSON := addDSNFlag(flags), addLayoutFlag(flags), addJSONFlag(flags)
	for _, name := range []string{"dsn", "namespace", "node-range"} {
		cmd.MarkFlagsMutuallyExclusive("node", name)
	}

	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if count < 1 {
			return fmt.Errorf("-n %d: want 1 or more", count)
		}
		emit := func(gen *core.Generator) error {
			return printIDs(cmd.Context(), cmd.OutOrStdout(), gen, count, *asJSON)
		}
		if flags.Changed("node") {
			gen, err := core.New(node, core.WithLayout(*layout))
			if err != nil {
				return err
			}
			warnIfReserved(cmd.ErrOrStderr(), node, *layout)
			return emit(gen)
		}
		rangeOption, err := parseNodeRange(*nodeRange)
		if err != nil {
			return err
		}
		return withLease(cmd.Context(), getDSN, emit, lease.WithNamespace(*namespace), lease.WithLayout(*layout), rangeOption)
	}
	return cmd
}

func warnIfReserved(w io.Writer, node int, layout core.Layout) {
	highestFree := layout.MaxNode() - convention.ReservedNodes
	// A layout with no other node cannot be used for a migration.
	if node > highestFree && highestFree >= 0 {
		printError(w, fmt.Errorf("warning: migrations use node %d, "+
			"so these IDs may repeat those of a migrated database; use a node from 0 to %d", node, highestFree))
	}
}

func parseNodeRange(text string) (lease.Option, error) {
	if text == "" {
		return nil, nil
	}
	firstText, lastText, _ := strings.Cut(text, "-")
	first, err := strconv.Atoi(firstText)
	last, lastErr := strconv.Atoi(lastText)
	if err != nil || lastErr != nil {
		return nil, fmt.Errorf("--node-range %q: want the first and the last node, such as 0-99", text)
	}
	return lease.WithNodeRange(first, last), nil
}

func withLease(
	ctx context.Context, getDSN func() (string, error), use func(*core.Generator) error, opts ...lease.Option,
) error {
	db, err := openDatabase(getDSN, dsn.Open)
	if errors.Is(err, errNoDatabase) {
		return errors.New("IDs need a node: pass --node, or lease one with --dsn or DATABASE_URL")
	} else if err != nil {
		return err
	}
	defer db.Close()

	// A name of its own keeps the command off the node that an application on this host had.
	host, _ := os.Hostname()
	gen, err := lease.Open(ctx, db, append(opts, lease.WithHolder("snowkey@"+host))...)
	if err != nil {
		return err
	}
	// The node is freed even after an interrupt, or when the reader is `head`.
	signal.Ignore(syscall.SIGPIPE)
	if err = use(gen); errors.Is(err, syscall.EPIPE) {
		err = nil
	}
	return errors.Join(err, gen.Close(context.WithoutCancel(ctx)))
}

// printIDs streams, so that any count fits in memory.
func printIDs(ctx context.Context, w io.Writer, gen *core.Generator, count int, asJSON bool) error {
	before, between, end := "", "\n", "\n"
	if asJSON {
		before, between, end = "[\n  \"", "\",\n  \"", "\"\n]\n"
	}
	out := bufio.NewWriter(w) // keeps its first error for Flush
	batch := make([]sqltype.ID, min(count, 4096))
	for ; count > 0; count -= len(batch) {
		if err := ctx.Err(); err != nil {
			return fmt.Errorf("interrupted with %d IDs still to make: %w", count, err)
		}
		batch = batch[:min(count, len(batch))]
		if err := gen.Fill(ctx, batch); err != nil {
			return err
		}
		for _, id := range batch {
			_, _ = out.Write(strconv.AppendInt(append(out.AvailableBuffer(), before...), id.Int64(), 10))
			before = between
		}
		if count == len(batch) {
			_, _ = out.WriteString(end)
		}
		if err := out.Flush(); err != nil {
			return err
		}
	}
	return nil
}
