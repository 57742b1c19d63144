// Package postgres runs the migration's commands on PostgreSQL. Each has a file of its own.
// docs/architecture.md has a map of the packages below this one, and a glossary.
package postgres

import (
	"context"

	"github.com/jackc/pgx/v5"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/backfill"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/conn"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/state"
	"github.com/snowkey-go/snowkey/migrate/internal/run"
)

// Migrator runs commands on one database, each over a connection of its own.
type Migrator struct {
	Config  *pgx.ConnConfig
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
	// verifiedLeaves holds the Attachment of each partition whose rows this session has verified.
	verifiedLeaves map[uint32]bool
	// seededUpTo, if this command seeded the map, is the oldest transaction whose rows it may have missed.
	seededUpTo string
	// swapped is set once this command has swapped a piece.
	swapped bool
	// replicas is set if the backfill is to wait for them.
	replicas *backfill.Replicas
}

// read runs a command that changes nothing.
func (m *Migrator) read(ctx context.Context, command func(*session) error) error {
	c, err := conn.Open(ctx, m.Config, m.Options.Limits)
	if err != nil {
		return err
	}
	defer c.HangUp(ctx)
	s := &session{conn: c, opts: m.Options, verifiedLeaves: map[uint32]bool{}}
	c.OnWait = s.reportWaiting
	if err := s.loadState(ctx); err != nil {
		return err
	}
	return command(s)
}

// change runs commands in turn, and no other command can run beside them.
func (m *Migrator) change(ctx context.Context, commands ...func(*session, context.Context) error) error {
	return m.read(ctx, func(s *session) error {
		if err := s.conn.ExcludeOtherCommands(ctx); err != nil {
			return err
		}
		// Another command may have moved on while this one waited.
		if err := s.loadState(ctx); err != nil {
			return err
		}
		s.warnOfLockTimeout()
		for _, command := range commands {
			if err := command(s, ctx); err != nil {
				return err
			}
		}
		return nil
	})
}
