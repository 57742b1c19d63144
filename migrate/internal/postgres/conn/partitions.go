package conn

import (
	"context"
	"errors"
	"slices"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/sqltext"
)

// Fit returns the statements that suit the partitions as they are now, and more tables to lock.
type Fit func(pgx.Tx) (sql []string, more []model.Name, err error)

// RunOnPartitions is RunLocked for a schema with partitioned tables. It takes its statements from fit.
//
// It takes no weaker lock first. An application that adds a partition would queue behind that, and
// every writer behind the application; and one that already uses the table would deadlock at once.
// So the partitions are read with no lock and compared under it, and Check runs under the exclusive locks.
func (c *Conn) RunOnPartitions(ctx context.Context, work Locked, fit Fit) error {
	views, tables := model.QuoteAll(work.Views), model.QuoteAll(work.Tables)
	stopVacuums, err := sqltext.RenderBlock(templates, "vacuumed", tables)
	if err != nil {
		return err
	}
	overtaken := false
	return c.retry(ctx, work.Attempts, func() error {
		if err := c.RunWaiting(ctx, stopVacuums); err != nil {
			return err
		}
		err := c.Inspect(ctx, func(tx pgx.Tx) error {
			// Partitions that never rest are read under the lock, at the cost of a longer pause.
			if overtaken {
				if err := c.lockAhead(ctx, views, tables); err != nil {
					return err
				}
			}
			return c.attemptOnPartitions(ctx, tx, views, tables, work.Check, fit)
		})
		refusal, refused := errors.AsType[*pgconn.PgError](err)
		overtaken = overtaken || refused && refusal.Detail == partitionsChanged
		learnOrder(err, views, tables)
		return err
	})
}

func (c *Conn) lockAhead(ctx context.Context, views, tables []string) error {
	lock, err := c.lockSQL(views, tables)
	if err != nil {
		return err
	}
	return c.Run(ctx, beginWorkSQL, lock, c.ShortTimeoutSQL())
}

const partitionsChanged = "The partitions have changed."

// partitions is what a transaction takes for granted: a hash of its tables' partitions, and that More exist.
type partitions struct {
	Tables, More []string
	Hash, Detail string
}

func (c *Conn) hashPartitions(ctx context.Context, tables []string) (hash string, err error) {
	query, err := sqltext.Render(templates, "partitions", tables)
	if err != nil {
		return "", err
	}
	err = c.QueryRow(ctx, query, pgx.QueryExecModeSimpleProtocol).Scan(&hash)
	return hash, err
}

func (c *Conn) attemptOnPartitions(
	ctx context.Context, tx pgx.Tx, views, tables []string, check func(pgx.Tx) error, fit Fit,
) error {
	// The hash comes first, so that it notices any change that fit has missed.
	hash, err := c.hashPartitions(ctx, tables)
	if err != nil {
		return err
	}
	sql, more, err := fit(tx)
	if err != nil {
		return err
	}
	expected := partitions{Tables: tables, More: model.QuoteAll(more), Hash: hash, Detail: partitionsChanged}
	var locking sqltext.Statements
	locking.Add(beginWorkSQL)
	locking.Try(c.lockSQL(views, slices.Concat(tables, expected.More)))
	locking.Add(c.ShortTimeoutSQL())
	locking.Try(sqltext.RenderBlock(templates, "same_partitions", expected))
	ahead, err := locking.Result()
	if err != nil {
		return err
	}
	if check != nil {
		if err := c.Run(ctx, append(ahead, "SET LOCAL search_path = pg_catalog")...); err != nil {
			return err
		}
		if err := check(tx); err != nil {
			return err
		}
		ahead = []string{beginWorkSQL}
	}
	return c.Run(ctx, slices.Concat(ahead, sql, []string{commitSQL})...)
}
