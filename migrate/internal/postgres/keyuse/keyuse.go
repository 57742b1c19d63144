// Package keyuse follows keys through a stored query or expression, and tells where the result would
// change if IDs took the place of UUIDs. It does no I/O.
//
// A list of dangerous functions would never be complete, since many take any type. So this goes by
// what is harmless: a key may be output as it is, compared for equality, tested for NULL, grouped,
// counted, or gathered in an array. Any other use of it, or of its whole row, is a change.
package keyuse

import "slices"

// Schema says what the OIDs in a tree stand for.
type Schema struct {
	// Relations has tables and views by their own OIDs, and RowTypes by those of their row types.
	Relations, RowTypes map[uint32]Relation
	Routines
}

// Routines describes the functions and operators. Their names have schemas, unless they are built in.
type Routines struct {
	Functions, Operators map[uint32]string
	// Trusted marks the functions whose answers stay the same for either kind of key, and of row.
	Trusted map[uint32]bool
}

// Query follows the keys through a view's query.
func (s *Schema) Query(tree *Tree) Relation {
	return (&scope{Schema: s}).query(tree.viewQuery())
}

// Expression follows the keys through an expression on a table's rows.
func (s *Schema) Expression(tree *Tree, table uint32) Value { return s.scopeOf(table).expression(tree) }

func (s *Schema) scopeOf(table uint32) *scope {
	// A trigger's condition has two sources, OLD and NEW.
	return &scope{Schema: s, sources: map[int]Relation{1: s.Relations[table], 2: s.Relations[table]}}
}

// IndexKeys follows the keys through an index's list of expressions. Two rows that were equal in all
// of them stay so, and no others become so, if the result has no change but Spelt.
func (s *Schema) IndexKeys(list *Tree, table uint32) Value {
	if list == nil {
		return Value{}
	}
	on := s.scopeOf(table)
	var all Value
	for _, item := range list.items {
		value := on.expression(item)
		if slices.ContainsFunc(list.items, item.makesPairWith) {
			value = on.children(item)
		}
		// Another column may hold the same text as a key's, and will go on holding the UUID.
		if slices.ContainsFunc(item.nodes("VAR"), func(v *Tree) bool { return !on.column(v).Key }) {
			value = value.sifted()
		}
		all = all.or(value)
	}
	return all
}

// makesPairWith reports whether two expressions are the LEAST and the GREATEST of the same two values.
// Together they hold both, whatever the order is.
func (t *Tree) makesPairWith(other *Tree) bool {
	if t == nil || other == nil || t.kind != "MINMAXEXPR" || other.kind != t.kind || other.text("op") == t.text("op") {
		return false
	}
	a, b := t.list("args"), other.list("args")
	if len(a) != 2 || len(b) != 2 {
		return false
	}
	return same(a[0], b[0]) && same(a[1], b[1]) || same(a[0], b[1]) && same(a[1], b[0])
}
