package routine

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/lex"
)

// This file judges SQL that can be searched only for names: that which is put together at run time,
// and statements that are no queries.

// execute judges what follows EXECUTE, and returns a row of its output.
func (r *reader) execute(p lex.Phrase) value {
	text, using, _ := p.Cut("using")
	parameters := map[string]value{}
	for i, parameter := range using.Split(",") {
		parameters[fmt.Sprint("$", i+1)] = r.top().expression(parameter)
	}
	if len(text) == 1 && text[0].Kind == lex.String {
		return r.constantSQL(text[0].Text, parameters)
	}
	r.top().condition(text)
	for _, name := range slices.Sorted(maps.Keys(parameters)) {
		r.convert(parameters[name], "EXECUTE")
	}
	r.builtSQL(text)
	return value{}
}

func (r *reader) constantSQL(sql string, parameters map[string]value) (output value) {
	variables := r.variables
	r.variables, r.inString = parameters, true
	for _, statement := range lex.Scan(sql).Statements() {
		output = r.top().query(statement)
	}
	r.variables, r.inString = variables, false
	return output
}

// findAssignments notes which statements set each variable, wherever they are in the body.
func (r *reader) findAssignments() {
	start := 0
	for i := 0; i <= len(r.body); i++ {
		if i < len(r.body) && !r.body[i].Is(";") {
			continue
		}
		p := r.body[start:i]
		start = i + 1
		for j, t := range p {
			beginsStatement := j == 0 || p[j-1].Is("declare", "begin", "then", "else", "loop")
			switch {
			case p.At(j-1).Is("into", "strict", "for", "foreach"):
				r.assignments[t.Last()] = append(r.assignments[t.Last()], p[j:], p[:j])
			case beginsStatement && t.Kind == lex.Name && p[j:].Has(":=", "=", "default"):
				r.assignments[t.Last()] = append(r.assignments[t.Last()], p[j+1:])
			}
		}
	}
}

// ingredients returns the tokens of an expression, and of whatever its variables are made from.
func (r *reader) ingredients(p lex.Phrase) lex.Phrase {
	tokens := p.Flat()
	followed := map[string]bool{}
	for i := 0; i < len(tokens); i++ {
		if tokens[i].Kind != lex.Name {
			continue
		}
		name := tokens[i].Parts[0]
		if _, isVariable := r.variables[name]; isVariable && !followed[name] {
			followed[name] = true
			tokens = append(tokens, slices.Concat(r.assignments[name]...).Flat()...)
		}
	}
	return tokens
}

// handedSQL judges the arguments of a function that runs SQL. A string among them may be only a message.
func (r *reader) handedSQL(arguments lex.Phrase) {
	mayBeSQL := func(t lex.Token) bool {
		words := lex.Scan(t.Text)
		return t.Kind == lex.String && (len(words) == 1 || words.At(0).Is(statementVerbs...))
	}
	if slices.ContainsFunc(r.ingredients(arguments), mayBeSQL) {
		r.builtSQL(arguments)
	}
}

// builtSQL judges the SQL that an expression puts together, by the strings that go into it.
func (r *reader) builtSQL(p lex.Phrase) {
	tokens := r.ingredients(p)
	var texts []string
	for _, t := range tokens {
		if t.Kind == lex.String {
			texts = append(texts, t.Text)
		}
	}
	if tokens.Mentions("tg_argv") {
		texts = append(texts, r.fired.arguments...)
	}
	// A quote may open in one string and close in the next.
	sql := lex.Scan(strings.ReplaceAll(strings.Join(texts, "\n"), "'", " "))
	named := r.changingIn(sql)
	for _, text := range texts {
		named = append(named, r.changingNamed(text)...)
	}
	namesOwnTable := tokens.Mentions("tg_table_name", "tg_relname", "tg_relid")
	if on := r.fired.on; on.changes() && namesOwnTable && r.mentionsKeysOf(sql, on) {
		r.note(on, !tokens.Mentions("tg_table_schema", "tg_relid"))
		named = append(named, on)
	}
	// Any table may be meant, and it must have the shape of the trigger's rows.
	if r.fired.on.changes() && !tokens.Mentions("tg_table_schema", "tg_relid") && r.report.UsesKeys {
		r.note(r.fired.on, true)
	}
	r.judgeByNames(sql, named, "puts together SQL on ")
}

// changingNamed returns the changing relation whose name is all of a string, if there is one.
func (r *reader) changingNamed(text string) []*Relation {
	schema, name := "", text
	if p := lex.Scan(text); len(p) == 1 && p[0].Kind == lex.Name && r.schema.Relations[text] == nil {
		schema, name = p[0].Qualifier(), p[0].Last()
	}
	if !r.findRelation(schema, name).changes() {
		return nil
	}
	return []*Relation{r.relation(schema, name)}
}

// otherStatement judges a statement that is no query.
func (s *scope) otherStatement(p lex.Phrase) {
	named := s.changingIn(p)
	s.judgeByNames(p, named, "has a statement that the plan cannot follow on ")
	for _, t := range p.Flat() {
		if t.Kind != lex.Name {
			continue
		}
		if with := s.withs[t.Last()]; with.holdsKeys() {
			s.doubt(with, "has a statement that the plan cannot follow on the keys in "+t.Last())
		}
		if _, isVariable := s.variables[t.Parts[0]]; isVariable {
			s.convert(s.name(t), strings.ToUpper(p[0].Text))
		}
		s.functionsNamed(t)
	}
	if p.At(0).Is("do") {
		s.builtSQL(p)
	}
}

var (
	beforeRelation = strings.Fields(`from join into update table only on of like truncate lock analyze view copy using
		references exists concurrently`)
	movingRows     = strings.Fields("select insert update delete merge copy")
	statementVerbs = slices.Concat(movingRows, strings.Fields("with table create alter drop truncate refresh analyze"))
)

// changingIn returns the changing relations that stand where a statement can name one.
func (r *reader) changingIn(p lex.Phrase) []*Relation {
	var named []*Relation
	tokens := p.Flat()
	inList := false
	for i, t := range tokens {
		before := tokens.At(i - 1)
		isNamed := before.Is(beforeRelation...) || before.Is(".") || inList && before.Is(",")
		inList = t.Is("from", "truncate", "lock", "analyze") || inList && (t.Is(",") || !t.Is("where", "select", ";"))
		if isNamed && r.isTransition(t) && r.fired.on.Changes {
			named = append(named, r.fired.on)
		} else if isNamed && r.findRelation(t.Qualifier(), t.Last()).changes() {
			named = append(named, r.relation(t.Qualifier(), t.Last()))
		}
	}
	return named
}

func (r *reader) mentionsKeysOf(p lex.Phrase, named *Relation) bool {
	keys := named.keyNames()
	tokens := p.Flat()
	for i, t := range tokens {
		isStar := t.Last() == "*" || t.Is("*") && !tokens.At(i-2).Is("count")
		if isStar || slices.Contains(keys, t.Last()) {
			return true
		}
	}
	return false
}

// judgeByNames doubts SQL that may read or write the rows of the named relations. Any other, such as
// TRUNCATE, only needs the tables themselves.
func (r *reader) judgeByNames(p lex.Phrase, named []*Relation, does string) {
	for _, relation := range named {
		r.report.NeedsTables = true
		copiesColumns := p.Mentions("like", "as") && !p.Mentions("partition")
		if p.Mentions(movingRows...) || copiesColumns || r.mentionsKeysOf(p, relation) {
			r.report.UsesKeys = true
			r.doubt(value{}, does+relation.String())
		}
	}
}
