package conn

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/snowkey-go/snowkey/migrate/internal/run"
)

// describeBackend is the SQL for a row of pg_stat_activity in words. A role sees only part of
// another role's row. The query is left out, since it may hold users' data.
const describeBackend = `format('backend %s (%s)', pid, concat_ws(', ',
	'role ' || usename,
	'application ' || nullif(application_name, ''),
	nullif(backend_type, 'client backend'),
	state,
	'in a transaction for ' || date_trunc('second', clock_timestamp() - xact_start)))`

// blockersSQL lists the transactions that block the backend $1, the oldest last. It tells them apart
// by their virtual IDs, because a role cannot see when another role's transaction began.
const blockersSQL = `SELECT virtualxid, pid, ` + describeBackend + `
	FROM pg_stat_activity JOIN pg_locks USING (pid)
	WHERE locktype = 'virtualxid' AND granted AND virtualxid = virtualtransaction AND pid = ANY (
		(SELECT pg_blocking_pids(pid) FROM pg_stat_activity WHERE pid = $1 AND wait_event_type = 'Lock')::int[])
	ORDER BY xact_start DESC`

// blocker is a transaction that was seen in the way.
type blocker struct {
	pid                 int
	description         string
	firstSeen, lastSeen time.Time
}

func (b blocker) seenFor() time.Duration { return b.lastSeen.Sub(b.firstSeen) }

// watcher notes who blocks a connection. PostgreSQL says so only while the wait lasts, so it takes a
// second connection.
type watcher struct {
	stop func()

	mu       sync.Mutex
	blockers map[string]blocker // by virtual transaction ID
	last     blocker
}

// watch polls until stop is called, and lends its connection to alsoPoll if that is set. It connects
// only if the first interval passes. If it cannot, an error merely goes without the blocker's name.
func (c *Conn) watch(ctx context.Context, interval time.Duration, alsoPoll func(context.Context, *pgx.Conn)) *watcher {
	ctx, cancel := context.WithCancel(ctx)
	var running sync.WaitGroup
	w := &watcher{blockers: map[string]blocker{}}
	w.stop = func() {
		cancel()
		running.Wait()
	}
	interval = max(interval, time.Millisecond)
	running.Go(func() {
		if run.Sleep(ctx, interval) != nil {
			return
		}
		second, err := dial(ctx, c.config)
		if err != nil {
			return
		}
		defer hangUp(ctx, second)
		for err == nil {
			w.poll(ctx, second, c.pid)
			if alsoPoll != nil {
				alsoPoll(ctx, second)
			}
			err = run.Sleep(ctx, interval)
		}
	})
	return w
}

func (w *watcher) poll(ctx context.Context, second *pgx.Conn, blockedPID int) {
	var transaction string
	var seen blocker
	rows, _ := second.Query(ctx, blockersSQL, blockedPID)
	// A poll that fails has only missed a sighting.
	_, _ = pgx.ForEachRow(rows, []any{&transaction, &seen.pid, &seen.description}, func() error {
		w.note(transaction, seen, time.Now())
		return nil
	})
}

func (w *watcher) note(transaction string, seen blocker, now time.Time) {
	w.mu.Lock()
	defer w.mu.Unlock()
	seen.firstSeen, seen.lastSeen = now, now
	if earlier, known := w.blockers[transaction]; known {
		seen.firstSeen = earlier.firstSeen
	}
	w.blockers[transaction] = seen
	w.last = seen
}

// latest returns the blocker that was seen last, or the zero blocker.
func (w *watcher) latest() blocker {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.last
}

// diagnose says what has been in the way of attempts that have failed for so long. It blames one
// transaction only if that was seen over a third of the time, and lately.
func (w *watcher) diagnose(waited time.Duration) *run.LockError {
	w.mu.Lock()
	defer w.mu.Unlock()
	var oldest blocker
	for _, b := range w.blockers {
		seenLately := w.last.lastSeen.Sub(b.lastSeen) < waited/4
		if seenLately && b.seenFor() >= oldest.seenFor() {
			oldest = b
		}
	}
	if len(w.blockers) <= 1 || oldest.seenFor() > waited/3 {
		return &run.LockError{Waited: waited, PID: oldest.pid, Blocker: oldest.description}
	}
	stream := fmt.Sprintf("a stream of short transactions (%d were seen, the last on backend %d)",
		len(w.blockers), w.last.pid)
	return &run.LockError{Waited: waited, Blocker: stream}
}
