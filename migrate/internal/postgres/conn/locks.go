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
		if work.Check != nil {
			if err := work.Check(tx); err != nil {
				return err
			}
		}
		if err := c.Run(ctx, beginWorkSQL, "SAVEPOINT attempt"); err != nil {
			return err
		}
		return c.retry(ctx, work.Attempts, func() error { return c.attemptLocked(ctx, views, tables, work.SQL) })
	})
}

const (
	// The statements fire the user's event triggers.
	beginWorkSQL = model.UseUsualPathSQL + "; SET LOCAL check_function_bodies = off"
	// The commit goes in the same message as the statements, so that the locks never wait for this
	// process. The new transaction is for the caller to roll back.
	commitSQL = "COMMIT; BEGIN"
)

func (c *Conn) attemptLocked(ctx context.Context, views, tables, sql []string) error {
	lock, err := c.lockSQL(views, tables)
	if err != nil {
		return err
	}
	err = c.Run(ctx, slices.Concat([]string{lock, c.ShortTimeoutSQL()}, sql, []string{commitSQL})...)
	if !isLockFailure(err) {
		return err
	}
	learnOrder(err, views, tables)
	if err := c.Run(ctx, "ROLLBACK TO attempt"); err != nil {
		return err
	}
	return err
}

func (c *Conn) lockSQL(views, tables []string) (string, error) {
	return sqltext.RenderBlock(templates, "lock", struct {
		Millis string
		Names  []string
	}{Millis(c.LockTimeout), slices.Concat(views, tables)})
}

// learnOrder moves the lock that an attempt did not get to the front. Its holder was probably waiting for
// one that was already taken, so asking for it first learns the order in which the application takes them.
func learnOrder(err error, views, tables []string) {
	if refusal, refused := errors.AsType[*pgconn.PgError](err); refused && isLockFailure(err) {
		moveToFront(views, refusal.Detail)
		moveToFront(tables, refusal.Detail)
	}
}

// ShortTimeoutSQL returns the statement that makes a transaction give up on a lock after LockTimeout.
func (c *Conn) ShortTimeoutSQL() string { return "SET LOCAL lock_timeout = " + Millis(c.LockTimeout) }

func moveToFront(names []string, name string) {
	if i := slices.Index(names, name); i > 0 {
		copy(names[1:], names[:i])
		names[0] = name
	}
}
