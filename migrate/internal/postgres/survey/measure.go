package survey

import (
	"context"
	"fmt"
	"time"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/catalog"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/script"
)

// agesSQL counts the rows of the table %[1]s, and those whose time %[2]s is before the epoch %[3]d,
// and finds the earliest of those. Times in the first days of 1970 or before are taken for zero values.
const agesSQL = `SELECT count(*), count(*) FILTER (WHERE micros < %[3]d),
		min(micros) FILTER (WHERE micros > 1e12 AND micros < %[3]d)
	FROM (SELECT %[2]s AS micros FROM %[1]s OFFSET 0) times`

// measure counts the rows, and finds those older than the epoch.
func (s *survey) measure(ctx context.Context) error {
	for _, t := range s.migratingTables() {
		key := t.planned.Key()
		ownsKey := key != nil && key.Owns
		var err error
		switch {
		case !t.Readable:
		case ownsKey:
			err = catalog.Undoing(ctx, s.tx, "", func() error { return s.measureAges(ctx, t) })
		case t.Rows <= 0:
			t.planned.Rows, err = s.count(ctx, t, "true")
		}
		if err != nil {
			return fmt.Errorf("count the rows of %s: %w", t.Name, err)
		}
		t.planned.Rows = max(t.planned.Rows, 0)
	}
	return nil
}

func (s *survey) measureAges(ctx context.Context, t *table) error {
	var beforeEpoch int64
	var earliestMicros *float64
	query := fmt.Sprintf(agesSQL, t.SQL(), script.CreationMicros(t.planned, t.planned.Key()), s.Plan.Bits.EpochMicros)
	if err := s.tx.QueryRow(ctx, query).Scan(&t.planned.Rows, &beforeEpoch, &earliestMicros); err != nil {
		return err
	}
	s.BeforeEpoch += beforeEpoch
	if earliestMicros == nil {
		return nil
	}
	earliest := time.UnixMicro(int64(*earliestMicros)).UTC()
	if s.Earliest.IsZero() || earliest.Before(s.Earliest) {
		s.Earliest = earliest
	}
	return nil
}
