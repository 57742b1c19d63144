package migrate

import (
	"context"
	"fmt"

	"github.com/snowkey-go/snowkey/migrate/internal/model"
	"github.com/snowkey-go/snowkey/migrate/internal/script"
)

// Rollback gives back the original schema, with the rows that either application has written. It
// works at any point before Finalize. Stop the new application first. The map stays, so that a
// second attempt gives each row the ID that it had.
func (m *Migrator) Rollback(ctx context.Context) error {
	return m.change(ctx, func(s *session) error { return s.rollback(ctx) })
}

func (s *session) rollback(ctx context.Context) error {
	switch s.phase {
	case NotStarted, RolledBack:
		return nil
	case Finalizing, Finalized:
		return s.wrongPhase("rollback")
	default:
	}
	if err := s.catchUpWithSchema(ctx); err != nil {
		return err
	}
	if err := s.checkNothingElseGoes(ctx, model.Bigint); err != nil {
		return err
	}
	var err error
	switch {
	case s.opts.Force:
	case s.shape() == model.Bigint:
		err = s.checkBeforeLeaving(ctx, model.Bigint)
	case s.phase == Started:
		// The UUID columns have led all along, so faults in their twins are no reason to stay.
		err = s.checkLatecomers(ctx, model.Bigint)
	}
	if err == nil && s.shape() == model.UUID { // otherwise the swap records the phase as it commits
		err = s.setPhase(ctx, RollingBack)
	}
	if err != nil {
		return err
	}
	return s.runSteps(ctx, script.Rollback(s.plan, s.done), RolledBack)
}

// Purge does Rollback, and then drops the map and all else that the migration kept, so that a
// second attempt may give rows other IDs. It is refused once any migration has been finalized in
// the database. Lease tables stay.
func (m *Migrator) Purge(ctx context.Context) error {
	return m.change(ctx, func(s *session) error {
		if s.everFinalized {
			return fmt.Errorf("%w: the map cannot be purged, because a finalized migration's tables rely on it", ErrWrongPhase)
		}
		if err := s.rollback(ctx); err != nil || s.plan == nil {
			return err
		}
		sql := append(script.Purge(), "DROP TABLE snowkey.migration, snowkey.migration_steps")
		if s.madeSchema {
			sql = append(sql, script.DropSchema("snowkey"))
		}
		if err := s.patiently(ctx, sql...); err != nil {
			return s.stepError(script.Step{Title: "purge the map"}, err)
		}
		return nil
	})
}
