package survey

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/snowkey-go/snowkey/migrate/internal/mysql/model"
	"github.com/snowkey-go/snowkey/migrate/internal/run"
)

var (
	nothingToMigrate = kind{"nothing_to_migrate", "Check the DSN, --tables and --skip."}
	tableWithoutKey  = kind{"table_without_key", "Leave it out, or name its parent too."}
	noSaving         = kind{"no_saving", `Count on a smaller database only after "snowkey migrate retire".`}
)

func (t *table) ancestors() []*table {
	return reachable(t, func(t *table) []*table { return t.parents })
}

func (t *table) hasMigratingColumn() bool {
	return slices.ContainsFunc(t.columns, func(c *column) bool { return c.migrates })
}

// needsTwin is true for a child of a table that has a twin too, for its foreign key must lead to that twin.
func (t *table) needsTwin() bool {
	return slices.ContainsFunc(t.ancestors(), (*table).hasMigratingColumn)
}

// collect puts the tables that get twins into the plan, parents first.
func (s *survey) collect(context.Context) error {
	tables := model.Filter(s.tables, (*table).needsTwin)
	// A table has more ancestors than its parent, unless the two are in one cycle.
	depth, cycle := map[*table]int{}, map[*table]int{}
	for _, t := range tables {
		ancestors := t.ancestors()
		depth[t] = len(ancestors)
		cycle[t] = slices.IndexFunc(tables, func(other *table) bool {
			return slices.Contains(ancestors, other) && slices.Contains(other.ancestors(), t)
		})
	}
	slices.SortStableFunc(tables, func(a, b *table) int { return cmp.Or(depth[a]-depth[b], cycle[a]-cycle[b]) })
	for i, t := range tables {
		t.planned = s.planTable(t, i+1, cycle[t])
		s.Plan.Tables = append(s.Plan.Tables, t.planned)
		s.Bytes += t.RowBytes + t.IndexBytes
	}
	for _, t := range s.Plan.Tables {
		for i, key := range t.ForeignKeys {
			parent := s.Plan.Table(key.Parent)
			t.ForeignKeys[i].Late = key.ParentDatabase == "" && parent != nil && parent.Group == t.Group
		}
	}
	s.checkSelection()
	return nil
}

func (s *survey) planTable(t *table, serial, group int) *model.Table {
	planned := &model.Table{
		Name: t.Name, Serial: serial, Rows: t.Rows, Group: group, PrimaryKey: t.PrimaryKey, ForeignKeys: t.ForeignKeys,
	}
	if c := s.creationTime(t); c != nil {
		planned.TimeColumn = c.Name
	}
	for i, c := range t.columns {
		planned.Columns = append(planned.Columns, &model.Column{
			Name: c.Name, Serial: i + 1, Class: c.class(), Generated: c.Generated, UUIDs: planUUIDs(c),
			Invisible: strings.Contains(c.Extra, "invisible"), AutoIncrement: strings.Contains(c.Extra, "auto_increment"),
		})
		if c.migrates && c.isKey {
			s.Keys += t.Rows
		}
	}
	return planned
}

func planUUIDs(c *column) *model.UUIDs {
	if !c.migrates {
		return nil
	}
	u := &model.UUIDs{
		Form: c.form(), Type: c.Type, Collation: c.Collation, Owns: c.isKey, Loose: !c.isKey && c.isSource(),
		Legacy:        c.isKey || c.identifies() && len(c.table.PrimaryKey) == 1,
		CaseSensitive: c.isText() && !strings.HasSuffix(c.Collation, "_ci"),
	}
	// A variable in another collation would silently miss the row that it names.
	if c.Collation != "" {
		u.Type += " CHARACTER SET " + c.Charset + " COLLATE " + c.Collation
	}
	u.Cascades = u.Legacy && slices.ContainsFunc(c.table.ForeignKeys, func(key model.ForeignKey) bool {
		return key.OnUpdate == "CASCADE" && slices.Contains(key.Columns, c.Name)
	})
	return u
}

// planned returns a migrating column's part of the plan.
func (c *column) planned() *model.UUIDs { return c.table.planned.Column(c.Name).UUIDs }

// creationTime returns the column that orders a table's old rows, or nil.
func (s *survey) creationTime(t *table) *column {
	// A later --created-at overrides an earlier one.
	for _, c := range slices.Backward(s.choices.createdAt) {
		if c.table == t {
			return c
		}
	}
	for _, name := range run.TimeNames {
		isTime := func(c *column) bool { return run.IsTimeName(c.Name, name) && c.class() != model.Other }
		if i := slices.IndexFunc(t.columns, isTime); i >= 0 {
			return t.columns[i]
		}
	}
	return nil
}

func (s *survey) checkSelection() {
	if len(s.Plan.Tables) == 0 {
		s.block(nothingToMigrate, "database "+s.conn.Database, "has no selected table with a UUID primary key")
		return
	}
	for _, t := range s.choices.only {
		if t.planned == nil && !slices.Contains(s.Plan.Choices.Tables, wildcard) {
			s.block(tableWithoutKey, t.Name, "has no UUID key, and refers to no migrating one")
		}
	}
	if compact := s.columns(func(c *column) bool { return c.migrates && c.isKey && !c.isText() }); len(compact) > 0 {
		s.warn(noSaving, compact[0].String(), "takes only 16 bytes, so its table grows until legacy_uuid is dropped")
	}
}
