package script

import (
	"slices"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/sqltext"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/trigger"
)

// A partitioned table goes through the same steps as any other, and its statements reach its
// partitions. Two things differ. Its indexes and NOT NULL constraints, the primary key too, stay on the
// UUIDs until finalize, so that a swap changes little in each partition. And no statement reaches the
// tables that have been detached from it, so each is repeated for them.

// addFamilyTwins completes the twins that a partitioned table has just been given.
func (w *writer) addFamilyTwins(t *model.Table) {
	for _, c := range t.Columns {
		for _, m := range t.Detached() {
			if _, has := m.Columns[c.BigintTwin()]; !has {
				w.addTwin(t.As(m), c)
			}
		}
		for _, m := range t.Family {
			w.comment("COLUMN "+m.SQL()+"."+ident(c.BigintTwin()), m.Columns[c.Name].Comment)
		}
	}
}

// completeFamily adds the steps that follow a partitioned table's backfill.
func (s *steps) completeFamily(t *model.Table) {
	s.write(briefStep(StepTighten, "index and finish the partitions of", t), func(w *writer) {
		w.twinNotNulls(t, model.Bigint)
		w.twinIndexes(t, model.Bigint)
		w.TryAll(trigger.BothWays(w.plan, t))
		w.handOver()
	})
	s.addTwinChecks(t)
	analyze := slowStep("analyze", "analyze", t)
	analyze.Families = []*model.Table{t}
	s.write(analyze, func(w *writer) {
		// Inside the step's transaction it would keep the lock on each partition until the last.
		for _, m := range t.Family.Tops() {
			w.chore(m, Step{Kind: Slow, SQL: []string{analyzeTwins(t.As(m))}})
		}
	})
}

// holdersOf returns the tables that a statement about a check must name.
func holdersOf(t *model.Table, check string) []model.Name {
	holders := []model.Name{t.Name}
	for _, m := range t.Detached() {
		if m.Constraint(check) != nil {
			holders = append(holders, m.Name)
		}
	}
	return holders
}

// validateOnLeaves has a check validated on one leaf after another, so that partitions can come and go meanwhile.
func (w *writer) validateOnLeaves(t *model.Table, check string) {
	for _, leaf := range t.Family.Leaves() {
		if leaf.Constraint(check) != nil {
			w.validateAhead(leaf, check)
		}
	}
}

// swapFamily does for a family what swapTable does not.
func (w *writer) swapFamily(t *model.Table, to model.Shape) {
	// A partition that came lately may have indexes of its own.
	w.twinIndexes(t, to)
	for _, m := range t.Detached() {
		if m.Shape != to {
			w.swapDetached(t, m, to)
		}
	}
}

func (w *writer) swapDetached(t *model.Table, m *model.Member, to model.Shape) {
	for _, c := range t.Columns {
		w.swapColumn(t.As(m), c, to)
	}
	for _, k := range t.Checks {
		incoming, _ := swapNames(k.Name, k.Serial, to)
		if m.Constraint(k.Name) != nil && m.Constraint(incoming) != nil {
			w.swapConstraint(t.As(m), k.Name, k.Serial, to)
		}
	}
}

// keepOnly leaves a family with the keys of one shape.
func (w *writer) keepOnly(t *model.Table, shape model.Shape) {
	// A table that was made LIKE the partitioned one during a swap has missed that swap.
	for _, m := range t.Detached() {
		if m.Shape != shape {
			swap := &writer{plan: w.plan}
			swap.swapDetached(t, m, shape)
			sql, _ := swap.Result() // It renders no template, so it cannot fail.
			w.chore(m, Step{Tables: []model.Name{m.Name}, SQL: sql})
		}
	}
	if len(w.chores) > 0 {
		return
	}
	w.twinNotNulls(t, shape)
	for _, pair := range w.twinIndexes(t, shape) {
		w.replaceIndex(t, pair)
	}
	w.dropUnusedIndexes(t)
	if shape == model.Bigint {
		w.dropFamilyUUIDs(t)
	} else {
		w.dropFamilyBigints(t)
	}
	w.bringDetachedHome(t)
}

func (w *writer) dropFamilyBigints(t *model.Table) {
	for _, m := range t.Family.Tops() {
		for _, c := range t.Columns {
			w.alter(m.Name, "DROP IF EXISTS %s", c.BigintTwin())
		}
	}
}

func (w *writer) dropFamilyUUIDs(t *model.Table) {
	w.dropLoneTwins(t)
	for _, m := range t.Family.Tops() {
		for _, k := range t.Checks {
			w.alter(m.Name, "DROP CONSTRAINT IF EXISTS %s", model.Interim(k.Name, "old", k.Serial))
		}
		w.dropUUIDs(t.As(m))
	}
	w.renameNotNulls(t)
}

// bringPartitionsHome moves partitions out of the view schemas. One lands there if an application on its
// views leaves the new table's schema unsaid.
func (w *writer) bringPartitionsHome() {
	if len(w.plan.PartitionedTables()) > 0 {
		w.bringHome(nil)
	}
}

// bringDetachedHome does the same for detached tables, which nothing marks once their twins are gone.
func (w *writer) bringDetachedHome(t *model.Table) {
	var strays []string
	for _, m := range t.Detached() {
		if slices.Contains(w.plan.OwnSchemas, m.Schema) {
			strays = append(strays, m.SQL())
		}
	}
	if len(strays) > 0 {
		w.bringHome(strays)
	}
}

// bringHome moves the given tables, or else all partitions.
func (w *writer) bringHome(tables []string) {
	var ours, homes []string
	shown := ViewSchemas(w.plan)
	for _, schema := range w.plan.OwnSchemas {
		if home, used := shown[schema]; used {
			ours, homes = append(ours, schema), append(homes, home)
		}
	}
	w.Try(sqltext.RenderBlock(templates, "move_partitions", struct{ From, To, Tables []string }{ours, homes, tables}))
}
