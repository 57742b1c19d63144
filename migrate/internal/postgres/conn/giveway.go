package conn

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/jackc/pgerrcode"
	"github.com/jackc/pgx/v5"
)

// timesToGiveWay bounds how often long work begins again, so that it ends even if partitions never rest.
const timesToGiveWay = 5

// giveWaySQL cancels the statement of the backend $1 if that keeps another from altering a partition or its table.
const giveWaySQL = `SELECT pg_cancel_backend($1) WHERE EXISTS (
	SELECT FROM pg_locks JOIN pg_class ON oid = relation
	WHERE NOT granted AND mode = 'AccessExclusiveLock' AND (relkind = 'p' OR relispartition)
		AND $1 = ANY (pg_blocking_pids(pid)))`

// GiveWay runs long work that can begin again. A statement that adds or drops a partition would wait
// for that work, and every writer of its table would queue behind it. So the work is cancelled and repeated.
func (c *Conn) GiveWay(ctx context.Context, work func() error) error {
	for range timesToGiveWay {
		if gaveWay, err := c.runUntilInTheWay(ctx, work); !gaveWay {
			return err
		}
	}
	return work()
}

func (c *Conn) runUntilInTheWay(ctx context.Context, work func() error) (gaveWay bool, err error) {
	var cancelled atomic.Bool
	w := c.watch(ctx, min(c.LockTimeout, c.DeadlockTimeout/4), func(ctx context.Context, second *pgx.Conn) {
		// If this were abandoned, the server might still run it, and cancel a later statement.
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 2*time.Second)
		defer cancel()
		if tag, err := second.Exec(ctx, giveWaySQL, c.pid); err == nil && tag.RowsAffected() > 0 {
			cancelled.Store(true)
		}
	})
	defer w.stop()
	err = work()
	w.stop()
	return cancelled.Load() && HasCode(err, pgerrcode.QueryCanceled), err
}
