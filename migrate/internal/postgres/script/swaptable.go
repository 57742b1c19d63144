package script

import (
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/sqltext"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/trigger"
)

// swapTable exchanges the names of a table's columns and their twins, and of what is built on them.
func (w *writer) swapTable(t *model.Table, to model.Shape) {
	w.swapFamily(t, to)
	for _, c := range t.Columns {
		w.swapColumn(t, c, to)
	}
	for _, k := range t.Checks {
		w.swapConstraint(t, k.Name, k.Serial, to)
	}
	for _, x := range t.Indexes {
		if !t.Partitioned {
			w.swapIndex(t, x, to)
		}
	}
	w.TryAll(trigger.AfterSwap(w.plan, t, to))
	w.handOver()
}

// swapNames returns the interim name of the object that takes a name, and of the one that gives it up.
func swapNames(name string, serial int, to model.Shape) (incoming, outgoing string) {
	onUUIDs, onBigints := model.Interim(name, "old", serial), model.Interim(name, "new", serial)
	if to == model.Bigint {
		return onBigints, onUUIDs
	}
	return onUUIDs, onBigints
}

func (w *writer) swapColumn(t *model.Table, c *model.Column, to model.Shape) {
	w.Add(RenameColumn(t.Name, c.Name, c.Twin(to)))
	w.Add(RenameColumn(t.Name, c.Twin(to.Other()), c.Name))
	if c.NotNullName != "" && !t.Partitioned {
		w.swapConstraint(t, c.NotNullName, c.Num, to)
	}
	switch {
	case c.IsArray(): // Its twin has had the default from the start.
	case c.HasDefault && to == model.Bigint:
		w.alter(t.Name, "ALTER %s SET DEFAULT snowkey.next_id()", c.Name)
	case c.HasDefault:
		w.alter(t.Name, "ALTER %s DROP DEFAULT", c.BigintTwin())
	}
}

func (w *writer) swapConstraint(t *model.Table, name string, serial int, to model.Shape) {
	incoming, outgoing := swapNames(name, serial, to)
	w.renameConstraint(t, name, outgoing)
	w.renameConstraint(t, incoming, name)
}

// renameConstraint passes over a constraint that the user has dropped, which must not stop a swap halfway.
func (w *writer) renameConstraint(t *model.Table, from, to string) {
	w.Try(sqltext.RenderBlock(templates, "rename_constraint", struct {
		Table        model.Name
		From, Rename string
	}{t.Name, from, alter(t.Name, "RENAME CONSTRAINT %s TO %s", from, to)}))
}

func (w *writer) swapIndex(t *model.Table, x *model.Index, to model.Shape) {
	incoming, outgoing := swapNames(x.Name, x.Serial, to)
	nameAfter := x.Name
	switch {
	case x.Primary:
		if to == model.UUID {
			incoming = spare(x)
		}
		w.alter(t.Name, "DROP CONSTRAINT %[1]s, ADD CONSTRAINT %[1]s PRIMARY KEY USING INDEX %[2]s", x.Name, incoming)
		w.commentOnConstraint(t.Name, x.Name, x.ConstraintComment)
		w.commentOnIndex(t, x.Name, x.Comment)
	case !x.KeepsName():
		w.renameIndex(t, x.Name, outgoing)
		w.renameIndex(t, incoming, x.Name)
	case to == model.Bigint:
		nameAfter = incoming
	}
	if x.Clustered {
		w.alter(t.Name, "CLUSTER ON %s", nameAfter)
	}
	if x.ReplicaIdentity {
		w.alter(t.Name, "REPLICA IDENTITY USING INDEX %s", nameAfter)
	}
}
