package catalog

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/snowkey-go/snowkey/migrate/internal/mysql/conn"
	"github.com/snowkey-go/snowkey/migrate/internal/mysql/model"
)

// Column is a column of a table.
type Column struct {
	Name string
	// Base is the name of its type, and Type adds the length and the like.
	Base, Type         string
	Length             int64
	Charset, Collation string
	NotNull, Generated bool
	// Extra holds words such as auto_increment and invisible, in lower case.
	Extra string
	// Unique is set if it is a part of a unique index.
	Unique bool
}

// Column returns the column of that name, or nil. The catalog's tables do not agree on its letter case.
func (t *Table) Column(name string) *Column {
	i := slices.IndexFunc(t.Columns, func(c *Column) bool { return strings.EqualFold(c.Name, name) })
	if i < 0 {
		return nil
	}
	return t.Columns[i]
}

func addColumns(ctx context.Context, c *conn.Conn, database string, tables Tables) error {
	type row struct {
		table string
		Column
	}
	rows, err := read(ctx, c, "columns", database, func(r *row) []any {
		return []any{
			&r.table, &r.Name, &r.Base, &r.Type, &r.Length, &r.Charset, &r.Collation, &r.NotNull, &r.Generated, &r.Extra,
		}
	})
	for _, r := range rows {
		if t := tables.Find(r.table); t != nil {
			t.Columns = append(t.Columns, &r.Column)
		}
	}
	return err
}

func addIndexes(ctx context.Context, c *conn.Conn, database string, tables Tables) error {
	type row struct{ table, index, column string }
	rows, err := read(ctx, c, "unique_indexes", database, func(r *row) []any {
		return []any{&r.table, &r.index, &r.column}
	})
	for _, r := range rows {
		t := tables.Find(r.table)
		if t == nil || t.Column(r.column) == nil {
			continue
		}
		column := t.Column(r.column)
		column.Unique = true
		if r.index == "PRIMARY" {
			t.PrimaryKey = append(t.PrimaryKey, column.Name)
		}
	}
	return err
}

func addForeignKeys(ctx context.Context, c *conn.Conn, database string, tables Tables) error {
	type row struct {
		table, column, parentColumn string
		model.ForeignKey
	}
	rows, err := read(ctx, c, "foreign_keys", database, func(r *row) []any {
		return []any{&r.table, &r.Name, &r.column, &r.ParentDatabase, &r.Parent, &r.parentColumn, &r.OnDelete, &r.OnUpdate}
	})
	for _, r := range rows {
		t := tables.Find(r.table)
		if t == nil {
			continue
		}
		if r.ParentDatabase == database {
			r.ParentDatabase = ""
		}
		i := slices.IndexFunc(t.ForeignKeys, func(k model.ForeignKey) bool { return k.Name == r.Name })
		if i < 0 {
			i = len(t.ForeignKeys)
			t.ForeignKeys = append(t.ForeignKeys, r.ForeignKey)
		}
		key := &t.ForeignKeys[i]
		key.Columns = append(key.Columns, r.column)
		key.ParentColumns = append(key.ParentColumns, r.parentColumn)
	}
	return err
}

// IndexesOnlyOn returns the indexes of one of the application's tables that have no other column than the given one.
func IndexesOnlyOn(ctx context.Context, c *conn.Conn, table, column string) ([]string, error) {
	return c.Texts(ctx, fmt.Sprintf("SELECT index_name FROM information_schema.statistics "+
		"WHERE table_schema = DATABASE() AND table_name = %s GROUP BY index_name HAVING MIN(column_name <=> %s)",
		model.Literal(table), model.Literal(column)))
}
