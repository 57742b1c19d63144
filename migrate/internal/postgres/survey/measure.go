package survey

import (
	"context"
	"fmt"
	"time"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/script"
)

// Bytes a row, on the high side.
const (
	mapBytes   = 130 // a row of the map with its two index entries
	indexBytes = 30  // an entry in a bigint index, or in the spare UUID one
)

// measure counts the rows, finds those older than the epoch, and estimates the extra disk.
func (s *survey) measure(ctx context.Context) error {
	for _, planned := range s.Plan.Tables {
		t, key := s.table(planned.Name), planned.Key()
		owns := key != nil && key.Owns
		var err error
		switch {
		case !t.Readable:
		case owns:
			var old int64
			var earliest *float64
			// Times in the first days of 1970 or before are taken for zero values.
			err = s.tx.QueryRow(ctx, fmt.Sprintf(`SELECT count(*), count(*) FILTER (WHERE t < %d), min(t) FILTER (WHERE t > 1e12 AND t < %[1]d)
				FROM (SELECT %s AS t FROM %s OFFSET 0) times`, s.Plan.Bits.EpochMicros, script.CreationMicros(planned, key), t.SQL())).Scan(&planned.Rows, &old, &earliest)
			s.BeforeEpoch += old
			if earliest != nil {
				if at := time.UnixMicro(int64(*earliest)).UTC(); s.Earliest.IsZero() || at.Before(s.Earliest) {
					s.Earliest = at
				}
			}
		case t.Rows <= 0:
			planned.Rows, err = s.count(ctx, t, "true")
		}
		if err != nil {
			return fmt.Errorf("count the rows of %s: %w", t.Name, err)
		}
		planned.Rows = max(planned.Rows, 0)
		perRow := int64(8*len(planned.Columns) + indexBytes*len(planned.Indexes))
		if owns {
			perRow += mapBytes + indexBytes
		}
		// The backfill moves some rows to new pages.
		s.ExtraBytes += planned.Rows*perRow + t.Bytes/4
	}
	return nil
}
