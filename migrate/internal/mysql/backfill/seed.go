// Package backfill gives the old rows their IDs, and copies them into the twins, in short transactions.
package backfill

import (
	"bytes"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/snowkey-go/snowkey/migrate/internal/mysql/conn"
	"github.com/snowkey-go/snowkey/migrate/internal/mysql/model"
	"github.com/snowkey-go/snowkey/migrate/internal/mysql/script"
	"github.com/snowkey-go/snowkey/migrate/internal/run"
)

// Job is what the seeding and the copy share.
type Job struct {
	Conn *conn.Conn
	// RowsPerSecond throttles the work, unless it is zero.
	RowsPerSecond int
	// Report is told how many rows are done, and about how many there are.
	Report func(done, total int64)
}

// Seed gives an ID to every key and every loose reference that has none. It must run before the
// originals have triggers, because it fills one half of the map after the other, each in its own order.
func (j Job) Seed(ctx context.Context, w *script.Writer) error {
	s := &seeder{Job: j, script: w, slots: model.SeedSlots(w.Plan.Bits), throttle: run.NewThrottle(j.RowsPerSecond)}
	for _, t := range w.Plan.Tables {
		if key := t.Key(); key != nil && key.UUIDs.Owns {
			s.total += 2 * t.Rows
		}
	}
	// A command that was killed may have left halves of pairs.
	if err := s.completePairs(ctx); err != nil {
		return err
	}
	if err := s.respell(ctx); err != nil {
		return err
	}
	for _, unpaired := range []string{w.UnpairedKeys(), w.UnpairedReferences()} {
		if unpaired == "" {
			continue
		}
		before := s.done
		err := s.giveIDs(ctx, unpaired)
		if err == nil && s.done > before {
			err = s.completePairs(ctx)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

type seeder struct {
	Job
	script      *script.Writer
	slots       model.Slots
	throttle    run.Throttle
	done, total int64
}

// respell brings the spellings of an earlier attempt up to date.
func (s *seeder) respell(ctx context.Context) error {
	var hasPairs bool
	err := s.Conn.Scan(ctx, "SELECT EXISTS (SELECT 1 FROM "+s.script.ByID()+")", &hasPairs)
	if err != nil || !hasPairs || s.script.Respelt() == "" {
		return err
	}
	head, tail := s.script.Respell()
	update := s.newBatch(head+"VALUES ", tail)
	var id int64
	var uuid, spelling []byte
	err = s.Conn.Stream(ctx, s.script.Respelt(), []any{&id, &uuid, &spelling}, func() error {
		return update.add(ctx, fmt.Sprintf("(%d,X'%x',%s)", id, uuid, hexOrNull(spelling)))
	})
	if err != nil {
		return err
	}
	return update.flush(ctx)
}

// giveIDs gives each row of a query the slot of its time, or the next one that is free.
func (s *seeder) giveIDs(ctx context.Context, unpaired string) error {
	var now int64
	if err := s.Conn.Scan(ctx, "SELECT TIMESTAMPDIFF(MICROSECOND, '1970-01-01', UTC_TIMESTAMP(6))", &now); err != nil {
		return err
	}
	insert := s.newBatch("INSERT INTO "+s.script.ByID()+" (id, uuid, spelling) VALUES ", "")
	taken := takenIDs{seeder: s}
	slot := int64(-1)
	var uuid, spelling []byte
	var micros sql.NullInt64
	err := s.Conn.Stream(ctx, unpaired, []any{&uuid, &spelling, &micros}, func() (err error) {
		slot = max(s.slots.At(min(micros.Int64, now)), slot+1)
		if slot, err = taken.firstFree(ctx, slot); err != nil {
			return err
		}
		return insert.add(ctx, fmt.Sprintf("(%d,X'%x',%s)", s.slots.ID(slot), uuid, hexOrNull(spelling)))
	})
	if err != nil {
		return err
	}
	return insert.flush(ctx)
}

func hexOrNull(value []byte) string {
	if value == nil {
		return "NULL"
	}
	return fmt.Sprintf("X'%x'", value)
}

// completePairs fills the map's second half. A UUID that got several IDs, as the key of several tables,
// keeps the first.
func (s *seeder) completePairs(ctx context.Context) error {
	insert := s.newBatch("INSERT INTO "+s.script.ByUUID()+" (uuid, id) VALUES ", "")
	remove := s.newBatch("DELETE FROM "+s.script.ByID()+" WHERE id IN (", ")")
	var uuid, previous []byte
	var id int64
	var hasOther bool
	err := s.Conn.Stream(ctx, s.script.HalfPairs(), []any{&uuid, &id, &hasOther}, func() error {
		if hasOther || bytes.Equal(uuid, previous) {
			return remove.add(ctx, fmt.Sprint(id))
		}
		previous = uuid
		return insert.add(ctx, fmt.Sprintf("(X'%x',%d)", uuid, id))
	})
	if err != nil {
		return err
	}
	if err := insert.flush(ctx); err != nil {
		return err
	}
	return remove.flush(ctx)
}

// batch gathers the items of a statement.
type batch struct {
	*seeder
	head, tail string
	items      []string
}

func (s *seeder) newBatch(head, tail string) *batch { return &batch{seeder: s, head: head, tail: tail} }

func (b *batch) add(ctx context.Context, item string) error {
	const size = 5000
	b.items = append(b.items, item)
	if len(b.items) < size && !b.throttle.TooLarge(int64(len(b.items))) {
		return nil
	}
	return b.flush(ctx)
}

func (b *batch) flush(ctx context.Context) error {
	rows := int64(len(b.items))
	if rows == 0 {
		return nil
	}
	if err := b.Conn.RunOnRows(ctx, b.head+strings.Join(b.items, ",")+b.tail); err != nil {
		return err
	}
	b.items, b.done = b.items[:0], b.done+rows
	b.Report(b.done/2, max(b.total, b.done)/2)
	return b.throttle.Wait(ctx, rows)
}

// takenIDs reads, a page at a time, the IDs that an earlier attempt gave out.
type takenIDs struct {
	*seeder
	page   []int64
	isLast bool
}

// firstFree returns the first free slot from the given one on. The slots must be asked for in order.
func (t *takenIDs) firstFree(ctx context.Context, slot int64) (int64, error) {
	const pageSize = 10_000
	for ; slot <= t.slots.Last(); slot++ {
		id := t.slots.ID(slot)
		if !t.isLast && (len(t.page) == 0 || id > t.page[len(t.page)-1]) {
			query := fmt.Sprintf("SELECT id FROM %s WHERE id >= %d ORDER BY id LIMIT %d", t.script.ByID(), id, pageSize)
			var err error
			if t.page, err = conn.Collect(ctx, t.Conn, query, func(id *int64) []any { return []any{id} }); err != nil {
				return 0, err
			}
			t.isLast = len(t.page) < pageSize
		}
		if _, isTaken := slices.BinarySearch(t.page, id); !isTaken {
			return slot, nil
		}
	}
	return 0, errors.New("the layout has no room for so many old rows: roll back, and choose another")
}
