package script

import (
	"embed"
	"fmt"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/sqltext"
)

//go:embed sql/*.sql
var files embed.FS

var templates = sqltext.ParseTemplates(files)

var ident = sqltext.Ident

// writer collects the statements of one step.
type writer struct {
	sqltext.Statements
	plan   *model.Plan
	chores []Chore
}

// alter writes an ALTER TABLE whose action has a %s for each name.
func (w *writer) alter(table model.Name, action string, names ...string) {
	w.Add(alter(table, action, names...))
}

func alter(table model.Name, action string, names ...string) string {
	quoted := make([]any, len(names))
	for i, name := range names {
		quoted[i] = ident(name)
	}
	return "ALTER TABLE " + table.SQL() + " " + fmt.Sprintf(action, quoted...)
}

// comment sets an object's comment, if there is one.
func (w *writer) comment(object, text string) {
	if text != "" {
		w.Add("COMMENT ON " + object + " IS " + sqltext.Literal(text))
	}
}

func (w *writer) commentOnConstraint(table model.Name, name, text string) {
	w.comment("CONSTRAINT "+on(name, table), text)
}

func (w *writer) commentOnIndex(t *model.Table, name, text string) {
	w.comment("INDEX "+t.Sibling(name).SQL(), text)
}

func (w *writer) renameIndex(t *model.Table, from, to string) {
	w.Add("ALTER INDEX IF EXISTS " + t.Sibling(from).SQL() + " RENAME TO " + ident(to))
}

func dropIndex(t *model.Table, name string) string {
	return "DROP INDEX IF EXISTS " + t.Sibling(name).SQL()
}

func on(name string, table model.Name) string { return ident(name) + " ON " + table.SQL() }

// AddConstraint returns the statement that adds a constraint.
func AddConstraint(table model.Name, name, def string) string {
	return alter(table, "ADD CONSTRAINT %s ", name) + def
}

// RenameColumn returns the statement that renames a column.
func RenameColumn(table model.Name, from, to string) string {
	return alter(table, "RENAME %s TO %s", from, to)
}

// CreateIndex returns the statement that makes an index from the part of its definition after USING.
func CreateIndex(table model.Name, name string, unique bool, how, tail string) string {
	kind := "INDEX "
	if unique {
		kind = "UNIQUE INDEX "
	}
	return "CREATE " + kind + how + on(name, table) + " USING" + tail
}

// CreatePolicy returns the statement that makes a policy for a shape.
func CreatePolicy(p *model.Policy, shape model.Shape) string {
	return "CREATE POLICY " + on(p.Name, p.On) + " " + p.DefFor(shape)
}
