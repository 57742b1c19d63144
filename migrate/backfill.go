package migrate

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/snowkey-go/snowkey/migrate/internal/model"
	"github.com/snowkey-go/snowkey/migrate/internal/script"
)

const (
	// A window of pages is visited once for each stripe of its rows. The dead rows of one visit
	// make room for the next, so most rows stay on their page and need no new index entries.
	stripes = 8
	// A writer may have to wait for one batch, so the window is sized to this.
	batchTime            = 25 * time.Millisecond
	minWindow, maxWindow = 1, 256
	// A table is scanned again if it was rewritten meanwhile, as by VACUUM FULL.
	maxPasses = 5
)

type backfill struct {
	*session
	step   script.Step
	window int64 // pages
	began  time.Time
}

func (s *session) backfill(ctx context.Context, step script.Step) error {
	b := &backfill{session: s, step: step, window: 16, began: time.Now()}
	from := s.pages[step.Name]
	for range maxPasses {
		if err := b.pass(ctx, from); err != nil {
			return err
		}
		var left bool
		if err := s.conn.QueryRow(ctx, "SELECT EXISTS (SELECT FROM "+step.Table.SQL()+" t WHERE "+script.Unfilled(step.Table)+")").Scan(&left); err != nil || !left {
			return err
		}
		from = 0
	}
	return errors.New("some rows stay unfilled: something keeps rewriting the table, or a trigger is cancelling the updates; stop it and run start again")
}

func (s *session) pageCount(ctx context.Context, table model.Name) (pages int64, err error) {
	err = s.conn.QueryRow(ctx, "SELECT pg_relation_size($1::text::regclass) / current_setting('block_size')::int", table.SQL()).Scan(&pages)
	return pages, err
}

// pass fills the pages that the table has now. Rows on later ones were filled as they were written.
func (b *backfill) pass(ctx context.Context, from int64) error {
	pages, err := b.pageCount(ctx, b.step.Table.Name)
	if err != nil {
		return err
	}
	before, saved := b.progress.Done, time.Now()
	for page := from; page < pages; {
		end := min(page+b.window, pages)
		if err := b.fillWindow(ctx, page, end); err != nil {
			return err
		}
		page = end
		rowsPerPage := float64(b.progress.Done-before) / float64(page-from)
		b.progress.Total = b.progress.Done + int64(rowsPerPage*float64(pages-page))
		if b.progress.Done > 0 {
			b.opts.Progress(b.progress)
		}
		if time.Since(saved) > time.Second {
			saved = time.Now()
			if _, err := b.conn.Exec(ctx, "INSERT INTO snowkey.migration_steps (name, page) VALUES ($1, $2) ON CONFLICT (name) DO UPDATE SET page = $2", b.step.Name, page); err != nil {
				return err
			}
		}
	}
	return nil
}

func (b *backfill) fillWindow(ctx context.Context, first, end int64) error {
	var slowest time.Duration
	var most int64
	for stripe := range stripes {
		batch := fmt.Sprintf("t.ctid >= '(%d,0)' AND t.ctid < '(%d,0)' AND get_byte(tidsend(t.ctid), 5) %% %d = %d", first, end, stripes, stripe)
		// A batch lost in a crash is found again by the scan for unfilled rows.
		sql := fmt.Sprintf("SET LOCAL %s = on; SET LOCAL synchronous_commit = off; SET LOCAL enable_seqscan = off; SET LOCAL lock_timeout = %s; %s",
			model.BackfillSetting, millis(b.opts.LockTimeout/2), script.Fill(b.step.Table, batch))
		err := b.yielding(ctx, func() error {
			began := time.Now()
			tag, err := b.conn.Exec(ctx, sql)
			slowest = max(slowest, time.Since(began))
			if err == nil {
				b.progress.Done += tag.RowsAffected()
				most = max(most, tag.RowsAffected())
			}
			return err
		})
		if err == nil {
			err = b.throttle(ctx)
		}
		if err != nil {
			return err
		}
	}
	limit := int64(b.opts.RowsPerSecond)
	switch {
	case slowest > 2*batchTime || limit > 0 && most > limit/20:
		b.window = max(b.window/2, minWindow)
	case slowest < batchTime && most > 0:
		b.window = min(b.window+b.window/2+1, maxWindow)
	}
	return nil
}

func (b *backfill) throttle(ctx context.Context) error {
	if b.opts.RowsPerSecond == 0 {
		return nil
	}
	due := b.began.Add(time.Duration(float64(b.progress.Done) / float64(b.opts.RowsPerSecond) * float64(time.Second)))
	// Time lost to a stall is not made up in a burst.
	if late := time.Since(due); late > time.Second {
		b.began = b.began.Add(late)
	}
	return sleep(ctx, time.Until(due))
}
