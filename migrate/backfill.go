package migrate

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"time"

	"github.com/snowkey-go/snowkey/migrate/internal/model"
	"github.com/snowkey-go/snowkey/migrate/internal/script"
)

const (
	// A table is scanned again if it was rewritten meanwhile, as by VACUUM FULL.
	maxPasses = 5
	// A table of this many pages is filled over two connections, unless the backfill is throttled.
	largeTable = 512
)

func (s *session) backfill(ctx context.Context, step script.Step) error {
	pages, err := s.pageCount(ctx, step.Table.Name)
	if err != nil {
		return err
	}
	fillers := []*filler{newFiller(s, step.Table)}
	if pages >= largeTable && s.opts.RowsPerSecond == 0 {
		quiet := *s.Migrator
		quiet.opts.Progress = func(Progress) {}
		// A server with no connection to spare only makes it slower.
		if second, err := quiet.open(ctx); err == nil {
			defer hangUp(ctx, second.conn)
			fillers = append(fillers, newFiller(second, step.Table))
		}
	}
	from := s.pages[step.Name]
	for range maxPasses {
		if err := s.fillPass(ctx, step, fillers, from); err != nil {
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

// fillPass fills the pages that the table has now. Rows on later ones were filled as they were written.
// The first filler works on the caller's goroutine, since it reports progress.
func (s *session) fillPass(ctx context.Context, step script.Step, fillers []*filler, from int64) error {
	pages, err := s.pageCount(ctx, step.Table.Name)
	if err != nil {
		return err
	}
	queue := newPageQueue(from, pages)
	before, saved := s.progress.Done, time.Now()
	report := func() int64 {
		page, rows, rowsLeft := queue.progress()
		if s.progress.Done, s.progress.Total = before+rows, before+rows+rowsLeft; s.progress.Done > 0 {
			s.opts.Progress(s.progress)
		}
		return page
	}
	errs := make([]error, len(fillers))
	var running sync.WaitGroup
	for i := 1; i < len(fillers); i++ {
		running.Go(func() { errs[i] = fillers[i].drain(ctx, queue, func() error { return nil }) })
	}
	errs[0] = fillers[0].drain(ctx, queue, func() error {
		page := report()
		if time.Since(saved) < time.Second {
			return nil
		}
		saved = time.Now()
		_, err := s.conn.Exec(ctx, "INSERT INTO snowkey.migration_steps (name, page) VALUES ($1, $2) ON CONFLICT (name) DO UPDATE SET page = $2", step.Name, page)
		return err
	})
	running.Wait()
	if err := cmp.Or(errs...); err != nil {
		return err
	}
	report()
	return nil
}
