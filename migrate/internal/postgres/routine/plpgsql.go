package routine

import (
	"slices"
	"strings"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/lex"
)

// readPLpgSQL reads the statements in their order, and pays no heed to blocks and branches.
func (r *reader) readPLpgSQL() {
	r.findAssignments()
	declaring := false
	for p := r.body; len(p) > 0; {
		var part lex.Phrase
		switch first := p[0]; {
		case first.Is("#", "<<"): // An option or a label.
			p = p.From(3)
		case first.Is("declare", "begin"):
			declaring, p = first.Is("declare"), p[1:]
		case first.Is("else", "loop", "exception", ";"):
			p = p[1:]
		case first.Is("end"):
			_, p, _ = p.Skip("end", "case").Cut(";")
		case declaring:
			part, p, _ = p.Cut(";")
			r.declare(part)
		case first.Is("if", "elsif", "elseif", "when", "while"):
			part, p, _ = p[1:].Cut("then", "loop")
			r.branchOn(part)
		case first.Is("case"):
			end := 1 + p[1:].Index("when")
			part, p = p[1:end], p[end:]
			r.branchOn(part)
		case first.Is("for", "foreach"):
			part, p, _ = p.Cut("loop")
			r.loop(part)
		default:
			part, p, _ = p.Cut(";")
			r.statement(part)
		}
	}
}

// whoFired are the variables by which a function can tell its triggers apart.
var whoFired = strings.Fields("tg_table_name tg_table_schema tg_relname tg_relid tg_argv tg_name")

// branchOn judges what decides whether other statements run.
func (r *reader) branchOn(condition lex.Phrase) {
	r.enter(condition)
	r.top().condition(condition)
	if r.fired.isOneOfMany && r.ingredients(condition).Mentions(whoFired...) {
		r.picksByTable = true
	}
}

func (r *reader) declare(p lex.Phrase) {
	r.enter(p)
	name, rest := p.At(0).Last(), p.From(1).Skip("constant")
	typeName, initial, hasInitial := rest.Cut(":=", "=", "default")
	var v value
	switch {
	case rest.At(0).Is("alias"):
		v = r.top().expression(rest.From(2))
	case rest.Skip("no", "scroll").At(0).Is("cursor"):
		_, query, _ := rest.Cut("for", "is")
		r.convert(r.top().query(query), "a cursor")
		hasInitial = false
	default:
		v = r.typeOf(typeName)
		v.column.Column = "" // Its type is a column's, but it is no column.
	}
	if earlier, isKnown := r.variables[name]; isKnown {
		v = either(earlier, v)
	}
	r.variables[name] = v
	if hasInitial {
		r.assign(p[:1], r.top().expression(initial))
	}
}

func (r *reader) statement(p lex.Phrase) {
	r.enter(p)
	s := r.top()
	switch first, rest := p.At(0), p.From(1); {
	case r.isAssignment(p):
		target, given, _ := p.Cut(":=", "=")
		r.assign(target, r.assigned(given))
	case first.Is("return") && rest.At(0).Is("query"):
		r.storeRow(r.rows(rest[1:]), r.result)
	case first.Is("return"):
		if rest = rest.Skip("next"); len(rest) > 0 {
			r.store(r.assigned(rest), r.result)
		}
	case first.Is("raise"):
		r.raise(rest)
	case first.Is("exit", "continue"):
		_, condition, _ := rest.Cut("when")
		s.condition(condition)
	case first.Is("assert", "call"):
		condition, _, _ := rest.Cut(",")
		s.condition(condition)
	case first.Is("open") && rest.Has("for"):
		_, query, _ := rest.Cut("for")
		r.convert(r.rows(query), "a cursor")
	case first.Is("commit", "rollback", "get", "null", "close", "move"):
	default:
		query, targets := cutInto(p)
		if output := r.rows(query); len(targets) > 0 {
			r.assignRow(targets, output)
		}
	}
}

// raise lets any message show a key, and an error's a whole row. A row in the log may be there for a program.
func (r *reader) raise(p lex.Phrase) {
	r.excused = PassesRow
	if p.At(0).Is("debug", "log", "info", "notice", "warning") {
		r.excused = Unclear
	}
	for _, part := range p.Split(",", "using", "=", ":=") {
		r.top().condition(part)
	}
	r.excused = Safe
}

func (r *reader) isAssignment(p lex.Phrase) bool {
	target, _, found := p.Cut(":=", "=")
	isSubscript := func(t lex.Token) bool { return t.Kind == lex.Group && t.Text == "[" }
	return found && target.At(0).Kind == lex.Name && (len(target) == 1 || isSubscript(target[1]))
}

// assigned returns the value of what follows :=, which may have a FROM clause.
func (r *reader) assigned(p lex.Phrase) value {
	if !p.Has("from") {
		return r.top().expression(p)
	}
	return r.top().query(slices.Concat(lex.Scan("select"), p)).scalar()
}

// rows returns a row of the output of a query or an EXECUTE.
func (r *reader) rows(p lex.Phrase) value {
	if p.At(0).Is("execute") {
		return r.execute(p[1:])
	}
	return r.top().query(p)
}

func (r *reader) loop(p lex.Phrase) {
	r.enter(p)
	targets, over, _ := p[1:].Cut("in")
	switch {
	case p[0].Is("foreach"):
		r.assign(targets[:min(1, len(targets))], r.top().expression(over.Skip("array")))
	case over.Has(".."):
		r.top().condition(over)
	default:
		r.assignRow(targets, r.rows(over))
	}
}

// cutInto takes PL/pgSQL's INTO out of a statement.
func cutInto(p lex.Phrase) (statement, targets lex.Phrase) {
	for i, t := range p {
		if !t.Is("into") || p.At(i-1).Is("insert", "merge") {
			continue
		}
		rest := p[i+1:].Skip("strict")
		end := 1
		for rest.At(end).Is(",") {
			end += 2
		}
		return slices.Concat(p[:i], rest.From(end)), rest[:min(end, len(rest))]
	}
	return p, nil
}

func (r *reader) assignRow(targets lex.Phrase, output value) {
	into := value{kind: row}
	for _, target := range targets.Split(",") {
		into.fields = append(into.fields, r.top().expression(target))
	}
	switch only := into.scalar(); {
	case len(into.fields) != 1:
		r.store(output, into)
	case only.typeName == recordType:
		r.assign(targets, output)
	case only.kind == row:
		r.storeRow(output, only)
	case output.kind == row:
		r.store(output, into)
	default:
		r.store(output, only)
	}
}

// assign stores a value in a variable. A record takes on the fields of whatever it is given.
func (r *reader) assign(target lex.Phrase, v value) {
	into := r.top().expression(target)
	if into.typeName != recordType || v.kind != row || len(target.At(0).Parts) != 1 {
		r.store(v, into)
		return
	}
	if into.kind == row {
		v = either(into, v)
	}
	v.typeName = recordType
	r.variables[target[0].Last()] = v
}
