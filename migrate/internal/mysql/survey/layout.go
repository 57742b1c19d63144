package survey

import (
	"context"
	"database/sql"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/snowkey-go/snowkey/migrate/internal/mysql/conn"
)

var otherLayout = kind{"layout_not_leased", "Use the application's layout."}

// checkLayout refuses a layout under which migrated IDs could equal leased ones.
func (s *survey) checkLayout(ctx context.Context) error {
	leased, err := s.otherLayouts(ctx)
	if len(leased) > 0 {
		s.block(otherLayout, "layout "+s.Plan.Bits.Layout, notLeased(leased), flag("--layout", leased[0]))
	}
	return err
}

func notLeased(leased []string) string {
	return "is not that of the leases in this database, so its IDs could equal theirs: they use " +
		strings.Join(leased, " and ")
}

// otherLayouts returns the layouts of the leases, unless the plan's is among them.
func (s *survey) otherLayouts(ctx context.Context) ([]string, error) {
	leased, err := s.conn.Texts(ctx, "SELECT DISTINCT layout FROM snowkey_lease_namespaces ORDER BY 1")
	switch {
	case conn.HasNumber(err, conn.NoSuchTable), slices.Contains(leased, s.Plan.Bits.Layout):
		return nil, nil
	case err != nil:
		return nil, fmt.Errorf("read the leases' layouts: %w", err)
	default:
		return leased, nil
	}
}

// countEarlyRows counts the rows whose IDs cannot show their dates.
func (s *survey) countEarlyRows(ctx context.Context) error {
	for _, t := range s.twinned() {
		created := t.planned.Column(t.planned.TimeColumn)
		if key := t.planned.Key(); created == nil || key == nil || !key.UUIDs.Owns {
			continue
		}
		var rows int64
		var earliest sql.NullInt64
		query := fmt.Sprintf("SELECT COUNT(*), MIN(%[1]s)%s WHERE %[1]s < %[3]d",
			created.Micros("o"), t.from(), s.Plan.Bits.EpochMicros)
		if err := s.conn.Scan(ctx, query, &rows, &earliest); err != nil {
			return fmt.Errorf("read the creation times of %s: %w", t.Name, err)
		}
		s.BeforeEpoch += rows
		if at := time.UnixMicro(earliest.Int64).UTC(); rows > 0 && (s.Earliest.IsZero() || at.Before(s.Earliest)) {
			s.Earliest = at
		}
	}
	return nil
}
