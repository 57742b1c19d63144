// Package catalog reads what MySQL and MariaDB know of a database.
package catalog

import (
	"context"
	"embed"
	"fmt"
	"slices"
	"strings"

	"github.com/snowkey-go/snowkey/migrate/internal/mysql/conn"
	"github.com/snowkey-go/snowkey/migrate/internal/mysql/model"
)

//go:embed sql
var files embed.FS

// read runs the query in a file, in which {database} stands for a database's name.
func read[T any](ctx context.Context, c *conn.Conn, name, database string, dest func(*T) []any) ([]T, error) {
	text, err := files.ReadFile("sql/" + name + ".sql")
	if err != nil {
		return nil, err
	}
	rows, err := conn.Collect(ctx, c, strings.ReplaceAll(string(text), "{database}", model.Literal(database)), dest)
	if err != nil {
		return nil, fmt.Errorf("read the %s of %s: %w", strings.ReplaceAll(name, "_", " "), database, err)
	}
	return rows, nil
}

// Table is a table, a view or a sequence. Only Describe fills the fields from Columns on.
type Table struct {
	Name, Type, Engine string
	// Rows and the sizes are the server's estimates.
	Rows, RowBytes, IndexBytes int64
	// NextNumber is what an AUTO_INCREMENT column would get next.
	NextNumber uint64

	Columns     []*Column
	PrimaryKey  []string
	ForeignKeys []model.ForeignKey
}

// IsView reports whether t is a view.
func (t *Table) IsView() bool { return t.Type == "VIEW" }

// HoldsRows reports whether t is a table, and no view or sequence.
func (t *Table) HoldsRows() bool { return !t.IsView() && t.Type != "SEQUENCE" }

// Tables are those of one database, in order of their names.
type Tables []*Table

// Find returns the table of that name, or nil.
func (tables Tables) Find(name string) *Table {
	i, found := slices.BinarySearchFunc(tables, name, func(t *Table, name string) int {
		return strings.Compare(t.Name, name)
	})
	if !found {
		return nil
	}
	return tables[i]
}

// HasTable reports whether the name is a table's, and no view's.
func (tables Tables) HasTable(name string) bool {
	t := tables.Find(name)
	return t != nil && t.HoldsRows()
}

// List returns a database's tables, and none if it does not exist.
func List(ctx context.Context, c *conn.Conn, database string) (Tables, error) {
	rows, err := read(ctx, c, "tables", database, func(t *Table) []any {
		return []any{&t.Name, &t.Type, &t.Engine, &t.Rows, &t.RowBytes, &t.IndexBytes, &t.NextNumber}
	})
	tables := make(Tables, len(rows))
	for i := range rows {
		tables[i] = &rows[i]
	}
	slices.SortFunc(tables, func(a, b *Table) int { return strings.Compare(a.Name, b.Name) })
	return tables, err
}

// Describe returns a database's tables with their columns and keys.
func Describe(ctx context.Context, c *conn.Conn, database string) (Tables, error) {
	tables, err := List(ctx, c, database)
	if err != nil {
		return nil, err
	}
	for _, add := range []func(context.Context, *conn.Conn, string, Tables) error{addColumns, addIndexes, addForeignKeys} {
		if err := add(ctx, c, database, tables); err != nil {
			return nil, err
		}
	}
	return tables, nil
}
