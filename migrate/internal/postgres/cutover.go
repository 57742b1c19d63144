package postgres

import (
	"context"

	"github.com/jackc/pgx/v5"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/piece"
	"github.com/snowkey-go/snowkey/migrate/internal/run"
)

// Cutover puts the bigint columns under the original names.
func (m *Migrator) Cutover(ctx context.Context) error {
	return m.change(ctx, (*session).cutover, (*session).completeStandIns)
}

func (s *session) cutover(ctx context.Context) error {
	switch s.Phase {
	case run.CutOver, run.Finalizing, run.Finalized:
		return nil
	case run.Started, run.CuttingOver:
	default:
		return s.wrongPhase("cutover")
	}
	if err := s.takeOver(ctx); err != nil {
		return err
	}
	if s.Phase == run.Started {
		if err := s.checkBeforeLeaving(ctx, model.UUID); err != nil {
			return err
		}
	}
	if err := s.runSwap(ctx, model.Bigint); err != nil {
		return err
	}
	return s.setPhase(ctx, run.CutOver)
}

// recordFingerprint stores the fingerprint of the swapped schema, for a rollback to compare with.
func (s *session) recordFingerprint(ctx context.Context) error {
	err := s.inspect(ctx, func(tx pgx.Tx) error {
		now, err := s.snap(ctx, tx)
		if err != nil {
			return err
		}
		s.Plan.Fingerprint = now.Fingerprint
		touched, err := piece.Touched(ctx, tx, s.Plan)
		for _, part := range touched {
			// No definition has this hash, so a rollback will not silently undo the user's change.
			s.Plan.Fingerprint[part] = "changed"
		}
		return err
	})
	if err != nil {
		return err
	}
	s.Plan.Stamps = nil
	return s.storePlan(ctx)
}
