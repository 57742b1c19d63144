package postgres

import (
	"context"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/script"
	"github.com/snowkey-go/snowkey/migrate/internal/run"
)

// Finalize takes the UUID shape away.
func (m *Migrator) Finalize(ctx context.Context) error {
	return m.change(ctx, (*session).finalize, (*session).warnOfLeftovers)
}

func (s *session) finalize(ctx context.Context) error {
	switch s.Phase {
	case run.Finalized:
		return nil
	case run.CutOver, run.Finalizing:
	default:
		return s.wrongPhase("finalize")
	}
	if err := s.takeOver(ctx); err != nil {
		return err
	}
	if s.Phase == run.CutOver && !s.opts.Force {
		if err := s.checkBeforeLeaving(ctx, model.UUID); err != nil {
			return err
		}
	}
	if err := s.checkNothingElseGoes(ctx, model.UUID); err != nil {
		return err
	}
	if err := s.checkPartitionIndexes(ctx); err != nil {
		return err
	}
	if err := s.dropEarlyKeys(ctx, model.Bigint); err != nil {
		return err
	}
	steps, err := script.Finalize(s.Plan)
	if err != nil {
		return err
	}
	if err := s.setPhase(ctx, run.Finalizing); err != nil {
		return err
	}
	if err := s.runSteps(ctx, steps); err != nil {
		return err
	}
	return s.setPhase(ctx, run.Finalized)
}
