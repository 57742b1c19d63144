package survey

import (
	"context"
	"strings"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/catalog"
)

var strongerLocks = kind{
	"stronger_row_locks", "Set only the columns that change, lock the parent first, or retry on a deadlock.",
}

// checkRowLocks tells of a side effect that any BEFORE UPDATE trigger has. PostgreSQL locks the row
// before it knows the new values, so it goes by the SET list: if that names a unique column, the
// lock is the strongest, which waits for transactions that have only added a child row.
func (s *survey) checkRowLocks(ctx context.Context) error {
	tables, err := catalog.ParentsWithUniques(ctx, s.tx, s.migratingNames())
	if len(tables) > 0 {
		s.warn(strongerLocks, "a row of "+strings.Join(tables, ", "),
			"is locked more strongly until finalize by an update that sets a unique column to the value that it has, "+
				"as GORM's Save does, so two transactions that each add a child row and then save its parent can deadlock")
	}
	return err
}
