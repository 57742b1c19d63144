package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/jackc/pgerrcode"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/spf13/cobra"

	"github.com/snowkey-go/snowkey/internal/dsn"
	"github.com/snowkey-go/snowkey/migrate"
)

// installTimeout is longer than the install's own wait for a lock, which ends with a better message.
const installTimeout = 2 * time.Minute

func newInstallCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "install",
		Short: "Add snowkey.next_id() and the lease tables to a PostgreSQL database",
		Long: `Add snowkey.next_id() and the lease tables to a PostgreSQL database.

With DEFAULT snowkey.next_id() on a key, psql, seeds and other programs can insert rows.
The layout must be the one that the application's generators use. Running it again does nothing.`,
		Example: `  snowkey install --dsn postgres://app@localhost/shop
  snowkey install --layout twitter --sql > migrations/0001_snowkey.up.sql`,
		Args: cobra.NoArgs,
	}
	flags := cmd.Flags()
	printSQL := flags.Bool("sql", false, "print the SQL, and connect to no database")
	getDSN, layout := addDSNFlag(flags), addLayoutFlag(flags)

	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		sql, err := migrate.InstallSQL(*layout)
		if err != nil {
			return err
		}
		if *printSQL {
			_, err = io.WriteString(cmd.OutOrStdout(), sql)
			return err
		}
		database, err := getDSN()
		if err != nil {
			return err
		}
		if err := runInstall(cmd.Context(), database, sql); err != nil {
			return err
		}
		_, err = fmt.Fprintf(cmd.OutOrStdout(),
			"Snowkey is installed, with layout %s.\nDeclare a key as: id bigint PRIMARY KEY DEFAULT snowkey.next_id()\n", layout)
		return err
	}
	return cmd
}

func runInstall(ctx context.Context, database, sql string) error {
	config, err := dsn.Postgres(database)
	if err != nil {
		return err
	}
	// After waiting for another install, this one must see what that has made.
	sql = "SET TRANSACTION ISOLATION LEVEL READ COMMITTED;\n" + sql

	ctx, cancel := context.WithTimeout(ctx, installTimeout)
	defer cancel()
	conn, err := pgx.ConnectConfig(ctx, config)
	if err != nil {
		return fmt.Errorf("connect to PostgreSQL: %w", err)
	}
	defer conn.Close(ctx)

	_, err = conn.Exec(ctx, sql)
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok && refusal.Code == pgerrcode.InsufficientPrivilege {
		return fmt.Errorf("install: %w; connect as a role with CREATE on the database or, "+
			"if the schema snowkey exists, as its owner", err)
	}
	if err != nil {
		return fmt.Errorf("install: %w", err)
	}
	return nil
}
