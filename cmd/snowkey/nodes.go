package main

import (
	"database/sql"
	"fmt"
	"io"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"github.com/snowkey-go/snowkey/internal/dsn"
	"github.com/snowkey-go/snowkey/lease"
)

type nodeReport struct {
	Namespace string    `json:"namespace"`
	Node      int       `json:"node"`
	Holder    string    `json:"holder"`
	Held      bool      `json:"held"`
	Until     time.Time `json:"until"`
}

func newNodesCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "nodes",
		Short: "Show who holds which node, and until when",
		Long:  "Show who holds which node, and until when by the database's clock.",
		Example: `  snowkey nodes --dsn postgres://app@localhost/shop
  snowkey nodes --namespace orders --all --json`,
		Args: cobra.NoArgs,
	}
	flags := cmd.Flags()
	namespace := flags.String("namespace", "", "show only this namespace")
	all := flags.Bool("all", false, "show free nodes too, with their last holders")
	getDSN, asJSON := addDSNFlag(flags), addJSONFlag(flags)

	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		db, err := openDatabase(getDSN, dsn.OpenExisting)
		if err != nil {
			return err
		}
		defer db.Close()
		nodes, err := lease.Nodes(cmd.Context(), db)
		if err != nil {
			return err
		}
		report := []nodeReport{}
		for _, n := range nodes {
			if (n.Held || *all) && (*namespace == "" || n.Namespace == *namespace) {
				report = append(report, nodeReport(n))
			}
		}
		switch {
		case *asJSON:
			return writeJSON(cmd.OutOrStdout(), report)
		case len(report) == 0:
			cmd.PrintErrln("No node is held.")
			return nil
		}
		return printNodes(cmd.OutOrStdout(), report)
	}
	cmd.AddCommand(newNodesSchemaCommand())
	return cmd
}

func printNodes(w io.Writer, nodes []nodeReport) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0) // buffers every write until Flush
	_, _ = fmt.Fprintln(table, "NAMESPACE\tNODE\tHOLDER\tSTATE\tUNTIL")
	for _, n := range nodes {
		state := "free"
		if n.Held {
			state = "held"
		}
		_, _ = fmt.Fprintf(table, "%s\t%d\t%s\t%s\t%s\n", n.Namespace, n.Node, n.Holder, state, n.Until.Format(time.RFC3339))
	}
	return table.Flush()
}

func newNodesSchemaCommand() *cobra.Command {
	return &cobra.Command{
		Use:       "schema postgres|mysql|sqlite",
		Short:     "Print the SQL that creates the lease tables",
		Long:      "Print the SQL that creates the lease tables, for applications whose role may not run DDL.",
		Example:   `  snowkey nodes schema postgres | psql "$ADMIN_URL"`,
		Args:      cobra.ExactArgs(1),
		ValidArgs: []string{"postgres", "mysql", "sqlite"},
		RunE: func(cmd *cobra.Command, args []string) error {
			schema, err := lease.Schema(args[0])
			if err == nil {
				_, err = io.WriteString(cmd.OutOrStdout(), schema)
			}
			return err
		},
	}
}

func openDatabase(getDSN func() (string, error), open func(string) (*sql.DB, error)) (*sql.DB, error) {
	text, err := getDSN()
	if err != nil {
		return nil, err
	}
	return open(text)
}
