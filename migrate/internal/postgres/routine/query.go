package routine

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/lex"
)

var setOperators = []string{"union", "intersect", "except"}

func isQuery(p lex.Phrase) bool {
	if p.At(0).Kind == lex.Group && p.At(1).Is(setOperators...) {
		return true
	}
	return p.At(0).Is("select", "with", "values", "table")
}

// query judges an SQL statement, and returns a row of its output.
func (s *scope) query(p lex.Phrase) value {
	s = s.inner()
	if p.At(0).Is("with") {
		p = s.with(p[1:])
	}
	switch first := p.At(0); {
	case first.Is("insert"):
		return s.insert(p.From(2))
	case first.Is("update"):
		return s.update(p[1:])
	case first.Is("delete"):
		return s.delete(p.From(2))
	case !isQuery(p) && !first.Is("perform") && first.Kind != lex.Group:
		s.otherStatement(p)
		return value{}
	}
	branches := p.Split(setOperators...)
	output := s.inner().branch(branches[0], value{})
	for _, branch := range branches[1:] {
		output = s.meet(output, s.inner().branch(branch.Skip("all", "distinct"), output), mixing)
	}
	return output
}

// with reads the queries after WITH, and returns the statement that follows them.
func (s *scope) with(p lex.Phrase) lex.Phrase {
	s.withs = map[string]value{}
	isRecursive := p.At(0).Is("recursive")
	for p = p.Skip("recursive"); ; p = p[1:] {
		head, rest, _ := p.Cut("as")
		rest = rest.Skip("not", "materialized")
		name, columns, body := head.At(0).Last(), head.At(1).Items, rest.At(0).Items
		if first, _, found := body.Cut("union"); found && isRecursive {
			s.withs[name] = s.aliased(s.query(first), columns)
		}
		s.withs[name] = s.aliased(s.query(body), columns)
		if p = rest.From(1); !p.At(0).Is(",") {
			return p
		}
	}
}

// aliased gives a row's first fields the listed names, if there are any.
func (s *scope) aliased(v value, columns lex.Phrase) value {
	if len(columns) > 0 {
		s.byPosition(v)
	}
	return v.renamed(columns)
}

// branch judges one side of a UNION or the like. Its ORDER BY can name the earlier sides' columns.
func (s *scope) branch(p lex.Phrase, earlier value) value {
	clauses := p.Clauses("from", "where", "group by", "having", "window", "order by", "limit", "offset", "fetch", "for")
	s.from(clauses["from"])
	if len(clauses["for"]) > 0 {
		for _, name := range clauses["from"].Flat() {
			s.lockRowsOf(name)
		}
	}
	var output value
	switch head := clauses[""]; {
	case head.At(0).Kind == lex.Group:
		output = s.query(head[0].Items)
	case head.At(0).Is("table"):
		output = s.rowsOf(head.Skip("table", "only").At(0))
	case head.At(0).Is("values"):
		output.kind = null
		for _, values := range head[1:].Split(",") {
			output = s.meet(output, s.outputs(values.At(0).Items), mixing)
		}
		for i := range output.fields {
			output.fields[i].name = "column" + strconv.Itoa(i+1)
		}
	case head.At(1).Is("distinct") && head.At(2).Is("on"):
		s.groupBy(head.At(3).Items, value{})
		output = s.outputs(head.From(4))
	default:
		output = s.outputs(head.From(1).Skip("all", "distinct"))
	}
	for _, clause := range []string{"where", "having", "window", "limit", "offset", "fetch"} {
		s.condition(clauses[clause])
	}
	s.groupBy(clauses["group by"], output)
	s.orderBy(clauses["order by"], output)
	if earlier.kind == row {
		s.orderBy(clauses["order by"], earlier)
	}
	return output
}

// outputs returns the row that a list of expressions makes, as after SELECT.
func (s *scope) outputs(list lex.Phrase) value {
	output := value{kind: row}
	for _, item := range list.Split(",") {
		var starred []value
		if len(item) == 1 && item[0].Is("*") {
			for _, from := range s.sources {
				starred = append(starred, from.row)
			}
		} else if v := s.output(item); v.name == "*" && v.kind == row {
			starred = append(starred, v)
		} else {
			output.fields = append(output.fields, v)
		}
		for _, v := range starred {
			if v.kind != row {
				v.fields = []value{{}} // The fields that follow must not pass for the unknown ones.
			}
			output.fields = append(output.fields, v.fields...)
			output.whole, output.label, output.at = cmp.Or(output.whole, v.whole), v.label, item[0].Start
		}
	}
	s.report.UsesKeys = s.report.UsesKeys || output.holdsKeys()
	return output
}

func (s *scope) output(item lex.Phrase) value {
	switch last := item.At(len(item) - 1); {
	case item.At(len(item) - 2).Is("as"):
		return s.expression(item[:len(item)-2]).named(last.Last())
	case endsWithAlias(item):
		return s.expression(item[:len(item)-1]).named(last.Last())
	default:
		return s.expression(item)
	}
}

// endsWithAlias reports whether an output is given a name with no AS.
func endsWithAlias(item lex.Phrase) bool {
	last, before, third := item.At(len(item)-1), item.At(len(item)-2), item.At(len(item)-3)
	if len(last.Parts) != 1 || last.Is("end", "is null", "is not null", "isnull", "notnull") {
		return false
	}
	isLoneOperand := len(item) == 2 && before.Kind != lex.Sign && !before.Is("not")
	return isLoneOperand || before.Kind == lex.Group && !third.Is("operator") || before.Is("end") || third.Is("::")
}

// sortKey returns the value of an item of ORDER BY or GROUP BY, which can be an output's name or number.
func (s *scope) sortKey(item lex.Phrase, output value) value {
	item = item[:item.Index("asc", "desc", "nulls")]
	if len(item) == 1 && item[0].Kind == lex.Number {
		n, _ := strconv.Atoi(item[0].Text) // Any other number is no column's.
		s.byPosition(output)
		return nth(output.fields, n-1)
	}
	if v, found := output.field(item.At(0).Last()); found && len(item) == 1 && len(item[0].Parts) == 1 {
		return v
	}
	return s.expression(item)
}

func (s *scope) orderBy(list lex.Phrase, output value) {
	for _, item := range list.Split(",") {
		s.order(s.sortKey(item, output))
	}
}

func (s *scope) groupBy(list lex.Phrase, output value) {
	for _, item := range list.Split(",") {
		// A table's primary key stands for its other columns, and a view has none.
		if s.sortKey(item, output).primary {
			s.report.NeedsTables = true
		}
	}
}

var joinWords = []string{"natural", "left", "right", "full", "inner", "outer", "cross"}

// from adds the items after FROM to the scope.
func (s *scope) from(list lex.Phrase) {
	for _, item := range list.Split(",", "join") {
		for item.At(len(item) - 1).Is(joinWords...) {
			item = item[:len(item)-1]
		}
		clauses := item.Clauses("on", "using", "tablesample")
		s.addSource(clauses[""].Skip("lateral", "only"))
		s.condition(clauses["on"])
		for _, column := range clauses["using"].At(0).Items.Split(",") {
			s.joinUsing(column.At(0).Last())
		}
	}
	s.report.NeedsTables = s.report.NeedsTables || list.Has("tablesample")
	for _, from := range s.sources {
		if list.Has("natural") && from.row.holdsKeys() {
			s.doubt(from.row, "has a NATURAL JOIN, which would compare the new columns too")
		}
	}
}

func (s *scope) addSource(item lex.Phrase) {
	first, rest := item.At(0), item.From(1)
	// A join can be in more than one pair of parentheses.
	for len(first.Items) == 1 && first.Items[0].Kind == lex.Group {
		first = first.Items[0]
	}
	var rows value
	switch {
	case first.Kind == lex.Group && first.Items.Has("join") && !isQuery(first.Items):
		known := len(s.sources)
		s.from(first.Items)
		rows.kind = row
		for _, joined := range s.sources[known:] {
			rows.fields = append(rows.fields, joined.row.fields...)
			rows.whole = cmp.Or(rows.whole, joined.row.whole)
		}
		if len(rest) == 0 {
			return
		}
	case first.Kind == lex.Group:
		rows = s.query(first.Items)
	case first.Is("rows") && rest.At(0).Is("from"):
		s.condition(item)
	case rest.At(0).Kind == lex.Group:
		rest = rest[1:].Skip("with", "ordinality", "as")
		if result := s.expression(item[:2]); result.kind == key && len(first.Parts) == 1 && !item[1].Items.Has(",") {
			rows = value{kind: row, fields: []value{result.named(cmp.Or(rest.At(0).Last(), first.Last()))}}
		} else {
			s.convert(result, "")
		}
	default:
		rows = s.rowsOf(first)
	}
	rest = rest.Skip("*", "as")
	s.sources = append(s.sources, source{cmp.Or(rest.At(0).Last(), first.Last()), s.aliased(rows, rest.At(1).Items)})
}

// joinUsing judges a column that joins the last source to those before it.
func (s *scope) joinUsing(name string) {
	var sides []value
	for _, from := range slices.Backward(s.sources) {
		if v, found := from.row.field(name); found || from.isUnknown() {
			sides = append(sides, v)
		}
	}
	s.report.UsesKeys = s.report.UsesKeys || slices.ContainsFunc(sides, value.holdsKeys)
	s.meet(nth(sides, 1), nth(sides, 0), comparing)
}
