package script

import (
	"slices"
	"strings"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/sqltext"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/trigger"
)

// Prepare publishes the UUID views. It changes only those that differ from what an earlier plan published.
func Prepare(p, earlier *model.Plan) Step {
	step := Step{Name: "prepare", Title: "publish the UUID views", SQL: createSchemas(p, model.UUID)}
	unchanged := map[model.Name]bool{}
	if earlier != nil {
		for _, was := range earlier.Tables {
			t := p.Table(was.Name)
			unchanged[was.Name] = t != nil && slices.Equal(tableView(t, model.UUID), tableView(was, model.UUID))
			if !unchanged[was.Name] {
				step.Views = append(step.Views, was.In(model.UUID))
			}
		}
	}
	step.SQL = append(step.SQL, dropViews(step.Views...)...)
	for _, t := range p.Tables {
		if !unchanged[t.Name] {
			step.SQL = append(step.SQL, tableView(t, model.UUID)...)
		}
	}
	return step
}

// Start returns the steps that bring the tables to both shapes.
func Start(p *model.Plan) ([]Step, error) {
	var s steps
	s.add(Step{Name: "seed", Title: "give the old rows IDs", Kind: Seed, SQL: s.sql(MakeMap(p, true))})
	s.add(Step{Name: "functions", Title: "create the functions", SQL: s.sql(trigger.Shared(p))})
	for _, t := range p.Tables {
		s.add(brief(StepSync, "add columns and triggers to ", t, s.sql(addColumns(p, t))))
	}
	s.add(Step{Name: "catch up", Title: "give IDs to rows written meanwhile", Kind: CatchUp, SQL: s.sql(UpdateMap(p, "", true))})
	for _, t := range p.Tables {
		s.add(Step{
			Name: TableStep("fill", t), Title: "fill " + t.String(), Kind: Backfill, Table: t, SQL: []string{Fill(t, "true")},
		})
	}
	// Indexes come last: with one on a new column, no batch could update rows in place.
	for _, t := range p.Tables {
		s.add(Step{Name: TableStep("validate", t), Title: "validate " + t.String(), Kind: Slow, SQL: validate(t)})
		s.add(builds(t)...)
		s.add(brief("tighten", "finish ", t, s.sql(tighten(p, t))),
			Step{Name: TableStep("analyze", t), Title: "analyze " + t.String(), Kind: Slow, SQL: []string{analyze(t)}})
	}
	publish := createSchemas(p, model.Bigint)
	for _, t := range p.Tables {
		publish = append(publish, tableView(t, model.Bigint)...)
	}
	for _, v := range p.Views {
		publish = append(publish, wrapper(v, model.Bigint)...)
	}
	s.add(Step{Name: "verify", Title: "verify", Kind: Verify})
	s.add(Step{Name: StepPublish, Title: "publish the bigint views", SQL: publish})
	return s.result()
}

func brief(verb, title string, t *model.Table, sql []string) Step {
	return Step{Name: TableStep(verb, t), Title: title + t.String(), Tables: []model.Name{t.Name}, SQL: sql}
}

// filled names the constraint that proves a twin column has no NULL, without a scan under lock.
func filled(c *model.Column) string {
	if c.NotNullName != "" {
		return model.Interim(c.NotNullName, "new", c.Num)
	}
	return model.Interim(c.Name, "filled", c.Num)
}

func addColumns(p *model.Plan, t *model.Table) ([]string, error) {
	var sql []string
	for _, c := range t.Columns {
		sql = append(sql, alter(t.Name, "ADD %s bigint", c.BigintTwin()))
		if c.NotNullName != "" {
			sql = append(sql, alter(t.Name, "ADD CONSTRAINT %s NOT NULL %s NOT VALID", filled(c), c.BigintTwin()))
		} else if c.NotNull {
			sql = append(sql, alter(t.Name, "ADD CONSTRAINT %s CHECK (%s IS NOT NULL) NOT VALID", filled(c), c.BigintTwin()))
		}
		for _, setting := range c.Settings {
			sql = append(sql, alter(t.Name, "ALTER %s ", c.BigintTwin())+setting)
		}
		sql = slices.Concat(sql, comment("COLUMN "+t.SQL()+"."+ident(c.BigintTwin()), c.Comment), grant(t.Name, grantsFor(c, c.BigintTwin())))
	}
	for _, k := range t.Checks {
		twin := model.Interim(k.Name, "new", k.Serial)
		sql = append(sql, AddConstraint(t.Name, twin, k.TwinDef+" NOT VALID"))
		sql = append(sql, comment("CONSTRAINT "+on(twin, t.Name), k.Comment)...)
	}
	install, err := trigger.Install(p, t)
	sql = append(sql, install...)
	for _, g := range t.Triggers {
		sql = append(append(sql, dropTrigger(g)), createTrigger(g, guarded(t, g, model.UUID))...)
	}
	return sql, err
}

func validate(t *model.Table) []string {
	var sql []string
	for _, c := range t.Columns {
		if c.NotNull {
			sql = append(sql, alter(t.Name, "VALIDATE CONSTRAINT %s", filled(c)))
		}
	}
	for _, k := range t.Checks {
		if k.Valid {
			sql = append(sql, alter(t.Name, "VALIDATE CONSTRAINT %s", model.Interim(k.Name, "new", k.Serial)))
		}
	}
	return sql
}

// spare names the second index on the UUID primary key, whose own goes with its constraint at the cutover.
// Building it only then would make inserts cheaper, but a cutover that gave up could not leave things as they were.
func spare(pk *model.Index) string { return model.Interim(pk.Name, "spare", pk.Serial) }

// legacyIndex names the index behind the unique constraint on legacy_uuid.
func legacyIndex(t *model.Table) string {
	if pk := t.PrimaryKey(); len(pk.Columns) == 1 {
		return spare(pk)
	}
	return model.Interim(t.Rel, "legacy", t.Serial)
}

func builds(t *model.Table) []Step {
	var steps, deferrable []Step
	build := func(name string, x *model.Index, def string) Step {
		if x.Tablespace != "" {
			head, predicate, partial := sqltext.Cut(def, "WHERE")
			if def = head + " TABLESPACE " + ident(x.Tablespace); partial {
				def += " WHERE" + predicate
			}
		}
		return Step{
			Name: "index " + t.Sibling(name).SQL(), Title: "index " + t.String() + " for " + sqltext.Display(x.Name), Kind: Build,
			Index: t.Sibling(name), SQL: []string{CreateIndex(t.Name, name, x.Unique, "CONCURRENTLY ", def)},
			Advice: "correct the cause and run the command again, or roll back",
		}
	}
	for _, x := range t.Indexes {
		if step := build(model.Interim(x.Name, "new", x.Serial), x, x.TwinDef); x.Deferral == "" {
			steps = append(steps, step)
		} else {
			deferrable = append(deferrable, step) // last, so that it is checked at once for the shortest time
		}
	}
	if pk := t.PrimaryKey(); pk != nil {
		steps = append(steps, build(spare(pk), pk, pk.Def))
		if key := t.Key(); key != nil && len(pk.Columns) > 1 {
			// Part of a composite key is unique only together with the rest.
			columns := []string{key.Name}
			for _, name := range pk.Columns {
				if c := t.Column(name); c == nil {
					columns = append(columns, name)
				} else if c != key {
					columns = append(columns, c.BigintTwin())
				}
			}
			steps = append(steps, build(legacyIndex(t), pk, " btree ("+sqltext.Idents(columns)+")"))
		}
	}
	return append(steps, deferrable...)
}

// tighten gives the twins their constraints, and lets either column of a pair lead.
func tighten(p *model.Plan, t *model.Table) ([]string, error) {
	var sql []string
	for _, c := range t.Columns {
		if c.NotNull && c.NotNullName == "" {
			sql = append(sql, alter(t.Name, "ALTER %s SET NOT NULL", c.BigintTwin()), alter(t.Name, "DROP CONSTRAINT %s", filled(c)))
		}
	}
	for _, x := range t.Indexes {
		twin := model.Interim(x.Name, "new", x.Serial)
		if x.Constraint && !x.Primary {
			sql = append(sql, AddConstraint(t.Name, twin, "UNIQUE USING INDEX "+ident(twin)+x.Deferral))
			sql = append(sql, comment("CONSTRAINT "+on(twin, t.Name), x.ConstraintComment)...)
		}
		sql = append(sql, comment("INDEX "+t.Sibling(twin).SQL(), x.Comment)...)
	}
	bothWays, err := trigger.BothWays(p, t)
	return append(sql, bothWays...), err
}

// analyze gathers statistics on the twins, or on the whole table if an index has expressions.
func analyze(t *model.Table) string {
	if slices.ContainsFunc(t.Indexes, (*model.Index).HasExpressions) {
		return "ANALYZE " + t.SQL()
	}
	var twins []string
	for _, c := range t.Columns {
		twins = append(twins, ident(c.BigintTwin()))
	}
	return "ANALYZE " + t.SQL() + " (" + strings.Join(twins, ", ") + ")"
}
