package mysql

import (
	"context"
	"fmt"
	"strings"

	"github.com/snowkey-go/snowkey/migrate/internal/mysql/catalog"
	"github.com/snowkey-go/snowkey/migrate/internal/mysql/conn"
	"github.com/snowkey-go/snowkey/migrate/internal/mysql/script"
	"github.com/snowkey-go/snowkey/migrate/internal/run"
)

// Finalize drops the originals, and moves the twins into their places.
func (m *Migrator) Finalize(ctx context.Context) error { return m.change(ctx, (*session).finalize) }

func (s *session) finalize(ctx context.Context) error {
	switch s.Phase {
	case run.Finalized:
		return nil
	case run.CutOver:
		if err := s.beginFinalize(ctx); err != nil {
			return err
		}
	case run.Finalizing:
	default:
		return s.wrongPhase("finalize")
	}
	if err := s.runSteps(ctx, s.script().Finalize()); err != nil {
		return err
	}
	return s.setPhase(ctx, run.Finalized)
}

// beginFinalize passes the point of no return: from here on the originals may miss the new application's writes.
func (s *session) beginFinalize(ctx context.Context) error {
	if !s.opts.Force {
		if err := s.checkBeforeLeaving(ctx); err != nil {
			return err
		}
	}
	if err := s.checkTwinsCanMove(ctx); err != nil {
		return err
	}
	return s.setPhase(ctx, run.Finalizing)
}

// checkTwinsCanMove finds what no force could get past.
func (s *session) checkTwinsCanMove(ctx context.Context) error {
	twins, err := s.twinTables(ctx)
	if err != nil {
		return err
	}
	for _, t := range s.Plan.Tables {
		if !twins.HasTable(t.Name) {
			return s.twinIsGone(t.Name)
		}
	}
	programs, err := catalog.Programs(ctx, s.conn, s.conn.BigintDatabase())
	for _, p := range programs {
		if s.Plan.Table(p.Table) != nil && !strings.HasPrefix(p.Name, "snowkey_") {
			return fmt.Errorf("%w: the twin of %s cannot change its database while it has the trigger %s; "+
				"drop that, and create it again afterwards", run.ErrSchemaChanged, p.Table, p.Name)
		}
	}
	return err
}

func (s *session) twinIsGone(table string) error {
	return fmt.Errorf("%w: the twin %s.%s is gone, so its original is not dropped",
		run.ErrSchemaChanged, s.conn.BigintDatabase(), table)
}

// dropOriginal looks for the twin first. Once that has moved, it is the table under the original's name.
func (s *session) dropOriginal(ctx context.Context, step script.Step) error {
	twins, err := s.twinTables(ctx)
	if err != nil {
		return err
	}
	if name := step.Tables[0].Name; !twins.HasTable(name) {
		return s.twinIsGone(name)
	}
	return s.runEach(ctx, step.SQL...)
}

func (s *session) moveTwin(ctx context.Context, step script.Step) error {
	name := step.Tables[0].Name
	twins, err := s.twinTables(ctx)
	if twin := twins.Find(name); err != nil || twin != nil && twin.IsView() {
		return err
	}
	// An old application that makes its tables as it starts may have made one in the original's place.
	definition, err := catalog.Define(ctx, s.conn, s.conn.Database, name)
	if err == nil && !strings.Contains(string(definition), script.StandInColumn) {
		return fmt.Errorf("%w: a new table has taken the name %s; stop what made it, rename it, and run finalize again",
			run.ErrSchemaChanged, name)
	}
	if err != nil && !conn.HasNumber(err, conn.NoSuchTable) {
		return err
	}
	return s.runEach(ctx, step.SQL...)
}
