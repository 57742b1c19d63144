package keyuse

import "slices"

// source works out an entry of the range table.
func (s *scope) source(index int) Relation {
	source, known := s.sources[index]
	if !known {
		source = s.entry(nth(s.entries, index))
		s.sources[index] = source
	}
	return source
}

// entry tells the kinds of entry apart by their fields, since their numbers differ between releases.
func (s *scope) entry(e *Tree) Relation {
	switch {
	case e.field("subquery") != nil:
		return s.query(e.field("subquery"))
	case e.field("ctename") != nil:
		return s.up(e.number("ctelevelsup")).with[e.text("ctename")]
	case e.field("relid") != nil:
		relation := s.Relations[e.oid("relid")]
		return withAliases(e, relation, relation.HasTwins)
	case e.field("functions") != nil:
		return s.functions(e.list("functions"))
	case e.field("tablefunc") != nil:
		value := s.children(e.field("tablefunc")).converted("XMLTABLE or JSON_TABLE")
		columns := slices.Repeat([]Value{value}, len(e.field("eref").list("colnames")))
		return Relation{Columns: columns, Arrangement: value.Changes}
	case e.field("values_lists") != nil:
		return s.values(e.list("values_lists"))
	default:
		// The columns of a join, and from PostgreSQL 18 on of a grouping, are expressions on other entries.
		join := Relation{Columns: s.each(slices.Concat(e.list("joinaliasvars"), e.list("groupexprs")))}
		return withAliases(e, join, join.wholeRow().Key)
	}
}

// withAliases notes a list of column aliases, as in "books b (x, y)". It names columns by their places,
// and the bigint columns come last.
func withAliases(e *Tree, r Relation, columnsMove bool) Relation {
	if columnsMove && len(e.field("alias").list("colnames")) > 0 {
		r.Filter.WholeRow = "a list of column aliases"
	}
	return r
}

func (s *scope) functions(functions []*Tree) Relation {
	var result Relation
	for _, f := range functions {
		call := f.field("funcexpr")
		value := s.expression(call)
		table := s.RowTypes[call.oid("funcresulttype")]
		value.Row = value.Row && !table.HasTwins
		for i := range f.number("funccolcount") {
			// A function returns the real table's rows even to a rehearsal, so nothing has tried those keys.
			key := nth(table.Columns, i+1).converted(s.Functions[call.oid("funcid")] + "()")
			result.Columns = append(result.Columns, value.or(key))
		}
		result.HasTwins = result.HasTwins || table.HasTwins
		result.Arrangement = result.Arrangement.And(value.counted().Changes)
	}
	return result
}

func (s *scope) values(rows []*Tree) Relation {
	var result Relation
	for _, row := range rows {
		if row != nil {
			result.Columns = either(result.Columns, s.each(row.items))
		}
	}
	return result
}

func (s *scope) each(expressions []*Tree) []Value {
	values := make([]Value, len(expressions))
	for i, t := range expressions {
		values[i] = s.expression(t)
	}
	return values
}
