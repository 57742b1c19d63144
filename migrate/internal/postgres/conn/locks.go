package conn

import (
	"context"
	"embed"
	"errors"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/sqltext"
)

//go:embed sql/*.sql
var files embed.FS

var templates = sqltext.ParseTemplates(files)

// Locked is a transaction that needs exclusive locks.
type Locked struct {
	// Views are locked first. Holding them stops new work at the door, while work under way can
	// still reach the tables that its foreign keys need, and finish.
	Views, Tables []model.Name
	// Check, if set, runs once no other session can alter the tables, but while they can still be
	// read and written. What it writes commits with the rest.
	Check func(pgx.Tx) error
	SQL   []string
	// Attempts, if set, gives up sooner than LockWait.
	Attempts int
}

// RunLocked runs a transaction, giving its locks up and trying again whenever they do not come quickly.
func (c *Conn) RunLocked(ctx context.Context, work Locked) error {
	return c.Inspect(ctx, func(tx pgx.Tx) error {
		views, tables := model.QuoteAll(work.Views), model.QuoteAll(work.Tables)
		if len(tables) > 0 {
			// This lock stops no writer, so it can wait long enough for PostgreSQL to cancel an autovacuum.
			lock := "LOCK TABLE ONLY " + strings.Join(tables, ", ONLY ") + " IN SHARE UPDATE EXCLUSIVE MODE"
			if err := c.RunWaiting(ctx, lock); err != nil {
				return err
			}
		}
		if err := c.beginAttempts(ctx, tx, work); err != nil {
			return err
		}
		return c.retry(ctx, work.Attempts, func() error { return c.attemptLocked(ctx, views, tables, work.SQL) })
	})
}

func (c *Conn) beginAttempts(ctx context.Context, tx pgx.Tx, work Locked) error {
	if work.Check != nil {
		if err := work.Check(tx); err != nil {
			return err
		}
	}
	// The statements fire the user's event triggers.
	return c.Run(ctx, model.UseUsualPathSQL, "SET LOCAL check_function_bodies = off", "SAVEPOINT attempt")
}

func (c *Conn) attemptLocked(ctx context.Context, views, tables, sql []string) error {
	lock, err := sqltext.RenderBlock(templates, "lock", struct {
		Millis string
		Names  []string
	}{Millis(c.LockTimeout), slices.Concat(views, tables)})
	if err != nil {
		return err
	}
	// The commit goes in the same message, so that the locks never wait for this process. The new
	// transaction is for the caller to roll back.
	err = c.Run(ctx, slices.Concat([]string{lock, c.ShortTimeoutSQL()}, sql, []string{"COMMIT; BEGIN"})...)
	refusal, refused := errors.AsType[*pgconn.PgError](err)
	if !refused || !isLockFailure(err) {
		return err
	}
	// The holder of the missing lock was probably waiting for one that was already taken. Asking for
	// it first next time learns the order in which the application takes them.
	moveToFront(views, refusal.Detail)
	moveToFront(tables, refusal.Detail)
	if err := c.Run(ctx, "ROLLBACK TO attempt"); err != nil {
		return err
	}
	return err
}

// ShortTimeoutSQL returns the statement that makes a transaction give up on a lock after LockTimeout.
func (c *Conn) ShortTimeoutSQL() string { return "SET LOCAL lock_timeout = " + Millis(c.LockTimeout) }

func moveToFront(names []string, name string) {
	if i := slices.Index(names, name); i > 0 {
		copy(names[1:], names[:i])
		names[0] = name
	}
}
