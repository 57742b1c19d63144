package survey

import (
	"context"
	"slices"

	"github.com/snowkey-go/snowkey/migrate/internal/mysql/conn"
	"github.com/snowkey-go/snowkey/migrate/internal/mysql/model"
	"github.com/snowkey-go/snowkey/migrate/internal/run"
)

var (
	lateReference = kind{"late_reference", "Roll back and start again, which keeps every ID; or keep the column as it is."}
	lateLayout    = kind{"late_layout",
		`Give the application this layout; or run "snowkey migrate rollback --purge" and start again with the application's.`}
)

// Latecomers returns what has come to depend on the originals since the plan was made. The given
// choices can add columns to keep, and programs to accept.
func Latecomers(ctx context.Context, c *conn.Conn, stored *model.Plan, given run.Choices) ([]run.Finding, error) {
	plan := *stored
	plan.Choices.Accept = run.Union(stored.Choices.Accept, given.Accept)
	s, err := newSurvey(ctx, c, &plan)
	if err != nil {
		return nil, err
	}
	if s.choices, err = resolve(run.Choices{Keep: given.Keep}, s.tables); err != nil {
		return nil, err
	}
	// A column that was kept may have been dropped since, which is no mistake.
	earlier, _ := resolve(run.Choices{Keep: stored.Choices.Keep}, s.tables)
	s.choices.keep = append(s.choices.keep, earlier.keep...)
	s.recallPlan()
	if err := s.checkLateReferences(ctx); err != nil {
		return nil, err
	}
	leased, err := s.otherLayouts(ctx)
	if err != nil {
		return nil, err
	}
	if len(leased) > 0 {
		s.block(lateLayout, "layout "+plan.Bits.Layout, notLeased(leased))
	}
	err = s.checkDependents(ctx)
	return s.Blockers, err
}

// recallPlan marks the keys and the migrating columns as the stored plan has them.
func (s *survey) recallPlan() {
	for _, t := range s.tables {
		t.planned = s.Plan.Table(t.Name)
		for _, c := range t.columns {
			c.isKey = c.identifies() && c.canHoldUUID() && c.isSource()
			if t.planned != nil && t.planned.Column(c.Name) != nil && c.planned() != nil {
				c.migrates, c.order = true, c.planned().Form
			}
		}
	}
}

func (s *survey) checkLateReferences(ctx context.Context) error {
	for _, t := range s.tables {
		i := slices.IndexFunc(t.parents, func(parent *table) bool { return parent.planned != nil })
		if t.planned == nil && i >= 0 {
			s.block(lateReference, t.Name, "has gained a foreign key to "+t.parents[i].Name+", and has no twin")
		}
	}
	samples, err := s.sample(ctx, s.candidates())
	for _, sample := range samples {
		if c := sample.column; sample.evidence.Migrating > 0 && !sample.isJSON {
			s.block(lateReference, c.String(), "has come to hold UUIDs that are migrating keys", keepFlag(c))
		}
	}
	return err
}
