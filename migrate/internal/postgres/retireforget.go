package postgres

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/catalog"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/conn"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/expr"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/sqltext"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/state"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/survey"
	"github.com/snowkey-go/snowkey/migrate/internal/run"
)

var theMap = model.Name{Schema: "snowkey", Rel: "map"}

// forgottenWarning is for a migration that follows a retire with Forget.
var forgottenWarning = run.Finding{
	Code:   "after_forget",
	Object: "snowkey.map",
	Problem: "has forgotten which IDs are taken, so these rows get IDs above all that earlier old rows got. " +
		"They keep their order, but the time in an ID can be later than its row's creation",
	Fix: "Read a row's age from its creation-time column, and not from its ID.",
}

// forgottenReferenceWarning is for a column that is given with --ref after a retire with Forget.
func forgottenReferenceWarning(column string) run.Finding {
	return run.Finding{
		Code:    "ref_after_forget",
		Object:  column,
		Problem: "may hold UUIDs that the map has forgotten; each would get a new ID, which is not that of its row",
		Fix:     "Keep the column, or first put its pairs back into snowkey.map (uuid, id) from a copy.",
	}
}

// forgetTasks returns the tasks that drop pairs from the map: all, or those of the chosen tables.
func (s *session) forgetTasks(ctx context.Context, tables []*catalog.MigratedTable) ([]task, error) {
	if kept := s.Plan.Choices.Keep; len(kept) > 0 {
		s.warn("a forgotten UUID in a kept column leads to no row; these were kept: " + strings.Join(kept, ", "))
	}
	if !s.forgetsSome() {
		return []task{{"forget every pair", s.forgetAll}}, nil
	}
	chosen, others, err := s.chooseToForget(ctx, tables)
	if err != nil {
		return nil, err
	}
	var tasks []task
	for _, t := range chosen {
		tasks = append(tasks, task{
			title: "forget the pairs of " + t.String(),
			run:   func(ctx context.Context) error { return s.forgetTable(ctx, t, others) },
		})
	}
	return tasks, nil
}

// forgetsSome reports whether --tables or --skip narrows what is forgotten.
func (s *session) forgetsSome() bool { return len(s.opts.Choices.Tables)+len(s.opts.Choices.Skip) > 0 }

// chooseToForget divides the tables that have a migrated key by --tables and --skip.
func (s *session) chooseToForget(
	ctx context.Context, tables []*catalog.MigratedTable,
) (chosen, others []*catalog.MigratedTable, err error) {
	var selection survey.Selection
	err = s.inspect(ctx, func(tx pgx.Tx) error {
		selection, err = survey.Select(ctx, tx, s.opts.Choices)
		return err
	})
	if err != nil {
		return nil, nil, err
	}
	keyed := model.Filter(tables, func(t *catalog.MigratedTable) bool { return t.Key != "" })
	for _, name := range selection.Named {
		if !slices.ContainsFunc(keyed, func(t *catalog.MigratedTable) bool { return t.Name == name }) {
			return nil, nil, fmt.Errorf("%s has no migrated key on record, and so no pairs of its own: "+
				"in --tables and --skip, name the tables that own the keys", name)
		}
	}
	for _, t := range keyed {
		listed := len(selection.Tables) == 0 || slices.Contains(selection.Tables, t.Name)
		if listed && !slices.Contains(selection.Skip, t.Name) {
			chosen = append(chosen, t)
		} else {
			others = append(others, t)
		}
	}
	return chosen, others, nil
}

// recordForgetting comes before any pair goes, so that no later migration gives its ID out again.
func (s *session) recordForgetting(ctx context.Context) error {
	bits := expr.Bits(s.Plan.Bits)
	return s.conn.RunWaiting(ctx, state.ForgetSQL(bits.HasNode("id", bits.SeedNode())))
}

// forgetAll keeps the table and its grants, because a bridge that has seen a map fails without it.
func (s *session) forgetAll(ctx context.Context) error {
	if err := s.recordForgetting(ctx); err != nil {
		return err
	}
	return s.conn.RunLocked(ctx, conn.Locked{Tables: []model.Name{theMap}, SQL: []string{"TRUNCATE snowkey.map"}})
}

// forgetTable drops the pairs of a table's rows, but for those whose key is also one of another table's.
func (s *session) forgetTable(ctx context.Context, t *catalog.MigratedTable, others []*catalog.MigratedTable) error {
	if err := s.recordForgetting(ctx); err != nil {
		return err
	}
	forget := "DELETE FROM snowkey.map m WHERE " + hasKeySQL(t)
	for _, other := range others {
		forget += " AND NOT " + hasKeySQL(other)
	}
	sql := append(reopenMapCompaction(), forget)
	return s.conn.GiveWay(ctx, func() error { return s.conn.RunWaiting(ctx, sql...) })
}

// hasKeySQL returns the test for a pair m whose ID is a key of the table.
func hasKeySQL(t *catalog.MigratedTable) string {
	return fmt.Sprintf("EXISTS (SELECT FROM %s t WHERE t.%s = m.id)", t.SQL(), sqltext.Ident(t.Key))
}
