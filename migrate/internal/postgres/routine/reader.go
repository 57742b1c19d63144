package routine

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/catalog"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/lex"
)

// reader is one pass over a function's body.
type reader struct {
	schema   *Schema
	function *Function
	fired    firing
	report   *Report
	body     lex.Phrase

	variables map[string]value
	// variablesWin is set if a variable hides a column of its name.
	variablesWin bool
	result       value
	// keyNames are the names of the keys of every relation that the body may name.
	keyNames []string

	// start and end bound the statement that is being read.
	start, end int
	// inString is set while that is the text of an EXECUTE.
	inString bool
	// excused is the worst verdict that goes unreported there, as in a message.
	excused Verdict
	// bypassesViews is set once a changing relation has been named in full, or by a partition.
	bypassesViews bool
	// picksByTable is set after a branch that may keep statements for the other tables that fire the function.
	picksByTable bool
	// assignments lists, for each variable, the statements that set it.
	assignments map[string][]lex.Phrase
}

func newReader(s *Schema, f *Function, fired firing, report *Report) *reader {
	r := &reader{schema: s, function: f, fired: fired, report: report, body: f.Tokens()}
	r.variables = map[string]value{}
	r.assignments = map[string][]lex.Phrase{}
	r.variablesWin = r.body.Has("use_variable")
	for _, t := range r.body.Flat() {
		for _, named := range s.Relations[t.Last()] {
			r.keyNames = append(r.keyNames, named.keyNames()...)
		}
	}
	return r
}

// top returns the scope of an expression that is in no query.
func (r *reader) top() *scope { return &scope{reader: r} }

func (r *reader) read() {
	r.declareSignature()
	switch r.function.Language {
	case "plpgsql":
		r.readPLpgSQL()
	case "sql":
		r.readSQL()
	default:
		r.readOtherLanguage()
	}
	r.readLookups()
	// A table and a view of another can have keys of different kinds.
	if r.bypassesViews && r.report.FollowsPath && r.report.UsesKeys {
		r.report.NeedsTables = true
	}
}

func (r *reader) declareSignature() {
	f := r.function
	r.result = r.typeOf(lex.Scan(f.Result)).labelled("its result")
	var outputs []value
	inputs := 0
	for i, name := range f.ArgumentNames {
		v := r.typeOf(lex.Scan(f.ArgumentTypes[i]))
		if v.whole != nil {
			r.report.HasRowType = true
			r.doubt(v, "takes a row of "+v.whole.String()+", which a row of its views is not")
		}
		r.variables[name] = v
		isOutput := f.isOutput(i)
		if isOutput {
			outputs = append(outputs, v.named(name).labelled("its result "+name))
		}
		// PL/pgSQL numbers the output arguments too.
		if f.Language != "sql" || !isOutput || f.ArgumentModes[i] == "b" {
			inputs++
			r.variables[fmt.Sprint("$", inputs)] = v
		}
	}
	if r.result.whole != nil {
		r.report.HasRowType = true
		r.doubt(r.result, "returns rows of "+r.result.whole.String()+", which the rows of its views are not")
	}
	if len(outputs) > 1 {
		r.result = value{kind: row, fields: outputs, label: "its result"}
	}
	if f.Result == "trigger" {
		r.variables["new"], r.variables["old"] = value{}, value{}
	}
	if on := r.fired.on; on != nil {
		r.result = rowOf(on).labelled("its result")
		r.variables["new"], r.variables["old"] = rowOf(on), rowOf(on)
		r.keyNames = append(r.keyNames, on.keyNames()...)
	}
	if r.fired.on.changes() {
		addOnce(&r.report.Changing, r.fired.on.Name)
	}
}

func (r *reader) readSQL() {
	statements := r.body.Skip("begin", "atomic").Split(";")
	statements = slices.DeleteFunc(statements, func(p lex.Phrase) bool { return len(p.Skip("end")) == 0 })
	for i, p := range statements {
		r.enter(p)
		if p.At(0).Is("return") {
			r.store(r.top().expression(p[1:]), r.result)
			continue
		}
		output := r.top().query(p)
		if i == len(statements)-1 && r.function.Result != "void" {
			r.storeRow(output, r.result)
		}
	}
}

// queriedName matches what may be a relation in a query, however the query is quoted.
var queriedName = regexp.MustCompile(`(?i)\b(?:from|join|into|update)\s+((?:[\w.[:^ascii:]]|\\?"\w+\\?")+)`)

// readOtherLanguage can go only by the words in the body.
func (r *reader) readOtherLanguage() {
	unread := "is written in " + r.function.Language + ", which the plan cannot read, and "
	if r.fired.on.changes() {
		r.report.UsesKeys, r.report.FollowsPath = true, true
		r.doubt(value{}, unread+"is given the rows of "+r.fired.on.String())
	}
	for _, match := range queriedName.FindAllStringSubmatch(r.function.Body, -1) {
		for _, named := range r.changingNamed(strings.ReplaceAll(match[1], `\`, "")) {
			r.report.UsesKeys = true
			r.doubt(value{}, unread+"seems to query "+named.String())
		}
	}
}

// enter notes the statement that is read next.
func (r *reader) enter(statement lex.Phrase) {
	if len(statement) > 0 && !r.inString {
		r.start, r.end = statement[0].Start, statement[len(statement)-1].End
	}
}

func (r *reader) doubt(v value, does string) { r.find(Unclear, v, does, catalog.ColumnName{}) }

// find reports a problem with a value in the present statement.
func (r *reader) find(verdict Verdict, v value, does string, staying catalog.ColumnName) {
	if verdict == Fails && r.picksByTable {
		verdict = Unclear
	}
	if verdict <= max(r.report.Verdict, r.excused) {
		return
	}
	r.report.Problem = Problem{Verdict: verdict, Does: does, Staying: staying}
	if r.end == 0 {
		return
	}
	at := v.at
	if r.inString || at < r.start || at >= r.end {
		at = r.start
	}
	r.report.Line = 1 + strings.Count(r.function.Body[:at], "\n")
	r.report.Code = excerpt(r.function.Body[r.start:at], r.function.Body[at:r.end])
}

// excerpt returns the line around a place in a statement, cut short if it is long.
func excerpt(before, after string) string {
	const most = 60
	head := []rune(before[strings.LastIndex(before, "\n")+1:])
	line, _, _ := strings.Cut(after, "\n")
	tail := []rune(line)
	if len(head) > most {
		head = append([]rune("..."), head[len(head)-most:]...)
	}
	if len(tail) > most {
		tail = append(tail[:most], []rune("...")...)
	}
	return strings.Join(strings.Fields(string(head)+string(tail)), " ")
}
