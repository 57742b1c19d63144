package postgres

import (
	"context"
	"slices"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/conn"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/script"
	"github.com/snowkey-go/snowkey/migrate/internal/run"
)

// Prepare stores a plan, and publishes the UUID views.
func (m *Migrator) Prepare(ctx context.Context) error { return m.change(ctx, (*session).prepare) }

func (s *session) prepare(ctx context.Context) error { return s.begin(ctx, run.Prepared) }

// begin makes the plan if it is still open, and stores it in the same commit as the UUID views.
func (s *session) begin(ctx context.Context, phase run.Phase) error {
	if s.Phase == run.RollingBack {
		return s.wrongPhase("a new attempt")
	}
	if !s.needsSurvey() {
		if err := s.checkSameChoices(); err != nil {
			return err
		}
		return s.completeStandIns(ctx)
	}
	s.announce(1, 1, "plan")
	result, err := s.survey(ctx)
	if err != nil {
		return err
	}
	if len(result.Blockers) > 0 {
		return &run.BlockedError{Blockers: result.Blockers}
	}
	step, err := script.Prepare(result.Plan, s.preparedPlan())
	if err != nil {
		return err
	}
	if step, err = s.withStandIns(ctx, result.Plan, step); err != nil {
		return err
	}
	bookkeeping, err := s.BeginSQL(result.Plan, phase)
	if err != nil {
		return err
	}
	// The state comes first, so that the step hands it to the tables' owner too.
	step.SQL = slices.Concat(bookkeeping, step.SQL)
	if err := s.runLocked(ctx, step, conn.Locked{}); err != nil {
		return s.stepError(step, err)
	}
	return s.loadState(ctx)
}

// preparedPlan returns the plan whose views are published and that is still open to change, or nil.
func (s *session) preparedPlan() *model.Plan {
	if s.Phase != run.Prepared {
		return nil
	}
	return s.Plan
}
