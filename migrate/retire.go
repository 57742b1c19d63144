package migrate

import (
	"context"

	"github.com/snowkey-go/snowkey/migrate/internal/run"
)

// RetireOptions say how far Retire goes.
type RetireOptions struct {
	// Forget also drops the map's pairs, which ends the old links. If the Migrator's Options have
	// Tables or Skip, only the pairs of the tables that those choose are dropped.
	Forget bool
	// Rewrite compacts the tables one by one. Each is locked, against readers too, while it is
	// rewritten, and Progress.Locked says for how long.
	Rewrite bool
}

// Retire gives space back after Finalize. It drops the legacy_uuid columns, and rebuilds the indexes
// that the backfill swelled, online. Old links keep working through the map and package bridge, but
// Legacy and ByKey must have left the application. It cannot be undone, and the phase stays Finalized.
//
// Unless Options.Force is set, it fails with a *VerifyError if a column holds UUIDs that the map lacks,
// or a function seems to need the column.
func (m *Migrator) Retire(ctx context.Context, opts RetireOptions) error {
	return publicError(m.backend().Retire(ctx, run.RetireOptions(opts)))
}
