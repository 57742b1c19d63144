package migrate

import (
	"context"
	"fmt"
	"time"

	"github.com/snowkey-go/snowkey/migrate/internal/model"
	"github.com/snowkey-go/snowkey/migrate/internal/script"
)

const (
	// A writer may have to wait for one batch, so the window of pages is sized to this.
	batchTime = 25 * time.Millisecond
	maxWindow = 256
	// Windows take turns, because dead rows make room only once the transactions of their time have ended.
	spread = 4
)

// stripes cut a page's rows into sixteenths, and a window is visited once for each stripe. The dead
// rows of one visit make room for the next, so most rows stay on their page and need no new index
// entries. They narrow because the room does, as the rows grow.
var stripes = []int{0, 3, 6, 9, 11, 13, 14, 15, 16}

// filler runs the backfill's batches over one connection.
type filler struct {
	*session
	table  *model.Table
	window int64 // pages
	rows   int64
	began  time.Time
	// slowest and most are the longest and the largest batch of the last windows.
	slowest time.Duration
	most    int64
}

func newFiller(s *session, t *model.Table) *filler {
	return &filler{session: s, table: t, window: 8, began: time.Now()}
}

// drain fills pages until the queue has no more, and calls between after each range.
func (f *filler) drain(ctx context.Context, queue *pageQueue, between func() error) error {
	defer queue.close() // a failure stops the other fillers too
	for {
		first, end, ok := queue.take(f.window * spread)
		if !ok {
			return nil
		}
		before := f.rows
		if err := f.fill(ctx, first, end); err != nil {
			return err
		}
		queue.finish(first, end, f.rows-before)
		if err := between(); err != nil {
			return err
		}
	}
}

// fill fills up to spread windows of pages, from first to just before end, and sizes the next ones.
func (f *filler) fill(ctx context.Context, first, end int64) error {
	f.slowest, f.most = 0, 0
	width := (end - first + spread - 1) / spread
	for i := 1; i < len(stripes); i++ {
		for page := first; page < end; page += width {
			err := f.batch(ctx, fmt.Sprintf("t.ctid >= '(%d,0)' AND t.ctid < '(%d,0)' AND (1 << (get_byte(tidsend(t.ctid), 5) %% 16)) & %d <> 0",
				page, min(page+width, end), 1<<stripes[i]-1<<stripes[i-1]))
			if err != nil {
				return err
			}
		}
	}
	switch limit := int64(f.opts.RowsPerSecond); {
	case f.slowest > 2*batchTime || limit > 0 && f.most > limit/20:
		f.window = max(width/2, 1)
	case f.slowest < batchTime && f.most > 0:
		f.window = min(width*3/2+1, maxWindow)
	}
	return nil
}

// batch is one commit. If a crash loses it, the scan for unfilled rows finds them again.
func (f *filler) batch(ctx context.Context, where string) error {
	sql := fmt.Sprintf("SET LOCAL %s = on; SET LOCAL synchronous_commit = off; SET LOCAL enable_seqscan = off; SET LOCAL lock_timeout = %s; %s",
		model.BackfillSetting, millis(f.opts.LockTimeout/2), script.Fill(f.table, where))
	err := f.yielding(ctx, func() error {
		began := time.Now()
		tag, err := f.conn.Exec(ctx, sql)
		f.slowest = max(f.slowest, time.Since(began))
		if err == nil {
			f.rows += tag.RowsAffected()
			f.most = max(f.most, tag.RowsAffected())
		}
		return err
	})
	if err != nil {
		return err
	}
	return f.throttle(ctx)
}

func (f *filler) throttle(ctx context.Context) error {
	if f.opts.RowsPerSecond == 0 {
		return nil
	}
	due := f.began.Add(time.Duration(float64(f.rows) / float64(f.opts.RowsPerSecond) * float64(time.Second)))
	// Time lost to a stall is not made up in a burst.
	if late := time.Since(due); late > time.Second {
		f.began = f.began.Add(late)
	}
	return sleep(ctx, time.Until(due))
}
