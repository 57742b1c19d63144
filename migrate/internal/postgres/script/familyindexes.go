package script

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/sqltext"
)

// indexPair is a topmost index of a family's member, with its twin on the keys of the shape to.
type indexPair struct {
	on    *model.Member
	index *model.MemberIndex
	to    model.Shape
	// twin is nil if the step itself makes it.
	twin              *model.MemberIndex
	twinName, twinDef string
	// rehearsed is set if twinDef comes from the plan.
	rehearsed bool
}

// twinOn returns the name of the twin on a member of the pair's tree. It is empty for one that
// PostgreSQL is about to choose.
func (p indexPair) twinOn(m *model.Member) string {
	switch {
	case m == p.on:
		return p.twinName
	case p.twin != nil && m.IndexUnder(p.twin) != nil:
		return m.IndexUnder(p.twin).Name
	case p.twin == nil && m.Leaf:
		return interimOf(m.Rel, interimKinds[p.to], p.twinName)
	default:
		return ""
	}
}

// twinIndexes gives a twin of the shape to each index of a family that lacks one, and returns all the pairs.
//
// A partitioned index takes over the oldest index of each leaf that fits it, whatever their sort
// orders. So the leaves' indexes are built in the order in which they are taken over.
func (w *writer) twinIndexes(t *model.Table, to model.Shape) []indexPair {
	pairs := pairIndexes(t, to)
	for _, pair := range pairs {
		w.addTwinIndex(pair)
	}
	return pairs
}

func (w *writer) addTwinIndex(p indexPair) {
	if p.twin != nil {
		return
	}
	x := p.index
	if !p.rehearsed && !sqltext.IndexesPlainly(x.Def, slices.Collect(maps.Keys(p.on.Columns))) {
		w.Try("", fmt.Errorf("the index %s computes something from a key, and cannot be carried over: "+
			"drop it, and run the command again", p.on.Sibling(x.Name)))
	}
	isConstraint := x.Constraint && !x.Primary
	for _, leaf := range p.on.Tree().Leaves() {
		name := p.twinOn(leaf)
		w.buildAhead(leaf, name, &cmp.Or(leaf.IndexUnder(x), x).Index, p.twinDef)
		if isConstraint {
			w.Add(AddConstraint(leaf.Name, name, "UNIQUE USING INDEX "+ident(name)))
		}
	}
	switch {
	case p.on.Leaf:
	case isConstraint:
		w.Add(AddConstraint(p.on.Name, p.twinName, asConstraint(p.twinDef, false, x.Tablespace)))
	default:
		w.Add(CreateIndex(p.on.Name, p.twinName, x.Unique, "", inTablespace(p.twinDef, x.Tablespace)))
	}
}

func asConstraint(indexDef string, primary bool, tablespace string) string {
	def := sqltext.AsConstraint(indexDef, primary)
	if tablespace != "" {
		def += " USING INDEX TABLESPACE " + ident(tablespace)
	}
	return def
}

// pairIndexes pairs the partitioned table's indexes by the plan, and then the other members' own by
// their definitions.
func pairIndexes(t *model.Table, to model.Shape) []indexPair {
	var pairs []indexPair
	// taken holds the indexes that are a twin already, or a part of one.
	taken := map[model.Name]bool{}
	add := func(pair indexPair) {
		pairs = append(pairs, pair)
		for _, m := range pair.on.Tree() {
			taken[m.Sibling(pair.twinOn(m))] = true
		}
	}
	for _, m := range t.Family {
		if m.Name == t.Name {
			for _, x := range t.Indexes {
				if index := m.Index(x.Name); to == model.Bigint && index != nil && hasShape(t, m, index, model.UUID) {
					add(plannedPair(t, m, x))
				}
			}
			continue
		}
		for _, x := range m.Indexes {
			isUsers := x.Top == x && x.Valid && !model.IsOurs(x.Name) && !isOnLegacy(x)
			if isUsers && hasShape(t, m, x, to.Other()) {
				add(ownPair(t, m, x, to, taken))
			}
		}
	}
	return pairs
}

func plannedPair(t *model.Table, root *model.Member, x *model.Index) indexPair {
	name := model.Interim(x.Name, "new", x.Serial)
	return indexPair{
		on: root, index: root.Index(x.Name), to: model.Bigint,
		twin: root.Index(name), twinName: name, twinDef: defIn(t, root, x.TwinDef, model.Bigint), rehearsed: true,
	}
}

func ownPair(
	t *model.Table, m *model.Member, x *model.MemberIndex, to model.Shape, taken map[model.Name]bool,
) indexPair {
	pair := indexPair{on: m, index: x, to: to, twinName: interimOf(x.Name, interimKinds[to], "")}
	pair.twinDef = defIn(t, m, x.Def, to)
	// A detached table has the planned indexes as its own.
	for _, planned := range t.Indexes {
		defs := map[model.Shape]string{model.UUID: planned.Def, model.Bigint: planned.TwinDef}
		if !pair.rehearsed && defIn(t, m, defs[to.Other()], to) == pair.twinDef {
			pair.twinDef, pair.rehearsed = defIn(t, m, defs[to], to), true
		}
	}
	isTwin := func(other *model.MemberIndex) bool {
		isFree := other.Top == other && other.Valid && !taken[m.Sibling(other.Name)]
		isAlike := other.Unique == x.Unique && (other.Constraint == x.Constraint || x.Primary || other.Primary)
		return isFree && isAlike && hasShape(t, m, other, to) &&
			(other.Name == pair.twinName || defIn(t, m, other.Def, to) == pair.twinDef)
	}
	if i := slices.IndexFunc(m.Indexes, isTwin); i >= 0 {
		pair.twin, pair.twinName = m.Indexes[i], m.Indexes[i].Name
	}
	return pair
}

// defIn returns an index's definition on the keys of a shape, whichever shape its own are.
func defIn(t *model.Table, m *model.Member, def string, shape model.Shape) string {
	renames := map[string]string{}
	for _, c := range t.Columns {
		for _, name := range []string{c.Name, c.BigintTwin(), c.UUIDTwin()} {
			renames[name] = m.ColumnOf(c, shape)
		}
	}
	return sqltext.RenameInIndex(def, renames)
}

// hasShape reports whether a topmost index uses keys of the shape, and none of the other.
func hasShape(t *model.Table, m *model.Member, x *model.MemberIndex, shape model.Shape) bool {
	uses := func(shape model.Shape) bool {
		return slices.ContainsFunc(t.Columns, func(c *model.Column) bool {
			return slices.Contains(x.Uses, m.ColumnOf(c, shape))
		})
	}
	return uses(shape) && !uses(shape.Other())
}
