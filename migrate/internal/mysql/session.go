// Package mysql runs the migration's commands on MySQL and MariaDB. Each has a file of its own.
// Package mysqlmigrate says why it is safe, and docs/architecture.md has a map of the packages below this one.
package mysql

import (
	"context"
	"fmt"
	"strings"

	driver "github.com/go-sql-driver/mysql"

	"github.com/snowkey-go/snowkey/internal/convention"
	"github.com/snowkey-go/snowkey/migrate/internal/mysql/catalog"
	"github.com/snowkey-go/snowkey/migrate/internal/mysql/conn"
	"github.com/snowkey-go/snowkey/migrate/internal/mysql/script"
	"github.com/snowkey-go/snowkey/migrate/internal/mysql/state"
	"github.com/snowkey-go/snowkey/migrate/internal/run"
)

// Migrator runs commands on one database, each over a connection of its own.
type Migrator struct {
	Config  *driver.Config
	Options run.Options
}

// session is one command's connection, and what it knows of the migration.
type session struct {
	*state.State
	conn     *conn.Conn
	opts     run.Options
	progress run.Progress
	// verified lets Run, whose commands follow each other at once, read every row only once.
	verified bool
}

// read runs a command that changes nothing.
func (m *Migrator) read(ctx context.Context, command func(*session) error) error {
	c, err := conn.Open(ctx, m.Config, m.Options.Limits)
	if err != nil {
		return err
	}
	defer c.HangUp(ctx)
	s := &session{conn: c, opts: m.Options}
	c.OnWait = s.reportWaiting
	if err := s.refuseBigintDatabase(ctx); err != nil {
		return err
	}
	if s.State, err = state.Load(ctx, c); err != nil {
		return err
	}
	return command(s)
}

// change runs commands in turn, and no other command can run beside them.
func (m *Migrator) change(ctx context.Context, commands ...func(*session, context.Context) error) error {
	return m.read(ctx, func(s *session) (err error) {
		if err := s.conn.ExcludeOtherCommands(ctx); err != nil {
			return err
		}
		// Another command may have moved on while this one waited.
		if s.State, err = state.Load(ctx, s.conn); err != nil {
			return err
		}
		for _, command := range commands {
			if err := command(s, ctx); err != nil {
				return err
			}
		}
		return nil
	})
}

// refuseBigintDatabase catches the new application's DSN, under which the state shows through a view.
func (s *session) refuseBigintDatabase(ctx context.Context) error {
	original, ok := strings.CutSuffix(s.conn.Database, convention.BigintSuffix)
	if !ok {
		return nil
	}
	tables, err := s.ownTables(ctx)
	if found := tables.Find(convention.StateTable); found != nil && found.IsView() {
		return fmt.Errorf("%s is the new application's database: give the command the DSN of %s", s.conn.Database, original)
	}
	return err
}

func (s *session) script() *script.Writer {
	return &script.Writer{Plan: s.Plan, Database: s.conn.Database, MariaDB: s.conn.MariaDB}
}

// ownTables lists the application's database, and twinTables the twins'.
func (s *session) ownTables(ctx context.Context) (catalog.Tables, error) {
	return catalog.List(ctx, s.conn, s.conn.Database)
}

func (s *session) twinTables(ctx context.Context) (catalog.Tables, error) {
	return catalog.List(ctx, s.conn, s.conn.BigintDatabase())
}

// setPhase switches every table's triggers at once. It commits together with the other statements.
func (s *session) setPhase(ctx context.Context, phase run.Phase, others ...string) error {
	if err := s.conn.RunLocking(ctx, state.ChangePhaseSQL(phase, others...)...); err != nil {
		return fmt.Errorf("enter the phase %s: %w", phase, err)
	}
	s.Phase = phase
	return nil
}

func (s *session) wrongPhase(command string) error {
	return fmt.Errorf("%w: %s cannot run in the phase %s; %s", run.ErrWrongPhase, command, s.Phase, s.next())
}
