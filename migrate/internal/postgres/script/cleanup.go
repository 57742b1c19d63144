package script

import (
	"slices"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/sqltext"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/trigger"
)

// Finalize returns the steps that remove the UUID shape. Each locks one table.
func Finalize(p *model.Plan) []Step {
	wrappers := Wrappers(p, model.UUID)
	steps := []Step{{Name: "unwrap", Title: "withdraw the UUID shape of views", Views: wrappers, SQL: dropViews(wrappers...)}}
	for _, t := range p.Tables {
		views := []model.Name{t.In(model.UUID), t.In(model.Bigint)}
		step := brief(StepFinalize, "finalize ", t, slices.Concat(dropViews(views...), trigger.Drop(t), restoreTriggers(t, model.Bigint), dropUUIDs(t)))
		step.Views = views
		steps = append(steps, step)
	}
	return append(steps, tidy(p))
}

func dropUUIDs(t *model.Table) []string {
	var sql []string
	for _, k := range t.Checks {
		sql = append(sql, alter(t.Name, "DROP CONSTRAINT IF EXISTS %s", model.Interim(k.Name, "old", k.Serial)))
	}
	for _, x := range t.Indexes {
		switch {
		case x.Primary && (t.Key() == nil || legacyIndex(t) != spare(x)):
			sql = append(sql, dropIndex(t, spare(x)))
		case x.KeepsName():
			sql = append(sql, replaceUnique(t, x)...)
		case !x.Primary:
			sql = append(sql, dropIndex(t, model.Interim(x.Name, "old", x.Serial)))
		}
	}
	for _, c := range t.Columns {
		if !c.Legacy {
			sql = append(sql, alter(t.Name, "DROP IF EXISTS %s", c.UUIDTwin()))
			continue
		}
		sql = append(sql,
			alter(t.Name, "ALTER %[1]s DROP NOT NULL, ALTER %[1]s DROP DEFAULT", model.LegacyColumn),
			AddConstraint(t.Name, t.LegacyKey, "UNIQUE USING INDEX "+ident(legacyIndex(t))),
			"COMMENT ON COLUMN "+t.SQL()+"."+model.LegacyColumn+" IS NULL")
	}
	return sql
}

// replaceUnique gives a unique index's name to its twin, or drops the twin if the user has dropped the index.
func replaceUnique(t *model.Table, x *model.Index) []string {
	drop := func(name string) string {
		if x.Constraint {
			return alter(t.Name, "DROP CONSTRAINT IF EXISTS %s", name)
		}
		return dropIndex(t, name)
	}
	twin := model.Interim(x.Name, "new", x.Serial)
	return []string{
		do("BEGIN IF to_regclass(" + sqltext.Literal(t.Sibling(x.Name).SQL()) + ") IS NULL THEN EXECUTE " + sqltext.Literal(drop(twin)) + "; END IF; END"),
		drop(x.Name), renameIndex(t, twin, x.Name),
	}
}

func dropIndex(t *model.Table, name string) string {
	return "DROP INDEX IF EXISTS " + t.Sibling(name).SQL()
}

// Rollback returns the steps that undo the finished ones.
func Rollback(p *model.Plan, done func(step string) bool) ([]Step, error) {
	var steps []Step
	if done(StepSwap) {
		swap, err := SwapTo(p, model.UUID)
		if err != nil {
			return nil, err
		}
		steps = append([]Step{swap}, afterSwap(p, "undo ")...)
	} else if done(StepPublish) {
		views := append(Wrappers(p, model.Bigint), TableViews(p, model.Bigint)...)
		steps = []Step{{Name: "withdraw", Title: "withdraw the bigint views", Views: views, SQL: dropViews(views...)}}
	}
	for _, t := range p.Tables {
		// The view goes in the same commit as the columns, so its users never see the table with them.
		step := brief(StepRestore, "restore ", t, dropViews(t.In(model.UUID)))
		step.Views = []model.Name{t.In(model.UUID)}
		if done(TableStep(StepSync, t)) {
			step.SQL = slices.Concat(step.SQL, trigger.Drop(t), restoreTriggers(t, model.UUID), dropTwins(t))
		} else {
			step.Tables = nil
		}
		steps = append(steps, step)
	}
	return append(steps, tidy(p)), nil
}

// dropTwins drops the bigint columns, which take their indexes and constraints with them.
func dropTwins(t *model.Table) []string {
	var sql []string
	if pk := t.PrimaryKey(); pk != nil {
		sql = append(sql, dropIndex(t, spare(pk)), dropIndex(t, legacyIndex(t)))
	}
	for _, c := range t.Columns {
		sql = append(sql, alter(t.Name, "DROP IF EXISTS %s", c.BigintTwin()))
	}
	return sql
}

func tidy(p *model.Plan) Step {
	sql := []string{
		// These are left by tables that the user dropped.
		do(`DECLARE f regprocedure; BEGIN FOR f IN SELECT oid FROM pg_proc WHERE pronamespace = 'snowkey'::regnamespace AND proname ~ '^(sync|resync|sync_spelling)_[0-9]+$' ` +
			`LOOP EXECUTE 'DROP FUNCTION ' || f; END LOOP; END`),
		"DROP FUNCTION IF EXISTS " + trigger.HelperFunctions,
		"DROP TABLE IF EXISTS snowkey.claims",
	}
	for _, schema := range p.OwnSchemas {
		sql = append(sql, DropSchema(schema))
	}
	return Step{Name: "tidy", Title: "drop the view schemas", SQL: sql}
}

// Purge returns the statements that drop the map and the ID function.
func Purge() []string {
	return []string{
		"DROP TABLE IF EXISTS snowkey.map",
		"DROP FUNCTION IF EXISTS snowkey.next_id()",
		"DROP SEQUENCE IF EXISTS snowkey.slots, snowkey.slots_version",
	}
}
