package survey

import (
	"context"
	"fmt"
	"strings"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
)

// rowLocksSQL finds, among the tables $1, the parents of foreign keys that have a unique column
// outside the primary key, and no BEFORE UPDATE row trigger but ours ($2).
const rowLocksSQL = `SELECT c.oid::regclass::text FROM unnest($1::text[]::regclass[]::oid[]) c (oid)
WHERE EXISTS (SELECT FROM pg_constraint WHERE confrelid = c.oid)
	AND EXISTS (SELECT FROM pg_index WHERE indrelid = c.oid AND indisunique AND NOT indisprimary AND indpred IS NULL AND indexprs IS NULL)
	AND NOT EXISTS (SELECT FROM pg_trigger WHERE tgrelid = c.oid AND tgtype & 19 = 19 AND tgname !~ $2)
ORDER BY 1`

// warnOfRowLocks tells of a side effect that any BEFORE UPDATE trigger has. PostgreSQL locks the row
// before it knows the new values, so it goes by the SET list: if that names a unique column, the
// lock is the strongest, which waits for transactions that have only added a child row.
func (s *survey) warnOfRowLocks(ctx context.Context) error {
	if !s.usable() {
		return nil // already refused
	}
	var names []string
	for _, t := range s.Plan.Tables {
		names = append(names, t.SQL())
	}
	tables, err := s.texts(ctx, rowLocksSQL, names, model.OursPattern)
	if err != nil {
		return fmt.Errorf("look for tables whose updates will lock more: %w", err)
	}
	if len(tables) > 0 {
		s.warn("a row of "+strings.Join(tables, ", "), "is locked more strongly until finalize by an update that sets a unique column to the value that it has, "+
			"as GORM's Save does, so two transactions that each add a child row and then save its parent can deadlock",
			"Set only the columns that change, lock the parent first, or retry on a deadlock.")
	}
	return nil
}
