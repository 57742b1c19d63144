package survey

import (
	"context"
	"slices"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
)

var (
	nothingToMigrate = kind{"nothing_to_migrate", "Check the DSN, --tables and --skip."}
	columnGrants     = kind{"column_grants", "Keep those roles on the table itself, and change them over at the cutover."}
)

// collect turns the columns that migrate into the plan's tables.
func (s *survey) collect(context.Context) error {
	for _, t := range s.tables {
		if slices.ContainsFunc(t.columns, (*column).migrates) {
			t.planned = s.planTable(t)
			s.Plan.Tables = append(s.Plan.Tables, t.planned)
		}
	}
	if len(s.Plan.Tables) == 0 && len(s.Blockers) == 0 {
		s.block(nothingToMigrate, "the database", "has no table with a UUID primary key to migrate")
	}
	return nil
}

func (s *survey) planTable(t *table) *model.Table {
	planned := &model.Table{
		Name: t.Name, Serial: len(s.Plan.Tables) + 1, Owner: t.Owner, Grants: t.Grants,
		BeforeTriggers: len(t.BeforeTriggers) > 0, Rows: t.Rows,
		Partitioned: t.Partitioned, Partitions: t.partitionNames(),
	}
	for _, c := range t.columns {
		planned.AllColumns = append(planned.AllColumns, c.Name)
		if c.migrates() {
			c.planned = planColumn(c)
			planned.Columns = append(planned.Columns, c.planned)
		}
		if c.migrates() && c.Domain {
			s.Plan.Domains.Add(c.Type, c.Base)
		}
	}
	planned.ViewDefaults = viewDefaults(t)
	if c := s.creationTime(t); c != nil {
		planned.TimeColumn = c.Name
		planned.TimeIsNumber = c.holdsNumber()
	}
	readByColumn := slices.ContainsFunc(t.Grants, func(g model.Grant) bool {
		return g.Column != "" && g.Privilege == "SELECT"
	})
	// A view with its owner's rights would pass over row security.
	planned.OwnerRights = readByColumn && !t.RowSecurity
	if readByColumn && t.RowSecurity {
		s.warn(columnGrants, t.String(),
			"has row security and column grants: roles that may read only some columns cannot use its views")
	}
	return planned
}

// viewDefaults returns the defaults that a view must repeat. An INSERT there takes a domain's default
// before the column's, and an UPDATE to DEFAULT writes NULL. Where NOT NULL refuses that, the view is
// left without a copy, which could go stale.
func viewDefaults(t *table) map[string]string {
	defaults := map[string]string{}
	for _, c := range t.columns {
		takesNull := !c.migrates() && !c.NotNull && !c.Generated && c.Default != ""
		if takesNull || c.OverridesDomain || c.migrates() && c.planned.IsArray() && c.planned.HasDefault {
			defaults[c.Name] = c.Default
		}
	}
	return defaults
}

func planColumn(c *column) *model.Column {
	return &model.Column{
		Name: c.Name, Num: c.Num, Type: c.Type, Kind: model.KindOf(c.Base), Domain: c.Domain,
		Owns:       c.isKey,
		Legacy:     c.isKey || c.identifies() && len(c.table.PrimaryKey) == 1,
		Loose:      !c.isKey && !c.guarded,
		HasDefault: c.Default != "" && !nullDefault.MatchString(c.Default),
		NotNull:    c.NotNull, NotNullName: c.NotNullName,
		NotNullNoInherit: c.NotNullNoInherit, NotNullComment: c.NotNullComment,
		Comment: c.Comment, Grants: c.Grants, Settings: c.Settings,
	}
}

// migratingTables returns the tables of the plan.
func (s *survey) migratingTables() []*table {
	return slices.DeleteFunc(slices.Clone(s.tables), func(t *table) bool { return t.planned == nil })
}

func (s *survey) migratingNames() []model.Name {
	var names []model.Name
	for _, t := range s.Plan.Tables {
		names = append(names, t.Name)
	}
	return names
}

// planned returns the plan's table of that name, or nil.
func (s *survey) planned(name model.Name) *model.Table {
	if t := s.byName[name]; t != nil {
		return t.planned
	}
	return nil
}
