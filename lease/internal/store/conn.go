package store

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/snowkey-go/snowkey/internal/engine"
)

// A conn is a connection out of the application's pool.
type conn struct {
	raw     *sql.Conn
	dialect *dialect // nil until detected
	taken   time.Time
	setUp   bool // the session is as the dialect needs it
	altered bool // and was not so when it came from the pool

	surveyed bool
	server   string // as of the latest survey
}

// close returns the connection to the pool, or ends it if it may be unfit.
func (c *conn) close(failed bool) {
	if failed || c.altered {
		_ = c.raw.Raw(func(any) error { return driver.ErrBadConn })
	}
	_ = c.raw.Close()
}

func (c *conn) detect(ctx context.Context) error {
	var first error
	for _, d := range dialects {
		_, err := c.execRaw(ctx, d.probe)
		if err == nil {
			c.dialect = d
			return errors.Join(c.checkIdentity(ctx), c.pinDatabase(ctx))
		}
		if first == nil {
			first = err
		}
	}
	return fmt.Errorf("the database does not answer as PostgreSQL, MySQL or SQLite would: %w", first)
}

// pinDatabase makes statements name the database that the first connection is
// in. Later ones come from an application that may have run USE on them.
func (c *conn) pinDatabase(ctx context.Context) error {
	if c.dialect.currentDatabase == "" {
		return nil
	}
	names, err := query(ctx, c, func(name *string) []any { return []any{name} }, c.dialect.currentDatabase)
	if err != nil || len(names) == 0 {
		return err
	}
	pinned := *c.dialect
	pinned.database = names[0]
	c.dialect = &pinned
	return nil
}

func (c *conn) setUpSession(ctx context.Context) error {
	if c.setUp || c.dialect.session == "" {
		return nil
	}
	c.setUp = true
	if c.dialect.sessionIsSet != "" {
		if n, err := c.count(ctx, c.dialect.sessionIsSet); n > 0 || err != nil {
			return err
		}
	}
	c.altered = true
	_, err := c.execRaw(ctx, c.dialect.session)
	return err
}

// exec runs a statement in a transaction of its own, and reports whether it
// changed a row.
func (c *conn) exec(ctx context.Context, statement string, values ...literal) (bool, error) {
	result, err := c.execRaw(ctx, c.dialect.render(statement, values...))
	if err != nil {
		return false, err
	}
	n, err := result.RowsAffected()
	return n > 0, err
}

func (c *conn) execRaw(ctx context.Context, statement string) (result sql.Result, err error) {
	err = retryContended(ctx, func() error {
		result, err = c.raw.ExecContext(ctx, statement)
		return err
	})
	return result, err
}

// query returns a statement's rows, each scanned into the fields that dest names.
func query[T any](ctx context.Context, c *conn, dest func(*T) []any, statement string, values ...literal) ([]T, error) {
	statement = c.dialect.render(statement, values...)
	var all []T
	scan := func(rows *sql.Rows, err error) error {
		if err != nil {
			return err
		}
		defer rows.Close()
		for all = nil; rows.Next(); {
			var row T
			if err := rows.Scan(dest(&row)...); err != nil {
				return err
			}
			all = append(all, row)
		}
		return rows.Err()
	}
	err := retryContended(ctx, func() error {
		if c.dialect.remote {
			return c.queryInTransaction(ctx, statement, scan)
		}
		return scan(c.raw.QueryContext(ctx, statement)) //nolint:rowserrcheck // scan checks
	})
	return all, err
}

// queryInTransaction prepares, runs and drops a statement in one transaction.
// Left to itself, pgx would keep it prepared in a pooler's session, and a proxy
// might send it to a replica.
func (c *conn) queryInTransaction(ctx context.Context, statement string, scan func(*sql.Rows, error) error) error {
	tx, err := c.raw.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer tx.Rollback()
	prepared, err := tx.PrepareContext(ctx, statement)
	if err != nil {
		return err
	}
	scanErr := scan(prepared.QueryContext(ctx)) //nolint:rowserrcheck // scan checks
	if err := errors.Join(scanErr, prepared.Close()); err != nil {
		return err
	}
	return tx.Commit()
}

// count runs a query that yields one number.
func (c *conn) count(ctx context.Context, statement string) (int, error) {
	rows, err := query(ctx, c, func(n *int) []any { return []any{n} }, statement)
	if err != nil || len(rows) == 0 {
		return 0, err
	}
	return rows[0], nil
}

func retryContended(ctx context.Context, attempt func() error) error {
	for pause := time.Millisecond; ; pause = min(2*pause, 50*time.Millisecond) {
		err := attempt()
		if err == nil || !contended(err) || engine.Sleep(ctx, pause+rand.N(pause)) != nil {
			return err
		}
	}
}
