package postgres

import (
	"context"
	"fmt"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/script"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/state"
	"github.com/snowkey-go/snowkey/migrate/internal/run"
)

// Rollback gives back the original schema, with every row.
func (m *Migrator) Rollback(ctx context.Context) error {
	return m.change(ctx, (*session).rollback, (*session).warnOfLeftovers)
}

// Purge does Rollback, and then drops the map and all else that the migration kept.
func (m *Migrator) Purge(ctx context.Context) error {
	return m.change(ctx, (*session).purge, (*session).warnOfLeftovers)
}

func (s *session) rollback(ctx context.Context) error {
	switch s.Phase {
	case run.NotStarted, run.RolledBack:
		return nil
	case run.Finalizing, run.Finalized:
		return s.wrongPhase("rollback")
	default:
	}
	if err := s.takeOver(ctx); err != nil {
		return err
	}
	if err := s.checkNothingElseGoes(ctx, model.Bigint); err != nil {
		return err
	}
	if err := s.checkBeforeRollback(ctx); err != nil {
		return err
	}
	// A swap back records the phase as it commits.
	if !s.anyHas(model.Bigint) {
		if err := s.setPhase(ctx, run.RollingBack); err != nil {
			return err
		}
	}
	if err := s.runSwap(ctx, model.UUID); err != nil {
		return err
	}
	return s.setPhase(ctx, run.RolledBack)
}

func (s *session) checkBeforeRollback(ctx context.Context) error {
	switch {
	case s.opts.Force:
		return nil
	case s.anyHas(model.Bigint):
		return s.checkBeforeLeaving(ctx, model.Bigint)
	case s.Phase == run.Started:
		// The UUID columns have led all along, so faults in their twins are no reason to stay.
		return s.checkLatecomers(ctx, model.Bigint)
	default:
		return nil
	}
}

func (s *session) purge(ctx context.Context) error {
	if s.EverFinalized {
		return fmt.Errorf("%w: the map cannot be purged, because a finalized migration's tables rely on it",
			run.ErrWrongPhase)
	}
	if s.Plan == nil {
		return nil
	}
	if err := s.rollback(ctx); err != nil {
		return err
	}
	installed, err := s.isInstalled(ctx)
	if err != nil {
		return err
	}
	sql := append(script.Purge(installed), state.DropSQL)
	if s.MadeSchema {
		drop, err := script.DropSchema("snowkey")
		if err != nil {
			return err
		}
		sql = append(sql, drop)
	}
	if err := s.conn.RunWaiting(ctx, sql...); err != nil {
		return s.stepError(script.Step{Title: "purge the map"}, err)
	}
	return nil
}
