package migrate

import "context"

// Export returns one file of plain SQL, with no BEGIN or COMMIT, for the application's own migration
// tool. On a database with the old schema, empty or filled, the file makes the whole change offline.
// It does nothing where the keys are bigints already, and stops in the middle of an online migration.
//
// Export works in every phase, and changes nothing. Until Start has fixed the plan it makes one from
// the options, and fails with a *BlockedError if that has blockers.
func (m *Migrator) Export(ctx context.Context) (string, error) {
	sql, err := m.backend().Export(ctx)
	return sql, publicError(err)
}
