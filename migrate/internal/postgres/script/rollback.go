package script

import (
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/trigger"
)

// Rollback returns the steps that undo the finished ones. The pieces hold the parts that a cutover has
// swapped, and all parts have the shapes now.
func Rollback(p *model.Plan, pieces []model.Piece, now model.Shapes, done func(step string) bool) ([]Step, error) {
	s := steps{plan: p}
	swap := newSwap(p, model.UUID, now)
	for _, piece := range pieces {
		s.swapPiece(swap, piece, len(pieces) == 1)
		s.refreshViews(p.Only(piece).Views, "undo ")
	}
	if len(pieces) > 0 {
		s.validateForeignKeys("undo ")
		s.add(Step{Name: "inspect", Title: "look for what depends on the bigint columns", Kind: Inspect})
	}
	if done(StepPublish) && len(p.Views) > 0 {
		s.dropWrappers("withdraw", model.Bigint)
	}
	for _, t := range p.Tables {
		s.restore(t, done(TableStep(StepSync, t)))
	}
	s.tidy()
	return s.result()
}

// restore drops a table's views in the same commit as its twins, so their users never see the twins.
func (s *steps) restore(t *model.Table, hasTwins bool) {
	step := briefStep(StepRestore, "restore", t)
	step.Views = []model.Name{t.In(model.UUID)}
	if !hasTwins {
		step.Tables = nil
		s.write(step, func(w *writer) { w.dropViews(step.Views...) })
		return
	}
	step.Views = append(step.Views, t.In(model.Bigint))
	s.write(step, func(w *writer) {
		w.dropViews(step.Views...)
		w.Add(trigger.Drop(t)...)
		w.unguardTriggers(t, model.UUID)
		if t.Partitioned {
			w.keepOnly(t, model.UUID)
			return
		}
		w.dropBigints(t)
	})
}

// dropBigints drops the bigint columns, which take their indexes and constraints with them.
func (w *writer) dropBigints(t *model.Table) {
	if pk := t.PrimaryKey(); pk != nil {
		w.Add(dropIndex(t, spare(pk)), dropIndex(t, legacyIndex(t)))
	}
	for _, c := range t.Columns {
		w.alter(t.Name, "DROP IF EXISTS %s", c.BigintTwin())
	}
}

// dropExtraIndexes drops the indexes that a restored foreign key could take for its parent's, and
// that the rollback must drop later. In the bigint shape the spare stays, to become the primary key.
func (w *writer) dropExtraIndexes(parent *model.Table, shape model.Shape) {
	if parent == nil || parent.Partitioned || parent.PrimaryKey() == nil {
		return
	}
	spare, legacy := spare(parent.PrimaryKey()), legacyIndex(parent)
	if legacy != spare {
		w.Add(dropIndex(parent, legacy))
	}
	if shape == model.UUID {
		w.Add(dropIndex(parent, spare))
	}
}

// Purge returns the statements that drop the map and, unless it was installed for its own sake, the ID function.
func Purge(installed bool) []string {
	const dropMap = "DROP TABLE IF EXISTS snowkey.map"
	if installed {
		return []string{dropMap}
	}
	return []string{
		dropMap,
		"DROP FUNCTION IF EXISTS snowkey.next_id()",
		"DROP SEQUENCE IF EXISTS snowkey.slots, snowkey.slots_version",
	}
}
