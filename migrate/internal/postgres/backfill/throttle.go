package backfill

import (
	"context"
	"time"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/conn"
)

// throttle keeps the backfill to a number of rows a second. Zero means no limit.
type throttle struct {
	rowsPerSecond int
	// due is when the rows so far should have been finished.
	due time.Time
}

// wait sleeps until a batch of so many rows is due.
func (t *throttle) wait(ctx context.Context, rows int64) error {
	if t.rowsPerSecond == 0 {
		return nil
	}
	t.due = t.due.Add(time.Duration(rows) * time.Second / time.Duration(t.rowsPerSecond))
	// Time lost to a stall is not made up in a burst.
	if time.Since(t.due) > time.Second {
		t.due = time.Now()
	}
	return conn.Sleep(ctx, time.Until(t.due))
}

// tooLarge reports whether a batch is more than a twentieth of a second's rows, and so would be a burst.
func (t *throttle) tooLarge(rows int64) bool {
	return t.rowsPerSecond > 0 && rows > int64(t.rowsPerSecond)/20
}
