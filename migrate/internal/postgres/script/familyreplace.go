package script

import (
	"fmt"
	"slices"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/sqltext"
	"github.com/snowkey-go/snowkey/migrate/internal/run"
)

// replaceIndexes adds the steps that take a partitioned table's indexes off its UUIDs. Each has a step of
// its own, since the time under lock grows with the partitions.
func (s *steps) replaceIndexes(t *model.Table) {
	// This comes first, so that legacy_uuid is never without an index.
	if t.Key() != nil {
		s.write(briefStep("legacy key", "index legacy_uuid in", t), func(w *writer) {
			for _, m := range t.Family.Tops() {
				w.addLegacyKey(t, m)
			}
		})
	}
	for _, x := range t.Indexes {
		step := briefStep(fmt.Sprint("index ", x.Serial, " of"), "replace "+sqltext.Display(x.Name)+" of", t)
		s.write(step, func(w *writer) {
			for _, pair := range pairIndexes(t, model.Bigint) {
				if pair.on.Name == t.Name && pair.index.Name == x.Name {
					w.addTwinIndex(pair)
					w.replaceIndex(t, pair)
				}
			}
		})
	}
	s.rebindForeignKeys(t)
}

// replaceIndex drops an index of a family, and puts its twin in its place on every member.
func (w *writer) replaceIndex(t *model.Table, p indexPair) {
	if p.to == model.UUID && !model.IsOurs(p.twinName) {
		return // The twin is the original, and the index goes with its column.
	}
	if odd := t.OddIndexes(p.on.Tree()); p.to == model.Bigint && len(odd) > 0 {
		w.Try("", fmt.Errorf("an index cannot be carried over:%s", run.List(odd)))
	}
	w.dropMemberIndex(p.on, p.index)
	if p.index.Primary {
		w.movePrimaryKey(p)
		isReferredTo := p.on.Name == t.Name && len(keysToPrimaryKey(w.plan, t)) > 0
		if !p.on.Leaf && !isReferredTo {
			w.Add(dropIndex(t.As(p.on), p.twinName))
		}
		return
	}
	for _, m := range p.on.Tree() {
		was, twin := m.IndexUnder(p.index), p.twinOn(m)
		if was == nil || twin == "" {
			continue
		}
		w.renameIndex(t.As(m), twin, was.Name)
		w.describeIndex(m, was)
	}
	if p.twin != nil && !p.on.Leaf {
		w.relabel(t, p)
	}
}

func (w *writer) dropMemberIndex(m *model.Member, x *model.MemberIndex) {
	if x.Constraint {
		w.alter(m.Name, "DROP CONSTRAINT %s", x.Name)
		return
	}
	w.Add("DROP INDEX " + m.Sibling(x.Name).SQL())
}

// movePrimaryKey makes a primary key that has just been dropped again, on the other keys. An index
// that is attached to a partitioned one cannot become a primary key, so each leaf gets a spare.
func (w *writer) movePrimaryKey(p indexPair) {
	for _, m := range slices.Backward(p.on.Tree()) {
		was := m.IndexUnder(p.index)
		if was == nil {
			continue
		}
		def := asConstraint(p.twinDef, true, was.Tablespace)
		switch {
		case p.on.Leaf:
			def = "PRIMARY KEY USING INDEX " + ident(p.twinName)
		case m.Leaf:
			spare := interimOf(m.Rel, "spare", "")
			w.buildAhead(m, spare, &was.Index, p.twinDef)
			def = "PRIMARY KEY USING INDEX " + ident(spare)
		}
		w.Add(AddConstraint(m.Name, was.Name, def))
		w.describeIndex(m, was)
	}
}

// describeIndex gives the index that has taken the name of x what else x had.
func (w *writer) describeIndex(m *model.Member, x *model.MemberIndex) {
	w.comment("INDEX "+m.Sibling(x.Name).SQL(), x.Comment)
	w.commentOnConstraint(m.Name, x.Name, x.ConstraintComment)
	if x.Clustered {
		w.alter(m.Name, "CLUSTER ON %s", x.Name)
	}
	if x.ReplicaIdentity {
		w.alter(m.Name, "REPLICA IDENTITY USING INDEX %s", x.Name)
	}
}

// relabel takes the twins' names out of a partitioned index that has replaced another. PostgreSQL would
// name each later partition's index after them. It relabels the attached indexes too, so all must agree.
func (w *writer) relabel(t *model.Table, p indexPair) {
	for _, c := range t.Columns {
		differs := func(m *model.Member) bool {
			x := m.IndexUnder(p.twin)
			return x != nil && (!slices.Contains(x.Labels, c.BigintTwin()) || slices.Contains(x.Labels, c.Name))
		}
		if !slices.ContainsFunc(p.on.Tree(), differs) {
			w.Add(RenameColumn(p.on.Sibling(p.index.Name), c.BigintTwin(), c.Name))
		}
	}
}

// dropLoneTwins drops the twins of the partitioned table's indexes that the user has dropped.
func (w *writer) dropLoneTwins(t *model.Table) {
	for _, root := range model.Filter(t.Family, func(m *model.Member) bool { return m.Name == t.Name }) {
		for _, x := range t.Indexes {
			if twin := root.Index(model.Interim(x.Name, "new", x.Serial)); twin != nil && root.Index(x.Name) == nil {
				w.dropMemberIndex(root, twin)
			}
		}
	}
}

// dropUnusedIndexes drops what chores have built and no step has used, as when a partition left in between.
func (w *writer) dropUnusedIndexes(t *model.Table) {
	for _, m := range t.Family {
		for _, x := range m.Indexes {
			if m.Name != t.Name && x.Top == x && !x.Constraint && model.IsOurs(x.Name) {
				w.Add(dropIndex(t.As(m), x.Name))
			}
		}
	}
}

// addLegacyKey makes legacy_uuid unique, together with the rest of the primary key.
func (w *writer) addLegacyKey(t *model.Table, top *model.Member) {
	isPrimary := func(x *model.MemberIndex) bool { return x.Primary }
	isLegacyKey := func(x *model.MemberIndex) bool { return x.Constraint && isOnLegacy(x) }
	hasOne := slices.ContainsFunc(top.Indexes, isLegacyKey)
	if top.Shape != model.Bigint || hasOne || !slices.ContainsFunc(top.Indexes, isPrimary) {
		return
	}
	isRest := func(column string) bool { return column != t.Key().Name }
	columns := append([]string{model.LegacyColumn}, model.Filter(t.PrimaryKey().Columns, isRest)...)
	def := " btree (" + sqltext.Idents(columns) + ")"
	for _, m := range slices.Backward(top.Tree()) {
		name := legacyKeyOf(t, m)
		if !m.Leaf {
			w.Add(AddConstraint(m.Name, name, asConstraint(def, false, t.PrimaryKey().Tablespace)))
			continue
		}
		index := interimOf(m.Rel, "legacy", "")
		w.buildAhead(m, index, t.PrimaryKey(), def)
		w.Add(AddConstraint(m.Name, name, "UNIQUE USING INDEX "+ident(index)))
	}
}

// isOnLegacy reports whether an index was made on legacy_uuid under that name, and so is meant to stay there.
func isOnLegacy(x *model.MemberIndex) bool { return slices.Contains(x.Labels, model.LegacyColumn) }

// legacyKeyOf names a member's constraint on legacy_uuid. Long names of partitions differ only at their ends.
func legacyKeyOf(t *model.Table, m *model.Member) string {
	const suffix = "_" + model.LegacyColumn + "_key"
	switch {
	case m.Name == t.Name:
		return t.LegacyKey
	case len(m.Rel+suffix) <= sqltext.MaxName:
		return m.Rel + suffix
	default:
		return sqltext.Suffixed(m.Rel, fmt.Sprint(suffix, checksum(m.Rel)))
	}
}
