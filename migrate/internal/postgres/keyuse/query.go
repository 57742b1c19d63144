package keyuse

import (
	"cmp"
	"slices"
)

// scope is one level of a query. Its columns can name the sources of the levels around it.
type scope struct {
	*Schema
	outer *scope
	// entries is the range table: what the query reads from. sources has those worked out so far.
	entries []*Tree
	sources map[int]Relation
	// with has the queries of the WITH clause, by name.
	with           map[string]Relation
	subLinkColumns []Value
}

func (s *scope) up(levels int) *scope {
	for ; levels > 0 && s.outer != nil; levels-- {
		s = s.outer
	}
	return s
}

func (s *scope) column(v *Tree) Value {
	source := s.up(v.number("varlevelsup")).source(v.number("varno"))
	if v.number("varattno") == 0 {
		return source.wholeRow()
	}
	return nth(source.Columns, v.number("varattno"))
}

// query works a query out, one level inside s.
func (s *scope) query(q *Tree) Relation {
	inner := &scope{Schema: s.Schema, outer: s, entries: q.list("rtable"), sources: map[int]Relation{}}
	inner.readWith(q.list("cteList"))
	if q.field("setOperations") != nil {
		return inner.combined(q)
	}
	result := inner.from(q.field("jointree"))
	for _, entry := range q.list("targetList") {
		value := inner.expression(entry)
		if !entry.is("resjunk") {
			result.Columns = append(result.Columns, value)
		}
		if slices.ContainsFunc(entry.nodes("FUNCEXPR"), returnsSet) {
			result.Arrangement = result.Arrangement.And(value.counted().Changes)
		}
	}
	for _, condition := range []string{"havingQual", "limitCount", "limitOffset"} {
		result.Filter = result.Filter.And(inner.expression(q.field(condition)).Changes)
	}
	return inner.arranged(q, result)
}

func returnsSet(function *Tree) bool { return function.is("funcretset") }

// from works out which rows a FROM clause and its conditions give. The result has no columns.
func (s *scope) from(t *Tree) Relation {
	if t == nil {
		return Relation{}
	}
	result := Relation{Filter: s.expression(t.field("quals")).Changes}
	parts := []Relation{s.from(t.field("larg")), s.from(t.field("rarg"))}
	for _, item := range t.list("fromlist") {
		parts = append(parts, s.from(item))
	}
	if t.field("rtindex") != nil {
		parts = append(parts, s.source(t.number("rtindex")))
	}
	for _, part := range parts {
		result.Filter = result.Filter.And(part.Filter)
		result.Arrangement = result.Arrangement.And(part.Arrangement)
	}
	return result
}

// combined works out a query that is a UNION or the like.
func (s *scope) combined(q *Tree) Relation {
	result := s.branches(q.field("setOperations"))
	// Its ORDER BY names the columns of the first branch, and means those of all.
	for index := range s.sources {
		s.sources[index] = result
	}
	return s.arranged(q, result)
}

func (s *scope) branches(t *Tree) Relation {
	if t.field("larg") == nil {
		return s.source(t.number("rtindex"))
	}
	left, right := s.branches(t.field("larg")), s.branches(t.field("rarg"))
	result := Relation{
		Columns:     either(left.Columns, right.Columns),
		Filter:      left.Filter.And(right.Filter),
		Arrangement: left.Arrangement.And(right.Arrangement),
	}
	const union = 1
	for i, column := range result.Columns {
		switch {
		case t.number("op") != union:
			// INTERSECT and EXCEPT choose rows by comparing them.
			result.Filter = result.Filter.And(column.compared().Changes)
		case t.is("all"):
		case nth(left.Columns, i+1).Spelt != "" && nth(right.Columns, i+1).Spelt != "":
			result.Arrangement = result.Arrangement.And(column.counted().Changes)
		default:
			// A UNION merges a key's text with equal text from the other branch.
			result.Arrangement = result.Arrangement.And(column.searched().Changes)
		}
	}
	return result
}

// either returns columns that may come from a or from b.
func either(a, b []Value) []Value {
	columns := make([]Value, max(len(a), len(b)))
	for i := range columns {
		columns[i] = nth(a, i+1).or(nth(b, i+1))
	}
	return columns
}

// arranged adds what a query's grouping, windows and sorting make of keys.
func (s *scope) arranged(q *Tree, result Relation) Relation {
	entries := q.list("targetList")
	var all Value
	for _, grouping := range [][]*Tree{q.list("groupClause"), q.list("distinctClause")} {
		all = all.or(s.clause(grouping, entries).counted())
	}
	for _, window := range q.list("windowClause") {
		all = all.or(s.clause(window.list("partitionClause"), entries).counted())
		all = all.or(s.clause(window.list("orderClause"), entries).ordered("a window's ORDER BY").counted())
	}
	isLimited := q.field("limitCount") != nil || q.field("limitOffset") != nil
	sorting := q.list("sortClause")
	if isLimited && len(sorting) == 0 {
		all.Ordered = cmp.Or(all.Ordered, result.Arrangement.Sorted)
	}
	for i := range sorting {
		by := s.clause(sorting[i:i+1], entries)
		// DISTINCT ON keeps the first row of each group, by the rest of the ORDER BY.
		picksRow := q.is("hasDistinctOn") && i >= len(q.list("distinctClause"))
		switch {
		case isLimited || picksRow:
			all = all.or(by.ordered("ORDER BY, to choose rows").counted())
		case by != Value{}:
			all.Sorted = cmp.Or(all.Sorted, "ORDER BY")
		}
	}
	result.Arrangement = result.Arrangement.And(all.Changes)
	return result
}

// clause returns the value of the entries that a GROUP BY or an ORDER BY refers to.
func (s *scope) clause(items, entries []*Tree) Value {
	var all Value
	for _, item := range items {
		for _, entry := range entries {
			if entry.number("ressortgroupref") == item.number("tleSortGroupRef") {
				all = all.or(s.expression(entry))
			}
		}
	}
	return all
}

// readWith works out a WITH clause. Its queries may read themselves and each other, so it goes on
// until they stay the same, which they come to do because a pass can only add to them.
func (s *scope) readWith(queries []*Tree) {
	s.with = map[string]Relation{}
	for changed := true; changed; {
		changed = false
		for _, cte := range queries {
			was := s.with[cte.text("ctename")]
			now := s.query(cte.field("ctequery"))
			now.Columns = append(now.Columns, trails(cte, now)...)
			now.Columns = either(was.Columns, now.Columns)
			now.Filter = was.Filter.And(now.Filter)
			now.Arrangement = was.Arrangement.And(now.Arrangement)
			s.with[cte.text("ctename")] = now
			sameRows := was.Filter == now.Filter && was.Arrangement == now.Arrangement
			changed = changed || !sameRows || !slices.Equal(was.Columns, now.Columns)
		}
	}
}

// trails returns the columns that SEARCH and CYCLE add to a recursive query. They may hold any of its own.
func trails(cte *Tree, query Relation) []Value {
	var columns []Value
	if cte.field("search_clause") != nil {
		columns = append(columns, query.wholeRow())
	}
	if cte.field("cycle_clause") != nil {
		var isCycle Value
		columns = append(columns, isCycle, query.wholeRow())
	}
	return columns
}
