package conn

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"github.com/snowkey-go/snowkey/migrate/internal/run"
)

const (
	// pollTime is how long MariaDB is asked for a lock without queueing, which disturbs nobody.
	// A table that is never idle can only be had by queueing.
	pollTime = time.Second
	// giveWayTime limits the wait for the statements that a lock has held up. A slow one needs no more.
	giveWayTime = 200 * time.Millisecond
	// frozenSeconds is how soon the server takes the locks back from a command that has stopped responding.
	frozenSeconds = 10
)

func timeouts(tableLock, rowLock, idle int64) string {
	return fmt.Sprintf("SET SESSION lock_wait_timeout = %d, innodb_lock_wait_timeout = %d, wait_timeout = %d",
		tableLock, rowLock, idle)
}

func seconds(d time.Duration) int64 { return int64(d/time.Second) + 1 }

// usualTimeouts keeps waits for rows short, since the statement that waits holds other rows.
func (c *Conn) usualTimeouts() string { return timeouts(seconds(c.LockWait), 1, patientSeconds) }

// RunLocking runs statements that hold the application up while they wait for a lock. An attempt
// that has waited for LockTimeout is given up, and all the statements are tried again.
func (c *Conn) RunLocking(ctx context.Context, statements ...string) error {
	return c.runLocking(ctx, statements, c.MariaDB)
}

// RunLong is RunLocking for statements that need a lock after much work, which a poll that failed would waste.
func (c *Conn) RunLong(ctx context.Context, statements ...string) error {
	return c.runLocking(ctx, statements, false)
}

func (c *Conn) runLocking(ctx context.Context, statements []string, mayPoll bool) error {
	for wait := c.NewWait(); ; {
		polls := mayPoll && wait.Elapsed() < min(pollTime, c.LockWait/2)
		err := c.attempt(ctx, statements, polls)
		if err == nil {
			return c.giveWay(ctx)
		}
		if !HasNumber(err, LockWaitTimeout, Deadlock, Interrupted) {
			return err
		}
		pause := c.LockTimeout + rand.N(2*c.LockTimeout)
		if polls {
			pause = rand.N(5 * time.Millisecond)
		}
		if err := wait.Pause(ctx, pause); err != nil {
			return err
		}
	}
}

// giveWay lets the prepared statements finish that were held up. The server prepares one again when its
// tables have changed, but fails it if further changes get in first three times running.
func (c *Conn) giveWay(ctx context.Context) error {
	running, err := c.executing(ctx)
	for began := time.Now(); err == nil && len(running) > 0 && time.Since(began) < giveWayTime; {
		if err := run.Sleep(ctx, 2*time.Millisecond); err != nil {
			return err
		}
		var still []int64
		still, err = c.executing(ctx)
		running = slices.DeleteFunc(running, func(id int64) bool { return !slices.Contains(still, id) })
	}
	return err
}

// executing returns the application's sessions that are in a prepared statement.
func (c *Conn) executing(ctx context.Context) ([]int64, error) {
	sessions, err := c.applications(ctx)
	var ids []int64
	for _, p := range sessions {
		if p.command.String == "Execute" {
			ids = append(ids, p.id)
		}
	}
	return ids, err
}

// attempt runs the statements once, and leaves no lock behind.
func (c *Conn) attempt(ctx context.Context, statements []string, polls bool) error {
	// The server counts in whole seconds, so its own timeout only stands in for a watcher that has died.
	limit := seconds(c.LockTimeout)
	if polls {
		limit = 0
	}
	if err := c.Run(ctx, timeouts(limit, limit, frozenSeconds)); err != nil {
		return err
	}
	stopWatching := c.watch(ctx)
	err := c.Run(ctx, statements...)
	if stopWatching() {
		// A KILL that came too late for its statement would hit the next one.
		_ = c.Run(ctx, "DO SLEEP(0)")
	}
	cleanupErr := c.Run(ctx, "ROLLBACK", "UNLOCK TABLES", "SET autocommit = 1", c.usualTimeouts())
	if cleanupErr != nil {
		return errors.Join(withoutLockFailure(err), cleanupErr)
	}
	return err
}

// withoutLockFailure keeps a broken connection from being taken for a reason to try again.
func withoutLockFailure(err error) error {
	if HasNumber(err, LockWaitTimeout, Deadlock, Interrupted) {
		return nil
	}
	return err
}

// watch interrupts the connection's statement if it is found waiting for a lock after LockTimeout.
// The function that it returns ends the watch, and reports whether it did interrupt.
func (c *Conn) watch(ctx context.Context) (stop func() bool) {
	isWaiting := func(p process) bool {
		forTable := strings.HasPrefix(p.state.String, "Waiting for") && strings.Contains(p.state.String, "lock")
		return p.id == c.id && (forTable || strings.HasSuffix(p.query.String, "FOR UPDATE"))
	}
	done, result := make(chan struct{}), make(chan bool)
	go func() {
		interrupted := false
		ticker := time.NewTicker(c.LockTimeout)
		defer ticker.Stop()
		for {
			select {
			case <-done:
				result <- interrupted
				return
			case <-ticker.C:
			}
			if all, err := processes(ctx, c.pool); err == nil && slices.ContainsFunc(all, isWaiting) {
				interrupted = true
				_, _ = c.pool.ExecContext(ctx, fmt.Sprint("KILL QUERY ", c.id))
			}
		}
	}()
	return func() bool {
		close(done)
		return <-result
	}
}

// RunOnRows runs statements that lock rows, again and again while they lose to the application.
func (c *Conn) RunOnRows(ctx context.Context, statements ...string) error {
	for wait := c.NewWait(); ; {
		err := c.Run(ctx, statements...)
		if !HasNumber(err, LockWaitTimeout, Deadlock) {
			return err
		}
		if err := c.Run(ctx, "ROLLBACK"); err != nil {
			return err
		}
		if err := wait.Pause(ctx, rand.N(20*time.Millisecond)); err != nil {
			return err
		}
	}
}

// Wait is a series of attempts that ends after LockWait.
type Wait struct {
	conn            *Conn
	began, reported time.Time
}

// NewWait begins a wait.
func (c *Conn) NewWait() *Wait { return &Wait{conn: c, began: time.Now(), reported: time.Now()} }

// Elapsed returns how long the wait has lasted.
func (w *Wait) Elapsed() time.Duration { return time.Since(w.began) }

// Pause sleeps before the next attempt, or fails with a *run.LockError if there is to be none.
func (w *Wait) Pause(ctx context.Context, d time.Duration) error {
	const reportInterval = 2 * time.Second
	isOver := w.Elapsed() > w.conn.LockWait
	if isOver || time.Since(w.reported) > reportInterval {
		w.reported = time.Now()
		blocker, err := w.conn.oldestTransaction(ctx, w.Elapsed()/2)
		switch {
		case err != nil:
			return err
		case isOver:
			return &run.LockError{Waited: w.Elapsed(), PID: blocker.id, Blocker: blocker.description}
		case blocker.id != 0:
			w.conn.OnWait(blocker.description)
		}
	}
	return run.Sleep(ctx, d)
}
