package run

import (
	"context"
	"time"
)

// Throttle keeps the backfill to a number of rows a second. Zero means no limit.
type Throttle struct {
	RowsPerSecond int
	// due is when the rows so far should have been finished.
	due time.Time
}

// NewThrottle returns a throttle whose first rows are due from now.
func NewThrottle(rowsPerSecond int) Throttle { return Throttle{rowsPerSecond, time.Now()} }

// Wait sleeps until a batch of so many rows is due.
func (t *Throttle) Wait(ctx context.Context, rows int64) error {
	if t.RowsPerSecond == 0 {
		return nil
	}
	t.due = t.due.Add(time.Duration(rows) * time.Second / time.Duration(t.RowsPerSecond))
	// Time lost to a stall is not made up in a burst.
	if time.Since(t.due) > time.Second {
		t.due = time.Now()
	}
	return Sleep(ctx, time.Until(t.due))
}

// TooLarge reports whether a batch is more than a twentieth of a second's rows, and so would be a burst.
func (t *Throttle) TooLarge(rows int64) bool {
	return t.RowsPerSecond > 0 && rows > int64(t.RowsPerSecond)/20
}

// Sleep waits for d, or until ctx is cancelled.
func Sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(d):
		return nil
	}
}
