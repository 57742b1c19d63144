package script

import (
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/sqltext"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/trigger"
)

// Finalize returns the steps that remove the UUID shape. Each locks one table.
func Finalize(p *model.Plan) ([]Step, error) {
	s := steps{plan: p}
	s.dropWrappers("unwrap", model.UUID)
	for _, t := range p.PartitionedTables() {
		s.replaceIndexes(t)
	}
	for _, t := range p.Tables {
		step := briefStep(StepFinalize, "finalize", t)
		step.Views = []model.Name{t.In(model.UUID), t.In(model.Bigint)}
		s.write(step, func(w *writer) {
			w.dropViews(step.Views...)
			w.Add(trigger.Drop(t)...)
			w.unguardTriggers(t, model.Bigint)
			if t.Partitioned {
				w.keepOnly(t, model.Bigint)
				return
			}
			w.dropUUIDConstraints(t)
			w.dropUUIDs(t)
		})
	}
	s.tidy()
	return s.result()
}

func (w *writer) dropUUIDConstraints(t *model.Table) {
	for _, k := range t.Checks {
		w.alter(t.Name, "DROP CONSTRAINT IF EXISTS %s", model.Interim(k.Name, "old", k.Serial))
	}
	for _, x := range t.Indexes {
		switch {
		case x.Primary && (t.Key() == nil || legacyIndex(t) != spare(x)):
			w.Add(dropIndex(t, spare(x)))
		case x.KeepsName():
			w.replaceUnique(t, x)
		case !x.Primary:
			w.Add(dropIndex(t, model.Interim(x.Name, "old", x.Serial)))
		}
	}
}

// replaceUnique gives a unique index's name to its twin, or drops the twin if the user has dropped the index.
func (w *writer) replaceUnique(t *model.Table, x *model.Index) {
	drop := func(name string) string {
		if x.Constraint {
			return alter(t.Name, "DROP CONSTRAINT IF EXISTS %s", name)
		}
		return dropIndex(t, name)
	}
	twin := model.Interim(x.Name, "new", x.Serial)
	w.Try(sqltext.RenderBlock(templates, "drop_lone_twin", struct {
		Index    model.Name
		DropTwin string
	}{t.Sibling(x.Name), drop(twin)}))
	w.Add(drop(x.Name))
	w.renameIndex(t, twin, x.Name)
}

// dropUUIDs drops the UUID references, and leaves the old key as legacy_uuid.
func (w *writer) dropUUIDs(t *model.Table) {
	for _, c := range t.Columns {
		if !c.Legacy {
			w.alter(t.Name, "DROP IF EXISTS %s", c.UUIDTwin())
			continue
		}
		w.alter(t.Name, "ALTER %[1]s DROP NOT NULL, ALTER %[1]s DROP DEFAULT", model.LegacyColumn)
		if c.Domain {
			// The domain's own default would otherwise give new rows a UUID that is not in the map.
			w.alter(t.Name, "ALTER %s SET DEFAULT NULL", model.LegacyColumn)
		}
		if !t.Partitioned {
			w.Add(AddConstraint(t.Name, t.LegacyKey, "UNIQUE USING INDEX "+ident(legacyIndex(t))))
		}
		w.Add("COMMENT ON COLUMN " + t.SQL() + "." + model.LegacyColumn + " IS NULL")
	}
}

// tidy adds the last step of a finalize or a rollback.
func (s *steps) tidy() {
	s.write(Step{Name: StepTidy, Title: "drop the view schemas"}, func(w *writer) {
		w.unpinFunctions()
		w.Try(sqltext.RenderBlock(templates, "drop_lone_functions", struct{}{}))
		w.Add("DROP FUNCTION IF EXISTS " + trigger.HelperFunctions)
		w.Add("DROP TABLE IF EXISTS snowkey.claims, snowkey.gathered")
		w.bringPartitionsHome()
		for _, schema := range w.plan.OwnSchemas {
			w.Try(DropSchema(schema))
		}
	})
}
