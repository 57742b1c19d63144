package script

import (
	"slices"
	"strings"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/sqltext"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/trigger"
)

// Start returns the steps that bring the tables to both shapes.
func Start(p *model.Plan) ([]Step, error) {
	s := steps{plan: p}
	s.write(Step{Name: "seed", Title: "give the old rows IDs", Kind: Seed}, func(w *writer) {
		w.TryAll(MakeMap(p, true))
	})
	s.write(Step{Name: "functions", Title: "create the functions"}, func(w *writer) {
		w.TryAll(trigger.Shared(p))
		w.handOver()
	})
	for _, t := range p.Tables {
		s.write(briefStep(StepSync, "add columns and triggers to", t), func(w *writer) { w.addTwins(t) })
	}
	s.write(Step{Name: "catch up", Title: "give IDs to rows written meanwhile", Kind: CatchUp}, func(w *writer) {
		w.TryAll(UpdateMap(p, "", true))
	})
	for _, t := range p.Tables {
		fill := Step{Name: TableStep("fill", t), Title: "fill " + t.String(), Kind: Backfill, Table: t}
		s.write(fill, func(w *writer) { w.Add(Fill(t, "true")) })
	}
	// Indexes come after the backfill: with one on a twin, no batch could update rows in place.
	for _, t := range p.Tables {
		if t.Partitioned {
			s.completeFamily(t)
			continue
		}
		s.write(slowStep(StepValidate, "validate", t), func(w *writer) { w.proveFilled(t) })
		s.buildIndexes(t)
		s.write(briefStep(StepTighten, "finish", t), func(w *writer) { w.tighten(t) })
		s.addTwinChecks(t)
		s.write(slowStep("analyze", "analyze", t), func(w *writer) { w.Add(analyzeTwins(t)) })
	}
	s.add(Step{Name: "verify", Title: "verify", Kind: Verify})
	slots := slotsToCreateView * (len(p.Tables) + len(p.Views))
	s.write(Step{Name: StepPublish, Title: "publish the bigint views", Slots: slots}, (*writer).publishBigints)
	return s.result()
}

// filled names the constraint that proves a twin has no NULL, without a scan under lock.
func filled(c *model.Column) string {
	if c.NotNullName != "" {
		return model.Interim(c.NotNullName, "new", c.Num)
	}
	return model.Interim(c.Name, "filled", c.Num)
}

func (w *writer) addTwins(t *model.Table) {
	for _, c := range t.Columns {
		w.addTwin(t, c)
	}
	w.addFamilyTwins(t)
	w.TryAll(trigger.Install(w.plan, t))
	w.handOver()
	for _, g := range t.Triggers {
		w.Add(dropTrigger(g))
		w.createGuardedTrigger(t, g, model.UUID)
	}
}

func (w *writer) addTwin(t *model.Table, c *model.Column) {
	twin := c.BigintTwin()
	w.alter(t.Name, "ADD %s "+c.BigintType(), twin)
	if c.IsArray() && c.HasDefault {
		// As a part of ADD, it would fill the old rows too.
		w.alter(t.Name, "ALTER %s SET DEFAULT '{}'", twin)
	}
	switch {
	case t.Partitioned: // See twinNotNulls.
	case c.NotNullName != "":
		w.addNamedNotNull(t, c)
	case c.NotNull:
		w.alter(t.Name, "ADD CONSTRAINT %s CHECK (%s IS NOT NULL) NOT VALID", filled(c), twin)
	}
	for _, setting := range c.Settings {
		w.Add(alter(t.Name, "ALTER %s ", twin) + setting)
	}
	w.comment("COLUMN "+t.SQL()+"."+ident(twin), c.Comment)
	w.grant(t.Name, grantsFor(c, twin))
}

// addNamedNotNull gives a twin its column's NOT NULL constraint, as PostgreSQL 18 has them.
func (w *writer) addNamedNotNull(t *model.Table, c *model.Column) {
	def := "NOT NULL " + ident(c.BigintTwin())
	if c.NotNullNoInherit {
		def += " NO INHERIT"
	}
	w.Add(AddConstraint(t.Name, filled(c), def+" NOT VALID"))
	w.commentOnConstraint(t.Name, filled(c), c.NotNullComment)
}

func (w *writer) proveFilled(t *model.Table) {
	for _, c := range t.Columns {
		if c.NotNull {
			w.alter(t.Name, "VALIDATE CONSTRAINT %s", filled(c))
		}
	}
}

// tighten gives the twins their constraints, and lets a write to either a column or its twin set the other.
func (w *writer) tighten(t *model.Table) {
	for _, c := range t.Columns {
		if c.NotNull && c.NotNullName == "" {
			w.alter(t.Name, "ALTER %s SET NOT NULL", c.BigintTwin())
			w.alter(t.Name, "DROP CONSTRAINT %s", filled(c))
		}
	}
	for _, x := range t.Indexes {
		twin := model.Interim(x.Name, "new", x.Serial)
		if x.Constraint && !x.Primary {
			w.Add(AddConstraint(t.Name, twin, "UNIQUE USING INDEX "+ident(twin)+x.Deferral))
			w.commentOnConstraint(t.Name, twin, x.ConstraintComment)
		}
		w.commentOnIndex(t, twin, x.Comment)
	}
	w.TryAll(trigger.BothWays(w.plan, t))
	w.handOver()
}

// addTwinChecks gives the twins the table's checks. Even a NOT VALID check refuses new rows, so each
// is tried on the old rows first: one that means something else on bigints must not stop the writers.
func (s *steps) addTwinChecks(t *model.Table) {
	if len(t.Checks) == 0 {
		return
	}
	try := slowStep("try checks", "try the checks of", t)
	try.Advice = "roll back, and rewrite that check to work with both kinds of key, or drop it"
	s.write(try, func(w *writer) {
		for _, k := range t.Checks {
			w.tryTwinCheck(k)
		}
	})
	s.write(briefStep("add checks", "add the checks of", t), func(w *writer) {
		for _, k := range t.Checks {
			twin := model.Interim(k.Name, "new", k.Serial)
			for _, table := range holdersOf(t, k.Name) {
				// Format 1 added it together with the columns.
				w.alter(table, "DROP CONSTRAINT IF EXISTS %s", twin)
				w.Add(AddConstraint(table, twin, k.TwinDef+" NOT VALID"))
				w.commentOnConstraint(table, twin, k.Comment)
			}
		}
	})
	validate := slowStep("validate checks", "validate the checks of", t)
	validate.Families = familiesOf(s.plan, []model.Name{t.Name})
	s.write(validate, func(w *writer) {
		for _, k := range model.Filter(t.Checks, func(k *model.Check) bool { return k.Valid }) {
			twin := model.Interim(k.Name, "new", k.Serial)
			w.validateOnLeaves(t, twin)
			for _, table := range holdersOf(t, twin) {
				w.alter(table, "VALIDATE CONSTRAINT %s", twin)
			}
		}
	})
}

func (w *writer) tryTwinCheck(k *model.Check) {
	if strings.HasSuffix(k.Def, " NOT ENFORCED") {
		return // It stops no writer.
	}
	condition := func(def string) string {
		return strings.TrimSuffix(strings.TrimPrefix(def, "CHECK "), " NO INHERIT")
	}
	w.Try(sqltext.RenderBlock(templates, "try_check", struct {
		Table                     model.Name
		Check, OnUUIDs, OnBigints string
	}{k.On, k.IDAs(model.CheckObject).String(), condition(k.Def), condition(k.TwinDef)}))
}

// analyzeTwins gathers statistics on the twins, or on the whole table if an index has expressions.
func analyzeTwins(t *model.Table) string {
	if slices.ContainsFunc(t.Indexes, (*model.Index).HasExpressions) {
		return "ANALYZE " + t.SQL()
	}
	var twins []string
	for _, c := range t.Columns {
		twins = append(twins, c.BigintTwin())
	}
	return "ANALYZE " + t.SQL() + " (" + sqltext.Idents(twins) + ")"
}

func (w *writer) publishBigints() {
	w.createSchemas(model.Bigint)
	for _, t := range w.plan.Tables {
		w.publishView(tableView(t, model.Bigint))
	}
	for _, v := range w.plan.Views {
		w.publishView(wrapper(w.plan, v, model.Bigint))
	}
}
