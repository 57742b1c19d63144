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
func (s *session) fillPass(ctx context.Context, step script.Step, fillers []*filler, from int64) error {
	pages, err := s.pageCount(ctx, step.Table.Name)
	if err != nil {
		return err
	}
	before, saved := s.progress.Done, time.Now()
	for page := from; page < pages; {
		if page, err = fillRound(ctx, fillers, page, pages); err != nil {
			return err
		}
		s.progress.Done = 0
		for _, f := range fillers {
			s.progress.Done += f.rows
		}
		rowsPerPage := float64(s.progress.Done-before) / float64(page-from)
		if s.progress.Total = s.progress.Done + int64(rowsPerPage*float64(pages-page)); s.progress.Done > 0 {
			s.opts.Progress(s.progress)
		}
		if time.Since(saved) > time.Second {
			saved = time.Now()
			if _, err := s.conn.Exec(ctx, "INSERT INTO snowkey.migration_steps (name, page) VALUES ($1, $2) ON CONFLICT (name) DO UPDATE SET page = $2", step.Name, page); err != nil {
				return err
			}
		}
	}
	return nil
}

// fillRound gives each filler its windows of pages, and returns the page after the last. The first
// filler works on the caller's goroutine, since it may report progress.
func fillRound(ctx context.Context, fillers []*filler, first, pages int64) (next int64, err error) {
	width := int64(maxWindow)
	for _, f := range fillers {
		width = min(width, f.window)
	}
	edge := func(i int) int64 { return min(first+int64(i)*width*spread, pages) }
	errs := make([]error, len(fillers))
	var running sync.WaitGroup
	for i := 1; i < len(fillers) && edge(i) < pages; i++ {
		running.Go(func() { errs[i] = fillers[i].fill(ctx, edge(i), edge(i+1)) })
	}
	errs[0] = fillers[0].fill(ctx, edge(0), edge(1))
	running.Wait()
	return edge(len(fillers)), cmp.Or(errs...)
}
