package postgres

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/catalog"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/conn"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/sqltext"
	"github.com/snowkey-go/snowkey/migrate/internal/run"
)

// unmappedSQL counts the rows of the table %[1]s whose old UUID does not lead through the map to their
// key %[2]s. It compares texts, since a text column may have been given something that is no UUID.
const unmappedSQL = `SELECT count(*) FROM %[1]s t WHERE legacy_uuid::text <> '' AND NOT EXISTS (
	SELECT FROM snowkey.map m
	WHERE m.id = t.%[2]s AND (m.uuid::text = lower(t.legacy_uuid::text) OR m.spelling = t.legacy_uuid::text))`

// dropLegacyTasks returns a task for each legacy_uuid column, once it is sure that nothing is lost with them.
func (s *session) dropLegacyTasks(ctx context.Context, tables []*catalog.MigratedTable) ([]task, error) {
	tables = model.Filter(tables, func(t *catalog.MigratedTable) bool { return t.HasLegacy && t.Key != "" })
	staying, err := s.warnOfOtherLegacyColumns(ctx, tables)
	if err != nil || len(tables) == 0 {
		return nil, err
	}
	s.warn("the legacy_uuid columns are dropped, so Legacy and ByKey must have left the application")
	s.announce(1, 1, "check the legacy_uuid columns")
	if err := s.checkLegacyIsUnused(ctx, tables); err != nil {
		return nil, err
	}
	if err := s.checkUnlessForced(ctx, tables, staying); err != nil {
		return nil, err
	}
	var tasks []task
	for _, t := range tables {
		tasks = append(tasks, task{
			title: "drop " + t.Dot(model.LegacyColumn),
			run:   func(ctx context.Context) error { return s.dropLegacy(ctx, t.Migrated) },
		})
	}
	return tasks, nil
}

func (s *session) dropLegacy(ctx context.Context, table model.Migrated) error {
	// Partitions may have come and gone while the other tables were checked.
	now, err := s.migratedTables(ctx, []model.Migrated{table})
	if err != nil || len(now) == 0 {
		return err
	}
	return s.conn.RunLocked(ctx, conn.Locked{
		Tables: now[0].MemberNames(),
		SQL:    []string{"ALTER TABLE " + table.SQL() + " DROP IF EXISTS " + model.LegacyColumn},
	})
}

// warnOfOtherLegacyColumns names the columns that stay, and returns their tables. Such a table may be
// the user's own record of the old UUIDs.
func (s *session) warnOfOtherLegacyColumns(
	ctx context.Context, known []*catalog.MigratedTable,
) (staying []model.Name, err error) {
	err = s.conn.Inspect(ctx, func(tx pgx.Tx) error {
		all, err := catalog.LegacyTables(ctx, tx)
		for _, name := range all {
			if !slices.ContainsFunc(known, func(t *catalog.MigratedTable) bool { return t.Name == *name }) {
				staying = append(staying, *name)
				s.warn(fmt.Sprintf("%s stays, because no migration is on record for that table and its key; "+
					"if it is not needed, run: ALTER TABLE %s DROP %s",
					name.Dot(model.LegacyColumn), name.SQL(), model.LegacyColumn))
			}
		}
		return err
	})
	return staying, err
}

func membersOf(tables []*catalog.MigratedTable) []model.Name {
	var members []model.Name
	for _, t := range tables {
		members = append(members, t.MemberNames()...)
	}
	return members
}

func (s *session) checkLegacyIsUnused(ctx context.Context, tables []*catalog.MigratedTable) error {
	return s.conn.Inspect(ctx, func(tx pgx.Tx) error {
		built, err := catalog.LegacyDependents(ctx, tx, membersOf(tables))
		if err != nil || len(built) == 0 {
			return err
		}
		return fmt.Errorf("%w: these depend on a legacy_uuid column: %s; "+
			"drop them or base them on the key, and run the command again", run.ErrSchemaChanged, strings.Join(built, "; "))
	})
}

// checkUnlessForced reports all its faults at once, since a --force that is given for one passes them all.
func (s *session) checkUnlessForced(ctx context.Context, tables []*catalog.MigratedTable, staying []model.Name) error {
	if s.opts.Force {
		return nil
	}
	faults, err := s.findFunctionsAtRisk(ctx, tables, staying)
	if err != nil {
		return err
	}
	for _, t := range tables {
		unmapped, err := s.countUnmapped(ctx, t)
		if err != nil {
			return fmt.Errorf("compare %s with the map: %w", t.Dot(model.LegacyColumn), err)
		}
		if unmapped > 0 {
			faults = append(faults, run.Finding{
				Code:    "legacy_not_in_map",
				Object:  t.Dot(model.LegacyColumn),
				Problem: fmt.Sprintf("has %d UUIDs that the map does not pair with their rows", unmapped),
				Fix:     "Put those pairs into snowkey.map (uuid, id), or give their old links up.",
				Flags:   []string{"--force"},
			})
		}
	}
	if len(faults) > 0 {
		return &run.VerifyError{Faults: faults}
	}
	return nil
}

// findFunctionsAtRisk finds the functions that need the columns, although PostgreSQL does not know it.
func (s *session) findFunctionsAtRisk(
	ctx context.Context, tables []*catalog.MigratedTable, staying []model.Name,
) (faults []run.Finding, err error) {
	var mentions, copiers []string
	err = s.conn.Inspect(ctx, func(tx pgx.Tx) (err error) {
		if mentions, err = catalog.LegacyMentions(ctx, tx); err != nil || len(staying) == 0 {
			return err
		}
		copiers, err = catalog.RowCopiers(ctx, tx, membersOf(tables), staying)
		return err
	})
	for _, object := range mentions {
		faults = append(faults, run.Finding{
			Code:    "legacy_named",
			Object:  object,
			Problem: "names legacy_uuid, and could fail without it",
			Fix:     "Change it, unless it means another column.",
			Flags:   []string{"--force"},
		})
	}
	for _, object := range copiers {
		faults = append(faults, run.Finding{
			Code:    "legacy_copied",
			Object:  object,
			Problem: "may copy whole rows to or from a table that keeps its legacy_uuid, and so would no longer line up",
			Fix:     "Have it name its columns in place of the *, unless it copies other rows.",
			Flags:   []string{"--force"},
		})
	}
	return faults, err
}

// countUnmapped counts the old links that only the column knows, such as those of rows imported after finalize.
func (s *session) countUnmapped(ctx context.Context, t *catalog.MigratedTable) (unmapped int64, err error) {
	err = s.giveWayFor(ctx, t, func() error {
		return s.conn.QueryRow(ctx, fmt.Sprintf(unmappedSQL, t.SQL(), sqltext.Ident(t.Key))).Scan(&unmapped)
	})
	return unmapped, err
}

// giveWayFor runs long work on a table without holding up those who add or drop its partitions.
func (s *session) giveWayFor(ctx context.Context, t *catalog.MigratedTable, work func() error) error {
	if isPlain := t.Members[0].HasRows; isPlain {
		return work()
	}
	return s.conn.GiveWay(ctx, work)
}
