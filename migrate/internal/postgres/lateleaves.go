package postgres

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/script"
	"github.com/snowkey-go/snowkey/migrate/internal/run"
)

// A table can be loaded and attached at any moment, and no trigger sees its rows. So verification holds only
// for the leaves that have been attached ever since it began. Any other leaf is late: it is filled and
// verified before a step swaps or drops its columns.

// attachments returns the Attachment of each leaf that has twins.
func (s *session) attachments(ctx context.Context) (map[uint32]bool, error) {
	tables := s.familiesWithTwins()
	if err := s.readFamilies(ctx, tables); err != nil {
		return nil, err
	}
	attachments := map[uint32]bool{}
	for _, t := range tables {
		for _, leaf := range t.Family.Leaves() {
			attachments[leaf.Attachment] = true
		}
	}
	return attachments, nil
}

// lateLeaves returns a family's late leaves. A detached one is always late, since anyone may have written it.
func (s *session) lateLeaves(t *model.Table) model.Family {
	return model.Filter(t.Family.Leaves(), func(leaf *model.Member) bool {
		return leaf.Attachment == 0 || !s.verifiedLeaves[leaf.Attachment]
	})
}

// familiesAtStake returns the partitioned tables in which a step would lose what a twin lacks.
func (s *session) familiesAtStake(step script.Step) []*model.Table {
	isCutover := step.Kind == script.Swap && step.To == model.Bigint
	if s.opts.Force && !isCutover {
		return nil
	}
	return model.Filter(step.Families, func(t *model.Table) bool {
		switch step.Name {
		case script.TableStep(script.StepFinalize, t):
			return true
		case script.TableStep(script.StepRestore, t):
			return s.WasSwapped(model.TableID(t.Name), model.Bigint)
		default:
			return step.Kind == script.Swap
		}
	})
}

// admitLateLeaves fills and verifies the late leaves of some partitioned tables.
func (s *session) admitLateLeaves(ctx context.Context, tables []*model.Table) error {
	if err := s.readFamilies(ctx, tables); err != nil {
		return err
	}
	for _, t := range tables {
		for _, leaf := range s.lateLeaves(t) {
			if err := s.admit(ctx, t, leaf); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *session) admit(ctx context.Context, t *model.Table, leaf *model.Member) error {
	err := s.fillLeaf(ctx, t, leaf, func(_, _ int64) {})
	if err := s.unlessGone(ctx, leaf.Name, err); err != nil {
		return fmt.Errorf("%s: %w", leaf.Name, err)
	}
	faults, err := s.findFaultsInMember(ctx, t, leaf)
	if err != nil {
		return err
	}
	if len(faults) > 0 {
		return &run.VerifyError{Faults: faults}
	}
	s.verifiedLeaves[leaf.Attachment] = true
	return nil
}

// withLateLeavesChecked adds to a step's check, which runs under its locks. It has the step begin again
// if a late leaf is out of step, or is attached and too large to read there.
func (s *session) withLateLeavesChecked(
	ctx context.Context, tables []*model.Table, check func(pgx.Tx) error,
) func(pgx.Tx) error {
	if len(tables) == 0 {
		return check
	}
	return func(tx pgx.Tx) error {
		for _, t := range tables {
			if err := s.checkLateLeaves(ctx, tx, t); err != nil {
				return err
			}
		}
		if check == nil {
			return nil
		}
		return check(tx)
	}
}

func (s *session) checkLateLeaves(ctx context.Context, tx pgx.Tx, t *model.Table) error {
	for _, leaf := range s.lateLeaves(t) {
		inDoubt := leaf.Attachment != 0
		if leaf.Small {
			if err := tx.QueryRow(ctx, script.HasRowsOutOfStep(t, leaf)).Scan(&inDoubt); err != nil {
				return err
			}
		}
		if inDoubt {
			return errFamilyChanged
		}
	}
	return nil
}
