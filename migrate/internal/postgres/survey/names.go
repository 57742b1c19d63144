package survey

import (
	"context"
	"slices"
	"strconv"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/catalog"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/sqltext"
)

var (
	longSchemaName = kind{"long_schema_name", "Rename the schema to at most 56 bytes."}
	nameTaken      = kind{"name_taken", "Rename or drop it."}
)

// checkNames makes sure that the names of all that the migration will create are free.
func (s *survey) checkNames(ctx context.Context) error {
	relations, err := catalog.RelationNames(ctx, s.tx)
	if err != nil {
		return err
	}
	if s.Plan.SchemaUsers, err = catalog.SchemaUsers(ctx, s.tx); err != nil {
		return err
	}
	taken := map[model.Name]bool{}
	for _, name := range relations {
		taken[name] = true
	}
	for _, name := range s.ourViews {
		delete(taken, name)
	}
	for _, t := range s.Plan.Tables {
		s.checkViewNames(t.Name, taken)
		if t.Key() != nil {
			s.nameLegacyKey(t, taken)
		}
	}
	for _, v := range s.Plan.Views {
		s.checkViewNames(v.On, taken)
	}
	return nil
}

// checkViewNames checks the names of the views that will show a relation in the two shapes.
func (s *survey) checkViewNames(name model.Name, taken map[model.Name]bool) {
	if len(name.In(model.Bigint).Schema) > sqltext.MaxName {
		s.block(longSchemaName, name.String(), "is in a schema whose name leaves no room for the suffix _bigint")
	}
	for _, view := range []model.Name{name.In(model.UUID), name.In(model.Bigint)} {
		if taken[view] {
			s.block(nameTaken, view.String(), "exists, and the migration needs its name for a view")
		}
	}
}

// nameLegacyKey names the constraint as PostgreSQL would, since that is the name that ORMs expect.
func (s *survey) nameLegacyKey(t *model.Table, taken map[model.Name]bool) {
	if slices.Contains(t.AllColumns, model.LegacyColumn) {
		s.block(nameTaken, t.Dot(model.LegacyColumn), "exists, and the migration needs its name for the old key")
	}
	const suffix = "_" + model.LegacyColumn + "_key"
	t.LegacyKey = sqltext.Suffixed(t.Rel, suffix)
	for n := 1; taken[t.Sibling(t.LegacyKey)]; n++ {
		t.LegacyKey = sqltext.Suffixed(t.Rel, suffix+strconv.Itoa(n))
	}
	taken[t.Sibling(t.LegacyKey)] = true
}
