package postgres

import (
	"context"
	"fmt"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/script"
)

// fillFamily fills one leaf after another. Rows that are written meanwhile get their twins from the triggers.
func (s *session) fillFamily(ctx context.Context, t *model.Table) error {
	if err := s.readFamilies(ctx, []*model.Table{t}); err != nil {
		return err
	}
	bothWays := s.Done(script.TableStep(script.StepTighten, t))
	var earlier, filled int64
	report := func(done, total int64) {
		filled = earlier + done
		s.reportRows(filled, max(earlier+total, t.Rows))
	}
	for _, leaf := range t.Family.Leaves() {
		earlier = filled
		err := s.fillLeaf(ctx, script.FillingOfLeaf(t, leaf, bothWays), report)
		if err != nil && !s.isGone(ctx, leaf.Name) {
			return fmt.Errorf("%s: %w", leaf.Name, err)
		}
	}
	return nil
}

func (s *session) fillLeaf(ctx context.Context, filling script.Filling, report func(done, total int64)) error {
	var hasWork bool
	if err := s.conn.QueryRow(ctx, filling.HasUnfilledRows).Scan(&hasWork); err != nil || !hasWork {
		return err
	}
	return s.fill(ctx, "fill "+filling.Table.SQL(), filling, report)
}

// findFaultsAfterFilling is findFaults, but forgives rows that came in a partition which was loaded
// before it was attached. No trigger has seen those.
func (s *session) findFaultsAfterFilling(ctx context.Context) ([]model.Finding, error) {
	faults, err := s.findFaults(ctx)
	tables := s.familiesWithTwins()
	if err != nil || len(faults) == 0 || len(tables) == 0 {
		return faults, err
	}
	for _, t := range tables {
		if err := s.fillFamily(ctx, t); err != nil {
			return nil, err
		}
	}
	return s.findFaults(ctx)
}

// findFaultsInDetached verifies the tables that have been detached during the migration.
func (s *session) findFaultsInDetached(ctx context.Context) ([]model.Finding, error) {
	tables := s.familiesWithTwins()
	if err := s.readFamilies(ctx, tables); err != nil {
		return nil, err
	}
	var faults []model.Finding
	for _, t := range tables {
		for _, m := range t.Detached() {
			checks, err := script.ChecksOfDetached(t, m)
			if err != nil {
				return nil, err
			}
			for _, check := range checks {
				found, err := s.runCheck(ctx, check)
				if err != nil && !s.isGone(ctx, m.Name) {
					return nil, fmt.Errorf("verify %s: %w", m.Name, err)
				}
				for _, fault := range found {
					fault.Fix = "They were changed after the table was detached. Set the column's twin to NULL in them, " +
						"or drop the table, and run the command again."
					faults = append(faults, fault)
				}
			}
		}
	}
	return faults, nil
}
