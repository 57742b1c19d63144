package script

import (
	"fmt"
	"strings"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/sqltext"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/trigger"
)

// guarded returns a user's trigger as it stands during the migration: silent in the backfill, and
// fired by an update of either column of a pair.
func guarded(t *model.Table, g *model.Trigger, shape model.Shape) string {
	front, call, _ := sqltext.Cut(g.DefFor(shape), "EXECUTE")
	front, condition, found := sqltext.Cut(front, "WHEN")
	if found {
		condition = " AND" + condition
	}
	var twins []string
	for _, name := range g.UpdateOf {
		if c := t.Column(name); c != nil {
			twins = append(twins, c.Twin(shape))
		}
	}
	if len(twins) > 0 {
		events, rest, _ := sqltext.Cut(front, "OF")
		front = events + "OF " + sqltext.Idents(twins) + "," + rest
	}
	return front + "WHEN (" + trigger.NotBackfill(t) + condition + ") EXECUTE" + call
}

func dropTrigger(g *model.Trigger) string { return "DROP TRIGGER " + on(g.Name, g.On) }

func createTrigger(g *model.Trigger, def string) []string {
	sql := append([]string{def}, comment("TRIGGER "+on(g.Name, g.On), g.Comment)...)
	if state, special := map[string]string{"D": "DISABLE", "A": "ENABLE ALWAYS", "R": "ENABLE REPLICA"}[g.Enabled]; special {
		sql = append(sql, alter(g.On, state+" TRIGGER %s", g.Name))
	}
	return sql
}

// restoreTriggers takes the guards off. A trigger that the user has since replaced or dropped stays
// so, and one that they have switched on or off keeps that state.
func restoreTriggers(t *model.Table, shape model.Shape) []string {
	var sql []string
	for _, g := range t.Triggers {
		plain := *g
		plain.Enabled = ""
		var body strings.Builder
		for _, statement := range append([]string{dropTrigger(g)}, createTrigger(&plain, g.DefFor(shape))...) {
			body.WriteString("EXECUTE " + sqltext.Literal(statement) + "; ")
		}
		sql = append(sql, do(fmt.Sprintf(`DECLARE state text := (SELECT CASE tgenabled WHEN 'D' THEN 'DISABLE' WHEN 'A' THEN 'ENABLE ALWAYS' WHEN 'R' THEN 'ENABLE REPLICA' ELSE 'ENABLE' END
    FROM pg_trigger WHERE tgrelid = %[1]s::regclass AND tgname = %[2]s AND strpos(pg_get_triggerdef(oid), '%[3]s') > 0);
BEGIN IF state IS NOT NULL THEN %[4]sEXECUTE format('ALTER TABLE %%s %%s TRIGGER %%I', %[1]s, state, %[2]s); END IF; END`,
			sqltext.Literal(t.SQL()), sqltext.Literal(g.Name), model.BackfillSetting, body.String())))
	}
	return sql
}
