package migrate

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/snowkey-go/snowkey/migrate/internal/model"
)

// The advisory lock that admits one command.
const lockClass, lockCommand = model.LockClass, 1

// session is one command's connection, and what it knows of the migration.
type session struct {
	*Migrator
	*state
	conn     *pgx.Conn
	pid      int // the backend's, which a proxy hides from the connection itself
	progress Progress
	// verified lets Run, whose steps follow each other at once, read every row only once.
	verified bool
	// seededUpTo, if this command seeded the map, is the oldest transaction whose rows it may have missed.
	seededUpTo string
}

// settingsSQL makes the session independent of the role's defaults, and has the server end it soon
// if this process dies or freezes while it holds locks.
const settingsSQL = `SELECT count(set_config(name, value, false)) FROM pg_settings JOIN (VALUES
	('statement_timeout', '0'), ('transaction_timeout', '0'), ('idle_session_timeout', '0'), ('lock_timeout', $1),
	('idle_in_transaction_session_timeout', '30s'), ('tcp_keepalives_idle', '10'), ('tcp_keepalives_interval', '5'), ('tcp_keepalives_count', '3'),
	('default_transaction_isolation', 'read committed'), ('row_security', 'off'), ('jit', 'off'), ('quote_all_identifiers', 'off'),
	('standard_conforming_strings', 'on'), ('DateStyle', 'ISO, MDY'), ('IntervalStyle', 'postgres'), ('TimeZone', 'UTC'),
	('extra_float_digits', '3'), ('default_tablespace', ''), ('work_mem', '65536'), ('maintenance_work_mem', '262144')
) wanted (name, value) USING (name) WHERE CASE WHEN name LIKE '%work_mem' THEN setting::bigint < value::bigint ELSE true END`

func millis(d time.Duration) string { return fmt.Sprint(min(max(d.Milliseconds(), 1), 1<<31-1)) }

func (m *Migrator) connect(ctx context.Context) (*pgx.Conn, error) {
	config := m.config.Copy()
	config.RuntimeParams["application_name"] = "snowkey migrate"
	config.DefaultQueryExecMode = pgx.QueryExecModeCacheStatement
	config.StatementCacheCapacity = 64
	if config.ConnectTimeout == 0 {
		config.ConnectTimeout = 30 * time.Second
	}
	return pgx.ConnectConfig(ctx, config)
}

func hangUp(ctx context.Context, conn *pgx.Conn) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 2*time.Second)
	defer cancel()
	_ = conn.Close(ctx) // the server cleans up either way
}

func (m *Migrator) open(ctx context.Context) (*session, error) {
	conn, err := m.connect(ctx)
	if err != nil {
		return nil, fmt.Errorf("connect to PostgreSQL: %w", err)
	}
	s := &session{Migrator: m, conn: conn}
	if err := s.setUp(ctx); err != nil {
		hangUp(ctx, conn)
		return nil, err
	}
	return s, nil
}

func (s *session) setUp(ctx context.Context) error {
	var version int
	if err := s.conn.QueryRow(ctx, "SELECT current_setting('server_version_num')::int / 10000, pg_backend_pid()").Scan(&version, &s.pid); err != nil {
		return fmt.Errorf("ask the server for its version: %w", err)
	}
	if version < 15 {
		return fmt.Errorf("the server is PostgreSQL %d, and the migration needs 15 or later: upgrade it first", version)
	}
	if _, err := s.conn.Exec(ctx, settingsSQL, millis(s.opts.LockWait)); err != nil {
		return fmt.Errorf("set the session up: %w", err)
	}
	// Servers on Windows refuse this one, and then notice a dead client only when a statement ends.
	if err := s.exec(ctx, "SET client_connection_check_interval = '500ms'"); err != nil && !hasCode(err, "22023") {
		return fmt.Errorf("set the session up: %w", err)
	}
	return nil
}

// read runs work on a new session.
func (m *Migrator) read(ctx context.Context, work func(*session) error) error {
	s, err := m.open(ctx)
	if err != nil {
		return err
	}
	defer hangUp(ctx, s.conn)
	if s.state, err = loadState(ctx, s.conn); err != nil {
		return err
	}
	return work(s)
}

// change runs work on a new session that no other command can run beside.
func (m *Migrator) change(ctx context.Context, work func(*session) error) error {
	return m.read(ctx, func(s *session) error {
		// The server needs a moment to notice that a killed command is gone.
		for deadline := time.Now().Add(2 * time.Second); ; {
			var locked bool
			if err := s.conn.QueryRow(ctx, "SELECT pg_try_advisory_lock($1, $2)", lockClass, lockCommand).Scan(&locked); err != nil {
				return fmt.Errorf("take the migration's lock: %w", err)
			}
			if locked {
				break
			}
			if time.Now().After(deadline) {
				pid, err := s.runningPID(ctx)
				return errors.Join(fmt.Errorf("%w, as backend %d: wait for it, or stop it and run this again", ErrBusy, pid), err)
			}
			if err := sleep(ctx, 20*time.Millisecond); err != nil {
				return err
			}
		}
		var err error
		if s.state, err = loadState(ctx, s.conn); err != nil {
			return err
		}
		return work(s)
	})
}

// runningPID returns the backend that holds the migration's lock, or 0.
func (s *session) runningPID(ctx context.Context) (pid int, err error) {
	err = s.conn.QueryRow(ctx, `SELECT coalesce(max(pid), 0) FROM pg_locks WHERE locktype = 'advisory' AND granted
		AND (classid::bigint, objid::bigint, objsubid) = ($1, $2, 2) AND database = (SELECT oid FROM pg_database WHERE datname = current_database())`,
		lockClass, lockCommand).Scan(&pid)
	return pid, err
}

// inCatalog runs work in a transaction in which PostgreSQL prints every name in full.
func (s *session) inCatalog(ctx context.Context, commit bool, work func(pgx.Tx) error) error {
	tx, err := s.conn.BeginTx(ctx, pgx.TxOptions{BeginQuery: "BEGIN; SET LOCAL search_path = pg_catalog"})
	if err != nil {
		return err
	}
	defer tx.Rollback(ctx) // a failure closes the connection, which rolls back too
	if err := work(tx); err != nil || !commit {
		return err
	}
	return tx.Commit(ctx)
}

func hasCode(err error, codes ...string) bool {
	pgErr, ok := errors.AsType[*pgconn.PgError](err)
	for _, code := range codes {
		if ok && pgErr.Code == code {
			return true
		}
	}
	return false
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(d):
		return nil
	}
}
