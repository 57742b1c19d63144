package conn

import (
	"context"
	"math/rand/v2"
	"time"

	"github.com/jackc/pgerrcode"

	"github.com/snowkey-go/snowkey/migrate/internal/run"
)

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
		if err := run.Sleep(ctx, pause/2+rand.N(pause)); err != nil {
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
