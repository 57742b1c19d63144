// Package backfill fills the bigint twins of a table's old rows, in batches that give way to writers.
package backfill

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"time"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/conn"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/script"
)

const (
	// A table is scanned again if it was rewritten meanwhile, as by VACUUM FULL.
	maxPasses = 5
	// A table of this many pages is filled over two connections, unless the backfill is throttled.
	largeTable = 512
)

// Job is the backfill of one table. Its functions are called on the caller's goroutine.
type Job struct {
	script.Filling
	// FirstPage is the last checkpoint of an earlier run, or zero.
	FirstPage int64
	// RowsPerSecond throttles the backfill, unless it is zero.
	RowsPerSecond int
	// Replicas, if set, are waited for.
	Replicas *Replicas
	// Report is given the rows filled, and an estimate of their total.
	Report func(done, total int64)
	// Checkpoint stores the page from which a later run can carry on.
	Checkpoint func(page int64) error
}

// Run fills the table, until a scan finds no unfilled row.
func Run(ctx context.Context, c *conn.Conn, job Job) error {
	pages, err := countPages(ctx, c, job.Table)
	if err != nil {
		return err
	}
	fillers := []*filler{newFiller(c, job)}
	if pages >= largeTable && job.RowsPerSecond == 0 && job.Replicas == nil {
		// A server with no connection to spare only makes it slower.
		if second, err := c.OpenAnother(ctx); err == nil {
			defer second.HangUp(ctx)
			fillers = append(fillers, newFiller(second, job))
		}
	}
	b := &backfill{Job: job, conn: c, fillers: fillers}
	firstPage := job.FirstPage
	for range maxPasses {
		if err := b.pass(ctx, firstPage); err != nil {
			return err
		}
		var rowsLeft bool
		if err := c.QueryRow(ctx, job.HasUnfilledRows).Scan(&rowsLeft); err != nil || !rowsLeft {
			return err
		}
		firstPage = 0
	}
	return errors.New("some rows stay unfilled: something keeps rewriting the table, " +
		"or a trigger is cancelling the updates; stop it and run start again")
}

// countPages returns a table's size in pages, or zero if it has been dropped.
func countPages(ctx context.Context, c *conn.Conn, table model.Name) (pages int64, err error) {
	err = c.QueryRow(ctx, "SELECT coalesce(pg_relation_size(to_regclass($1)), 0) / current_setting('block_size')::int",
		table.SQL()).Scan(&pages)
	return pages, err
}

type backfill struct {
	Job
	conn *conn.Conn
	// The first filler uses conn, and works on the caller's goroutine.
	fillers []*filler
	// earlierRows counts the rows that earlier passes filled.
	earlierRows int64
}

// pass fills the pages that the table has now. Rows on later ones were filled as they were written.
func (b *backfill) pass(ctx context.Context, firstPage int64) error {
	pages, err := countPages(ctx, b.conn, b.Table)
	if err != nil {
		return err
	}
	queue := newPageQueue(firstPage, pages)
	errs := make([]error, len(b.fillers))
	var running sync.WaitGroup
	for i := 1; i < len(b.fillers); i++ {
		running.Go(func() { errs[i] = b.fillers[i].drain(ctx, queue, func() error { return nil }) })
	}
	lastCheckpoint := time.Now()
	errs[0] = b.fillers[0].drain(ctx, queue, func() error {
		page, _ := b.report(queue)
		if time.Since(lastCheckpoint) < time.Second {
			return nil
		}
		lastCheckpoint = time.Now()
		return b.Checkpoint(page)
	})
	running.Wait()
	if err := cmp.Or(errs...); err != nil {
		return err
	}
	_, b.earlierRows = b.report(queue)
	return nil
}

// report returns the page from which a later run can carry on, and the rows filled in all passes.
func (b *backfill) report(queue *pageQueue) (page, done int64) {
	page, rows, rowsLeft := queue.progress()
	done = b.earlierRows + rows
	b.Report(done, done+rowsLeft)
	return page, done
}
