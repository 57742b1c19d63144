package conn

import (
	"context"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/jackc/pgerrcode"
	"github.com/jackc/pgx/v5"
)

// leastAttempts is how often long work begins, even if one attempt outlasts LockWait.
const leastAttempts = 5

// giveWaySQL cancels the statement of the backend $1 if it has kept another waiting for $2 milliseconds,
// and that one is altering a partitioned table, or dropping something, such as a detached table. It may be
// waiting for the table at the other end of a foreign key.
const giveWaySQL = `WITH locks AS MATERIALIZED (SELECT * FROM pg_locks)
	SELECT pg_cancel_backend($1) WHERE EXISTS (
		SELECT FROM locks waiting
		WHERE waitstart < clock_timestamp() - $2 * interval '1 ms'
			AND mode IN ('AccessExclusiveLock', 'ShareRowExclusiveLock')
			AND $1 = ANY (pg_blocking_pids(pid))
			AND EXISTS (
				SELECT FROM locks LEFT JOIN pg_class ON oid = relation
				WHERE pid = waiting.pid AND (relkind = 'p' OR relispartition OR locktype = 'object')
					AND mode IN ('AccessExclusiveLock', 'ShareUpdateExclusiveLock')))`

// GiveWay runs long work that can begin again. A statement that adds or drops a partition would wait
// for that work, and every writer of its table would queue behind it. So the work is cancelled and
// repeated. Later attempts hold out a little longer, but never until PostgreSQL looks for a deadlock.
func (c *Conn) GiveWay(ctx context.Context, work func() error) error {
	began := time.Now()
	for attempt := 0; attempt < leastAttempts || time.Since(began) < c.LockWait; attempt++ {
		patience := min(c.LockTimeout*time.Duration(attempt), c.DeadlockTimeout/2)
		if gaveWay, err := c.runUntilInTheWay(ctx, patience, work); !gaveWay {
			return err
		}
		if ctx.Err() != nil {
			return ctx.Err()
		}
	}
	return fmt.Errorf("gave up after %v, since partitions are added or removed more often than this work takes: "+
		"pause that, and run the command again", time.Since(began).Round(time.Second))
}

func (c *Conn) runUntilInTheWay(ctx context.Context, patience time.Duration, work func() error) (bool, error) {
	var cancelled atomic.Bool
	w := c.watch(ctx, min(c.LockTimeout, c.DeadlockTimeout/8), func(ctx context.Context, second *pgx.Conn) {
		// If this were abandoned, the server might still run it, and cancel a later statement.
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 2*time.Second)
		defer cancel()
		if tag, err := second.Exec(ctx, giveWaySQL, c.pid, patience.Milliseconds()); err == nil && tag.RowsAffected() > 0 {
			cancelled.Store(true)
		}
	})
	defer w.stop()
	err := work()
	w.stop()
	return cancelled.Load() && HasCode(err, pgerrcode.QueryCanceled), err
}
