package postgres

import (
	"context"
	"fmt"

	"github.com/jackc/pgerrcode"
	"github.com/jackc/pgx/v5"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/conn"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/script"
	"github.com/snowkey-go/snowkey/migrate/internal/run"
)

// Verify checks every row, and changes nothing. If it finds faults, it returns a *VerifyError as well.
func (m *Migrator) Verify(ctx context.Context) (result *run.Verification, err error) {
	err = m.read(ctx, func(s *session) error {
		result, err = s.verify(ctx)
		return err
	})
	if err == nil && len(result.Faults) > 0 {
		err = &run.VerifyError{Faults: result.Faults}
	}
	return result, err
}

func (s *session) verify(ctx context.Context) (*run.Verification, error) {
	if s.Phase != run.Started && s.Phase != run.CuttingOver && s.Phase != run.CutOver {
		return nil, s.wrongPhase("verify")
	}
	if err := s.fitPlanToSchema(ctx); err != nil {
		return nil, err
	}
	s.announce(1, 2, "count the rows")
	rows, err := s.countRows(ctx)
	if err != nil {
		return nil, err
	}
	s.announce(2, 2, "verify")
	faults, err := s.findFaults(ctx)
	if err != nil {
		return nil, err
	}
	return &run.Verification{Tables: len(s.Plan.Tables), Rows: rows, Faults: faults}, nil
}

func (s *session) countRows(ctx context.Context) (total int64, err error) {
	for _, t := range s.Plan.Tables {
		var rows int64
		count := func() error { return s.conn.QueryRow(ctx, "SELECT count(*) FROM "+t.SQL()).Scan(&rows) }
		if err := s.giveWay(ctx, count); err != nil {
			return 0, fmt.Errorf("count the rows of %s: %w", t.Name, err)
		}
		total += rows
	}
	return total, nil
}

// verifyOnce fails if there are faults. Once this session has found none, it reads only the late leaves.
func (s *session) verifyOnce(ctx context.Context) error {
	if s.verified {
		return s.admitLateLeaves(ctx, s.familiesWithTwins())
	}
	attached, err := s.attachments(ctx)
	if err != nil {
		return err
	}
	faults, err := s.findFaultsAfterFilling(ctx)
	if err != nil {
		return err
	}
	if len(faults) > 0 {
		return &run.VerifyError{Faults: faults}
	}
	s.verified, s.verifiedLeaves = true, attached
	return nil
}

func (s *session) findFaults(ctx context.Context) ([]run.Finding, error) {
	faults, err := s.findFaultsInDetached(ctx)
	if err != nil {
		return nil, err
	}
	for _, t := range s.Plan.Tables {
		missing, err := s.findMissingObjects(ctx, t)
		if err != nil {
			return nil, fmt.Errorf("verify %s: %w", t.Name, err)
		}
		faults = append(faults, missing...)
	}
	checks, err := script.Checks(s.Plan, s.ShapeOf)
	if err != nil {
		return nil, err
	}
	var done, total int64
	for _, check := range checks {
		total += check.Rows
	}
	for _, check := range checks {
		found, err := s.runCheck(ctx, check)
		if err != nil {
			return nil, fmt.Errorf("verify %s: %w", check.Subject, err)
		}
		faults = append(faults, found...)
		done += check.Rows
		s.reportFraction(float64(done) / float64(max(total, 1)))
	}
	return faults, nil
}

// findMissingObjects checks that a table still has its triggers and its views.
func (s *session) findMissingObjects(ctx context.Context, t *model.Table) ([]run.Finding, error) {
	triggers := []string{model.FirstTrigger}
	if t.BeforeTriggers {
		triggers = append(triggers, model.LastTrigger)
	}
	var missing []string
	var hasViews bool
	err := s.conn.QueryRow(ctx, `SELECT
			ARRAY(SELECT name FROM unnest($2::text[]) name WHERE NOT EXISTS (
				SELECT FROM pg_trigger WHERE tgrelid = $1::text::regclass AND tgname = name AND tgenabled IN ('A', 'O'))
				OR EXISTS (SELECT FROM pg_trigger WHERE tgname = name AND tgenabled NOT IN ('A', 'O')
					AND pg_partition_root(tgrelid) = $1::text::regclass)),
			to_regclass($3) IS NOT NULL AND to_regclass($4) IS NOT NULL`,
		t.SQL(), triggers, t.In(model.UUID).SQL(), t.In(model.Bigint).SQL()).Scan(&missing, &hasViews)
	if err != nil {
		return nil, err
	}
	var faults []run.Finding
	for _, name := range missing {
		faults = append(faults, run.Finding{
			Code:    "sync_trigger_off",
			Object:  "trigger " + name + " on " + t.String(),
			Problem: "is off or gone, so writes reach only one shape",
			Fix: fmt.Sprintf("Run ALTER TABLE %s ENABLE ALWAYS TRIGGER %q. "+
				"If it is gone, roll back or finalize with --force.", t.SQL(), name),
		})
	}
	if s.Phase == run.Started && !hasViews {
		faults = append(faults, run.Finding{
			Code:    "views_lost",
			Object:  t.String(),
			Problem: "has lost its views, so one application sees the wrong keys",
			Fix:     "Roll back and start again.",
		})
	}
	return faults, nil
}

func (s *session) runCheck(ctx context.Context, check script.Check) (faults []run.Finding, err error) {
	err = s.giveWay(ctx, func() error {
		faults, err = s.queryFaults(ctx, check)
		return err
	})
	return faults, err
}

func (s *session) queryFaults(ctx context.Context, check script.Check) ([]run.Finding, error) {
	var faults []run.Finding
	var object int
	var count int64
	var example string
	rows, _ := s.conn.Query(ctx, check.SQL) // ForEachRow reports the error.
	_, err := pgx.ForEachRow(rows, []any{&object, &count, &example}, func() error {
		faults = append(faults, run.Finding{
			Code:    "rows_out_of_step",
			Object:  check.Objects[object],
			Problem: fmt.Sprintf("has %d rows that %s, such as %s", count, check.Problem, example),
			Fix: "They were written with triggers off, or have a text key in another letter case than its row. " +
				"Delete them, or set the column to another value and then to the right one, and run the command again.",
		})
		return nil
	})
	if conn.HasCode(err, pgerrcode.UndefinedColumn) {
		return nil, fmt.Errorf("%w: %w; rename the column back, or pass --force to finalize or rollback",
			run.ErrSchemaChanged, err)
	}
	return faults, err
}
