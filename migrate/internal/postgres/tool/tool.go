// Package tool recognises the tables of migration tools such as goose, and decides which stand-ins
// the view schemas need. It does no I/O.
package tool

import (
	"maps"
	"slices"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/catalog"
)

// tool is a migration tool, and what it needs to find its table through a view schema.
type tool struct {
	name string
	// columns are those that it reads. A tool with none gets no stand-in.
	columns []string
	// needsTable is set if a view would not do.
	needsTable bool
	// pending says how a pending migration fails on the stand-in.
	pending string
}

var (
	// golang-migrate looks for its table in information_schema.tables, under current_schema().
	golangMigrate = tool{
		name:    "golang-migrate",
		columns: []string{"version", "dirty"},
		pending: `fails with "is not a table" before it changes anything`,
	}
	// goose's Provider looks in pg_tables, under current_schema(). Its older API just reads the table.
	goose = tool{
		name:       "goose",
		columns:    []string{"id", "version_id", "is_applied", "tstamp"},
		needsTable: true,
		pending:    "fails and is rolled back, unless it is marked NO TRANSACTION",
	}
)

// others holds the tools that are known only by their table's usual name.
var others = map[string]string{
	"alembic_version":        "Alembic",
	"atlas_schema_revisions": "Atlas",
	"databasechangelog":      "Liquibase",
	"django_migrations":      "Django",
	"flyway_schema_history":  "Flyway",
	"gorp_migrations":        "sql-migrate",
	"knex_migrations":        "Knex",
	"schema_migrations":      "dbmate, Rails or Ecto",
}

// Clues returns table names and column names. A tool's table has at least one of them.
func Clues() (names, columns []string) {
	return slices.Collect(maps.Keys(others)), []string{"dirty", "is_applied"}
}

// recognise returns the tool whose table t is.
func recognise(t *catalog.ToolTable) (tool, bool) {
	hasAll := func(columns []string) bool {
		return !slices.ContainsFunc(columns, func(c string) bool { return !slices.Contains(t.Columns, c) })
	}
	// An application's own table could well have a version and a dirty flag, among other columns.
	fitsGolangMigrate := len(t.Columns) == len(golangMigrate.columns) || t.Rel == "schema_migrations"
	switch {
	case hasAll(goose.columns):
		return goose, true
	case hasAll(golangMigrate.columns) && fitsGolangMigrate:
		return golangMigrate, true
	default:
		name, known := others[t.Rel]
		return tool{name: name}, known
	}
}
