package postgres

import (
	"context"
	"errors"
	"fmt"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/conn"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/script"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/state"
)

// buildIndex makes an index without blocking writers, replacing one that an interrupted build left.
func (s *session) buildIndex(ctx context.Context, step script.Step, report func(fraction float64)) error {
	return s.giveWay(ctx, func() error { return s.buildIndexOnce(ctx, step, report) })
}

func (s *session) buildIndexOnce(ctx context.Context, step script.Step, report func(fraction float64)) error {
	var valid bool
	err := s.conn.QueryRow(ctx, "SELECT EXISTS (SELECT FROM pg_index WHERE indexrelid = to_regclass($1) AND indisvalid)",
		step.Index.SQL()).Scan(&valid)
	if err != nil || valid {
		return err
	}
	if err := s.dropIndex(ctx, step.Index); err != nil {
		return err
	}
	err = s.conn.RunGauged(ctx, conn.Gauge{SQL: builtSQL, Report: report}, step.SQL...)
	if _, refused := errors.AsType[*pgconn.PgError](err); refused && !s.conn.IsClosed() {
		// A half-built index is kept up, so what the server refused in an old row it would refuse in a new one.
		return errors.Join(err, s.dropIndex(ctx, step.Index))
	}
	return err
}

// dropStricterIndexes follows a failed start, which must not leave the application's writes refused.
func (s *session) dropStricterIndexes(ctx context.Context, steps []script.Step) error {
	stricter := model.Filter(steps, func(step script.Step) bool {
		return step.Stricter && s.Done(script.TableStep(script.StepValidate, step.Table)) &&
			!s.Done(script.TableStep(script.StepTighten, step.Table))
	})
	interrupted := s.conn.IsClosed() || ctx.Err() != nil
	if len(stricter) == 0 || interrupted {
		return nil
	}
	for _, step := range stricter {
		if err := s.conn.Run(ctx, state.ReopenSQL(step.Name)); err != nil {
			return err
		}
		if err := s.dropIndex(ctx, step.Index); err != nil {
			return fmt.Errorf("drop %s, which cannot be deferred until start is run again: %w", step.Index, err)
		}
	}
	return nil
}

func (s *session) dropIndex(ctx context.Context, index model.Name) error {
	return s.conn.RunWaiting(ctx, "DROP INDEX CONCURRENTLY IF EXISTS "+index.SQL())
}

// builtSQL gives the share of a concurrent build that is done. Its three passes, which read the
// table, write the index and read the table again, count as a third each.
const builtSQL = `SELECT (CASE
	WHEN phase = 'building index: loading tuples in tree'
		THEN 1 + tuples_done::float8 / greatest(tuples_total, tuples_done, 1)
	WHEN phase = 'building index: sorting live tuples' THEN 1
	WHEN phase LIKE 'building index%' THEN blocks_done::float8 / greatest(blocks_total, blocks_done, 1)
	WHEN phase = 'index validation: scanning table'
		THEN 2 + blocks_done::float8 / greatest(blocks_total, blocks_done, 1)
	WHEN phase LIKE '%validation%' THEN 2
	WHEN phase = 'waiting for old snapshots' THEN 3
	ELSE 0 END) / 3 FROM pg_stat_progress_create_index WHERE pid = $1`
