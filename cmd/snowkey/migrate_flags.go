package main

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"regexp"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/snowkey-go/snowkey/internal/dsn"
	"github.com/snowkey-go/snowkey/internal/shell"
	"github.com/snowkey-go/snowkey/migrate"
	"github.com/snowkey-go/snowkey/migrate/mysqlmigrate"
)

// migrateFlagSet says which groups of flags a migrate subcommand takes.
type migrateFlagSet int

const (
	decisionFlags migrateFlagSet = 1 << iota
	sqlFlags
	lockFlags
	throttleFlag
	yesFlag
	purgeFlag
	forceFlag
	keepFlag
	acceptFlag
	singleFlag
	retireFlags
)

type migrateFlags struct {
	opts             migrate.Options
	json, yes, purge bool
	mysql            bool
	progress         *progressPrinter
}

const tableForms = "table, or on PostgreSQL schema.table or schema.*"

type migrateFunc func(*migrate.Migrator, *migrateFlags) error

// withMigrator gives cmd its flags, and has it call run.
func withMigrator(cmd *cobra.Command, set migrateFlagSet, run migrateFunc) *cobra.Command {
	f, flags := &migrateFlags{}, cmd.Flags()
	getDSN, asJSON := addDSNFlag(flags), addJSONFlag(flags)
	layout := &f.opts.Layout
	if set&decisionFlags != 0 {
		layout = addLayoutFlag(flags)
	}
	f.add(flags, set)
	cmd.Args = cobra.NoArgs
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		text, err := getDSN()
		if err != nil {
			return err
		}
		f.progress = newProgressPrinter(cmd.ErrOrStderr())
		defer f.progress.finish()
		f.json, f.opts.Layout, f.opts.Progress = *asJSON, *layout, f.progress.report
		f.mysql = dsn.IsMySQL(text)
		m, err := newMigrator(text, f.opts)
		if err != nil {
			return err
		}
		return run(m, f)
	}
	return cmd
}

func newMigrator(text string, opts migrate.Options) (*migrate.Migrator, error) {
	if dsn.IsMySQL(text) {
		return mysqlmigrate.New(text, opts)
	}
	if !dsn.IsPostgres(text) {
		return nil, errors.New("the DSN is not PostgreSQL's, MySQL's or MariaDB's; " +
			"want postgres://user@host/db or mysql://user@host/db")
	}
	// pgx would take the rest of a cut-off password for a database, and name it in its errors.
	if _, err := dsn.Postgres(text); err != nil {
		return nil, err
	}
	return migrate.New(text, opts)
}

func (f *migrateFlags) add(flags *pflag.FlagSet, set migrateFlagSet) {
	f.addDecisions(flags, set)
	o := &f.opts
	if set&lockFlags != 0 {
		flags.DurationVar(&o.LockTimeout, "lock-timeout", 100*time.Millisecond,
			"how long one attempt to take locks may hold up the application")
		flags.DurationVar(&o.LockWait, "lock-wait", time.Minute,
			"how long to keep trying before naming the blocker and giving up")
	}
	if set&singleFlag != 0 {
		flags.BoolVar(&o.SingleTransaction, "single-transaction", false,
			"swap every table at once or not at all, never in pieces (MySQL always does)")
	}
	if set&throttleFlag != 0 {
		flags.Var((*intValue)(&o.RowsPerSecond), "rows-per-second", "throttle the backfill (default no limit)")
		flags.DurationVar(&o.MaxReplicaLag, "max-replica-lag", 0,
			"pause the backfill while a replica is this far behind (PostgreSQL only; default no limit)")
	}
	if set&yesFlag != 0 {
		flags.BoolVarP(&f.yes, "yes", "y", false, "do not ask first")
	}
	if set&forceFlag != 0 {
		flags.BoolVar(&o.Force, "force", false, "go on although verification fails or a definition has changed")
	}
	if set&retireFlags != 0 {
		flags.Var((*nameList)(&o.Tables), "tables", "forget only these tables' pairs: "+tableForms)
		flags.Var((*nameList)(&o.Skip), "skip", "forget the pairs of every table but these")
		flags.BoolVar(&o.Force, "force", false,
			"go on although the map lacks some UUIDs, or a function may need legacy_uuid")
	}
	if set&purgeFlag != 0 {
		flags.BoolVar(&f.purge, "purge", false, "also drop the map, so that a second attempt may give other IDs")
	}
}

func (f *migrateFlags) addDecisions(flags *pflag.FlagSet, set migrateFlagSet) {
	o := &f.opts
	if set&decisionFlags != 0 {
		flags.Var((*nameList)(&o.Tables), "tables", "migrate only these tables' keys: "+tableForms)
		flags.Var((*nameList)(&o.Skip), "skip", "leave these tables' keys as UUIDs")
		flags.Var((*nameList)(&o.Refs), "ref", "migrate these columns, whatever their data suggests: table.column")
		flags.Var((*nameList)(&o.CreatedAt), "created-at",
			"order old rows by these columns: table.column, or column for every table")
		flags.Var((*nameList)(&o.ByteOrder), "byte-order",
			"how MySQL's binary(16) keys lie: standard or swapped, or table=swapped for one table")
	}
	if set&(decisionFlags|keepFlag) != 0 {
		flags.Var((*nameList)(&o.Keep), "keep", "leave these columns as they are: table.column")
	}
	if set&(decisionFlags|acceptFlag) != 0 {
		flags.Var((*nameList)(&o.AcceptFunctions), "accept-function", "these functions use a key and need no change")
	}
	if set&(decisionFlags|sqlFlags) != 0 {
		flags.Var(&sqlFile{text: &o.CutoverSQL}, "cutover-sql", "SQL to run inside the cutover (PostgreSQL only)")
		flags.Var(&sqlFile{text: &o.RollbackSQL}, "rollback-sql",
			"SQL that undoes --cutover-sql, to run inside a rollback (PostgreSQL only)")
	}
}

// again says how to repeat a command with its flags. It leaves the DSN out, which may hold a password.
func again(cmd *cobra.Command) string {
	words := []string{cmd.CommandPath()}
	cmd.Flags().Visit(func(flag *pflag.Flag) {
		switch value := flag.Value.String(); {
		case flag.Name == "dsn" || value == "":
		case flag.Value.Type() != "bool":
			words = append(words, "--"+flag.Name, shell.Word(value))
		case value == "true":
			words = append(words, "--"+flag.Name)
		}
	})
	advice := `run "` + strings.Join(words, " ") + `" again`
	if cmd.Flags().Changed("dsn") {
		advice += ", with the same --dsn,"
	}
	return advice
}

// nameList is a flag that can be repeated, or split by commas outside quotes, backticks and parentheses.
type nameList []string

var listItem = regexp.MustCompile(`(?:"[^"]*"|\x60[^\x60]*\x60|\([^)]*\)|[^,])+`)

func (l *nameList) Set(text string) error {
	before := len(*l)
	for _, name := range listItem.FindAllString(text, -1) {
		if name = strings.TrimSpace(name); name != "" {
			*l = append(*l, name)
		}
	}
	// An unset shell variable must not turn --tables into every table.
	if len(*l) == before {
		return errors.New("give at least one name")
	}
	return nil
}

func (l *nameList) String() string { return strings.Join(*l, ",") }
func (*nameList) Type() string     { return "names" }

// sqlFile is a flag that reads the file that it names.
type sqlFile struct {
	path string
	text *string
}

func (f *sqlFile) Set(path string) error {
	data, err := os.ReadFile(path)
	text := strings.TrimSpace(strings.TrimPrefix(string(data), "\ufeff"))
	switch {
	case err != nil:
		return err
	case text == "":
		return errors.New("the file is empty")
	case !utf8.ValidString(text) || strings.ContainsRune(text, 0):
		return errors.New("the file is not UTF-8; save it as that")
	}
	f.path, *f.text = path, text
	return nil
}

func (f *sqlFile) String() string { return f.path }
func (*sqlFile) Type() string     { return "file" }

// confirm asks before a step that cannot be undone.
func confirm(cmd *cobra.Command, m *migrate.Migrator, name string) error {
	status, err := m.Status(cmd.Context())
	if err != nil {
		return err
	}
	if name == "finalize" && status.Phase == migrate.Finalized {
		return nil
	}
	return ask(cmd, "After "+name+" there is no rollback, and applications that use UUID keys stop working.")
}

// ask shows a warning, and fails unless the user answers yes.
func ask(cmd *cobra.Command, warning string) error {
	fmt.Fprintf(cmd.ErrOrStderr(), "%s\nType yes to go on: ", warning)
	answer := make(chan string, 1)
	go func() {
		line, _ := bufio.NewReader(cmd.InOrStdin()).ReadString('\n') // no answer is a no
		answer <- line
	}()
	select {
	case line := <-answer:
		if line = strings.ToLower(strings.TrimSpace(line)); line == "yes" || line == "y" {
			return nil
		}
	case <-cmd.Context().Done():
	}
	fmt.Fprintln(cmd.ErrOrStderr())
	return errors.New("not confirmed, and nothing was changed; pass --yes to go on without being asked")
}
