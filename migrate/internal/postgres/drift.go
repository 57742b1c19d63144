package postgres

import (
	"cmp"
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/catalog"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/survey"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/trigger"
	"github.com/snowkey-go/snowkey/migrate/internal/run"
)

// fitPlanToSchema fits the plan, in memory, to what the user has dropped or regranted meanwhile,
// to their functions, and to the SQL that they now supply.
func (s *session) fitPlanToSchema(ctx context.Context) error {
	choices := &s.Plan.Choices
	choices.CutoverSQL = cmp.Or(s.opts.Choices.CutoverSQL, choices.CutoverSQL)
	choices.RollbackSQL = cmp.Or(s.opts.Choices.RollbackSQL, choices.RollbackSQL)
	return s.inspect(ctx, func(tx pgx.Tx) error {
		var dropped []model.Name
		for _, t := range s.Plan.Tables {
			exists, err := s.tableExists(ctx, tx, t)
			if err != nil {
				return err
			}
			if !exists {
				dropped = append(dropped, t.Name)
			}
		}
		now, err := s.snap(ctx, tx)
		if err != nil {
			return err
		}
		now.Prune(s.Plan, dropped)
		midSwap := s.Phase == run.CuttingOver || s.Phase == run.RollingBack
		now.Refresh(s.Plan, midSwap)
		if !midSwap {
			now.OrderForeignKeys(s.Plan)
		}
		s.Plan.Functions, err = survey.FunctionsToAlter(ctx, tx, s.Plan)
		return err
	})
}

// snap reads all that depends on the keys. Halfway through a swap, some of that depends on their twins.
func (s *session) snap(ctx context.Context, tx pgx.Tx) (*survey.Snapshot, error) {
	columns := catalog.MigratingColumns(s.Plan.Tables)
	if s.anyHas(model.UUID) && s.anyHas(model.Bigint) {
		for _, t := range s.Plan.Tables {
			for _, c := range t.Columns {
				columns = append(columns, catalog.ColumnName{Table: t.Name, Column: c.Twin(s.shapeOfTable(t))})
			}
		}
	}
	return survey.Snap(ctx, tx, s.Plan, columns, s.ourViews())
}

// tableExists reports whether a table is still the one that was planned, and fails if that has been
// renamed. One that should have twins and has none was dropped and made again.
func (s *session) tableExists(ctx context.Context, tx pgx.Tx, t *model.Table) (exists bool, err error) {
	var twins []string
	for _, c := range t.Columns {
		twins = append(twins, c.Twin(s.shapeOfTable(t)))
	}
	var newName *string
	err = tx.QueryRow(ctx, `SELECT
			EXISTS (SELECT FROM pg_attribute WHERE attrelid = t AND (attname = ANY ($2::name[]) OR NOT $3)),
			(SELECT min(tgrelid::regclass::text) FROM pg_trigger
				WHERE tgfoid = to_regprocedure($4) AND tgparentid = 0 AND tgrelid IS DISTINCT FROM t)
		FROM to_regclass($1) t`, t.SQL(), twins, s.hasTwins(t), trigger.SyncName(t, false)).Scan(&exists, &newName)
	if err != nil {
		return false, fmt.Errorf("look for %s: %w", t.Name, err)
	}
	if newName != nil {
		return false, fmt.Errorf("%w: %s is now %s; give it its old name until the migration is over",
			run.ErrSchemaChanged, t.Name, *newName)
	}
	return exists, nil
}
