package script

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/sqltext"
)

// PostgreSQL 15 takes no NOT VALID foreign key on a partitioned table. So each leaf gets an early key:
// the incoming foreign key, added and validated beside the outgoing one. The step then exchanges the two.

// rebinding is the kind of the early keys that move a foreign key to its parent's new primary key.
const rebinding = "spare"

func earlyKeyName(k *model.ForeignKey, kind string) string { return interimOf(k.Name, kind, "") }

// keyOn returns a topmost member's form of a foreign key, or nil. A detached table has one of its own.
func keyOn(t *model.Table, top *model.Member, k *model.ForeignKey) *model.MemberConstraint {
	if key := top.Constraint(k.Name); key != nil {
		return key
	}
	isColumn := func(present, planned string) bool {
		c := t.Column(planned)
		return present == planned || c != nil && present == c.Twin(top.Shape)
	}
	for _, key := range top.Constraints {
		if key.Parent == k.Parent && !model.IsOurs(key.Name) && slices.EqualFunc(key.Columns, k.Columns, isColumn) {
			return key
		}
	}
	return nil
}

// dropForeignKey drops a foreign key from its table, and from the tables detached from that.
func (w *writer) dropForeignKey(k *model.ForeignKey) {
	if w.hasCopies(k) {
		w.Try(sqltext.Render(templates, "note_copies", copiesOf(k)))
	}
	w.alter(k.On, "DROP CONSTRAINT %s", k.Name)
	t := w.plan.Table(k.On)
	for _, m := range t.Detached() {
		if key := keyOn(t, m, k); key != nil {
			w.alter(m.Name, "DROP CONSTRAINT %s", key.Name)
		}
	}
}

// addForeignKey makes a foreign key that dropForeignKey has dropped again, as def. On a partitioned table
// it is valid at once, thanks to early keys of the given kind, which are made as earlyDef.
func (w *writer) addForeignKey(k *model.ForeignKey, def, earlyKind, earlyDef string) {
	t := w.plan.Table(k.On)
	if !t.Partitioned {
		w.Add(AddConstraint(k.On, k.Name, def+" NOT VALID"))
	}
	for _, top := range t.Family.Tops() {
		switch key := keyOn(t, top, k); {
		case key == nil:
		case key.Valid:
			w.promoteEarlyKeys(top, key, earlyKeyName(k, earlyKind), def, earlyDef)
		default:
			w.Add(AddConstraint(top.Name, key.Name, def+" NOT VALID"))
		}
	}
	w.commentOnConstraint(k.On, k.Name, k.Comment)
	if w.hasCopies(k) {
		w.Try(sqltext.RenderBlock(templates, "name_copies", copiesOf(k)))
	}
}

// hasCopies reports whether PostgreSQL keeps a copy of a foreign key for each partition of its parent.
func (w *writer) hasCopies(k *model.ForeignKey) bool {
	parent := w.plan.Table(k.Parent)
	return parent != nil && parent.Partitioned
}

// copies is what the templates need that keep the names of those copies, in a setting of the transaction.
type copies struct {
	*model.ForeignKey
	Setting string
}

func copiesOf(k *model.ForeignKey) copies {
	return copies{k, fmt.Sprint("snowkey.copies_", checksum(k.On.Dot(k.Name)))}
}

// promoteEarlyKeys gives each leaf's early key the name of the outgoing one, and has the tables above take it over.
func (w *writer) promoteEarlyKeys(top *model.Member, outgoing *model.MemberConstraint, early, def, earlyDef string) {
	for _, m := range slices.Backward(top.Tree()) {
		name := cmp.Or(m.ConstraintUnder(outgoing), outgoing).Name
		if !m.Leaf {
			w.Add(AddConstraint(m.Name, name, def))
			continue
		}
		w.constrainAhead(m, early, earlyDef, outgoing.Parent)
		w.alter(m.Name, "RENAME CONSTRAINT %s TO %s", early, name)
	}
}

// DropEarlyKeys returns the chores that drop what a swap that gave up has left in the way of a shape.
func DropEarlyKeys(p *model.Plan, to model.Shape) []Chore {
	w := &writer{plan: p}
	for _, t := range p.PartitionedTables() {
		wanted := map[string]bool{}
		for _, k := range p.ForeignKeys {
			if k.On == t.Name {
				wanted[earlyKeyName(k, interimKinds[to])], wanted[earlyKeyName(k, rebinding)] = true, true
			}
		}
		for _, leaf := range t.Family.Leaves() {
			for _, key := range leaf.Constraints {
				if len(key.Columns) > 0 && model.IsOurs(key.Name) && !wanted[key.Name] {
					drop := alter(leaf.Name, "DROP CONSTRAINT %s", key.Name)
					w.chore(leaf, Step{Tables: []model.Name{leaf.Name, key.Parent}, SQL: []string{drop}})
				}
			}
		}
	}
	return w.chores
}

// keysToPrimaryKey returns the foreign keys that refer to a table's primary key.
func keysToPrimaryKey(p *model.Plan, t *model.Table) []*model.ForeignKey {
	return model.Filter(p.ForeignKeys, func(k *model.ForeignKey) bool { return k.RestsOnPrimaryKey(t) })
}

// rebindForeignKeys moves the foreign keys from the twin of a partitioned table's old primary key to its new one.
func (s *steps) rebindForeignKeys(t *model.Table) {
	keys, pk := keysToPrimaryKey(s.plan, t), t.PrimaryKey()
	if len(keys) == 0 {
		return
	}
	rebind := briefStep("rebind", "move the foreign keys to the primary key of", t)
	rebind.Tables = tablesToLock(&model.Plan{Dependents: model.Dependents{ForeignKeys: keys}})
	rebind.Slots = slotsToSwapKeys(s.plan, keys)
	s.write(rebind, func(w *writer) {
		for _, k := range keys {
			w.dropForeignKey(k)
		}
		w.Add(dropIndex(t, model.Interim(pk.Name, "new", pk.Serial)))
		for _, k := range keys {
			w.addForeignKey(k, k.Def, rebinding, sqltext.ToPrimaryKey(k.Def))
		}
	})
	for _, k := range model.Filter(keys, func(k *model.ForeignKey) bool { return k.Valid }) {
		step := slowStep(fmt.Sprint("rebound ", checksum(k.On.Dot(k.Name))), "validate a foreign key to", t)
		step.SQL = []string{alter(k.On, "VALIDATE CONSTRAINT %s", k.Name)}
		s.add(step)
	}
}
