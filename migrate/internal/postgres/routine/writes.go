package routine

import (
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/lex"
)

// target adds the relation that a statement writes to the scope, and returns a row of it.
func (s *scope) target(item lex.Phrase) value {
	item = item.Skip("only")
	s.lockRowsOf(item.At(0))
	rows := s.rowsOf(item.At(0))
	alias := item.At(len(item) - 1).Last()
	s.sources = append(s.sources, source{alias, rows})
	return rows
}

// lockRowsOf notes a name whose rows are written or locked. The wrapper of a user's view allows neither.
func (s *scope) lockRowsOf(name lex.Token) {
	if named := s.findRelation(name.Qualifier(), name.Last()); named.changes() && named.IsView {
		s.report.NeedsTables = true
	}
}

// columnsOf returns a row of the listed columns of a statement's target.
func (s *scope) columnsOf(target value, list lex.Phrase) value {
	columns := value{kind: row}
	for _, item := range list.Split(",") {
		column, found := target.field(item.At(0).Last())
		if !found {
			column.label = "the column " + item.At(0).Last()
		}
		column.at = item.At(0).Start
		columns.fields = append(columns.fields, column)
	}
	s.report.UsesKeys = s.report.UsesKeys || columns.holdsKeys()
	return columns
}

// insert judges what follows INSERT INTO.
func (s *scope) insert(p lex.Phrase) value {
	clauses := p.Clauses("on conflict", "do update", "returning")
	head, rest := clauses[""], clauses[""].From(1)
	if rest.At(0).Is("as") {
		rest = rest.From(2)
	}
	writing := s.inner()
	target := writing.target(head[:len(head)-len(rest)])
	columns := target
	if list := rest.At(0); list.Kind == lex.Group && !isQuery(list.Items) {
		columns, rest = s.columnsOf(target, list.Items), rest[1:]
	}
	if rest = rest.Skip("overriding", "system", "user", "value"); !rest.At(0).Is("default") {
		inserted := s.query(rest)
		s.byPosition(columns)
		s.byPosition(inserted)
		s.store(inserted, columns)
	}
	conflict := clauses["on conflict"]
	s.report.NeedsTables = s.report.NeedsTables || conflict.Has("constraint")
	if update, found := clauses["do update"]; found {
		upserting := writing.inner()
		upserting.sources = []source{writing.sources[0], {"excluded", target}}
		assignments, condition, _ := update.Skip("set").Cut("where")
		upserting.set(target, assignments)
		upserting.condition(condition)
	}
	return writing.outputs(clauses["returning"])
}

// update judges what follows UPDATE.
func (s *scope) update(p lex.Phrase) value {
	clauses := p.Clauses("set", "from", "where", "returning")
	target := s.target(clauses[""])
	s.from(clauses["from"])
	s.set(target, clauses["set"])
	s.where(clauses["where"])
	return s.outputs(clauses["returning"])
}

// delete judges what follows DELETE FROM.
func (s *scope) delete(p lex.Phrase) value {
	clauses := p.Clauses("using", "where", "returning")
	s.target(clauses[""])
	s.from(clauses["using"])
	s.where(clauses["where"])
	return s.outputs(clauses["returning"])
}

func (s *scope) where(p lex.Phrase) {
	if p.At(0).Is("current") && p.At(1).Is("of") {
		s.report.NeedsTables = true
		return
	}
	s.condition(p)
}

func (s *scope) set(target value, assignments lex.Phrase) {
	for _, assignment := range assignments.Split(",") {
		columns, given, _ := assignment.Cut("=")
		if columns.At(0).Kind == lex.Group {
			columns = columns[0].Items
		}
		// A view has no defaults for the columns that are NOT NULL.
		if target.whole != nil && given.Mentions("default") {
			s.report.NeedsTables = true
		}
		s.store(s.expression(given), s.columnsOf(target, columns).scalar())
	}
}
