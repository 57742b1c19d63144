package main

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/snowkey-go/snowkey/migrate"
)

func newMigrateCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "migrate",
		Short: "Move a live database from UUID keys to Snowflake keys",
		Long: `Move a live database from UUID keys to Snowflake keys: PostgreSQL 15 to 18, MySQL 8.4 or
later, or MariaDB 10.11 or later.

The order is plan, prepare, start, cutover, finalize, retire. Until finalize, rollback
gives back the original schema with every row. Any command can be interrupted and run again.

On PostgreSQL, connect as the tables' owner, and not through a pooler in transaction mode.
On MySQL and MariaDB, connect straight to the primary, with rights on the database <name>
and on <name>_bigint, which start creates. There you can leave out prepare.`,
		Example: "  snowkey migrate plan --dsn postgres://app@localhost/shop\n" +
			"  snowkey migrate plan --dsn mysql://app@localhost/shop",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(newMigratePlanCommand(), newMigrateStatusCommand())
	cmd.AddCommand(newMigrateVerifyCommand(), newMigrateMapCommand(), newMigrateExportCommand())
	for _, step := range migrateSteps {
		cmd.AddCommand(step.command())
	}
	cmd.AddCommand(newMigrateRetireCommand())
	return cmd
}

// migrateStep is a subcommand that changes the database.
type migrateStep struct {
	name, short, long, example string
	run                        func(*migrate.Migrator, context.Context) error
	flags                      migrateFlagSet
}

var migrateSteps = []migrateStep{
	{
		name: "prepare", short: "Store the decisions and, on PostgreSQL, publish views for the old application",
		long: `Start then needs only the DSN. On PostgreSQL, an application with
search_path=public_uuid,public notices neither the new columns nor the cutover.
On MySQL and MariaDB the old application needs no change.`,
		example: "--skip sessions", run: (*migrate.Migrator).Prepare,
		flags: decisionFlags | lockFlags,
	},
	{
		name: "start", short: "Give every row its bigint keys, and open the database to the new application",
		long: `This is the long step. When it ends, the old application and the new one can both read
and write the same rows. On PostgreSQL the new one connects with
search_path=public_bigint,public, and on MySQL and MariaDB to the database <name>_bigint.`,
		example: "--rows-per-second 20000", run: (*migrate.Migrator).Start,
		flags: decisionFlags | lockFlags | throttleFlag,
	},
	{
		name: "cutover", short: "Verify, then switch to the bigint keys",
		long: `On PostgreSQL it puts the bigint columns under the original names: for all tables in one
short transaction or, on a busy database, a few at a time. From then on an old application
works only with search_path=public_uuid,public.

On MySQL and MariaDB, stop the old application first: from then on its writes are refused.`,
		example: "--lock-wait 5m", run: (*migrate.Migrator).Cutover,
		flags: lockFlags | singleFlag | sqlFlags | keepFlag | acceptFlag,
	},
	{
		name: "rollback", short: "Give back the original schema, with every row",
		long: `Stop the new application first. The map stays unless you purge it, so that a second
attempt gives each row the ID that it had.`,
		example: "--purge", run: (*migrate.Migrator).Rollback,
		flags: lockFlags | singleFlag | sqlFlags | keepFlag | forceFlag | purgeFlag,
	},
	{
		name: "finalize", short: "Drop the UUID references and the scaffolding; this cannot be undone",
		long: `Each old key stays as legacy_uuid, and the map stays too.

On MySQL and MariaDB it drops the original tables, and moves those of <name>_bigint into
their places. The application carries on through views; point its DSN at <name> again
before the next schema change.`,
		example: "--yes", run: (*migrate.Migrator).Finalize,
		flags: lockFlags | keepFlag | forceFlag | yesFlag,
	},
	{
		name: "run", short: "Start, cut over and finalize in one go; this cannot be undone",
		long:    "For a maintenance window: stop the old application first, and start the new one afterwards.",
		example: "--yes", run: (*migrate.Migrator).Run,
		flags: decisionFlags | lockFlags | singleFlag | throttleFlag | yesFlag,
	},
}

func (step migrateStep) command() *cobra.Command {
	cmd := &cobra.Command{
		Use: step.name, Short: step.short, Long: step.short + ".\n\n" + step.long,
		Example: fmt.Sprintf("  snowkey migrate %[1]s\n  snowkey migrate %[1]s %[2]s", step.name, step.example),
	}
	return withMigrator(cmd, step.flags, func(m *migrate.Migrator, f *migrateFlags) error {
		if step.flags&yesFlag != 0 && !f.yes {
			if err := confirm(cmd, m, step.name); err != nil {
				return err
			}
		}
		run := step.run
		if f.purge {
			run = (*migrate.Migrator).Purge
		}
		if err := run(m, cmd.Context()); err != nil {
			return orInterrupted(cmd, err)
		}
		f.progress.finish()
		return printStatus(cmd, m, f)
	})
}

// orInterrupted returns a command's error or, if the user stopped the command, how to carry on.
func orInterrupted(cmd *cobra.Command, err error) error {
	if cmd.Context().Err() != nil {
		return fmt.Errorf("interrupted; %s to carry on", again(cmd))
	}
	return err
}
