package backfill

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/conn"
	"github.com/snowkey-go/snowkey/migrate/internal/run"
)

// Replicas keeps the backfill from running ahead of the standbys and subscribers that are connected.
// It compares places in the WAL, because the server's own figure for the lag stands still while a
// replica is silent. One Replicas serves every table, so that many small ones add up.
type Replicas struct {
	conn   *conn.Conn
	maxLag time.Duration
	// mark is where the WAL ended at markedAt.
	mark     string
	markedAt time.Time
}

// WatchReplicas returns the Replicas for a limit, and how many are connected. It fails if the role
// cannot see how far they are.
func WatchReplicas(ctx context.Context, c *conn.Conn, maxLag time.Duration) (r *Replicas, count int, err error) {
	var visible bool
	r = &Replicas{conn: c, maxLag: maxLag, markedAt: time.Now()}
	err = c.QueryRow(ctx, `SELECT pg_has_role('pg_read_all_stats', 'USAGE'), pg_current_wal_flush_lsn()::text,
		(SELECT count(replay_lsn) FROM pg_stat_replication)`).Scan(&visible, &r.mark, &count)
	if err != nil {
		return nil, 0, fmt.Errorf("look for replicas: %w", err)
	}
	if !visible {
		return nil, 0, errors.New("--max-replica-lag needs to see how far the replicas are: " +
			"grant pg_read_all_stats to the connected role")
	}
	return r, count, nil
}

// wait sets a mark twice within the limit, each time once every replica has replayed the last one.
func (r *Replicas) wait(ctx context.Context) error {
	if r == nil || time.Since(r.markedAt) < r.maxLag/2 {
		return nil
	}
	last := r.mark
	r.markedAt = time.Now()
	if err := r.conn.QueryRow(ctx, "SELECT pg_current_wal_flush_lsn()::text").Scan(&r.mark); err != nil {
		return err
	}
	return r.waitUntilReplayed(ctx, last)
}

func (r *Replicas) waitUntilReplayed(ctx context.Context, mark string) error {
	began := time.Now()
	for reported := false; ; {
		var replica string
		err := r.conn.QueryRow(ctx, `SELECT format('replica %s (%s)', application_name, coalesce(host(client_addr), 'local'))
			FROM pg_stat_replication WHERE replay_lsn < $1::text::pg_lsn ORDER BY replay_lsn LIMIT 1`, mark).Scan(&replica)
		if errors.Is(err, pgx.ErrNoRows) {
			return nil
		}
		if err != nil {
			return err
		}
		waited := time.Since(began)
		if waited > r.conn.LockWait {
			return fmt.Errorf("gave up after %v on %s, which is too far behind: let it catch up, "+
				"or raise --max-replica-lag or --lock-wait, and run the command again", waited.Round(time.Second), replica)
		}
		if waited > time.Second && !reported {
			reported = true
			r.conn.OnWait(replica)
		}
		if err := run.Sleep(ctx, 50*time.Millisecond); err != nil {
			return err
		}
	}
}
