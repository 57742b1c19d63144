package model

import (
	"slices"
)

// SuppliedSQL is the part that stands for the user's --cutover-sql and --rollback-sql. Its name is stored.
var SuppliedSQL = ObjectID{Kind: OtherObject, Name: "supplied SQL"}

// Piece is the parts that one transaction swaps.
type Piece []ObjectID

// Shapes returns the shape that a part has at some moment.
type Shapes func(part ObjectID) Shape

// Everywhere returns the Shapes in which all parts are alike.
func Everywhere(shape Shape) Shapes { return func(ObjectID) Shape { return shape } }

// OfTable returns a table's shape.
func (s Shapes) OfTable(table Name) Shape { return s(TableID(table)) }

// TableID returns the ID of a table as a part.
func TableID(table Name) ObjectID { return ObjectID{Kind: TableObject, On: table} }

// Parts returns all that a swap changes. Each part has a shape of its own. A table's indexes, checks,
// triggers and statistics belong to the table.
func (p *Plan) Parts() Piece {
	var parts Piece
	for _, k := range p.ForeignKeys {
		parts = append(parts, k.IDAs(ForeignKeyObject))
	}
	for _, t := range p.Tables {
		parts = append(parts, TableID(t.Name))
	}
	for _, v := range p.Views {
		parts = append(parts, v.IDAs(ViewObject))
	}
	for _, policy := range p.Policies {
		parts = append(parts, policy.IDAs(PolicyObject))
	}
	return append(parts, SuppliedSQL)
}

// Only returns a copy of the plan that holds the piece's parts alone.
func (p *Plan) Only(piece Piece) *Plan {
	has := map[ObjectID]bool{}
	for _, part := range piece {
		has[part] = true
	}
	only := *p
	only.Tables = Filter(p.Tables, func(t *Table) bool { return has[TableID(t.Name)] })
	only.Statistics = Filter(p.Statistics, func(x *Statistic) bool { return has[TableID(x.On)] })
	only.ForeignKeys = Filter(p.ForeignKeys, func(k *ForeignKey) bool { return has[k.IDAs(ForeignKeyObject)] })
	only.Views = Filter(p.Views, func(v *View) bool { return has[v.IDAs(ViewObject)] })
	only.Policies = Filter(p.Policies, func(policy *Policy) bool { return has[policy.IDAs(PolicyObject)] })
	// The supplied SQL can replace any function, and so take its pin away.
	only.Functions = Filter(p.Functions, func(f *Function) bool {
		return has[SuppliedSQL] || slices.ContainsFunc(f.Relations, func(name Name) bool {
			return has[TableID(name)] || has[ObjectID{Kind: ViewObject, On: name}]
		})
	})
	if !has[SuppliedSQL] {
		only.Choices.CutoverSQL, only.Choices.RollbackSQL = "", ""
	}
	return &only
}

// SQLFor returns the supplied SQL that goes with a swap to the shape.
func (p *Plan) SQLFor(shape Shape) string {
	if shape == Bigint {
		return p.Choices.CutoverSQL
	}
	return p.Choices.RollbackSQL
}

// Filter returns the items that match, in a new slice.
func Filter[S ~[]T, T any](items S, match func(T) bool) S {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !match(item) })
}
