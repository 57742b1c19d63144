package conn

import (
	"context"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/sqltext"
)

// Fit is called once no partition can come or go. It returns the statements to run, and more tables to lock.
type Fit func(pgx.Tx) (sql []string, more []model.Name, err error)

// RunOnPartitions is RunLocked for partitioned tables, which applications alter as they run. Their
// statements would queue behind any lock, and every writer behind those. So it keeps no lock from one
// attempt to the next. The work's own SQL is not used.
func (c *Conn) RunOnPartitions(ctx context.Context, work Locked, fit Fit) error {
	views, tables := model.QuoteAll(work.Views), model.QuoteAll(work.Tables)
	stopVacuums, err := sqltext.RenderBlock(templates, "vacuumed", tables)
	if err != nil {
		return err
	}
	return c.retry(ctx, work.Attempts, func() error {
		if err := c.RunWaiting(ctx, stopVacuums); err != nil {
			return err
		}
		return c.Inspect(ctx, func(tx pgx.Tx) error {
			lock := "LOCK TABLE " + strings.Join(tables, ", ") + " IN SHARE UPDATE EXCLUSIVE MODE"
			if err := c.Run(ctx, c.ShortTimeoutSQL(), lock); err != nil {
				return err
			}
			sql, more, err := fit(tx)
			if err != nil {
				return err
			}
			if err := c.beginAttempts(ctx, tx, work); err != nil {
				return err
			}
			all := slices.Concat(tables, model.QuoteAll(more))
			err = c.attemptLocked(ctx, views, all, sql)
			// The next attempt keeps what this one has learnt of the order.
			moveToFront(tables, all[0])
			return err
		})
	})
}
