// Package trigger writes the functions and triggers that keep each column and its twin in step.
// Their PL/pgSQL is in the folder sql, and the golden files of package script show it filled in.
//
// A table has up to three triggers:
//
//   - The first sync trigger fires before the user's triggers, so that they see both shapes. It
//     completes each column and its twin from the map, and adds the pairs that the map lacks.
//   - The last sync trigger exists if a user's trigger can change the row. It fires after those,
//     and makes the twins follow what they changed.
//   - The spelling trigger exists if the table's key is text. See spelling.go.
//
// They name only the map and their own table, so each table can be swapped by itself.
package trigger

import (
	"embed"
	"fmt"
	"strings"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/sqltext"
)

//go:embed sql/*.sql
var files embed.FS

var templates = sqltext.ParseTemplates(files)

// Install returns the statements that give a table its triggers for the time of the backfill.
// Until that is over, any update fills its row, since it may move the row behind the backfill.
func Install(_ *model.Plan, t *model.Table) ([]string, error) {
	first := trigger{
		Name:     model.FirstTrigger,
		Table:    t.Name,
		Events:   "BEFORE INSERT OR UPDATE",
		When:     NotBackfill(t),
		Function: SyncName(t, false),
	}
	var sql sqltext.Statements
	sql.TryAll(functions(t, model.UUID, model.UUID))
	sql.Try(closeFunctions(signatures(t)...))
	sql.TryAll(first.create())
	if t.BeforeTriggers {
		last := first
		last.Name, last.Function = model.LastTrigger, SyncName(t, true)
		sql.TryAll(last.create())
	}
	return sql.Result()
}

// BothWays returns the statements that let a write to either a column or its twin set the other.
// Every row must be filled by then.
func BothWays(_ *model.Plan, t *model.Table) ([]string, error) {
	var columns []string
	for _, c := range t.Columns {
		columns = append(columns, c.Name, c.BigintTwin())
	}
	first := trigger{
		Name:     model.FirstTrigger,
		Table:    t.Name,
		Events:   "BEFORE INSERT OR UPDATE OF " + sqltext.Idents(columns),
		Function: SyncName(t, false),
	}
	if t.Partitioned {
		// A partition that comes with rows of its own is filled in any phase.
		first.When = NotBackfill(t)
	}
	var sql sqltext.Statements
	sql.TryAll(functions(t, model.UUID, either))
	sql.TryAll(first.create())
	return sql.Result()
}

// AfterSwap returns the statements that fit the triggers to a table that has just been given a shape.
// Either column still leads, for a foreign key may be in the other shape and cascade to a twin.
func AfterSwap(_ *model.Plan, t *model.Table, shape model.Shape) ([]string, error) {
	return functions(t, shape, either)
}

// Drop returns the statements that take a table's triggers and their functions away.
func Drop(t *model.Table) []string {
	var sql []string
	for _, name := range []string{model.FirstTrigger, model.LastTrigger, spellingTriggerName} {
		sql = append(sql, "DROP TRIGGER IF EXISTS "+sqltext.Ident(name)+" ON "+t.SQL())
	}
	return append(sql, "DROP FUNCTION IF EXISTS "+strings.Join(signatures(t), ", "))
}

// signatures returns those of all the trigger functions that a table can have.
func signatures(t *model.Table) []string {
	return []string{SyncName(t, false), SyncName(t, true), spellingName(t)}
}

// NotBackfill is false only in the backfill. It checks the role, since any role can set the setting.
func NotBackfill(t *model.Table) string {
	return fmt.Sprintf("(current_setting('%s', true) IS DISTINCT FROM 'on' OR NOT pg_has_role(%s, 'USAGE'))",
		model.BackfillSetting, sqltext.Literal(t.Owner))
}

// functions returns the statements that make a table's trigger functions while it has a shape.
// In the first of them, the columns of the shape lead set their twins.
func functions(t *model.Table, shape, lead model.Shape) ([]string, error) {
	var sql sqltext.Statements
	sql.TryAll(firstSync(t, shape, lead).create(SyncName(t, false)))
	if t.BeforeTriggers {
		sql.TryAll(lastSync(t, shape).create(SyncName(t, true)))
	}
	sql.TryAll(spellingTrigger(t, shape))
	return sql.Result()
}

// function is what sql/function.sql needs.
type function struct {
	Signature, Body    string
	SetsItsOwnSettings bool
}

func (f function) create() (string, error) {
	f.Body = "\n" + f.Body + "\n"
	return sqltext.Render(templates, "function", f)
}

// trigger is what sql/trigger.sql needs. Events, When and Function are SQL.
type trigger struct {
	Name     string
	Table    model.Name
	Events   string
	When     string
	Function string
}

// create returns the statements that make the trigger, and have it fire for replicated writes too.
func (g trigger) create() ([]string, error) {
	var sql sqltext.Statements
	sql.Try(sqltext.Render(templates, "trigger", g))
	sql.Add("ALTER TABLE " + g.Table.SQL() + " ENABLE ALWAYS TRIGGER " + sqltext.Ident(g.Name))
	return sql.Result()
}
