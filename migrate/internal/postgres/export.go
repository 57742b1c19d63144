package postgres

import (
	"context"
	"slices"

	"github.com/jackc/pgx/v5"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/catalog"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/script"
	"github.com/snowkey-go/snowkey/migrate/internal/run"
)

// Export returns a file of SQL that makes the migration's change offline. It changes nothing.
func (m *Migrator) Export(ctx context.Context) (sql string, err error) {
	err = m.read(ctx, func(s *session) error {
		sql, err = s.export(ctx)
		return err
	})
	return sql, err
}

func (s *session) export(ctx context.Context) (string, error) {
	plan, err := s.planToExport(ctx)
	if err != nil {
		return "", err
	}
	var tables []*catalog.Table
	err = s.inspect(ctx, func(tx pgx.Tx) error {
		tables, err = catalog.Tables(ctx, tx)
		return err
	})
	if err != nil {
		return "", err
	}
	return script.Export(plan, describeSource(plan, tables))
}

// planToExport returns the stored plan, or else the one that start would make now.
func (s *session) planToExport(ctx context.Context) (*model.Plan, error) {
	if !s.needsSurvey() {
		return s.Plan, s.checkSameChoices()
	}
	// The schema may have changed since a rollback, so only that attempt's decisions are taken over.
	if s.Phase == run.RolledBack && !run.AddsTo(s.opts.Choices, run.Choices{}) {
		s.opts.Choices = s.Plan.Choices
	}
	result, err := s.survey(ctx)
	if err != nil {
		return nil, err
	}
	if len(result.Blockers) > 0 {
		return nil, &run.BlockedError{Blockers: result.Blockers}
	}
	return result.Plan, nil
}

func describeSource(plan *model.Plan, tables []*catalog.Table) script.Source {
	var source script.Source
	for _, planned := range plan.Tables {
		i := slices.IndexFunc(tables, func(t *catalog.Table) bool { return t.Name == planned.Name })
		switch {
		case i < 0:
			source.Dropped = append(source.Dropped, planned.Name)
		case isRetired(planned, tables[i]):
			source.Retired = append(source.Retired, planned.Name)
		}
	}
	for _, t := range tables {
		if isRetiredSinceEarlier(plan, t) {
			source.RetiredEarlier = append(source.RetiredEarlier, t.Name)
		}
		if columns := stayingColumns(plan, t); len(columns) > 0 && !t.Partition {
			source.Staying = append(source.Staying, script.TableColumns{Schema: t.Schema, Table: t.Rel, Columns: columns})
		}
	}
	return source
}

// isRetired reports whether a table has its bigint key, and has lost the old one.
func isRetired(planned *model.Table, t *catalog.Table) bool {
	key := planned.Key()
	isOldKey := func(c *catalog.Column) bool {
		return c.Name == model.LegacyColumn || c.Name == key.Name && c.Base != "bigint"
	}
	return key != nil && !slices.ContainsFunc(t.Columns, isOldKey)
}

// isRetiredSinceEarlier reports whether an earlier migration left the table a legacy_uuid, which it has lost.
func isRetiredSinceEarlier(plan *model.Plan, t *catalog.Table) bool {
	if planned := plan.Table(t.Name); planned != nil && planned.Key() != nil {
		return false // Its legacy_uuid is this migration's.
	}
	hadLegacy := func(m model.Migrated) bool { return m.Name == t.Name && m.Key != "" }
	isLegacy := func(c *catalog.Column) bool { return c.Name == model.LegacyColumn }
	return slices.ContainsFunc(plan.Earlier, hadLegacy) && !slices.ContainsFunc(t.Columns, isLegacy)
}

// stayingColumns returns the columns that could hold UUIDs, and whose values or user have shown that they stay.
func stayingColumns(plan *model.Plan, t *catalog.Table) []string {
	var names []string
	for _, c := range t.Columns {
		isSettled := slices.Contains(plan.Settled, t.Dot(c.Name))
		if model.KindOf(c.Base) != 0 && isSettled && c.Name != model.LegacyColumn {
			names = append(names, c.Name)
		}
	}
	return names
}
