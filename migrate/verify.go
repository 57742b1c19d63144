package migrate

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"

	"github.com/snowkey-go/snowkey/migrate/internal/model"
	"github.com/snowkey-go/snowkey/migrate/internal/script"
)

// Verification is the result of checking every row and every reference.
type Verification struct {
	Tables int       `json:"tables"`
	Rows   int64     `json:"rows"`
	Faults []Finding `json:"faults"`
}

// Verify checks that every row has the ID of its UUID, that every reference leads to the same row
// in both shapes, and that the triggers are on. It changes nothing, and works from the end of Start
// until Finalize. If it finds faults, it returns the result together with a *VerifyError.
func (m *Migrator) Verify(ctx context.Context) (*Verification, error) {
	var v *Verification
	err := m.read(ctx, func(s *session) error {
		if s.phase != Started && s.phase != CuttingOver && s.phase != CutOver {
			return s.wrongPhase("verify")
		}
		if err := s.catchUpWithSchema(ctx); err != nil {
			return err
		}
		s.announce(1, 2, "count the rows")
		rows, err := s.countRows(ctx)
		if err != nil {
			return err
		}
		s.announce(2, 2, "verify")
		if v, err = s.verify(ctx); v != nil {
			v.Rows = rows
		}
		return err
	})
	return v, err
}

func (s *session) countRows(ctx context.Context) (total int64, err error) {
	for _, t := range s.plan.Tables {
		var rows int64
		if err := s.conn.QueryRow(ctx, "SELECT count(*) FROM "+t.SQL()).Scan(&rows); err != nil {
			return 0, fmt.Errorf("count the rows of %s: %w", t.Name, err)
		}
		total += rows
	}
	return total, nil
}

func (s *session) mustVerify(ctx context.Context) error {
	if s.verified {
		return nil
	}
	_, err := s.verify(ctx)
	s.verified = err == nil
	return err
}

// checkBeforeLeaving makes sure that nothing is lost if a shape goes.
func (s *session) checkBeforeLeaving(ctx context.Context, shape model.Shape) error {
	if err := s.checkLatecomers(ctx, shape); err != nil {
		return err
	}
	if !s.verified {
		s.announce(1, 1, "verify")
	}
	return s.mustVerify(ctx)
}

func (s *session) verify(ctx context.Context) (*Verification, error) {
	v := &Verification{Tables: len(s.plan.Tables), Faults: []Finding{}}
	var checks []script.Check
	for _, t := range s.plan.Tables {
		if err := s.verifyObjects(ctx, t, v); err != nil {
			return nil, fmt.Errorf("verify %s: %w", t.Name, err)
		}
		checks = append(checks, script.CheckReferences(s.plan, t, s.shape())...)
	}
	// The longest comes last, so that the others tell how long it will take.
	checks = append(checks, script.CheckKeys(s.plan, s.shape()))
	var done, total int64
	for _, check := range checks {
		total += check.Rows
	}
	for _, check := range checks {
		if err := s.runCheck(ctx, check, v); err != nil {
			return nil, fmt.Errorf("verify %s: %w", check.Subject, err)
		}
		done += check.Rows
		s.advance(float64(done) / float64(max(total, 1)))
	}
	if len(v.Faults) > 0 {
		return v, &VerifyError{v.Faults}
	}
	return v, nil
}

// verifyObjects checks that a table still has its triggers and its views.
func (s *session) verifyObjects(ctx context.Context, t *model.Table, v *Verification) error {
	triggers := []string{model.FirstTrigger}
	if t.BeforeTriggers {
		triggers = append(triggers, model.LastTrigger)
	}
	for _, name := range triggers {
		var on bool
		err := s.conn.QueryRow(ctx, "SELECT EXISTS (SELECT FROM pg_trigger WHERE tgrelid = $1::text::regclass AND tgname = $2 AND tgenabled IN ('A', 'O'))", t.SQL(), name).Scan(&on)
		if err != nil {
			return err
		}
		if !on {
			v.Faults = append(v.Faults, Finding{
				Object: "trigger " + name + " on " + t.String(), Problem: "is off or gone, so writes reach only one shape",
				Fix: fmt.Sprintf("Run ALTER TABLE %s ENABLE ALWAYS TRIGGER %q. If it is gone, roll back or finalize with --force.", t.SQL(), name),
			})
		}
	}
	if s.phase == Started {
		var shown bool
		err := s.conn.QueryRow(ctx, "SELECT to_regclass($1) IS NOT NULL AND to_regclass($2) IS NOT NULL", t.In(model.UUID).SQL(), t.In(model.Bigint).SQL()).Scan(&shown)
		if err != nil {
			return err
		}
		if !shown {
			v.Faults = append(v.Faults, Finding{Object: t.String(), Problem: "has lost its views, so one application sees the wrong keys", Fix: "Roll back and start again."})
		}
	}
	return nil
}

func (s *session) runCheck(ctx context.Context, check script.Check, v *Verification) error {
	var object int
	var count int64
	var example string
	rows, _ := s.conn.Query(ctx, check.SQL) // the rows carry the error
	_, err := pgx.ForEachRow(rows, []any{&object, &count, &example}, func() error {
		v.Faults = append(v.Faults, Finding{
			Object: check.Objects[object], Problem: fmt.Sprintf("has %d rows that %s, such as %s", count, check.Problem, example),
			Fix: "They were written with triggers off. Delete them, or set the column to another value and then to the right one, and run the command again.",
		})
		return nil
	})
	if hasCode(err, "42703") {
		return fmt.Errorf("%w: %w; rename the column back, or pass --force to finalize or rollback", ErrSchemaChanged, err)
	}
	return err
}
