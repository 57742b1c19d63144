// Package conn is a migration's connection. It knows how to wait for locks without holding the
// application up, and how to say who is in the way.
package conn

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgerrcode"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
	"github.com/snowkey-go/snowkey/migrate/internal/run"
)

//go:embed settings.sql
var settingsSQL string

//go:embed path.sql
var pathSQL string

//go:embed server.sql
var serverSQL string

// Conn is a connection that is set up for a migration.
type Conn struct {
	*pgx.Conn
	run.Limits
	// OnWait is told who is in the way when a wait goes on for long.
	OnWait func(blocker string)
	// LockSlots is how many locks the server has room for, among all its sessions.
	LockSlots int
	// DeadlockTimeout is how long a session waits for a lock before it looks for a deadlock.
	DeadlockTimeout time.Duration

	config *pgx.ConnConfig
	// pid is the backend's, which a proxy hides from the connection itself.
	pid int
}

// Open connects, and refuses a server that is too old.
func Open(ctx context.Context, config *pgx.ConnConfig, limits run.Limits) (*Conn, error) {
	raw, err := dial(ctx, config)
	if err != nil {
		return nil, fmt.Errorf("connect to PostgreSQL: %w", err)
	}
	c := &Conn{Conn: raw, Limits: limits, OnWait: func(string) {}, config: config}
	if err := c.setUp(ctx); err != nil {
		c.HangUp(ctx)
		return nil, err
	}
	return c, nil
}

// OpenAnother opens a second connection like c.
func (c *Conn) OpenAnother(ctx context.Context) (*Conn, error) { return Open(ctx, c.config, c.Limits) }

func dial(ctx context.Context, config *pgx.ConnConfig) (*pgx.Conn, error) {
	config = config.Copy()
	config.RuntimeParams["application_name"] = "snowkey migrate"
	config.DefaultQueryExecMode = pgx.QueryExecModeCacheStatement
	config.StatementCacheCapacity = 64
	if config.ConnectTimeout == 0 {
		config.ConnectTimeout = 30 * time.Second
	}
	return pgx.ConnectConfig(ctx, config)
}

func (c *Conn) setUp(ctx context.Context) error {
	var version int
	err := c.QueryRow(ctx, serverSQL).Scan(&version, &c.pid, &c.LockSlots, &c.DeadlockTimeout)
	if err != nil {
		return fmt.Errorf("ask the server for its version: %w", err)
	}
	if version < 15 {
		return fmt.Errorf("the server is PostgreSQL %d, and the migration needs 15 or later: upgrade it first", version)
	}
	if _, err := c.Exec(ctx, settingsSQL, Millis(c.LockWait)); err != nil {
		return fmt.Errorf("set the session up: %w", err)
	}
	if _, err := c.Exec(ctx, pathSQL, model.UsualPathSetting); err != nil {
		return fmt.Errorf("set the search path: %w", err)
	}
	// Servers on Windows refuse this one, and then notice a dead client only when a statement ends.
	err = c.Run(ctx, "SET client_connection_check_interval = '500ms'")
	if err != nil && !HasCode(err, pgerrcode.InvalidParameterValue) {
		return fmt.Errorf("set the session up: %w", err)
	}
	return nil
}

// HangUp closes the connection, even if ctx is cancelled.
func (c *Conn) HangUp(ctx context.Context) { hangUp(ctx, c.Conn) }

func hangUp(ctx context.Context, raw *pgx.Conn) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 2*time.Second)
	defer cancel()
	_ = raw.Close(ctx) // The server cleans up either way.
}

// CheckDirect fails if a pooler has moved the connection to a backend that lacks its lock and settings.
func (c *Conn) CheckDirect(ctx context.Context) error {
	var pid int
	err := c.QueryRow(ctx, "SELECT pg_backend_pid()", pgx.QueryExecModeSimpleProtocol).Scan(&pid)
	if err == nil && pid != c.pid {
		return errors.New("the connection moved to another backend: " +
			"connect to PostgreSQL directly, not through a pooler in transaction mode")
	}
	return err
}

// Run sends statements in one message. Outside a transaction, they form one.
func (c *Conn) Run(ctx context.Context, sql ...string) error {
	_, err := c.Exec(ctx, strings.Join(sql, ";\n"))
	return err
}

// Inspect runs work in a transaction that is rolled back, and in which PostgreSQL prints every name in full.
func (c *Conn) Inspect(ctx context.Context, work func(pgx.Tx) error) error {
	tx, err := c.BeginTx(ctx, pgx.TxOptions{BeginQuery: "BEGIN; SET LOCAL search_path = pg_catalog"})
	if err != nil {
		return err
	}
	defer tx.Rollback(ctx) // A failure closes the connection, which rolls back too.
	return work(tx)
}

// HasCode reports whether the server refused a statement with one of the given SQLSTATEs.
func HasCode(err error, codes ...string) bool {
	refusal, ok := errors.AsType[*pgconn.PgError](err)
	return ok && slices.Contains(codes, refusal.Code)
}

// Millis writes a duration as a timeout setting, in which zero would mean no limit.
func Millis(d time.Duration) string { return fmt.Sprint(min(max(d.Milliseconds(), 1), math.MaxInt32)) }
