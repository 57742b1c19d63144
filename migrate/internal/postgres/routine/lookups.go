package routine

import (
	"slices"
	"strings"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/lex"
)

// This file judges code that asks PostgreSQL about a table, or about what a write to one has done.

var (
	// These take a relation's name as text, and find its view if the name is bare.
	takingNames = strings.Fields(`regclass to_regclass pg_get_serial_sequence
		pg_relation_size pg_table_size pg_indexes_size pg_total_relation_size`)
	columnCatalogs = strings.Fields("information_schema.columns pg_attribute")
)

// readLookups goes by the words in the whole body, since a table's name can get there through a variable.
func (r *reader) readLookups() {
	if _, found := r.firstOf(takingNames); found {
		r.lookUpTables()
	}
	if t, found := r.firstOf(columnCatalogs); found {
		for _, named := range r.lookUpTables() {
			r.enter(lex.Phrase{t})
			r.doubt(value{}, "seems to list the columns of "+named.String()+", which gains some at start")
		}
	}
	if t, found := r.firstOf([]string{"lastval"}); found && len(r.report.Changing) > 0 {
		r.enter(lex.Phrase{t})
		r.doubt(value{}, "calls lastval(), which reads Snowkey's sequence after a write that is given an ID")
	}
}

// firstOf returns the first of the names that the body has, with or without pg_catalog before it.
func (r *reader) firstOf(names []string) (lex.Token, bool) {
	for _, t := range r.body.Flat() {
		if slices.Contains(names, strings.TrimPrefix(strings.Join(t.Parts, "."), "pg_catalog.")) {
			return t, true
		}
	}
	return lex.Token{}, false
}

// lookUpTables returns the changing relations whose names the body has as text.
func (r *reader) lookUpTables() []*Relation {
	var named []*Relation
	for _, t := range r.body.Flat() {
		if t.Kind != lex.String {
			continue
		}
		found := r.changingNamed(t.Text)
		named = append(named, found...)
		if len(found) > 0 && !strings.Contains(t.Text, ".") {
			r.report.NeedsTables = true
		}
	}
	if on := r.fired.on; on.changes() && r.body.Mentions("tg_table_name", "tg_relname", "tg_relid") {
		r.note(on, !r.body.Mentions("tg_table_schema", "tg_relid"))
		named = append(named, on)
	}
	return named
}
