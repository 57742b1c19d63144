package migrate

import (
	"context"
	"fmt"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/snowkey-go/snowkey/migrate/internal/model"
	"github.com/snowkey-go/snowkey/migrate/internal/script"
	"github.com/snowkey-go/snowkey/migrate/internal/survey"
)

// Cutover verifies every row, and then puts the bigint columns under the original names in one
// short transaction. From then on an old application works only through the <schema>_uuid views.
// Materialised views are refreshed and foreign keys validated once the locks are free.
func (m *Migrator) Cutover(ctx context.Context) error {
	return m.change(ctx, func(s *session) error { return s.cutover(ctx) })
}

func (s *session) cutover(ctx context.Context) error {
	switch s.phase {
	case CutOver, Finalizing, Finalized:
		return nil
	case Started, CuttingOver:
	default:
		return s.wrongPhase("cutover")
	}
	if err := s.catchUpWithSchema(ctx); err != nil {
		return err
	}
	if s.phase == Started {
		if err := s.checkBeforeLeaving(ctx, model.UUID); err != nil {
			return err
		}
	}
	return s.runSteps(ctx, script.Cutover(s.plan), CutOver)
}

// swap exchanges the columns, in either direction.
func (s *session) swap(ctx context.Context, step script.Step) error {
	phase := CuttingOver
	if step.Name == script.StepUnswap {
		phase = RollingBack
	}
	return s.underLocks(ctx, step, func(tx pgx.Tx) ([]string, error) {
		now, err := survey.Snap(ctx, tx, s.plan, s.ourViews())
		if err != nil {
			return nil, err
		}
		// A cutover that was killed just after its commit has left nothing to compare with.
		known := phase == CuttingOver || s.done(script.StepRecord)
		if changes := now.Changes(s.plan.Fingerprint, phase == RollingBack && s.opts.Force); known && len(changes) > 0 {
			advice := "drop what is new and run the command again; undo the other changes too, or pass --force to get the original definitions"
			if phase == CuttingOver {
				advice = "undo those changes; or roll back and start again, which keeps every row and every ID"
			}
			return nil, fmt.Errorf("%w, and the swap would lose that: %s; %s", ErrSchemaChanged, strings.Join(changes, "; "), advice)
		}
		now.Refresh(s.plan, true)
		return script.SwapTo(s.plan, s.shape().Other()).SQL, s.storePlan(ctx)
	}, finishSQL(step.Name), phaseSQL(phase))
}

func (s *session) storePlan(ctx context.Context) error {
	_, err := s.conn.Exec(ctx, "UPDATE snowkey.migration SET plan = $1", s.plan)
	return err
}

// record stores the fingerprint of the swapped schema, for a rollback to compare with.
func (s *session) record(ctx context.Context, step script.Step) error {
	return s.inCatalog(ctx, true, func(tx pgx.Tx) error {
		now, err := survey.Snap(ctx, tx, s.plan, s.ourViews())
		if err != nil {
			return err
		}
		s.plan.Fingerprint = now.Fingerprint
		if err := s.storePlan(ctx); err != nil {
			return err
		}
		return s.exec(ctx, finishSQL(step.Name))
	})
}
