package mysql

import (
	"context"

	"github.com/snowkey-go/snowkey/migrate/internal/mysql/survey"
	"github.com/snowkey-go/snowkey/migrate/internal/run"
)

// Cutover closes the originals to the old application's writes. The new one's are still mirrored into them.
func (m *Migrator) Cutover(ctx context.Context) error { return m.change(ctx, (*session).cutover) }

func (s *session) cutover(ctx context.Context) error {
	switch s.Phase {
	case run.CutOver, run.Finalizing, run.Finalized:
		return nil
	case run.Started:
	default:
		return s.wrongPhase("cutover")
	}
	if err := s.checkBeforeLeaving(ctx); err != nil {
		return err
	}
	return s.setPhase(ctx, run.CutOver)
}

// checkBeforeLeaving makes sure that the twins hold all that the originals do, and that nothing else needs those.
func (s *session) checkBeforeLeaving(ctx context.Context) error {
	s.announce(1, 1, "verify")
	if err := s.verifyOnce(ctx); err != nil {
		return err
	}
	faults, err := survey.Latecomers(ctx, s.conn, s.Plan, s.opts.Choices)
	if err == nil && len(faults) > 0 {
		return &run.VerifyError{Faults: faults}
	}
	return err
}
