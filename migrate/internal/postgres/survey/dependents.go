package survey

import (
	"context"
	"slices"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/catalog"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
)

var (
	deferrableKey    = kind{"deferrable_key", "Make it NOT DEFERRABLE first."}
	deferrableUnique = kind{
		"deferrable_unique",
		"Run start when nothing relies on deferring it, and have the application use SET CONSTRAINTS ALL.",
	}
	keyOnIndex = kind{
		"foreign_key_on_index",
		"Take that column out of the index's INCLUDE list, or drop the foreign key until the migration is over.",
	}
	otherDependent = kind{
		"other_dependent", "Drop it before the migration, and make it again on the bigint columns afterwards.",
	}
)

// addDependents adds the dependents to the plan, and refuses the kinds that cannot be carried over.
func (s *survey) addDependents(ctx context.Context) error {
	d, err := catalog.ReadDependents(ctx, s.tx, catalog.MigratingColumns(s.Plan.Tables), s.ourViews)
	if err != nil {
		return err
	}
	d.ForeignKeys = slices.DeleteFunc(d.ForeignKeys, s.isCopy)
	s.dependents = d
	s.Plan.Dependents = d.Dependents
	var tables []*catalog.Table
	for _, t := range s.migratingTables() {
		tables = append(tables, t.Table)
	}
	s.Plan.Fingerprint = fingerprint(s.Plan, tables, d, false)
	s.addToTables(d)
	for _, x := range d.Indexes {
		s.checkDeferral(x)
	}
	for _, k := range d.ForeignKeys {
		if s.byName[k.On] == nil {
			s.block(otherDependent, k.IDAs(model.ForeignKeyObject).String(), "is on a table that is not the application's")
		}
	}
	for _, key := range d.KeysOnIndexes {
		s.block(keyOnIndex, key, "relies on a unique index that includes a migrating column, and so will be replaced")
	}
	for _, other := range d.Others {
		s.block(otherDependent, other, "depends on a migrating column, and is of a kind that cannot be carried over")
	}
	return nil
}

func (s *survey) addToTables(d *catalog.Dependents) {
	for i, x := range d.Indexes {
		x.Serial = i + 1
		t := s.planned(x.On)
		t.Indexes = append(t.Indexes, x)
	}
	for _, x := range d.OtherUniques {
		t := s.planned(x.On)
		t.OtherUniques = append(t.OtherUniques, x)
	}
	for i, k := range d.Checks {
		k.Serial = i + 1
		t := s.planned(k.On)
		t.Checks = append(t.Checks, k)
	}
	for _, g := range d.Triggers {
		t := s.planned(g.On)
		t.Triggers = append(t.Triggers, g)
	}
}

func (s *survey) checkDeferral(x *model.Index) {
	switch {
	case x.Deferral == "":
	case x.Primary:
		s.block(deferrableKey, describe("primary key", x.On, x.Name), "is deferrable, which its twin cannot be")
	default:
		s.warn(deferrableUnique, describe("constraint", x.On, x.Name),
			"is deferrable, but its bigint twin is checked at once while it is being built, "+
				"and until finalize SET CONSTRAINTS does not reach the twin by name")
	}
}
