package postgres

import (
	"context"
	_ "embed"
	"fmt"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/catalog"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/script"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/survey"
	"github.com/snowkey-go/snowkey/migrate/internal/run"
)

//go:embed leaving.sql
var builtOnSQL string

// checkBeforeLeaving makes sure that no row or reference is lost if a shape goes.
func (s *session) checkBeforeLeaving(ctx context.Context, leaving model.Shape) error {
	if err := s.checkLatecomers(ctx, leaving); err != nil {
		return err
	}
	if !s.verified {
		s.announce(1, 1, "verify")
	}
	return s.verifyOnce(ctx)
}

// checkLatecomers refuses to take a shape away while something new relies on it.
func (s *session) checkLatecomers(ctx context.Context, leaving model.Shape) error {
	isCutover := s.Phase == run.Started && leaving == model.UUID
	return s.inspect(ctx, func(tx pgx.Tx) error {
		found, err := survey.Latecomers(ctx, tx, s.Plan, leaving, isCutover, s.opts.Choices)
		if err == nil && len(found) > 0 {
			return fmt.Errorf("%w:%s", run.ErrSchemaChanged, run.List(found))
		}
		return err
	})
}

// checkNothingElseGoes refuses to drop the views, and the twins if they are of the leaving shape,
// while something of the user's depends on them. PostgreSQL would drop an index unasked.
func (s *session) checkNothingElseGoes(ctx context.Context, leaving model.Shape) error {
	tables, columns, replaced, indexes := []string{}, []string{}, []string{}, []string{}
	// Until the swap is over, the plan's own objects depend on the columns. A later step looks again.
	swapped := !s.anyHas(leaving)
	for _, t := range s.Plan.Tables {
		if !swapped || s.Done(script.TableStep(script.StepFinalize, t)) {
			continue
		}
		for _, x := range t.Indexes {
			if leaving == model.UUID && t.Partitioned {
				replaced = append(replaced, x.Name)
			} else if leaving == model.UUID && x.KeepsName() {
				replaced = append(replaced, x.Name)
				indexes = append(indexes, t.Sibling(x.Name).SQL())
			}
		}
		for _, c := range t.Columns {
			if leaving == model.Bigint || !c.Legacy {
				tables = append(tables, t.SQL())
				columns = append(columns, c.Twin(leaving.Other()))
			}
		}
	}
	var built []string
	err := s.conn.QueryRow(ctx, builtOnSQL, pgx.StrictNamedArgs{
		"tables": tables, "columns": columns, "views": model.QuoteAll(s.ourViews()), "indexes": indexes,
		"replaced": replaced, "ours": model.OursPattern, "guard": model.BackfillSetting,
	}).Scan(&built)
	if err != nil {
		return fmt.Errorf("look for what depends on the migration's columns and views: %w", err)
	}
	onPartitions, err := s.builtOnPartitions(ctx, leaving)
	if err != nil {
		return err
	}
	if built = append(built, onPartitions...); len(built) > 0 {
		return fmt.Errorf("%w: these depend on columns or views that would be dropped: %s; "+
			"drop them or base them on the columns that stay, and run the command again",
			run.ErrSchemaChanged, strings.Join(built, "; "))
	}
	return nil
}

// builtOnPartitions describes what single partitions and detached tables have of their own on the twins of
// the leaving shape.
func (s *session) builtOnPartitions(ctx context.Context, leaving model.Shape) (built []string, err error) {
	tables := model.Filter(s.familiesWithTwins(), func(t *model.Table) bool { return s.shapeOfTable(t) != leaving })
	if len(tables) == 0 {
		return nil, nil
	}
	err = s.inspect(ctx, func(tx pgx.Tx) error {
		built = nil
		if err := s.readFamiliesIn(ctx, tx, tables); err != nil {
			return err
		}
		for _, t := range tables {
			found, err := catalog.FamilyDependents(ctx, tx, t, leaving)
			if err != nil {
				return err
			}
			built = append(built, found...)
		}
		return nil
	})
	return built, err
}

// checkPartitionIndexes refuses to finalize while a partition has an index that would not be carried over.
func (s *session) checkPartitionIndexes(ctx context.Context) error {
	tables := s.familiesWithTwins()
	if err := s.readFamilies(ctx, tables); err != nil {
		return err
	}
	for _, t := range tables {
		if odd := t.OddIndexes(t.Family); len(odd) > 0 {
			return fmt.Errorf("%w:%s", run.ErrSchemaChanged, run.List(odd))
		}
	}
	return nil
}
