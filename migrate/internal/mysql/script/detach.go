package script

import (
	"slices"

	"github.com/snowkey-go/snowkey/migrate/internal/mysql/model"
)

// detach returns the step, if one is needed, that takes the foreign keys from the shape that is about to go.
// That shape gets stale as the triggers are dropped, and would then refuse writes to a parent that has no twin.
// Children go first, so that a table is in step for as long as it has keys.
func (w *Writer) detach(title string, name func(Table) string) []Step {
	tables := w.tables(w.Plan.Tables)
	if !slices.ContainsFunc(tables, Table.hasParentWithoutTwin) {
		return nil
	}
	slices.Reverse(tables)
	step := Step{Name: "detach", Title: title, Kind: Detach, Tables: tables}
	for _, t := range tables {
		step.SQL = append(step.SQL, DropForeignKeys(name(t), t.ForeignKeys)...)
	}
	return []Step{step}
}

func (t Table) hasParentWithoutTwin() bool {
	return slices.ContainsFunc(t.ForeignKeys, func(key model.ForeignKey) bool {
		return key.ParentDatabase != "" || t.Plan.Table(key.Parent) == nil
	})
}

// DropForeignKeys returns the statement, if any, that takes some keys from a table, whose name is quoted.
func DropForeignKeys(table string, keys []model.ForeignKey) []string {
	drop := func(key model.ForeignKey) string { return "DROP FOREIGN KEY " + model.Ident(key.Name) }
	return alter(table, each(keys, drop))
}
