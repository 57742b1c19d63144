package postgres

import (
	"context"
	"fmt"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/script"
	"github.com/snowkey-go/snowkey/migrate/internal/run"
)

// fillFamily fills one leaf after another. Rows that are written meanwhile get their twins from the triggers.
func (s *session) fillFamily(ctx context.Context, t *model.Table) error {
	if err := s.readFamilies(ctx, []*model.Table{t}); err != nil {
		return err
	}
	var earlier, filled int64
	report := func(done, total int64) {
		filled = earlier + done
		s.reportRows(filled, max(earlier+total, t.Rows))
	}
	for _, leaf := range t.Family.Leaves() {
		earlier = filled
		err := s.fillLeaf(ctx, t, leaf, report)
		if err := s.unlessGone(ctx, leaf.Name, err); err != nil {
			return fmt.Errorf("%s: %w", leaf.Name, err)
		}
	}
	return nil
}

func (s *session) fillLeaf(
	ctx context.Context, t *model.Table, leaf *model.Member, report func(done, total int64),
) error {
	filling, err := script.FillingOfLeaf(s.Plan, s.ShapeOf, t, leaf)
	if err != nil {
		return err
	}
	var hasWork bool
	look := func() error { return s.conn.QueryRow(ctx, filling.HasUnfilledRows).Scan(&hasWork) }
	if err := s.giveWay(ctx, look); err != nil || !hasWork {
		return err
	}
	return s.fill(ctx, "fill "+filling.Table.SQL(), filling, report)
}

// findFaultsAfterFilling is findFaults, but forgives rows that came in a partition which was loaded
// before it was attached. No trigger has seen those.
func (s *session) findFaultsAfterFilling(ctx context.Context) ([]run.Finding, error) {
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
func (s *session) findFaultsInDetached(ctx context.Context) ([]run.Finding, error) {
	tables := s.familiesWithTwins()
	if err := s.readFamilies(ctx, tables); err != nil {
		return nil, err
	}
	var faults []run.Finding
	for _, t := range tables {
		for _, m := range t.Detached() {
			found, err := s.findFaultsInMember(ctx, t, m)
			if err != nil {
				return nil, err
			}
			faults = append(faults, found...)
		}
	}
	return faults, nil
}

// findFaultsInMember verifies a table that has been written while it was not attached.
func (s *session) findFaultsInMember(ctx context.Context, t *model.Table, m *model.Member) ([]run.Finding, error) {
	checks, err := script.ChecksOfMember(t, m)
	if err != nil {
		return nil, err
	}
	var faults []run.Finding
	for _, check := range checks {
		found, err := s.runCheck(ctx, check)
		if err := s.unlessGone(ctx, m.Name, err); err != nil {
			return nil, fmt.Errorf("verify %s: %w", m.Name, err)
		}
		for _, fault := range found {
			fault.Fix = "They were written while the table was not attached. With it detached, give the column its " +
				"right value and set its twin to NULL; or drop the table. Then run the command again."
			faults = append(faults, fault)
		}
	}
	return faults, nil
}
