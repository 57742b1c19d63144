package script

import (
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/sqltext"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/trigger"
)

// enableClauses restore each state of pg_trigger.tgenabled but the usual one.
var enableClauses = map[string]string{"D": "DISABLE", "A": "ENABLE ALWAYS", "R": "ENABLE REPLICA"}

func dropTrigger(g *model.Trigger) string { return "DROP TRIGGER " + on(g.Name, g.On) }

func (w *writer) createGuardedTrigger(t *model.Table, g *model.Trigger, shape model.Shape) {
	w.Add(guarded(t, g, shape))
	w.comment("TRIGGER "+on(g.Name, g.On), g.Comment)
	if clause, unusual := enableClauses[g.Enabled]; unusual {
		w.alter(g.On, clause+" TRIGGER %s", g.Name)
	}
}

// guarded returns a user's trigger as it stands during the migration: silent in the backfill, and
// fired by an update of either a column or its twin.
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

// unguardTriggers gives a table's triggers their own definitions back.
func (w *writer) unguardTriggers(t *model.Table, shape model.Shape) {
	for _, g := range t.Triggers {
		w.Try(sqltext.RenderBlock(templates, "unguard", struct {
			*model.Trigger
			Guard, Create string
		}{g, model.BackfillSetting, g.DefFor(shape)}))
	}
}
