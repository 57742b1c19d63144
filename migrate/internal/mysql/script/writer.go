// Package script turns a plan into steps and their SQL. It does no I/O. Statements of more than a
// line or two are templates in the folder sql, and testdata shows what comes of them.
package script

import (
	"embed"
	"fmt"
	"strings"
	"text/template"

	"github.com/snowkey-go/snowkey/internal/convention"
	"github.com/snowkey-go/snowkey/migrate/internal/mysql/model"
)

//go:embed sql
var files embed.FS

var templates = template.Must(template.New("").Funcs(template.FuncMap{
	"ident":       model.Ident,
	"literal":     model.Literal,
	"textOfBytes": model.TextOfBytes,
}).ParseFS(files, "sql/*.sql"))

// Writer writes the SQL of one migration. Its exported methods without an error are for the templates too.
type Writer struct {
	Plan *model.Plan
	// Database is the application's. It is empty for an export, which runs in any database.
	Database string
	MariaDB  bool
	// Retired leaves legacy_uuid out of an export.
	Retired bool

	// err is the first failure of a template, which each exported method that renders one returns.
	err error
}

func (w *Writer) render(name string, data any) string {
	var sql strings.Builder
	if err := templates.ExecuteTemplate(&sql, name+".sql", data); err != nil && w.err == nil {
		w.err = fmt.Errorf("write the SQL of %s: %w", name, err)
	}
	return strings.TrimSpace(sql.String())
}

func (w *Writer) isExport() bool { return w.Database == "" }

// Own returns the full name of something in the application's database.
func (w *Writer) Own(name string) string {
	if w.isExport() {
		return model.Ident(name)
	}
	return model.Ident(w.Database, name)
}

// BigintDatabase returns the name of the twins' database.
func (w *Writer) BigintDatabase() string { return w.Database + convention.BigintSuffix }

// Beside returns the full name of something in the twins' database.
func (w *Writer) Beside(name string) string { return model.Ident(w.BigintDatabase(), name) }

// State returns the table of the migration's state.
func (w *Writer) State() string { return w.Own(convention.StateTable) }

// ByUUID returns the half of the map that gives IDs.
func (w *Writer) ByUUID() string { return w.Own(convention.MapByUUID) }

// ByID returns the half of the map that gives UUIDs.
func (w *Writer) ByID() string { return w.Own(convention.MapByID) }

// Table is a table of the plan, with the names of its two shapes.
type Table struct {
	*model.Table
	*Writer
	Original, Twin string
}

// For returns the writer of one table's SQL.
func (w *Writer) For(t *model.Table) Table {
	if w.isExport() {
		return Table{t, w, model.Ident(asideName(t)), model.Ident(builtName(t))}
	}
	return Table{t, w, w.Own(t.Name), w.Beside(t.Name)}
}

func (w *Writer) tables(planned []*model.Table) []Table {
	tables := make([]Table, len(planned))
	for i, t := range planned {
		tables[i] = w.For(t)
	}
	return tables
}

// cut shortens text to so many characters.
func cut(text string, length int) string {
	runes := []rune(text)
	return string(runes[:min(len(runes), length)])
}
