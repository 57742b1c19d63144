package migrate

import (
	"context"

	"github.com/snowkey-go/snowkey/migrate/internal/model"
	"github.com/snowkey-go/snowkey/migrate/internal/script"
)

// Finalize verifies every row, and then drops the views, the triggers and the UUID references. Each
// old key stays as legacy_uuid, and the map stays. It is the one step that cannot be undone.
func (m *Migrator) Finalize(ctx context.Context) error {
	return m.change(ctx, func(s *session) error { return s.finalize(ctx) })
}

func (s *session) finalize(ctx context.Context) error {
	if s.phase == Finalized {
		return nil
	}
	if s.phase != CutOver && s.phase != Finalizing {
		return s.wrongPhase("finalize")
	}
	if err := s.catchUpWithSchema(ctx); err != nil {
		return err
	}
	if s.phase == CutOver && !s.opts.Force {
		if err := s.checkBeforeLeaving(ctx, model.UUID); err != nil {
			return err
		}
	}
	if err := s.checkNothingElseGoes(ctx, model.UUID); err != nil {
		return err
	}
	if err := s.setPhase(ctx, Finalizing); err != nil {
		return err
	}
	return s.runSteps(ctx, script.Finalize(s.plan), Finalized)
}
