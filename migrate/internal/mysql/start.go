package mysql

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/snowkey-go/snowkey/migrate/internal/mysql/catalog"
	"github.com/snowkey-go/snowkey/migrate/internal/mysql/conn"
	"github.com/snowkey-go/snowkey/migrate/internal/mysql/script"
	"github.com/snowkey-go/snowkey/migrate/internal/mysql/state"
	"github.com/snowkey-go/snowkey/migrate/internal/mysql/survey"
	"github.com/snowkey-go/snowkey/migrate/internal/run"
)

// Prepare only stores the decisions, since the old application needs nothing.
func (m *Migrator) Prepare(ctx context.Context) error {
	return m.change(ctx, func(s *session, ctx context.Context) error { return s.begin(ctx, run.Prepared) })
}

// Start builds the twins, and opens them to the new application.
func (m *Migrator) Start(ctx context.Context) error { return m.change(ctx, (*session).start) }

// Run does Start, Cutover and Finalize.
func (m *Migrator) Run(ctx context.Context) error {
	return m.change(ctx, (*session).start, (*session).cutover, (*session).finalize)
}

// begin makes a plan and stores it, unless one is under way.
func (s *session) begin(ctx context.Context, phase run.Phase) error {
	if s.Phase == run.RollingBack {
		return s.wrongPhase("start")
	}
	if !s.needsSurvey() {
		return s.checkSameChoices()
	}
	s.announce(1, 1, "check the plan")
	found, err := s.survey(ctx, survey.Online)
	if err != nil {
		return err
	}
	if len(found.Blockers) > 0 {
		return &run.BlockedError{Blockers: found.Blockers}
	}
	store, err := state.PlanSQL(found.Plan)
	if err != nil {
		return err
	}
	if err := s.conn.RunLocking(ctx, state.CreateSQL); err != nil {
		return stepError("store the plan", err)
	}
	s.Plan, s.Finished = found.Plan, map[string]bool{}
	return s.setPhase(ctx, phase, append(store, state.ForgetStepsSQL)...)
}

func (s *session) start(ctx context.Context) error {
	if err := s.begin(ctx, run.Starting); err != nil || s.Phase != run.Starting {
		return err
	}
	if err := s.checkFingerprints(ctx); err != nil {
		return err
	}
	options, err := catalog.DatabaseOptions(ctx, s.conn)
	if err != nil {
		return err
	}
	steps, err := s.script().Start(options)
	if err != nil {
		return err
	}
	if err := s.runSteps(ctx, steps); err != nil {
		return err
	}
	return s.openTwins(ctx)
}

// openTwins lets the new application in. It notes the twins' definitions, so that a rollback can
// tell whether it would lose a column.
func (s *session) openTwins(ctx context.Context) error {
	for _, t := range s.Plan.Tables {
		definition, err := catalog.Define(ctx, s.conn, s.conn.BigintDatabase(), t.Name)
		if err != nil {
			return err
		}
		t.TwinFingerprint = definition.Fingerprint()
	}
	store, err := state.PlanSQL(s.Plan)
	if err != nil {
		return err
	}
	return s.setPhase(ctx, run.Started, store...)
}

// publishViews shows the new application everything that has no twin, the leases and the map included.
func (s *session) publishViews(ctx context.Context) error {
	tables, err := s.ownTables(ctx)
	if err != nil {
		return err
	}
	for _, t := range tables {
		if s.Plan.Table(t.Name) != nil || !t.HoldsRows() && !t.IsView() {
			continue
		}
		err := s.conn.RunLocking(ctx, s.script().View(t.Name, "*", t.Name))
		if conn.HasNumber(err, conn.InvalidView) {
			s.warn(fmt.Sprintf("the view %s does not work, so %s does not get it", t.Name, s.conn.BigintDatabase()))
		} else if err != nil {
			return err
		}
	}
	return nil
}

// carryCounterOver comes after the triggers, which from then on move the twin's counter with the original's.
func (s *session) carryCounterOver(ctx context.Context, t script.Table) error {
	originals, err := s.ownTables(ctx)
	if err != nil {
		return err
	}
	twins, err := s.twinTables(ctx)
	original, twin := originals.Find(t.Name), twins.Find(t.Name)
	if original != nil && twin != nil && twin.NextNumber < original.NextNumber {
		return s.conn.RunLocking(ctx, t.SetCounter(original.NextNumber))
	}
	return err
}

func (s *session) copyTable(ctx context.Context, t script.Table) error {
	if err := s.job(ctx).Copy(ctx, t); err != nil {
		return err
	}
	// The new application's first queries must not be planned for an empty table.
	return s.conn.Run(ctx, "ANALYZE TABLE "+t.Twin)
}

// verifyCopy ends Start. Only the old application has written so far, so a twin that differs, as after
// a TRUNCATE, can be made equal to its original.
func (s *session) verifyCopy(ctx context.Context, tables []script.Table) error {
	err := s.verifyOnce(ctx)
	failed, ok := errors.AsType[*run.VerifyError](err)
	if !ok || slices.ContainsFunc(failed.Faults, func(f run.Finding) bool { return f.Code != rowsOutOfStep }) {
		return err
	}
	s.warn("some twins are being repaired:" + run.List(failed.Faults))
	if err := s.job(ctx).Repair(ctx, tables...); err != nil {
		return err
	}
	return s.verifyOnce(ctx)
}
