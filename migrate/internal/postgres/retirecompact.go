package postgres

import (
	"context"
	"errors"
	"slices"

	"github.com/jackc/pgerrcode"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/catalog"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/conn"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/state"
	"github.com/snowkey-go/snowkey/migrate/internal/run"
)

// These name the stored steps, which let an interrupted retire carry on.
func rewriteStep(table model.Name) string { return "rewrite " + table.SQL() }
func rebuildStep(index model.Name) string { return "rebuild " + index.SQL() }

// stepMapHasGaps is stored from the time that some pairs are deleted until the map is rewritten, and
// stepMapRebuilt once its indexes have been rebuilt since.
const (
	stepMapHasGaps = "map has gaps"
	stepMapRebuilt = "map rebuilt"
)

// reopenMapCompaction returns the statements that go with a deletion from the map.
func reopenMapCompaction() []string {
	return []string{state.FinishSQL(stepMapHasGaps), state.ReopenSQL(stepMapRebuilt)}
}

// compactTasks returns the tasks that rewrite the tables or, failing that, rebuild their swollen indexes.
func (s *session) compactTasks(tables []*catalog.MigratedTable, opts run.RetireOptions) []task {
	var tasks []task
	for _, t := range tables {
		for _, m := range t.Members {
			switch {
			case !m.HasRows || s.Done(rewriteStep(m.Name)):
			case opts.Rewrite:
				tasks = append(tasks, s.rewriteTask(m.Name, state.FinishSQL(rewriteStep(m.Name))))
			default:
				tasks = append(tasks, s.rebuildTasks(t, m)...)
			}
		}
	}
	return append(tasks, s.compactMapTasks(opts)...)
}

// compactMapTasks has work only if some pairs are deleted and others stay.
func (s *session) compactMapTasks(opts run.RetireOptions) []task {
	deletes := opts.Forget && s.forgetsSome()
	switch {
	case !deletes && !s.Done(stepMapHasGaps):
		return nil
	case opts.Rewrite:
		return []task{s.rewriteTask(theMap, state.ReopenSQL(stepMapHasGaps))}
	case !deletes && s.Done(stepMapRebuilt):
		return nil
	}
	return []task{{"rebuild the map's indexes", func(ctx context.Context) error {
		if err := s.rebuild(ctx, theMap, "TABLE CONCURRENTLY "+theMap.SQL()); err != nil {
			return err
		}
		if err := s.vacuum(ctx, theMap); err != nil {
			return err
		}
		return s.conn.Run(ctx, state.FinishSQL(stepMapRebuilt))
	}}}
}

func (s *session) rebuildTasks(t *catalog.MigratedTable, m catalog.MigratedMember) []task {
	var tasks []task
	for _, name := range m.Indexes {
		index := m.Sibling(name)
		if s.Done(rebuildStep(index)) || s.builtAfterBackfill(m.Name, name) {
			continue
		}
		tasks = append(tasks, task{"rebuild " + index.String(), func(ctx context.Context) error {
			rebuild := func() error { return s.rebuild(ctx, m.Name, "INDEX CONCURRENTLY "+index.SQL()) }
			if err := unlessDropped(s.giveWayFor(ctx, t, rebuild)); err != nil {
				return err
			}
			return s.conn.Run(ctx, state.FinishSQL(rebuildStep(index)))
		}})
	}
	return tasks
}

// builtAfterBackfill reports whether the last migration made an index, which then has not swollen.
func (s *session) builtAfterBackfill(table model.Name, index string) bool {
	t := s.Plan.Table(table)
	return t != nil && slices.ContainsFunc(t.Indexes, func(x *model.Index) bool { return x.Name == index })
}

// rebuild runs a REINDEX that blocks no writer. Writers would have to keep up what a failed one leaves.
func (s *session) rebuild(ctx context.Context, table model.Name, what string) error {
	if err := s.dropHalfRebuilt(ctx, table); err != nil {
		return err
	}
	err := s.conn.RunGauged(ctx, conn.Gauge{SQL: builtSQL, Report: s.reportFraction}, "REINDEX "+what)
	if _, refused := errors.AsType[*pgconn.PgError](err); refused && !s.conn.IsClosed() {
		return errors.Join(err, s.dropHalfRebuilt(ctx, table))
	}
	return err
}

func (s *session) dropHalfRebuilt(ctx context.Context, table model.Name) error {
	var indexes []string
	err := s.conn.Inspect(ctx, func(tx pgx.Tx) (err error) {
		indexes, err = catalog.HalfRebuiltIndexes(ctx, tx, table)
		return err
	})
	if err != nil {
		return err
	}
	for _, index := range indexes {
		if err := s.conn.RunWaiting(ctx, "DROP INDEX CONCURRENTLY IF EXISTS "+index); err != nil {
			return err
		}
	}
	return nil
}

// rewriteTask returns the task that rewrites a table, and then runs the statement that records it.
func (s *session) rewriteTask(table model.Name, record string) task {
	return task{"rewrite " + table.String(), func(ctx context.Context) error {
		if err := unlessDropped(s.rewrite(ctx, table)); err != nil {
			return err
		}
		return s.conn.Run(ctx, record)
	}}
}

func (s *session) rewrite(ctx context.Context, table model.Name) error {
	if err := s.dropHalfRebuilt(ctx, table); err != nil {
		return err
	}
	locked, err := s.conn.VacuumFull(ctx, table)
	if err != nil {
		return err
	}
	s.reportLocked(locked)
	return s.vacuum(ctx, table)
}

// vacuum lets queries be answered from an index alone again.
func (s *session) vacuum(ctx context.Context, table model.Name) error {
	return s.conn.RunWaiting(ctx, "VACUUM (ANALYZE, TRUNCATE false, PARALLEL 0) "+table.SQL())
}

// unlessDropped passes over a partition or an index that has gone since the tasks were listed.
func unlessDropped(err error) error {
	if conn.HasCode(err, pgerrcode.UndefinedTable) {
		return nil
	}
	return err
}
