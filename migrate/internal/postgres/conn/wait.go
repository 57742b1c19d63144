package conn

import (
	"context"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
	"github.com/snowkey-go/snowkey/migrate/internal/run"
)

// RunWaiting runs statements whose waits for locks hold nobody up, so that each may last for LockWait.
func (c *Conn) RunWaiting(ctx context.Context, sql ...string) error {
	w := c.watch(ctx, c.slowPoll(), nil)
	defer w.stop()
	return c.runWatched(ctx, w, sql)
}

func (c *Conn) slowPoll() time.Duration { return min(c.LockWait/4, 500*time.Millisecond) }

func (c *Conn) runWatched(ctx context.Context, w *watcher, sql []string) error {
	began := time.Now()
	err := c.Run(ctx, sql...)
	if isLockFailure(err) {
		last := w.latest()
		return &run.LockError{Waited: time.Since(began), PID: last.pid, Blocker: last.description}
	}
	return err
}

// Gauge measures the progress of a long statement.
type Gauge struct {
	// SQL gives the share that is done, from 0 to 1, of the work of the backend $1.
	SQL string
	// Report is called on the goroutine that runs the statement.
	Report func(fraction float64)
}

// RunGauged is RunWaiting for long statements. It reports how far they have come, and whom they wait for.
func (c *Conn) RunGauged(ctx context.Context, gauge Gauge, sql ...string) error {
	fractions := make(chan float64, 1)
	w := c.watch(ctx, c.slowPoll(), func(ctx context.Context, second *pgx.Conn) {
		var fraction float64
		err := second.QueryRow(ctx, gauge.SQL, c.pid).Scan(&fraction)
		if err == nil && len(fractions) == 0 {
			fractions <- fraction
		}
	})
	defer w.stop()

	ctx, cancel := context.WithCancel(ctx)
	var err error
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		err = c.runWatched(ctx, w, sql)
	}()
	// Should a callback panic, the statement must end before anyone else uses the connection.
	defer func() {
		cancel()
		<-ended
	}()

	reportedPID := 0
	for {
		select {
		case <-ended:
			return err
		case fraction := <-fractions:
			if last := w.latest(); last.pid != reportedPID {
				reportedPID = last.pid
				c.OnWait(last.description)
			}
			gauge.Report(fraction)
		}
	}
}

// WaitForOlderSnapshots waits for the transactions that cannot see what has been committed by now.
func (c *Conn) WaitForOlderSnapshots(ctx context.Context) error {
	var now string
	if err := c.QueryRow(ctx, "SELECT pg_current_xact_id()::xid::text").Scan(&now); err != nil {
		return err
	}
	// A long write elsewhere holds every snapshot's xmin back, so the transactions are pinned down first.
	var older []string
	err := c.QueryRow(ctx, `SELECT ARRAY(SELECT virtualxid FROM pg_locks JOIN pg_stat_activity USING (pid)
		WHERE locktype = 'virtualxid' AND granted AND datname = current_database() AND usesysid IS NOT NULL
			AND pid <> pg_backend_pid() AND age(backend_xmin) >= age($1::text::xid))`, now).Scan(&older)
	if err != nil {
		return err
	}
	return c.waitFor(ctx, older, "backend_xmin IS NOT NULL")
}

// WaitForUsersOf waits for the transactions that are using any of the relations now. It takes no lock,
// so new ones come and go meanwhile.
func (c *Conn) WaitForUsersOf(ctx context.Context, relations []model.Name) error {
	// Autovacuum has no role, and gives way by itself.
	var users []string
	err := c.QueryRow(ctx, `SELECT ARRAY(SELECT DISTINCT virtualtransaction
		FROM pg_locks JOIN pg_stat_activity USING (pid)
		WHERE relation IN (SELECT to_regclass(name) FROM unnest($1::text[]) name) AND granted
			AND datname = current_database() AND usesysid IS NOT NULL AND pid <> pg_backend_pid())`,
		model.QuoteAll(relations)).Scan(&users)
	if err != nil {
		return err
	}
	return c.waitFor(ctx, users, "true")
}

// waitFor waits until none of the virtual transactions is left whose row of pg_stat_activity meets a condition.
func (c *Conn) waitFor(ctx context.Context, transactions []string, condition string) error {
	const interval = 50 * time.Millisecond
	began := time.Now()
	nextReport := time.Second
	for {
		var blocker run.LockError
		err := c.QueryRow(ctx, "SELECT pid, "+describeBackend+` FROM pg_locks JOIN pg_stat_activity USING (pid)
			WHERE locktype = 'virtualxid' AND granted AND virtualxid = ANY ($1) AND `+condition+`
			ORDER BY xact_start LIMIT 1`, transactions).Scan(&blocker.PID, &blocker.Blocker)
		if errors.Is(err, pgx.ErrNoRows) {
			return nil
		}
		if err != nil {
			return err
		}
		blocker.Waited = time.Since(began)
		if blocker.Waited > c.LockWait {
			return &blocker
		}
		if blocker.Waited > nextReport {
			nextReport += 10 * time.Second
			c.OnWait(blocker.Blocker)
		}
		if err := run.Sleep(ctx, interval); err != nil {
			return err
		}
	}
}
