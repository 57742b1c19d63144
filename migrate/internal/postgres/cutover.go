package postgres

import (
	"context"
	"fmt"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/script"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/state"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/survey"
)

// Cutover puts the bigint columns under the original names.
func (m *Migrator) Cutover(ctx context.Context) error { return m.change(ctx, (*session).cutover) }

func (s *session) cutover(ctx context.Context) error {
	switch s.Phase {
	case state.CutOver, state.Finalizing, state.Finalized:
		return nil
	case state.Started, state.CuttingOver:
	default:
		return s.wrongPhase("cutover")
	}
	if err := s.fitPlanToSchema(ctx); err != nil {
		return err
	}
	if s.Phase == state.Started {
		if err := s.checkBeforeLeaving(ctx, model.UUID); err != nil {
			return err
		}
	}
	steps, err := script.Cutover(s.Plan)
	if err != nil {
		return err
	}
	if err := s.runSteps(ctx, steps); err != nil {
		return err
	}
	return s.setPhase(ctx, state.CutOver)
}

// swap exchanges the columns, in either direction.
func (s *session) swap(ctx context.Context, step script.Step) error {
	phase := state.CuttingOver
	if step.Name == script.StepUnswap {
		phase = state.RollingBack
	}
	work := locked(step, state.FinishSQL(step.Name), state.PhaseSQL(phase))
	work.Check = func(tx pgx.Tx) error {
		now, err := survey.Snap(ctx, tx, s.Plan, s.ourViews())
		if err != nil {
			return err
		}
		// A cutover that was killed just after its commit has left nothing to compare with.
		known := phase == state.CuttingOver || s.Done(script.StepRecord)
		changes := now.Changes(s.Plan.Fingerprint, phase == state.RollingBack && s.opts.Force)
		if known && len(changes) > 0 {
			advice := "drop what is new and run the command again; undo the other changes too, or pass --force to get the original definitions"
			if phase == state.CuttingOver {
				advice = "undo those changes; or roll back and start again, which keeps every row and every ID"
			}
			return fmt.Errorf("%w, and the swap would lose that: %s; %s", ErrSchemaChanged, strings.Join(changes, "; "), advice)
		}
		return s.storePlan(ctx)
	}
	return s.conn.RunLocked(ctx, work)
}

// recordFingerprint stores the fingerprint of the swapped schema, for a rollback to compare with.
func (s *session) recordFingerprint(ctx context.Context) error {
	err := s.conn.Inspect(ctx, func(tx pgx.Tx) error {
		now, err := survey.Snap(ctx, tx, s.Plan, s.ourViews())
		if err == nil {
			s.Plan.Fingerprint = now.Fingerprint
		}
		return err
	})
	if err != nil {
		return err
	}
	return s.storePlan(ctx)
}
