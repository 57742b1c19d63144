package migrate

import (
	"context"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"
)

// describeBackend is the SQL for a row of pg_stat_activity in words. A role sees only part of
// another role's row. The query is left out, since it may hold users' data.
const describeBackend = `format('backend %s (%s)', pid, concat_ws(', ', 'role ' || usename, 'application ' || nullif(application_name, ''),
	nullif(backend_type, 'client backend'), state, 'in a transaction for ' || date_trunc('second', clock_timestamp() - xact_start)))`

// watcher notes who blocks a session. PostgreSQL says so only while the wait lasts, so it takes a
// second connection.
type watcher struct {
	stop func()
	mu   sync.Mutex
	seen LockError
}

// watch polls until stop is called. It connects only if the first interval passes, and if it
// cannot, an error merely goes without the blocker's name.
func (s *session) watch(ctx context.Context, interval time.Duration) *watcher {
	return s.watchWith(ctx, interval, func(context.Context, *pgx.Conn) {})
}

// watchWith also lends the connection to a further poll.
func (s *session) watchWith(ctx context.Context, interval time.Duration, poll func(context.Context, *pgx.Conn)) *watcher {
	ctx, cancel := context.WithCancel(ctx)
	var running sync.WaitGroup
	w := &watcher{stop: func() { cancel(); running.Wait() }}
	interval = max(interval, time.Millisecond)
	running.Go(func() {
		if sleep(ctx, interval) != nil {
			return
		}
		conn, err := s.connect(ctx)
		if err != nil {
			return
		}
		defer hangUp(ctx, conn)
		for ; err == nil; err = sleep(ctx, interval) {
			w.poll(ctx, conn, s.pid)
			poll(ctx, conn)
		}
	})
	return w
}

func (w *watcher) poll(ctx context.Context, conn *pgx.Conn, pid int) {
	var seen LockError
	err := conn.QueryRow(ctx, "SELECT pid, "+describeBackend+` FROM pg_stat_activity WHERE pid = ANY (
		(SELECT pg_blocking_pids(pid) FROM pg_stat_activity WHERE pid = $1 AND wait_event_type = 'Lock')::int[])
		ORDER BY xact_start LIMIT 1`, pid).Scan(&seen.PID, &seen.Blocker)
	if err == nil {
		w.mu.Lock()
		defer w.mu.Unlock()
		w.seen = seen
	}
}

func (w *watcher) last() LockError {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.seen
}
