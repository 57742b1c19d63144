package catalog

import (
	"context"

	"github.com/jackc/pgx/v5"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
)

// MigratedTable is a table of a finalized migration, as it is now.
type MigratedTable struct {
	// The Key is empty if that column has since been renamed or dropped.
	model.Migrated
	HasLegacy bool
	// Members lists the table itself, and then its partitions.
	Members []MigratedMember
	// Owned is set if the connected role may alter every member.
	Owned bool
}

// MigratedMember is a migrated table, or one of its partitions.
type MigratedMember struct {
	model.Name
	HasRows bool
	// Indexes lists those that can be rebuilt online, less those on legacy_uuid.
	Indexes []string
}

// MemberNames returns the names of the table and its partitions.
func (t *MigratedTable) MemberNames() []model.Name {
	var names []model.Name
	for _, m := range t.Members {
		names = append(names, m.Name)
	}
	return names
}

// MigratedTables reads those of the tables that still exist.
func MigratedTables(ctx context.Context, tx pgx.Tx, tables []model.Migrated) ([]*MigratedTable, error) {
	var names, keys []string
	for _, t := range tables {
		names = append(names, t.SQL())
		keys = append(keys, t.Key)
	}
	args := pgx.StrictNamedArgs{"tables": names, "keys": keys, "legacy": model.LegacyColumn}
	return read[MigratedTable](ctx, tx, "migrated_tables", args)
}

// LegacyTables returns every table that has a column named legacy_uuid.
func LegacyTables(ctx context.Context, tx pgx.Tx) ([]*model.Name, error) {
	return read[model.Name](ctx, tx, "legacy_tables", pgx.StrictNamedArgs{"legacy": model.LegacyColumn})
}

// LegacyDependents describes what users have built on the tables' legacy_uuid columns.
func LegacyDependents(ctx context.Context, tx pgx.Tx, tables []model.Name) ([]string, error) {
	args := pgx.StrictNamedArgs{"tables": model.QuoteAll(tables), "legacy": model.LegacyColumn}
	return readTexts(ctx, tx, "legacy_dependents", args)
}

// LegacyMentions describes the functions and triggers whose text names legacy_uuid.
func LegacyMentions(ctx context.Context, tx pgx.Tx) ([]string, error) {
	return readTexts(ctx, tx, "legacy_mentions", pgx.StrictNamedArgs{"legacy": model.LegacyColumn})
}

// RowCopiers describes the functions that may copy whole rows, by position, between the tables and the copies.
func RowCopiers(ctx context.Context, tx pgx.Tx, tables, copies []model.Name) ([]string, error) {
	var names []string
	for _, name := range copies {
		names = append(names, name.Rel)
	}
	return readTexts(ctx, tx, "row_copiers", pgx.StrictNamedArgs{"tables": model.QuoteAll(tables), "copies": names})
}

// HalfRebuiltIndexes returns, as SQL, the names of the indexes that an interrupted rebuild left on a table.
func HalfRebuiltIndexes(ctx context.Context, tx pgx.Tx, table model.Name) ([]string, error) {
	return readTexts(ctx, tx, "half_rebuilt_indexes", pgx.StrictNamedArgs{"table": table.SQL()})
}
