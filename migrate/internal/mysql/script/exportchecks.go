package script

import (
	"fmt"
	"strings"

	"github.com/snowkey-go/snowkey/migrate/internal/mysql/model"
)

// checkTable refuses a table that the file would change silently, or leave half changed. The file has the
// constraints and the migrating columns as they were exported, and takes all else from the table itself.
func (f *file) checkTable(t Table) {
	f.comment("Check that table " + fmt.Sprint(t.Serial) + " is as it was when this file was exported.")
	const differs = " than the table that the file was exported from"
	f.refuse(isFresh, anyOf(t.otherColumns()), t.Name+" has other columns"+differs)
	f.refuse(isFresh, anyOf(t.otherForeignKeys()), t.Name+" has other foreign keys"+differs)
	f.refuse(isFresh, anyOf(t.otherNames()), t.Name+" has other checks or indexes"+differs)
	f.refuse(isFresh, count("triggers", "event_object_schema", "event_object_table = "+model.Literal(t.Name))+" > 0",
		t.Name+" has a trigger that would be lost: drop it and create it again afterwards")
	for _, v := range t.Values("o") {
		f.refuse(isFresh, fmt.Sprintf("EXISTS (SELECT 1 FROM %s o WHERE NOT (%s OR %s))",
			model.Ident(t.Name), v.IsUUID(v.Source()), v.IsBlank(v.Source())),
			t.Name+"."+v.Column.Name+" holds values that are not UUIDs")
	}
	if test := t.NilKey(model.Ident(t.Name)); test != "" {
		f.refuse(isFresh, test, t.Name+" has a key that is all zeros: export the file from this database")
	}
	// A UUID that no row has as its key would get no ID. A composite key does not check a row that has a NULL in it.
	for _, key := range t.ForeignKeys {
		for i, name := range key.Columns {
			if c := t.Column(name); c != nil && c.UUIDs != nil {
				one := model.ForeignKey{Columns: []string{name}, Parent: key.Parent, ParentColumns: key.ParentColumns[i : i+1]}
				f.refuse(isFresh, one.HasOrphans(t.Name), t.Name+"."+name+" refers to rows that do not exist")
			}
		}
	}
}

func anyOf(tests []string) string { return strings.Join(append(tests, "FALSE"), "\n  OR ") }

// lacks returns the test that a table of information_schema does not have exactly n rows for t that meet a condition.
func (t Table) lacks(n int, table, schemaColumn, condition string) string {
	return fmt.Sprint(count(table, schemaColumn, "table_name = "+model.Literal(t.Name)+" AND "+condition), " <> ", n)
}

func literals(names []string) string { return "(" + model.Join(names, ", ", model.Literal) + ")" }

func (t Table) otherColumns() []string {
	names := each(t.Columns, func(c *model.Column) string { return c.Name })
	tests := []string{
		t.lacks(len(names), "columns", "table_schema", "TRUE"),
		t.lacks(len(names), "columns", "table_schema", "column_name IN "+literals(names)),
	}
	for _, c := range t.Migrating() {
		condition := fmt.Sprintf("column_name = %s AND (is_nullable = 'NO') = %t",
			model.Literal(c.Name), strings.HasPrefix(c.UUIDs.Bigint, "bigint NOT NULL"))
		tests = append(tests, t.lacks(1, "columns", "table_schema", condition))
	}
	return tests
}

func (t Table) otherForeignKeys() []string {
	children := 0
	for _, other := range t.Plan.Tables {
		children += len(model.Filter(other.ForeignKeys, func(key model.ForeignKey) bool {
			return key.ParentDatabase == "" && key.Parent == t.Name
		}))
	}
	isChild := "referenced_table_name = " + model.Literal(t.Name)
	tests := []string{
		t.lacks(len(t.ForeignKeys), "referential_constraints", "constraint_schema", "TRUE"),
		fmt.Sprint(count("referential_constraints", "unique_constraint_schema", isChild), " <> ", children),
	}
	rules := func(action string) string {
		if refuses(action) {
			return "NOT IN ('CASCADE', 'SET NULL')"
		}
		return "= '" + action + "'"
	}
	for _, key := range t.ForeignKeys {
		isKey := "constraint_name = " + model.Literal(key.Name) + " AND referenced_table_name = " + model.Literal(key.Parent)
		tests = append(tests,
			t.lacks(1, "referential_constraints", "constraint_schema",
				isKey+" AND delete_rule "+rules(key.OnDelete)+" AND update_rule "+rules(key.OnUpdate)),
			t.lacks(len(key.Columns), "key_column_usage", "table_schema", isKey+" AND column_name IN "+literals(key.Columns)+
				" AND referenced_column_name IN "+literals(key.ParentColumns)))
	}
	return tests
}

// otherNames tests for the indexes and checks that the file names.
func (t Table) otherNames() []string {
	var tests []string
	for _, index := range t.KeyIndexes {
		condition := "seq_in_index = 1 AND index_name = " + model.Literal(index)
		tests = append(tests, t.lacks(1, "statistics", "table_schema", condition))
	}
	if t.MariaDB {
		return tests
	}
	const isCheck = "constraint_type = 'CHECK'"
	for _, check := range t.Checks {
		condition := isCheck + " AND constraint_name = " + model.Literal(check.Name)
		tests = append(tests, t.lacks(1, "table_constraints", "table_schema", condition))
	}
	return append(tests, t.lacks(len(t.Checks), "table_constraints", "table_schema", isCheck))
}
