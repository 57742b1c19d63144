// Package piece cuts a swap into pieces that each need few locks, and notices changes between them.
//
// Clients on the view schemas do not see a table's column names, and foreign keys, views and policies
// are bound to columns by number. So the parts can be swapped one after another, in this order:
//
//  1. Foreign keys, because a primary key cannot be replaced while one refers to it.
//  2. Tables.
//  3. Views and policies, because their definitions name the columns of the tables that they read.
//
// Ties say which parts must be swapped together all the same.
package piece

import (
	"cmp"
	"slices"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
)

// Ties are what the parts need of each other.
type Ties struct {
	// Together lists sets of parts that must be swapped in one transaction.
	Together []model.Piece
	// Reads lists, for each view and policy, the tables that must be swapped no later than it is.
	Reads map[model.ObjectID]model.Piece
}

// Cut returns the pieces of a swap, in their order. Every part of the plan is in one of them.
func Cut(p *model.Plan, ties Ties) []model.Piece {
	g := groups{}
	for _, parts := range slices.Concat(ties.Together, foreignKeysByTables(p)) {
		g.join(parts...)
	}
	// Pieces that hold both tables and their readers would have to be sorted, and could need each
	// other. They are rare, so one that reads another's table is simply joined to it.
	for _, piece := range g.pieces(p) {
		if stageOf(piece) != tiedParts {
			continue
		}
		for _, part := range piece {
			for _, table := range ties.Reads[part] {
				if stageOf(g.pieceOf(table)) == tiedParts {
					g.join(part, table)
				}
			}
		}
	}
	pieces := g.pieces(p)
	slices.SortStableFunc(pieces, func(a, b model.Piece) int {
		// The supplied SQL waits for every table, in case it reaches one that it does not name.
		return cmp.Or(cmp.Compare(stageOf(a), stageOf(b)), cmp.Compare(countSQL(a), countSQL(b)))
	})
	return withoutEmptySQL(p, pieces)
}

// foreignKeysByTables returns the sets of foreign keys that lock the same two tables.
func foreignKeysByTables(p *model.Plan) []model.Piece {
	var sets []model.Piece
	positions := map[[2]model.Name]int{}
	for _, k := range p.ForeignKeys {
		tables := [2]model.Name{k.On, k.Parent}
		if _, known := positions[tables]; !known {
			positions[tables] = len(sets)
			sets = append(sets, nil)
		}
		sets[positions[tables]] = append(sets[positions[tables]], k.IDAs(model.ForeignKeyObject))
	}
	return sets
}

// stage says when a piece is swapped.
type stage int

const (
	foreignKeys stage = iota
	tablesAlone
	// tiedParts are tables together with their readers, or anything together with the supplied SQL.
	tiedParts
	readersAlone
)

func stageOf(piece model.Piece) stage {
	tables := model.Filter(piece, func(part model.ObjectID) bool { return part.Kind == model.TableObject })
	switch {
	case piece[0].Kind == model.ForeignKeyObject:
		return foreignKeys
	case len(tables) == len(piece):
		return tablesAlone
	case len(tables) > 0 || countSQL(piece) > 0:
		return tiedParts
	default:
		return readersAlone
	}
}

func countSQL(piece model.Piece) int {
	if slices.Contains(piece, model.SuppliedSQL) {
		return 1
	}
	return 0
}

// withoutEmptySQL spares the supplied SQL a piece of its own if there is none. Its part goes with the
// last piece, so that a later rollback runs any SQL that it is given.
func withoutEmptySQL(p *model.Plan, pieces []model.Piece) []model.Piece {
	if len(pieces) == 1 || p.Choices.CutoverSQL+p.Choices.RollbackSQL != "" {
		return pieces
	}
	pieces = slices.DeleteFunc(pieces, func(piece model.Piece) bool { return piece[0] == model.SuppliedSQL })
	last := len(pieces) - 1
	pieces[last] = append(pieces[last], model.SuppliedSQL)
	return pieces
}

// groups holds, for each part that has been joined to others, the piece that they all share.
type groups map[model.ObjectID]*model.Piece

func (g groups) pieceOf(part model.ObjectID) model.Piece { return *g.shared(part) }

func (g groups) shared(part model.ObjectID) *model.Piece {
	if g[part] == nil {
		g[part] = &model.Piece{part}
	}
	return g[part]
}

func (g groups) join(parts ...model.ObjectID) {
	for _, part := range parts {
		into, from := g.shared(parts[0]), g.shared(part)
		if into == from {
			continue
		}
		*into = append(*into, *from...)
		for _, moved := range *from {
			g[moved] = into
		}
	}
}

// pieces returns the groups, and the parts within each, in the plan's order.
func (g groups) pieces(p *model.Plan) []model.Piece {
	var pieces []model.Piece
	positions := map[*model.Piece]int{}
	for _, part := range p.Parts() {
		group := g.shared(part)
		if _, known := positions[group]; !known {
			positions[group] = len(pieces)
			pieces = append(pieces, nil)
		}
		pieces[positions[group]] = append(pieces[positions[group]], part)
	}
	return pieces
}
