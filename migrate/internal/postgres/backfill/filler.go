package backfill

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/conn"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/script"
	"github.com/snowkey-go/snowkey/migrate/internal/run"
)

// A batch covers one stripe of a window, which is a run of pages.
const (
	// A writer may have to wait for one batch, so the window is sized to make it take this long.
	batchTime   = 25 * time.Millisecond
	firstWindow = 8
	maxWindow   = 256
	// This many windows take turns, because the rows that a batch leaves dead make room only once
	// the transactions of their time have ended.
	windowsAtOnce = 4
)

// stripes cut each page's rows into groups, and a window is visited once for each. The dead rows of
// one visit make room for the next, so most rows stay on their page and need no new index entries.
// A row is in a stripe if its number on the page, modulo 16, is in the stripe's range. The stripes
// narrow because the room does, as the rows grow. The estimates of package size follow them.
var stripes = []struct{ first, last int }{{0, 2}, {3, 5}, {6, 8}, {9, 10}, {11, 12}, {13, 13}, {14, 14}, {15, 15}}

// filler runs batches over one connection.
type filler struct {
	conn     *conn.Conn
	filling  script.Filling
	throttle run.Throttle
	replicas *Replicas
	window   int64
	// slowestBatch and largestBatch are of the windows that are being filled.
	slowestBatch time.Duration
	largestBatch int64
}

func newFiller(c *conn.Conn, job Job) *filler {
	return &filler{
		conn: c, filling: job.Filling, window: firstWindow,
		throttle: run.NewThrottle(job.RowsPerSecond), replicas: job.Replicas,
	}
}

// drain fills pages until the queue has no more, and calls afterEach when it has finished a range.
func (f *filler) drain(ctx context.Context, queue *pageQueue, afterEach func() error) error {
	defer queue.close() // A failure stops the other fillers too.
	for {
		first, end, ok := queue.take(f.window * windowsAtOnce)
		if !ok {
			return nil
		}
		rows, err := f.fillRange(ctx, first, end)
		if err != nil {
			return err
		}
		queue.finish(first, end, rows)
		if err := afterEach(); err != nil {
			return err
		}
	}
}

// fillRange fills the pages from first to just before end, and sizes the next windows.
func (f *filler) fillRange(ctx context.Context, first, end int64) (total int64, err error) {
	f.slowestBatch, f.largestBatch = 0, 0
	window := (end - first + windowsAtOnce - 1) / windowsAtOnce
	for _, stripe := range stripes {
		for page := first; page < end; page += window {
			// The last byte of a ctid is the low byte of the row's number on its page.
			where := fmt.Sprintf("t.ctid >= '(%d,0)' AND t.ctid < '(%d,0)' "+
				"AND get_byte(tidsend(t.ctid), 5) %% 16 <@ int4range(%d, %d, '[]')",
				page, min(page+window, end), stripe.first, stripe.last)
			rows, err := f.fillBatch(ctx, where)
			if err != nil {
				return 0, err
			}
			total += rows
		}
	}
	switch {
	case f.slowestBatch > 2*batchTime || f.throttle.TooLarge(f.largestBatch):
		f.window = max(window/2, 1)
	case f.slowestBatch < batchTime && f.largestBatch > 0:
		f.window = min(window*3/2+1, maxWindow)
	}
	return total, nil
}

// fillBatch is one commit. If a crash loses it, the scan for unfilled rows finds them again.
func (f *filler) fillBatch(ctx context.Context, where string) (rows int64, err error) {
	sql := strings.Join([]string{
		"SET LOCAL " + model.BackfillSetting + " = on",
		"SET LOCAL synchronous_commit = off",
		"SET LOCAL enable_seqscan = off",
		"SET LOCAL lock_timeout = " + conn.Millis(f.conn.LockTimeout/2),
		f.filling.Fill(where),
	}, "; ")
	err = f.conn.RetryOnLockTimeout(ctx, func() error {
		began := time.Now()
		tag, err := f.conn.Exec(ctx, sql)
		f.slowestBatch = max(f.slowestBatch, time.Since(began))
		rows = tag.RowsAffected()
		return err
	})
	if err != nil {
		return 0, err
	}
	f.largestBatch = max(f.largestBatch, rows)
	if err := f.replicas.wait(ctx); err != nil {
		return 0, err
	}
	return rows, f.throttle.Wait(ctx, rows)
}
