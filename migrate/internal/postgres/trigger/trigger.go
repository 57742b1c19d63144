// Package trigger writes the functions and triggers that keep each column and its twin in step.
package trigger

import (
	"embed"
	"fmt"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/sqltext"
)

//go:embed sql/*.sql
var files embed.FS

var templates = sqltext.ParseTemplates(files)

var ident = sqltext.Ident

// Install returns the statements that give a table its triggers for the time of the backfill.
func Install(p *model.Plan, t *model.Table) ([]string, error) {
	// Until the backfill is over any update fills its row, since it may move the row behind the backfill.
	when := "WHEN " + NotBackfill(t) + " "
	var sql sqltext.Statements
	sql.TryAll(syncFunctions(p, t, model.UUID, false))
	sql.Add(syncTrigger(t, false, "INSERT OR UPDATE", when)...)
	sql.Add("REVOKE ALL ON FUNCTION " + SyncName(t, false) + " FROM PUBLIC")
	if t.BeforeTriggers {
		sql.Add(syncTrigger(t, true, "INSERT OR UPDATE", when)...)
		sql.Add("REVOKE ALL ON FUNCTION " + SyncName(t, true) + " FROM PUBLIC")
	}
	return sql.Result()
}

// BothWays returns the statements that let a write to either a column or its twin set the other.
// Every row must be filled by then.
func BothWays(p *model.Plan, t *model.Table) ([]string, error) {
	var columns []string
	for _, c := range t.Columns {
		columns = append(columns, c.Name, c.BigintTwin())
	}
	var sql sqltext.Statements
	sql.TryAll(syncFunctions(p, t, model.UUID, true))
	sql.Add(syncTrigger(t, false, "INSERT OR UPDATE OF "+sqltext.Idents(columns), "")...)
	return sql.Result()
}

// AfterSwap returns the statements that fit the triggers to a table that has just been given a shape.
// Only a rollback gives the UUID shape, and from then on the UUID columns lead.
func AfterSwap(p *model.Plan, t *model.Table, shape model.Shape) ([]string, error) {
	return syncFunctions(p, t, shape, shape == model.Bigint)
}

// NotBackfill is false only in the backfill. It checks the role, since any role can set the setting.
func NotBackfill(t *model.Table) string {
	return fmt.Sprintf("(current_setting('%s', true) IS DISTINCT FROM 'on' OR NOT pg_has_role(%s, 'USAGE'))",
		model.BackfillSetting, sqltext.Literal(t.Owner))
}
