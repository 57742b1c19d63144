package conn

import (
	"context"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/jackc/pgerrcode"
)

// LockError means that a step gave up waiting for other sessions.
type LockError struct {
	Waited time.Duration
	// PID is set if one transaction was in the way. Blocker describes what was, if anything was seen.
	PID     int
	Blocker string
}

func (e *LockError) Error() string {
	waited := e.Waited.Round(time.Millisecond)
	switch {
	case e.PID != 0:
		return fmt.Sprintf("gave up after %v, blocked by %s: let that finish, "+
			"or end it with SELECT pg_terminate_backend(%d), and run the command again", waited, e.Blocker, e.PID)
	case e.Blocker != "":
		return fmt.Sprintf("gave up after %v, blocked by %s: ending one would not help; run the command again "+
			"when the database is quieter, or with a --lock-timeout that is longer than they take", waited, e.Blocker)
	default:
		return fmt.Sprintf("gave up on its locks after %v: run the command again "+
			"when the database is quieter, or with a longer --lock-timeout", waited)
	}
}

func isLockFailure(err error) bool {
	return HasCode(err, pgerrcode.LockNotAvailable, pgerrcode.DeadlockDetected)
}

// RetryOnLockTimeout repeats an attempt that gives up quickly on locks, until LockWait has passed.
// It pauses between attempts, so that the application can catch up.
func (c *Conn) RetryOnLockTimeout(ctx context.Context, attempt func() error) error {
	return c.retry(ctx, 0, attempt)
}

// retry also gives up after maxAttempts, unless that is zero.
func (c *Conn) retry(ctx context.Context, maxAttempts int, attempt func() error) error {
	began := time.Now()
	if err := attempt(); !isLockFailure(err) {
		return err
	}
	w := c.watch(ctx, min(c.LockTimeout/4, 100*time.Millisecond), nil)
	defer w.stop()
	for failures := 1; ; {
		// A few failures are usual among short transactions. More point to a long one, which takes patience.
		pause := min(c.LockTimeout*time.Duration(min(1+failures/4, 4)), 2*time.Second)
		if err := Sleep(ctx, pause/2+rand.N(pause)); err != nil {
			return err
		}
		if err := attempt(); !isLockFailure(err) {
			return err
		}
		failures++
		verdict := w.diagnose(time.Since(began))
		if verdict.Waited > c.LockWait || failures == maxAttempts {
			return verdict
		}
		if failures%10 == 5 && verdict.Blocker != "" {
			c.OnWait(verdict.Blocker)
		}
	}
}
