package script

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/sqltext"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/trigger"
)

// Cutover returns the steps that put the bigint columns under the original names.
func Cutover(p *model.Plan) ([]Step, error) {
	swap, err := SwapTo(p, model.Bigint)
	return append([]Step{swap, {Name: StepRecord, Title: "record the schema", Kind: Record}}, afterSwap(p, "")...), err
}

// SwapTo returns the one transaction that gives the tables a shape. Everything that is bound to a
// column by number is dropped, and made again by name once the columns have changed places.
//
// Only one set of foreign keys exists at a time, so that writers pay for one. The new set is
// enforced from this commit on, and is validated afterwards against rows that were just verified.
func SwapTo(p *model.Plan, shape model.Shape) (Step, error) {
	step := Step{Name: StepSwap, Title: "swap the columns", Kind: Swap, Views: Wrappers(p, shape)}
	step.Advice = "nothing was changed; correct the cause, which may be in --cutover-sql or --rollback-sql, and run the command again"
	userSQL := p.Choices.CutoverSQL
	sql := dropViews(step.Views...)
	if shape == model.UUID {
		step.Name, step.Title, userSQL = StepUnswap, "swap the columns back", p.Choices.RollbackSQL
		sql = append(sql, dropViews(TableViews(p, model.Bigint)...)...)
	}
	for _, v := range slices.Backward(p.Views) {
		step.Views = append(step.Views, v.On)
	}
	for _, t := range p.Tables {
		step.Views, step.Tables = append(step.Views, t.In(model.UUID), t.In(model.Bigint)), append(step.Tables, t.Name)
	}
	for _, policy := range p.Policies {
		if !slices.Contains(step.Tables, policy.On) {
			step.Tables = append(step.Tables, policy.On)
		}
	}
	sql = append(sql, dropDependents(p)...)
	for _, t := range p.Tables {
		functions, err := trigger.AfterSwap(p, t, shape)
		if err != nil {
			return Step{}, err
		}
		sql = slices.Concat(sql, swapTable(t, shape), functions)
	}
	step.SQL = slices.Concat(sql, runUserSQL(p, userSQL), createDependents(p, shape))
	return step, nil
}

func dropDependents(p *model.Plan) []string {
	var sql []string
	for _, policy := range p.Policies {
		sql = append(sql, "DROP POLICY "+on(policy.Name, policy.On))
	}
	for _, v := range slices.Backward(p.Views) {
		sql = append(sql, "DROP "+viewKind(v))
	}
	for _, x := range p.Statistics {
		sql = append(sql, "DROP "+statistics(x))
	}
	for _, k := range p.ForeignKeys {
		sql = append(sql, alter(k.On, "DROP CONSTRAINT %s", k.Name))
	}
	for _, t := range p.Tables {
		for _, g := range t.Triggers {
			sql = append(sql, dropTrigger(g))
		}
	}
	return sql
}

func statistics(x *model.Statistic) string {
	return "STATISTICS " + ident(x.Schema) + "." + ident(x.Name)
}

func createDependents(p *model.Plan, shape model.Shape) []string {
	var sql []string
	for _, t := range p.Tables {
		for _, g := range t.Triggers {
			sql = append(sql, createTrigger(g, guarded(t, g, shape))...)
		}
	}
	for _, k := range p.ForeignKeys {
		sql = append(append(sql, AddConstraint(k.On, k.Name, k.Def+" NOT VALID")), comment("CONSTRAINT "+on(k.Name, k.On), k.Comment)...)
	}
	for _, x := range p.Statistics {
		sql = append(sql, x.DefFor(shape), fmt.Sprint("ALTER ", statistics(x), " SET STATISTICS ", x.Target), "ALTER "+statistics(x)+" OWNER TO "+ident(x.Owner))
		sql = append(sql, comment(statistics(x), x.Comment)...)
	}
	for _, v := range p.Views {
		if sql = append(sql, createView(v, shape)...); shape == model.Bigint {
			sql = append(sql, wrapper(v, model.UUID)...)
		}
	}
	for _, policy := range p.Policies {
		sql = append(append(sql, CreatePolicy(policy, shape)), comment("POLICY "+on(policy.Name, policy.On), policy.Comment)...)
	}
	return sql
}

func swapTable(t *model.Table, shape model.Shape) []string {
	out, in := "old", "new"
	if shape == model.UUID {
		out, in = in, out
	}
	var sql []string
	exchange := func(name string, serial int) {
		sql = append(sql,
			alter(t.Name, "RENAME CONSTRAINT %s TO %s", name, model.Interim(name, out, serial)),
			alter(t.Name, "RENAME CONSTRAINT %s TO %s", model.Interim(name, in, serial), name))
	}
	for _, c := range t.Columns {
		sql = append(sql, RenameColumn(t.Name, c.Name, c.Twin(shape)), RenameColumn(t.Name, c.Twin(shape.Other()), c.Name))
		if c.NotNullName != "" {
			exchange(c.NotNullName, c.Num)
		}
		if c.HasDefault && shape == model.Bigint {
			sql = append(sql, alter(t.Name, "ALTER %s SET DEFAULT snowkey.next_id()", c.Name))
		} else if c.HasDefault {
			sql = append(sql, alter(t.Name, "ALTER %s DROP DEFAULT", c.BigintTwin()))
		}
	}
	for _, k := range t.Checks {
		exchange(k.Name, k.Serial)
	}
	for _, x := range t.Indexes {
		incoming, name := model.Interim(x.Name, in, x.Serial), x.Name
		switch {
		case x.Primary:
			if shape == model.UUID {
				incoming = spare(x)
			}
			sql = slices.Concat(sql,
				[]string{alter(t.Name, "DROP CONSTRAINT %[1]s, ADD CONSTRAINT %[1]s PRIMARY KEY USING INDEX %[2]s", x.Name, incoming)},
				comment("CONSTRAINT "+on(x.Name, t.Name), x.ConstraintComment), comment("INDEX "+t.Sibling(x.Name).SQL(), x.Comment))
		case !x.KeepsName():
			sql = append(sql, renameIndex(t, x.Name, model.Interim(x.Name, out, x.Serial)), renameIndex(t, incoming, x.Name))
		case shape == model.Bigint:
			name = incoming
		}
		if x.Clustered {
			sql = append(sql, alter(t.Name, "CLUSTER ON %s", name))
		}
		if x.ReplicaIdentity {
			sql = append(sql, alter(t.Name, "REPLICA IDENTITY USING INDEX %s", name))
		}
	}
	return sql
}

func renameIndex(t *model.Table, from, to string) string {
	return "ALTER INDEX IF EXISTS " + t.Sibling(from).SQL() + " RENAME TO " + ident(to)
}

// runUserSQL runs the user's statements on their usual search path, less the view schemas. Inside
// EXECUTE a COMMIT is an error, so they cannot split the swap in two.
func runUserSQL(p *model.Plan, sql string) []string {
	if sql == "" {
		return nil
	}
	var views []string
	for _, schema := range slices.Sorted(maps.Keys(ViewSchemas(p))) {
		views = append(views, sqltext.Literal(schema))
	}
	return []string{
		"SET LOCAL search_path TO DEFAULT",
		"SELECT set_config('search_path', coalesce(string_agg(quote_ident(s), ','), ''), true) FROM unnest(current_schemas(false)) s WHERE s NOT IN (" + strings.Join(views, ", ") + ")",
		"SET LOCAL check_function_bodies = on",
		do("BEGIN EXECUTE " + sqltext.Dollar("\n"+sql+"\n") + "; END"),
		"SET LOCAL search_path = pg_catalog",
	}
}

// afterSwap returns the slow work that a swap leaves.
func afterSwap(p *model.Plan, prefix string) []Step {
	steps := refreshes(p, prefix)
	for _, t := range p.Tables {
		var sql []string
		for _, k := range p.ForeignKeys {
			if k.On == t.Name && k.Valid {
				sql = append(sql, alter(k.On, "VALIDATE CONSTRAINT %s", k.Name))
			}
		}
		if slices.ContainsFunc(p.Statistics, func(x *model.Statistic) bool { return x.On == t.Name }) {
			sql = append(sql, "ANALYZE "+t.SQL())
		}
		if len(sql) > 0 {
			steps = append(steps, Step{Name: TableStep(prefix+"keys", t), Title: "validate the foreign keys of " + t.String(), Kind: Slow, SQL: sql})
		}
	}
	return steps
}
