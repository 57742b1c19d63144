package mysql

import (
	"context"
	"fmt"
	"strings"

	"github.com/snowkey-go/snowkey/migrate/internal/mysql/catalog"
	"github.com/snowkey-go/snowkey/migrate/internal/mysql/model"
	"github.com/snowkey-go/snowkey/migrate/internal/mysql/script"
	"github.com/snowkey-go/snowkey/migrate/internal/run"
)

// Rollback drops the triggers and the twins. The originals have had every write all along.
func (m *Migrator) Rollback(ctx context.Context) error { return m.change(ctx, (*session).rollback) }

// Purge does Rollback, and then drops the map and the state.
func (m *Migrator) Purge(ctx context.Context) error {
	return m.change(ctx, (*session).rollback, (*session).purge)
}

func (s *session) rollback(ctx context.Context) error {
	switch s.Phase {
	case run.NotStarted, run.RolledBack:
		return nil
	case run.Prepared:
		return s.setPhase(ctx, run.RolledBack)
	case run.Started, run.CutOver:
		// The twins are about to go, so they must hold nothing that the originals lack.
		if !s.opts.Force {
			s.announce(1, 1, "verify")
			if err := s.verifyOnce(ctx); err != nil {
				return err
			}
		}
	case run.Starting, run.RollingBack:
	default:
		return s.wrongPhase("rollback")
	}
	if err := s.setPhase(ctx, run.RollingBack); err != nil {
		return err
	}
	if err := s.runSteps(ctx, s.script().Rollback()); err != nil {
		return err
	}
	return s.setPhase(ctx, run.RolledBack)
}

// dropBigintDatabase drops what the migration put there, and the database only if that was all.
func (s *session) dropBigintDatabase(ctx context.Context) error {
	database, w := s.conn.BigintDatabase(), s.script()
	twins, err := s.twinTables(ctx)
	if err != nil {
		return err
	}
	programs, err := catalog.Programs(ctx, s.conn, database)
	if err != nil {
		return err
	}
	var others, drops []string
	for _, t := range twins {
		if t.IsView() {
			drops = append(drops, "DROP VIEW IF EXISTS "+w.Beside(t.Name))
		} else if t.Name != script.TurnsTable {
			others = append(others, t.Name)
		}
	}
	for _, p := range programs {
		if p.Kind != "view" && !strings.HasPrefix(p.Name, "snowkey_") {
			others = append(others, p.Name)
		}
	}
	if len(others) == 0 {
		return s.runEach(ctx, append(drops, "DROP DATABASE IF EXISTS "+model.Ident(database))...)
	}
	s.warn(fmt.Sprintf("the database %s stays, because it holds %s", database, strings.Join(others, ", ")))
	return s.runEach(ctx, append(drops, w.DropShared()...)...)
}

func (s *session) purge(ctx context.Context) error {
	if s.Plan == nil {
		return nil
	}
	w := s.script()
	// The state goes last, since it holds the layout of any pairs that are left.
	err := s.runEach(ctx, "DROP TABLE IF EXISTS "+w.ByID()+", "+w.ByUUID(), "DROP TABLE IF EXISTS "+w.State())
	if err != nil {
		return stepError("purge the map", err)
	}
	return nil
}
