package backfill

import (
	"cmp"
	"context"
	"database/sql"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/snowkey-go/snowkey/migrate/internal/mysql/conn"
	"github.com/snowkey-go/snowkey/migrate/internal/mysql/model"
	"github.com/snowkey-go/snowkey/migrate/internal/mysql/script"
	"github.com/snowkey-go/snowkey/migrate/internal/run"
)

const (
	// batchTime is about how long a batch keeps its rows from writers.
	batchTime    = 50 * time.Millisecond
	firstBatch   = 100
	largestBatch = 20_000
)

// Copy gives every row of a table a twin. The original must have its triggers, so that a row that has a
// twin keeps it. Each pass lists the rows that have none, which also lets a killed command carry on.
func (j Job) Copy(ctx context.Context, t script.Table) error { return j.repeat(ctx, false, t) }

// Repair is Copy for twins that may have missed cascades. It also corrects and deletes rows. A stale row
// in one of them can spoil another, so it ends only once a pass over them all has found nothing.
func (j Job) Repair(ctx context.Context, tables ...script.Table) error {
	return j.repeat(ctx, true, tables...)
}

func (j Job) repeat(ctx context.Context, exact bool, tables ...script.Table) error {
	// This keeps the twin's triggers silent.
	if err := j.Conn.Run(ctx, "SET @snowkey_copying = TRUE"); err != nil {
		return err
	}
	fewest, wait := int64(math.MaxInt64), j.Conn.NewWait()
	for isFirst := true; ; isFirst = false {
		var rows int64
		for _, t := range tables {
			found, err := j.pass(ctx, t, exact, isFirst)
			if err != nil {
				return err
			}
			rows += found
		}
		if rows == 0 {
			return nil
		}
		// Rows that a writer holds are passed over. That may go on for as long as any other wait.
		if rows < fewest {
			fewest, wait = rows, j.Conn.NewWait()
		} else if err := wait.Pause(ctx, 50*time.Millisecond); err != nil {
			return err
		}
	}
}

// pass works through the rows that are out of step, and returns how many there were.
func (j Job) pass(ctx context.Context, t script.Table, exact, isFirst bool) (int64, error) {
	var stale int64
	var err error
	if exact {
		if stale, err = j.fillQueue(ctx, t, t.QueueStale()); err == nil {
			err = j.inBatches(ctx, stale, t.DeleteQueued)
		}
		if err != nil {
			return 0, err
		}
	}
	rows, err := j.fillQueue(ctx, t, t.QueueToCopy(exact))
	// Few rows came after the seeding, so they are looked for only among those that the first pass left.
	if err == nil && rows > 0 && !isFirst {
		err = j.pairLatecomers(ctx, t)
	}
	if err != nil {
		return 0, err
	}
	return stale + rows, j.inBatches(ctx, rows, t.CopyQueued)
}

// fillQueue returns the number of the queue's last row.
func (j Job) fillQueue(ctx context.Context, t script.Table, create string) (last int64, err error) {
	if err := j.Conn.RunOnRows(ctx, "DROP TEMPORARY TABLE IF EXISTS "+t.Queue(), create); err != nil {
		return 0, err
	}
	err = j.Conn.Scan(ctx, "SELECT COALESCE(MAX(n), 0) FROM "+t.Queue(), &last)
	return last, err
}

func (j Job) inBatches(ctx context.Context, total int64, statement func(first, last int64) string) error {
	throttle := run.NewThrottle(j.RowsPerSecond)
	size := int64(firstBatch)
	for done := int64(0); done < total; {
		for size > 1 && throttle.TooLarge(size) {
			size /= 2
		}
		last, began := min(done+size, total), time.Now()
		// A row that a cascade has left in the twin can be in the way. A later pass deletes it.
		if err := j.Conn.RunOnRows(ctx, statement(done+1, last)); err != nil && !conn.HasNumber(err, conn.DuplicateEntry) {
			return err
		}
		if took := time.Since(began); took < batchTime/2 {
			size = min(2*size, largestBatch)
		} else if took > 2*batchTime {
			size = max(size/2, 1)
		}
		j.Report(last, total)
		if err := throttle.Wait(ctx, last-done); err != nil {
			return err
		}
		done = last
	}
	return nil
}

// pairLatecomers gives IDs to the UUIDs that were written between the seeding and the triggers.
func (j Job) pairLatecomers(ctx context.Context, t script.Table) error {
	for _, c := range t.Migrating() {
		if err := j.pairColumn(ctx, t, c); err != nil {
			return err
		}
	}
	return nil
}

func (j Job) pairColumn(ctx context.Context, t script.Table, c *model.Column) error {
	type latecomer struct {
		uuid, spelling []byte
		born           sql.NullString
		wellFormed     bool
		text           sql.NullString
	}
	// The rest are left to the next pass, which keeps this one's memory small.
	const most, perTransaction = 100_000, 50
	late, err := conn.Collect(ctx, j.Conn, fmt.Sprint(t.UnpairedInQueue(c), " LIMIT ", most), func(l *latecomer) []any {
		return []any{&l.uuid, &l.spelling, &l.born, &l.wellFormed, &l.text}
	})
	if err != nil {
		return err
	}
	for batch := range slices.Chunk(late, perTransaction) {
		statements := []string{"START TRANSACTION"}
		for _, l := range batch {
			if !l.wellFormed {
				return fmt.Errorf("%s.%s has come to hold %q, which is not a UUID like its other values: "+
					"roll back, correct the row, and start again", t.Name, c.Name, l.text.String)
			}
			statements = append(statements, fmt.Sprintf("CALL %s(X'%x', %s, %s, %t, @snowkey_id)",
				t.IDOf(), l.uuid, hexOrNull(l.spelling), cmp.Or(l.born.String, "NULL"), !c.UUIDs.Owns))
		}
		if err := j.Conn.RunOnRows(ctx, append(statements, "COMMIT")...); err != nil {
			return err
		}
	}
	return nil
}
