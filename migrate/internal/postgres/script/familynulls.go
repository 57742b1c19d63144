package script

import (
	"slices"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
)

// twinNotNulls makes a family's columns of one shape NOT NULL wherever those of the other are.
//
// The checks that spare the scan go on the leaves. On the partitioned table they would turn away each
// table that is made LIKE it without its constraints, and then attached.
func (w *writer) twinNotNulls(t *model.Table, to model.Shape) {
	for _, c := range t.Columns {
		proof := model.Interim(c.Name, "filled", c.Num)
		lacks := func(m *model.Member) bool {
			return m != nil && m.Columns[m.ColumnOf(c, to.Other())].NotNull && !m.Columns[m.ColumnOf(c, to)].NotNull
		}
		for _, m := range model.Filter(t.Family, lacks) {
			if m.Leaf {
				w.constrainAhead(m, proof, "CHECK ("+ident(m.ColumnOf(c, to))+" IS NOT NULL)")
			}
			if !lacks(m.Parent) {
				w.alter(m.Name, "ALTER %s SET NOT NULL", m.ColumnOf(c, to))
			}
		}
		for _, leaf := range t.Family.Leaves() {
			if lacks(leaf) || leaf.Constraint(proof) != nil {
				w.alter(leaf.Name, "DROP CONSTRAINT %s", proof)
			}
		}
	}
}

// renameNotNulls gives the bigint columns' NOT NULL constraints the names that the UUID ones have given
// up. PostgreSQL renames one only together with its copies, and only if they all have its name.
func (w *writer) renameNotNulls(t *model.Table) {
	for _, c := range t.Columns {
		for _, m := range t.Family {
			was, is := m.Columns[c.UUIDTwin()].NotNullName, m.Columns[c.Name].NotNullName
			isCopy := m.Parent != nil && m.Parent.Columns[c.Name].NotNull
			differs := func(below *model.Member) bool { return below.Columns[c.Name].NotNullName != is }
			if was == "" || is == "" || isCopy || slices.ContainsFunc(m.Tree(), differs) {
				continue
			}
			w.alter(m.Name, "RENAME CONSTRAINT %s TO %s", is, was)
			w.commentOnConstraint(m.Name, was, c.NotNullComment)
		}
	}
}
