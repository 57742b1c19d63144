// Package conn is a command's connection to MySQL or MariaDB: its settings, its waits for locks, and
// the lock that admits one command at a time.
package conn

import (
	"cmp"
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/go-sql-driver/mysql"

	"github.com/snowkey-go/snowkey/internal/convention"
	"github.com/snowkey-go/snowkey/migrate/internal/run"
)

// SQLMode lets a twin take whatever its original holds, such as a zero date or a 0 in a counter.
// Triggers keep the mode of the session that made them.
const SQLMode = "NO_AUTO_VALUE_ON_ZERO,ALLOW_INVALID_DATES,NO_ENGINE_SUBSTITUTION"

// A session may idle, or stream slowly, for as long as another one works.
const patientSeconds = 7 * 24 * 60 * 60

// Conn is a connection that is set up for a migration. Every change goes through it, so that none
// can be made once it has lost the command's lock.
type Conn struct {
	session
	run.Limits
	// Database is the application's database.
	Database string
	Version  string
	MariaDB  bool
	// OnWait is told who holds a step up.
	OnWait func(blocker string)

	pool *sql.DB
}

// session is one connection, and its number on the server.
type session struct {
	conn *sql.Conn
	id   int64
}

// Open connects to the database.
func Open(ctx context.Context, config *mysql.Config, limits run.Limits) (*Conn, error) {
	config = config.Clone()
	config.Timeout = cmp.Or(config.Timeout, 30*time.Second)
	config.ReadTimeout, config.WriteTimeout = 0, 0
	config.ParseTime, config.ClientFoundRows, config.ColumnsWithAlias = false, false, false
	config.InterpolateParams, config.Collation = true, ""
	config.Logger = &mysql.NopLogger{}
	connector, err := mysql.NewConnector(config)
	if err != nil {
		return nil, fmt.Errorf("connect: %w", err)
	}
	c := &Conn{Limits: limits, OnWait: func(string) {}, pool: sql.OpenDB(connector)}
	if c.session, err = c.connect(ctx); err == nil {
		err = c.Scan(ctx, "SELECT DATABASE(), VERSION()", &c.Database, &c.Version)
	}
	if err != nil {
		c.HangUp(ctx)
		return nil, fmt.Errorf("connect: %w", err)
	}
	c.MariaDB = strings.Contains(c.Version, "MariaDB")
	return c, nil
}

// BigintDatabase returns the name of the database that holds the twins.
func (c *Conn) BigintDatabase() string { return c.Database + convention.BigintSuffix }

func (c *Conn) connect(ctx context.Context) (session, error) {
	conn, err := c.pool.Conn(ctx)
	if err != nil {
		return session{}, err
	}
	s := session{conn: conn}
	// Foreign keys are not checked, so that rows can be copied in any order and a repair cascades nowhere.
	err = s.Run(ctx,
		"SET NAMES utf8mb4",
		"SET SESSION sql_mode = '"+SQLMode+"', time_zone = '+00:00', autocommit = 1, completion_type = 0, "+
			"foreign_key_checks = 0, unique_checks = 1, auto_increment_increment = 1, auto_increment_offset = 1, "+
			"sql_safe_updates = 0, sql_big_selects = 1, sql_select_limit = 18446744073709551615, sql_quote_show_create = 1, "+
			fmt.Sprintf("net_write_timeout = %d", patientSeconds)+
			// Only MySQL runs what is in /*!80000 */, and only MariaDB what is in /*M! */.
			" /*!80400 , restrict_fk_on_non_standard_key = 0 */"+
			" /*!80000 , max_execution_time = 0, information_schema_stats_expiry = 0 */ /*M! , max_statement_time = 0 */",
		"SET SESSION explicit_defaults_for_timestamp = 1",
		"SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED",
		c.usualTimeouts())
	if err == nil {
		err = s.Scan(ctx, "SELECT CONNECTION_ID()", &s.id)
	}
	if err != nil {
		_ = conn.Close()
		return session{}, err
	}
	return s, nil
}

// HangUp closes the connection.
func (c *Conn) HangUp(ctx context.Context) {
	c.end(ctx, c.session)
	_ = c.pool.Close()
}

// end closes a session. The server would finish an interrupted statement, and hold its locks
// meanwhile, so it is told not to.
func (c *Conn) end(ctx context.Context, s session) {
	if s.conn == nil {
		return
	}
	if ctx.Err() != nil {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 5*time.Second)
		defer cancel()
		_, _ = c.pool.ExecContext(ctx, fmt.Sprint("KILL ", s.id)) // It may have ended by itself.
	}
	_ = s.conn.Close()
}

// Run runs statements in turn.
func (s session) Run(ctx context.Context, statements ...string) error {
	for _, statement := range statements {
		if _, err := s.conn.ExecContext(ctx, statement); err != nil {
			return err
		}
	}
	return nil
}

// Scan runs a query, and scans its first row.
func (s session) Scan(ctx context.Context, query string, dest ...any) error {
	return s.conn.QueryRowContext(ctx, query).Scan(dest...)
}

// Each runs a query, scans each row into dest, and then calls each.
func (s session) Each(ctx context.Context, query string, dest []any, each func() error) error {
	rows, err := s.conn.QueryContext(ctx, query)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		if err := rows.Scan(dest...); err != nil {
			return err
		}
		if err := each(); err != nil {
			return err
		}
	}
	return rows.Err()
}

// Stream is Each on a second connection, so that each can use this one.
func (c *Conn) Stream(ctx context.Context, query string, dest []any, each func() error) error {
	reader, err := c.connect(ctx)
	if err != nil {
		return err
	}
	// Ending the context first saves reading the rest of the rows after a failure.
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer c.end(ctx, reader)
	return reader.Each(ctx, query, dest, func() error {
		err := each()
		if err != nil {
			cancel()
		}
		return err
	})
}

// Collect returns a query's rows, each scanned into the fields that dest names.
func Collect[T any](ctx context.Context, c *Conn, query string, dest func(*T) []any) ([]T, error) {
	var all []T
	var row T
	err := c.Each(ctx, query, dest(&row), func() error {
		all = append(all, row)
		return nil
	})
	return all, err
}

// Texts returns the one column of a query.
func (c *Conn) Texts(ctx context.Context, query string) ([]string, error) {
	return Collect(ctx, c, query, func(text *string) []any { return []any{text} })
}

// Numbers of the server's errors.
const (
	NoSuchDatabase  = 1049
	DuplicateEntry  = 1062
	NoSuchTable     = 1146
	LockWaitTimeout = 1205
	Deadlock        = 1213
	NeedsPrivilege  = 1227
	Interrupted     = 1317
	InvalidView     = 1356
	CannotConvert   = 3854
	// These three say that a foreign key may not cascade into a column that a check or another column uses.
	CannotAddForeignKey   = 1215
	CascadeIntoExpression = 1901
	CascadeIntoCheck      = 3823
	// These three say that an ALTER TABLE cannot be done in the way that was asked for.
	NotSupported       = 1845
	NotSupportedReason = 1846
	TooManyRowVersions = 4092
)

// HasNumber reports whether the server refused a statement with one of the numbers.
func HasNumber(err error, numbers ...uint16) bool {
	refusal, ok := errors.AsType[*mysql.MySQLError](err)
	return ok && slices.Contains(numbers, refusal.Number)
}

// IsFromServer reports whether the server refused a statement, or the connection broke.
func IsFromServer(err error) bool {
	_, refused := errors.AsType[*mysql.MySQLError](err)
	return refused || errors.Is(err, mysql.ErrInvalidConn) || errors.Is(err, driver.ErrBadConn)
}
